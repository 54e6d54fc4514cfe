package records

import (
	"k8s.io/apimachinery/pkg/api/meta"

	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// LeadTo makes the next pass of each Rover among the owners visit a place that its Application has forgotten.
// It passes over a Rover that is not ready, because one whose records were lost would take its own objects for strays.
func LeadTo(view *store.View, place applicationv1.Presence, owners ...object.Ref) error {
	for _, owner := range owners {
		if owner.Kind != "Rover" {
			continue
		}
		rover, application := store.Get[roverv1.Rover](view, owner.Namespace, owner.Name), store.Get[applicationv1.Application](view, owner.Namespace, owner.Name)
		if rover == nil || application == nil || !meta.IsStatusConditionTrue(rover.Status.Conditions, common.Ready) {
			continue
		}
		led := application.DeepCopy()
		led.Spec.Zones = api.WithPresence(led.Spec.Zones, place)
		if err := view.Sync(owner, []object.Object{led}); err != nil {
			return err
		}
	}
	return nil
}
