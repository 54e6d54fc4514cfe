package store

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func TestATeamsOwnPauseDoesNotOutlastTheTeam(t *testing.T) {
	finalizers := []string{common.Finalizer}
	team := &organizationv1.Team{ObjectMeta: metav1.ObjectMeta{Namespace: "dev", Name: "shop--web", Finalizers: finalizers}}
	rover := &roverv1.Rover{ObjectMeta: metav1.ObjectMeta{
		Namespace: ours.Namespace, Name: ours.Name, Finalizers: finalizers, Annotations: map[string]string{common.PausedAnnotation: "true"},
	}}
	kube := cluster(team, rover).Build()
	held := func() bool {
		hold, err := Compute(t.Context(), New(kube, nil), object.Request{Ref: ours}, func(view *View) (*object.Hold, error) { return view.Hold(ours, ""), nil })
		require.NoError(t, err)
		return hold != nil
	}
	require.NoError(t, kube.Delete(t.Context(), rover))
	assert.True(t, held(), "its own deletion waits")
	require.NoError(t, kube.Delete(t.Context(), team))
	assert.False(t, held())
}
