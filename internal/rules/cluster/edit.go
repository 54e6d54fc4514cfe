package cluster

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// File is a cluster file's text. An edit rewrites only the lines of the key that it changes,
// and resolves nothing, so comments, layout and references stay.
type File struct{ Text []byte }

// Assign applies path=value, as typed on a command line.
func (f *File) Assign(assignment string) error {
	path, value, err := parseAssignment(assignment)
	if err != nil {
		return err
	}
	return f.changeTwins(path, value)
}

// Set stores a Go value at path.
func (f *File) Set(path string, value any) error {
	if _, err := typeAt(path); err != nil {
		return err
	}
	var n yaml.Node
	if err := n.Encode(value); err != nil {
		return err
	}
	return f.changeTwins(path, &n)
}

// Unset removes a key or a list's item, if it is there.
func (f *File) Unset(path string) error { return f.change(path, nil) }

// changeTwins also changes the setting's other place, if the file has one, so that the old value cannot win.
func (f *File) changeTwins(path string, value *yaml.Node) error {
	document, err := read(f.Text, nil)
	if err != nil {
		return err
	}
	for _, pair := range slices.Concat(spellings, openStack.twins, kind.twins) {
		if i := slices.Index(pair[:], path); i >= 0 && !strings.Contains(value.Value, "${ref:") {
			if other := lookup(document, pair[1-i]); !isEmpty(other) && !strings.Contains(other.Value, "${ref:") {
				if err := f.change(pair[1-i], clone(value)); err != nil {
					return err
				}
			}
		}
	}
	return f.change(path, value)
}

// change stores value at path. Nil removes what is there.
func (f *File) change(path string, value *yaml.Node) error {
	document, err := parse(f.Text)
	if err != nil {
		return err
	}
	root := document.Content[0]
	before, err := flatten(root)
	if err != nil {
		return err
	}
	path = asSpelt(before, path)
	parts := steps(path)
	if len(parts) == 0 || value == nil && lookup(before, path) == nil {
		// There is nothing to remove, which may be because the path is misspelt.
		_, err := typeAt(path)
		return err
	}
	indent := indentOf(root)
	place := descend(root, before, parts, value == nil)
	if err := store(root, path, value); err != nil {
		return err
	}
	after, err := flatten(root)
	if err != nil {
		return err
	} else if unchanged := same(before, after); unchanged && value == nil {
		return fmt.Errorf("%s comes from a merge key; set it to another value, or edit the file by hand", path)
	} else if unchanged {
		return nil
	}

	// The splice is trusted only if it reads back right. Otherwise the whole file is written, still with its comments.
	if spliced, err := place.splice(f.Text, indent); err == nil && reads(spliced, after) {
		f.Text = spliced
		return nil
	}
	whole, err := encode(document, indent)
	if err != nil || !reads(whole, after) {
		return fmt.Errorf("%s cannot be changed without breaking an alias; edit the file by hand", path)
	}
	f.Text = whole
	return nil
}

// asSpelt leads to a service that the file has only under the older spelling, as a new block would take its place.
func asSpelt(document *yaml.Node, path string) string {
	rest, managed := strings.CutPrefix(path, PathManagedServices)
	if parts := steps(rest); managed && len(parts) > 0 &&
		lookup(document, ServicePath(parts[0], true)) == nil && lookup(document, Join(olderManagedServices, parts[0])) != nil {
		return olderManagedServices + "." + rest
	}
	return path
}

// descend finds the innermost key on the path that has lines of its own. On the way it gives the path
// its own copy of whatever an alias or a merge key shares, so that the edit changes nothing else.
func descend(n, flat *yaml.Node, path []string, removing bool) (place entry) {
	settled := false
	for depth, step := range path {
		i, j := position(n, step), position(flat, step)
		if settled = settled || n.Style&yaml.FlowStyle != 0; !settled && n.Kind == yaml.MappingNode && len(n.Content) > 0 {
			place = entry{block: n, key: step, last: n.Content[len(n.Content)-2]}
			if i >= 0 {
				place.old = n.Content[i-1]
			}
		}
		if j < 0 {
			break
		}
		if i < 0 {
			n.Content = append(n.Content, text(step), clone(flat.Content[j]))
			break
		}
		if alias := n.Content[i]; alias.Kind == yaml.AliasNode && depth < len(path)-1 {
			n.Content[i] = clone(flat.Content[j])
			break
		}
		// A block that loses its last key is rewritten as a whole, as {}.
		settled = settled || removing && depth == len(path)-2 && len(n.Content[i].Content) <= 2
		n, flat = n.Content[i], flat.Content[j]
	}
	return place
}

func store(root *yaml.Node, path string, value *yaml.Node) error {
	parts := steps(path)
	parent := root
	for _, step := range parts[:len(parts)-1] {
		i := position(parent, step)
		if i < 0 {
			return create(root, path, value)
		}
		parent = parent.Content[i]
	}
	i := position(parent, parts[len(parts)-1])
	switch {
	case i < 0:
		if len(parent.Content) == 0 {
			parent.Style = 0
		}
		return create(root, path, value)
	case value != nil:
		old := parent.Content[i]
		value.Anchor, value.HeadComment = old.Anchor, old.HeadComment
		if value.Kind == yaml.ScalarNode || len(value.Content) == 0 {
			value.LineComment = old.LineComment
		} else if old.LineComment != "" && parent.Kind == yaml.MappingNode {
			parent.Content[i-1].LineComment = old.LineComment
		}
		*old = *value
	case parent.Kind == yaml.MappingNode:
		parent.Content = slices.Delete(parent.Content, i-1, i+1)
	default:
		parent.Content = slices.Delete(parent.Content, i, i+1)
	}
	return nil
}

// create is put, but it also starts the list of an item that is the first.
func create(root *yaml.Node, path string, value *yaml.Node) error {
	walked := ""
	for _, step := range steps(path) {
		if t, err := typeAt(walked); err == nil && t.Kind() == reflect.Slice && lookup(root, walked) == nil {
			if err := put(root, steps(walked), &yaml.Node{Kind: yaml.SequenceNode}); err != nil {
				return err
			}
		}
		walked = Join(walked, step)
	}
	return put(root, steps(path), value)
}

// reads reports whether data has the values of a flattened tree.
func reads(data []byte, want *yaml.Node) bool {
	document, err := parse(data)
	if err != nil {
		return false
	}
	got, err := flatten(document.Content[0])
	return err == nil && same(got, want)
}

func same(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && isNull(a) == isNull(b) && slices.EqualFunc(a.Content, b.Content, same)
}
