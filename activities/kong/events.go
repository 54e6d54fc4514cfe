package kong

import (
	"context"

	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

const eventsTag = "windlass-events"

// SyncEventRoutes makes a zone's Kong hold the routes to the event service, or none if the zone has no events.
func (a *Activities) SyncEventRoutes(ctx context.Context, task api.ZoneTask) (api.Progress, error) {
	g, err := a.open(ctx, task.Request, task.Zone)
	if g == nil || err != nil || g.site.Gateway == nil {
		return api.Progress{}, err
	}
	have, err := g.list(ctx, []string{g.zoneTag(), eventsTag}, services, plugins, routes)
	if err != nil {
		return api.Progress{}, err
	}
	want, err := store.Compute(ctx, a.Store, task.Request, func(view *store.View) ([]entity, error) { return g.draft(view).eventRoutes() })
	if err != nil {
		return api.Progress{}, err
	}
	return g.converge(ctx, task.Settled, have, want)
}

// eventRoutes admit every caller with a valid token, and pass the token on. The event service checks it
// again, and knows who may publish and read what.
func (d *draft) eventRoutes() ([]entity, error) {
	record := d.site.Store
	if record == nil || record.Spec.Closing || !object.Present(d.site.Zone) || d.site.Gateway == nil {
		return nil, nil
	}
	tags, gateway := []string{d.installationTag(), d.zoneTag(), eventsTag}, d.site.Gateway.Spec
	var entities []entity
	for _, way := range []struct {
		name, origin string
		paths        []string
	}{
		{"publish", record.Spec.Service.PublishURL, []string{layout.PublishPath, layout.PublishAlias}},
		{"stream", record.Spec.Service.StreamURL, []string{layout.StreamPath}},
		{"redelivery", record.Spec.Service.RedeliveryURL, []string{layout.SubscriptionsPath}},
	} {
		to, err := api.ParseEndpoint(way.origin)
		if err != nil {
			return nil, object.Invalid("the event service's address: %v", err).Halt()
		}
		to.Path = way.paths[0]
		service := d.service(d.name("events~"+way.name), tags, to)
		on := scope{service: &foreignKey{service.ID}}
		var paths []string
		for _, prefix := range gateway.Prefixes {
			for _, path := range way.paths {
				paths = append(paths, prefix+path)
			}
		}
		route := d.listener(service.Name, service.Name, tags, gateway.Hostnames, paths...)
		route.ResponseBuffering = new(to.Path != layout.StreamPath)
		entities = append(entities, service, d.plugin(jwtPlugin, verifyTokens(), tags, on),
			d.plugin(aclPlugin, encode(aclSettings{Deny: []string{d.nobody()}, HideGroupsHeader: true}), tags, on), route)
	}
	return entities, nil
}
