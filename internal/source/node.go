package source

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Entry is one key of a mapping, with its value.
type Entry struct{ Key, Value *yaml.Node }

// Resolve returns the node that an alias stands for, and any other as it is.
func Resolve(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

// Entries returns a mapping's entries in the order written, and then those that << adds.
func Entries(mapping *yaml.Node) []Entry {
	if mapping = Resolve(mapping); mapping.Kind != yaml.MappingNode {
		return nil
	}
	var own, merged []Entry
	for pair := range slices.Chunk(mapping.Content, 2) {
		switch key, value := Resolve(pair[0]), Resolve(pair[1]); {
		case key.Tag == "!!merge" && value.Kind == yaml.MappingNode:
			merged = append(merged, Entries(value)...)
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			for _, item := range value.Content {
				merged = append(merged, Entries(item)...)
			}
		default:
			own = append(own, Entry{key, value})
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(own, merged...), func(e Entry) bool {
		overridden := seen[e.Key.Value]
		seen[e.Key.Value] = true
		return overridden
	})
}

// Find returns what a path such as spec.exposures[0].api leads to, or nil, and the line of the last step that exists.
func Find(node *yaml.Node, path string) (_ *yaml.Node, line int) {
	line = node.Line
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' || r == '[' || r == ']' }) {
		node = Resolve(node)
		entries := Entries(node)
		if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Key.Value == step }); i >= 0 {
			node, line = entries[i].Value, entries[i].Key.Line
		} else if i, err := strconv.Atoi(step); err == nil && node.Kind == yaml.SequenceNode && i >= 0 && i < len(node.Content) {
			node, line = node.Content[i], node.Content[i].Line
		} else {
			return nil, line
		}
	}
	return Resolve(node), line
}

// Text returns the scalar at a path as it was written, or nothing.
func Text(node *yaml.Node, path string) string {
	if found, _ := Find(node, path); found != nil && found.Tag != "!!null" {
		return found.Value
	}
	return ""
}
