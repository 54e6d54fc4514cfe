// Package kong holds the activities that write to Kong's Admin API.
package kong

import (
	"context"
	"net/http"
	"slices"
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
}

// gateway is one zone's Kong.
type gateway struct {
	blueprint
	admin
	site api.Site
}

// open returns a zone's gateway, or nil if the Zone is gone.
func (a *Activities) open(ctx context.Context, request object.Request, zone string) (*gateway, error) {
	return store.Compute(ctx, a.Store, request, func(view *store.View) (*gateway, error) {
		site := records.Site(view, request.Environment(), zone)
		if site.Zone == nil {
			return nil, nil
		}
		client, err := dial(site.KongURL(), a.HTTP)
		return &gateway{blueprint{a.Installation, request.Environment(), zone}, client, site}, err
	})
}

func (g *gateway) propagationDelay() time.Duration {
	if delay := g.site.Zone.Spec.Gateway.PropagationDelay; delay != nil {
		return delay.Duration
	}
	return 0
}

// converge brings routes and grants in line, waiting for propagation unless the global guard stands.
func (g *gateway) converge(ctx context.Context, settled []string, have, want []entity) (api.Progress, error) {
	c := convergence{admin: g.admin, settled: settled}
	if !g.site.Guarded() {
		c.delay = g.propagationDelay()
	}
	return c.run(ctx, have, want)
}

// SyncGateway makes a zone's Kong hold a Rover's routes and grants, and nothing else of the Rover's.
func (a *Activities) SyncGateway(ctx context.Context, task api.ZoneTask) (api.Progress, error) {
	g, err := a.open(ctx, task.Request, task.Zone)
	if g == nil || err != nil {
		return api.Progress{}, err
	}
	have, err := g.holdings(ctx, task)
	if err != nil {
		return api.Progress{}, err
	}
	wanted, err := store.Compute(ctx, a.Store, task.Request, func(view *store.View) (intent, error) {
		held := byID(have)
		return g.intent(view, task.Ref, func(grant *gatewayv1.ConsumeRoute) bool {
			// Before a grant is added, its Approval is read from the source.
			if _, exists := held[g.grantID(grant.Spec.ConsumerName, grant.Spec.Route)]; !exists {
				return approved(view.Live(), grant)
			}
			return approved(view, grant)
		})
	})
	if err != nil {
		return api.Progress{}, err
	}
	progress, err := g.converge(ctx, task.Settled, have, wanted.entities)
	progress.Overtaken = wanted.overtaken
	return progress, err
}

// holdings returns what Kong holds for a Rover. All else hangs on a service or a consumer, so a new Rover
// takes two calls. A pass that trusts no cache, as after drift, does not trust that either.
func (g *gateway) holdings(ctx context.Context, task api.ZoneTask) ([]entity, error) {
	tags := []string{g.zoneTag(), ownerTag(task.Ref)}
	roots, err := g.list(ctx, tags, services, consumers)
	thorough := len(task.Seen) == 0
	if err != nil || len(roots) == 0 && !thorough {
		return nil, err
	}
	kinds := []kind{plugins}
	if thorough || len(ofKinds(roots, services)) > 0 {
		kinds = append(kinds, routes)
	}
	if thorough || len(ofKinds(roots, consumers)) > 0 {
		kinds = append(kinds, credentials, grants)
	}
	rest, err := g.list(ctx, tags, kinds...)
	return slices.Concat(roots, rest), err
}

// intent is what the records say that Kong should hold.
type intent struct {
	entities []entity
	// overtaken is true if a recorded grant was left out for lack of an Approval.
	overtaken bool
}

// intent reads the records of owner, which is a Rover or the Zone itself.
func (g *gateway) intent(view *store.View, owner object.Ref, allowed func(*gatewayv1.ConsumeRoute) bool) (intent, error) {
	var wanted intent
	for _, record := range records.InZone[gatewayv1.Route](view, owner, g.zone) {
		entities, err := g.route(record)
		if err != nil {
			return wanted, err
		}
		wanted.entities = append(wanted.entities, entities...)
	}
	for _, record := range records.InZone[gatewayv1.Consumer](view, owner, g.zone) {
		wanted.entities = append(wanted.entities, g.consumer(record)...)
	}
	for _, record := range records.InZone[gatewayv1.ConsumeRoute](view, owner, g.zone) {
		if allowed(record) {
			wanted.entities = append(wanted.entities, g.grant(record)...)
		} else {
			wanted.overtaken = true
		}
	}
	return wanted, nil
}

func approved(view *store.View, grant *gatewayv1.ConsumeRoute) bool {
	basis := grant.Spec.Approval
	siblings := approval.Case(store.List[approvalv1.Approval](view, basis.Namespace, approval.CaseLabel, grant.Labels[approval.CaseLabel]))
	return siblings.Permits(siblings.Find(basis.Name)) != nil
}
