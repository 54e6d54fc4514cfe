package kong

import (
	"context"
	"slices"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// GuardGateway makes sure that a Zone's Kong answers, and puts up or takes down the global guard.
func (a *Activities) GuardGateway(ctx context.Context, task api.ZoneTask) (api.Progress, error) {
	g, err := a.open(ctx, task.Request, task.Zone)
	if g == nil || err != nil {
		return api.Progress{}, err
	}
	// The Zone may name another Kong than the one on record, which nothing is known about.
	address := g.site.Zone.Spec.Gateway.Admin.URL
	if address != g.site.KongURL() {
		g.site.Gateway = nil
		if g.admin, err = dial(address, g.http); err != nil {
			return api.Progress{}, err
		}
	}
	if g.site.Zone.Spec.Gateway.Dedicated {
		return g.raiseGuard(ctx, task.Settled)
	}
	return a.lowerGuard(ctx, g, task)
}

func (g *gateway) raiseGuard(ctx context.Context, settled []string) (api.Progress, error) {
	have, err := g.list(ctx, []string{g.guardTag()}, plugins)
	if err != nil {
		return api.Progress{}, err
	}
	if !g.site.Guarded() {
		all, err := g.list(ctx, nil, routes)
		if err != nil {
			return api.Progress{}, err
		}
		if i := slices.IndexFunc(all, func(route entity) bool { return !slices.Contains(route.Tags, g.installationTag()) }); i >= 0 {
			return api.Progress{}, object.Blocked("Kong holds routes of others, such as %s, which a global guard would close; remove them, or set spec.gateway.dedicated to false",
				all[i].Name+" ("+all[i].ID+")").Halt()
		}
	}
	c := convergence{admin: g.admin, delay: g.propagationDelay(), settled: settled}
	if _, err := c.run(ctx, have, g.guard()); err != nil {
		return api.Progress{}, err
	}
	if !g.site.Guarded() {
		c.mustWait("guard raised")
	}
	return c.progress, nil
}

// lowerGuard removes the guard unless another Zone relies on it. It waits first: routes that came or
// went under the guard may not have their plugins everywhere yet, or may have lost them.
func (a *Activities) lowerGuard(ctx context.Context, g *gateway, task api.ZoneTask) (api.Progress, error) {
	have, err := g.list(ctx, []string{g.guardTag()}, plugins)
	if len(have) == 0 || err != nil {
		return api.Progress{}, err
	}
	if needed, err := a.othersNeedGuard(ctx, g); needed || err != nil {
		return api.Progress{}, err
	}
	c := convergence{admin: g.admin, delay: g.propagationDelay(), settled: task.Settled}
	if c.mustWait("guard lowered") {
		return c.progress, nil
	}
	return c.run(ctx, have, nil)
}

// othersNeedGuard counts a Zone that is being deleted only until its routes are gone, so that of two
// that go together the later one takes the guard down.
func (a *Activities) othersNeedGuard(ctx context.Context, g *gateway) (bool, error) {
	zones, err := store.Compute(ctx, a.Store, object.Request{}, func(view *store.View) ([]*adminv1.Zone, error) {
		return store.All[adminv1.Zone](view.Everywhere()), nil
	})
	for _, other := range zones {
		if !other.Spec.Gateway.Dedicated || other.UID == g.site.Zone.UID || !api.SameServer(other.Spec.Gateway.Admin.URL, g.site.KongURL()) {
			continue
		}
		if !object.Deleting(other) {
			return true, nil
		}
		if left, err := g.list(ctx, []string{blueprint{a.Installation, other.Namespace, other.Name}.zoneTag()}, services); len(left) > 0 || err != nil {
			return true, err
		}
	}
	return false, err
}

// ClearGateway removes everything of a Zone from its Kong.
func (a *Activities) ClearGateway(ctx context.Context, task api.ZoneTask) (api.Progress, error) {
	g, err := a.open(ctx, task.Request, task.Zone)
	if g == nil || err != nil {
		return api.Progress{}, err
	}
	progress, err := a.clear(ctx, g, task)
	if err != nil && g.site.Gateway == nil {
		return api.Progress{}, nil // This Kong never answered, perhaps for a wrong address, so no Rover has used it.
	}
	return progress, err
}

func (a *Activities) clear(ctx context.Context, g *gateway, task api.ZoneTask) (api.Progress, error) {
	have, err := g.list(ctx, []string{g.zoneTag()}, services, consumers, routes, grants, pools)
	if err != nil {
		return api.Progress{}, err
	}
	if progress, err := g.converge(ctx, task.Settled, have, nil); len(progress.Settling) > 0 || err != nil {
		return progress, err
	}
	return a.lowerGuard(ctx, g, task)
}
