package insight

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	failurepb "go.temporal.io/api/failure/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

const temporalTimeout = 5 * time.Second

type description = workflowservice.DescribeWorkflowExecutionResponse

// ask calls Temporal, and reports whether there is an answer. To have nothing is one. After a failure it asks no more.
func (s *survey) ask(call func(context.Context) error) bool {
	if s.Temporal == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(s.ctx, temporalTimeout)
	defer cancel()
	err := call(ctx)
	if _, absent := errors.AsType[*serviceerror.NotFound](err); err == nil || absent {
		return true
	}
	s.Temporal = nil
	s.note("Temporal does not answer, so this is what Kubernetes has on record: %v", err)
	return false
}

// latestRun returns nil if an object's workflow has no run.
func (s *survey) latestRun(ref object.Ref) (run *description, known bool) {
	known = s.ask(func(ctx context.Context) (err error) {
		run, err = s.Temporal.DescribeWorkflowExecution(ctx, ref.WorkflowID(), "")
		return err
	})
	return run, known
}

func isOpen(run *description) bool {
	return run.GetWorkflowExecutionInfo().GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING
}

// happening sorts the moments of a run.
type happening int

const (
	signalled happening = iota
	failed
	halted
	succeeded
	interrupted
	ended
)

// moment is an event of a run that means something to people.
type moment struct {
	at   time.Time
	what happening
	// doing is the step or the signal, and text the failure, the change's cause or how the run ended.
	doing, text string
	// attempts counts those that failed.
	attempts int
}

// runLog reads one run's events. Of all their payloads it opens only the steps' summaries and the signal "changed".
type runLog struct {
	moments []moment
	// steps holds what each activity does, by the id of the event that scheduled it, and pending by its own.
	steps   map[int64]string
	pending map[string]string
	// timers holds when each open timer fires.
	timers map[string]time.Time
}

func (s *survey) readRun(ref object.Ref, runID string) *runLog {
	log := &runLog{steps: map[int64]string{}, pending: map[string]string{}, timers: map[string]time.Time{}}
	s.ask(func(ctx context.Context) error {
		started := &historypb.ActivityTaskStartedEventAttributes{}
		for events := s.Temporal.GetWorkflowHistory(ctx, ref.WorkflowID(), runID, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
			event, err := events.Next()
			if err != nil {
				return err
			}
			// Temporal writes an activity's start only with its end, and right before it.
			started = cmp.Or(event.GetActivityTaskStartedEventAttributes(), started)
			log.read(event, started)
		}
		return nil
	})
	return log
}

func (l *runLog) read(event *historypb.HistoryEvent, started *historypb.ActivityTaskStartedEventAttributes) {
	at := event.GetEventTime().AsTime()
	summary := decode[string](event.GetUserMetadata().GetSummary())
	switch a := event.GetAttributes().(type) {
	case *historypb.HistoryEvent_WorkflowExecutionSignaledEventAttributes:
		signal := moment{at: at, what: signalled, doing: a.WorkflowExecutionSignaledEventAttributes.GetSignalName()}
		if payloads := a.WorkflowExecutionSignaledEventAttributes.GetInput().GetPayloads(); signal.doing == object.ChangedSignal && len(payloads) > 0 {
			signal.text = decode[object.Change](payloads[0]).Cause
		}
		l.moments = append(l.moments, signal)
	case *historypb.HistoryEvent_MarkerRecordedEventAttributes:
		if marker := a.MarkerRecordedEventAttributes; marker.GetMarkerName() == "LocalActivity" && summary != "" {
			l.conclude(at, summary, marker.GetFailure(), 1)
		}
	case *historypb.HistoryEvent_ActivityTaskScheduledEventAttributes:
		doing := cmp.Or(summary, a.ActivityTaskScheduledEventAttributes.GetActivityType().GetName())
		l.steps[event.GetEventId()], l.pending[a.ActivityTaskScheduledEventAttributes.GetActivityId()] = doing, doing
	case *historypb.HistoryEvent_ActivityTaskCompletedEventAttributes:
		l.endActivity(at, a.ActivityTaskCompletedEventAttributes.GetScheduledEventId(), nil, started)
	case *historypb.HistoryEvent_ActivityTaskFailedEventAttributes:
		l.endActivity(at, a.ActivityTaskFailedEventAttributes.GetScheduledEventId(), a.ActivityTaskFailedEventAttributes.GetFailure(), started)
	case *historypb.HistoryEvent_ActivityTaskTimedOutEventAttributes:
		l.endActivity(at, a.ActivityTaskTimedOutEventAttributes.GetScheduledEventId(), a.ActivityTaskTimedOutEventAttributes.GetFailure(), started)
	case *historypb.HistoryEvent_ActivityTaskCanceledEventAttributes:
		l.moments = append(l.moments, moment{at: at, what: interrupted, doing: l.steps[a.ActivityTaskCanceledEventAttributes.GetScheduledEventId()]})
	case *historypb.HistoryEvent_TimerStartedEventAttributes:
		l.timers[a.TimerStartedEventAttributes.GetTimerId()] = at.Add(a.TimerStartedEventAttributes.GetStartToFireTimeout().AsDuration())
	case *historypb.HistoryEvent_TimerFiredEventAttributes:
		delete(l.timers, a.TimerFiredEventAttributes.GetTimerId())
	case *historypb.HistoryEvent_TimerCanceledEventAttributes:
		delete(l.timers, a.TimerCanceledEventAttributes.GetTimerId())
	case *historypb.HistoryEvent_WorkflowExecutionCompletedEventAttributes:
		l.moments = append(l.moments, moment{at: at, what: ended, text: "finished"})
	case *historypb.HistoryEvent_WorkflowExecutionFailedEventAttributes:
		l.moments = append(l.moments, moment{at: at, what: ended, text: "failed (" + a.WorkflowExecutionFailedEventAttributes.GetFailure().GetMessage() + ")"})
	case *historypb.HistoryEvent_WorkflowExecutionTerminatedEventAttributes, *historypb.HistoryEvent_WorkflowExecutionCanceledEventAttributes:
		l.moments = append(l.moments, moment{at: at, what: ended, text: "was stopped from outside"})
	}
}

