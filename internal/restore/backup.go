package restore

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/textfile"
)

const (
	pageSize = 500
	// versionField stands beside the items of a backup's List. What kubectl prints has none.
	versionField  = "backupVersion"
	formatVersion = 1
)

var (
	namespaceKind = corev1.SchemeGroupVersion.WithKind("Namespace")
	secretKind    = corev1.SchemeGroupVersion.WithKind("Secret")
)

// transient are the kinds of Windlass's that no backup holds. A Notification without its status would be sent again.
var transient = []string{"Notification", "PlanReview", "RestoreMode"}

// Export returns Windlass's resources, their namespaces, the Secrets and ConfigMaps in those, and the state of Clusters.
func Export(ctx context.Context, cluster client.Reader) ([]unstructured.Unstructured, error) {
	var resources []unstructured.Unstructured
	used := map[string]bool{}
	for _, kind := range slices.SortedFunc(maps.Keys(scheme.Scheme.AllKnownTypes()), func(a, b schema.GroupVersionKind) int { return strings.Compare(a.String(), b.String()) }) {
		name, isList := strings.CutSuffix(kind.Kind, "List")
		if !isList || !strings.HasSuffix(kind.Group, ".windlass.dev") || slices.Contains(transient, name) {
			continue
		}
		found, err := list(ctx, cluster, kind.GroupVersion().WithKind(name))
		if err != nil {
			return nil, err
		}
		for _, o := range found {
			used[o.GetNamespace()] = true
		}
		resources = append(resources, found...)
	}
	namespaces, err := list(ctx, cluster, namespaceKind)
	if err != nil {
		return nil, err
	}
	namespaces = slices.DeleteFunc(namespaces, func(n unstructured.Unstructured) bool {
		_, made := object.OwnerOf(&n)
		return !made && !used[n.GetName()]
	})
	for _, namespace := range namespaces {
		used[namespace.GetName()] = true
		for _, kind := range []string{"Secret", "ConfigMap"} {
			found, err := list(ctx, cluster, corev1.SchemeGroupVersion.WithKind(kind), client.InNamespace(namespace.GetName()))
			if err != nil {
				return nil, err
			}
			resources = append(resources, found...)
		}
	}
	states, err := clusterStates(ctx, cluster, used)
	return portable(slices.Concat(namespaces, resources, states)), err
}

// clusterStates returns the Secrets that a worker keeps for Clusters in a namespace of its own. Without them a
// restored Cluster would make its machines a second time.
func clusterStates(ctx context.Context, cluster client.Reader, exported map[string]bool) (states []unstructured.Unstructured, _ error) {
	marked, err := list(ctx, cluster, secretKind, client.HasLabels{common.OwnerLabel})
	if err != nil {
		return nil, err
	}
	for _, ledger := range marked {
		owner, _ := object.OwnerOf(&ledger)
		if owner.Kind != "Cluster" || exported[ledger.GetNamespace()] || !strings.HasSuffix(ledger.GetName(), owner.Digest()) {
			continue
		}
		// OpenTofu writes this one, and gives it no mark.
		var state unstructured.Unstructured
		state.SetGroupVersionKind(secretKind)
		switch err := cluster.Get(ctx, client.ObjectKey{Namespace: ledger.GetNamespace(), Name: names.TofuState(owner.Digest())}, &state); {
		case apierrors.IsNotFound(err):
			states = append(states, ledger)
		case err != nil:
			return nil, fmt.Errorf("reading the state of %s: %w", owner, err)
		default:
			states = append(states, ledger, state)
		}
	}
	return states, nil
}

func list(ctx context.Context, cluster client.Reader, kind schema.GroupVersionKind, options ...client.ListOption) (all []unstructured.Unstructured, _ error) {
	for next := ""; ; {
		var page unstructured.UnstructuredList
		page.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := cluster.List(ctx, &page, append(options, client.Limit(pageSize), client.Continue(next))...); err != nil {
			return nil, fmt.Errorf("listing %s objects: %w", kind.Kind, err)
		}
		if all, next = append(all, page.Items...), page.GetContinue(); next == "" {
			return all, nil
		}
	}
}

