package delivery

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	defaultTimeout = 30 * time.Minute
	// maxAwaited keeps a RolloutState small. The Observe schedule asks the other clusters.
	maxAwaited = 100
)

// tally is how one stage's Targets stand with the candidate.
type tally struct {
	size, inFlight int
	// passedOver Targets get the revision later, so they need the stage's Approval too.
	passedOver int
	// shaky Targets have been healthy, and are not known to be now.
	shaky   []string
	waiting []*deliveryv1.Target
	offline []string
	// failure says which Target has failed, and how.
	failure string
}

func (m *mover) walkStages() {
	p, policy := m.progress, m.Profile.Spec.Rollout
	tallies := m.count(policy.Stages)
	var offline []string
	for _, t := range tallies {
		if offline = append(offline, t.offline...); t.failure != "" {
			m.reject("%s", t.failure)
			return
		}
	}
	if len(offline) > int(policy.TolerateOffline) {
		m.reject("%d Targets, such as %s, did not become healthy in time, and tolerateOffline is %d", len(offline), offline[0], policy.TolerateOffline)
		return
	}
	for i, stage := range policy.Stages {
		if slices.Contains(p.Passed, stage.Name) {
			continue
		}
		if p.Stage != stage.Name {
			p.Stage, p.SoakingSince = stage.Name, nil
		}
		if !m.work(stage, tallies[i]) {
			return
		}
		p.Passed = append(p.Passed, stage.Name)
	}
	done := m.candidate()
	done.Complete = true
	m.endAttempt()
	m.say(deliveryv1.PhaseComplete, "revision %s (%s) has passed every stage", done.ID, done.Version)
}

// StageOf returns the place of the first stage that selects a Target, or else of the last.
func StageOf(stages []deliveryv1.Stage, target *deliveryv1.Target) int {
	if i := slices.IndexFunc(stages, func(stage deliveryv1.Stage) bool { return selects(&stage.Selector, target.Labels) }); i >= 0 {
		return i
	}
	return len(stages) - 1
}

// count looks at the Targets of every stage, since one that has passed can still fail.
func (m *mover) count(stages []deliveryv1.Stage) []tally {
	tallies, candidate, assignments := make([]tally, len(stages)), m.candidate(), map[string]*deliveryv1.Assignment{}
	for i, assignment := range m.progress.Assigned {
		if assignment.Revision == candidate.ID {
			assignments[assignment.Target] = &m.progress.Assigned[i]
		}
	}
	for _, target := range m.Targets {
		i := StageOf(stages, target)
		if target.Spec.Frozen || slices.Contains(target.Spec.Pinned, candidate.UniqueName) ||
			slices.Contains(target.Status.Outranked, Key(m.Profile.Namespace, BindingName(m.Profile.Name, target))) {
			tallies[i].passedOver++
			continue
		}
		tallies[i].size++
		if assignment := assignments[Key(target.Namespace, target.Name)]; assignment != nil {
			m.follow(target, assignment, stages[i], &tallies[i])
		} else {
			tallies[i].waiting = append(tallies[i].waiting, target)
		}
	}
	return tallies
}

// follow judges a Target that has the candidate, by what it says of that revision alone.
// A pull-only Target has arrived once the revision is published.
func (m *mover) follow(target *deliveryv1.Target, assignment *deliveryv1.Assignment, stage deliveryv1.Stage, t *tally) {
	healthy := false
	for _, release := range target.Status.Releases {
		switch {
		case release.Revision != assignment.Revision:
		case release.Health == deliveryv1.Failed:
			t.failure = fmt.Sprintf("it failed on Target %s in stage %s: %s", assignment.Target, stage.Name, release.Message)
		case release.Health == deliveryv1.Healthy, target.Spec.Feedback == nil:
			assignment.Arrived, healthy = true, !Unreachable(target)
		}
	}
	switch left := assignment.At.Add(timeout(stage)).Sub(m.Now); {
	case healthy:
	case assignment.Arrived:
		t.shaky = append(t.shaky, assignment.Target)
	case left <= 0:
		t.offline = append(t.offline, assignment.Target)
	default:
		t.inFlight++
		m.await(target, left)
	}
}

func timeout(stage deliveryv1.Stage) time.Duration {
	if stage.Timeout == nil {
		return defaultTimeout
	}
	return stage.Timeout.Duration
}

