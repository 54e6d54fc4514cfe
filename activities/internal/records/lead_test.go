package records

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

func TestAReadyRoverIsLedToWhatItHasLeftBehind(t *testing.T) {
	type places = []applicationv1.Presence
	for name, c := range map[string]struct {
		reason common.Reason
		place  applicationv1.Presence
		want   places
	}{
		"another zone":        {common.ReasonProvisioned, applicationv1.Presence{Name: "east"}, places{{Name: "main", Broker: true}, {Name: "east"}}},
		"its zone's Keycloak": {common.ReasonProvisioned, applicationv1.Presence{Name: "main", Client: true}, places{{Name: "main", Client: true, Broker: true}}},
		"not ready":           {common.ReasonProvisioning, applicationv1.Presence{Name: "east"}, places{{Name: "main", Broker: true}}},
	} {
		rover := &roverv1.Rover{}
		rover.Namespace, rover.Name = "dev--shop--web", "till"
		object.Because(c.reason, "so it is").Apply(rover)
		ref := object.RefTo("Rover", rover)
		application := &applicationv1.Application{ObjectMeta: ref.Derive(ref.Namespace, ref.Name)}
		application.Spec.Zones = places{{Name: "main", Broker: true}}
		kube := fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(rover, application).Build()

		require.NoError(t, store.New(kube, nil).With(t.Context(), object.Request{Ref: ref}, func(view *store.View) error { return LeadTo(view, c.place, ref) }))
		require.NoError(t, kube.Get(t.Context(), client.ObjectKeyFromObject(application), application))
		assert.Equal(t, c.want, application.Spec.Zones, name)
	}
}
