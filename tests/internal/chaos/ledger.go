package chaos

import (
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// pair is what one Approval is about.
type pair struct {
	consumer consumer
	offer    offer
}

func pairs() (all []pair) {
	for _, c := range consumers {
		for _, o := range offers {
			if o.isAPI() || !c.roams {
				all = append(all, pair{c, o})
			}
		}
	}
	return all
}

func (p pair) String() string { return p.consumer.name + " to " + p.offer.resource }

func (p pair) approval() string {
	if p.offer.isAPI() {
		return names.Join(p.consumer.clientID(), names.API(p.offer.resource))
	}
	return names.Join(p.consumer.clientID(), names.Event(p.offer.resource))
}

// choices returns the actions that the run takes in a state, the likelier ones more than once.
// After a Deny, new scopes would need a person even under Auto.
func (p pair) choices(state approvalv1.State) []approvalv1.Action {
	allow, deny := approvalv1.ActionAllow, approvalv1.ActionDeny
	switch {
	case state == approvalv1.StateSuspended:
		return []approvalv1.Action{approvalv1.ActionResume}
	case state == approvalv1.StateRejected:
		return []approvalv1.Action{allow}
	case state != approvalv1.StateGranted:
		return []approvalv1.Action{allow, allow, allow, deny}
	case p.offer.strategy == approvalv1.StrategyAuto:
		return []approvalv1.Action{approvalv1.ActionSuspend}
	}
	return []approvalv1.Action{approvalv1.ActionSuspend, deny}
}

// next is the table of docs/approvals.md, written down apart from Windlass's machines.
func (p pair) next(state approvalv1.State, action approvalv1.Action) approvalv1.State {
	switch {
	case action == approvalv1.ActionDeny:
		return approvalv1.StateRejected
	case action == approvalv1.ActionSuspend:
		return approvalv1.StateSuspended
	case action == approvalv1.ActionAllow && p.offer.strategy == approvalv1.StrategyFourEyes && state != approvalv1.StateSemigranted:
		return approvalv1.StateSemigranted
	}
	return approvalv1.StateGranted
}

// latch is open from just before the move that gives a condition of access, until Windlass has reported that a later one took it away.
type latch struct {
	open     bool
	openings int
}

func (l *latch) lift() { l.open, l.openings = true, l.openings+1 }

// account is all that the run has done about a pair.
type account struct {
	state   approvalv1.State
	actions []approvalv1.Action
	gate
}

// gate holds both conditions of access.
type gate struct{ asked, allowed latch }

// shutSince reports whether a call that began when the gate was as before, and ended just now, had to be refused.
func (g gate) shutSince(before gate) bool {
	return !g.asked.open && g.asked == before.asked || !g.allowed.open && g.allowed == before.allowed
}

// version identifies a Rover's spec.
type version struct {
	uid        types.UID
	generation int64
}

// ledger says who may have access, by the run's own moves.
type ledger struct {
	mu       sync.Mutex
	accounts map[pair]*account
	// latest holds each consumer's last write, once it is known to be stored.
	latest map[string]version
}

func newLedger() *ledger {
	l := &ledger{accounts: map[pair]*account{}, latest: map[string]version{}}
	for _, p := range pairs() {
		l.accounts[p] = &account{state: approvalv1.StatePending}
		if p.offer.strategy == approvalv1.StrategyAuto {
			l.accounts[p].state, l.accounts[p].allowed.open = approvalv1.StateGranted, true
		}
	}
	return l
}

func (l *ledger) account(p pair) account {
	l.mu.Lock()
	defer l.mu.Unlock()
	return *l.accounts[p]
}

// asking comes before a Rover is written.
func (l *ledger) asking(rover *roverv1.Rover) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.latest, rover.Name)
	for p, a := range l.accounts {
		if p.consumer.name == rover.Name && p.offer.askedBy(rover) {
			a.asked.lift()
		}
	}
}

// stored comes after that.
func (l *ledger) stored(rover *roverv1.Rover) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.latest[rover.Name] = version{rover.UID, rover.Generation}
}

// gone is for a consumer whose deletion has finished.
func (l *ledger) gone(c consumer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for p, a := range l.accounts {
		if p.consumer == c && p.offer.isAPI() {
			a.asked.open = false
		}
	}
}

// deciding comes before a Decision is written, and returns its place among the pair's.
func (l *ledger) deciding(p pair, action approvalv1.Action) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := l.accounts[p]
	if a.state, a.actions = p.next(a.state, action), append(a.actions, action); a.state == approvalv1.StateGranted {
		a.allowed.lift()
	}
	return len(a.actions) - 1
}

func decisionName(p pair, place int) string { return fmt.Sprint(p.approval(), "-", place) }

// reported shuts the latches that a Rover's new status answers for. Its workflow must be waiting for that write
// still, and approvals must have been read since. The event service follows a watch, so no status answers for it.
func (l *ledger) reported(rover *roverv1.Rover, approvals approval.Case) {
	if !object.Settled(rover) {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for p, a := range l.accounts {
		if p.consumer.name != rover.Name || !p.offer.isAPI() {
			continue
		}
		if !p.offer.askedBy(rover) && l.latest[rover.Name] == (version{rover.UID, rover.Generation}) {
			a.asked.open = false
		}
		served := slices.ContainsFunc(rover.Status.APISubscriptions, func(entry roverv1.EntryStatus) bool {
			return entry.BasePath == p.offer.resource && entry.URL != ""
		})
		subject := approvals.Find(p.approval())
		if !served && a.state != approvalv1.StateGranted && subject != nil && approval.HasSeen(subject, decisionName(p, len(a.actions)-1)) {
			a.allowed.open = false
		}
	}
}

// lostDecisions holds a side's Approvals against the run's own Decisions, and against all that are stored.
// Where strict is false, an Approval may be missing.
func (l *ledger) lostDecisions(approvals approval.Case, decisions []*approvalv1.Decision, strict bool) (found findings) {
	for _, p := range pairs() {
		made, subject := l.account(p), approvals.Find(p.approval())
		if subject == nil {
			if strict && len(made.actions) > 0 {
				found.add(Decision, "the Approval of %s is gone, with %s", p, made.actions)
			}
			continue
		}
		var taken []approvalv1.Action
		for _, accepted := range subject.Spec.Decisions {
			taken = append(taken, accepted.Action)
		}
		if !slices.Equal(taken, made.actions) || subject.Spec.State != made.state {
			found.add(Decision, "%s/%s is %s after %s, and should be %s after %s", subject.Namespace, subject.Name, subject.Spec.State, taken, made.state, made.actions)
		}
	}
	for _, decision := range decisions {
		if subject := approvals.Find(decision.Spec.Approval); subject == nil || !approval.HasSeen(subject, decision.Name) {
			found.add(Decision, "%s/%s has not been applied", decision.Namespace, decision.Name)
		}
	}
	return found
}
