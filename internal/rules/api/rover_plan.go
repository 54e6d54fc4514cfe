package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// World is everything that a Rover's plan depends on. A nil pointer stands for an absent object.
type World struct {
	Ref   object.Ref
	Rover *roverv1.Rover
	Team  *organizationv1.Team
	// Site is the Rover's zone.
	Site Site
	// AllZones are those of every environment.
	AllZones []*adminv1.Zone
	// Offers holds, by names.API, each API that the Rover exposes or subscribes to.
	Offers map[string]Offer

	// What earlier passes recorded for this Rover.
	Application   *applicationv1.Application
	Exposures     []*apiv1.ApiExposure
	Subscriptions []*apiv1.ApiSubscription
	Approvals     []*approvalv1.Approval
}

// Offer is an API as its owner offers it, and what the Rover's team has asked of it.
type Offer struct {
	API      *apiv1.Api
	Exposure *apiv1.ApiExposure
	Provider *organizationv1.Team
	Case     approval.Case
}

// RoverPlan is what must be recorded before the outside systems are written, and what holds afterwards.
type RoverPlan struct {
	// Application lists every zone to visit. It is nil if there is none.
	Application *applicationv1.Application
	// Claims are the ApiExposures and Approvals. Only with them stored may Intent be.
	Claims []object.Object
	// Intent says what Kong and Keycloak should hold: Routes, Consumers, ConsumeRoutes and Clients.
	Intent []object.Object

	// Outcome holds the Application, ApiExposures and ApiSubscriptions for when the intent is carried out.
	Outcome []object.Object
	// Status is then the Rover's, apart from its conditions, which Verdict gives.
	Status  roverv1.RoverStatus
	Verdict object.Verdict
}

type roverPlanner struct {
	World
	plan RoverPlan
	// footing says whether anything at all can be provisioned.
	footing object.Verdict
	// identity says whether the application can get tokens.
	identity object.Verdict
}

// PlanRover decides what should exist for a Rover. What it leaves out is to be removed, so whatever
// withdraws a precondition withdraws the access. obstacle, if not nil, is why the client could not be made.
func PlanRover(world World, obstacle *object.Verdict) RoverPlan {
	p := roverPlanner{World: world, footing: world.footing(), identity: object.Provisioned("")}
	if obstacle != nil {
		p.identity = *obstacle
	}
	var exposed, subscribed []string
	if object.Present(world.Rover) {
		exposed, subscribed = BasePaths(world.Rover)
		for _, entry := range world.Rover.Spec.Exposures {
			if entry.API != nil {
				p.plan.Status.APIExposures = append(p.plan.Status.APIExposures, p.expose(entry.API))
			}
		}
		for _, entry := range world.Rover.Spec.Subscriptions {
			if entry.API != nil {
				p.plan.Status.APISubscriptions = append(p.plan.Status.APISubscriptions, p.subscribe(entry.API))
			}
		}
	}
	needsClient := len(subscribed) > 0 && p.footing.OK()
	if needsClient {
		p.identify()
	}
	p.retireExposures()
	p.withdrawRequests(subscribed)
	p.place(needsClient)
	p.plan.Verdict = p.overall(len(exposed), len(subscribed))
	return p.plan
}

// BasePaths returns the APIs that a Rover names.
func BasePaths(rover *roverv1.Rover) (exposed, subscribed []string) {
	for _, entry := range rover.Spec.Exposures {
		if entry.API != nil {
			exposed = append(exposed, entry.API.BasePath)
		}
	}
	for _, entry := range rover.Spec.Subscriptions {
		if entry.API != nil {
			subscribed = append(subscribed, entry.API.BasePath)
		}
	}
	return exposed, subscribed
}

func (w World) footing() object.Verdict {
	if !object.Present(w.Rover) {
		return object.Because(common.ReasonProvisioning, "being deleted")
	}
	zone, environment := w.Rover.Spec.Zone, w.Ref.Environment()
	switch {
	case !object.Present(w.Team):
		return object.Blocked("waiting for Team %s; an administrator creates it in namespace %s", names.Team(w.Ref.Namespace), environment)
	case !object.Present(w.Site.Zone):
		var others []string
		for _, other := range w.AllZones {
			if other.Namespace == environment && object.Present(other) {
				others = append(others, other.Name)
			}
		}
		return object.Blocked("waiting for Zone %s; an administrator creates it in namespace %s (existing zones: %s)",
			zone, environment, cmp.Or(strings.Join(others, ", "), "none"))
	case w.Site.Gateway == nil || w.Site.Realm == nil || w.Site.Provider == nil:
		return object.Blocked("waiting for Zone %s to be set up; an administrator sees why with: kubectl get zone %s -n %s", zone, zone, environment)
	}
	return object.Provisioned("")
}

