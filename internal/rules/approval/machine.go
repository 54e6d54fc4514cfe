// Package approval holds the rules by which Approvals are asked for and decided.
package approval

import (
	"context"

	"github.com/looplab/fsm"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
)

const (
	pending     = approvalv1.StatePending
	semigranted = approvalv1.StateSemigranted
	granted     = approvalv1.StateGranted
	rejected    = approvalv1.StateRejected
	suspended   = approvalv1.StateSuspended
	expired     = approvalv1.StateExpired

	allow   = approvalv1.ActionAllow
	deny    = approvalv1.ActionDeny
	suspend = approvalv1.ActionSuspend
	resume  = approvalv1.ActionResume
)

// machine is a table of legal moves.
type machine fsm.Events

// requestMachine moves terms that have been asked for and are not in force.
func requestMachine(strategy approvalv1.Strategy) machine {
	return machine{
		move(allow, firstAllow(strategy), pending, rejected),
		move(allow, granted, semigranted),
		move(deny, rejected, pending, semigranted),
	}
}

// grantMachine moves terms that have been in force. Allow renews a grant that would expire.
func grantMachine(spec *approvalv1.ApprovalSpec) machine {
	renewable := []approvalv1.State{semigranted, expired}
	if spec.ExpiresAt != nil {
		renewable = append(renewable, granted)
	}
	return machine{
		move(allow, firstAllow(spec.Strategy), rejected),
		move(allow, granted, renewable...),
		move(deny, rejected, granted, semigranted, expired),
		move(suspend, suspended, granted),
		move(resume, granted, suspended),
	}
}

func firstAllow(strategy approvalv1.Strategy) approvalv1.State {
	if strategy == approvalv1.StrategyFourEyes {
		return semigranted
	}
	return granted
}

func move(action approvalv1.Action, to approvalv1.State, from ...approvalv1.State) fsm.EventDesc {
	event := fsm.EventDesc{Name: string(action), Dst: string(to)}
	for _, state := range from {
		event.Src = append(event.Src, string(state))
	}
	return event
}

// next returns the state that action leads to, if it is legal.
func (m machine) next(from approvalv1.State, action approvalv1.Action) (approvalv1.State, bool) {
	running := fsm.NewFSM(string(from), fsm.Events(m), nil)
	legal := running.Can(string(action))
	_ = running.Event(context.Background(), string(action)) // It also fails for a legal move that stays in place.
	return approvalv1.State(running.Current()), legal
}
