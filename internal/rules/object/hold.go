package object

import (
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// Hold keeps Windlass from writing, except to take away access that somebody has ended.
type Hold struct {
	// Verdict is what a held object says.
	Verdict
	// On is what the hold was put on: the object itself, a Zone or an Environment.
	On Ref
}

// Err returns the error that ends a held run, or nil if h is nil.
func (h *Hold) Err() error {
	if h == nil {
		return nil
	}
	return h.Halt()
}

// Paused reports whether o carries the pause. A deletion that is told to let go is not held.
func Paused(o metav1.Object) bool {
	value, annotated := o.GetAnnotations()[common.PausedAnnotation]
	return annotated && value != "false" && !Abandoned(o)
}

// PauseOn returns the hold that a paused object puts on itself and on what is in it, or nil.
func PauseOn(kind string, o metav1.Object) *Hold {
	if !Paused(o) {
		return nil
	}
	why := ""
	if reason := o.GetAnnotations()[common.PausedAnnotation]; reason != "true" {
		why = Aside(reason)
	}
	return &Hold{On: RefTo(kind, o), Verdict: Because(common.ReasonPaused, "%s %s is paused%s; go on with: windlass unpause %s %s -n %s",
		kind, o.GetName(), why, strings.ToLower(kind), o.GetName(), o.GetNamespace())}
}

// SaysPaused reports whether a condition is about a pause on o itself, rather than on its Zone or Environment.
func SaysPaused(kind string, o metav1.Object, ready *metav1.Condition) bool {
	return ready.Reason == string(common.ReasonPaused) && strings.HasPrefix(ready.Message, kind+" "+o.GetName()+" is paused")
}

// Aside puts somebody's reason, if there is one, into parentheses: short, on one line, and harmless to a terminal.
func Aside(reason string) string {
	if reason == "" {
		return ""
	}
	quoted := strconv.Quote(Shorten(reason, 200))
	return " (" + quoted[1:len(quoted)-1] + ")"
}
