package trail

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/audit"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/restore"
)

var errForeign = errors.New("the audit log belongs to another cluster; accept a restore to take it over, or give this cluster a log of its own")

// Recorder writes down where a cluster differs from its log. As it compares and follows no events, it makes up for
// any time in which it did not run, and writes nothing twice.
type Recorder struct {
	log            *Log
	state          *State
	cluster, cache client.Reader
}

// NewRecorder returns a Recorder for a log that has not been read.
func NewRecorder(log *Log, live, cache client.Reader) *Recorder {
	return &Recorder{log, NewState(), live, cache}
}

// Record brings the log up to date. If another Recorder came first, the error is fs.ErrExist.
func (r *Recorder) Record(ctx context.Context) error {
	// The log is read first, so that what the cluster then says is newer than all of it.
	if err := r.log.Follow(ctx, r.state.Add); err != nil {
		return err
	}
	// In restore mode the absence of an object means nothing.
	mode, err := restore.Mode(ctx, r.cluster)
	if err != nil || mode != nil && mode.Status.EndedAt == nil {
		return err
	}
	claim, err := r.claim(ctx, mode)
	if err != nil {
		return err
	}
	access, err := r.access(ctx)
	if err != nil {
		return err
	}
	// Delivery may have a storage of its own, whose outage is no reason to miss a revocation.
	rollouts, rolloutsErr := r.rollouts(ctx)
	if open, err := restore.Open(ctx, r.cluster); open || err != nil {
		return err
	}
	events, now := slices.Concat(claim, access, rollouts), time.Now()
	if now.Before(r.state.last) {
		now = r.state.last // Another writer's clock is ahead.
	}
	for i := range events {
		events[i].Time = now
	}
	return errors.Join(r.log.Append(ctx, events...), rolloutsErr)
}

// claim returns the record with which a cluster starts a log, or takes it over after a restore. Otherwise an empty
// cluster that is yet to be restored would write that every grant has ended.
func (r *Recorder) claim(ctx context.Context, mode *adminv1.RestoreMode) ([]audit.Event, error) {
	var system corev1.Namespace
	if err := r.cluster.Get(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, &system); err != nil {
		return nil, err
	}
	id := string(system.UID)
	if mode != nil {
		restored := fact(TypeCluster, id, "restored", mode.Spec.AcceptedBy, map[string]string{
			"restore": string(mode.UID), "digest": mode.Status.Digest, "regrant": flag(mode.Spec.Regrant), "withoutAuditLog": flag(mode.Spec.WithoutAuditLog),
		})
		if _, known := r.state.latest[subjectOf(restored)]; !known {
			return []audit.Event{restored}, nil
		}
	}
	switch r.state.cluster {
	case id:
		return nil, nil
	case "":
		return []audit.Event{fact(TypeCluster, id, "started", "", nil)}, nil
	}
	return nil, errForeign
}

// access returns the news of Decisions, Revocations and grants. The cache may only add to the log: one that is
// behind another Recorder's would undo its records.
func (r *Recorder) access(ctx context.Context) ([]audit.Event, error) {
	events, _, err := r.compare(ctx, r.cache)
	if err != nil || !slices.ContainsFunc(events, r.state.revisedBy) {
		return events, err
	}
	events, revocations, err := r.compare(ctx, r.cluster)
	for i, e := range events {
		if err == nil && e.Type == TypeGrant && e.Action == ended {
			events[i].Result, err = r.whyEnded(ctx, grantOf(e), revocations)
		}
	}
	return events, err
}

// compare returns the news that source shows, causes first, and all its Revocations.
func (r *Recorder) compare(ctx context.Context, source client.Reader) ([]audit.Event, []roverv1.Revocation, error) {
	var (
		approvals   approvalv1.ApprovalList
		revocations roverv1.RevocationList
	)
	if err := errors.Join(source.List(ctx, &approvals), source.List(ctx, &revocations)); err != nil {
		return nil, nil, err
	}
	access, err := insight.Inspector{Kube: source}.Access(ctx, "")
	if err != nil {
		return nil, nil, err
	}
	decisions, err := r.decisions(ctx, approvals.Items)
	if err != nil {
		return nil, nil, err
	}
	var orders, grants []audit.Event
	for i := range revocations.Items {
		orders = append(orders, revocationFact(&revocations.Items[i]))
	}
	for _, g := range access.Grants {
		grants = append(grants, grantFact(g))
	}
	return slices.Concat(decisions, r.news(TypeRevocation, orders), r.news(TypeGrant, grants)), revocations.Items, nil
}

func (r *Recorder) decisions(ctx context.Context, approvals []approvalv1.Approval) (events []audit.Event, _ error) {
	for i, a := range approvals {
		for _, accepted := range a.Spec.Decisions {
			if _, known := r.state.latest[subjectOf(decisionFact(&approvals[i], accepted, ""))]; known {
				continue
			}
			var decision approvalv1.Decision
			if err := r.cluster.Get(ctx, client.ObjectKey{Namespace: a.Namespace, Name: accepted.Name}, &decision); client.IgnoreNotFound(err) != nil {
				return nil, err
			}
			events = append(events, decisionFact(&approvals[i], accepted, decision.Spec.Comment))
		}
	}
	return events, nil
}

// whyEnded reads the Approval again, as the grant may have ended after it was listed.
func (r *Recorder) whyEnded(ctx context.Context, g insight.Grant, revocations []roverv1.Revocation) (string, error) {
	var a approvalv1.Approval
	namespace, name, _ := strings.Cut(g.Approval, "/")
	switch err := r.cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &a); {
	case err != nil:
		return "deleted", client.IgnoreNotFound(err)
	case a.Spec.State != approvalv1.StateGranted:
		return strings.ToLower(string(a.Spec.State)), nil
	case a.Spec.Withdrawn:
		return "withdrawn", nil
	case a.Spec.ExpiresAt != nil && a.Spec.ExpiresAt.Time.Before(time.Now()):
		return "expired", nil
	case slices.ContainsFunc(revocations, func(order roverv1.Revocation) bool {
		return order.Namespace == g.Environment && order.Spec.Team == g.Team && order.Spec.Application == g.Application && order.Spec.Lifted == nil
	}):
		return "revoked", nil
	}
	return "removed", nil
}

func (r *Recorder) rollouts(ctx context.Context) ([]audit.Event, error) {
	var all deliveryv1.RolloutList
	if err := r.cluster.List(ctx, &all); err != nil {
		return nil, err
	}
	var facts []audit.Event
	for i := range all.Items {
		facts = append(facts, rolloutFact(&all.Items[i]))
	}
	return r.news(TypeRollout, facts), nil
}

// news returns, given all the facts of a type, the ends of those that are no more, and those that the log lacks.
func (r *Recorder) news(sort string, facts []audit.Event) (events []audit.Event) {
	present := map[string]bool{}
	for _, e := range facts {
		present[e.Resource] = true
	}
	for _, e := range r.state.standing(sort) {
		if !present[e.Resource] {
			e.Action, e.Actor, e.Result = ended, itself, "deleted"
			events = append(events, e)
		}
	}
	slices.SortFunc(facts, func(a, b audit.Event) int { return cmp.Compare(a.Resource, b.Resource) })
	return append(events, slices.DeleteFunc(facts, r.state.holds)...)
}
