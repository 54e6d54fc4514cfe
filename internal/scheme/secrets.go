package scheme

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
)

// SecretField is a field of type common.SecretValue that an object sets.
type SecretField struct {
	Path *field.Path
	// Name is the field's last name.
	Name  string
	Value common.SecretValue
	// Set changes the field in the object.
	Set func(string)
}

// IsLiteral reports whether the field holds the secret itself, rather than a reference or the word rotate.
func (f SecretField) IsLiteral() bool {
	return !strings.HasPrefix(string(f.Value), "secret/") && !credentials.IsRotate(f.Value)
}

// SecretFields finds the secret fields of any of Windlass's kinds, by their Go type.
func SecretFields(o *unstructured.Unstructured) []SecretField {
	goType, known := Scheme.AllKnownTypes()[o.GroupVersionKind()]
	if !known {
		return nil
	}
	return secretsIn(goType, o.Object, SecretField{})
}

func secretsIn(goType reflect.Type, value any, at SecretField) (found []SecretField) {
	mapping, _ := value.(map[string]any)
	member := func(goType reflect.Type, name string) {
		found = append(found, secretsIn(goType, mapping[name], SecretField{Path: at.Path.Child(name), Name: name, Set: func(to string) { mapping[name] = to }})...)
	}
	switch list, _ := value.([]any); {
	case value == nil:
	case goType == reflect.TypeFor[common.SecretValue]():
		if text, _ := value.(string); text != "" {
			at.Value = common.SecretValue(text)
			return []SecretField{at}
		}
	case goType.Kind() == reflect.Pointer:
		return secretsIn(goType.Elem(), value, at)
	case goType.Kind() == reflect.Slice:
		for i, item := range list {
			found = append(found, secretsIn(goType.Elem(), item, SecretField{Path: at.Path.Index(i), Name: at.Name, Set: func(to string) { list[i] = to }})...)
		}
	case goType.Kind() == reflect.Map:
		for _, name := range slices.Sorted(maps.Keys(mapping)) {
			member(goType.Elem(), name)
		}
	case goType.Kind() == reflect.Struct:
		for declared := range goType.Fields() {
			if name, _, _ := strings.Cut(declared.Tag.Get("json"), ","); name != "" {
				member(declared.Type, name)
			} else if declared.Anonymous {
				found = append(found, secretsIn(declared.Type, value, at)...)
			}
		}
	}
	return found
}
