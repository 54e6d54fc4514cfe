package protection

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Loss is what a request would cost. Without Takes it needs no protection.
type Loss struct {
	// Takes names the protected things that would go.
	Takes []string
	// CutsOff names each application that would lose access, and to what.
	CutsOff []string
}

// Covers reports whether a kind is protected. The chart's domains name the same under "protect".
func Covers(kind string) bool {
	return slices.Contains([]string{
		"Namespace", "Environment", "Group", "Team", "Zone", "RemoteOrganization", "EventConfig",
		"ApiSpecification", "EventSpecification", "Rover", "Revocation",
	}, kind)
}

// Threatens reports, without a Stock, whether replacing before with after could cost anything. after is nil for a deletion.
func Threatens(before, after object.Object) bool {
	switch before := before.(type) {
	case *roverv1.Rover:
		return len(dropped(before, after)) > 0
	case *roverv1.ApiSpecification:
		edited, isEdit := after.(*roverv1.ApiSpecification)
		return !isEdit || basePath(before) != basePath(edited)
	case *roverv1.EventSpecification:
		edited, isEdit := after.(*roverv1.EventSpecification)
		return !isEdit || before.Spec.Type != edited.Spec.Type
	case *adminv1.RemoteOrganization:
		edited, isEdit := after.(*adminv1.RemoteOrganization)
		return !isEdit || before.Spec.ID != edited.Spec.ID
	}
	return after == nil
}

func basePath(specification *roverv1.ApiSpecification) string {
	path, _ := api.BasePathOf(specification.Spec.Specification) // Admission refuses one that cannot be read.
	return path
}

func exposed(rover *roverv1.Rover) []string {
	paths, _ := api.BasePaths(rover)
	types, _ := api.EventTypes(rover)
	return append(paths, types...)
}

func dropped(before *roverv1.Rover, after object.Object) []string {
	var kept []string
	if edited, isEdit := after.(*roverv1.Rover); isEdit {
		kept = exposed(edited)
	}
	return slices.DeleteFunc(exposed(before), func(resource string) bool { return slices.Contains(kept, resource) })
}

// Cost returns the loss by a change that Threatens.
func (s Stock) Cost(before, after object.Object) Loss {
	switch before := before.(type) {
	case *roverv1.Rover:
		rover, resources := object.RefTo("Rover", before), dropped(before, after)
		return s.ofExposures(func(g grant) bool { return g.provider == rover && slices.Contains(resources, g.resource) })
	case *roverv1.ApiSpecification:
		return s.ofExposures(func(g grant) bool { return g.specification == object.RefTo("ApiSpecification", before) })
	case *roverv1.EventSpecification:
		return s.ofExposures(func(g grant) bool { return g.specification == object.RefTo("EventSpecification", before) })
	case *adminv1.RemoteOrganization:
		return s.ofExposures(func(g grant) bool { return g.resource == remoteAPIs(before.Spec.ID) })
	case *adminv1.Zone:
		return s.ofZone(before.Name)
	case *eventv1.EventConfig:
		return s.ofBroker(api.ZoneOfEventConfig(object.RefTo("EventConfig", before)))
	case *organizationv1.Team:
		return s.ofTeams(func(team *organizationv1.Team) bool { return team.Name == before.Name })
	case *organizationv1.Group:
		return s.ofTeams(func(team *organizationv1.Team) bool { return team.Spec.Group == before.Name })
	case *corev1.Namespace:
		if before.Name != names.Environment(before.Name) {
			return s.ofNamespace(before)
		}
	}
	// An Environment, or its namespace.
	return s.ofTeams(func(*organizationv1.Team) bool { return true })
}

// ofNamespace goes by the owner, since anybody's namespace may have a name like a team's or a zone's.
func (s Stock) ofNamespace(namespace *corev1.Namespace) Loss {
	owner, _ := object.OwnerOf(namespace)
	if owner.Kind == "Zone" {
		return s.ofZone(owner.Name)
	}
	return s.ofTeams(func(team *organizationv1.Team) bool { return object.RefTo("Team", team) == owner })
}

// ofExposures does not count an application's use of its own.
func (s Stock) ofExposures(ends func(grant) bool) Loss {
	lost := func(g grant) bool { return ends(g) && g.holder != g.provider }
	var takes []string
	for _, g := range s.grants() {
		if lost(g) {
			takes = append(takes, g.resource)
		}
	}
	return s.loss(takes, lost)
}

func (s Stock) ofZone(zone string) Loss {
	var takes []string
	for _, application := range s.Applications.Items {
		if slices.ContainsFunc(application.Spec.Zones, func(presence applicationv1.Presence) bool { return presence.Name == zone }) {
			takes = append(takes, "Rover "+title(object.RefTo("Rover", &application))+" from Zone "+zone)
		}
	}
	return s.loss(takes, func(g grant) bool { return g.zone == zone || g.providerZone == zone })
}

// ofBroker counts the zones that use this one's broker too.
func (s Stock) ofBroker(zone string) Loss {
	zones := []string{zone}
	for _, store := range s.EventStores.Items {
		if store.Spec.Broker.Zone == zone {
			zones = append(zones, store.Labels[common.ZoneLabel])
		}
	}
	return s.ofExposures(func(g grant) bool {
		return g.isEvent && (slices.Contains(zones, g.zone) || slices.Contains(zones, g.providerZone))
	})
}

func (s Stock) ofTeams(goes func(*organizationv1.Team) bool) Loss {
	var takes []string
	going := map[string]bool{}
	for _, team := range s.Teams.Items {
		if goes(&team) && !object.Deleting(&team) {
			takes, going[team.Name] = append(takes, "everything of team "+team.Name), true
		}
	}
	return s.loss(takes, func(g grant) bool {
		return going[names.Team(g.holder.Namespace)] || going[names.Team(g.provider.Namespace)]
	})
}

func (s Stock) loss(takes []string, lost func(grant) bool) Loss {
	var cutsOff []string
	for _, g := range s.grants() {
		if lost(g) {
			cutsOff = append(cutsOff, title(g.holder)+" to "+g.resource)
		}
	}
	slices.Sort(takes)
	slices.Sort(cutsOff)
	return Loss{slices.Compact(takes), slices.Compact(cutsOff)}
}

func title(rover object.Ref) string { return names.Team(rover.Namespace) + "/" + rover.Name }