// portable leaves out what is being deleted or belongs to one cluster, of the objects and of their fields.
func portable(objects []unstructured.Unstructured) []unstructured.Unstructured {
	leaving := map[string]bool{}
	for _, o := range objects {
		if o.GroupVersionKind() == namespaceKind && object.Deleting(&o) {
			leaving[o.GetName()] = true
		}
	}
	objects = slices.DeleteFunc(objects, func(o unstructured.Unstructured) bool {
		return object.Deleting(&o) || leaving[o.GetNamespace()] || strings.HasSuffix(o.GroupVersionKind().Group, ".windlass.dev") && slices.Contains(transient, o.GetKind()) ||
			o.GetKind() == "Secret" && o.Object["type"] == string(corev1.SecretTypeServiceAccountToken) || o.GetKind() == "ConfigMap" && o.GetName() == "kube-root-ca.crt"
	})
	for _, o := range objects {
		delete(o.Object, "status")
		for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "ownerReferences"} {
			unstructured.RemoveNestedField(o.Object, "metadata", field)
		}
	}
	return objects
}

// Encode returns a backup's file. It is one JSON List, so that a file that was cut short does not parse.
func Encode(objects []unstructured.Unstructured) ([]byte, error) {
	backup := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "v1", "kind": "List", versionField: formatVersion}, Items: objects}
	data, err := json.MarshalIndent(backup, "", "    ")
	return append(data, '\n'), err
}

// Parse reads a backup, or what kubectl printed: JSON or YAML, as single objects or as Lists.
func Parse(data []byte) (objects []unstructured.Unstructured, _ error) {
	data, err := textfile.Plain(data)
	if err == nil && !yaml.IsJSONBuffer(data) {
		err = checkSeparated(data)
	}
	if err != nil {
		return nil, err
	}
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(data), 4096)
	for number := 1; ; number++ {
		var document json.RawMessage
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("document %d is damaged or cut short: %w", number, err)
		}
		if len(document) == 0 || string(document) == "null" {
			continue
		}
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(document, &fields) // What is no object is refused below.
		if version, has := fields[versionField]; has && string(version) != strconv.Itoa(formatVersion) {
			return nil, fmt.Errorf("the backup has format version %.20s, and this program reads version %d; use the Windlass that wrote it, or a newer one", version, formatVersion)
		}
		// The decoder's error would quote the document, and so its secrets.
		decoded, _, err := unstructured.UnstructuredJSONScheme.Decode(document, nil, nil)
		if err != nil {
			return nil, fmt.Errorf("document %d is no Kubernetes object, or is cut short", number)
		}
		switch found := decoded.(type) {
		case *unstructured.UnstructuredList:
			objects = append(objects, found.Items...)
		case *unstructured.Unstructured:
			objects = append(objects, *found)
		}
	}
	if i := slices.IndexFunc(objects, func(o unstructured.Unstructured) bool {
		return o.GetKind() == "" || o.GetAPIVersion() == "" || o.GetName() == ""
	}); i >= 0 {
		return nil, fmt.Errorf("object %d lacks an apiVersion, a kind or a name", i+1)
	}
	if len(objects) == 0 {
		return nil, errors.New("it holds no object")
	}
	return portable(objects), nil
}

// checkSeparated refuses YAML files that were joined without "---". Of those, the decoder would keep only the last.
func checkSeparated(data []byte) error {
	decoder := yamlv3.NewDecoder(bytes.NewReader(data))
	// Parse says what else is wrong.
	for document := new(yamlv3.Node); decoder.Decode(document) == nil; document = new(yamlv3.Node) {
		for _, root := range document.Content {
			seen := map[string]bool{}
			for i := 0; root.Kind == yamlv3.MappingNode && i < len(root.Content); i += 2 {
				key := root.Content[i]
				if seen[key.Value] {
					return fmt.Errorf("line %d repeats the key %.40q; put a line with --- between two documents", key.Line, key.Value)
				}
				seen[key.Value] = true
			}
		}
	}
	return nil
}
