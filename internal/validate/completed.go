package validate

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/windlass-dev/windlass/internal/scheme"
)

// Completed returns a copy of o as it would be stored: with its defaults, and with references in place of literal secrets.
func Completed(o *unstructured.Unstructured) *unstructured.Unstructured {
	o = o.DeepCopy()
	for _, field := range scheme.SecretFields(o) {
		if field.IsLiteral() {
			field.Set("secret/moved/there")
		}
	}
	if schema, err := schemaOf(o.GroupVersionKind()); err == nil {
		checkSchema(schema, o.Object, func(_, _ string) {}) // Manifest says what is wrong.
	}
	return o
}
