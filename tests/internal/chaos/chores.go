package chaos

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
)

// runPods plays the controllers that no stack has. Whatever fails is put right by the next call.
func (s *side) runPods(ctx context.Context) {
	var (
		deployments  appsv1.DeploymentList
		statefulSets appsv1.StatefulSetList
		jobs         batchv1.JobList
	)
	for _, list := range []client.ObjectList{&deployments, &statefulSets, &jobs} {
		_ = s.kube.List(ctx, list, client.InNamespace(s.fleet()))
	}
	for _, o := range deployments.Items {
		if o.Status.ObservedGeneration != o.Generation {
			o.Status = appsv1.DeploymentStatus{ObservedGeneration: o.Generation, Replicas: 1, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1}
			_ = s.kube.Status().Update(ctx, &o)
		}
	}
	for _, o := range statefulSets.Items {
		if o.Status.ObservedGeneration != o.Generation {
			o.Status = appsv1.StatefulSetStatus{ObservedGeneration: o.Generation, Replicas: 1, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1}
			_ = s.kube.Status().Update(ctx, &o)
		}
	}
	for _, o := range jobs.Items {
		if now := metav1.Now(); o.Status.CompletionTime == nil {
			o.Status = batchv1.JobStatus{StartTime: &now, CompletionTime: &now, Succeeded: 1, Conditions: []batchv1.JobCondition{
				{Type: batchv1.JobSuccessCriteriaMet, Status: corev1.ConditionTrue}, {Type: batchv1.JobComplete, Status: corev1.ConditionTrue},
			}}
			_ = s.kube.Status().Update(ctx, &o)
		}
	}
}

// allowDeletions plays the administrator who agrees to each deletion of the Cluster.
func (s *side) allowDeletions(ctx context.Context) {
	var approvals approvalv1.ApprovalList
	_ = s.kube.List(ctx, &approvals, client.InNamespace(s.fleet()))
	for _, asked := range approvals.Items {
		if revision := asked.Spec.Requested.Number; approval.Waiting(&asked) && !asked.Spec.Withdrawn {
			_ = s.kube.Create(ctx, &approvalv1.Decision{
				ObjectMeta: s.inFleet(fmt.Sprint(asked.Name, "-", revision)),
				Spec:       approvalv1.DecisionSpec{Approval: asked.Name, Action: approvalv1.ActionAllow, Revision: revision},
			})
		}
	}
}
