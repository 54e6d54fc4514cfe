package kong

import (
	"cmp"
	"context"
	"slices"

	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// RefuseTokens takes a Rover's keys out of a zone's Kong, whatever is paused. Every route that asks for a
// token then refuses the Rover's. A plugin would take seconds to reach all of Kong's workers; this does not.
func (a *Activities) RefuseTokens(ctx context.Context, task api.ZoneTask) error {
	g, err := a.open(ctx, task.Request, task.Zone)
	if g == nil || err != nil {
		return err
	}
	return g.removeKeys(ctx, task.Ref)
}

// removeKeys does not go by the zone's tag: where zones share a Kong, any of them may keep the consumer.
func (g *gateway) removeKeys(ctx context.Context, rover object.Ref) error {
	keys, err := g.list(ctx, []string{g.installationTag(), ownerTag(rover)}, credentials)
	return cmp.Or(err, g.deleteAll(ctx, keys))
}

func (g *gateway) deleteAll(ctx context.Context, entities []entity) (err error) {
	for _, e := range entities {
		err = cmp.Or(err, g.delete(ctx, e))
	}
	return err
}

// trusted returns a Consumer with the keys that its Revocations leave it.
func (d *draft) trusted(record *gatewayv1.Consumer) gatewayv1.ConsumerSpec {
	rover, _ := object.OwnerOf(record)
	spec, history := *record.Spec.DeepCopy(), d.view.Revocations(rover)
	if history.InForce() != nil {
		spec.Issuers = nil
	}
	for _, issuer := range spec.Issuers {
		for i := range issuer.Keys {
			issuer.Keys[i].Suffix += history.ClaimSuffix()
		}
	}
	return spec
}

// convergeUnlessRevoked asks the source before it adds a key. It asks again afterwards, since a
// Revocation that came in between may have been enforced before the key was there.
func (a *Activities) convergeUnlessRevoked(ctx context.Context, g *gateway, task api.ZoneTask, have, want []entity) (api.Progress, error) {
	if !lacks(ofKinds(have, credentials), ofKinds(want, credentials)) {
		return g.converge(ctx, task.Settled, have, want)
	}
	revoked, err := a.Store.Revoked(ctx, task.Ref)
	if err != nil {
		return api.Progress{}, err
	}
	if revoked {
		want = slices.DeleteFunc(slices.Clone(want), func(e entity) bool { return e.kind == credentials })
	}
	progress, failure := g.converge(ctx, task.Settled, have, want)
	if revoked, err = a.Store.Revoked(ctx, task.Ref); revoked {
		err = g.removeKeys(ctx, task.Ref)
	}
	return progress, cmp.Or(err, failure)
}

// withhold takes away the grants that have ended, which no hold keeps. A team may pause its own Rover,
// so that pause keeps no grant that the records have lost, whatever the cause.
func (a *Activities) withhold(ctx context.Context, g *gateway, task api.ZoneTask, have, want []entity) error {
	ended, err := store.Compute(ctx, a.Store, task.Request, func(view *store.View) ([]entity, error) {
		if g.hold.On != task.Ref {
			return g.forbiddenGrants(view.Live(), have, want), nil
		}
		return without(ofKinds(have, grants), want), nil
	})
	return cmp.Or(err, g.deleteAll(ctx, ended), g.haltIfDue(without(have, ended), want))
}

// haltIfDue is converging under a hold.
func (g *gateway) haltIfDue(have, want []entity) error {
	if lacks(have, want) || len(without(have, want)) > 0 {
		return g.hold.Err()
	}
	return nil
}

// lacks reports whether something that is wanted is missing or different.
func lacks(have, want []entity) bool {
	held := byID(have)
	return slices.ContainsFunc(want, func(e entity) bool { return !held[e.ID].matches(e) })
}

func without(entities, others []entity) []entity {
	excluded := byID(others)
	return slices.DeleteFunc(slices.Clone(entities), func(e entity) bool { return excluded[e.ID].ID != "" })
}
