package recovery

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/rehearsal"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/revocation"
	"github.com/windlass-dev/windlass/internal/trail"
)

// amendments are what a restored cluster takes over from the audit log. They only ever take access away.
type amendments struct {
	revocations []*roverv1.Revocation
	approvals   []*approvalv1.Approval
}

// write can run twice, on the cluster or on a rehearsal.
func (m amendments) write(ctx context.Context, cluster client.Client) error {
	for _, r := range m.revocations {
		if err := cluster.Create(ctx, r.DeepCopy()); client.IgnoreAlreadyExists(err) != nil {
			return fmt.Errorf("putting back Revocation %s/%s: %w", r.Namespace, r.Name, err)
		}
	}
	for _, a := range m.approvals {
		var stored approvalv1.Approval
		err := cluster.Get(ctx, client.ObjectKeyFromObject(a), &stored)
		switch stored.Spec = *a.Spec.DeepCopy(); {
		case apierrors.IsNotFound(err):
			stored.ObjectMeta = metav1.ObjectMeta{Namespace: a.Namespace, Name: a.Name, Labels: a.Labels, Annotations: a.Annotations}
			err = cluster.Create(ctx, &stored)
		case err == nil:
			err = cluster.Update(ctx, &stored)
		}
		if err != nil {
			return fmt.Errorf("closing Approval %s/%s: %w", a.Namespace, a.Name, err)
		}
	}
	return nil
}

// catchUp compares a rehearsal of the restored cluster with the audit log.
type catchUp struct {
	mode  *adminv1.RestoreMode
	log   *trail.State
	stage *rehearsal.Rehearsal

	steps      []adminv1.RestoreStep
	amendments amendments
}

func (c *catchUp) step(action, subject, format string, args ...any) {
	c.steps = append(c.steps, adminv1.RestoreStep{Action: action, Subject: subject, Reason: fmt.Sprintf(format, args...)})
}

func stamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }

func (c *catchUp) run(ctx context.Context) error {
	c.rollouts()
	c.revocations()
	if err := c.amendments.write(ctx, c.stage.Client()); err != nil {
		return err
	}
	if err := c.stage.Settle(ctx); err != nil {
		return err
	}
	c.decisions()
	if err := c.amendments.write(ctx, c.stage.Client()); err != nil {
		return err
	}
	return c.grants(ctx)
}

func (c *catchUp) rollouts() {
	for _, rollout := range rehearsal.All[deliveryv1.Rollout](c.stage) {
		if last, moved := c.log.Overtaken(rollout); moved {
			c.step(rewind, "Rollout "+last.Resource, "at %s it was %s, with stable revision %q, candidate %q and rejected %q",
				stamp(last.Time), last.Action, last.Details["stable"], last.Details["candidate"], last.Details["rejected"])
		}
	}
}

// revocations puts back lifted ones too, as they keep earlier tokens void.
func (c *catchUp) revocations() {
	namespaces, restored := rehearsal.All[corev1.Namespace](c.stage), rehearsal.All[roverv1.Revocation](c.stage)
	for _, r := range c.log.Revocations() {
		subject := "Rover " + revocation.Subject(r).Namespace + "/" + r.Spec.Application
		i := slices.IndexFunc(restored, func(other *roverv1.Revocation) bool { return other.Namespace == r.Namespace && other.Name == r.Name })
		if i >= 0 && restored[i].Spec.Lifted == nil && r.Spec.Lifted != nil {
			c.step(rewind, subject, "it is blocked again, though %s lifted that at %s", r.Spec.Lifted.By, stamp(r.Spec.Lifted.At.Time))
		}
		if i >= 0 || !slices.ContainsFunc(namespaces, func(n *corev1.Namespace) bool { return n.Name == r.Namespace }) {
			continue
		}
		if r.Spec.Lifted != nil {
			subject = "earlier tokens of " + subject
		}
		c.step(revoke, subject, "revoked by %s at %s", r.Spec.By, stamp(r.Spec.At.Time))
		r.Labels = map[string]string{common.EnvironmentLabel: r.Namespace, revocation.Label: revocation.Subject(r).Digest()}
		r.Annotations = map[string]string{adminv1.CarriedOverAnnotation: "audit log"}
		c.amendments.revocations = append(c.amendments.revocations, r)
	}
}

