// Package config holds the rules of ConfigBundles.
package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// Kind is the kind of a ConfigBundle, and the type of its workflow.
	Kind = "ConfigBundle"
	// DigestAnnotation on a ConfigMap says which data the bundle last gave it.
	DigestAnnotation = "windlass.dev/digest"

	// A pass holds every copy in memory.
	maxCopies      = 1000
	maxCopiedBytes = 64 << 20
)

// Name returns the name of a bundle's ConfigMaps.
func Name(bundle *configv1.ConfigBundle) string {
	return cmp.Or(bundle.Spec.ConfigMapName, bundle.Name)
}

// Digest changes whenever what a pod would read does.
func Digest(spec configv1.ConfigBundleSpec) string {
	content, _ := json.Marshal(corev1.ConfigMap{Data: spec.Data, BinaryData: spec.BinaryData})
	return names.Digest(string(content))
}

func size(spec configv1.ConfigBundleSpec) (total int) {
	for _, text := range spec.Data {
		total += len(text)
	}
	for _, data := range spec.BinaryData {
		total += len(data)
	}
	return total
}

// Validate refuses a bundle whose ConfigMap the API server would refuse.
func Validate(bundle *configv1.ConfigBundle) (f object.Findings) {
	spec, path := bundle.Spec, field.NewPath("spec")
	for _, problem := range validation.IsDNS1123Subdomain(Name(bundle)) {
		f.Refuse(path.Child("configMapName"), "%s", problem)
	}
	checkKey := func(parent, key string) {
		for _, problem := range validation.IsConfigMapKey(key) {
			f.Refuse(path.Child(parent).Key(object.Shorten(key, 80)), "%s", problem)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(spec.Data)) {
		checkKey("data", key)
	}
	for _, key := range slices.Sorted(maps.Keys(spec.BinaryData)) {
		checkKey("binaryData", key)
		if _, twice := spec.Data[key]; twice {
			f.Refuse(path.Child("binaryData").Key(key), "the key is in spec.data too; remove one")
		}
	}
	if total := size(spec); total > corev1.MaxSecretSize {
		f.Refuse(path, "the values have %d bytes, and a ConfigMap holds at most 1 MiB; split the bundle", total)
	}
	f.Errors = append(f.Errors, metavalidation.ValidateLabelSelector(
		spec.NamespaceSelector, metavalidation.LabelSelectorValidationOptions{}, path.Child("namespaceSelector"))...)
	return f
}

// Places returns the bundle's own namespace, and then those that get a copy.
func Places(bundle *configv1.ConfigBundle, namespaces []*corev1.Namespace) ([]string, error) {
	selector, err := metav1.LabelSelectorAsSelector(bundle.Spec.NamespaceSelector)
	if err != nil {
		return nil, object.Invalid("spec.namespaceSelector: %v", err).Halt()
	}
	places := []string{bundle.Namespace}
	for _, namespace := range namespaces {
		if namespace.Name != bundle.Namespace && !object.Deleting(namespace) && selector.Matches(labels.Set(namespace.Labels)) {
			places = append(places, namespace.Name)
		}
	}
	if copies := len(places) - 1; copies > maxCopies || copies*size(bundle.Spec) > maxCopiedBytes {
		return nil, object.Blocked("the selector picks %d namespaces, and a bundle makes at most %d copies of %d MiB together; narrow it",
			copies, maxCopies, maxCopiedBytes>>20).Halt()
	}
	return places, nil
}

// Write is how a ConfigMap comes in line with its bundle.
type Write struct {
	// Verbs are the requests that it takes, in order. There are none if it is in line already.
	Verbs     []string
	ConfigMap *corev1.ConfigMap
}

// Compare returns the write for one namespace. current is nil if there is no ConfigMap.
// The labels and annotations of others stay.
func Compare(bundle *configv1.ConfigBundle, digest, namespace string, current *corev1.ConfigMap) Write {
	spec, marks := bundle.Spec, object.RefTo(Kind, bundle).Derive(namespace, Name(bundle))
	marks.Annotations[DigestAnnotation] = digest
	next := &corev1.ConfigMap{ObjectMeta: marks, Data: spec.Data, BinaryData: spec.BinaryData}
	if spec.Immutable {
		next.Immutable = new(true)
	}
	if current == nil {
		return Write{[]string{"create"}, next.DeepCopy()}
	}
	next.Labels, next.Annotations = labels.Merge(current.Labels, marks.Labels), labels.Merge(current.Annotations, marks.Annotations)
	frozen := current.Immutable != nil && *current.Immutable
	same := frozen == spec.Immutable && maps.Equal(current.Data, spec.Data) && equality.Semantic.DeepEqual(current.BinaryData, spec.BinaryData)
	switch {
	case same && maps.Equal(current.Labels, next.Labels) && maps.Equal(current.Annotations, next.Annotations):
		return Write{}
	case frozen && !same:
		return Write{[]string{"delete", "create"}, next.DeepCopy()}
	}
	next.ResourceVersion, next.Finalizers, next.OwnerReferences = current.ResourceVersion, current.Finalizers, current.OwnerReferences
	return Write{[]string{"update"}, next.DeepCopy()}
}
