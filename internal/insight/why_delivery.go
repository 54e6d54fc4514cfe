package insight

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// references adds what an object refers to, if that is missing or out of its reach, or is a Release that installs nothing.
// Other troubles of those objects, such as a Registry's scans, do not hold this one up.
func (s *survey) references(n *Node, o object.Object) {
	for _, ref := range delivery.References(o) {
		if ungranted := s.ungranted(n, refOf(o).Kind, ref); ungranted != nil {
			n.add(ungranted)
		} else if _, err := s.read(ref); err != nil || ref.Kind == "Release" {
			s.need(n, ref)
		}
	}
}

// ungranted returns the ReferenceGrant that a reference from n's namespace lacks, or nil.
func (s *survey) ungranted(n *Node, fromKind string, to object.Ref) *Node {
	from := n.subject.Namespace
	if from == to.Namespace {
		return nil
	}
	var (
		grants delivery.Grants
		err    error
	)
	environments, _ := list[adminv1.Environment](s, "", nil)
	for _, environment := range environments {
		grants.Environments = append(grants.Environments, environment.Name)
	}
	if grants.EnvironmentOf(from) != grants.EnvironmentOf(to.Namespace) {
		return n.part("reference to namespace "+to.Namespace, Denied, "no grant reaches into or out of an Environment")
	}
	grants.All, err = list[deliveryv1.ReferenceGrant](s, to.Namespace, nil)
	if grants.Allow(fromKind, from, to.Kind, to.Namespace) || err != nil && !strings.Contains(n.Message, "ReferenceGrant") {
		return nil
	}
	absent := n.part("ReferenceGrant in namespace "+to.Namespace, Missing, fmt.Sprintf("none lets a %s in %s refer to a %s there", fromKind, from, to.Kind))
	manifest := fmt.Sprintf(`{"apiVersion":%q,"kind":"ReferenceGrant","metadata":{"name":%q},"spec":{"from":[{"group":%[3]q,"kind":%[4]q,"namespace":%[5]q}],"to":[{"group":%[3]q,"kind":%[6]q}]}}`,
		deliveryv1.GroupVersion.String(), strings.ToLower(names.Join(from, fromKind, to.Kind)), deliveryv1.GroupVersion.Group, fromKind, from, to.Kind)
	absent.fix(create(to.Namespace, manifest), "The owner of namespace %s grants it", to.Namespace)
	return absent
}

func create(namespace, manifest string) string {
	return shell("echo", manifest) + " | " + shell("kubectl", "create", "-n", namespace, "-f", "-")
}

// catalogEntry explains the kinds that stay for as long as something refers to them.
func (s *survey) catalogEntry(n *Node, o object.Object) {
	if !object.Deleting(o) {
		return
	}
	refersHere := client.MatchingLabels{delivery.Labels[n.Object.Kind]: delivery.RefValue(o.GetNamespace(), o.GetName())}
	holders := map[object.Ref]bool{}
	for _, kind := range []string{"ComponentVersion", "Release", "Profile", "ReleaseBinding", "Target", "RegistryBinding", "RenderTask"} {
		for _, referrer := range s.searchKind(kind, o.GetNamespace(), refersHere) {
			holder := refOf(referrer)
			if owner, derived := object.OwnerOf(referrer); derived && kind != "ComponentVersion" {
				holder = owner
			}
			if holders[holder] || !slices.Contains(delivery.References(referrer), n.Object) {
				continue
			}
			holders[holder] = true
			if object.Deleting(referrer) {
				s.need(n, refOf(referrer))
				continue
			}
			user := about(holder, Blocked)
			user.Message = "it still uses " + n.Title
			user.fix(edit(holder), "Point %s elsewhere, or delete it", user.Title)
			n.add(user)
		}
	}
}

func (s *survey) release(n *Node, o object.Object) {
	if s.catalogEntry(n, o); !object.Deleting(o) && n.State != Ready {
		s.references(n, o)
	}
}

func (s *survey) profile(n *Node, profile *deliveryv1.Profile) {
	switch {
	case object.Deleting(profile):
	case profile.Spec.Rollout != nil:
		// The Rollout is missing only for a moment, and nobody can create one.
		if rollout := s.explain(object.RefTo("Rollout", profile)); rollout != nil && rollout.State != Missing && rollout.State != Hidden {
			n.add(rollout)
		}
	default:
		s.references(n, profile)
	}
	if n.State == Ready && profile.Status.MatchedTargets == 0 {
		n.detail("spec.targetSelector matches no Target, so it delivers nothing.")
	}
}

func (s *survey) rollout(n *Node, rollout *deliveryv1.Rollout) {
	progress := rollout.Spec.Progress
	n.State, n.Message = Working, progress.Message
	steer := func(verb string) string {
		return shell("windlass", "rollout", verb, rollout.Name, "-n", rollout.Namespace)
	}
	if progress.Stage != "" {
		n.detail("Revision %s is in stage %s.", progress.Candidate, progress.Stage)
	}
	switch progress.Phase {
	case deliveryv1.PhaseComplete:
		n.State = Ready
	case deliveryv1.PhaseBlocked:
		n.State = Blocked
		if profile, err := get[deliveryv1.Profile](s, rollout.Namespace, rollout.Name); err == nil {
			n.subject = refOf(profile)
			s.references(n, profile)
		}
	case deliveryv1.PhaseAwaitingApproval:
		n.State = Waiting
		s.awaitGates(n)
	case deliveryv1.PhasePaused:
		n.State, n.Message = Paused, "somebody has paused it"
		n.fix(steer("resume"), "Let it go on")
	case deliveryv1.PhaseRolledBack:
		n.State = Denied
		n.fix(steer("retry"), "Give the Release another version or other values, or try this revision again")
	case deliveryv1.PhaseProgressing, deliveryv1.PhaseSoaking:
		for _, assigned := range progress.Assigned {
			namespace, name, _ := strings.Cut(assigned.Target, "/")
			if !assigned.Arrived || strings.Contains(progress.Message, "Target "+assigned.Target+" ") {
				s.need(n, object.Ref{Kind: "Target", Namespace: namespace, Name: name})
			}
		}
	default:
		n.Message = "Windlass has not started it"
		s.findIdleness(n, rollout.CreationTimestamp.Time)
	}
}

