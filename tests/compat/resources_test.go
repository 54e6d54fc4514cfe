package compat

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/windlass-dev/windlass/internal/scheme"
)

func load(t *testing.T, path string) []*unstructured.Unstructured {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	objects, err := documents(text)
	require.NoError(t, err)
	require.NotEmpty(t, objects, path)
	return objects
}

// check returns what today's API server and programs would refuse or lose of a stored object.
func check(ctx context.Context, stored *unstructured.Unstructured) error {
	kinds, err := definitions()
	root := kinds[stored.GroupVersionKind()]
	if root == nil {
		return errors.Join(fmt.Errorf("no CRD has %s", stored.GroupVersionKind()), err)
	}
	if unknown := unknownFields(root, stored); len(unknown) > 0 {
		return fmt.Errorf("the API server would prune %s", unknown)
	}
	o := stored.DeepCopy()
	defaulting.Default(o.Object, root)
	refusals := validation.ValidateCustomResource(nil, o.Object, validation.NewSchemaValidatorFromOpenAPI(root.ToKubeOpenAPI()))
	refusals = append(refusals, listtype.ValidateListSetsAndMaps(nil, root, o.Object)...)
	// A restore creates the object, and a new label updates it.
	rules := cel.NewValidator(root, true, celconfig.PerCallLimit)
	for _, previous := range []any{nil, o.Object} {
		broken, _ := rules.Validate(ctx, nil, root, o.Object, previous, celconfig.RuntimeCELCostBudget)
		refusals = append(refusals, broken...)
	}
	if len(refusals) > 0 {
		return refusals.ToAggregate()
	}
	return roundTrip(root, o)
}

func roundTrip(root *structural.Structural, o *unstructured.Unstructured) error {
	encoded, err := o.MarshalJSON()
	if err != nil {
		return err
	}
	typed, _, err := serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer().Decode(encoded, nil, nil)
	if err != nil {
		return err
	}
	var again unstructured.Unstructured
	encoded, err = json.Marshal(typed)
	if err = errors.Join(err, again.UnmarshalJSON(encoded)); err != nil {
		return err
	}
	defaulting.Default(again.Object, root)
	before, after := leaves{}, leaves{}
	before.add("", o.Object)
	after.add("", again.Object)
	for _, path := range slices.Sorted(maps.Keys(before)) {
		// Go leaves out a zero, which is a loss only if a default takes its place.
		if now, kept := after[path]; now != before[path] && (kept || !reflect.ValueOf(before[path]).IsZero()) {
			return fmt.Errorf("reading and writing it turns %s from %v into %v", path, before[path], now)
		}
	}
	return nil
}

// leaves holds an object's values by their paths.
type leaves map[string]any

func (l leaves) add(path string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for name, member := range value {
			l.add(path+"."+name, member)
		}
	case []any:
		for i, item := range value {
			l.add(fmt.Sprintf("%s[%d]", path, i), item)
		}
	case string:
		l[path] = value
		if duration, err := time.ParseDuration(value); err == nil {
			l[path] = duration.String() // Go writes 1h as 1h0m0s.
		}
	default:
		l[path] = value
	}
}

func TestEveryKindHasStoredObjectsThatStillWork(t *testing.T) {
	paths, err := filepath.Glob("resources/*.yaml")
	require.NoError(t, err)
	covered := map[schema.GroupVersionKind]bool{}
	for _, path := range paths {
		for i, o := range load(t, path) {
			covered[o.GroupVersionKind()] = true
			assert.NoError(t, check(t.Context(), o), "%s, document %d", path, i+1)
		}
	}
	kinds, err := definitions()
	require.NoError(t, err)
	for kind := range kinds {
		assert.True(t, covered[kind], "%s needs a fixture: store one in an end-to-end test, and run make fixtures", kind.Kind)
	}
}

func TestTheCheckNoticesWhatNoLongerFits(t *testing.T) {
	for saying, spec := range map[string]map[string]any{
		"would prune [spec.colour]": {"zone": "main", "colour": "red"},
		"spec.zone: Required":       {},
	} {
		rover := load(t, "resources/rover.yaml")[0]
		rover.Object["spec"] = spec
		assert.ErrorContains(t, check(t.Context(), rover), saying)
	}

	mode := load(t, "resources/restoremode.yaml")[0]
	mode.SetName("other")
	assert.ErrorContains(t, check(t.Context(), mode), "must be named windlass", "a CEL rule")

	kinds, err := definitions()
	require.NoError(t, err)
	rover := load(t, "resources/rover.yaml")[0]
	require.NoError(t, unstructured.SetNestedField(rover.Object, "2030-01-01T00:00:00.5Z", "metadata", "creationTimestamp"))
	assert.ErrorContains(t, roundTrip(kinds[rover.GroupVersionKind()], rover), "turns .metadata.creationTimestamp")
}

func TestRecordingAddsWhatIsNewWithoutSecrets(t *testing.T) {
	kinds, err := definitions()
	require.NoError(t, err)
	dir, rover := t.TempDir(), load(t, "resources/rover.yaml")[0]
	require.NoError(t, os.Mkdir(filepath.Join(dir, "resources"), 0o700))
	record := func(spec map[string]any) string {
		rover.Object["spec"] = spec
		samples := Samples{}
		require.NoError(t, errors.Join(samples.add(kinds[rover.GroupVersionKind()], rover.DeepCopy()), samples.Record(dir)))
		text, err := os.ReadFile(filepath.Join(dir, "resources", "rover.yaml"))
		require.NoError(t, err)
		return string(text)
	}
	first := record(map[string]any{"zone": "main"})
	assert.Equal(t, first, record(map[string]any{"zone": "other"}))
	second := record(map[string]any{"zone": dir, "clientSecret": "hunter2"})
	assert.Equal(t, first, second[:len(first)])
	assert.Contains(t, second, "clientSecret: redacted")
	assert.NotContains(t, second, dir)
}
