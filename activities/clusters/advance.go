package clusters

import (
	"context"
	"errors"
	"fmt"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// AdvanceCluster returns the step that is due. If none is, it makes the Cluster a Target and Ready, or lets its deletion finish.
func (h *Home) AdvanceCluster(ctx context.Context, request object.Request) (deploy.Turn, error) {
	ref, turn := request.Ref, deploy.Turn{}
	err := h.with(ctx, ref, func(view *store.View, subject *clusterv1.Cluster) error {
		switch {
		case subject == nil:
			return nil
		case object.Abandoned(subject):
			return h.abandon(view, subject)
		case object.Deleting(subject) && h.ledgerSecret(view, ref) == nil && h.state(view, ref) == nil:
			return release(view, subject)
		}
		d, err := h.draft(view, subject)
		if err != nil {
			return err
		}
		switch turn.Step = d.Due(); {
		case turn.Step != "":
			return nil
		case !object.Deleting(subject):
			return h.conclude(view, subject, d)
		}
		// The ledger goes last, as it says that the machines are gone.
		if err := errors.Join(remove(view, h.state(view, ref)), remove(view, h.stateLock(view, ref))); err != nil {
			return err
		}
		if err := remove(view, h.ledgerSecret(view, ref)); err != nil {
			return err
		}
		return release(view, subject)
	})
	return turn, err
}

// state returns the Secret with a Cluster's OpenTofu state, or nil.
func (h *Home) state(view *store.View, ref object.Ref) *corev1.Secret {
	return store.Get[corev1.Secret](view, h.Namespace, stateName(ref))
}

func (h *Home) stateLock(view *store.View, ref object.Ref) *coordinationv1.Lease {
	return store.Get[coordinationv1.Lease](view, h.Namespace, "lock-"+stateName(ref))
}

func stateName(ref object.Ref) string { return names.TofuState(ref.Digest()) }

// abandon leaves the ledger for a successor, with the Cluster's last word on who must approve. A damaged one stays as it is.
func (h *Home) abandon(view *store.View, subject *clusterv1.Cluster) error {
	if kept, damage := h.readLedger(view, object.RefTo(deploy.Kind, subject)); damage == nil && kept.record.ID != "" {
		if err := h.writeLedger(view, subject, kept); err != nil {
			return err
		}
	}
	return release(view, subject)
}

func (h *Home) conclude(view *store.View, subject *clusterv1.Cluster, d *draft) error {
	b := &d.Blueprint
	// A new credential may make no step due, and destroying will need it.
	if err := h.writeLedger(view, subject, ledger{b.Record, b.Kubeconfig, d.credentials}); err != nil {
		return err
	}
	ref, verdict := object.RefTo(deploy.Kind, subject), object.Provisioned("every step is done")
	writes := object.Objects(approval.OnlyAsking(nil, store.Owned[approvalv1.Approval](view, ref)))
	if len(b.Kubeconfig) > 0 {
		name := deploy.KubeconfigSecret(ref.Name)
		writes = append(writes, &corev1.Secret{
			ObjectMeta: ref.Derive(ref.Namespace, name), Type: corev1.SecretTypeOpaque, Data: map[string][]byte{kubeconfigKey: b.Kubeconfig},
		})
		verdict.Message += "; the kubeconfig is in Secret " + name
	}
	if err := view.Sync(ref, writes); err != nil {
		return err
	}
	if err := keepTarget(view, subject); err != nil {
		return err
	}
	return view.SetStatus(subject, func() {
		showSteps(subject, b)
		verdict.Apply(subject)
	})
}

func keepTarget(view *store.View, subject *clusterv1.Cluster) error {
	ref, current := object.RefTo(deploy.Kind, subject), store.Get[deliveryv1.Target](view, subject.Namespace, subject.Name)
	switch {
	case subject.Spec.Target == nil:
		return removeOwn(view, ref, current)
	case current != nil && !ref.Owns(current):
		return object.Blocked("Target %s exists and does not belong to this Cluster; delete it", current.Name).Halt()
	case current != nil && object.Deleting(current):
		return fmt.Errorf("the Target %s is still being deleted", current.Name)
	}
	if target := deploy.TargetOf(subject, current); !equality.Semantic.DeepEqual(target, current) {
		return view.Put(target)
	}
	return nil
}

// release removes what a Cluster has put into its namespace, and lets it go.
func release(view *store.View, subject *clusterv1.Cluster) error {
	ref := object.RefTo(deploy.Kind, subject)
	if err := view.Sync(ref, object.Objects(approval.OnlyAsking(nil, store.Owned[approvalv1.Approval](view, ref)))); err != nil {
		return err
	}
	if err := removeOwn(view, ref, store.Get[deliveryv1.Target](view, ref.Namespace, ref.Name)); err != nil {
		return err
	}
	if err := removeOwn(view, ref, store.Get[corev1.Secret](view, ref.Namespace, deploy.KubeconfigSecret(ref.Name))); err != nil {
		return err
	}
	return view.Release(subject)
}

func removeOwn[T any, P object.Pointer[T]](view *store.View, owner object.Ref, o P) error {
	if o == nil || !owner.Owns(o) {
		return nil
	}
	return remove(view, o)
}

func remove[T any, P object.Pointer[T]](view *store.View, o P) error {
	if !object.Present(o) {
		return nil
	}
	return view.Delete(o)
}
