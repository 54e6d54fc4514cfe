// Package convert reads manifests, and turns those of the projects that Windlass replaces into its own.
package convert

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// origins has one entry for each foreign API group.
var origins = append(controlPlane(), solar)

// origin says how the objects of one foreign API group become Windlass's.
type origin struct {
	project  string
	from, to schema.GroupVersion
	// prefixes of label, annotation and finalizer names. Those of labels and annotations become the new group.
	prefixes []string
	// labels, if set, has the only names that change, with their new ones.
	labels map[string]string
	kinds  map[string]kind
	// retired lists the resources that Windlass lacks, for RBAC rules.
	retired []string
}

// kind says what happens to one kind besides the change of group. The zero value means nothing.
type kind struct {
	// omit, if set, says why objects of this kind are left out.
	omit string
	// refuse, if set, says why they are an error.
	refuse string
	// idle says, for a field of the spec, why it is dropped.
	idle map[string]string
	// selectors names the fields of the spec that select by label.
	selectors []string
	adjust    func(*Manifest, origin)
}

// ErrNotManifest is the error of a document that does not say what it is.
var ErrNotManifest = errors.New("this is not a Kubernetes manifest, Rover file or OpenAPI document: it needs apiVersion and kind, or openapi")

func convert(m Manifest) Manifest {
	o := m.Object
	gvk := o.GroupVersionKind()
	m.label(gvk.Kind, o.GetName())
	if gvk.Group == "kustomize.config.k8s.io" {
		m.omit("it is for kustomize; to follow it, pipe kustomize build to -f -")
		return m
	}
	if m.Err = tidy(o); m.Err == nil && gvk.Group == deckhouse.from.Group {
		m.Err = convertDeckhouse(&m)
	}
	for _, from := range origins {
		switch {
		case m.Err != nil:
		case gvk.Group == from.from.Group:
			m.Err = from.convert(&m)
		case gvk.Group == rbacv1.GroupName:
			from.convertRules(&m)
		}
	}
	if m.Err != nil {
		m.Object, m.Notices = nil, nil
	}
	return m
}

// tidy checks the metadata, and removes what an API server adds, so that an export can be applied.
func tidy(o *unstructured.Unstructured) error {
	if gvk := o.GroupVersionKind(); gvk.Kind == "" || gvk.Version == "" {
		return ErrNotManifest
	}
	metadata, _ := o.Object["metadata"].(map[string]any)
	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"} {
		delete(metadata, field)
	}
	for _, field := range []string{"name", "namespace"} {
		if _, isText := metadata[field].(string); !isText && metadata[field] != nil {
			return fmt.Errorf("metadata.%s is not text; put it in quotes", field)
		}
	}
	for _, field := range []string{"labels", "annotations"} {
		values, isMap := metadata[field].(map[string]any)
		if !isMap && metadata[field] != nil {
			return fmt.Errorf("metadata.%s must be a map", field)
		}
		delete(values, corev1.LastAppliedConfigAnnotation)
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if _, isText := values[key].(string); !isText {
				return fmt.Errorf("the value of %s in metadata.%s is not text; put it in quotes", key, field)
			}
		}
		if len(values) == 0 {
			delete(metadata, field)
		}
	}
	if o.GetName() == "" {
		return errors.New("metadata.name is missing")
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(metadata, &metav1.ObjectMeta{}); err != nil {
		return fmt.Errorf("metadata: %w", err)
	}
	return nil
}

