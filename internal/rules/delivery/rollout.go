package delivery

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// revisionsKept bounds a Rollout's history. Those in use stay beyond it.
	revisionsKept = 6
	maxRejections = 100
)

// Rejects reports whether no Target is to run a revision.
func Rejects(rollout *deliveryv1.Rollout, id string) bool {
	return slices.ContainsFunc(rollout.Spec.Rejected, func(rejection deliveryv1.Rejection) bool { return rejection.Revision == id })
}

// Stable returns the revision that Targets run unless they are assigned another, or nil.
func Stable(rollout *deliveryv1.Rollout) *deliveryv1.Revision {
	for _, revision := range slices.Backward(rollout.Spec.Progress.Revisions) {
		if revision.Complete && !Rejects(rollout, revision.ID) {
			return &revision.Revision
		}
	}
	return nil
}

// RevisionFor returns the revision that a Target is to run, or nil. A rejection counts at once, without
// waiting for the Rollout's workflow.
func RevisionFor(rollout *deliveryv1.Rollout, target string) *deliveryv1.Revision {
	if rollout == nil {
		return nil
	}
	progress := rollout.Spec.Progress
	if i := slices.IndexFunc(progress.Assigned, func(a deliveryv1.Assignment) bool { return a.Target == target }); i >= 0 && !Rejects(rollout, progress.Assigned[i].Revision) {
		for _, revision := range progress.Revisions {
			if revision.ID == progress.Assigned[i].Revision {
				return &revision.Revision
			}
		}
	}
	return Stable(rollout)
}

// NewRollout returns a Profile's Rollout. running, if not nil, is what its Targets have already.
func NewRollout(profile *deliveryv1.Profile, running *deliveryv1.Revision, now time.Time) *deliveryv1.Rollout {
	rollout := &deliveryv1.Rollout{ObjectMeta: object.RefTo("Profile", profile).Derive(profile.Namespace, profile.Name)}
	if running != nil {
		rollout.Spec.Progress.Revisions = []deliveryv1.RolloutRevision{{Revision: *running, StartedAt: metav1.NewTime(now), Complete: true}}
	}
	return rollout
}

// RolloutWorld is everything that a Rollout's next move depends on.
type RolloutWorld struct {
	Rollout *deliveryv1.Rollout
	Profile *deliveryv1.Profile
	// Latest is the Release's revision. If it is nil, Unresolved says why.
	Latest     *deliveryv1.Revision
	Unresolved string
	// Targets are those that the Profile selects.
	Targets   []*deliveryv1.Target
	Approvals []*approvalv1.Approval
	Now       time.Time
}

// Move is a Rollout's next state.
type Move struct {
	Rollout *deliveryv1.Rollout
	// Gate is the Approval that the current stage waits for, or was refused by.
	Gate  *approvalv1.Approval
	State RolloutState
}

type mover struct {
	RolloutWorld
	progress *deliveryv1.Progress
	move     Move
}

// Advance takes a Rollout as far as it can go now.
func Advance(world RolloutWorld) Move {
	world.Rollout = world.Rollout.DeepCopy()
	m := mover{RolloutWorld: world, progress: &world.Rollout.Spec.Progress, move: Move{Rollout: world.Rollout}}
	if m.chooseCandidate() {
		m.walkStages()
	}
	m.forgetOldRevisions()
	state := &m.move.State
	state.Phase, state.Message, state.Candidate, state.Stage = m.progress.Phase, m.progress.Message, m.progress.Candidate, m.progress.Stage
	return m.move
}

func (m *mover) say(phase deliveryv1.Phase, format string, args ...any) {
	m.progress.Phase, m.progress.Message = phase, fmt.Sprintf(format, args...)
}

// chooseCandidate reports whether there is a revision to roll out.
func (m *mover) chooseCandidate() bool {
	p := m.progress
	p.Assigned = slices.DeleteFunc(p.Assigned, func(a deliveryv1.Assignment) bool { return Rejects(m.Rollout, a.Revision) })
	for i, revision := range p.Revisions {
		// Otherwise taking the rejection back would give it to every Target at once.
		p.Revisions[i].Complete = revision.Complete && !Rejects(m.Rollout, revision.ID)
	}
	if Rejects(m.Rollout, p.Candidate) {
		m.endAttempt()
	}
	switch stable := Stable(m.Rollout); {
	case m.Latest == nil && p.Candidate != "":
		// What is under way goes on, and can still fail and roll back.
		return true
	case m.Latest == nil:
		m.say(deliveryv1.PhaseBlocked, "%s", m.Unresolved)
	case Rejects(m.Rollout, m.Latest.ID):
		m.rollBack(m.Latest.ID)
	case stable != nil && stable.ID == m.Latest.ID:
		m.endAttempt()
		m.say(deliveryv1.PhaseComplete, "revision %s (%s) has passed every stage", stable.ID, stable.Version)
	case p.Candidate != m.Latest.ID:
		// Targets that got an earlier candidate keep it until their stage comes.
		p.Revisions = append(slices.DeleteFunc(p.Revisions, func(r deliveryv1.RolloutRevision) bool { return r.ID == m.Latest.ID }),
			deliveryv1.RolloutRevision{Revision: *m.Latest, StartedAt: metav1.NewTime(m.Now)})
		p.Candidate, p.Passed, p.Stage, p.SoakingSince = m.Latest.ID, nil, "", nil
		p.Attempt++
		return true
	default:
		return true
	}
	return false
}

func (m *mover) endAttempt() {
	p := m.progress
	p.Candidate, p.Passed, p.Stage, p.SoakingSince, p.Assigned = "", nil, "", nil, nil
}

// reject ends the attempt, and keeps the candidate from being tried again.
func (m *mover) reject(format string, args ...any) {
	const maxReason = 900
	id, spec := m.progress.Candidate, &m.Rollout.Spec
	spec.Rejected = append(spec.Rejected, deliveryv1.Rejection{Revision: id, Reason: object.Shorten(fmt.Sprintf(format, args...), maxReason)})
	spec.Rejected = spec.Rejected[max(0, len(spec.Rejected)-maxRejections):]
	m.move.State = RolloutState{}
	m.rollBack(id)
}

func (m *mover) rollBack(id string) {
	m.endAttempt()
	back := "there is no earlier revision, so the Targets have none"
	if stable := Stable(m.Rollout); stable != nil {
		back = fmt.Sprintf("the Targets get revision %s (%s)", stable.ID, stable.Version)
	}
	rejection := m.Rollout.Spec.Rejected[slices.IndexFunc(m.Rollout.Spec.Rejected, func(r deliveryv1.Rejection) bool { return r.Revision == id })]
	m.say(deliveryv1.PhaseRolledBack, "revision %s is rejected (%s); %s", id, rejection.Reason, back)
}

func (m *mover) candidate() *deliveryv1.RolloutRevision {
	return &m.progress.Revisions[slices.IndexFunc(m.progress.Revisions, func(r deliveryv1.RolloutRevision) bool { return r.ID == m.progress.Candidate })]
}

func (m *mover) forgetOldRevisions() {
	p, stable := m.progress, Stable(m.Rollout)
	excess := len(p.Revisions) - revisionsKept
	p.Revisions = slices.DeleteFunc(p.Revisions, func(r deliveryv1.RolloutRevision) bool {
		inUse := r.ID == p.Candidate || stable != nil && r.ID == stable.ID ||
			slices.ContainsFunc(p.Assigned, func(a deliveryv1.Assignment) bool { return a.Revision == r.ID })
		if inUse || excess <= 0 {
			return false
		}
		excess--
		return true
	})
}
