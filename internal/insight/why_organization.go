package insight

import (
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	"github.com/windlass-dev/windlass/api/common"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/organization"
)

func environmentOf(ref object.Ref) object.Ref {
	return inEnvironment(ref, "Environment", ref.Environment())
}

func (s *survey) environment(n *Node, o object.Object) {
	if object.Deleting(o) {
		s.leaving(n, o.GetNamespace(), "Team", "Zone", "Group")
	}
}

// leaving adds the objects in a namespace whose deletion has not finished.
func (s *survey) leaving(n *Node, namespace string, kinds ...string) {
	for _, kind := range kinds {
		all, _ := s.listKind(kind, namespace, nil)
		for _, o := range all {
			if object.Deleting(o) {
				s.need(n, refOf(o))
			}
		}
		// What comes later in the list waits for these, and would only repeat them.
		if len(n.Causes) > 0 {
			return
		}
	}
}

func (s *survey) group(n *Node, group *organizationv1.Group) {
	if !object.Deleting(group) {
		s.blame(n, environmentOf(n.Object))
		return
	}
	teams, _ := list[organizationv1.Team](s, group.Namespace, nil)
	for _, team := range teams {
		if team.Spec.Group == group.Name {
			s.need(n, refOf(team))
		}
	}
}

func (s *survey) team(n *Node, team *organizationv1.Team) {
	if namespace := organization.Namespace(team); object.Deleting(team) && strings.Contains(n.Message, "namespace "+namespace) {
		s.leaving(n, namespace, append([]string{"Rover"}, Kinds()...)...)
		if len(n.Causes) == 0 {
			n.fix(shell("kubectl", "describe", "namespace", namespace), "See what is left in the namespace")
		}
		return
	}
	s.blame(n, environmentOf(n.Object), inEnvironment(n.Object, "Group", team.Spec.Group))
	s.blameZones(n)
}

func (s *survey) zone(n *Node, zone *adminv1.Zone) {
	if !object.Deleting(zone) {
		s.blame(n, environmentOf(n.Object))
		return
	}
	for _, application := range search[applicationv1.Application](s, zone.Namespace, client.MatchingLabels{common.EnvironmentLabel: zone.Namespace}) {
		rover, derived := object.OwnerOf(application)
		if derived && slices.ContainsFunc(application.Spec.Zones, func(presence applicationv1.Presence) bool { return presence.Name == zone.Name }) {
			s.need(n, rover)
		}
	}
}

func (s *survey) remoteOrganization(n *Node, partner *adminv1.RemoteOrganization) {
	s.need(n, inEnvironment(n.Object, "Zone", partner.Spec.Zone.Name))
}
