package insight

import (
	"maps"
	"slices"
	"strings"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

const groupSuffix = ".windlass.dev"

// explainer adds to an object's node what only its kind knows. Failing calls, missing Secrets and
// finalizers are found for every kind.
type explainer func(*survey, *Node, object.Object)

func of[P object.Object](explain func(*survey, *Node, P)) explainer {
	return func(s *survey, n *Node, o object.Object) { explain(s, n, o.(P)) }
}

// kinds has an entry for each of Windlass's kinds. It is filled late, as explainers lead back to it.
var kinds map[string]explainer

func init() {
	kinds = map[string]explainer{
		"Environment": (*survey).environment, "Group": of((*survey).group), "Team": of((*survey).team), "Zone": of((*survey).zone),
		"RemoteOrganization": of((*survey).remoteOrganization), "ApiCategory": setting,

		"Rover": of((*survey).rover), "ApiSpecification": of((*survey).specification),
		"Api": of((*survey).api), "ApiExposure": of((*survey).apiExposure), "ApiSubscription": of((*survey).apiSubscription),
		"Application": record, "Gateway": record, "Route": record, "Consumer": record, "ConsumeRoute": record,
		"IdentityProvider": record, "Realm": record, "Client": record,

		"EventConfig": of((*survey).eventConfig), "EventSpecification": of((*survey).eventSpecification), "EventType": of((*survey).eventType),
		"EventExposure": of((*survey).eventExposureRecord), "EventSubscription": of((*survey).eventSubscriptionRecord),
		"EventStore": record, "Publisher": record, "Subscriber": record,

		"Revocation": of((*survey).revocation), "RestoreMode": of((*survey).restoreMode),

		"Approval": of((*survey).approval), "Decision": of((*survey).decision),
		"Notification": of((*survey).notification), "NotificationChannel": (*survey).channel, "NotificationTemplate": setting,

		"Registry": (*survey).catalogEntry, "Component": (*survey).catalogEntry, "ComponentVersion": (*survey).catalogEntry,
		"Release": (*survey).release, "Profile": of((*survey).profile), "Rollout": of((*survey).rollout), "Target": of((*survey).target),
		"ReleaseBinding": of((*survey).releaseBinding), "RegistryBinding": (*survey).references, "ReferenceGrant": setting,
		"RenderTask": record, "DeploymentReport": record,

		"Cluster": of((*survey).cluster), "CodeInstance": of((*survey).codeInstance), "ConfigBundle": of((*survey).configBundle),
	}
}

// Kinds returns the names of Windlass's kinds.
func Kinds() []string {
	found := map[string]bool{}
	for kind := range scheme.Scheme.AllKnownTypes() {
		if strings.HasSuffix(kind.Group, groupSuffix) && scheme.Scheme.Recognizes(kind.GroupVersion().WithKind(kind.Kind+"List")) {
			found[kind.Kind] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func hasWorkflow(o object.Object) bool {
	switch o := o.(type) {
	case *roverv1.Revocation: // A worker enforces it directly, so that it needs no Temporal.
		return false
	case object.Reconciled, *deliveryv1.Rollout:
		return true
	case *approvalv1.Approval:
		return approval.NeedsWorkflow(o)
	}
	return false
}

// setting explains a kind that admission checks, and that then only waits to be read.
func setting(_ *survey, n *Node, _ object.Object) {
	n.Message = "it is in force as it is stored, and depends on nothing"
}

// record explains a derived object by its owner.
func record(s *survey, n *Node, o object.Object) { s.owner(n, o, "") }

// owner shows an object's owner even if that is Ready. part, if set, is the title of what matters of it.
func (s *survey) owner(n *Node, o object.Object, part string) {
	ref, derived := object.OwnerOf(o)
	if !derived {
		n.Message = "it names no owner, so Windlass does not keep it up"
		return
	}
	cause := s.explainPart(ref, part)
	if cause == nil {
		return
	}
	n.detail("It is derived from %s %s.", ref.Kind, ref.Name)
	if n.Causes = append(n.Causes, cause); n.State == Ready {
		n.State = cause.State
	}
	if cause.State == Missing {
		n.State, cause.Details, cause.Fixes = Blocked, nil, nil
		cause.fix(kubectl("delete", n.Object), "Restore %s %s, or have an administrator delete what is left of it", ref.Kind, ref.Name)
	}
}
