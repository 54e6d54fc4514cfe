package portal

import (
	"slices"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/organization"
)

const maxTroubles = 50

// tally counts the objects of a kind.
type tally struct{ Ready, Total int }

// place is an environment, or a namespace that belongs to none.
type place struct {
	Name                  string
	Applications, Targets tally
	Offers, Waiting       int
	// Teams are those whose applications the person may see.
	Teams []string
}

type overviewPage struct {
	Places   []*place
	Troubles []row[struct{}]
	// MoreTroubles counts those that are left out.
	MoreTroubles int
	Rollouts     []rollout
}

func (o *overviewPage) place(namespace string) *place {
	name := names.Environment(namespace)
	i := slices.IndexFunc(o.Places, func(p *place) bool { return p.Name == name })
	if i < 0 {
		i, o.Places = len(o.Places), append(o.Places, &place{Name: name})
	}
	return o.Places[i]
}

// survey notes the objects of a kind that are not Ready, and counts all in the tally that pick, if any, chooses.
func survey[T any, P reconciled[T]](v *visit, o *overviewPage, pick func(*place) *tally) {
	for _, found := range rows[T, P](v, nil) {
		counted := &tally{}
		if pick != nil {
			counted = pick(o.place(found.Namespace))
		}
		if counted.Total++; found.State == insight.Ready {
			counted.Ready++
		} else {
			o.Troubles = append(o.Troubles, row[struct{}]{standing: found.standing})
		}
	}
}

func (v *visit) overview() error {
	o, own := &overviewPage{}, v.environments()
	for _, name := range own {
		o.place(name)
	}
	for _, team := range list[organizationv1.Team](v, nil) {
		if v.mayList(&roverv1.Rover{}, organization.Namespace(team)) {
			p := o.place(team.Namespace)
			p.Teams = append(p.Teams, team.Name)
		}
	}
	for _, offered := range v.offers() {
		o.place(offered.Namespace).Offers++
	}
	for _, waiting := range v.waitingForMe() {
		o.place(waiting.Namespace).Waiting++
	}
	survey[adminv1.Environment](v, o, nil)
	// Anybody may list the Environments, but only a person's own are their trouble.
	o.Troubles = slices.DeleteFunc(o.Troubles, func(r row[struct{}]) bool { return !slices.Contains(own, r.Name) })
	survey[adminv1.Zone](v, o, nil)
	survey[eventv1.EventConfig](v, o, nil)
	survey[organizationv1.Group](v, o, nil)
	survey[organizationv1.Team](v, o, nil)
	survey[roverv1.Revocation](v, o, nil)
	survey[roverv1.Rover](v, o, func(p *place) *tally { return &p.Applications })
	survey[roverv1.ApiSpecification](v, o, nil)
	survey[roverv1.EventSpecification](v, o, nil)
	survey[deliveryv1.Target](v, o, func(p *place) *tally { return &p.Targets })
	survey[deliveryv1.Release](v, o, nil)
	survey[deliveryv1.Profile](v, o, nil)
	survey[deliveryv1.Registry](v, o, nil)
	survey[clusterv1.Cluster](v, o, nil)
	survey[codev1.CodeInstance](v, o, nil)
	survey[configv1.ConfigBundle](v, o, nil)
	troubleFirst(o.Troubles)
	if len(o.Troubles) > maxTroubles {
		o.Troubles, o.MoreTroubles = o.Troubles[:maxTroubles], len(o.Troubles)-maxTroubles
	}
	o.Rollouts = slices.DeleteFunc(v.rollouts(), func(r rollout) bool { return r.Phase == deliveryv1.PhaseComplete })
	return v.show("overview", "Overview", o)
}
