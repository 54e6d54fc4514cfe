package discovery

import (
	"fmt"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/internal/rules/sandbox"
)

const maxValuesBytes = 64 << 10

// RenderValues evaluates a package's values template.
func RenderValues(text []byte, component *Descriptor, artifacts map[string]Reference) (string, error) {
	if len(text) > maxValuesBytes {
		return "", fmt.Errorf("the values template is larger than the limit of %d KiB", maxValuesBytes>>10)
	}
	output, err := sandbox.Run(sandbox.Template{
		Text: string(text), MaxBytes: maxValuesBytes, Strict: true, Functions: template.FuncMap{"parseRef": ParseReference},
	}, struct {
		Component    *Descriptor
		OCIResources map[string]Reference
	}{component, artifacts})
	if err != nil {
		return "", fmt.Errorf("the values template fails: %w", err)
	}
	var values map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(output), &values); err != nil {
		return "", fmt.Errorf("the values template does not give a YAML mapping: %w", err)
	}
	return output, nil
}
