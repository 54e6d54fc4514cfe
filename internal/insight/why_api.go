package insight

import (
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func exposureOf(resource string) string     { return "exposure of " + resource }
func subscriptionTo(resource string) string { return "subscription to " + resource }

// aboutExposure reports whether all that matters of n's Rover is one of its exposures.
func (n *Node) aboutExposure() bool { return strings.HasPrefix(n.only, exposureOf("")) }

var partnersAnswer = regexp.MustCompile(`^([^:]+: )?at organization [-a-z0-9]+: `)

// quotesPartner reports whether n's message is another installation's, whose Zones and Secrets are not this one's.
func (n *Node) quotesPartner() bool { return partnersAnswer.MatchString(n.Message) }

const expiredSecret = "the client secret expired at "

// entry is one of a Rover's exposures or subscriptions.
type entry struct {
	title, resource string
	verdict         object.Verdict
	approval        *common.ObjectRef
	explain         func(*Node)
}

func (s *survey) entriesOf(rover *roverv1.Rover) []entry {
	var all []entry
	for _, status := range rover.Status.APIExposures {
		all = append(all, entry{
			exposureOf(status.BasePath), status.BasePath,
			object.Verdict{Reason: status.Reason, Message: status.Message},
			status.Approval,
			func(n *Node) { s.exposure(n, status.BasePath) },
		})
	}
	for _, status := range rover.Status.APISubscriptions {
		all = append(all, entry{
			subscriptionTo(status.BasePath), status.BasePath,
			object.Verdict{Reason: status.Reason, Message: status.Message},
			status.Approval,
			func(n *Node) { s.subscription(n, rover, status) },
		})
	}
	for _, status := range rover.Status.EventExposures {
		all = append(all, entry{
			exposureOf(status.EventType), status.EventType,
			object.Verdict{Reason: status.Reason, Message: status.Message},
			status.Approval,
			func(n *Node) { s.eventExposure(n, status) },
		})
	}
	for _, status := range rover.Status.EventSubscriptions {
		all = append(all, entry{
			subscriptionTo(status.EventType), status.EventType,
			object.Verdict{Reason: status.Reason, Message: status.Message},
			status.Approval,
			func(n *Node) { s.eventSubscription(n, status) },
		})
	}
	return all
}

func (s *survey) rover(n *Node, rover *roverv1.Rover) {
	entries := s.entriesOf(rover)
	byEntry := slices.ContainsFunc(entries, func(e entry) bool {
		return strings.HasPrefix(n.Message, e.resource+": ") || strings.HasPrefix(n.Message, e.resource+" (")
	})
	// An application's own access may have ended while what it exposes works.
	lockedOut := !byEntry && (n.State == Denied || strings.HasPrefix(n.Message, expiredSecret))
	// A Rover that is stuck as a whole has entries that only repeat that, or that are left from an earlier pass.
	if !byEntry && (!lockedOut || !n.aboutExposure()) {
		s.blame(n, inEnvironment(n.Object, "Team", names.Team(rover.Namespace)))
		s.blameZones(n)
		if strings.HasPrefix(n.Message, expiredSecret) {
			n.fix(shell("windlass", "rotate-secret", rover.Name, "-n", rover.Namespace), "Get a new secret, unless spec.clientSecret supplies it")
		}
		return
	}
	if n.only != "" {
		n.State, n.Message = Ready, "its "+n.only+" works"
	}
	for _, e := range entries {
		if e.verdict.OK() || n.only != "" && n.only != e.title {
			continue
		}
		part := n.part(e.title, StateOf(e.verdict.Reason), e.verdict.Message)
		if !part.quotesPartner() && !s.findRule(part) {
			e.explain(part)
			s.findSecret(part)
		}
		n.add(part)
	}
}

var awaitedZone = regexp.MustCompile(`(?:waiting for|without its failover) Zone ([-a-z0-9]+)`)

// blameZones adds the Zone that n waits for.
func (s *survey) blameZones(n *Node) {
	found := awaitedZone.FindStringSubmatch(n.Message)
	if found == nil {
		return
	}
	s.need(n, inEnvironment(n.subject, "Zone", found[1]))
	// Teams may not read Zones, but their Rover tells them that there is no such one.
	if last := len(n.Causes) - 1; last >= 0 && n.Causes[last].State == Hidden && strings.Contains(n.Message, "existing zones") {
		n.Causes[last] = referredTo(s.missing(n.Causes[last].Object), n.subject)
	}
}

func (s *survey) exposure(n *Node, basePath string) {
	s.blameZones(n)
	claim, err := get[apiv1.Api](s, n.subject.Environment(), names.API(basePath))
	switch {
	case apierrors.IsNotFound(err), err == nil && !claim.Spec.Active:
		n.add(s.unregistered(n, basePath, true))
	case err == nil:
		if exposure, err := get[apiv1.ApiExposure](s, n.subject.Namespace, claim.Name); err == nil {
			n.add(rivalExposure(n, exposure, basePath))
		}
	}
}

// rivalExposure returns the team's other Rover if that holds the record of an exposure, or nil.
func rivalExposure(n *Node, exposure object.Object, resource string) *Node {
	holder, _ := object.OwnerOf(exposure)
	if holder == n.subject {
		return nil
	}
	rival := about(holder, Blocked)
	rival.Message = "it exposes " + resource + " already"
	rival.fix(edit(holder), "Remove the exposure from Rover %s", holder.Name)
	return rival
}

// unregistered explains why the catalog has no API with a base path.
func (s *survey) unregistered(n *Node, basePath string, ours bool) *Node {
	absent := n.part("API "+basePath, Missing, "no team has registered it")
	environment := n.subject.Environment()
	for _, specification := range search[roverv1.ApiSpecification](s, n.subject.Namespace, client.MatchingLabels{common.EnvironmentLabel: environment}) {
		if strings.EqualFold(specification.Status.BasePath, basePath) {
			s.need(absent, refOf(specification))
		}
	}
	catalog, _ := list[apiv1.Api](s, environment, nil)
	var paths []string
	for _, entry := range catalog {
		if entry.Spec.Active {
			paths = append(paths, entry.Spec.BasePath)
		}
	}
	return absent.offerRegistering(basePath, paths, "OpenAPI document", ours)
}

// offerRegistering completes the node of an API or type of event that the catalog lacks, unless it has a cause of its own.
func (n *Node) offerRegistering(resource string, registered []string, document string, ours bool) *Node {
	if len(n.Causes) > 0 {
		return n
	}
	if n.suggest(resource, registered); ours {
		n.fix(shell("windlass", "apply", "-n", n.subject.Namespace, "-f", "FILE"), "Register it, with its %s", document)
	} else {
		n.fix(shell("windlass", "apply", "-f", "FILE"), "Ask the team that owns it to register its %s", document)
	}
	n.fix(edit(n.subject), "Or correct the name in Rover %s", n.subject.Name)
	return n
}

func (s *survey) subscription(n *Node, rover *roverv1.Rover, status roverv1.EntryStatus) {
	s.blameZones(n)
	if _, local := api.BasePaths(rover); !slices.Contains(local, status.BasePath) {
		return // Another installation has the API.
	}
	if status.Approval != nil && (status.Reason == common.ReasonApprovalPending || status.Reason == common.ReasonAccessDenied) {
		s.awaitApproval(n, *status.Approval)
		return
	}
	claim, err := get[apiv1.Api](s, n.subject.Environment(), names.API(status.BasePath))
	switch {
	case apierrors.IsNotFound(err), err == nil && !claim.Spec.Active:
		n.add(s.unregistered(n, status.BasePath, false))
	case err == nil && n.awaits(claim.Spec.Team):
		n.add(s.provider(refOf(claim), claim.Spec.Specification.Namespace, status.BasePath))
	}
}

// awaits reports whether n waits for another team's Rover.
func (n *Node) awaits(team string) bool {
	return strings.HasPrefix(n.Message, "waiting for") && strings.Contains(n.Message, "team "+team+" ")
}

// provider explains the exposure of what a claim has registered. namespace is that of the team that holds the claim.
func (s *survey) provider(claim object.Ref, namespace, resource string) *Node {
	n, team := &Node{Title: exposureOf(resource)}, names.Team(namespace)
	rovers, err := list[roverv1.Rover](s, namespace, nil)
	if err != nil {
		return n.hide(err, "the Rovers of team "+team, whyCommand(claim), keeperOf(namespace))
	}
	n.State, n.Message = Missing, "no Rover of team "+team+" exposes it"
	n.fix(shell("windlass", "apply", "-n", namespace, "-f", "FILE"), "Ask team %s to add it to a Rover's exposures", team)
	for _, rover := range rovers {
		if slices.ContainsFunc(rover.Spec.Exposures, func(e roverv1.Exposure) bool {
			return e.API != nil && e.API.BasePath == resource || e.Event != nil && e.Event.EventType == resource
		}) {
			if n = s.explainPart(refOf(rover), exposureOf(resource)); n == nil || n.State == Ready {
				break
			}
		}
	}
	return n
}

func (s *survey) specification(n *Node, specification *roverv1.ApiSpecification) {
	if s.findRule(n) || n.State != Blocked {
		return
	}
	catalog, _ := list[apiv1.Api](s, n.Object.Environment(), nil)
	for _, claim := range catalog {
		if !n.Object.Owns(claim) && nested(claim.Spec.BasePath, specification.Status.BasePath) && strings.Contains(n.Message, "team "+claim.Spec.Team) {
			n.add(rivalClaim(n.Object, claim, claim.Spec.Team, claim.Spec.BasePath))
		}
	}
}

func rivalClaim(loser object.Ref, claim object.Object, team, resource string) *Node {
	n := about(refOf(claim), Blocked)
	n.Message = "team " + team + " holds " + resource
	n.fix(edit(loser), "Choose another name")
	if holder, derived := object.OwnerOf(claim); derived {
		n.fix(kubectl("delete", holder), "Or ask team %s to give it up, which ends every subscription to it", team)
	}
	return n
}

func nested(a, b string) bool {
	a, b = strings.ToLower(a)+"/", strings.ToLower(b)+"/"
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

func (s *survey) api(n *Node, claim *apiv1.Api) {
	if !claim.Spec.Active {
		n.State, n.Message = Working, "its claim on "+claim.Spec.BasePath+" is not settled"
		s.owner(n, claim, "")
		return
	}
	n.offeredBy(claim.Spec.Team, claim.Spec.BasePath, s.provider(n.Object, claim.Spec.Specification.Namespace, claim.Spec.BasePath))
}

// offeredBy shows the Rover behind a catalog entry, even if all is well.
func (n *Node) offeredBy(team, resource string, provider *Node) {
	switch n.Message = "team " + team + " has registered " + resource; {
	case provider == nil:
	case provider.State == Ready, provider.State == Hidden:
		provider.Fixes, n.Causes = nil, append(n.Causes, provider)
	default:
		n.add(provider)
	}
}

func (s *survey) apiExposure(n *Node, exposure *apiv1.ApiExposure) {
	s.owner(n, exposure, exposureOf(exposure.Spec.APIBasePath))
}

func (s *survey) apiSubscription(n *Node, subscription *apiv1.ApiSubscription) {
	s.owner(n, subscription, subscriptionTo(subscription.Spec.APIBasePath))
}
