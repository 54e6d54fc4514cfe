// Package reconcile holds the loop that every object's workflow runs.
package reconcile

import (
	"context"
	"encoding/json"
	"time"

	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/workflows/internal/step"
)

// Next is what a pass asks the loop to do if no signal has come.
type Next int

const (
	// End ends the run. A watch starts the next one.
	End Next = iota
	// Again makes another pass at once.
	Again
	// Wait keeps the run open until a signal comes.
	Wait
)

// Loop makes passes over one object until no change arrived during the last.
type Loop struct {
	// Pass plans, acts and reports. Its context is cancelled when a change arrives.
	Pass func(workflow.Context, object.Request) (Next, error)
	// Busy, if set, reports whether signals other than "changed" are waiting for a pass.
	Busy func() bool
	// DueIn, if set, says after how long a waiting run makes its next pass unasked. Zero means never.
	DueIn func() time.Duration
}

// InOneStep returns the workflow of a kind whose whole pass is one activity.
func InOneStep(doing string, activity func(context.Context, object.Request) error) func(workflow.Context, object.Ref) error {
	return Loop{Pass: func(ctx workflow.Context, request object.Request) (Next, error) {
		return End, step.Do(ctx, step.Doing(doing), activity, request)
	}}.Run
}

// Run is the body of ref's workflow.
func (l Loop) Run(ctx workflow.Context, ref object.Ref) error {
	changes := workflow.GetSignalChannel(ctx, object.ChangedSignal)
	busy := func() bool { return l.Busy != nil && l.Busy() }
	signalled := func() bool { return changes.Len() > 0 || busy() }

	request := object.Request{Ref: ref}
	for {
		request.Seen = drain(changes, request.Seen)
		next, err := l.interruptiblePass(ctx, request, changes)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case temporal.IsCanceledError(err):
			next = Again
		case err != nil:
			return err
		}
		if next == End && !signalled() {
			return nil
		}
		// A new run starts with a pass on live reads, which makes up for any "changed" that is left behind.
		if workflow.GetInfo(ctx).GetContinueAsNewSuggested() && !busy() {
			return workflow.NewContinueAsNewError(ctx, workflow.GetInfo(ctx).WorkflowType.Name, ref)
		}
		if next == Wait {
			if err := l.wait(ctx, signalled); err != nil {
				return err
			}
		}
	}
}

func (l Loop) wait(ctx workflow.Context, signalled func() bool) error {
	if l.DueIn == nil || l.DueIn() <= 0 {
		return workflow.Await(ctx, signalled)
	}
	ctx, stopTimer := workflow.WithCancel(ctx)
	defer stopTimer()
	_, err := workflow.AwaitWithTimeout(ctx, l.DueIn(), signalled)
	return err
}

var status *kube.Status

func (l Loop) interruptiblePass(ctx workflow.Context, request object.Request, changes workflow.ReceiveChannel) (Next, error) {
	ctx, interrupt := workflow.WithCancel(ctx)
	defer interrupt()
	workflow.Go(ctx, func(ctx workflow.Context) {
		if workflow.Await(ctx, func() bool { return changes.Len() > 0 }) == nil {
			interrupt()
		}
	})
	next, err := l.Pass(ctx, request)
	if verdict, halted := step.Halted(err); halted {
		return End, step.Do(ctx, step.Doing("reporting"), status.ReportVerdict, object.Report{Ref: request.Ref, Verdict: verdict})
	}
	return next, err
}

// drain takes the waiting signals, and returns the marks that satisfy them all.
// People send "changed" too, with any payload or none: that asks for live reads.
func drain(changes workflow.ReceiveChannel, seen object.Marks) object.Marks {
	for first := true; ; first = false {
		payload, received := Receive(changes)
		if !received {
			return seen
		}
		var change object.Change
		if json.Unmarshal(payload, &change) != nil {
			change = object.Change{}
		}
		if first {
			seen = change.Seen
		} else {
			seen = seen.Merge(change.Seen)
		}
	}
}

// Receive takes a waiting signal's payload as it was sent. The SDK would drop one that it cannot decode.
func Receive(signals workflow.ReceiveChannel) (payload []byte, received bool) {
	var raw converter.RawValue
	received = signals.ReceiveAsync(&raw)
	return raw.Payload().GetData(), received
}
