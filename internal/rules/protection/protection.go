// Package protection holds the rules that keep a mistaken deletion from cutting applications off.
package protection

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// ConfirmAnnotation lets a refused request pass if it holds that request's Token.
	ConfirmAnnotation = "windlass.dev/confirm-loss"
	// Action is that of the Approvals that hold a deletion.
	Action = "delete"

	// versionAnnotation on such an Approval holds the version of the object that it is about.
	versionAnnotation = "windlass.dev/subject-version"
	maxNamed          = 10
)

// Asks reports whether an Approval holds a deletion. Its subject's own workflow leaves it alone.
func Asks(a *approvalv1.Approval) bool { return a.Spec.Action == Action }

// Subject returns the object whose deletion an Approval holds.
func Subject(a *approvalv1.Approval) object.Ref {
	subject := ownerOf(a)
	if subject.Kind == "Namespace" {
		subject.Namespace = ""
	}
	return subject
}

// Lapsed reports whether no request can match an Approval again, as its Subject, which may be nil, has moved on.
func Lapsed(a *approvalv1.Approval, subject object.Object) bool {
	return subject == nil || a.Annotations[versionAnnotation] != versionOf(subject)
}

func versionOf(o object.Object) string { return fmt.Sprintf("%s/%d", o.GetUID(), o.GetGeneration()) }

// Request is a deletion, or an edit that amounts to one, with what it would cost.
type Request struct {
	// Ref names the object. A Namespace counts as being in itself.
	Ref        object.Ref
	APIVersion string
	// Stored is the object as it is.
	Stored object.Object
	Edit   bool
	Loss
}

// Token stands for this loss by this version of the object. So a consent is spent once it has been
// used, and does not cover a subscriber who came later.
func (r Request) Token() string {
	version := []string{versionOf(r.Stored), strconv.FormatBool(r.Edit)}
	return names.Digest(slices.Concat(version, r.Takes, r.CutsOff)...)[:10]
}

// Confirmed reports whether somebody has put the Token on the object.
func (r Request) Confirmed() bool { return r.Stored.GetAnnotations()[ConfirmAnnotation] == r.Token() }

// Refusal names the loss, and how to confirm it.
func (r Request) Refusal() string {
	return fmt.Sprintf("%s. If that is meant, run this and try again: kubectl annotate %s.%s %s -n %s --overwrite %s=%s",
		r.describe(), strings.ToLower(r.Ref.Kind), r.version(), r.Ref.Name, r.Ref.Namespace, ConfirmAnnotation, r.Token())
}

// version is the part of kubectl's full name for a kind that follows the kind. Other projects have Teams and Zones too.
func (r Request) version() string {
	group, version, grouped := strings.Cut(r.APIVersion, "/")
	if !grouped {
		return group + "."
	}
	return version + "." + group
}

// Question returns the Approval that asks for the request.
func (r Request) Question() *approvalv1.Approval {
	question := approval.Gate{
		Asker: r.Ref, APIVersion: r.APIVersion, Action: Action, Strategy: approvalv1.StrategySimple,
		At:    common.ObjectRef{Namespace: r.Ref.Environment(), Name: strings.Join([]string{Action, strings.ToLower(r.Ref.Kind), r.Token()}, "-")},
		Terms: approvalv1.Terms{Resource: r.describe()},
	}.Ask(nil)
	question.Annotations[versionAnnotation] = versionOf(r.Stored)
	return question
}

// Rehearsal is the answer to a dry run, which may not store the Question.
func (r Request) Rehearsal() string {
	return r.describe() + ". That needs an Approval, which a dry run does not ask for; make the change once without a dry run"
}

// Judge says whether the request may pass, given the stored Approval of its Question.
func (r Request) Judge(stored *approvalv1.Approval) object.Verdict {
	verdict := approval.JudgeGate(stored)
	if !verdict.OK() {
		verdict.Message = r.describe() + ". It is held for an Approval, and passes when tried again after that; " + verdict.Message
	}
	return verdict
}

func (r Request) describe() string {
	deed := "deleting"
	if r.Edit {
		deed = "this edit of"
	}
	text := fmt.Sprintf("%s %s %s would remove %s", deed, r.Ref.Kind, r.Ref.Name, enumerate(r.Takes))
	if len(r.CutsOff) == 0 {
		return text + "; no application would lose access"
	}
	return text + "; these would lose access: " + enumerate(r.CutsOff)
}

func enumerate(items []string) string {
	text := strings.Join(items[:min(len(items), maxNamed)], ", ")
	if len(items) > maxNamed {
		text += fmt.Sprintf(" and %d more", len(items)-maxNamed)
	}
	return text
}
