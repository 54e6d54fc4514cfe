package code

import (
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Assess says how far a Deployment, StatefulSet or Job is. It returns false for anything else.
func Assess(workload object.Object) (codev1.Component, bool) {
	if workload == nil {
		return codev1.Component{}, false
	}
	c := codev1.Component{Name: workload.GetName()}
	count := func(kind string, observed int64, wanted *int32, total, current, available int32) {
		want := or(wanted, 1)
		if observed < workload.GetGeneration() {
			current = 0
		}
		c.Kind, c.Ready = kind, want > 0 && current >= want && available >= want && total <= current
		c.Message = fmt.Sprintf("of %d pods, %d are current and %d available", want, current, available)
	}
	switch w := workload.(type) {
	case *appsv1.Deployment:
		count("Deployment", w.Status.ObservedGeneration, w.Spec.Replicas, w.Status.Replicas, w.Status.UpdatedReplicas, w.Status.AvailableReplicas)
	case *appsv1.StatefulSet:
		count("StatefulSet", w.Status.ObservedGeneration, w.Spec.Replicas, w.Status.Replicas, w.Status.UpdatedReplicas, w.Status.AvailableReplicas)
	case *batchv1.Job:
		c.Kind, c.Message = "Job", "running"
		for _, condition := range w.Status.Conditions {
			switch {
			case condition.Status != corev1.ConditionTrue:
			case condition.Type == batchv1.JobComplete:
				c = FinishedJob(c.Name)
			case condition.Type == batchv1.JobFailed:
				c.Message = "failed; read its log, and delete it to run it again"
			}
		}
	}
	return c, c.Kind != ""
}

// FinishedJob is what Assess says of a Job that has succeeded.
func FinishedJob(name string) codev1.Component {
	return codev1.Component{Kind: "Job", Name: name, Ready: true, Message: "finished"}
}

// Judge says how an instance stands. What waits for a person comes before what only takes time.
func Judge(instance *codev1.CodeInstance, outcome Outcome) object.Verdict {
	var waiting []string
	for _, c := range outcome.Installation.Components {
		if !c.Ready {
			waiting = append(waiting, c.Name+" ("+c.Message+")")
		}
	}
	switch {
	case !outcome.VolumeVerdict.OK():
		return outcome.VolumeVerdict
	case len(waiting) > 0:
		return object.Because(common.ReasonSubResourceNotReady, "waiting for %s", strings.Join(waiting, ", "))
	case instance.Spec.Backup.RestoreFromBackupMode:
		return object.Blocked("GitLab is stopped for a restore; run: kubectl exec -it -n %s deploy/%s-toolbox -- backup-utility --restore -t TIMESTAMP, "+
			"and then turn spec.backup.restoreFromBackupMode off", instance.Namespace, instance.Name)
	}
	return object.Provisioned("all %d components are ready", len(outcome.Installation.Components))
}
