package source

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/internal/rules/yamlnode"
)

// Find returns what a path such as spec.exposures[0].api leads to, or nil, and the line of the last step that exists.
func Find(node *yaml.Node, path string) (_ *yaml.Node, line int) {
	line = node.Line
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' || r == '[' || r == ']' }) {
		node = yamlnode.Resolve(node)
		entries := yamlnode.Entries(node)
		if i := slices.IndexFunc(entries, func(e yamlnode.Entry) bool { return e.Key.Value == step }); i >= 0 {
			node, line = entries[i].Value, entries[i].Key.Line
		} else if i, err := strconv.Atoi(step); err == nil && node.Kind == yaml.SequenceNode && i >= 0 && i < len(node.Content) {
			node, line = node.Content[i], node.Content[i].Line
		} else {
			return nil, line
		}
	}
	return yamlnode.Resolve(node), line
}

// Text returns the scalar at a path as it was written, or nothing.
func Text(node *yaml.Node, path string) string {
	if found, _ := Find(node, path); found != nil && found.Tag != "!!null" {
		return found.Value
	}
	return ""
}
