package kong

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/windlass-dev/windlass/internal/rules/api"
)

// convergence brings a set of entities in line, without leaving a route open at any instant.
//
// Kong's workers learn of routes and of plugins separately, seconds apart, so no order of calls is safe
// by itself. Without a global guard, a route is added only once its plugins have had time to spread, and
// the plugins go only once the route's removal has. The workflow does the waiting.
type convergence struct {
	admin admin
	// delay is how long a write takes to spread, or 0 where nothing needs to wait.
	delay time.Duration
	// settled names the writes that have had that long.
	settled  []string
	progress api.Progress
	// failure is the first error, and refused holds the services and consumers that had one.
	failure error
	refused []string
}

// run revokes first, then grants, then clears away what no longer matters. A write that Kong refuses
// holds back only what depends on it: it must not keep an unrelated grant from being narrowed.
func (c *convergence) run(ctx context.Context, have, want []entity) (api.Progress, error) {
	held, wanted := byID(have), byID(want)
	surplus := slices.DeleteFunc(slices.Clone(have), func(e entity) bool { _, keep := wanted[e.ID]; return keep })

	for _, e := range ofKinds(surplus, grants, credentials, routes) {
		c.attempt(e, func() error { return c.admin.delete(ctx, e) })
	}
	for _, e := range ofKinds(want, services, consumers, credentials, plugins, grants, routes) {
		current, exists := held[e.ID]
		if exists && current.matches(e) || e.kind == routes && !exists && c.mustWait(guardedSince(e, want, held)) {
			continue
		}
		c.attempt(e, func() (err error) {
			held[e.ID], err = c.admin.put(ctx, e)
			return err
		})
	}
	leaving := byID(surplus)
	for _, e := range ofKinds(surplus, plugins, consumers, services) {
		if _, goesWithService := leaving[e.Service.id()]; !goesWithService && (e.kind != services || !c.mustWait("unrouted/"+e.ID)) {
			c.attempt(e, func() error { return c.admin.delete(ctx, e) })
		}
	}
	return c.progress, c.failure
}

// attempt makes a write, unless Kong is silent or has refused one for the same service or consumer.
func (c *convergence) attempt(e entity, write func() error) {
	subject := e.Service.id() + e.Consumer.id()
	if e.kind == services || e.kind == consumers {
		subject = e.ID
	}
	if errors.Is(c.failure, errNoAnswer) || slices.Contains(c.refused, subject) {
		return
	}
	if err := write(); errors.Is(err, errNoAnswer) {
		c.failure = err
	} else if err != nil {
		c.failure, c.refused = cmp.Or(c.failure, err), append(c.refused, subject)
	}
}

// mustWait reports whether a write has yet to reach every worker, and if so asks the workflow to wait for it.
func (c *convergence) mustWait(write string) bool {
	if c.delay == 0 || slices.Contains(c.settled, write) {
		return false
	}
	c.progress.Settling, c.progress.Delay = append(c.progress.Settling, write), c.delay
	return true
}

// guardedSince names the latest write to the plugins of a route's service, so that rewriting one starts the wait over.
func guardedSince(route entity, want []entity, held map[string]entity) string {
	var latest int64
	for _, e := range want {
		if e.kind == plugins && e.Consumer == nil && e.Service.id() == route.Service.id() {
			latest = max(latest, held[e.ID].CreatedAt)
		}
	}
	return fmt.Sprintf("guarded/%s/%d", route.Service.id(), latest)
}

func byID(entities []entity) map[string]entity {
	index := make(map[string]entity, len(entities))
	for _, e := range entities {
		index[e.ID] = e
	}
	return index
}

// ofKinds returns the entities of the given kinds, in the order of those.
func ofKinds(entities []entity, kinds ...kind) []entity {
	var chosen []entity
	for _, k := range kinds {
		for _, e := range entities {
			if e.kind == k {
				chosen = append(chosen, e)
			}
		}
	}
	return chosen
}
