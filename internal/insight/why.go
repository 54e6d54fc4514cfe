package insight

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// These keep the answer about a large fleet short, and quick.
const (
	maxCauses  = 10
	maxVisited = 200
)

const moreCauses = "It has more causes than are shown."

// Why explains how an object stands. It fails only if that object itself cannot be read.
func (i Inspector) Why(ctx context.Context, ref object.Ref) (*Explanation, error) {
	s := i.survey(ctx)
	o, err := s.read(ref)
	if err != nil {
		return nil, err
	}
	e := &Explanation{Tree: s.describe(o, "")}
	s.findHeldDeletion(e.Tree, o)
	if mode := s.restoring(); mode != nil && ref != mode.Object && !slices.ContainsFunc(e.Tree.RootCauses(), func(n *Node) bool { return n.Object == mode.Object }) {
		s.note("Restore mode is on, so no workflow runs. See: %s", whyCommand(mode.Object))
	}
	e.finish(e.Tree)
	e.TemporalURL = s.nearestWorkflow(e.Tree)
	e.Notes = s.notes
	return e, ctx.Err()
}

// nearestWorkflow returns the last link on the way to the first root cause, unless Temporal has nothing behind it.
func (s *survey) nearestWorkflow(n *Node) string {
	if len(n.Causes) > 0 {
		if link := s.nearestWorkflow(n.Causes[0]); link != "" {
			return link
		}
	}
	if n.TemporalURL != "" && n.State != Ready {
		if run, known := s.latestRun(n.subject); known && run == nil {
			s.note("Temporal has no run of %s: none has started, the runs have expired, or its database is new.", n.Title)
			n.TemporalURL = ""
		}
	}
	return n.TemporalURL
}

// finish collects the fixes, and leaves out of each message what the tree says again below.
func (e *Explanation) finish(n *Node) {
	if len(n.Causes) == 0 && len(n.Fixes) == 0 {
		n.Fixes = lastResort(n)
	}
	if slices.ContainsFunc(n.Causes, func(cause *Node) bool { return cause.Message != "" && strings.Contains(n.Message, cause.Message) }) {
		n.Message = ""
	}
	if len(n.Fixes) > 0 {
		n.Message = decisionAtEnd.ReplaceAllString(n.Message, "")
	}
	for _, cause := range n.Causes {
		e.finish(cause)
	}
	for _, fix := range n.Fixes {
		if !slices.Contains(e.Fixes, fix) {
			e.Fixes = append(e.Fixes, fix)
		}
	}
}

// explain returns nil for an object that is being explained further up.
func (s *survey) explain(ref object.Ref) *Node { return s.explainPart(ref, "") }

func (s *survey) explainPart(ref object.Ref, only string) *Node {
	if slices.Contains(s.path, ref) {
		return nil
	}
	if s.visited++; s.visited > maxVisited {
		s.note("The search stopped after %d objects, so there may be more causes.", maxVisited)
		return nil
	}
	switch o, err := s.read(ref); {
	case apierrors.IsNotFound(err):
		return s.missing(ref)
	case err != nil:
		return about(ref, Hidden).hide(err, "it", whyCommand(ref), keeperOf(ref.Namespace))
	default:
		return s.describe(o, only)
	}
}

func (s *survey) describe(o object.Object, only string) *Node {
	n := about(refOf(o), Ready)
	n.only = only
	s.path = append(s.path, n.Object)
	defer func() { s.path = s.path[:len(s.path)-1] }()

	if hasWorkflow(o) {
		n.TemporalURL = s.link(n.Object)
	}
	reported := n.stand(o)
	switch {
	case s.findPause(n, o):
	case !reported:
		s.findIdleness(n, lastEdit(o))
	default:
		// A Rover's entries say which Approvals it waits for.
		if n.Object.Kind != "Rover" || object.Deleting(o) {
			s.awaitGates(n)
		}
		if explainKind := kinds[n.Object.Kind]; explainKind != nil {
			explainKind(s, n, o)
		}
		s.findCalls(n, o)
		s.findSecret(n)
		findStranger(n)
	}
	s.findRevocation(n)
	if object.Deleting(o) {
		findFinalizers(n, o)
	}
	return n
}

func about(ref object.Ref, state State) *Node {
	return &Node{Object: ref, Title: ref.Kind + " " + ref.Name, State: state, subject: ref}
}

// part returns a node for something within n's object.
func (n *Node) part(title string, state State, message string) *Node {
	return &Node{Title: title, State: state, Message: message, subject: n.subject}
}

// stand takes over what o says of itself, and reports whether that is about its present spec.
func (n *Node) stand(o object.Object) (reported bool) {
	reported = true
	if withConditions, ok := o.(object.Reconciled); ok {
		ready := object.Reported(scheme.Kind(o), o, withConditions.CommonStatus().Conditions)
		if reported = ready != nil; reported {
			n.State, n.Message, n.Since = StateOf(common.Reason(ready.Reason)), ready.Message, ready.LastTransitionTime.UTC()
		} else {
			n.State, n.Message = Working, "Windlass has not reported on the latest change"
		}
	}
	if !object.Deleting(o) {
		return reported
	}
	n.State, n.Since = Deleting, o.GetDeletionTimestamp().UTC()
	if !reported && !slices.Contains(o.GetFinalizers(), common.Finalizer) {
		n.Message, reported = "Windlass has let go of it", true
	}
	return reported
}

