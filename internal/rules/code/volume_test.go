package code

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/approval"
)

// volumeWorld has a bound claim of 60Gi, in a class that lets it grow.
func volumeWorld(t *testing.T, change string) VolumeWorld {
	instance := everything(t, nest("backup.persistentVolumeClaim: "+change))
	claim := &corev1.PersistentVolumeClaim{Status: corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound}}
	claim.Labels, claim.UID, claim.Spec.StorageClassName = ownerLabel(instance), "first", new("slow")
	claim.ManagedFields = []metav1.ManagedFieldsEntry{{Operation: "Apply", FieldsV1: metav1.NewFieldsV1(`{"f:spec":{"f:storageClassName":{}}}`)}}
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("60Gi")}
	return VolumeWorld{Instance: instance, Claim: claim, Class: &storagev1.StorageClass{AllowVolumeExpansion: new(true)}}
}

func TestPlanVolume(t *testing.T) {
	live := Volume{"60Gi", "slow"}
	for _, c := range []struct {
		change string
		adjust func(*VolumeWorld)
		want   Volume
		saying string
	}{
		{change: "{size: 61440Mi, storageClass: ''}", want: live},
		{change: "{storageClass: ''}", adjust: func(w *VolumeWorld) { w.Claim.ManagedFields = nil }, want: Volume{Size: "60Gi"}},
		{change: "{size: 70Gi}", want: Volume{"70Gi", "slow"}},
		{change: "{size: 1Gi}", adjust: func(w *VolumeWorld) { w.Claim = nil }, want: Volume{"1Gi", "slow"}},
		{change: "{size: 1Gi}", adjust: func(w *VolumeWorld) { w.Claim.Labels = nil }, want: Volume{"1Gi", "slow"}},
		{change: "{size: 70Gi}", adjust: func(w *VolumeWorld) { w.Class.AllowVolumeExpansion = nil }, want: live, saying: "does not let it grow"},
		{change: "{size: 70Gi}", adjust: func(w *VolumeWorld) { w.Claim.Status.Phase = corev1.ClaimPending }, want: live, saying: "before it is bound"},
		{change: "{size: 50Gi}", want: live, saying: "cannot shrink"},
		{change: "{storageClass: fast}", want: live, saying: "cannot change its class"},
		{change: "{enabled: false}", want: live, saying: "if turned off"},
	} {
		w := volumeWorld(t, c.change)
		if c.adjust != nil {
			c.adjust(&w)
		}
		plan := PlanVolume(w)
		assert.Equal(t, c.want, plan.Volume, c.change)
		assert.Contains(t, plan.Verdict.Message, c.saying)
		assert.Equal(t, c.saying != "", plan.Asked != nil && plan.Verdict.Reason == common.ReasonApprovalPending, c.change)
		assert.False(t, plan.Destroy)
	}
}

func TestAnApprovalCoversOneClaimAndOneChange(t *testing.T) {
	w := volumeWorld(t, "{size: 50Gi}")
	asked := PlanVolume(w).Asked
	require.NoError(t, approval.Decide(asked, &approvalv1.Decision{Spec: approvalv1.DecisionSpec{Action: approvalv1.ActionAllow, By: "ann"}}))
	w.Approvals = []*approvalv1.Approval{asked}
	assert.True(t, PlanVolume(w).Destroy)

	smaller := volumeWorld(t, "{size: 40Gi}")
	smaller.Approvals = w.Approvals
	assert.False(t, PlanVolume(smaller).Destroy)
	w.Claim.UID = "second"
	assert.False(t, PlanVolume(w).Destroy)
}

func TestAWorkloadIsReadyOnceOnlyCurrentPodsRun(t *testing.T) {
	for _, c := range []struct {
		status appsv1.DeploymentStatus
		ready  bool
	}{
		{appsv1.DeploymentStatus{ObservedGeneration: 2, Replicas: 1, UpdatedReplicas: 1, AvailableReplicas: 1}, true},
		{appsv1.DeploymentStatus{ObservedGeneration: 1, Replicas: 1, UpdatedReplicas: 1, AvailableReplicas: 1}, false},
		{appsv1.DeploymentStatus{ObservedGeneration: 2, Replicas: 2, UpdatedReplicas: 1, AvailableReplicas: 1}, false},
		{appsv1.DeploymentStatus{ObservedGeneration: 2, Replicas: 1, UpdatedReplicas: 1}, false},
	} {
		deployment := &appsv1.Deployment{Status: c.status}
		deployment.Generation = 2
		component, _ := Assess(deployment)
		assert.Equal(t, c.ready, component.Ready, "%+v", c.status)
	}
}
