// Package recovery works out what ending restore mode would do. A backup is older than the loss, so the audit log
// says which access has ended since, and that stays ended.
package recovery

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/preview"
	"github.com/windlass-dev/windlass/internal/rehearsal"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/outside"
	"github.com/windlass-dev/windlass/internal/trail"
)

// The actions of a difference, other than those of an outside.Write.
const (
	unchecked = "unchecked"
	revoke    = "revoke"
	regrant   = "regrant"
	lose      = "lose"
	rewind    = "rewind"
)

// These keep a difference well inside etcd's size limit.
const (
	maxSteps = 1000
	maxText  = 400
)

var order = []string{unchecked, regrant, revoke, lose, rewind, string(outside.Delete), string(outside.Change), string(outside.Create)}

// Examiner answers a RestoreMode.
type Examiner struct {
	// Cluster reads live, with the worker's rights.
	Cluster      client.Client
	HTTP         *http.Client
	Installation string
	Audit        trail.Location
}

// Answer returns the status for a RestoreMode's spec. If that accepts the difference, it has amended the cluster,
// and reports that restore mode may end.
func (e Examiner) Answer(ctx context.Context, mode *adminv1.RestoreMode) (status adminv1.RestoreModeStatus, accepted bool, _ error) {
	late := &catchUp{mode: mode}
	if e.Audit.Log == "" || mode.Spec.WithoutAuditLog {
		status.Notes = append(status.Notes, "No audit log was read, so access that ended after the backup comes back.")
	} else if err := e.consultLog(ctx, late); err != nil {
		return status, false, err
	}
	stage, err := e.rehearse(ctx)
	if err != nil {
		return status, false, err
	}
	writes, err := e.writes(ctx, stage, late.amendments)
	if err != nil {
		return status, false, err
	}
	steps := slices.Concat(late.steps, writes)
	slices.SortStableFunc(steps, func(a, b adminv1.RestoreStep) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Action), slices.Index(order, b.Action)), cmp.Compare(a.Subject, b.Subject))
	})
	// Reasons are left out: an error's text changes from one attempt to the next.
	lines := []string{string(mode.UID)}
	for i, step := range steps {
		lines = append(lines, step.Action, step.Subject)
		steps[i].Subject, steps[i].Reason = object.Shorten(step.Subject, maxText), object.Shorten(step.Reason, maxText)
	}
	status.Digest, status.Difference, status.Unlisted = names.Digest(lines...), steps[:min(len(steps), maxSteps)], max(0, len(steps)-maxSteps)
	status.Notes = append(status.Notes, preview.Uncovered, "A Cluster or CodeInstance that was created in restore mode stays paused until: windlass unpause KIND NAME")
	if mode.Spec.Accept != status.Digest {
		return status, false, nil
	}
	if err := late.amendments.write(ctx, e.Cluster); err != nil {
		return status, false, err
	}
	return status, true, e.closeSubscribers(ctx, stage)
}

// closeSubscribers ends the deliveries that a settled rehearsal has ended. The event service goes by these records from
// the moment that restore mode ends, and would hand out all that has waited before the workflows get to them.
func (e Examiner) closeSubscribers(ctx context.Context, stage *rehearsal.Rehearsal) error {
	var restored pubsubv1.SubscriberList
	if err := e.Cluster.List(ctx, &restored); err != nil {
		return err
	}
	for _, subscriber := range restored.Items {
		if !subscriber.Spec.Active || stage.Delivers(&subscriber) {
			continue
		}
		subscriber.Spec.Active = false
		if err := e.Cluster.Update(ctx, &subscriber); err != nil {
			return fmt.Errorf("closing Subscriber %s/%s: %w", subscriber.Namespace, subscriber.Name, err)
		}
	}
	return nil
}

func (e Examiner) consultLog(ctx context.Context, late *catchUp) error {
	late.log = trail.NewState()
	log, err := e.Audit.Open()
	if err == nil {
		err = log.Follow(ctx, late.log.Add)
	}
	if err == nil && log.Head().ID == 0 {
		err = trail.ErrEmpty
	}
	if err != nil {
		return fmt.Errorf("%w; if the log or its key is lost too, add --without-audit-log", err)
	}
	if late.stage, err = e.rehearse(ctx); err != nil {
		return err
	}
	return late.run(ctx)
}

func (e Examiner) rehearse(ctx context.Context) (*rehearsal.Rehearsal, error) {
	stage, err := rehearsal.Load(ctx, e.Cluster, rehearsal.Scope{Delivery: true, Secrets: true})
	if apierrors.IsForbidden(err) {
		// Without the domain api the worker may list no Secrets, and needs none for this.
		return rehearsal.Load(ctx, e.Cluster, rehearsal.Scope{Delivery: true})
	}
	return stage, err
}

// writes previews the amended cluster. A zone that does not answer must not hold up the others, so it is a step to accept.
func (e Examiner) writes(ctx context.Context, stage *rehearsal.Rehearsal, amended amendments) (steps []adminv1.RestoreStep, _ error) {
	if err := amended.write(ctx, stage.Client()); err != nil {
		return nil, err
	}
	writes, unread, err := preview.Staged(ctx, stage, e.HTTP, e.Installation)
	if err != nil {
		return nil, err
	}
	for zone, failure := range unread {
		steps = append(steps, adminv1.RestoreStep{Action: unchecked, Subject: "Zone " + zone, Reason: failure.Error()})
	}
	for _, w := range writes {
		steps = append(steps, adminv1.RestoreStep{
			Action: string(w.Action), Subject: fmt.Sprintf("%s %s in %s of %s", w.Kind, w.Name, w.System, w.Place), Reason: "for " + w.Owner.String(),
		})
	}
	return steps, nil
}
