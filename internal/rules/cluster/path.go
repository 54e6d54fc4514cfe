package cluster

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The paths of blocks, to which a field's name is added.
const (
	PathMeta            = "opencenter.meta."
	PathKubernetes      = "opencenter.cluster.kubernetes."
	PathInfrastructure  = "opencenter.infrastructure."
	PathNetworking      = PathInfrastructure + "networking."
	PathCompute         = PathInfrastructure + "compute."
	PathOpenStack       = PathInfrastructure + "cloud.openstack."
	PathVMware          = PathInfrastructure + "cloud.vmware."
	PathGitOps          = "opencenter.gitops."
	PathServices        = "opencenter.services."
	PathManagedServices = "opencenter.managed_services."
)

const (
	tagString = "!!str"
	tagNull   = "!!null"
	tagMerge  = "!!merge"
)

// steps splits a.b[0].c. Brackets hold an index, or a key that has dots.
func steps(path string) (parts []string) {
	for path = strings.TrimLeft(path, "."); path != ""; path = strings.TrimLeft(path, ".") {
		var step string
		if path[0] == '[' {
			step, path, _ = strings.Cut(path[1:], "]")
		} else if end := strings.IndexAny(path, ".["); end >= 0 {
			step, path = path[:end], path[end:]
		} else {
			step, path = path, ""
		}
		parts = append(parts, step)
	}
	return parts
}

// Join adds a key to a path.
func Join(path, key string) string {
	if key == "" || strings.ContainsAny(key, ".[") {
		return path + "[" + key + "]"
	}
	if path == "" {
		return key
	}
	return path + "." + key
}

// Index adds a list index to a path.
func Index(path string, i int) string { return path + "[" + strconv.Itoa(i) + "]" }

// position returns where in n.Content the value of a key or an index is, or -1.
func position(n *yaml.Node, step string) int {
	if n.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.Content) {
			return i
		}
		return -1
	}
	for i := 1; i < len(n.Content); i += 2 {
		if n.Content[i-1].Value == step {
			return i
		}
	}
	return -1
}

// children yields a mapping's values or a list's items, with their paths.
func children(n *yaml.Node, path string) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		for i, child := range n.Content {
			if n.Kind == yaml.SequenceNode && !yield(Index(path, i), child) ||
				n.Kind == yaml.MappingNode && i%2 == 1 && !yield(Join(path, n.Content[i-1].Value), child) {
				return
			}
		}
	}
}

// lookup returns the node at path, or nil if it is absent or null.
func lookup(n *yaml.Node, path string) *yaml.Node {
	for _, step := range steps(path) {
		i := position(n, step)
		if i < 0 {
			return nil
		}
		n = n.Content[i]
	}
	if isNull(n) {
		return nil
	}
	return n
}

func lineOf(n *yaml.Node, path string) (line int) {
	for _, step := range steps(path) {
		i := position(n, step)
		if i < 0 {
			break
		}
		place := n.Content[i]
		if n.Kind == yaml.MappingNode {
			place = n.Content[i-1]
		}
		if n = n.Content[i]; place.Line > 0 {
			line = place.Line
		}
	}
	return line
}

// put stores value at path, and makes the blocks on the way. An index may be that of a list's next item.
func put(n *yaml.Node, path []string, value *yaml.Node) error {
	for depth, step := range path {
		if isNull(n) {
			n.Kind, n.Tag, n.Value = yaml.MappingNode, "", ""
		}
		i := position(n, step)
		switch {
		case i >= 0:
		case n.Kind == yaml.MappingNode:
			n.Content = append(n.Content, text(step), &yaml.Node{Kind: yaml.ScalarNode, Tag: tagNull})
			i = len(n.Content) - 1
		case n.Kind == yaml.SequenceNode && step == strconv.Itoa(len(n.Content)):
			n.Content = append(n.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: tagNull})
			i = len(n.Content) - 1
		default:
			return fmt.Errorf("%s has no item %s", strings.Join(path[:depth], "."), step)
		}
		n = n.Content[i]
	}
	*n = *value
	return nil
}

func text(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: tagString, Value: value}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == tagNull }

// isEmpty reports whether a default applies. It does not to 0, false or [].
func isEmpty(n *yaml.Node) bool { return n == nil || n.Kind == yaml.ScalarNode && n.Value == "" }

func clone(n *yaml.Node) *yaml.Node {
	copied := *n
	copied.Content = slices.Clone(n.Content)
	for i, child := range copied.Content {
		copied.Content[i] = clone(child)
	}
	return &copied
}

// within reports whether path is the block or field, or inside it.
func within(path, block string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(block, "."))
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
