package insight

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	maxRuns    = 50
	maxEntries = 1000
)

// chronicle gathers a Timeline.
type chronicle struct {
	*survey
	ref     object.Ref
	entries []Entry
}

// History returns what has happened to an object. It fails if that object may not be read, or has left no trace.
func (i Inspector) History(ctx context.Context, ref object.Ref) (*Timeline, error) {
	c := &chronicle{survey: i.survey(ctx), ref: ref}
	o, err := c.read(ref)
	deleted := apierrors.IsNotFound(err) && len(validation.IsDNS1123Subdomain(ref.Name)) == 0
	if err != nil && !deleted {
		return nil, err
	}
	worker := ref
	if !deleted {
		c.fromMetadata(o)
		c.fromConditions(o)
		c.fromContent(o)
		// A record changes when its owner's workflow runs.
		if owner, derived := object.OwnerOf(o); derived && !hasWorkflow(o) && ref.Kind != approval.Kind && c.mayRead(owner) {
			worker = owner
			c.note("It is derived from %s %s, whose runs are shown.", owner.Kind, owner.Name)
		}
	}
	c.fromApprovals(o)
	c.fromEvents()
	if ref.Kind == "Rover" {
		for _, order := range c.revocationsOf(ref) {
			c.fromContent(order)
		}
	}
	timeline := &Timeline{Object: ref}
	if deleted || worker != ref || hasWorkflow(o) {
		c.fromTemporal(worker)
		timeline.TemporalURL = c.link(worker)
	}
	if deleted && len(c.entries) == 0 {
		return nil, err
	} else if deleted {
		c.note("It does not exist any more.")
	}

	slices.SortStableFunc(c.entries, func(a, b Entry) int { return a.order().Compare(b.order()) })
	if excess := len(c.entries) - maxEntries; excess > 0 {
		c.entries = c.entries[excess:]
		c.note("%d earlier entries are left out.", excess)
	}
	timeline.Entries, timeline.Notes = c.entries, c.notes
	return timeline, ctx.Err()
}

func (e Entry) order() time.Time {
	if e.late {
		return e.At.Add(time.Second - 1)
	}
	return e.At
}

func (s *survey) mayRead(ref object.Ref) bool {
	_, err := s.read(ref)
	return err == nil || apierrors.IsNotFound(err)
}

func (c *chronicle) add(at time.Time, sort EntryType, by, format string, args ...any) {
	// What a user wrote to Kubernetes comes before the runs of the same second, and what those wrote comes after.
	late := sort != Change && at.Nanosecond() == 0
	c.entries = append(c.entries, Entry{At: at.UTC(), Type: sort, By: by, Message: fmt.Sprintf(format, args...), late: late})
}

func (c *chronicle) fromMetadata(o object.Object) {
	created, creator := o.GetCreationTimestamp().Time, ""
	for _, write := range writesOf(o, "spec") {
		if !write.Time.After(created) {
			creator = write.Manager
		}
	}
	for _, write := range editsOf(o) {
		if write.Time.After(created) {
			c.add(write.Time.Time, Change, write.Manager, "changed the spec")
		}
	}
	c.add(created, Change, creator, "created")
	if hold := object.PauseOn(c.ref.Kind, o); hold != nil {
		for _, write := range writesOf(o, common.PausedAnnotation) {
			c.add(write.Time.Time, Change, write.Manager, "%s", withoutAdvice(hold.Verdict))
		}
	}
	if object.Deleting(o) {
		c.add(o.GetDeletionTimestamp().Time, Change, "", "asked to be deleted")
	}
}

func (c *chronicle) fromConditions(o object.Object) {
	withConditions, ok := o.(object.Reconciled)
	if !ok {
		return
	}
	ready := meta.FindStatusCondition(withConditions.CommonStatus().Conditions, common.Ready)
	if ready == nil {
		return
	}
	// A condition keeps the time when it turned true or false, and not that of its reason.
	turned, reported := ready.LastTransitionTime.Time, ready.LastTransitionTime.Time
	for _, write := range o.GetManagedFields() {
		if write.Subresource == "status" && write.Time != nil && write.Time.After(reported) {
			reported = write.Time.Time
		}
	}
	state := StateOf(common.Reason(ready.Reason))
	if reported.After(turned) {
		c.add(turned, Outcome, "", "%s", map[bool]string{true: "became Ready", false: "was not Ready from here on"}[state == Ready])
	}
	c.add(reported, Outcome, "", "%s: %s", state, ready.Message)
}

