package cluster

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// entry is the key whose lines an edit rewrites. If it is new, they go after those of last.
type entry struct {
	block *yaml.Node
	key   string
	old   *yaml.Node
	last  *yaml.Node
}

func (e entry) splice(source []byte, indent int) ([]byte, error) {
	if e.block == nil {
		return nil, errors.New("no key has lines of its own")
	}
	lines := slices.Collect(strings.Lines(strings.TrimSuffix(string(source), "\n") + "\n"))
	at := e.old
	if at == nil {
		at = e.last
	}
	if at.Line > len(lines) || at.Column > len(lines[at.Line-1]) {
		return nil, fmt.Errorf("line %d is not where the parser saw it", at.Line)
	}
	margin := strings.Repeat(" ", at.Column-1)
	from, to, lead := at.Line-1, endOf(lines, at), lines[at.Line-1][:at.Column-1]
	if e.old == nil {
		from, lead = to, margin
	}
	var written []string
	if i := position(e.block, e.key); i >= 0 {
		key, value := *e.block.Content[i-1], clone(e.block.Content[i])
		// These comments are outside the lines that are replaced.
		key.HeadComment, key.FootComment = "", ""
		dropTrailingComments(value, lines[to:])
		encoded, err := encode(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{&key, value}}, indent)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(encoded)) {
			if line != "\n" {
				line = lead + line
			}
			written, lead = append(written, line), margin
		}
	}
	return []byte(strings.Join(slices.Replace(lines, from, to, written...), "")), nil
}

// endOf returns the index of the first line after a key and its value.
func endOf(lines []string, key *yaml.Node) int {
	end := key.Line
	for i := end; i < len(lines); i++ {
		content := strings.TrimLeft(lines[i], " ")
		switch depth := len(lines[i]) - len(content) + 1; {
		case strings.TrimSpace(content) == "" || content[0] == '#' && depth <= key.Column:
		case depth > key.Column || depth == key.Column && strings.HasPrefix(content, "- "):
			end = i + 1
		default:
			return end
		}
	}
	return end
}

// dropTrailingComments removes the comments that the parser gave to n although they stand in the lines that follow it.
func dropTrailingComments(n *yaml.Node, following []string) {
	first, _, _ := strings.Cut(n.FootComment, "\n")
	if slices.ContainsFunc(following, func(line string) bool { return strings.TrimSpace(line) == first }) {
		n.FootComment = ""
	}
	for _, child := range n.Content {
		dropTrailingComments(child, following)
	}
}

func indentOf(root *yaml.Node) int {
	for _, child := range children(root, "") {
		if child.Kind == yaml.MappingNode && child.Style&yaml.FlowStyle == 0 && len(child.Content) > 0 {
			return min(max(child.Content[0].Column-root.Column, 2), 8)
		}
	}
	return 2
}

func encode(n *yaml.Node, indent int) ([]byte, error) {
	n = clone(n)
	plainMerges(n)
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(indent)
	err := encoder.Encode(n)
	return out.Bytes(), err
}

// plainMerges keeps the encoder from writing << as "!!merge <<".
func plainMerges(n *yaml.Node) {
	if n.Tag == tagMerge {
		n.Tag = ""
	}
	for _, child := range n.Content {
		plainMerges(child)
	}
}
