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
	// OtherSites are the environment's other zones, in the order of their names.
	OtherSites []Site
	// AllZones are those of every environment.
	AllZones []*adminv1.Zone
	// Offers holds, by names.API, each API that the Rover exposes or subscribes to.
	Offers     map[string]Offer
	Categories Categories
	// Partners holds, by id, each existing organization that the Rover names.
	Partners map[string]Partner
	Events   Events

	// FailedSignIns says, by the name of its Secret, why a SignIn has failed in this pass.
	FailedSignIns map[string]object.Verdict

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
	// Demand holds the subscriptions that need a route in another zone than the API's.
	Demand []*apiv1.ApiSubscription
}

// RoverPlan is what must be recorded before the outside systems are written, and what holds afterwards.
type RoverPlan struct {
	// Application lists every zone to visit. It is nil if there is none.
	Application *applicationv1.Application
	// Claims are the ApiExposures, the Approvals, and the ApiSubscriptions that ask for a route. Only with them stored may Intent be.
	Claims []object.Object
	// Intent says what Kong and Keycloak should hold: Routes, Consumers, ConsumeRoutes and Clients. Publishers and Subscribers do so for the brokers.
	Intent []object.Object
	// Partners are the ids of the organizations that should hold a twin.
	Partners []string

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
	// callsAt holds the other zones in which the application has a grant.
	callsAt []Site
	// signsIn is true if a record refers to the Secret of a SignIn.
	signsIn bool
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
			switch {
			case entry.API == nil:
			case entry.API.Organization != "":
				p.plan.Status.APISubscriptions = append(p.plan.Status.APISubscriptions, p.subscribeRemotely(entry.API))
			default:
				p.plan.Status.APISubscriptions = append(p.plan.Status.APISubscriptions, p.subscribe(entry.API))
			}
		}
	}
	p.planEvents()
	subscriptions, published := len(p.plan.Status.APISubscriptions)+len(p.plan.Status.EventSubscriptions), len(p.plan.Status.EventExposures)
	if subscriptions+published > 0 && p.footing.OK() {
		p.identify()
	}
	p.retireExposures()
	p.withdrawRequests(subscribed)
	p.place()
	p.plan.Verdict = p.overall(len(exposed)+published, subscriptions)
	return p.plan
}

// BasePaths returns the APIs of this installation that a Rover names.
func BasePaths(rover *roverv1.Rover) (exposed, subscribed []string) {
	for _, entry := range rover.Spec.Exposures {
		if entry.API != nil {
			exposed = append(exposed, entry.API.BasePath)
		}
	}
	for _, entry := range rover.Spec.Subscriptions {
		if entry.API != nil && entry.API.Organization == "" {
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
	case !w.Site.Ready():
		return object.Blocked("waiting for Zone %s to be set up; an administrator sees why with: kubectl get zone %s -n %s", zone, zone, environment)
	}
	return object.Provisioned("")
}

// record returns the metadata of one of the Rover's records in its own zone.
func (p *roverPlanner) record(namespace, name string) metav1.ObjectMeta {
	return p.recordIn(p.Site, namespace, name)
}

func (p *roverPlanner) recordIn(site Site, namespace, name string) metav1.ObjectMeta {
	metadata := p.Ref.Derive(namespace, name)
	metadata.Labels[common.TeamLabel] = names.Team(p.Ref.Namespace)
	metadata.Labels[common.ZoneLabel] = site.Zone.Name
	return metadata
}

func (p *roverPlanner) clientID() string { return names.ClientID(p.Ref.Namespace, p.Ref.Name) }

// urgency orders the reasons by how much they need the Rover's own team.
var urgency = []common.Reason{
	common.ReasonValidationFailed, common.ReasonAccessDenied, common.ReasonPreconditionNotMet, common.ReasonApprovalPending,
	common.ReasonError, common.ReasonSubResourceNotReady,
}

func (p *roverPlanner) overall(exposures, subscriptions int) object.Verdict {
	if !p.footing.OK() {
		return p.footing
	}
	if !p.identity.OK() {
		return p.identity
	}
	var f object.Findings
	if checkExternalIDs(&f, p.Rover.Spec.ExternalIDs, p.Site.Zone); len(f.Errors) > 0 {
		return object.Invalid("%s: %s", f.Errors[0].Field, f.Errors[0].Detail)
	}
	unmet := slices.DeleteFunc(Entries(p.plan.Status), func(entry roverv1.EntryStatus) bool { return entry.Reason == common.ReasonProvisioned })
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