// endActivity notes the last attempt of an activity, and before it those that failed.
func (l *runLog) endActivity(at time.Time, scheduled int64, failure *failurepb.Failure, started *historypb.ActivityTaskStartedEventAttributes) {
	doing, attempt := l.steps[scheduled], 1
	if started.GetScheduledEventId() == scheduled {
		attempt = int(started.GetAttempt())
	}
	if attempt > 1 && (failure == nil || isHalt(failure)) {
		l.moments = append(l.moments, moment{at: at, what: failed, doing: doing, text: started.GetLastFailure().GetMessage(), attempts: attempt - 1})
	}
	l.conclude(at, doing, failure, attempt)
}

func (l *runLog) conclude(at time.Time, doing string, failure *failurepb.Failure, attempts int) {
	end := moment{at: at, what: succeeded, doing: doing, text: failure.GetMessage()}
	if isHalt(failure) {
		end.what = halted
	} else if failure != nil {
		end.what, end.attempts = failed, attempts
	}
	l.moments = append(l.moments, end)
}

func isHalt(failure *failurepb.Failure) bool {
	return failure.GetApplicationFailureInfo().GetType() == object.HaltErrorType
}

// decode returns nothing for a payload of another shape: anybody can send a signal.
func decode[T string | object.Change](payload *commonpb.Payload) (value T) {
	_ = json.Unmarshal(payload.GetData(), &value)
	return value
}

// failingCall is a step that has failed since it last succeeded.
type failingCall struct {
	doing, cause string
	Retry
}

// failingCalls returns what an object's workflow is retrying now.
func (s *survey) failingCalls(ref object.Ref) []failingCall {
	run, _ := s.latestRun(ref)
	if !isOpen(run) {
		return nil
	}
	return s.readRun(ref, run.GetWorkflowExecutionInfo().GetExecution().GetRunId()).failing(run)
}

func (l *runLog) failing(run *description) []failingCall {
	streaks, latest := map[string]failingCall{}, ""
	for _, m := range l.moments {
		switch streak := streaks[m.doing]; m.what {
		case failed:
			streak.doing, streak.cause, streak.Attempts = m.doing, m.text, streak.Attempts+m.attempts
			streaks[m.doing], latest = streak, m.doing
		case interrupted:
			// Temporal keeps no count of an activity that is cancelled between two attempts.
			streak.AtLeast = true
			streaks[m.doing] = streak
		case succeeded, halted:
			delete(streaks, m.doing)
		}
	}
	var calls []failingCall
	for _, activity := range run.GetPendingActivities() {
		doing := cmp.Or(l.pending[activity.GetActivityId()], activity.GetActivityType().GetName())
		call := streaks[doing]
		call.doing, call.cause = doing, cmp.Or(activity.GetLastFailure().GetMessage(), call.cause)
		if next := activity.GetNextAttemptScheduleTime(); next != nil {
			call.Next = next.AsTime()
		}
		if call.Attempts += int(activity.GetAttempt()) - 1; call.Attempts > 0 {
			calls = append(calls, call)
		}
	}
	// Some workflows make one attempt at a time, and sleep in between.
	if call := streaks[latest]; len(calls) == 0 && call.Attempts > 0 && len(l.timers) > 0 {
		call.Next = slices.MinFunc(slices.Collect(maps.Values(l.timers)), time.Time.Compare)
		calls = append(calls, call)
	}
	slices.SortFunc(calls, func(a, b failingCall) int { return cmp.Compare(a.doing, b.doing) })
	return calls
}
