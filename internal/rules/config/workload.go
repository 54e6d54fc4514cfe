package config

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Workload is a Deployment, StatefulSet or DaemonSet that has opted in to restarts.
//
// Before a ConfigMap changes, each of its workloads gets a note of the data that it runs with. Afterwards,
// one whose note is out of date restarts. So no restart is lost to a crash, and opting in causes none.
type Workload struct {
	Object   object.Object
	Resource string
	Template *corev1.PodTemplateSpec
}

// noteKey is a digest, because a ConfigMap's name may be too long for a key.
func noteKey(configMap string) string { return "windlass.dev/config-" + names.Digest(configMap)[:12] }

// RunsWith returns the digest in the workload's note, or nothing.
func (w Workload) RunsWith(configMap string) string {
	return w.Object.GetAnnotations()[noteKey(configMap)]
}

// Note writes down which data the workload runs with.
func (w Workload) Note(configMap, digest string) {
	w.Object.SetAnnotations(labels.Merge(w.Object.GetAnnotations(), labels.Set{noteKey(configMap): digest}))
}

// Restart changes the pod template, which has the workload's controller replace the pods by its own strategy.
func (w Workload) Restart(configMap, digest string) {
	w.Note(configMap, digest)
	metav1.SetMetaDataAnnotation(&w.Template.ObjectMeta, noteKey(configMap), digest)
}

// Uses reports whether the pods mount a ConfigMap, or take variables from it.
func (w Workload) Uses(configMap string) bool {
	var used []string
	for _, volume := range w.Template.Spec.Volumes {
		if volume.ConfigMap != nil {
			used = append(used, volume.ConfigMap.Name)
		}
		if volume.Projected == nil {
			continue
		}
		for _, source := range volume.Projected.Sources {
			if source.ConfigMap != nil {
				used = append(used, source.ConfigMap.Name)
			}
		}
	}
	for _, container := range slices.Concat(w.Template.Spec.InitContainers, w.Template.Spec.Containers) {
		for _, source := range container.EnvFrom {
			if source.ConfigMapRef != nil {
				used = append(used, source.ConfigMapRef.Name)
			}
		}
		for _, variable := range container.Env {
			if variable.ValueFrom != nil && variable.ValueFrom.ConfigMapKeyRef != nil {
				used = append(used, variable.ValueFrom.ConfigMapKeyRef.Name)
			}
		}
	}
	return slices.Contains(used, configMap)
}