// record returns the metadata of one of the Rover's records in its zone.
func (p *roverPlanner) record(namespace, name string) metav1.ObjectMeta {
	metadata := p.Ref.Derive(namespace, name)
	metadata.Labels[common.TeamLabel] = names.Team(p.Ref.Namespace)
	metadata.Labels[common.ZoneLabel] = p.Rover.Spec.Zone
	return metadata
}

func (p *roverPlanner) clientID() string { return names.ClientID(p.Ref.Namespace, p.Ref.Name) }

// identify makes the application known to Keycloak and Kong. That alone gives it no access.
func (p *roverPlanner) identify() {
	name := names.Join(p.clientID(), p.Rover.Spec.Zone)
	p.plan.Intent = append(p.plan.Intent,
		&identityv1.Client{
			ObjectMeta: p.record(p.Ref.Namespace, name),
			Spec:       identityv1.ClientSpec{ClientID: p.clientID(), SecretName: names.Credentials(p.Ref.Name)},
		},
		&gatewayv1.Consumer{
			ObjectMeta: p.record(p.Ref.Namespace, name),
			Spec:       gatewayv1.ConsumerSpec{Name: p.clientID(), PublicKey: p.Site.Realm.Spec.PublicKey},
		})
	p.plan.Status.ClientID, p.plan.Status.Credentials = p.clientID(), names.Credentials(p.Ref.Name)
}

// place works out the zones to visit: those where something is wanted, and those where something may be left.
func (p *roverPlanner) place(needsClient bool) {
	var wanted, visited []applicationv1.Presence
	if p.footing.OK() {
		wanted = []applicationv1.Presence{{Name: p.Rover.Spec.Zone, Client: needsClient}}
	}
	switch {
	case p.Application != nil:
		visited = slices.Clone(p.Application.Spec.Zones)
	case p.Rover == nil:
		// Somebody removed the finalizer, and no record says where the Rover was.
		for _, zone := range p.AllZones {
			if zone.Namespace == p.Ref.Environment() {
				visited = append(visited, applicationv1.Presence{Name: zone.Name, Client: true})
			}
		}
	case object.Deleting(p.Rover) && p.Site.Gateway != nil:
		// Deleting a namespace takes the records before the Rover.
		visited = []applicationv1.Presence{{Name: p.Rover.Spec.Zone, Client: true}}
	}
	for _, presence := range wanted {
		if i := slices.IndexFunc(visited, func(v applicationv1.Presence) bool { return v.Name == presence.Name }); i >= 0 {
			visited[i].Client = visited[i].Client || presence.Client
		} else {
			visited = append(visited, presence)
		}
	}
	if !p.identity.OK() {
		wanted = visited
	}
	p.plan.Application = p.application(visited)
	if settled := p.application(wanted); settled != nil {
		p.plan.Outcome = append(p.plan.Outcome, settled)
	}
}

func (p *roverPlanner) application(zones []applicationv1.Presence) *applicationv1.Application {
	if len(zones) == 0 {
		return nil
	}
	return &applicationv1.Application{
		ObjectMeta: p.Ref.Derive(p.Ref.Namespace, p.Ref.Name),
		Spec:       applicationv1.ApplicationSpec{Team: names.Team(p.Ref.Namespace), ClientID: p.clientID(), Zones: zones},
	}
}

// urgency orders the reasons by how much they need the Rover's own team.
var urgency = []common.Reason{
	common.ReasonValidationFailed, common.ReasonAccessDenied, common.ReasonPreconditionNotMet, common.ReasonApprovalPending,
}

func (p *roverPlanner) overall(exposures, subscriptions int) object.Verdict {
	if !p.footing.OK() {
		return p.footing
	}
	if !p.identity.OK() {
		return p.identity
	}
	unmet := slices.DeleteFunc(slices.Concat(p.plan.Status.APIExposures, p.plan.Status.APISubscriptions),
		func(entry roverv1.EntryStatus) bool { return entry.Reason == common.ReasonProvisioned })
	if len(unmet) == 0 {
		return object.Provisioned("%d exposed, %d subscribed", exposures, subscriptions)
	}
	worst := slices.MinFunc(unmet, func(a, b roverv1.EntryStatus) int {
		return slices.Index(urgency, a.Reason) - slices.Index(urgency, b.Reason)
	})
	others := ""
	if len(unmet) > 1 {
		others = fmt.Sprintf(" (and %d more in the status)", len(unmet)-1)
	}
	return object.Because(worst.Reason, "%s%s: %s", worst.BasePath, others, worst.Message)
}

// undeclared returns the scopes that an API does not declare, as text.
func undeclared(scopes []string, api *apiv1.Api) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(scopes), func(scope string) bool { return slices.Contains(api.Spec.OAuth2Scopes, scope) }), ", ")
}
