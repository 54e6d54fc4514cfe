package insight

import (
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/protection"
	"github.com/windlass-dev/windlass/internal/rules/revocation"
)

// pausable reports whether a pause holds o. Decisions, and the messages about them, go on regardless.
func pausable(o object.Object) bool {
	switch o.(type) {
	case *approvalv1.Approval, *notificationv1.Notification:
		return false
	}
	return hasWorkflow(o)
}

// withoutAdvice cuts the command off the end of a verdict, as the fixes give it.
func withoutAdvice(verdict object.Verdict) string {
	if end := strings.LastIndex(verdict.Message, "; "); end >= 0 {
		return verdict.Message[:end]
	}
	return verdict.Message
}

// pausedObject matches the first mention of a pause, as any later one is part of somebody's reason.
var pausedObject = regexp.MustCompile(`(([A-Za-z]+) ([-.a-z0-9]+) is paused.*); go on with: `)

// findPause reports whether somebody has paused o, its Environment, or a Zone that it waits for.
func (s *survey) findPause(n *Node, o object.Object) bool {
	if !pausable(o) {
		return false
	}
	saysSo := n.State == Paused && !n.quotesPartner()
	// A team may not read the Zone, so this goes by what the object says.
	if found := pausedObject.FindStringSubmatch(n.Message); saysSo && found != nil && found[2] == "Zone" && n.Object.Kind != "Zone" {
		n.add(about(inEnvironment(n.Object, "Zone", found[3]), Paused).pause(found[1]))
	}
	if hold := object.PauseOn(n.Object.Kind, o); hold != nil {
		n.pause(withoutAdvice(hold.Verdict))
	}
	at := environmentOf(n.Object)
	if environment, err := get[adminv1.Environment](s, at.Namespace, at.Name); err == nil && at != n.Object && object.Paused(environment) {
		n.add(about(at, Paused).pause(withoutAdvice(object.PauseOn(at.Kind, environment).Verdict)))
	}
	if saysSo && len(n.Fixes)+len(n.Causes) == 0 {
		n.State, n.Message = Working, "the pause has ended, and Windlass has not reported since"
		n.add(s.restoring())
		return true
	}
	return len(n.Fixes)+len(n.Causes) > 0
}

func (n *Node) pause(message string) *Node {
	n.State, n.Message = Paused, message
	n.fix(shell("windlass", "unpause", strings.ToLower(n.Object.Kind), n.Object.Name, "-n", n.Object.Namespace), "Let Windlass go on")
	if n.Object.Kind == "Rollout" { // It has no conditions, which that command waits for.
		n.Fixes[0].Command = kubectl("annotate", n.Object, common.PausedAnnotation+"-")
	}
	return n
}

func (s *survey) revocationsOf(rover object.Ref) revocation.History {
	all, _ := list[roverv1.Revocation](s, rover.Environment(), client.MatchingLabels{revocation.Label: rover.Digest()})
	return all
}

// findRevocation adds the order that blocks an application. It counts even before the Rover says so,
// which takes Temporal. What the application exposes goes on working.
func (s *survey) findRevocation(n *Node) {
	if n.Object.Kind != "Rover" || n.State == Deleting || n.aboutExposure() {
		return
	}
	order := s.revocationsOf(n.Object).InForce()
	if order == nil {
		return
	}
	block := about(refOf(order), Denied)
	block.Message, block.Since = withoutAdvice(revocation.Verdict(order)), order.Spec.At.UTC()
	block.fix(shell("windlass", "revoke", n.Object.Name, "-n", n.Object.Namespace, "--lift"), "Ask an administrator to lift it")
	n.add(block)
}

func (s *survey) revocation(n *Node, order *roverv1.Revocation) {
	n.detail("Application %s of team %s was %s.", order.Spec.Application, order.Spec.Team, withoutAdvice(revocation.Verdict(order)))
	if n.State == Blocked {
		n.add(s.restoring())
	}
	for _, zone := range order.Status.Zones {
		if !zone.Gateway || !zone.IdentityProvider {
			unconfirmed := n.part("blocking it in Zone "+zone.Name, Failing, zone.Message)
			s.findCalled(unconfirmed, order)
			n.add(unconfirmed)
		}
	}
}

// findHeldDeletion adds the Approval for which admission has refused to delete o, or to take an exposure from it.
// Until that is granted, o works as before, so this is nothing that holds up those that depend on it.
func (s *survey) findHeldDeletion(n *Node, o object.Object) {
	if object.Deleting(o) || n.Object.Namespace == "" {
		return
	}
	var latest *approvalv1.Approval
	for _, asker := range append(namespaceOf(n.Object), n.Object) {
		asked, _ := list[approvalv1.Approval](s, asker.Environment(), client.MatchingLabels{common.OwnerLabel: asker.Digest()})
		// A question is about one version of the object.
		for _, a := range slices.DeleteFunc(asked, func(a *approvalv1.Approval) bool {
			return !protection.Asks(a) || a.CreationTimestamp.Time.Before(lastEdit(o))
		}) {
			if latest == nil || latest.CreationTimestamp.Before(&a.CreationTimestamp) {
				latest = a
			}
		}
	}
	if latest == nil {
		return
	}
	switch answer := s.describe(latest, ""); answer.State {
	case Ready:
		n.detail("Approval %s allows a change that was held, which passes when it is made again.", latest.Name)
	case Denied, Withdrawn:
		n.detail("Approval %s has refused a change that would have cut applications off.", latest.Name)
	default:
		held := n.part("a deletion", Waiting, "admission has refused it; it passes when it is made again after the Approval")
		held.add(answer)
		n.add(held)
	}
}

// namespaceOf returns the namespace that an object stands for, if any, as admission names it.
func namespaceOf(ref object.Ref) []object.Ref {
	name := map[string]string{"Environment": ref.Name, "Team": names.Join(ref.Namespace, ref.Name), "Zone": names.Join(ref.Namespace, ref.Name)}[ref.Kind]
	if name == "" {
		return nil
	}
	return []object.Ref{{Kind: "Namespace", Namespace: name, Name: name}}
}

// restoring returns the restore mode if it is on, as then no workflow runs.
func (s *survey) restoring() *Node {
	mode, err := get[adminv1.RestoreMode](s, "", adminv1.RestoreModeName)
	if err != nil || mode.Status.EndedAt != nil {
		return nil
	}
	n := about(refOf(mode), Paused)
	s.restoreMode(n, mode)
	return n
}

func (*survey) restoreMode(n *Node, mode *adminv1.RestoreMode) {
	if ended := mode.Status.EndedAt; ended != nil {
		n.Message = "it ended at " + stamp(ended.Time)
		return
	}
	n.State, n.Message, n.Since = Paused, "no workflow runs while a backup is being restored", mode.CreationTimestamp.UTC()
	if failure := mode.Status.Failure; failure != "" {
		n.detail("The last attempt to compare or accept has failed: %s.", failure)
	}
	n.fix(shell("windlass", "restore", "diff"), "An administrator sees what ending it would do")
	n.fix(shell("windlass", "restore", "accept", "DIGEST"), "And accepts that")
}
