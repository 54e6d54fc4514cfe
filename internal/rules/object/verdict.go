package object

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// Verdict is how an object, or a part of one, stands.
type Verdict struct {
	Reason  common.Reason `json:"reason"`
	Message string        `json:"message,omitempty"`
}

// Provisioned is the verdict on something that works.
func Provisioned(format string, args ...any) Verdict {
	return Because(common.ReasonProvisioned, format, args...)
}

// Blocked is the verdict on something that waits for a change elsewhere.
func Blocked(format string, args ...any) Verdict {
	return Because(common.ReasonPreconditionNotMet, format, args...)
}

// Invalid is the verdict on something that cannot work until its own spec changes.
func Invalid(format string, args ...any) Verdict {
	return Because(common.ReasonValidationFailed, format, args...)
}

// Because makes a verdict with any reason.
func Because(reason common.Reason, format string, args ...any) Verdict {
	return Verdict{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// OK reports whether the thing works.
func (v Verdict) OK() bool { return v.Reason == common.ReasonProvisioned }

// Halt turns the verdict into an error that ends a run. Any other error is retried.
func (v Verdict) Halt() error { return &HaltError{v} }

// HaltError is an error that retrying cannot cure.
type HaltError struct{ Verdict }

func (e *HaltError) Error() string { return e.Message }

// HaltErrorType is the type that a HaltError has as a Temporal failure.
const HaltErrorType = "Halt"

// Ready returns the Ready condition that states the verdict.
func (v Verdict) Ready(generation int64) metav1.Condition {
	const maxMessage = 2000
	ready := metav1.Condition{
		Type: common.Ready, Status: metav1.ConditionFalse, ObservedGeneration: generation,
		Reason: string(v.Reason), Message: Shorten(v.Message, maxMessage),
	}
	if v.OK() {
		ready.Status = metav1.ConditionTrue
	}
	return ready
}

// Apply states the verdict in o's conditions, for o's generation.
func (v Verdict) Apply(o Reconciled) {
	status, ready := o.CommonStatus(), v.Ready(o.GetGeneration())
	status.ObservedGeneration = o.GetGeneration()
	meta.SetStatusCondition(&status.Conditions, ready)

	processing := metav1.Condition{Type: common.Processing, Status: metav1.ConditionFalse, ObservedGeneration: o.GetGeneration()}
	switch v.Reason {
	case common.ReasonProvisioned:
		processing.Reason = string(common.ReasonDone)
	case common.ReasonProvisioning, common.ReasonSubResourceNotReady, common.ReasonError:
		processing.Status, processing.Reason = metav1.ConditionTrue, ready.Reason
	default:
		processing.Reason = string(common.ReasonBlocked)
	}
	meta.SetStatusCondition(&status.Conditions, processing)

	if v.Reason != common.ReasonValidationFailed {
		meta.RemoveStatusCondition(&status.Conditions, common.Stalled)
		return
	}
	stalled := ready
	stalled.Type, stalled.Status = common.Stalled, metav1.ConditionTrue
	meta.SetStatusCondition(&status.Conditions, stalled)
}

// Settled reports whether o needs no workflow until something changes.
func Settled(o Reconciled) bool {
	status := o.CommonStatus()
	return !Deleting(o) && status.ObservedGeneration == o.GetGeneration() &&
		meta.IsStatusConditionFalse(status.Conditions, common.Processing)
}

// Reported returns the Ready condition, or nil if that is about o as it was before. Ending a pause starts no new generation.
func Reported(kind string, o metav1.Object, conditions []metav1.Condition) *metav1.Condition {
	ready := meta.FindStatusCondition(conditions, common.Ready)
	if ready == nil || ready.ObservedGeneration != o.GetGeneration() || SaysPaused(kind, o, ready) && !Paused(o) {
		return nil
	}
	return ready
}

// Working reports whether o's workflow is under way and has met no fault.
func Working(o Reconciled) bool {
	ready := meta.FindStatusCondition(o.CommonStatus().Conditions, common.Ready)
	return ready == nil || ready.ObservedGeneration != o.GetGeneration() || ready.Reason == string(common.ReasonProvisioning)
}

// Report is a verdict on its way to an object's conditions.
type Report struct {
	Ref     Ref     `json:"ref"`
	Verdict Verdict `json:"verdict"`
}

// Shorten cuts text down to about limit bytes.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
