package convert

import (
	"bytes"
	"encoding/json"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/internal/rules/yamlnode"
)

// walk visits each node as it was written, without following aliases.
func walk(node *yaml.Node, visit func(*yaml.Node)) {
	visit(node)
	for _, child := range node.Content {
		walk(child, visit)
	}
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
		if parent.Content = append(parent.Content, node); len(open) > yamlnode.MaxDepth {
			return nil, yamlnode.TooDeep(line)
		}
	}
	return open[0].Content[0], nil
}