// decisions repeats each Suspend and Deny that the backup missed, in its decider's name. It repeats no Allow, since
// that may have been for other terms than the backup asks for. Where there is no grant to take away it only tells,
// since the Decision may have been on an earlier Approval of that name.
func (c *catchUp) decisions() {
	for _, a := range rehearsal.All[approvalv1.Approval](c.stage) {
		name := a.Namespace + "/" + a.Name
		decision := c.log.Against(name)
		if decision == nil || approval.HasSeen(a, decision.Name) {
			continue
		}
		missed := fmt.Sprintf("%s by %s at %s", decision.Spec.Action, decision.Spec.By, stamp(decision.Spec.At.Time))
		switch state := a.Spec.State; {
		case state == approvalv1.StateGranted && c.close(a, decision) == nil:
			c.step(revoke, "Approval "+name, "%s", missed)
		case state != approvalv1.StateSuspended && state != approvalv1.StateRejected:
			c.step(rewind, "Approval "+name, "it is %s again, without the %s", state, missed)
		}
	}
}

// close applies a Decision to the terms in force, and not to any that wait.
func (c *catchUp) close(a *approvalv1.Approval, decision *approvalv1.Decision) error {
	a = a.DeepCopy()
	if a.Spec.InForce != nil {
		decision.Spec.Revision = a.Spec.InForce.Number
	}
	err := approval.Decide(a, decision)
	if err == nil {
		c.amendments.approvals = append(c.amendments.approvals, a)
	}
	return err
}

// grants deals with those that have ended without a Decision, and lists those that the backup lacks.
func (c *catchUp) grants(ctx context.Context) error {
	restored, err := insight.Inspector{Kube: c.stage.Client()}.Access(ctx, "")
	if err != nil {
		return err
	}
	scopes := map[string][]string{}
	for _, g := range restored.Grants {
		scopes[g.Approval] = g.Scopes
		switch at, why, over := c.log.Ended(g.Approval); {
		case over && c.mode.Spec.Regrant:
			c.step(regrant, "Approval "+g.Approval, "it ended at %s (%s)", stamp(at), why)
		case over:
			c.step(revoke, "Approval "+g.Approval, "it ended at %s (%s), and is denied in your name; --regrant lets it back", stamp(at), why)
			if err := c.deny(ctx, g.Approval); err != nil {
				return fmt.Errorf("denying Approval %s: %w", g.Approval, err)
			}
		}
	}
	for _, g := range c.log.Grants(time.Now()) {
		if now, kept := scopes[g.Approval]; !kept {
			c.step(lose, "Approval "+g.Approval, "%s could use %s, and the backup does not grant that", g.Caller(), g.Resource)
		} else if !slices.Equal(now, g.Scopes) {
			c.step(rewind, "Approval "+g.Approval, "its scopes go back from %q to %q", g.Scopes, now)
		}
	}
	return nil
}

func (c *catchUp) deny(ctx context.Context, name string) error {
	var (
		key client.ObjectKey
		a   approvalv1.Approval
	)
	key.Namespace, key.Name, _ = strings.Cut(name, "/")
	if err := c.stage.Client().Get(ctx, key, &a); err != nil {
		return err
	}
	return c.close(&a, &approvalv1.Decision{
		ObjectMeta: metav1.ObjectMeta{Name: "restore-" + names.Digest(string(c.mode.UID), name)},
		Spec:       approvalv1.DecisionSpec{Action: approvalv1.ActionDeny, By: cmp.Or(c.mode.Spec.AcceptedBy, "an administrator"), At: metav1.NowMicro()},
	})
}
