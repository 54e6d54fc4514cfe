package kong

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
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
	// delay is how long a write takes to spread.
	delay time.Duration
	// guarded is true if a global guard stands.
	guarded bool
	// settled names the writes that have had that long.
	settled  []string
	progress api.Progress
	// failure is the first error, and refused holds the subjects that had one.
	failure error
	refused []string
}

// run revokes first, then grants, then clears away what no longer matters. A write that Kong refuses
// holds back only what depends on it: it must not keep an unrelated grant from being narrowed.
func (c *convergence) run(ctx context.Context, have, want []entity) (api.Progress, error) {
	held, wanted := byID(have), byID(want)
	surplus := slices.DeleteFunc(slices.Clone(have), func(e entity) bool { _, keep := wanted[e.ID]; return keep })
	remove := func(e entity) {
		c.attempt(e, func() error {
			err := c.admin.delete(ctx, e)
			if err == nil {
				delete(held, e.ID)
			}
			return err
		})
	}

	for _, e := range ofKinds(surplus, grants, credentials, routes) {
		remove(e)
	}
	for _, e := range inOrder(want) {
		current, exists := held[e.ID]
		if exists && current.matches(e) || c.tooEarly(e, have, want, held) {
			continue
		}
		c.attempt(e, func() error {
			stored, err := c.admin.put(ctx, e, exists)
			if err == nil {
				held[e.ID] = stored
			}
			return err
		})
	}
	leaving := byID(surplus)
	for _, e := range ofKinds(surplus, plugins, consumers, services, targets, pools) {
		_, goesWithParent := leaving[cmp.Or(e.Route.id(), e.Service.id(), e.Pool.id())]
		if !goesWithParent && !c.stillUsed(e, have, held) {
			remove(e)
		}
	}
	return c.progress, c.failure
}

// inOrder puts each entity after what it refers to.
func inOrder(want []entity) []entity {
	own := byID(ofKinds(want, routes))
	var first, last []entity
	for _, e := range ofKinds(want, pools, targets, services, consumers, credentials, plugins, grants, routes) {
		if _, onOwnRoute := own[e.Route.id()]; onOwnRoute {
			last = append(last, e)
		} else {
			first = append(first, e)
		}
	}
	return append(first, last...)
}

// tooEarly reports whether an entity must wait for what it relies on to reach every worker.
func (c *convergence) tooEarly(e entity, have, want []entity, held map[string]entity) bool {
	_, exists := held[e.ID]
	switch e.kind {
	case routes:
		// A service that had a route at the start has its plugins everywhere, even if that route has just gone.
		// Under the guard a new route is safe at once, but one in use would refuse its callers for a while.
		if routed(e.Service, held) || routed(e.Service, byID(ofKinds(have, routes))) || c.guarded && !exists {
			return false
		}
		return c.mustWait(latestPlugin(scope{service: e.Service}, want, held))
	case grants:
		return !exists && c.tooEarlyToGrant(e, want, held)
	case plugins:
		_, hasRoute := held[e.Route.id()]
		return e.Route != nil && e.Consumer == nil && !hasRoute
	}
	return false
}

// tooEarlyToGrant holds back a new grant, which works at once, until the plugins that restrict it do.
// It waits for them under one name, as the workflow forgets a wait that is over while another is not.
func (c *convergence) tooEarlyToGrant(grant entity, want []entity, held map[string]entity) bool {
	writes := latestPlugin(scope{consumer: grant.Consumer}, want, held)
	// Another zone of this Kong keeps the consumer, and may just have restricted its addresses.
	keptElsewhere := !slices.ContainsFunc(want, func(e entity) bool { return e.ID == grant.Consumer.ID })
	if keptElsewhere && !strings.HasSuffix(grant.Group, hopSuffix) {
		writes = "guarded/" + grant.Consumer.ID
	}
	if grant.after != "" {
		if _, written := held[grant.after]; !written {
			return true
		}
		writes += "rewritten/" + grant.after
	}
	return writes != "" && c.mustWait(writes)
}

// stillUsed reports whether a worker may still send calls to a service or pool that is no longer wanted.
func (c *convergence) stillUsed(e entity, have []entity, held map[string]entity) bool {
	switch e.kind {
	case services:
		// Under the guard the service can go at once, unless its route lives on elsewhere.
		moved := slices.ContainsFunc(ofKinds(have, routes), func(route entity) bool { return route.Service.id() == e.ID && held[route.ID].ID != "" })
		return routed(&foreignKey{e.ID}, held) || (!c.guarded || moved) && c.mustWait("unrouted/"+e.ID)
	case pools:
		i := slices.IndexFunc(have, func(service entity) bool { return service.Host == e.Name })
		if i >= 0 {
			if service, stays := held[have[i].ID]; !stays || service.Host == e.Name {
				return stays
			}
		}
		return c.mustWait("unpooled/" + e.ID)
	}
	return false
}

func routed(service *foreignKey, held map[string]entity) bool {
	for _, e := range held {
		if e.kind == routes && e.Service.id() == service.id() {
			return true
		}
	}
	return false
}

// attempt makes a write, unless Kong is silent or has refused one for the same subject.
func (c *convergence) attempt(e entity, write func() error) {
	subject := e.subject()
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

// latestPlugin names the latest write to the plugins of a service or a consumer, so that rewriting one
// starts the wait over. It returns nothing if there are none.
func latestPlugin(on scope, want []entity, held map[string]entity) string {
	var writes []float64
	for _, e := range want {
		if e.kind == plugins && e.Route == nil && e.Service.id() == on.service.id() && e.Consumer.id() == on.consumer.id() {
			writes = append(writes, held[e.ID].CreatedAt)
		}
	}
	if len(writes) == 0 {
		return ""
	}
	return fmt.Sprintf("guarded/%s%s/%.0f", on.service.id(), on.consumer.id(), slices.Max(writes))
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
