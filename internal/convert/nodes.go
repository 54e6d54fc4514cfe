package convert

import (
	"bytes"
	"encoding/json"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// walk visits each node as it was written, without following aliases.
func walk(node *yaml.Node, visit func(*yaml.Node)) {
	visit(node)
	for _, child := range node.Content {
		walk(child, visit)
	}
}

// size is how much a node holds, with its aliases written out.
type size struct{ bytes, nodes int }

// inspection measures a document in the time that it takes to read it as written, and refuses a key that is given twice.
type inspection struct {
	maxBytes int
	anchored map[*yaml.Node]size
}

func inspect(root *yaml.Node, maxBytes int) (size, error) {
	return inspection{maxBytes, map[*yaml.Node]size{}}.measure(root, 0)
}

func (in inspection) measure(node *yaml.Node, depth int) (size, error) {
	if depth > maxDepth {
		return size{}, errTooDeep(node.Line)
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
			return total, fmt.Errorf("with its aliases written out, the file holds more than the limit of %d MiB, or the document more than %d keys and values", MaxFileBytes>>20, maxNodes)
		}
	}
	if node.Anchor != "" {
		in.anchored[node] = total
	}
	return total, nil
}

func errTooDeep(line int) error {
	return fmt.Errorf("line %d is nested deeper than the limit of %d levels", line, maxDepth)
}

// jsonNode gives valid JSON the form of parsed YAML. A YAML parser would stumble over some of JSON's escapes.
func jsonNode(text []byte, line int) (*yaml.Node, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	open, counted := []*yaml.Node{{}}, 0
	for len(open) > 1 || len(open[0].Content) == 0 {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		end := int(decoder.InputOffset())
		line, counted = line+bytes.Count(text[counted:end], []byte("\n")), end
		node, parent := &yaml.Node{Kind: yaml.ScalarNode, Line: line}, open[len(open)-1]
		switch token {
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
			continue
		case json.Delim('{'):
			node.Kind, open = yaml.MappingNode, append(open, node)
		case json.Delim('['):
			node.Kind, open = yaml.SequenceNode, append(open, node)
		case nil:
			node.Tag, node.Value = "!!null", "null"
		default:
			node.Value = fmt.Sprint(token)
			if _, isText := token.(string); isText {
				node.Tag = "!!str"
			}
		}
		if parent.Content = append(parent.Content, node); len(open) > maxDepth {
			return nil, errTooDeep(line)
		}
	}
	return open[0].Content[0], nil
}