func (c *chronicle) fromContent(o object.Object) {
	switch o := o.(type) {
	case *roverv1.Revocation:
		c.add(o.Spec.At.Time, Decision, o.Spec.By, "revoked %s%s", o.Spec.Application, quoted(o.Spec.Reason))
		if lifted := o.Spec.Lifted; lifted != nil {
			c.add(lifted.At.Time, Decision, lifted.By, "lifted the revocation of %s%s", o.Spec.Application, quoted(lifted.Reason))
		}
	case *adminv1.RestoreMode:
		if ended := o.Status.EndedAt; ended != nil {
			c.add(ended.Time, Decision, o.Spec.AcceptedBy, "accepted the difference %s, which ended restore mode", o.Status.Digest)
		}
	case *approvalv1.Decision:
		c.add(o.Spec.At.Time, Decision, o.Spec.By, "%s on Approval %s%s", o.Spec.Action, o.Spec.Approval, quoted(o.Spec.Comment))
	case *clusterv1.Cluster:
		for _, step := range o.Status.Steps {
			if !step.Since.IsZero() {
				c.add(step.Since.Time, Outcome, "", "%s", strings.TrimSuffix(fmt.Sprintf("step %s: %s: %s", step.Name, step.State, step.Message), ": "))
			}
		}
	case *deliveryv1.Profile:
		if rollout, err := get[deliveryv1.Rollout](c.survey, o.Namespace, o.Name); err == nil {
			c.fromContent(rollout)
			c.fromOwnApprovals(refOf(rollout))
		}
	case *deliveryv1.Rollout:
		for _, revision := range o.Spec.Progress.Revisions {
			fate := map[bool]string{true: ", which passed every stage"}[revision.Complete]
			for _, rejection := range o.Spec.Rejected {
				if rejection.Revision == revision.ID {
					fate = ", which was rejected: " + rejection.Reason
				}
			}
			c.add(revision.StartedAt.Time, Outcome, "", "began to roll out revision %s (%s)%s", revision.ID, revision.Version, fate)
		}
	}
}

// fromApprovals adds the decisions on what an object has asked for and, for a provider, on what it was asked. o may be nil.
func (c *chronicle) fromApprovals(o object.Object) {
	if a, isApproval := o.(*approvalv1.Approval); isApproval {
		c.fromDecisions(a)
		return
	}
	seen := c.fromOwnApprovals(c.ref)
	rover, isRover := o.(*roverv1.Rover)
	if !isRover {
		return
	}
	for _, e := range c.entriesOf(rover) {
		if e.approval != nil && !slices.Contains(seen, approvalAt(*e.approval)) {
			c.note("The decisions on %s are in namespace %s, which only %s can show you.", e.resource, e.approval.Namespace, keeperOf(e.approval.Namespace))
		}
	}
	asked, _ := list[approvalv1.Approval](c.survey, rover.Namespace, nil)
	for _, a := range asked {
		if a.Spec.Decider.Application == rover.Name && !slices.Contains(seen, refOf(a)) {
			c.fromRequest(a)
		}
	}
}

func (c *chronicle) fromOwnApprovals(asker object.Ref) (seen []object.Ref) {
	for _, a := range search[approvalv1.Approval](c.survey, asker.Namespace, client.MatchingLabels{common.OwnerLabel: asker.Digest()}) {
		c.fromRequest(a)
		seen = append(seen, refOf(a))
	}
	return seen
}

func (c *chronicle) fromRequest(a *approvalv1.Approval) {
	request := approval.Summarize(a).Request()
	if revision := a.Spec.Requested.Number; revision > 1 {
		request += fmt.Sprintf(" (the terms of revision %d; earlier ones are not kept)", revision)
	}
	if !approval.NeedsWorkflow(a) {
		request += ", which needs no decision"
	}
	c.add(a.CreationTimestamp.Time, Event, "", "%s", request)
	c.fromDecisions(a)
}

func (c *chronicle) fromDecisions(a *approvalv1.Approval) {
	decisions, _ := list[approvalv1.Decision](c.survey, a.Namespace, client.MatchingLabels{approval.ApprovalLabel: names.Digest(a.Name)})
	stored := map[string]approvalv1.DecisionSpec{}
	for _, decision := range decisions {
		stored[decision.Name] = decision.Spec
	}
	request := a.Spec.Requested.Terms.Resource + " for " + a.Spec.Requester.Application
	for _, d := range a.Spec.Decisions {
		by := d.By
		if d.Unverified {
			by += " (unverified)"
		}
		c.add(d.At.Time, Decision, by, "%s revision %d of %s, now %s%s", d.Action, d.Revision, request, d.ResultingState, quoted(stored[d.Name].Comment))
	}
	for _, refused := range a.Spec.Refused {
		if d, found := stored[refused.Name]; found {
			c.add(d.At.Time, Decision, d.By, "%s of %s was refused: %s", d.Action, request, refused.Reason)
		}
	}
	if expiry := a.Spec.ExpiresAt; expiry != nil && expiry.Time.Before(time.Now()) {
		c.add(expiry.Time, Outcome, "", "the grant of %s expired", request)
	}
}

