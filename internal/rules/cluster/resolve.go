package cluster

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The limits on what references may add to a file, and on how deep they may nest.
const (
	maxExpansion = 4 << 20
	maxNesting   = 64
)

var (
	referenceStart = regexp.MustCompile(`\$\{(ref|env|file):`)
	onlyReference  = regexp.MustCompile(`^\$\{(ref|env|file):[^}]*\}$`)
	errUnset       = errors.New("unset or empty")
	errTooLong     = errors.New("the file's references expand to more than 4 MiB")
	errTooDeep     = fmt.Errorf("references nest more than %d deep", maxNesting)
)

// resolver expands references. What a variable or a file holds is never expanded again.
type resolver struct {
	Options
	document *yaml.Node
	done     map[*yaml.Node]resolved
	trail    []string
	size     int
}

type resolved struct {
	value string
	err   error
}

func newResolver(document *yaml.Node, options Options) *resolver {
	return &resolver{Options: options, document: document, done: map[*yaml.Node]resolved{}}
}

// resolveAll returns a copy of n with every reference expanded. One that fails leaves its field empty.
func (x *resolver) resolveAll(n *yaml.Node, path string, r *Report) *yaml.Node {
	copied := *n
	copied.Content = slices.Clone(n.Content)
	for path, child := range children(n, path) {
		copied.Content[slices.Index(n.Content, child)] = x.resolveAll(child, path, r)
	}
	if n.Kind == yaml.ScalarNode {
		var err error
		// A default fails only because of another field, which has a finding of its own.
		switch copied.Value, err = x.value(n, path); {
		case err == nil || isFilled(n):
		case errors.Is(err, errUnset) || errors.Is(err, fs.ErrNotExist):
			r.lack(path, err.Error(), "")
		default:
			r.Fail(path, err.Error(), "")
		}
	}
	return &copied
}

// at returns the text of the field at path.
func (x *resolver) at(path string) (string, error) {
	switch n := lookup(x.document, path); {
	case n == nil:
		return "", fmt.Errorf("${ref:%s} names nothing that the file sets; paths start at the top, as in opencenter.meta.name", path)
	case n.Kind != yaml.ScalarNode:
		return "", fmt.Errorf("${ref:%s} names a block or a list, not a single value", path)
	default:
		return x.value(n, path)
	}
}

func (x *resolver) value(n *yaml.Node, path string) (string, error) {
	if result, done := x.done[n]; done {
		return result.value, result.err
	}
	if i := slices.Index(x.trail, path); i >= 0 {
		return "", fmt.Errorf("references form a cycle: %s -> %s", strings.Join(x.trail[i:], " -> "), path)
	}
	if len(x.trail) > maxNesting {
		return "", errTooDeep
	}
	x.trail = append(x.trail, path)
	value, _, err := x.expand(n.Value, 0)
	x.trail = x.trail[:len(x.trail)-1]
	x.done[n] = resolved{value, err}
	return value, err
}

// expand reads text to its end or, inside a reference, to the closing brace. It also returns what follows that.
func (x *resolver) expand(text string, depth int) (value, rest string, err error) {
	if depth > maxNesting {
		return "", "", errTooDeep
	}
	var out strings.Builder
	for {
		start := referenceStart.FindStringSubmatchIndex(text)
		if depth > 0 {
			if end := strings.IndexByte(text, '}'); end < 0 {
				return "", "", errors.New("a reference has no closing brace")
			} else if start == nil || end < start[0] {
				return out.String() + text[:end], text[end+1:], nil
			}
		} else if start == nil {
			return out.String() + text, "", nil
		}
		argument, after, err := x.expand(text[start[1]:], depth+1)
		if err != nil {
			return "", "", err
		}
		found, err := x.follow(text[start[2]:start[3]], strings.TrimSpace(argument))
		if err != nil {
			return "", "", err
		}
		if x.size += len(found); x.size > maxExpansion {
			return "", "", errTooLong
		}
		out.WriteString(text[:start[0]] + found)
		text = after
	}
}

func (x *resolver) follow(kind, argument string) (string, error) {
	switch {
	case kind == "ref" && IsCredential(argument) && !staysSecret(x.trail[len(x.trail)-1]):
		return "", fmt.Errorf("${ref:%s} would copy a credential into a field that is written and shown in clear", argument)
	case kind == "ref":
		return x.at(argument)
	case kind == "env" && x.Env != nil:
		if value := x.Env(argument); value != "" {
			return value, nil
		}
		return "", fmt.Errorf("the environment variable %s is %w", argument, errUnset)
	case kind == "file" && x.File != nil:
		data, err := x.File(argument)
		return strings.TrimSpace(string(data)), err
	}
	return "", fmt.Errorf("${%s:} is not available here; a Cluster resource takes credentials as secret/<name>/<key>", kind)
}

// staysSecret reports whether the field at path is encrypted wherever it goes, and quoted in no message.
func staysSecret(path string) bool {
	return IsCredential(path) || strings.HasSuffix(path, ".override_values") || strings.HasSuffix(path, ".swift_application_credential_id")
}
