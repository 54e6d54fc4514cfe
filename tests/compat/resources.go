package compat

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/windlass-dev/windlass/internal/scheme"
)

const (
	separator   = "---\n"
	maxDocument = 12 << 10
	redacted    = "redacted"
)

// Samples holds, by kind, the objects that a run has stored.
type Samples map[schema.GroupVersionKind][]sample

type sample struct {
	document []byte
	features features
}

// Collect adds what a cluster holds now.
func (s Samples) Collect(ctx context.Context, cluster client.Reader) error {
	kinds, err := definitions()
	for kind, root := range kinds {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := cluster.List(ctx, &list); err != nil {
			return err
		}
		for _, o := range list.Items {
			err = errors.Join(err, s.add(root, &o))
		}
	}
	return err
}

func (s Samples) add(root *structural.Structural, o *unstructured.Unstructured) error {
	kind, set := o.GroupVersionKind(), features{}
	set.add(root, "", o.Object)
	// The tests of upgrades store fields of a later version.
	if len(unknownFields(root, o)) > 0 || slices.ContainsFunc(s[kind], func(known sample) bool { return set.beyond(known.features) == 0 }) {
		return nil
	}
	redact(o)
	document, err := yaml.Marshal(o.Object)
	if err == nil && len(document) <= maxDocument && !privateKey.Match(document) {
		s[kind] = append(s[kind], sample{withoutPaths(document), set})
	}
	return err
}

func unknownFields(root *structural.Structural, o *unstructured.Unstructured) []string {
	return pruning.PruneWithOptions(o.DeepCopy().Object, root, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
}

var (
	privateKey  = regexp.MustCompile(`PRIVATE KEY|AGE-SECRET-KEY`)
	scratchPath = regexp.MustCompile(regexp.QuoteMeta(filepath.Clean(os.TempDir())) + `/[\w.-]+`)
)

func withoutPaths(text []byte) []byte { return scratchPath.ReplaceAll(text, []byte("/scratch")) }

// redact takes out secrets, and the copies of the object that clients leave in it.
func redact(o *unstructured.Unstructured) {
	o.SetManagedFields(nil)
	unstructured.RemoveNestedField(o.Object, "metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")
	for _, field := range scheme.SecretFields(o) {
		if field.IsLiteral() {
			field.Set(redacted)
		}
	}
}

// Record appends to each kind's file the few samples that have features which the file lacks.
func (s Samples) Record(dir string) error {
	kinds, err := definitions()
	if err != nil {
		return err
	}
	for kind, samples := range s {
		path := filepath.Join(dir, "resources", strings.ToLower(kind.Kind)+".yaml")
		text, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		recorded, err := documents(text)
		if err != nil {
			return err
		}
		covered := features{}
		for _, o := range recorded {
			covered.add(kinds[kind], "", o.Object)
		}
		richer := func(a, b sample) int {
			return cmp.Or(a.features.beyond(covered)-b.features.beyond(covered), len(b.document)-len(a.document))
		}
		for best := slices.MaxFunc(samples, richer); best.features.beyond(covered) > 0; best = slices.MaxFunc(samples, richer) {
			text = slices.Concat(text, []byte(separator), best.document)
			maps.Copy(covered, best.features)
		}
		if err := os.WriteFile(path, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func documents(text []byte) (objects []*unstructured.Unstructured, _ error) {
	for _, document := range bytes.Split(append([]byte("\n"), text...), []byte("\n"+separator))[1:] {
		o := &unstructured.Unstructured{}
		if err := utilyaml.Unmarshal(append(slices.Clip(document), '\n'), &o.Object); err != nil {
			return nil, err
		}
		objects = append(objects, o)
	}
	return objects, nil
}
