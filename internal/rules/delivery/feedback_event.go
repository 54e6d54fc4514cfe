package delivery

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// FluxEvent is what feedback reads of a notification.
type FluxEvent struct {
	InvolvedObject corev1.ObjectReference `json:"involvedObject"`
	Timestamp      metav1.Time            `json:"timestamp"`
	Reason         string                 `json:"reason"`
	Message        string                 `json:"message"`
	Metadata       map[string]string      `json:"metadata"`
}

// Observation returns what the event says of an application, if it says anything.
func (e FluxEvent) Observation(now time.Time) (deliveryv1.Observation, bool) {
	// A time in the future would shut out the events that follow.
	at := e.Timestamp.Time
	if at.After(now) {
		at = now
	}
	message, _, _ := strings.Cut(e.Message, "\n\nLast Helm logs:")
	seen := deliveryv1.Observation{
		UniqueName: e.Metadata[UniqueNameKey], Revision: e.Metadata[RevisionKey],
		Message: object.Shorten(message, maxObservedMessage), At: new(metav1.NewTime(at.Truncate(time.Second))),
	}
	switch {
	case slices.Contains(fluxFailures, e.Reason):
		seen.Health = deliveryv1.Failed
	case e.Reason == "TestSucceeded":
		seen.Health = deliveryv1.Healthy
	case e.Reason == "InstallSucceeded", e.Reason == "UpgradeSucceeded":
		// Every application has tests turned on, and Flux reports on them even if its chart has none.
		seen.Health, seen.Message = deliveryv1.Progressing, "installed; waiting for Flux's TestSucceeded"
	case e.Reason == "UninstallSucceeded" && !strings.Contains(message, "uninstall remediation"):
		// The application is gone, so what was known of it must not count if it is published again.
		seen.Health = deliveryv1.Progressing
	}
	return seen, seen.Health != "" && e.InvolvedObject.Kind == "HelmRelease" && wellMarked(seen)
}

// RecordObservation returns known with what a notification said, unless something later is known.
// A full report makes room by dropping the applications that are not published for target.
func RecordObservation(target *deliveryv1.Target, known []deliveryv1.Observation, seen deliveryv1.Observation) ([]deliveryv1.Observation, error) {
	known = slices.Clone(known)
	if i := slices.IndexFunc(known, func(o deliveryv1.Observation) bool { return o.UniqueName == seen.UniqueName }); i >= 0 {
		if supersedesObservation(seen, known[i]) {
			known[i] = seen
		}
		return known, nil
	}
	if len(known) >= MaxObservations {
		known = slices.DeleteFunc(known, func(o deliveryv1.Observation) bool {
			return !slices.ContainsFunc(target.Status.Releases, func(r deliveryv1.TargetRelease) bool { return r.UniqueName == o.UniqueName })
		})
	}
	if len(known) >= MaxObservations {
		return nil, fmt.Errorf("a Target reports on at most %d applications", MaxObservations)
	}
	known = append(known, seen)
	slices.SortFunc(known, func(a, b deliveryv1.Observation) int { return cmp.Compare(a.UniqueName, b.UniqueName) })
	return known, nil
}

// supersedesObservation orders by time. Flux's times are whole seconds, and within one an outcome
// stands against the progress that led to it.
func supersedesObservation(next, last deliveryv1.Observation) bool {
	if next.At.Equal(last.At) {
		return next.Revision != last.Revision || last.Health == deliveryv1.Progressing || next.Health == deliveryv1.Failed
	}
	return last.At == nil || last.At.Before(next.At)
}
