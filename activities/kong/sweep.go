package kong

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/activities/internal/records"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// SweepGateway compares a zone's whole Kong with the records, and returns the owners of what differs.
// What opens one of the zone's routes without an Approval, it removes at once.
func (a *Activities) SweepGateway(ctx context.Context, zone object.Request) ([]object.Ref, error) {
	g, err := a.open(ctx, zone, zone.Name)
	if g == nil || err != nil {
		return nil, err
	}
	if g.site.Gateway == nil {
		return []object.Ref{zone.Ref}, nil
	}
	found, err := a.survey(ctx, g, zone)
	if err != nil {
		return nil, err
	}
	if g.hold != nil {
		// Somebody may have paused the Zone to work on its Kong by hand.
		return nil, g.deleteAll(ctx, found.revoked)
	}
	for _, e := range append(found.revoked, g.trespassers(found.have, found.want)...) {
		slog.WarnContext(ctx, "removing an entity that opens a route without an Approval", "zone", zone.String(), "kind", e.kind, "id", e.ID)
		if err := g.delete(ctx, e); err != nil {
			return nil, err
		}
	}
	owners := g.drifted(zone.Ref, found.overdue, found.have, found.want)
	return owners, a.Store.With(ctx, zone, func(view *store.View) error {
		return records.LeadTo(view, applicationv1.Presence{Name: zone.Name}, owners...)
	})
}

// findings are what a zone's Kong holds, and what its records say.
type findings struct {
	have, want, revoked []entity
	overdue             []object.Ref
}

func (a *Activities) survey(ctx context.Context, g *gateway, zone object.Request) (found findings, err error) {
	if found.have, err = g.list(ctx, []string{g.zoneTag()}, services, consumers, routes, pools); err != nil {
		return found, err
	}
	// These are listed whole, since what was added by hand has no tags.
	attachments, err := g.list(ctx, nil, plugins, credentials, grants)
	if err != nil {
		return found, err
	}
	found.have = append(found.have, attachments...)
	err = a.Store.With(ctx, zone, func(view *store.View) error {
		d := g.draft(view)
		managed, managedErr := d.managedRoutes()
		events, eventsErr := d.eventRoutes()
		wanted, err := d.intent(zone.Ref, func(grant *gatewayv1.ConsumeRoute) bool { return approved(view, grant) })
		found.want = slices.Concat(wanted.entities, managed, events)
		found.revoked, found.overdue = g.forbiddenGrants(view.Live(), found.have, found.want), d.overdue()
		return cmp.Or(err, managedErr, eventsErr)
	})
	return found, err
}

// forbiddenGrants returns the grants that their Approvals have ended. The sweep removes these itself, so
// that a revocation does not depend on the requester's Rover, which may be stuck, busy or gone.
func (g *gateway) forbiddenGrants(view *store.View, have, want []entity) []entity {
	wanted := byID(want)
	return slices.DeleteFunc(ofKinds(have, grants), func(e entity) bool {
		owner, owned := g.ownerOf(e)
		provider, apiName, named := api.SplitRouteName(strings.TrimSuffix(strings.TrimPrefix(e.Group, g.name("")), hopSuffix))
		if _, isWanted := wanted[e.ID]; isWanted || !owned || !named {
			return true
		}
		siblings := store.List[approvalv1.Approval](view, names.Join(g.environment, provider), approval.CaseLabel, approval.CaseID(names.Team(owner.Namespace), apiName))
		return !approval.Case(siblings).Forbids(api.ApprovalName(owner, apiName))
	})
}

// trespassers returns the entities of others that give access to the zone's routes: members of its
// groups, extra keys for its consumers, targets in its pools, and plugins that would run in place of its own.
func (g *gateway) trespassers(have, want []entity) []entity {
	wanted, ours := byID(want), map[string]bool{}
	for _, e := range have {
		_, ours[e.ID] = g.ownerOf(e)
	}
	return slices.DeleteFunc(slices.Clone(have), func(e entity) bool {
		if _, isWanted := wanted[e.ID]; isWanted || ours[e.ID] {
			return true
		}
		switch e.kind {
		case targets:
			return false
		case grants:
			return !strings.HasPrefix(e.Group, g.name("")) && e.Group != g.nobody()
		case credentials:
			return !ours[e.Consumer.id()]
		case plugins:
			// Another zone on this Kong may hang plugins for its own routes on this zone's consumers.
			attached := ours[e.Route.id()] || ours[e.Service.id()] || ours[e.Consumer.id()] && !slices.Contains(e.Tags, g.installationTag())
			return !attached || !slices.Contains([]string{jwtPlugin, aclPlugin, headersPlugin}, e.Name)
		default:
			return true
		}
	})
}

func (g *gateway) drifted(zone object.Ref, overdue []object.Ref, have, want []entity) []object.Ref {
	held, wanted := byID(have), byID(want)
	var owners []object.Ref
	blame := func(owner object.Ref, known bool) {
		if known && len(owners) < api.MaxDriftOwners && !slices.Contains(owners, owner) {
			owners = append(owners, owner)
		}
	}
	for _, owner := range overdue {
		blame(owner, true)
	}
	if g.site.Zone.Spec.Gateway.Dedicated {
		blame(zone, !g.site.Guarded() || slices.ContainsFunc(g.guard(), func(e entity) bool { return !held[e.ID].matches(e) }))
	}
	for _, e := range have {
		if _, isWanted := wanted[e.ID]; !isWanted {
			blame(g.ownerOf(e))
		}
	}
	for _, e := range want {
		if !held[e.ID].matches(e) {
			blame(g.ownerOf(e))
		}
	}
	return owners
}
