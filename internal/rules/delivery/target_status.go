package delivery

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

// Collected is the type of a condition that a Target has while its registry refuses to delete old charts.
const Collected = "Collected"

// Describe writes into a Target's status what is published, and what the cluster has made of it.
func Describe(target *deliveryv1.Target, plan TargetPlan, published *deliveryv1.RenderTask, report *deliveryv1.DeploymentReport) {
	status := deliveryv1.TargetStatus{Status: target.Status.Status, Outranked: plan.Outranked, Notes: plan.Notes}
	var chart deliveryv1.RenderTaskSpec
	if published != nil {
		chart = published.Spec
		status.BootstrapURL, status.BootstrapTag = "oci://"+chart.Hostname+"/"+chart.Repository, chart.Tag
		status.BootstrapVersion, _ = strconv.ParseInt(chart.Tag[strings.LastIndex(chart.Tag, ".")+1:], 10, 64)
	}
	var said deliveryv1.DeploymentReportSpec
	if report != nil {
		said = report.Spec
	}
	for _, release := range chart.Releases {
		entry := deliveryv1.TargetRelease{UniqueName: release.UniqueName, Revision: release.Revision, Version: release.Version}
		if target.Spec.Feedback != nil {
			entry.Health = deliveryv1.Progressing
			for _, seen := range said.Releases {
				if seen.UniqueName == release.UniqueName && seen.Revision == release.Revision {
					entry.Health, entry.Message = seen.Health, seen.Message
				}
			}
		}
		status.Releases = append(status.Releases, entry)
	}

	target.Status = status
	plan.Verdict.Apply(target)
	meta.SetStatusCondition(&target.Status.Conditions, deployed(target, said.Problem))
	if chart.Uncollected == "" {
		meta.RemoveStatusCondition(&target.Status.Conditions, Collected)
		return
	}
	meta.SetStatusCondition(&target.Status.Conditions, metav1.Condition{
		Type: Collected, Status: metav1.ConditionFalse, Reason: "DeleteFailed", ObservedGeneration: target.Generation,
		Message: "old charts stay in the registry: " + chart.Uncollected,
	})
}

const unreachable = "Unreachable"

// Unreachable reports whether a Target's health is only what its cluster said before it went silent.
func Unreachable(target *deliveryv1.Target) bool {
	condition := meta.FindStatusCondition(target.Status.Conditions, deliveryv1.Deployed)
	return condition != nil && condition.Reason == unreachable
}

func deployed(target *deliveryv1.Target, problem string) metav1.Condition {
	condition := func(status metav1.ConditionStatus, reason, message string) metav1.Condition {
		return metav1.Condition{Type: deliveryv1.Deployed, Status: status, Reason: reason, Message: message, ObservedGeneration: target.Generation}
	}
	if target.Spec.Feedback == nil {
		return condition(metav1.ConditionUnknown, "PullOnly", "Windlass cannot see what the cluster runs; set spec.feedback")
	}
	if problem != "" && target.Spec.Feedback.KubeconfigSecretRef != nil {
		return condition(metav1.ConditionUnknown, unreachable, problem)
	}
	for _, health := range []deliveryv1.Health{deliveryv1.Failed, deliveryv1.Progressing} {
		if i := slices.IndexFunc(target.Status.Releases, func(release deliveryv1.TargetRelease) bool { return release.Health == health }); i >= 0 {
			release := target.Status.Releases[i]
			return condition(metav1.ConditionFalse, string(health),
				fmt.Sprintf("%s at revision %s: %s", release.UniqueName, release.Revision, cmp.Or(release.Message, "the cluster has not reported on it")))
		}
	}
	return condition(metav1.ConditionTrue, string(deliveryv1.Healthy), "the cluster runs every published revision")
}
