package portal

import (
	"cmp"
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	maxOperations = 500
	maxSummary    = 200
)

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}

// outline is what a person looks for first in an OpenAPI document.
type outline struct {
	Title, Description string
	Operations         []operation
	// Cut is true if there are more.
	Cut bool
}

type operation struct{ Method, Path, Summary string }

// outlineOf takes what it can from any text. It follows no alias, so its work grows only with the text's length.
func outlineOf(document string) (o outline) {
	data := []byte(strings.TrimPrefix(document, "\ufeff"))
	// Not all JSON is YAML to the library, but what it writes again is: escaped surrogates become characters.
	var decoded any
	if json.Unmarshal(data, &decoded) == nil {
		data, _ = json.Marshal(decoded)
	}
	var file yaml.Node
	if yaml.Unmarshal(data, &file) != nil || len(file.Content) == 0 {
		return o
	}
	info := member(file.Content[0], "info")
	o.Title, o.Description = member(info, "title").Value, member(info, "description").Value
	for path, item := range members(member(file.Content[0], "paths")) {
		for method, details := range members(item) {
			if !slices.Contains(methods, method) {
				continue
			}
			if o.Cut = len(o.Operations) == maxOperations; o.Cut {
				return o
			}
			summary := cmp.Or(member(details, "summary").Value, member(details, "description").Value)
			o.Operations = append(o.Operations, operation{strings.ToUpper(method), object.Shorten(path, maxSummary), object.Shorten(summary, maxSummary)})
		}
	}
	return o
}

func members(mapping *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		for pair := range slices.Chunk(mapping.Content, 2) {
			if mapping.Kind != yaml.MappingNode || !yield(pair[0].Value, pair[1]) {
				return
			}
		}
	}
}

// member returns an empty node if there is none.
func member(mapping *yaml.Node, name string) *yaml.Node {
	for key, value := range members(mapping) {
		if key == name && value.Kind != yaml.AliasNode {
			return value
		}
	}
	return &yaml.Node{}
}