// quoted is what follows a deed if somebody has commented on it.
func quoted(comment string) string {
	if comment == "" {
		return ""
	}
	return ": “" + comment + "”"
}

func (c *chronicle) fromEvents() {
	events, _ := list[corev1.Event](c.survey, c.ref.Namespace, nil)
	for _, event := range events {
		on := event.InvolvedObject
		if at := event.LastTimestamp; on.Kind == c.ref.Kind && on.Name == c.ref.Name && strings.Contains(on.APIVersion, groupSuffix) {
			if at.IsZero() {
				at = event.CreationTimestamp
			}
			c.add(at.Time, Event, "", "%s: %s", event.Reason, event.Message)
		}
	}
}

func (c *chronicle) fromTemporal(worker object.Ref) {
	if c.Temporal == nil {
		c.note("Runs and retries are in Temporal, which was not asked.")
		return
	}
	latest, known := c.latestRun(worker)
	if latest == nil {
		if known {
			c.note("Temporal has no run of it: the runs have expired, or its database is new. This is what Kubernetes has on record.")
		}
		return
	}
	// The list lags behind a little, so it may lack the latest run.
	latestID := latest.GetWorkflowExecutionInfo().GetExecution().GetRunId()
	var earlier []string
	c.ask(func(ctx context.Context) error {
		found, err := c.Temporal.ListWorkflow(ctx, &workflowservice.ListWorkflowExecutionsRequest{PageSize: maxRuns, Query: "WorkflowId = " + strconv.Quote(worker.WorkflowID())})
		for _, run := range found.GetExecutions() {
			if id := run.GetExecution().GetRunId(); id != latestID {
				earlier = append(earlier, id)
			}
		}
		if len(found.GetNextPageToken()) > 0 {
			c.note("Only the latest %d runs are shown.", maxRuns)
		}
		return err
	})
	log := c.readRun(worker, latestID)
	c.fromRun(worker, log)
	for _, call := range log.failing(latest) {
		c.add(time.Now(), Retried, "", "%s is failing: %s. %s", call.doing, call.cause, call.Retry)
	}
	for _, id := range earlier {
		c.fromRun(worker, c.readRun(worker, id))
	}
}

func (c *chronicle) fromRun(worker object.Ref, log *runLog) {
	var (
		done    []string
		failing = map[string]bool{}
		woken   string
	)
	for _, m := range log.moments {
		switch m.what {
		case signalled:
			if cause := c.describeSignal(worker, m); cause != woken {
				c.add(m.at, Change, "", "%s", cause)
				woken = cause
			}
			continue
		case failed:
			failing[m.doing] = true
			c.add(m.at, Retried, "", "%s failed%s: %s", m.doing, map[bool]string{true: fmt.Sprintf(" %d times", m.attempts)}[m.attempts > 1], m.text)
		case halted:
			c.add(m.at, Outcome, "", "%s stopped: %s", m.doing, m.text)
		case succeeded:
			if failing[m.doing] {
				c.add(m.at, Outcome, "", "%s succeeded", m.doing)
			}
			if delete(failing, m.doing); !slices.Contains(done, m.doing) {
				done = append(done, m.doing)
			}
		case ended:
			c.add(m.at, Outcome, "", "%s", strings.TrimSuffix("the run "+m.text+" after "+strings.Join(done, ", "), " after "))
		}
		woken = ""
	}
}

// describeSignal names the object behind a change only if the user may know of it.
func (c *chronicle) describeSignal(worker object.Ref, m moment) string {
	const maxCause = 100
	cause, isObject := object.ParseRef(m.text)
	switch {
	case m.doing != object.ChangedSignal:
		return "got the signal " + object.Shorten(m.doing, maxCause)
	case m.text == "":
		return "was asked to plan again"
	case !isObject:
		return "was woken: " + object.Shorten(m.text, maxCause)
	case cause == worker:
		return "was woken by its own change"
	case !slices.Contains(Kinds(), cause.Kind) && cause.Namespace != worker.Namespace:
		return "was woken by a change in another namespace"
	case cause.Namespace == worker.Namespace || c.mayRead(cause):
		return "was woken by " + cause.Kind + " " + cause.Namespace + "/" + cause.Name
	}
	return "was woken by a change of some " + cause.Kind + " that you may not read"
}
