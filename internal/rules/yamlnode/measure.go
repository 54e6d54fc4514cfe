package yamlnode

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

const (
	// MaxBytes is the most that one file may hold, once its aliases are written out.
	MaxBytes = 16 << 20
	// MaxDepth is how deep a document may be nested.
	MaxDepth = 200
	maxNodes = 1_000_000
)

// size is how much a node holds, with its aliases written out.
type size struct{ bytes, nodes int }

// inspection measures a document in the time that it takes to read it as written, and refuses a key that is given twice.
type inspection struct {
	maxBytes int
	anchored map[*yaml.Node]size
}

// Measure returns the bytes of a document, or refuses it. maxBytes is what is left of MaxBytes.
func Measure(root *yaml.Node, maxBytes int) (int, error) {
	total, err := inspection{maxBytes, map[*yaml.Node]size{}}.measure(root, 0)
	return total.bytes, err
}

func (in inspection) measure(node *yaml.Node, depth int) (size, error) {
	if depth > MaxDepth {
		return size{}, TooDeep(node.Line)
	}
	if known, measured := in.anchored[node.Alias]; measured {
		return known, nil
	} else if node.Alias != nil {
		return in.measure(node.Alias, depth+1)
	}
	total, lines := size{max(len(node.Value), 1), 1}, map[string]int{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Value != "<<" {
			if child.Kind == yaml.MappingNode {
				return total, fmt.Errorf("line %d has {{ }} outside quotes; render a template first", child.Line)
			}
			if first, twice := lines[child.Value]; twice {
				return total, fmt.Errorf("line %d repeats the key %q of line %d; remove one, or put --- between objects", child.Line, child.Value, first)
			}
			lines[child.Value] = child.Line
		}
		part, err := in.measure(child, depth+1)
		if err != nil {
			return total, err
		}
		if total = (size{total.bytes + part.bytes, total.nodes + part.nodes}); total.bytes > in.maxBytes || total.nodes > maxNodes {
			return total, fmt.Errorf("with its aliases written out, the file holds more than the limit of %d MiB, or the document more than %d keys and values", MaxBytes>>20, maxNodes)
		}
	}
	if node.Anchor != "" {
		in.anchored[node] = total
	}
	return total, nil
}

// TooDeep is the error of a line beyond MaxDepth.
func TooDeep(line int) error {
	return fmt.Errorf("line %d is nested deeper than the limit of %d levels", line, MaxDepth)
}
