package convert

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	yamlnodes "go.yaml.in/yaml/v3"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// document is one value of a file that is not empty.
type document struct {
	line  int
	value any
	err   error
}

var (
	boundary   = regexp.MustCompile(`^(---|\.\.\.)(\s|$)`)
	lineNumber = regexp.MustCompile(`\bline \d+`)
)

// parse reads each document on its own, so that a broken one does not hide those after it.
func parse(text []byte) []document {
	if documents, isJSON := parseJSON(text); isJSON {
		return documents
	}
	var (
		documents []document
		pending   []byte
		// start is the number of pending's first line, and budget what is left of MaxFileBytes.
		number, start, budget = 0, 1, MaxFileBytes
	)
	flush := func() {
		if value, err := parseYAML(pending, &budget); value != nil || err != nil {
			documents = append(documents, document{start, value, shiftLines(err, start-1)})
		}
		pending, start = nil, number
	}
	for line := range bytes.Lines(text) {
		number++
		if boundary.Match(line) {
			flush()
			line = bytes.TrimLeft(line[3:], " \t")
		} else if bytes.HasPrefix(line, []byte("%YAML ")) {
			line = []byte("\n")
		}
		pending = append(pending, line...)
	}
	flush()
	return documents
}

// shiftLines makes the line numbers in an error count from the start of the file.
func shiftLines(err error, by int) error {
	if err == nil {
		return nil
	}
	return errors.New(lineNumber.ReplaceAllStringFunc(strings.TrimPrefix(err.Error(), "yaml: "), func(found string) string {
		number, _ := strconv.Atoi(strings.TrimPrefix(found, "line "))
		return fmt.Sprint("line ", number+by)
	}))
}

// parseJSON reads one JSON value or several in a row, which YAML cannot.
func parseJSON(text []byte) (documents []document, isJSON bool) {
	line, counted := 1, 0
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil || raw[0] != '{' && raw[0] != '[' {
			return documents, errors.Is(err, io.EOF)
		}
		start := int(decoder.InputOffset()) - len(raw)
		line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
		value, err := decodeJSON(raw)
		documents = append(documents, document{line, value, err})
	}
}

func decodeJSON(data []byte) (any, error) {
	var value any
	duplicates, err := strictjson.UnmarshalStrict(data, &value, strictjson.DisallowDuplicateFields)
	if len(duplicates) > 0 {
		return nil, duplicates[0]
	}
	return value, err
}

// parseYAML gives values the types that kubectl does, so that a file means what it meant there.
func parseYAML(text []byte, budget *int) (any, error) {
	var root yamlnodes.Node
	decoder := yamlnodes.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, withHint(err, text)
	}
	// A parser stops where the first value ends, and would drop the rest in silence.
	if err := decoder.Decode(new(yamlnodes.Node)); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("text follows the end of the object; check the indentation, and put --- between objects: %w", err)
	}
	if err := inspect(&root, budget, 0); err != nil {
		return nil, err
	}
	data, err := yaml.YAMLToJSON(text)
	if err != nil {
		return nil, err
	}
	return decodeJSON(data)
}

// slips are the usual causes of syntax errors whose wording does not name them.
var slips = []struct {
	pattern *regexp.Regexp
	what    string
}{
	{regexp.MustCompile("(?m)^```"), "is a Markdown fence"},
	{regexp.MustCompile(`(?m)^ *\t`), "is indented with a tab"},
	{regexp.MustCompile(`\x{a0}`), "has a no-break space"},
	{regexp.MustCompile(`(?m)^[ \t]*(//|/\*)`), "is a comment that does not start with #"},
}

func withHint(err error, text []byte) error {
	for _, slip := range slips {
		if found := slip.pattern.FindIndex(text); found != nil {
			return fmt.Errorf("%w; note that line %d %s", err, 1+bytes.Count(text[:found[0]], []byte("\n")), slip.what)
		}
	}
	return err
}

// inspect refuses a key that is given twice, and charges each node to the budget as often as it is used.
func inspect(node *yamlnodes.Node, budget *int, depth int) error {
	const maxDepth = 200
	if *budget -= max(len(node.Value), 1); *budget < 0 {
		return fmt.Errorf("with its aliases written out, the file holds more than the limit of %d MiB", MaxFileBytes>>20)
	}
	if depth > maxDepth {
		return fmt.Errorf("line %d is nested deeper than the limit of %d levels", node.Line, maxDepth)
	}
	if node.Alias != nil {
		return inspect(node.Alias, budget, depth+1)
	}
	lines := map[string]int{}
	for i, child := range node.Content {
		if node.Kind == yamlnodes.MappingNode && i%2 == 0 && child.Value != "<<" {
			if child.Kind == yamlnodes.MappingNode {
				return fmt.Errorf("line %d has {{ }} outside quotes; render a template first", child.Line)
			}
			if first, twice := lines[child.Value]; twice {
				return fmt.Errorf("line %d repeats the key %q of line %d; remove one, or put --- between objects", child.Line, child.Value, first)
			}
			lines[child.Value] = child.Line
		}
		if err := inspect(child, budget, depth+1); err != nil {
			return err
		}
	}
	return nil
}
