package convert

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/yamlnode"
	"github.com/windlass-dev/windlass/internal/source"
)

const maxBodyWarnings = 100

func (m *Manifest) readSpecificationBody(name string, data []byte, keys *yaml.Node) {
	var body struct {
		Specification json.RawMessage `json:"specification"`
		Overrides     map[string]any  `json:"overrides"`
	}
	if json.Unmarshal(data, &body) != nil || body.Specification == nil {
		m.Err = errors.New(`the body must be {"specification": <the OpenAPI document>}, and any "overrides" an object`)
		return
	}
	known := []string{"specification", "overrides"}
	for _, entry := range yamlnode.Entries(keys) {
		// A GET adds the category and vendorApi that are in force.
		if key := entry.Key.Value; !slices.Contains(known, key) && key != "category" && key != "vendorApi" && len(m.Warnings) < maxBodyWarnings {
			m.Warnings = append(m.Warnings, source.Problem{Field: object.Shorten(key, 80), Detail: "this key is unknown and has no effect; " + source.Suggest(key, known)})
		}
	}
	var text string
	if json.Unmarshal(body.Specification, &text) != nil {
		text = string(body.Specification)
	}
	spec := map[string]any{}
	maps.Copy(spec, body.Overrides)
	spec["specification"] = text
	m.Object = specification(name, spec)
	m.locate = func(path, detail string) source.Problem {
		field := strings.NewReplacer(specificationPath, "specification", "spec.", "overrides.", "metadata.name", "id").Replace(path)
		return source.Problem{Field: field, Path: path, Detail: detail}
	}
}

// WriteSpecification returns the REST body of an ApiSpecification, with the document as text.
func WriteSpecification(o *unstructured.Unstructured) map[string]any {
	overrides := maps.Clone(child(o.Object, "spec"))
	body := map[string]any{"specification": overrides["specification"]}
	if delete(overrides, "specification"); len(overrides) > 0 {
		body["overrides"] = overrides
	}
	return body
}

// DocumentValue returns a document as JSON would hold it. One that is too large or odd for that stays text.
func DocumentValue(text string) any {
	const limit = 4 << 20
	data := []byte(strings.TrimPrefix(text, "\ufeff"))
	var value any
	if json.Valid(data) {
		value, _ = document{text: data, isJSON: true}.value()
	} else if node, _ := parseYAML(data, 0, new(limit)); node != nil {
		walk(node, func(n *yaml.Node) { n.Value = unmask(n.Value) })
		value = yamlnode.Value(node)
	}
	if asMap(value) == nil {
		return text
	}
	return value
}
