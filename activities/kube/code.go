package kube

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/windlass-dev/windlass/activities/internal/records"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/code"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// Code holds the activities of a CodeInstance's workflow that need only Kubernetes.
type Code struct{ Store *store.Store }

// PlanInstance returns the task of a pass, or nil if the instance is gone.
func (c *Code) PlanInstance(ctx context.Context, ref object.Ref) (*code.Task, error) {
	return store.Compute(ctx, c.Store, object.Request{Ref: ref}, func(view *store.View) (*code.Task, error) {
		instance := store.Get[codev1.CodeInstance](view, ref.Namespace, ref.Name)
		if instance == nil {
			return nil, nil
		}
		return &code.Task{Ref: ref, Generation: instance.Generation, Leaving: object.Deleting(instance)}, nil
	})
}

// SettleBackupVolume asks for the Approval that the backup claim needs, and deletes the claim once it has that.
func (c *Code) SettleBackupVolume(ctx context.Context, task code.Task) (plan code.VolumePlan, err error) {
	err = records.WithInstance(ctx, c.Store, task, func(view *store.View, instance *codev1.CodeInstance) error {
		claim := store.Get[corev1.PersistentVolumeClaim](view, instance.Namespace, code.BackupClaim(instance.Name))
		world := code.VolumeWorld{Instance: instance, Claim: claim, Approvals: approvalsOf(view, task.Ref)}
		if claim != nil && claim.Spec.StorageClassName != nil && *claim.Spec.StorageClassName != "" {
			world.Class = store.Get[storagev1.StorageClass](view.Everywhere(), "", *claim.Spec.StorageClassName)
		}
		plan = code.PlanVolume(world)
		if err := view.Sync(task.Ref, object.Objects(approval.OnlyAsking(plan.Asked, world.Approvals))); err != nil || !plan.Destroy {
			return err
		}
		return view.Delete(claim)
	})
	return plan, err
}

func approvalsOf(view *store.View, instance object.Ref) []*approvalv1.Approval {
	return store.List[approvalv1.Approval](view, instance.Environment(), common.OwnerLabel, instance.Digest())
}

// ReportInstance writes an instance's status.
func (c *Code) ReportInstance(ctx context.Context, outcome code.Outcome) error {
	return records.WithInstance(ctx, c.Store, outcome.Task, func(view *store.View, instance *codev1.CodeInstance) error {
		return view.SetStatus(instance, func() {
			instance.Status.Installation = outcome.Installation
			code.Judge(instance, outcome).Apply(instance)
		})
	})
}

// ForgetInstance lets a deletion finish. Volumes and generated Secrets stay, unless the spec says otherwise.
func (c *Code) ForgetInstance(ctx context.Context, task code.Task) error {
	ref := task.Ref
	return records.WithInstance(ctx, c.Store, task, func(view *store.View, instance *codev1.CodeInstance) error {
		if err := view.Sync(ref, object.Objects(approval.OnlyAsking(nil, approvalsOf(view, ref)))); err != nil {
			return err
		}
		doomed := object.Objects(store.List[corev1.Secret](view, ref.Namespace, common.OwnerLabel, ref.Digest()))
		switch {
		case object.Abandoned(instance):
			doomed = nil
		case instance.Spec.DeletionPolicy == codev1.DeleteData:
			doomed = append(doomed, object.Objects(store.List[corev1.PersistentVolumeClaim](view, ref.Namespace, common.OwnerLabel, ref.Digest()))...)
		default:
			doomed = slices.DeleteFunc(doomed, func(secret object.Object) bool { return secret.GetName() != code.ConnectionsSecret(ref.Name) })
		}
		if err := view.Delete(doomed...); err != nil {
			return err
		}
		return view.Release(instance)
	})
}
