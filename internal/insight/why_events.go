package insight

import (
	"regexp"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// eventTypeNamed returns the claim on a type of event. If it can see that there is none, it adds that to n.
func (s *survey) eventTypeNamed(n *Node, name string, ours bool) *eventv1.EventType {
	environment := n.subject.Environment()
	catalog, err := list[eventv1.EventType](s, environment, nil)
	var registered []string
	for _, claim := range catalog {
		if registered = append(registered, claim.Spec.Type); claim.Spec.Type == name {
			return claim
		}
	}
	if err != nil {
		return nil
	}
	absent := n.part("event type "+name, Missing, "no team has registered it")
	for _, specification := range search[roverv1.EventSpecification](s, n.subject.Namespace, client.MatchingLabels{common.EnvironmentLabel: environment}) {
		if specification.Spec.Type == name {
			s.need(absent, refOf(specification))
		}
	}
	n.add(absent.offerRegistering(name, registered, "EventSpecification", ours))
	return nil
}

func (s *survey) eventExposure(n *Node, status roverv1.EventStatus) {
	if s.blameBroker(n); len(n.Causes) > 0 {
		return
	}
	if claim := s.eventTypeNamed(n, status.EventType, true); claim != nil {
		if exposure, err := get[eventv1.EventExposure](s, n.subject.Namespace, claim.Name); err == nil {
			n.add(rivalExposure(n, exposure, status.EventType))
		}
	}
}

func (s *survey) eventSubscription(n *Node, status roverv1.EventStatus) {
	if status.Approval != nil && decisionAtEnd.MatchString(n.Message) {
		s.awaitApproval(n, *status.Approval)
		return
	}
	if s.blameBroker(n); len(n.Causes) > 0 {
		return
	}
	if claim := s.eventTypeNamed(n, status.EventType, false); claim != nil && n.awaits(claim.Spec.Team) {
		n.add(s.publisher(claim))
	}
}

func (s *survey) publisher(claim *eventv1.EventType) *Node {
	return s.provider(refOf(claim), claim.Spec.Specification.Namespace, claim.Spec.Type)
}

var awaitedBroker = regexp.MustCompile(`switched on in Zone ([-a-z0-9]+)|Zone ([-a-z0-9]+) to have a ready EventConfig`)

// blameBroker adds the EventConfig of the Zone that n waits for, or else that Zone.
func (s *survey) blameBroker(n *Node) {
	zone := awaitedBroker.FindStringSubmatch(n.Message)
	if zone == nil {
		s.blameZones(n)
		return
	}
	n.add(s.broker(n.subject.Environment(), zone[1]+zone[2]))
}

func (s *survey) broker(environment, zone string) *Node {
	namespace := names.Join(environment, zone)
	configs, err := list[eventv1.EventConfig](s, namespace, nil)
	if len(configs) > 0 {
		return s.explain(refOf(configs[0]))
	}
	n := &Node{Title: "EventConfig of Zone " + zone, State: Missing, Message: "without one the zone has no events"}
	if err != nil {
		return n.hide(err, "it", shell("kubectl", "get", "eventconfigs", "-n", namespace), keeperOf(namespace))
	}
	n.fix(shell("windlass", "apply", "-n", namespace, "-f", "FILE"), "Create an EventConfig")
	return n
}

func (s *survey) eventConfig(n *Node, config *eventv1.EventConfig) {
	if n.State == Ready || object.Deleting(config) {
		return
	}
	s.blameBroker(n)
}

func (s *survey) eventSpecification(n *Node, specification *roverv1.EventSpecification) {
	catalog, _ := list[eventv1.EventType](s, n.Object.Environment(), nil)
	if i := slices.IndexFunc(catalog, func(claim *eventv1.EventType) bool {
		return claim.Spec.Type == specification.Spec.Type && !n.Object.Owns(claim)
	}); i >= 0 && n.State == Blocked {
		n.add(rivalClaim(n.Object, catalog[i], catalog[i].Spec.Team, specification.Spec.Type))
	}
}

func (s *survey) eventType(n *Node, claim *eventv1.EventType) {
	n.offeredBy(claim.Spec.Team, claim.Spec.Type, s.publisher(claim))
}

func (s *survey) eventExposureRecord(n *Node, exposure *eventv1.EventExposure) {
	s.owner(n, exposure, exposureOf(exposure.Spec.EventType))
}

func (s *survey) eventSubscriptionRecord(n *Node, subscription *eventv1.EventSubscription) {
	s.owner(n, subscription, subscriptionTo(subscription.Spec.EventType))
}
