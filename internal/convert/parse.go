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

	"github.com/windlass-dev/windlass/internal/rules/yamlnode"
)

// document is one value of a file that is not empty.
type document struct {
	line   int
	text   []byte
	isJSON bool
	// node has the lines of the file. In it, each ${NAME} is disguised.
	node *yamlnodes.Node
	err  error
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
		if node, err := parseYAML(pending, start-1, &budget); err != nil || node != nil && node.Tag != "!!null" {
			documents = append(documents, document{line: start, text: pending, node: node, err: shiftLines(err, start-1)})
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
		d := document{line: line, text: raw, isJSON: true}
		if d.node, d.err = jsonNode(raw, line); d.err == nil {
			_, d.err = yamlnode.Measure(d.node, MaxFileBytes)
		}
		documents = append(documents, d)
	}
}

// value gives values the types that kubectl does, so that a file means what it meant there.
func (d document) value() (value any, err error) {
	data := d.text
	if !d.isJSON {
		if data, err = yaml.YAMLToJSON(d.text); err != nil {
			return nil, shiftLines(err, d.line-1)
		}
	}
	duplicates, err := strictjson.UnmarshalStrict(data, &value, strictjson.DisallowDuplicateFields)
	if len(duplicates) > 0 {
		return nil, duplicates[0]
	}
	return value, err
}

// parseYAML reads a document that has so many lines before it, and takes its size out of the budget.
func parseYAML(text []byte, linesBefore int, budget *int) (*yamlnodes.Node, error) {
	var root yamlnodes.Node
	decoder := yamlnodes.NewDecoder(bytes.NewReader(disguise(text)))
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, withHint(err, text)
	}
	// A parser stops where the first value ends, and would drop the rest in silence.
	if err := decoder.Decode(new(yamlnodes.Node)); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("text follows the end of the object; check the indentation, and put --- between objects: %w", err)
	}
	used, err := yamlnode.Measure(&root, *budget)
	if err != nil {
		return nil, err
	}
	*budget -= used
	walk(&root, func(node *yamlnodes.Node) { node.Line += linesBefore })
	return root.Content[0], nil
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
