// Package kong holds the activities that write to Kong's Admin API.
package kong

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/windlass-dev/windlass/activities/internal/records"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// Activities keep Kong in line with the records.
type Activities struct {
	Store *store.Store
	HTTP  *http.Client
	// Installation marks every entity, and sets this Windlass apart from others on the same Kong.
	Installation string

	// tokens holds the bearer tokens for Admin APIs.
	tokens sync.Map
}

// gateway is one zone's Kong.
type gateway struct {
	blueprint
	admin
	site api.Site
	// hold is nil unless writes for the request's object are held here.
	hold *object.Hold
}

// open returns a zone's gateway, or nil if the Zone is gone.
func (a *Activities) open(ctx context.Context, request object.Request, zone string) (*gateway, error) {
	return store.Compute(ctx, a.Store, request, func(view *store.View) (*gateway, error) {
		site := records.Site(view, request.Environment(), zone)
		if site.Zone == nil {
			return nil, nil
		}
		client, err := dial(site.KongURL(), a.client(view, site))
		return &gateway{blueprint{a.Installation, request.Environment(), zone}, client, site, view.Hold(request.Ref, zone)}, err
	})
}

func (g *gateway) propagationDelay() time.Duration {
	if delay := g.site.Zone.Spec.Gateway.PropagationDelay; delay != nil {
		return delay.Duration
	}
	return 0
}

func (g *gateway) converge(ctx context.Context, settled []string, have, want []entity) (api.Progress, error) {
	if g.hold != nil {
		return api.Progress{}, g.haltIfDue(have, want)
	}
	c := convergence{admin: g.admin, delay: g.propagationDelay(), guarded: g.site.Guarded(), settled: settled}
	return c.run(ctx, have, want)
}

// SyncGateway makes a zone's Kong hold a Rover's routes and grants, and nothing else of the Rover's.
func (a *Activities) SyncGateway(ctx context.Context, task api.ZoneTask) (api.Progress, error) {
	g, err := a.open(ctx, task.Request, task.Zone)
	if g == nil || err != nil {
		return api.Progress{}, err
	}
	have, known, err := g.holdings(ctx, task)
	if err != nil {
		return api.Progress{}, err
	}
	wanted, err := store.Compute(ctx, a.Store, task.Request, func(view *store.View) (intent, error) {
		held := byID(have)
		return g.draft(view).intent(task.Ref, func(grant *gatewayv1.ConsumeRoute) bool {
			// Before a grant is added, its Approval is read from the source.
			consumer := g.consumerKey(grant.Spec.HomeZone, grant.Spec.ConsumerName)
			if slices.ContainsFunc(g.groups(grant.Spec), func(group string) bool { return held[g.membership(consumer, group, nil).ID].ID == "" }) {
				return approved(view.Live(), grant)
			}
			return approved(view, grant)
		})
	})
	if err != nil {
		return api.Progress{}, err
	}
	if thorough(task) || mayHavePools(have, wanted.entities) {
		found, err := g.list(ctx, []string{g.zoneTag(), ownerTag(task.Ref)}, pools)
		if err != nil {
			return api.Progress{}, err
		}
		have = append(have, found...)
	}

	// Where zones share a Kong, one of them keeps the consumer. The others wait for the next pass until it is there.
	maps.Copy(known, byID(wanted.entities))
	want := slices.DeleteFunc(slices.Clone(wanted.entities), func(e entity) bool { return e.Consumer != nil && known[e.Consumer.ID].ID == "" })
	if g.hold != nil {
		return api.Progress{}, a.withhold(ctx, g, task, have, want)
	}
	progress, err := a.convergeUnlessRevoked(ctx, g, task, have, want)
	progress.Overtaken = wanted.overtaken || len(want) < len(wanted.entities)
	return progress, err
}

// thorough reports whether a pass trusts no cache, as after drift. It then takes no shortcut in Kong either.
func thorough(task api.ZoneTask) bool { return len(task.Seen) == 0 }

// mayHavePools is false only for a Rover that is new to a zone, and needs no pool there. An attempt that was
// cut short may have left a pool that no service names.
func mayHavePools(have, want []entity) bool {
	return len(have) > 0 || len(want) == 0 || len(ofKinds(want, pools)) > 0
}

// holdings returns what Kong holds for a Rover in this zone, apart from pools, and the Rover's consumers
// of all zones. All else hangs on a service or a consumer, so a new Rover takes two calls.
func (g *gateway) holdings(ctx context.Context, task api.ZoneTask) (have []entity, known map[string]entity, err error) {
	roots, err := g.list(ctx, []string{ownerTag(task.Ref)}, services, consumers)
	// The sweep goes by the zone's tag alone, so an entity with only that must be found here too.
	roots = slices.DeleteFunc(roots, func(e entity) bool {
		return !slices.Contains(e.Tags, g.installationTag()) && !slices.Contains(e.Tags, g.zoneTag())
	})
	known = byID(ofKinds(roots, consumers))
	if err != nil || len(roots) == 0 && !thorough(task) {
		return nil, known, err
	}
	roots = slices.DeleteFunc(roots, func(e entity) bool { return !slices.Contains(e.Tags, g.zoneTag()) })
	kinds := []kind{plugins}
	if thorough(task) || len(ofKinds(roots, services)) > 0 {
		kinds = append(kinds, routes)
	}
	if thorough(task) || len(known) > 0 {
		kinds = append(kinds, credentials, grants)
	}
	rest, err := g.list(ctx, []string{g.zoneTag(), ownerTag(task.Ref)}, kinds...)
	return slices.Concat(roots, rest), known, err
}

func approved(view *store.View, grant *gatewayv1.ConsumeRoute) bool {
	if grant.Spec.Organization != "" {
		return true
	}
	basis := grant.Spec.Approval
	siblings := approval.Case(store.List[approvalv1.Approval](view, basis.Namespace, approval.CaseLabel, grant.Labels[approval.CaseLabel]))
	return siblings.Permits(siblings.Find(basis.Name)) != nil
}
