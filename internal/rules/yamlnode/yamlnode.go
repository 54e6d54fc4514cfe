// Package yamlnode reads parsed YAML: its aliases, its merges and its values.
package yamlnode

import (
	"math"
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

// Value returns a node as JSON would hold it. What JSON has no type for, such as a date, stays text.
// Only true and false are booleans, so the country NO and the coordinate y stay what they are. node must have passed Measure.
func Value(node *yaml.Node) any {
	switch node = Resolve(node); node.Kind {
	case yaml.MappingNode:
		mapping := map[string]any{}
		for _, entry := range Entries(node) {
			mapping[entry.Key.Value] = Value(entry.Value)
		}
		return mapping
	case yaml.SequenceNode:
		list := []any{}
		for _, item := range node.Content {
			list = append(list, Value(item))
		}
		return list
	}
	switch node.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(node.Value, "true")
	case "!!int", "!!float":
		if whole, err := strconv.ParseInt(node.Value, 10, 64); err == nil {
			return whole
		}
		// The library would read 010 as eight, so it gets only the other forms, such as 0xFF and 1_000.
		var number float64
		if node.Decode(&number) == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return number
		}
	}
	return node.Value
}
