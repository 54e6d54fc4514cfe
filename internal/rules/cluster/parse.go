package cluster

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// The limits of a cluster file. Values are counted with aliases expanded.
const (
	MaxFileSize = 1 << 20
	maxValues   = 20_000
	maxDepth    = 20
)

// parse returns the file's one document as written, with its comments and aliases.
func parse(data []byte) (*yaml.Node, error) {
	if len(data) > MaxFileSize {
		return nil, errors.New("the file is larger than 1 MiB")
	}
	var found *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && found == nil:
			return nil, errors.New("the file is empty")
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil:
			return nil, withoutAlias(data, err)
		case isNull(document.Content[0]):
		case found != nil:
			return nil, fmt.Errorf("line %d: a second document starts here, and a cluster file has one", document.Line)
		case document.Content[0].Kind != yaml.MappingNode:
			return nil, fmt.Errorf("line %d: a cluster file is a block of keys, such as schema_version", document.Line)
		default:
			found = &document
		}
	}
}

var unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)' referenced`)

// withoutAlias gives the line of an unknown alias in place of its name, which may be a password that starts with *.
func withoutAlias(data []byte, err error) error {
	name := unknownAnchor.FindStringSubmatch(err.Error())
	if name == nil {
		return err
	}
	before, _, _ := bytes.Cut(data, []byte("*"+name[1]))
	return fmt.Errorf("line %d: an alias names no anchor; quote a value that starts with *", bytes.Count(before, []byte("\n"))+1)
}

var lineInMessage = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?(.*)`)

func syntaxFinding(err error) Finding {
	parts := lineInMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	return Finding{Severity: Error, Category: CategorySchema, Line: line, Message: parts[2]}
}

// slips are the usual causes of a syntax error, none of which the parser names.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("(?m)^```"), "has a Markdown fence, which must go"},
	{regexp.MustCompile(`(?m)^ *\t`), "is indented with a tab, and YAML takes only spaces"},
	{regexp.MustCompile(`(?m)(^ *|:)\x{a0}`), "has a no-break space where a plain one belongs"},
	{regexp.MustCompile(`(?m)[:-] [\[{][^#'"\n]*\$\{`), "has a reference inside { } or [ ], where it needs quotes"},
}

// unparsable explains why a file is no YAML.
func unparsable(data []byte, err error) Finding {
	finding := syntaxFinding(err)
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(data); at != nil && finding.Suggestion == "" {
			finding.Suggestion = fmt.Sprintf("line %d %s", bytes.Count(data[:at[0]], []byte("\n"))+1, slip.advice)
		}
	}
	return finding
}

// flatten copies a tree without its comments, and with aliases and merge keys expanded.
func flatten(n *yaml.Node) (*yaml.Node, error) { return new(flattener).copy(n, 0) }

type flattener struct{ values int }

func (f *flattener) copy(n *yaml.Node, depth int) (*yaml.Node, error) {
	if f.values++; f.values > maxValues || depth > maxDepth {
		return nil, fmt.Errorf("line %d: with its aliases expanded, the file has more than %d values or %d levels", n.Line, maxValues, maxDepth)
	}
	if n.Kind == yaml.AliasNode {
		return f.copy(n.Alias, depth)
	}
	flat := &yaml.Node{Kind: n.Kind, Tag: n.Tag, Value: n.Value, Line: n.Line}
	for _, child := range n.Content {
		copied, err := f.copy(child, depth+1)
		if err != nil {
			return nil, err
		}
		flat.Content = append(flat.Content, copied)
	}
	if n.Kind == yaml.MappingNode {
		return flat, merge(flat)
	}
	return flat, nil
}

// merge replaces a block's merge keys with the keys that they bring and the block lacks.
func merge(block *yaml.Node) error {
	var own, sources []*yaml.Node
	lines := map[string]int{}
	for pair := range slices.Chunk(block.Content, 2) {
		switch key, value := pair[0], pair[1]; {
		case key.Tag == tagMerge && value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		case key.Tag == tagMerge:
			sources = append(sources, value)
		case key.Kind != yaml.ScalarNode:
			return fmt.Errorf("line %d: a key must be text; quote a value that starts with { or [", key.Line)
		case lines[key.Value] > 0:
			return fmt.Errorf("line %d: the key %s is already set on line %d", key.Line, key.Value, lines[key.Value])
		default:
			own, lines[key.Value] = append(own, pair...), key.Line
		}
	}
	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			return fmt.Errorf("line %d: << can only merge a block of keys", source.Line)
		}
		for pair := range slices.Chunk(source.Content, 2) {
			if _, set := lines[pair[0].Value]; !set {
				own, lines[pair[0].Value] = append(own, pair...), pair[0].Line
			}
		}
	}
	block.Content = own
	return nil
}
