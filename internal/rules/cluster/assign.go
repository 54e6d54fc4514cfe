package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parseAssignment reads path=value. The field's type decides what the value means, so a password may be "true".
func parseAssignment(assignment string) (string, *yaml.Node, error) {
	path, value, found := strings.Cut(assignment, "=")
	if !found {
		return "", nil, errors.New("an assignment has the form path=value, such as opencenter.meta.env=staging")
	}
	t, err := typeAt(path)
	if err != nil {
		return "", nil, err
	}
	n := text(value)
	switch kind := t.Kind(); {
	case kind == reflect.Slice && t.Elem().Kind() == reflect.String && !strings.HasPrefix(value, "["):
		n = &yaml.Node{Kind: yaml.SequenceNode}
		for item := range strings.SplitSeq(value, ",") {
			if item = strings.TrimSpace(item); item != "" {
				n.Content = append(n.Content, text(item))
			}
		}
	case kind != reflect.String && value != "":
		var document yaml.Node
		if yaml.Unmarshal([]byte(value), &document) != nil || len(document.Content) == 0 {
			return "", nil, fmt.Errorf("%s: the value is not valid YAML", path)
		}
		if n, err = flatten(document.Content[0]); err != nil {
			return "", nil, err
		}
		forgetLines(n)
	}
	var r Report
	if checkShape(n, t, path, &r); len(r.Findings) > 0 {
		return "", nil, errors.New(r.Findings[0].String())
	}
	return path, n, nil
}

func forgetLines(n *yaml.Node) {
	n.Line = 0
	for _, child := range n.Content {
		forgetLines(child)
	}
}

// typeAt returns the type of the field at path, or says why there is none.
func typeAt(path string) (reflect.Type, error) {
	t, walked := configType, ""
	if len(steps(path)) == 0 {
		return nil, errors.New("the path is empty")
	}
	for _, step := range steps(path) {
		switch t.Kind() {
		case reflect.Struct:
			fields := fieldsAt(t, walked)
			i := slices.Index(keysOf(fields), step)
			if i < 0 {
				at := Join(walked, step)
				return nil, fmt.Errorf("%s: unknown key; %s", at,
					cmp.Or(movedTo(at), DidYouMean(step, keysOf(fields)), "the keys here are "+strings.Join(keysOf(fields), ", ")))
			}
			t = pointee(fields[i].Type)
		case reflect.Slice:
			if _, err := strconv.ParseUint(step, 10, 31); err != nil {
				return nil, fmt.Errorf("%s is a list; name an item, as in %s", walked, Index(walked, 0))
			}
			t = t.Elem()
		case reflect.Map:
			t = t.Elem()
		case reflect.Interface:
		default:
			return nil, fmt.Errorf("%s is a single value; write a key that has dots in brackets, as in labels[example.com/team]", walked)
		}
		walked = Join(walked, step)
	}
	return t, nil
}
