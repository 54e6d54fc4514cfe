package kong

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/outside"
)

var nouns = map[kind]string{
	services: "service", consumers: "consumer", credentials: "key", plugins: "plugin", grants: "grant", routes: "route", pools: "upstream", targets: "target",
}

// Preview returns the writes that would bring a zone's Kong in line with the records, and makes none.
// It is no activity, as the answer has no bound.
func Preview(ctx context.Context, a *Activities, zone object.Ref) ([]outside.Write, error) {
	request := object.Request{Ref: zone}
	g, err := a.open(ctx, request, zone.Name)
	if g == nil || g.site.Gateway == nil || err != nil {
		return nil, err
	}
	found, err := a.survey(ctx, g, request)
	if err != nil {
		return nil, err
	}
	have, want := found.have, found.want
	if g.site.Zone.Spec.Gateway.Dedicated && object.Present(g.site.Zone) {
		want = append(want, g.guard()...)
	}
	held, wanted, all := byID(have), byID(want), byID(slices.Concat(have, want))
	var writes []outside.Write
	note := func(action outside.Action, e entity) {
		owner, _ := g.ownerOf(e)
		writes = append(writes, outside.Write{
			Action: action, System: "Kong", Place: zone.Namespace + "/" + zone.Name, Kind: nouns[e.kind], Name: g.describe(e, all), Owner: cmp.Or(owner, zone),
		})
	}
	for _, e := range want {
		if current, exists := held[e.ID]; !exists {
			note(outside.Create, e)
		} else if !current.matches(e) {
			note(outside.Change, e)
		}
	}
	for _, e := range have {
		_, isWanted := wanted[e.ID]
		if _, owned := g.ownerOf(e); owned && !isWanted {
			note(outside.Delete, e)
		}
	}
	for _, e := range g.trespassers(have, want) {
		note(outside.Delete, e)
	}
	return writes, nil
}

// describe names an entity and what it hangs on, as in "shop--orders--shop-orders-v1 for dev:local:shop--web--storefront".
func (g *gateway) describe(e entity, all map[string]entity) string {
	name := func(e entity) string {
		return strings.TrimPrefix(cmp.Or(e.Name, e.Username, e.Group, e.Target, e.Key, e.ID), g.name(""))
	}
	parent := func(id string) string { return cmp.Or(name(all[id]), id) }
	text := name(e)
	if id := cmp.Or(e.Route.id(), e.Service.id(), e.Pool.id()); id != "" && e.kind != routes {
		text += " on " + parent(id)
	}
	if e.Consumer != nil {
		text += " for " + parent(e.Consumer.ID)
	}
	return text
}
