package keycloak

import (
	"context"
	"slices"

	"github.com/Nerzal/gocloak/v13"

	"github.com/windlass-dev/windlass/activities/internal/records"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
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
			want[owner] = record
		}
		return nil
	})
	if r == nil || err != nil {
		return nil, err
	}
	if !r.recorded() {
		return []object.Ref{zone.Ref}, nil
	}
	if key, err := a.publicKey(ctx, r); err != nil || key != r.site.Realm.Spec.PublicKey {
		return []object.Ref{zone.Ref}, err
	}

	var have []*gocloak.Client
	if err := a.as(ctx, r.admin, func(s session) (err error) {
		have, err = a.listClients(ctx, s, r)
		return err
	}); err != nil {
		return nil, err
	}
	var owners []object.Ref
	for _, client := range have {
		owner, ok := object.ParseRef((*client.Attributes)[ownerMark])
		if ok && owner.Kind == "Rover" && (want[owner] == nil || !matches(client, a.describe(r, want[owner], gocloak.PString(client.Secret)))) {
			owners = append(owners, owner)
		}
		delete(want, owner)
	}
	for owner := range want {
		owners = append(owners, owner)
	}
	return owners[:min(len(owners), api.MaxDriftOwners)], nil
}

// listClients returns the clients that carry the zone's mark.
func (a *Activities) listClients(ctx context.Context, s session, r *realm) ([]*gocloak.Client, error) {
	const pageSize = 500
	var all []*gocloak.Client
	for first := 0; ; first += pageSize {
		page, err := s.GetClients(ctx, s.token, r.name, gocloak.GetClientsParams{First: &first, Max: new(pageSize)})
		if err != nil {
			return nil, err
		}
		last := len(page) < pageSize
		all = append(all, slices.DeleteFunc(page, func(client *gocloak.Client) bool {
			return !a.marks(client.Attributes) || (*client.Attributes)[zoneMark] != r.site.Zone.Name
		})...)
		if last {
			return all, nil
		}
	}
}
