package records

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// Partners returns, by id, those of the given organizations that exist, with what each has said about a Rover.
func Partners(view *store.View, rover object.Ref, ids ...string) map[string]api.Partner {
	if len(ids) == 0 {
		return nil
	}
	partners := map[string]api.Partner{}
	for _, organization := range store.All[adminv1.RemoteOrganization](view) {
		if id := organization.Spec.ID; slices.Contains(ids, id) {
			var standing api.Standing
			if secret := store.Get[corev1.Secret](view, rover.Environment(), api.PartnerSecret(rover, id)); secret != nil {
				_ = json.Unmarshal(secret.Data[api.StandingKey], &standing) // The partner is asked again in any case.
			}
			partners[id] = api.PartnerOf(organization, standing)
		}
	}
	return partners
}
