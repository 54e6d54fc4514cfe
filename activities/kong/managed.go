package kong

import (
	"context"
	"slices"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	credentialrules "github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

const managedTag = "windlass-managed"

// SyncManagedRoutes makes a Zone's Kong hold the Zone's own routes.
func (a *Activities) SyncManagedRoutes(ctx context.Context, task api.ZoneTask) (api.Progress, error) {
	g, err := a.open(ctx, object.Request{Ref: task.Ref}, task.Zone)
	if g == nil || err != nil {
		return api.Progress{}, err
	}
	have, err := g.list(ctx, []string{g.zoneTag(), managedTag}, services, consumers, credentials, plugins, grants, routes)
	if err != nil {
		return api.Progress{}, err
	}
	want, err := store.Compute(ctx, a.Store, task.Request, func(view *store.View) ([]entity, error) { return g.draft(view).managedRoutes() })
	if err != nil {
		return api.Progress{}, err
	}
	return g.converge(ctx, task.Settled, have, want)
}

// managedRoutes passes Authorization on: these services are the platform's own. All team tokens name
// the same caller, and the service tells the teams apart.
func (d *draft) managedRoutes() ([]entity, error) {
	if !d.site.Ready() {
		return nil, nil
	}
	tags, gateway := []string{d.installationTag(), d.zoneTag(), managedTag}, d.site.Gateway.Spec
	anonymous, teams := d.anonymous("anonymous", tags), d.name(credentialrules.TeamUser)
	all := api.ManagedRoutes(d.site.Zone)
	var entities []entity
	if slices.ContainsFunc(all, func(route adminv1.ManagedRoute) bool { return route.Type == adminv1.RouteProxy }) {
		entities = append(entities, anonymous)
	}
	if slices.ContainsFunc(all, func(route adminv1.ManagedRoute) bool { return route.Type == adminv1.RouteTeamAPI }) {
		entities = append(entities, d.consumer(gatewayv1.ConsumerSpec{Name: credentialrules.TeamUser, HomeZone: d.zone, Issuers: []gatewayv1.Issuer{d.site.Issuer()}}, tags)...)
		entities = append(entities, d.membership(d.consumerKey(d.zone, credentialrules.TeamUser), teams, tags))
	}
	for _, route := range all {
		to, err := api.ParseEndpoint(route.URL)
		if err != nil {
			return nil, object.Invalid("managed route %s: %v", route.Name, err).Halt()
		}
		// Each type has a service of its own. A worker may learn a new URL before the plugins that close it.
		service := d.service(d.name("managed~"+string(route.Type)+"~"+route.Name), tags, to)
		if route.Type == adminv1.RouteProxy {
			entities = append(append(entities, service), d.open(service, &foreignKey{anonymous.ID})...)
		} else {
			entities = append(entities, d.guarded(service, teams)...)
		}
		var paths []string
		for _, prefix := range gateway.Prefixes {
			paths = append(paths, prefix+route.Path)
		}
		entities = append(entities, d.listener(service.Name, service.Name, tags, gateway.Hostnames, paths...))
	}
	return entities, nil
}
