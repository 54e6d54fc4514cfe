package kube

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

func TestATargetThatIsDeletedInMidPassWaitsForItsChartsToGo(t *testing.T) {
	target := &deliveryv1.Target{ObjectMeta: metav1.ObjectMeta{Namespace: "fleet", Name: "edge", Finalizers: []string{common.Finalizer}}}
	task := delivery.TargetTask{Request: object.Request{Ref: object.RefTo("Target", target)}}
	record := &deliveryv1.RenderTask{ObjectMeta: task.Request.Derive("fleet", delivery.BootstrapRecordName("edge"))}
	kube := fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(target, record).Build()
	require.NoError(t, kube.Delete(t.Context(), target))

	for _, task.Retired = range []bool{false, true} {
		again, err := (&Delivery{Store: store.New(kube, nil)}).ReportTarget(t.Context(), task)
		require.NoError(t, err)
		assert.Equal(t, !task.Retired, again)
		for _, o := range []client.Object{target, record} {
			assert.Equal(t, task.Retired, apierrors.IsNotFound(kube.Get(t.Context(), client.ObjectKeyFromObject(o), o)))
		}
	}
}
