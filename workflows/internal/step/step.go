// Package step runs activities fast, then durably: once in the workflow's own process, and if that fails
// as a regular activity that backs off, shows in the Temporal UI, and says on the object what is wrong.
package step

import (
	"context"
	"errors"
	"strings"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/attempts"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// fastTimeout is short because signals wait while a local activity runs.
	fastTimeout = time.Second
	// A round of attempts ends so that the cause on the object stays current.
	attemptsPerRound = 8
	attemptTimeout   = 5 * time.Minute
	heartbeatTimeout = 10 * time.Second
)

// Step describes one call of an activity.
type Step struct {
	// Doing says what the step does, as in "writing to Kong".
	Doing string
	// Long skips the fast attempt.
	Long bool
	// BestEffort gives up after one durable attempt, and then counts as done.
	BestEffort bool
}

// Doing returns an ordinary Step.
func Doing(what string) Step { return Step{Doing: what} }

// Run calls an activity until it succeeds or halts. If ctx is cancelled it still makes the fast attempt,
// so that a stream of changes cannot starve an object, but it stops retrying.
func Run[In, Out any](ctx workflow.Context, s Step, activity func(context.Context, In) (Out, error), input In) (Out, error) {
	var output Out
	err := s.execute(ctx, call{
		fast:    func(ctx workflow.Context) workflow.Future { return workflow.ExecuteLocalActivity(ctx, activity, input) },
		durable: func(ctx workflow.Context) workflow.Future { return workflow.ExecuteActivity(ctx, activity, input) },
		collect: func(ctx workflow.Context, result workflow.Future) error { return result.Get(ctx, &output) },
	})
	return output, err
}

// Do is Run for an activity without a result.
func Do[In any](ctx workflow.Context, s Step, activity func(context.Context, In) error, input In) error {
	return s.execute(ctx, call{
		fast:    func(ctx workflow.Context) workflow.Future { return workflow.ExecuteLocalActivity(ctx, activity, input) },
		durable: func(ctx workflow.Context) workflow.Future { return workflow.ExecuteActivity(ctx, activity, input) },
		collect: func(ctx workflow.Context, result workflow.Future) error { return result.Get(ctx, nil) },
	})
}

// call is an activity with its input, and a place for its output.
type call struct {
	fast, durable func(workflow.Context) workflow.Future
	collect       func(workflow.Context, workflow.Future) error
}

func (s Step) execute(ctx workflow.Context, c call) error {
	var err error
	failed := 0
	if !s.Long {
		if err = c.collect(ctx, c.fast(fast(ctx, s.Doing))); err == nil {
			return nil
		}
		failed++
	}
	if s.BestEffort {
		if err = c.collect(ctx, c.durable(Durable(ctx, s.Doing, 1))); temporal.IsCanceledError(err) {
			return err
		}
		return nil
	}
	for {
		if _, halted := Halted(err); halted {
			return err
		}
		if ctx.Err() != nil || err != nil && workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return workflow.ErrCanceled
		}
		// Until an attempt has failed with a cause worth showing, each round is one attempt.
		round, explained := int32(1), err != nil && !timedOut(err)
		if explained {
			round = attemptsPerRound
			Report(ctx, attempts.Failure{Doing: s.Doing, Cause: Cause(err), Count: failed}.Verdict())
		}
		result := c.durable(Durable(ctx, s.Doing, round))
		if !explained {
			if done, _ := workflow.AwaitWithTimeout(ctx, 2*fastTimeout, result.IsReady); !done && ctx.Err() == nil {
				Report(ctx, object.Because(common.ReasonProvisioning, "%s: no answer yet; still trying", s.Doing))
			}
		}
		if err = c.collect(ctx, result); err == nil {
			return nil
		}
		failed += int(round)
	}
}

func fast(ctx workflow.Context, summary string) workflow.Context {
	detached, _ := workflow.NewDisconnectedContext(ctx)
	return workflow.WithLocalActivityOptions(detached, workflow.LocalActivityOptions{
		StartToCloseTimeout: fastTimeout, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1}, Summary: summary,
	})
}

// Durable returns a context for regular activities. Cancelling one waits for it to stop, so that it
// cannot write after whatever comes next.
func Durable(ctx workflow.Context, summary string, limit int32) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: attemptTimeout, HeartbeatTimeout: heartbeatTimeout, WaitForCancellation: true, Summary: summary,
		RetryPolicy: &temporal.RetryPolicy{InitialInterval: time.Second, MaximumInterval: attempts.MaxBackoff, MaximumAttempts: limit},
	})
}

var status *kube.Status

// Report tries once to put a passing verdict on the workflow's object.
func Report(ctx workflow.Context, verdict object.Verdict) {
	info := workflow.GetInfo(ctx)
	ref, ok := object.ParseRef(info.WorkflowExecution.ID)
	if !ok {
		return
	}
	ref.Kind = info.WorkflowType.Name
	err := workflow.ExecuteLocalActivity(fast(ctx, "reporting"), status.ReportVerdict, object.Report{Ref: ref, Verdict: verdict}).Get(ctx, nil)
	if err != nil {
		workflow.GetLogger(ctx).Warn("cannot report on the object", "verdict", verdict.Message, "error", err)
	}
}

// Halted returns the verdict behind an error that retrying cannot cure.
func Halted(err error) (object.Verdict, bool) {
	var verdict object.Verdict
	failure, ok := errors.AsType[*temporal.ApplicationError](err)
	if !ok || failure.Type() != object.HaltErrorType {
		return verdict, false
	}
	return verdict, failure.Details(&verdict) == nil
}

// timedOut reports whether an attempt was merely cut short. A local activity that sees its deadline
// before the worker does fails in its own words.
func timedOut(err error) bool {
	text := Cause(err)
	return temporal.IsTimeoutError(err) || strings.HasSuffix(text, "deadline exceeded")
}

// Cause returns an activity's own words, without Temporal's around them.
func Cause(err error) string {
	if failure, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return failure.Message()
	}
	return err.Error()
}
