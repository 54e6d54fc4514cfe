package kube

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

func TestAVanishedTeamVisitsTheZoneWhereItsClientWasFound(t *testing.T) {
	zone := &adminv1.Zone{ObjectMeta: metav1.ObjectMeta{Namespace: "dev", Name: "main"}}
	object.Because(common.ReasonProvisioned, "ready").Apply(zone)
	records := store.New(fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(zone).Build(), nil)
	team := object.Ref{Kind: "Team", Namespace: "dev", Name: "shop--web"}
	drift := api.Drift{Zone: object.Request{Ref: object.RefTo("Zone", zone)}, Owners: []object.Ref{team}}
	for range 2 {
		woken, err := (&API{Store: records}).TriageDrift(t.Context(), drift)
		require.NoError(t, err)
		assert.Equal(t, drift.Owners, woken)
	}
	plan, err := (&Organization{Store: records}).SettleTeam(t.Context(), object.Request{Ref: team})
	require.NoError(t, err)
	assert.Equal(t, []string{"main"}, plan.Zones)
}