func (m *mover) await(target *deliveryv1.Target, left time.Duration) {
	m.dueIn(left)
	if state := &m.move.State; target.Spec.Feedback != nil && target.Spec.Feedback.KubeconfigSecretRef != nil && len(state.Awaited) < maxAwaited {
		state.Awaited = append(state.Awaited, object.RefTo("Target", target))
	}
}

func (m *mover) dueIn(left time.Duration) {
	if state := &m.move.State; state.Due == 0 || left < state.Due {
		state.Due = left
	}
}

// work moves the current stage on, and reports whether it has passed.
func (m *mover) work(stage deliveryv1.Stage, t tally) bool {
	p := m.progress
	if m.Rollout.Spec.Paused {
		m.say(deliveryv1.PhasePaused, "go on with: windlass rollout resume %s -n %s", m.Rollout.Name, m.Rollout.Namespace)
		return false
	}
	if len(t.waiting)+t.passedOver > 0 && !m.passGate(stage) {
		return false
	}
	if len(t.waiting)+t.inFlight > 0 {
		// An invalid value cannot be stored, and none at all means the whole stage.
		limit, err := intstr.GetScaledValueFromIntOrPercent(stage.MaxUnavailable, t.size, false)
		if err != nil {
			limit = t.size
		}
		starting := t.waiting[:min(len(t.waiting), max(0, max(limit, 1)-t.inFlight))]
		for _, target := range starting {
			key := Key(target.Namespace, target.Name)
			p.Assigned = append(slices.DeleteFunc(p.Assigned, func(a deliveryv1.Assignment) bool { return a.Target == key }),
				deliveryv1.Assignment{Target: key, Revision: p.Candidate, At: metav1.NewTime(m.Now)})
			m.await(target, timeout(stage))
		}
		p.SoakingSince = nil
		m.say(deliveryv1.PhaseProgressing, "%d of %d Targets are healthy", t.size-len(t.waiting)-t.inFlight-len(t.offline), t.size)
		return false
	}
	return stage.Soak == nil || t.size == 0 || m.soak(stage, t)
}

// soak reports whether the stage has been soaked, and is healthy at the end of it.
func (m *mover) soak(stage deliveryv1.Stage, t tally) bool {
	p := m.progress
	if p.SoakingSince == nil {
		p.SoakingSince = new(metav1.NewTime(m.Now))
	}
	end := p.SoakingSince.Add(stage.Soak.Duration)
	switch grace := end.Add(timeout(stage)); {
	case m.Now.Before(end):
		m.dueIn(end.Sub(m.Now))
		m.say(deliveryv1.PhaseSoaking, "the stage must stay healthy until %s", end.UTC().Format(time.RFC3339))
	case len(t.shaky)+len(t.offline) <= int(m.Profile.Spec.Rollout.TolerateOffline):
		return true
	case m.Now.Before(grace):
		m.dueIn(grace.Sub(m.Now))
		m.say(deliveryv1.PhaseSoaking, "waiting for Target %s to be healthy again", t.shaky[0])
	default:
		m.reject("Target %s did not stay healthy in stage %s", t.shaky[0], stage.Name)
	}
	return false
}

// GateName returns the name of a stage's Approval. A subscription's Approval may lie beside it, and has four
// parts, so the dot keeps a Profile whose own name has several from reading as a request of the group "rollout".
// own are the Rollout's Approvals. One that has the plain name stays in use, with its Decisions.
func GateName(profile, stage string, own approval.Case) string {
	plain := names.Join("rollout", profile, stage)
	if !strings.Contains(profile, names.Separator) || own.Find(plain) != nil {
		return plain
	}
	return names.Join("rollout."+profile, stage)
}

func (m *mover) passGate(stage deliveryv1.Stage) bool {
	if stage.Approval == "" {
		return true
	}
	candidate := m.candidate()
	at := common.ObjectRef{Namespace: m.Rollout.Namespace, Name: GateName(m.Rollout.Name, stage.Name, m.Approvals)}
	m.move.Gate = ask(object.RefTo("Rollout", m.Rollout), at, "roll out", stage.Approval, m.Approvals,
		fmt.Sprintf("%s %s (revision %s, attempt %d) to stage %s", candidate.Component, candidate.Version, candidate.ID, m.progress.Attempt, stage.Name))
	answer := approval.JudgeGate(m.move.Gate)
	if answer.Reason == common.ReasonAccessDenied {
		m.reject("%s", answer.Message)
	} else if !answer.OK() {
		m.say(deliveryv1.PhaseAwaitingApproval, "%s", answer.Message)
	}
	return answer.OK()
}
