package tree

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"reflect"
	"regexp"
	"strings"
	"text/template"
	"text/template/parse"

	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

//go:embed templates
var templates embed.FS

func (r *renderer) embedded(name, addition string) []byte {
	data, err := templates.ReadFile("templates/" + name)
	if err != nil {
		r.errs = append(r.errs, err)
	}
	return append(data, addition...)
}

// execute runs one part of a service's template, if it has that part, and returns its YAML documents. Every action
// prints one YAML value, so a template cannot forget to quote. It also reports whether a credential was printed.
func (s *service) execute(part string) (documents []any, secret bool) {
	name := "templates/" + s.template + ".yaml"
	if _, err := fs.Stat(templates, name); err != nil {
		return nil, false
	}
	set, err := template.New("").Funcs(template.FuncMap{
		"given": given,
		"list":  func(items ...any) []any { return items },
		"gib":   func(size int) string { return strings.TrimPrefix(fmt.Sprint(size, "Gi"), "0Gi") },
		"quote": func(value any) (string, error) {
			if credential, ok := value.(cluster.Secret); ok && credential.Missing() {
				value = nil
			} else if ok {
				secret = true
			}
			return quote(value)
		},
	}).ParseFS(templates, "templates/shared.yaml", name)
	var out bytes.Buffer
	if err == nil && set.Lookup(part) != nil {
		for _, t := range set.Templates() {
			quoteActions(t.Root)
		}
		err = set.ExecuteTemplate(&out, part, s)
	}
	for decoder := yaml.NewDecoder(&out); err == nil; {
		var document any
		if err = decoder.Decode(&document); withoutBlanks(document) != nil {
			documents = append(documents, withoutBlanks(document))
		}
	}
	if !errors.Is(err, io.EOF) {
		s.r.fail("%s: %w", s.path, err)
	}
	return documents, secret
}

// quoteActions pipes whatever a template prints through quote, as html/template does with its escapers.
func quoteActions(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.ActionNode:
			if len(node.Pipe.Decl) == 0 {
				node.Pipe.Cmds = append(node.Pipe.Cmds, &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier("quote")}})
			}
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		}
		quoteActions(branch.List)
		quoteActions(branch.ElseList)
	}
}

// unprintable are the characters that JSON leaves as they are, and YAML refuses or takes for line ends.
var unprintable = regexp.MustCompile(`[\x{7f}-\x{9f}\x{feff}\x{fffe}\x{ffff}]`)

func quote(value any) (string, error) {
	text, err := json.Marshal(value)
	return unprintable.ReplaceAllStringFunc(string(text), func(char string) string { return fmt.Sprintf(`\u%04x`, []rune(char)[0]) }), err
}

// given turns a zero or empty value into nil, which is left out.
func given(value any) any {
	switch v := reflect.ValueOf(value); {
	case !v.IsValid(), v.IsZero(), (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0:
		return nil
	}
	return value
}
