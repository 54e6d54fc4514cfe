package delivery

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
)

// fleetOnA has four Targets on revision A. Target 0 is the canary, and soaks for five minutes. The others
// follow two at a time, after an approval.
func fleetOnA() *RolloutWorld {
	canary := map[string]string{"ring": "canary"}
	profile := &deliveryv1.Profile{ObjectMeta: inFleet("app"), Spec: deliveryv1.ProfileSpec{Rollout: &deliveryv1.RolloutPolicy{Stages: []deliveryv1.Stage{
		{Name: "canary", Selector: metav1.LabelSelector{MatchLabels: canary}, Soak: &metav1.Duration{Duration: 5 * time.Minute}},
		{Name: "rest", MaxUnavailable: new(intstr.FromString("67%")), Approval: approvalv1.StrategySimple},
	}}}}
	w := &RolloutWorld{Profile: profile, Latest: &deliveryv1.Revision{ID: "A", UniqueName: "app"}, Now: time.Unix(0, 0)}
	w.Rollout = NewRollout(profile, w.Latest, w.Now)
	for i := range 4 {
		w.Targets = append(w.Targets, &deliveryv1.Target{ObjectMeta: inFleet(fmt.Sprint(i)), Spec: deliveryv1.TargetSpec{Feedback: &deliveryv1.Feedback{}}})
	}
	w.Targets[0].Labels = canary
	return w
}

func (w *RolloutWorld) play(t *testing.T, event string) {
	verb, word, _ := strings.Cut(event, " ")
	target := func() *deliveryv1.Target { return w.Targets[word[0]-'0'] }
	switch verb {
	case "release":
		w.Latest = &deliveryv1.Revision{ID: word, UniqueName: "app"}
	case "Healthy", "Progressing", "Failed":
		target().Status.Releases = []deliveryv1.TargetRelease{{Revision: word[1:], Health: deliveryv1.Health(verb)}}
	case "wait":
		duration, err := time.ParseDuration(word)
		require.NoError(t, err)
		w.Now = w.Now.Add(duration)
	case "Allow", "Deny":
		gate := w.Approvals[0]
		require.NoError(t, approval.Decide(gate, &approvalv1.Decision{Spec: approvalv1.DecisionSpec{Action: approvalv1.Action(verb), Revision: gate.Spec.Requested.Number}}))
	case "pause", "resume":
		w.Rollout.Spec.Paused = verb == "pause"
	case "reject":
		w.Rollout.Spec.Rejected = append(w.Rollout.Spec.Rejected, deliveryv1.Rejection{Revision: word})
	case "retry":
		w.Rollout.Spec.Rejected = nil
	case "freeze":
		target().Spec.Frozen = true
	case "tolerate":
		w.Profile.Spec.Rollout.TolerateOffline = 1
	default:
		t.Fatalf("unknown event %q", event)
	}
	move := Advance(*w)
	if w.Rollout = move.Rollout; move.Gate != nil {
		w.Approvals = []*approvalv1.Approval{move.Gate}
	}
	if again := Advance(*w); again.State.Candidate == move.State.Candidate {
		require.Equal(t, move.Rollout.Spec, again.Rollout.Spec, "a second pass after %s must change nothing", event)
	}
}

func TestRolloutStories(t *testing.T) {
	const (
		atGate   = "release B, Healthy 0B, wait 5m"
		complete = atGate + ", Allow, Healthy 1B, Healthy 2B, Healthy 3B"
	)
	for events, want := range map[string]string{
		"release A":                      "Complete AAAA",
		"release B":                      "Progressing BAAA",
		"release B, Healthy 0A":          "Progressing BAAA",
		"release B, Failed 0A":           "Progressing BAAA",
		"release B, Healthy 0B, wait 4m": "Soaking BAAA",
		"release B, wait 30m":            "RolledBack AAAA",
		"release B, release A":           "Complete AAAA",
		"freeze 0, release B":            "AwaitingApproval AAAA",

		atGate:                            "AwaitingApproval BAAA",
		atGate + ", wait 100h":            "AwaitingApproval BAAA",
		atGate + ", Deny":                 "RolledBack AAAA",
		atGate + ", Failed 0B":            "RolledBack AAAA",
		atGate + ", Allow":                "Progressing BBBA",
		atGate + ", Allow, Healthy 1B":    "Progressing BBBB",
		atGate + ", pause, Allow":         "Paused BAAA",
		atGate + ", pause, Failed 0B":     "RolledBack AAAA",
		atGate + ", Allow, reject B":      "RolledBack AAAA",
		atGate + ", Allow, release C":     "Progressing CBBA",
		atGate + ", Failed 0B, release B": "RolledBack AAAA",

		atGate + ", Allow, release C, Failed 0C":                             "RolledBack AAAA",
		atGate + ", Allow, release C, Healthy 0C, wait 5m":                   "AwaitingApproval CBBA",
		atGate + ", Allow, reject B, Healthy 0A, retry":                      "Progressing BAAA",
		atGate + ", Allow, reject B, Healthy 0A, retry, Healthy 0B, wait 5m": "AwaitingApproval BAAA",
		atGate + ", Allow, Healthy 1B, Healthy 3B, wait 30m":                 "RolledBack AAAA",
		atGate + ", tolerate, Allow, Healthy 1B, Healthy 3B, wait 30m":       "Complete BBBB",

		complete:                                          "Complete BBBB",
		complete + ", reject B":                           "RolledBack AAAA",
		complete + ", reject B, release C":                "Progressing CAAA",
		complete + ", reject B, Healthy 0A, retry":        "Progressing BAAA",
		"release B, Healthy 0B, Progressing 0B, wait 5m":  "Soaking BAAA",
		"release B, Healthy 0B, Progressing 0B, wait 35m": "RolledBack AAAA",
		"freeze 1, freeze 2, freeze 3, " + atGate:         "AwaitingApproval BAAA",
		complete + ", release A":                          "Progressing ABBB",
	} {
		t.Run(events, func(t *testing.T) {
			w := fleetOnA()
			for event := range strings.SplitSeq(events, ", ") {
				w.play(t, event)
			}
			got := string(w.Rollout.Spec.Progress.Phase) + " "
			for _, target := range w.Targets {
				got += RevisionFor(w.Rollout, Key(target.Namespace, target.Name)).ID
			}
			assert.Equal(t, want, got, w.Rollout.Spec.Progress.Message)
		})
	}
}

func TestAStoredGateKeepsItsNameAndItsAnswer(t *testing.T) {
	w := fleetOnA()
	w.Profile.Name, w.Rollout.Name = "a--b", "a--b"
	for _, event := range []string{"release B", "Healthy 0B", "wait 5m"} {
		w.play(t, event)
	}
	assert.Equal(t, "rollout.a--b--rest", w.Approvals[0].Name)

	w.Approvals[0].Name = "rollout--a--b--rest"
	w.play(t, "Allow")
	assert.Equal(t, "rollout--a--b--rest", w.Approvals[0].Name)
	assert.Equal(t, deliveryv1.PhaseProgressing, w.Rollout.Spec.Progress.Phase)
}
