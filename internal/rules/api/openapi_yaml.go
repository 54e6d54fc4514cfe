package api

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// maxNodes bounds the part of a document that is read. The YAML library compares all keys of a mapping
// pair by pair, so a small document could otherwise cost minutes and gigabytes.
const maxNodes = 5000

// unmarshalYAML decodes only the sections that document has.
func unmarshalYAML(data []byte, into any) error {
	var file yaml.Node
	if err := yaml.Unmarshal(data, &file); err != nil || len(file.Content) == 0 {
		return err
	}
	root := file.Content[0]
	keepKeys(root, "<<", "openapi", "swagger", "info", "servers", "components", "basePath", "securityDefinitions")
	for i := 0; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		if root.Content[i].Value == "components" {
			keepKeys(root.Content[i+1], "<<", "securitySchemes")
		}
	}
	if err := checkNodes(root, new(maxNodes)); err != nil {
		return err
	}
	return root.Decode(into)
}

func keepKeys(mapping *yaml.Node, keys ...string) {
	if mapping.Kind != yaml.MappingNode {
		return
	}
	var kept []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		if slices.Contains(keys, pair[0].Value) {
			kept = append(kept, pair...)
		}
	}
	mapping.Content = kept
}

func checkNodes(node *yaml.Node, budget *int) error {
	if *budget--; *budget < 0 {
		return fmt.Errorf("line %d: info, servers and the security schemes have more than %d entries together", node.Line, maxNodes)
	}
	if node.Alias != nil {
		return checkNodes(node.Alias, budget)
	}
	keys := map[string]bool{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			if keys[child.Value] {
				return fmt.Errorf("line %d: the key %q is there twice", child.Line, child.Value)
			}
			keys[child.Value] = true
		}
		if err := checkNodes(child, budget); err != nil {
			return err
		}
	}
	return nil
}
