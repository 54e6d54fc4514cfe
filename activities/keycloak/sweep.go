package keycloak

import (
	"context"
	"slices"

	"github.com/Nerzal/gocloak/v13"

	"github.com/windlass-dev/windlass/activities/internal/records"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// SweepRealm compares a zone's whole realm with the records, and returns the owners of what differs.
func (a *Activities) SweepRealm(ctx context.Context, zone object.Request) ([]object.Ref, error) {
	var r *realm
	want := map[object.Ref]*identityv1.Client{}
	err := a.Store.With(ctx, zone, func(view *store.View) (err error) {
		if r, err = findRealm(view, zone.Namespace, zone.Name); !r.recorded() || err != nil {
			return err
		}
		for _, record := range records.InZone[identityv1.Client](view, zone.Ref, zone.Name) {
			owner, _ := object.OwnerOf(record)
			if record.Spec.SecretName != "" {
				want[owner] = record
			}
		}
		return nil
	})
	if r == nil || err != nil {
		return nil, err
	}
	if !r.recorded() {
		return []object.Ref{zone.Ref}, nil
	}

	var keys []identityv1.SigningKey
	var have []*gocloak.Client
	if err := a.as(ctx, r.admin, func(s session) (err error) {
		if keys, err = signingKeys(ctx, s, r); err == nil {
			have, err = a.listClients(ctx, s, r)
		}
		return err
	}); err != nil || !slices.Equal(keys, r.site.Realm.Spec.Keys) {
		return []object.Ref{zone.Ref}, err
	}
	var owners []object.Ref
	if credentials.PolicyOf(r.site.Zone) != nil && !r.site.Realm.Spec.SecretRotation {
		owners = append(owners, zone.Ref) // Keycloak may have been given the feature since.
	}
	for _, client := range have {
		owner, ok := object.ParseRef((*client.Attributes)[ownerMark])
		if ok && (owner.Kind == "Rover" || owner.Kind == "Team") && !a.follows(client, r, want[owner]) {
			owners = append(owners, owner)
		}
		delete(want, owner)
	}
	for owner := range want {
		owners = append(owners, owner)
	}
	owners = owners[:min(len(owners), api.MaxDriftOwners)]
	return owners, a.Store.With(ctx, zone, func(view *store.View) error {
		return records.LeadTo(view, applicationv1.Presence{Name: zone.Name, Client: true}, owners...)
	})
}

// follows reports whether a client is as its record, which may be nil, describes it.
func (a *Activities) follows(client *gocloak.Client, r *realm, record *identityv1.Client) bool {
	if record == nil || r.handedBack() || (*client.Attributes)[takenOverMark] != "" && !r.mayUseClient(record.Spec.ClientID) {
		return false
	}
	want, err := a.describe(r, record, accessOf(client))
	return err == nil && matches(client, want)
}

// listClients returns the clients that carry the zone's mark, each once: one that is made meanwhile pushes others onto the next page.
func (a *Activities) listClients(ctx context.Context, s session, r *realm) ([]*gocloak.Client, error) {
	const pageSize = 500
	var all []*gocloak.Client
	listed := map[string]bool{}
	for first := 0; ; first += pageSize {
		page, err := s.GetClients(ctx, s.token, r.name, gocloak.GetClientsParams{First: &first, Max: new(pageSize)})
		if err != nil {
			return nil, err
		}
		for _, client := range page {
			if id := gocloak.PString(client.ID); !listed[id] && a.marks(client.Attributes) && (*client.Attributes)[zoneMark] == r.site.Zone.Name {
				all, listed[id] = append(all, client), true
			}
		}
		if len(page) < pageSize {
			return all, nil
		}
	}
}
