package kube

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

func TestARoverThatBecameReadyDuringASweepIsLeftToTheNext(t *testing.T) {
	zone := &adminv1.Zone{ObjectMeta: metav1.ObjectMeta{Namespace: "dev", Name: "main"}}
	rover := &roverv1.Rover{ObjectMeta: metav1.ObjectMeta{Namespace: "dev--shop--web", Name: "till"}}
	drift := api.Drift{Zone: object.Request{Ref: object.RefTo("Zone", zone)}, Owners: []object.Ref{object.RefTo("Rover", rover)}, Began: time.Now()}
	object.Because(common.ReasonProvisioned, "ready").Apply(rover)
	activities := &API{Store: store.New(fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(zone, rover).Build(), nil)}

	woken, err := activities.TriageDrift(t.Context(), drift)
	require.NoError(t, err)
	assert.Empty(t, woken)

	drift.Began = time.Now().Add(30 * time.Second)
	woken, err = activities.TriageDrift(t.Context(), drift)
	require.NoError(t, err)
	assert.Equal(t, drift.Owners, woken)
}