// StateOf returns the State that a condition's reason stands for.
func StateOf(reason common.Reason) State {
	return cmp.Or(map[common.Reason]State{
		common.ReasonProvisioned: Ready, common.ReasonProvisioning: Working, common.ReasonSubResourceNotReady: Waiting,
		common.ReasonApprovalPending: Waiting, common.ReasonAccessDenied: Denied, common.ReasonValidationFailed: Invalid, common.ReasonError: Failing,
		common.ReasonPaused: Paused,
	}[reason], Blocked)
}

// add makes the nodes that are not Ready causes of n, which is then not Ready either.
func (n *Node) add(causes ...*Node) {
	for _, cause := range causes {
		if cause == nil || cause.State == Ready {
			continue
		}
		if n.State == Ready {
			n.State, n.Message, n.Since = cause.State, "", cause.Since
			if cause.State == Missing || cause.State == Hidden || cause.State == Deleting {
				n.State = Blocked
			}
		}
		if len(n.Causes) < maxCauses {
			n.Causes = append(n.Causes, cause)
		} else if !slices.Contains(n.Details, moreCauses) {
			n.Details = append(n.Details, moreCauses)
		}
	}
}

// need adds the objects that n cannot do without, as far as the user can see that they are not Ready.
func (s *survey) need(n *Node, refs ...object.Ref) {
	for _, ref := range refs {
		if slices.Contains(n.Details, moreCauses) {
			return
		}
		if cause := s.explain(ref); cause != nil && (cause.State != Hidden || n.mentions(ref)) {
			n.add(referredTo(cause, n.subject))
		}
	}
}

// blame is need for objects whose troubles may be none of n's. They count if n's message names them.
func (s *survey) blame(n *Node, refs ...object.Ref) {
	s.need(n, slices.DeleteFunc(refs, func(ref object.Ref) bool { return !n.mentions(ref) })...)
}

func (n *Node) mentions(ref object.Ref) bool {
	name := regexp.MustCompile(`\b` + ref.Kind + ` (` + regexp.QuoteMeta(ref.Namespace) + `/)?` + regexp.QuoteMeta(ref.Name) + `($|[^-.a-z0-9])`)
	return n.State != Ready && name.MatchString(n.Title+": "+n.Message)
}

// referredTo offers the other way out of a missing object: to refer to another.
func referredTo(cause *Node, referrer object.Ref) *Node {
	if cause.State == Missing && cause.Object.Kind != "Environment" {
		cause.fix(edit(referrer), "Or name another one in %s %s", referrer.Kind, referrer.Name)
	}
	return cause
}

func (s *survey) missing(ref object.Ref) *Node {
	n := about(ref, Missing)
	others, _ := s.listKind(ref.Kind, ref.Namespace, nil)
	existing := make([]string, len(others))
	for i, other := range others {
		existing[i] = other.GetName()
	}
	n.suggest(ref.Name, existing)
	advice := "Create " + n.Title
	if ref.Kind == "ComponentVersion" {
		advice = "Push the chart to a Registry that is scanned, or create " + n.Title
	}
	n.fix(shell("windlass", "apply", "-n", ref.Namespace, "-f", "FILE"), "%s", advice)
	return n
}

// suggest lists the names that begin most like the wanted one.
func (n *Node) suggest(wanted string, existing []string) {
	const shown = 3
	shared := func(name string) (length int) {
		for length < min(len(name), len(wanted)) && name[length] == wanted[length] {
			length++
		}
		return length
	}
	slices.SortStableFunc(existing, func(a, b string) int { return shared(b) - shared(a) })
	if len(existing) > 0 {
		n.detail("The nearest that exist: %s.", strings.Join(existing[:min(len(existing), shown)], ", "))
	}
}

// hide ends the search at something that could not be read. command looks further, and keeper has the right to run it.
func (n *Node) hide(err error, what, command, keeper string) *Node {
	if n.State = Hidden; apierrors.IsForbidden(err) {
		n.Message = "you may not read " + what
		n.fix(command, "Ask %s to look further", keeper)
	} else {
		n.Message = what + " could not be read"
		n.fix(command, "Try again")
	}
	return n
}

// keeperOf says who can see into a namespace.
func keeperOf(namespace string) string {
	if team := names.Team(namespace); team != "" {
		return "team " + team
	}
	return "an administrator"
}

func (n *Node) detail(format string, args ...any) {
	n.Details = append(n.Details, fmt.Sprintf(format, args...))
}

func (n *Node) fix(command, advice string, args ...any) {
	n.Fixes = append(n.Fixes, Fix{Advice: fmt.Sprintf(advice, args...), Command: command})
}

// RootCauses returns the leaves of the tree that are not Ready.
func (n *Node) RootCauses() []*Node {
	if n.State == Ready {
		return nil
	}
	if len(n.Causes) == 0 {
		return []*Node{n}
	}
	var leaves []*Node
	for _, cause := range n.Causes {
		leaves = append(leaves, cause.RootCauses()...)
	}
	return leaves
}
