package kube

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/protection"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

func TestAnUnansweredDeletionGoesWithItsVersion(t *testing.T) {
	const home = "dev--shop--orders"
	rover := func(generation int64) client.Object {
		return &roverv1.Rover{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: "orders", Generation: generation}}
	}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: home}}
	for name, c := range map[string]struct {
		asked, stored   client.Object
		answered, stays bool
	}{
		"unchanged":           {asked: rover(1), stored: rover(1), stays: true},
		"edited":              {asked: rover(1), stored: rover(2)},
		"gone":                {asked: rover(1), stored: namespace},
		"edited and answered": {asked: rover(1), stored: rover(2), answered: true, stays: true},
		"a namespace":         {asked: namespace, stored: namespace, stays: true},
	} {
		question := protection.Request{Ref: object.Ref{Kind: scheme.Kind(c.asked), Namespace: home, Name: c.asked.GetName()}, Stored: c.asked}.Question()
		if c.answered {
			require.NoError(t, approval.Decide(question, &approvalv1.Decision{Spec: approvalv1.DecisionSpec{Action: approvalv1.ActionDeny}}))
		}
		kube := fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(question, c.stored.DeepCopyObject().(client.Object)).Build()
		standing, err := (&Approvals{Store: store.New(kube, nil)}).ApplyDecisions(t.Context(), object.Request{Ref: object.RefTo(approval.Kind, question)})
		require.NoError(t, err, name)
		assert.Equal(t, c.stays, standing.Open, name)
		assert.Equal(t, c.stays, kube.Get(t.Context(), client.ObjectKeyFromObject(question), question) == nil, name)
	}
}