func (o origin) convert(m *Manifest) error {
	rules, known := o.kinds[m.Object.GetKind()]
	switch {
	case m.Object.GetAPIVersion() != o.from.String():
		return fmt.Errorf("of %s's versions, only %s is converted", o.project, o.from)
	case !known:
		return fmt.Errorf("%s has no such kind; it has %s", o.project, strings.Join(slices.Sorted(maps.Keys(o.kinds)), ", "))
	case rules.refuse != "":
		return errors.New(rules.refuse)
	case rules.omit != "":
		m.omit(rules.omit)
		return nil
	case m.Object.GetDeletionTimestamp() != nil:
		m.omit("it was being deleted")
		return nil
	}
	m.Origin = o.project
	m.Object.SetAPIVersion(o.to.String())
	delete(m.Object.Object, "status")
	spec := child(m.Object.Object, "spec")
	maps.DeleteFunc(spec, func(_ string, value any) bool { return value == nil })
	for _, field := range slices.Sorted(maps.Keys(rules.idle)) {
		if _, set := spec[field]; set {
			delete(spec, field)
			m.notice("spec.%s is dropped: %s", field, rules.idle[field])
		}
	}
	if rules.adjust != nil {
		if rules.adjust(m, o); m.Object == nil || m.Err != nil {
			return m.Err
		}
	}
	o.release(m.Object)
	return o.convertLabels(m.Object, rules.selectors)
}

// release removes the finalizers and owners that only the origin's controllers would act on.
func (o origin) release(object *unstructured.Unstructured) {
	metadata := child(object.Object, "metadata")
	filter(metadata, "finalizers", func(finalizer any) bool {
		prefix, _, _ := strings.Cut(fmt.Sprint(finalizer), "/")
		return !slices.Contains(o.prefixes, prefix)
	})
	filter(metadata, "ownerReferences", func(owner any) bool { return asMap(owner)["apiVersion"] != o.from.String() })
}

func (o origin) renamed(key string) string {
	if o.labels != nil {
		return cmp.Or(o.labels[key], key)
	}
	if prefix, name, found := strings.Cut(key, "/"); found && slices.Contains(o.prefixes, prefix) {
		return o.to.Group + "/" + name
	}
	return key
}

func (o origin) convertLabels(object *unstructured.Unstructured, selectors []string) error {
	metadata := child(object.Object, "metadata")
	keyed := []map[string]any{child(metadata, "labels"), child(metadata, "annotations")}
	for _, field := range selectors {
		selector := child(child(object.Object, "spec"), field)
		keyed = append(keyed, child(selector, "matchLabels"))
		for _, expression := range children(selector, "matchExpressions") {
			if key, isText := expression["key"].(string); isText {
				expression["key"] = o.renamed(key)
			}
		}
	}
	for _, values := range keyed {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			value, name := values[key], o.renamed(key)
			if other, taken := values[name]; taken && fmt.Sprint(other) != fmt.Sprint(value) {
				return fmt.Errorf("%s becomes %s, which has another value; remove one", key, name)
			}
			delete(values, key)
			values[name] = value
		}
	}
	return nil
}

// convertRules makes a Role or ClusterRole grant on Windlass's group what it granted on the origin's.
func (o origin) convertRules(m *Manifest) {
	filter(m.Object.Object, "rules", func(item any) bool {
		rule := asMap(item)
		groups, _ := rule["apiGroups"].([]any)
		i := slices.Index(groups, any(o.from.Group))
		if i < 0 {
			return true
		}
		groups[i], m.Origin = o.to.Group, o.project
		return len(groups) > 1 || filter(rule, "resources", func(resource any) bool {
			name, _, _ := strings.Cut(fmt.Sprint(resource), "/")
			if slices.Contains(o.retired, name) {
				m.notice("the rights on %s are dropped: Windlass has no such resource", resource)
				return false
			}
			return true
		})
	})
}

// The helpers below pass over a value of the wrong type. The API server refuses it, and names the field.

func asMap(value any) map[string]any {
	fields, _ := value.(map[string]any)
	return fields
}

func child(parent map[string]any, field string) map[string]any { return asMap(parent[field]) }

func children(parent map[string]any, field string) []map[string]any {
	items, _ := parent[field].([]any)
	var found []map[string]any
	for _, item := range items {
		if fields := asMap(item); fields != nil {
			found = append(found, fields)
		}
	}
	return found
}

// filter keeps some items of a list. If that empties it, the field goes and the result is false.
func filter(parent map[string]any, field string, keep func(item any) bool) bool {
	items, _ := parent[field].([]any)
	if len(items) == 0 {
		return true
	}
	items = slices.DeleteFunc(items, func(item any) bool { return !keep(item) })
	if parent[field] = items; len(items) == 0 {
		delete(parent, field)
	}
	return len(items) > 0
}