func (s *survey) target(n *Node, target *deliveryv1.Target) {
	if object.Deleting(target) {
		return
	}
	registry := delivery.References(target)[0]
	switch {
	case n.State == Ready:
	case strings.Contains(n.Message, "requires a RegistryBinding"):
		absent := n.part("RegistryBinding in namespace "+registry.Namespace, Missing, "Registry "+registry.Name+" serves only the Targets that are bound to it")
		absent.fix(create(registry.Namespace, fmt.Sprintf(
			`{"apiVersion":%q,"kind":"RegistryBinding","metadata":{"name":%q},"spec":{"registryRef":{"name":%q},"targetRef":{"name":%q,"namespace":%q}}}`,
			deliveryv1.GroupVersion.String(), names.Join(registry.Name, target.Name), registry.Name, target.Name, target.Namespace)), "The Registry's owner binds it")
		n.add(absent)
	case target.Spec.Frozen && strings.Contains(n.Message, "frozen"):
		n.State = Paused
		n.fix(kubectl("patch", n.Object, "--type=merge", "-p", `{"spec":{"frozen":false}}`), "Thaw it")
	default:
		s.references(n, target)
	}
	bound := client.MatchingLabels{delivery.TargetLabel: delivery.RefValue(target.Namespace, target.Name)}
	if n.State != Ready && len(n.Causes) == 0 && strings.HasPrefix(n.Message, "binding ") {
		for _, binding := range search[deliveryv1.ReleaseBinding](s, target.Namespace, bound) {
			prefix := "binding " + delivery.Key(binding.Namespace, binding.Name) + ": "
			if !slices.ContainsFunc(target.Status.Notes, func(note string) bool { return strings.HasPrefix(note, prefix) }) {
				continue
			}
			// A binding that is only pinned, outranked or waiting for its stage is no fault of the Target.
			if cause := s.explain(refOf(binding)); cause != nil && (cause.State == Blocked || cause.State == Denied || cause.State == Failing) {
				n.add(cause)
			}
		}
	}
	s.deployment(n, target)
}

// deployment adds what keeps a Target's cluster from running what is published.
func (s *survey) deployment(n *Node, target *deliveryv1.Target) {
	if delivery.Unreachable(target) {
		silent := n.part("its cluster", Failing, meta.FindStatusCondition(target.Status.Conditions, deliveryv1.Deployed).Message)
		s.findSecret(silent)
		n.add(silent)
		return
	}
	for _, release := range target.Status.Releases {
		there := n.part(fmt.Sprintf("%s %s on its cluster", release.UniqueName, release.Version), Failing, release.Message)
		switch release.Health {
		case deliveryv1.Failed:
		case deliveryv1.Progressing:
			there.State, there.Message = Waiting, "the cluster has not reported revision "+release.Revision+" healthy"
		default:
			continue
		}
		there.fix(shell("kubectl", "get", "helmreleases", "-A", "-l", delivery.ApplicationLabel+"=true"), "See what Flux says, on the Target's own cluster")
		n.add(there)
	}
}

func (s *survey) releaseBinding(n *Node, binding *deliveryv1.ReleaseBinding) {
	if owner, derived := object.OwnerOf(binding); derived {
		n.subject = owner
	}
	at, key := delivery.Absolute(binding.Spec.TargetRef, binding.Namespace), delivery.Key(binding.Namespace, binding.Name)
	target, err := get[deliveryv1.Target](s, at.Namespace, at.Name)
	if err == nil {
		for _, note := range target.Status.Notes {
			if text, isOurs := strings.CutPrefix(note, "binding "+key+": "); isOurs {
				n.State, n.Message = Blocked, text
			}
		}
		switch {
		case slices.Contains(target.Status.Outranked, key):
			n.State = Paused
			n.fix(edit(delivery.References(binding)[1]), "To have it installed, change the Release's priority, unique name or anti-affinity")
			return
		case strings.HasPrefix(n.Message, "pinned"):
			n.State = Paused
			n.fix(edit(refOf(target)), "Take it out of the Target's spec.pinned")
			return
		case strings.HasPrefix(n.Message, "waiting for its stage"):
			n.State = Waiting
			s.need(n, object.Ref{Kind: "Rollout", Namespace: binding.Namespace, Name: n.subject.Name})
			return
		case strings.HasPrefix(n.Message, "rendering: "):
			n.State, n.subject = Failing, delivery.References(binding)[1]
			return
		case strings.Contains(n.Message, "Target's spec.userdata"):
			n.fix(edit(refOf(target)), "Add it to the Target")
			return
		}
	}
	// Another binding's fault does not hold this one up, but one of the whole Target does.
	if s.references(n, binding); n.State == Ready && err == nil {
		if ready := meta.FindStatusCondition(target.Status.Conditions, common.Ready); ready == nil || !strings.HasPrefix(ready.Message, "binding ") {
			s.need(n, refOf(target))
		}
	}
}
