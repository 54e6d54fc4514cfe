package portal

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/windlass-dev/windlass/internal/insight"
)

// The drawing has callers on the left and what they call on the right. The stylesheet spreads each column evenly,
// and stretches the lines between them from a square with sides of span.
const (
	maxNodes = 16
	span     = 1000
)

// label is what a node says. Grants with the same one share a node.
type label struct{ Title, Detail, Link string }

type node struct {
	label
	Edges []edge
	// y is where its lines end.
	y int
	// grants counts those that start or end here.
	grants int
}

type edge struct {
	Path  string
	Width float64
	Event bool
}

type graph struct {
	Callers, Resources []*node
	// Folded is true if a node stands for several.
	Folded bool
}

// side gives each grant its node in one column. If there would be too many, it uses coarse, where there is one.
// If there are still too many, the least busy become one.
func (g *graph) side(grants []insight.Grant, fine, coarse func(insight.Grant) label) (column, of []*node) {
	of = make([]*node, len(grants))
	nodes := map[label]*node{}
	for i, grant := range grants {
		l := fine(grant)
		if nodes[l] == nil {
			nodes[l] = &node{label: l}
		}
		of[i] = nodes[l]
		of[i].grants++
	}
	column = slices.SortedFunc(maps.Values(nodes), func(a, b *node) int { return cmp.Or(b.grants-a.grants, byName(a, b)) })
	if len(column) <= maxNodes {
		return slices.SortedFunc(slices.Values(column), byName), of
	}
	if g.Folded = true; coarse != nil {
		return g.side(grants, coarse, nil)
	}
	kept := slices.SortedFunc(slices.Values(column[:maxNodes-1]), byName)
	rest := &node{label: label{Title: fmt.Sprint(len(column)-len(kept), " more"), Detail: "see the table"}}
	for i, n := range of {
		if !slices.Contains(kept, n) {
			of[i] = rest
			rest.grants++
		}
	}
	return append(kept, rest), of
}

func byName(a, b *node) int {
	return cmp.Or(cmp.Compare(a.Detail, b.Detail), cmp.Compare(a.Title, b.Title))
}

func (v *visit) draw(grants []insight.Grant) *graph {
	team := func(g insight.Grant, name string) label {
		return label{name, g.Environment + " · whole team", v.with("env", g.Environment, "team", name)}
	}
	callingTeam := func(g insight.Grant) label { return team(g, g.Team) }
	calledTeam := func(g insight.Grant) label { return team(g, g.ProviderTeam) }
	if v.query.Get("team") != "" {
		callingTeam, calledTeam = nil, nil
	}
	g := &graph{}
	var from, to []*node
	g.Callers, from = g.side(grants, func(g insight.Grant) label {
		return label{g.Application, g.Environment + " · " + g.Team, v.with("env", g.Environment, "caller", g.Caller())}
	}, callingTeam)
	g.Resources, to = g.side(grants, func(g insight.Grant) label {
		return label{g.Resource, g.Environment + " · " + g.ProviderTeam, v.with("env", g.Environment, "resource", g.Resource)}
	}, calledTeam)

	spread(g.Callers)
	// Each resource goes level with the mean of its callers, which leaves few lines to cross.
	pull := map[*node]float64{}
	for i := range grants {
		pull[to[i]] += float64(from[i].y) / float64(to[i].grants)
	}
	named := slices.DeleteFunc(slices.Clone(g.Resources), func(n *node) bool { return n.Link == "" })
	slices.SortStableFunc(named, func(a, b *node) int { return cmp.Compare(math.Round(pull[a]), math.Round(pull[b])) })
	copy(g.Resources, named)
	spread(g.Resources)
	connect(grants, from, to)
	return g
}

func spread(column []*node) {
	for i, n := range column {
		n.y = (2*i + 1) * span / (2 * len(column))
	}
}

// connect draws one line for all the grants of a type between two nodes. Both hold it, so that either can highlight it.
func connect(grants []insight.Grant, from, to []*node) {
	type line struct {
		from, to *node
		event    bool
	}
	var lines []line
	counts := map[line]int{}
	for i, grant := range grants {
		l := line{from[i], to[i], grant.Type == insight.EventGrant}
		if counts[l]++; counts[l] == 1 {
			lines = append(lines, l)
		}
	}
	for _, l := range lines {
		e := edge{
			Path:  fmt.Sprintf("M0 %[1]dC%[3]d %[1]d %[3]d %[2]d %[4]d %[2]d", l.from.y, l.to.y, span/2, span),
			Width: 1.5 + math.Round(math.Log2(float64(counts[l])))/2, Event: l.event,
		}
		l.from.Edges, l.to.Edges = append(l.from.Edges, e), append(l.to.Edges, e)
	}
}
