package validate

import (
	"fmt"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// Size refuses an object with a list, a map or a text that is longer than its CRD allows. Unlike a check of the whole
// schema, it takes time in proportion to the object however much is wrong. Kinds without a CRD pass.
func Size(o object.Object) error {
	kind := scheme.GroupVersionKind(o)
	if groups[kind.Group] == nil {
		return nil
	}
	root, err := schemaOf(kind)
	if err != nil {
		return err
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	if err != nil {
		return err
	}
	return checkSize(root, fields, nil)
}

func checkSize(node *spec.Schema, value any, path *field.Path) (err error) {
	within := func(size int, limit *int64, unit string) error {
		if limit != nil && int64(size) > *limit {
			return fmt.Errorf("%s has %d %s; the limit is %d", path, size, unit, *limit)
		}
		return nil
	}
	switch value := value.(type) {
	case string:
		err = within(utf8.RuneCountInString(value), node.MaxLength, "characters")
	case []any:
		err = within(len(value), node.MaxItems, "items")
		for i, item := range value {
			if err == nil && node.Items != nil && node.Items.Schema != nil {
				err = checkSize(node.Items.Schema, item, path.Index(i))
			}
		}
	case map[string]any:
		err = within(len(value), node.MaxProperties, "entries")
		for name, entry := range value {
			if property, known := node.Properties[name]; err == nil && known {
				err = checkSize(&property, entry, path.Child(name))
			} else if others := node.AdditionalProperties; err == nil && others != nil && others.Schema != nil {
				err = checkSize(others.Schema, entry, path.Key(name))
			}
		}
	}
	return err
}
