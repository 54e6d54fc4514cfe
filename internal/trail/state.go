package trail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/audit"
	"github.com/windlass-dev/windlass/internal/insight"
)

// ErrEmpty is the error for a log without a record, which is mostly one that is somewhere else.
var ErrEmpty = errors.New("the audit log has no record; check its address")

// subject is what a record is about. A later record of the same subject replaces it.
type subject struct{ sort, resource, occasion string }

func subjectOf(e audit.Event) subject {
	s := subject{sort: e.Type, resource: e.Resource}
	switch e.Type {
	case TypeDecision:
		s.occasion = e.Details["decision"] + "@" + e.Details["at"]
	case TypeCluster:
		s.occasion = e.Details["restore"]
	}
	return s
}

// State is what the records up to some point say.
type State struct {
	latest map[subject]audit.Event
	// against holds, by Approval, the Suspend or Deny that no later grant has followed.
	against map[string]audit.Event
	// orders holds each Revocation as it last stood, and newest the start of each environment's newest grant.
	orders map[string]audit.Event
	newest map[string]time.Time
	// cluster is the one that writes the log, and last the time of the last record.
	cluster string
	last    time.Time
}

// NewState returns the State before the first record.
func NewState() *State {
	return &State{latest: map[subject]audit.Event{}, against: map[string]audit.Event{}, orders: map[string]audit.Event{}, newest: map[string]time.Time{}}
}

// Add takes the next record.
func (s *State) Add(r audit.Record) {
	s.latest[subjectOf(r.Event)], s.last = r.Event, r.Time
	switch action, state := approvalv1.Action(r.Action), approvalv1.State(r.Details["state"]); {
	case r.Type == TypeCluster:
		s.cluster = r.Resource
	case r.Type == TypeRevocation && r.Action != ended:
		s.orders[r.Resource] = r.Event
	case r.Type == TypeGrant && r.Action != ended:
		delete(s.against, r.Resource)
		if g := grantOf(r.Event); g.Since.After(s.newest[g.Environment]) {
			s.newest[g.Environment] = g.Since
		}
	case r.Type == TypeDecision && state == approvalv1.StateGranted:
		delete(s.against, r.Resource)
	case r.Type == TypeDecision && (action == approvalv1.ActionSuspend || action == approvalv1.ActionDeny && state == approvalv1.StateRejected):
		s.against[r.Resource] = r.Event
	}
}

// standing returns the latest records of a type that have not ended, by resource.
func (s *State) standing(sort string) (events []audit.Event) {
	for _, e := range s.latest {
		if e.Type == sort && e.Action != ended {
			events = append(events, e)
		}
	}
	slices.SortFunc(events, func(a, b audit.Event) int { return cmp.Compare(a.Resource, b.Resource) })
	return events
}

// holds reports whether the log says a fact already. A grant that nobody decided on counts from its Approval's
// creation, which a restore resets, so its first "since" stands.
func (s *State) holds(fact audit.Event) bool {
	known, exists := s.latest[subjectOf(fact)]
	before, now := maps.Clone(known.Details), maps.Clone(fact.Details)
	if fact.Details["decidedBy"] == "" {
		delete(before, "since")
		delete(now, "since")
	}
	return exists && known.Action == fact.Action && maps.Equal(before, now)
}

// revisedBy reports whether an event would replace a record, or give a team what a Decision has taken from it.
func (s *State) revisedBy(e audit.Event) bool {
	if _, replaces := s.latest[subjectOf(e)]; replaces || e.Type != TypeGrant {
		return replaces
	}
	for approval, against := range s.against {
		if approval == e.Resource || against.Details["team"] == e.Details["team"] && against.Details["resource"] == e.Details["resource"] {
			return true
		}
	}
	return false
}

// Grants returns those that have not ended, nor expired by a time.
func (s *State) Grants(at time.Time) (grants []insight.Grant) {
	for _, e := range s.standing(TypeGrant) {
		if g := grantOf(e); g.ExpiresAt.IsZero() || g.ExpiresAt.After(at) {
			grants = append(grants, g)
		}
	}
	return grants
}

// Ended returns when and why the grant of an Approval ended, if it has.
func (s *State) Ended(approval string) (at time.Time, why string, over bool) {
	e := s.latest[subject{sort: TypeGrant, resource: approval}]
	return e.Time, e.Result, e.Action == ended
}

// Against returns the Decision that took an Approval's grant away, or nil.
func (s *State) Against(approval string) *approvalv1.Decision {
	if e, stands := s.against[approval]; stands {
		return decisionOf(e)
	}
	return nil
}

// Revocations returns those that a restore must keep, lifted or not. One that was deleted with its Environment is among
// them, as that deletion may be what the restore undoes, until a newer grant shows that the Environment was made anew.
func (s *State) Revocations() (all []*roverv1.Revocation) {
	for _, name := range slices.Sorted(maps.Keys(s.orders)) {
		order, last := revocationOf(s.orders[name]), s.latest[subject{sort: TypeRevocation, resource: name}]
		if last.Action != ended || !s.newest[order.Namespace].After(last.Time) {
			all = append(all, order)
		}
	}
	return all
}

// Overtaken returns the last record of a Rollout, if that says something else than the Rollout does.
func (s *State) Overtaken(rollout *deliveryv1.Rollout) (audit.Event, bool) {
	now := rolloutFact(rollout)
	known, exists := s.latest[subjectOf(now)]
	return known, exists && !s.holds(now)
}

// Access checks a whole log, and returns who could call what at a time. environment may be empty, for all.
func Access(ctx context.Context, log *Log, environment string, at time.Time) (*insight.Access, error) {
	var first, last time.Time
	state, known := NewState(), environment == ""
	err := log.Follow(ctx, func(r audit.Record) {
		known = known || r.Details["environment"] == environment
		if first, last = cmp.Or(first, r.Time), r.Time; !r.Time.After(at) {
			state.Add(r)
		}
	})
	switch {
	case err != nil:
		return nil, err
	case first.IsZero():
		return nil, ErrEmpty
	case at.Before(first):
		return nil, fmt.Errorf("the audit log begins at %s, and knows nothing of the time before", formatTime(first))
	case !known:
		return nil, fmt.Errorf("the audit log has no grant in an environment %s, at any time", environment)
	}
	access := &insight.Access{Grants: slices.DeleteFunc(state.Grants(at), func(g insight.Grant) bool { return environment != "" && g.Environment != environment })}
	if at.After(last) {
		access.Notes = []string{"The audit log's last record is of " + last.Format(time.RFC3339) + "."}
	}
	return access, nil
}
