// Package sandbox runs other people's Go templates, with Sprig, inside bounds on steps, memory and time.
// A template can read nothing but its data.
package sandbox

import (
	"fmt"
	htmltemplate "html/template"
	"io"
	"regexp"
	"text/template"
	"text/template/parse"
	"time"
)

// Template is a template's text, and how to run it.
type Template struct {
	Text string
	// MaxBytes bounds the output.
	MaxBytes int
	// Functions come on top of Sprig's.
	Functions template.FuncMap
	// Strict makes a missing key an error.
	Strict bool
	// HTML escapes each value for its place in a page.
	HTML bool
	// Escape, if set, is applied to each value, except one that ends in toJson or quote.
	Escape func(string) string
}

// Check reports whether the template parses.
func (t Template) Check() error {
	_, err := t.parse(&evaluation{})
	return err
}

// Run evaluates a template over data.
func Run[Data any](t Template, data Data) (string, error) {
	run := &evaluation{limit: t.MaxBytes, deadline: time.Now().Add(maxTime)}
	parsed, err := t.parse(run)
	if err == nil {
		err = parsed.Execute(run, data)
	}
	return run.output.String(), err
}

type executable interface {
	Execute(to io.Writer, data any) error
}

func (t Template) parse(run *evaluation) (executable, error) {
	functions := run.functions(t.Functions)
	if t.HTML {
		parsed, err := htmltemplate.New("template").Funcs(functions).Parse(t.Text)
		if err != nil {
			return nil, err
		}
		for _, defined := range parsed.Templates() {
			if defined.Tree != nil {
				walk(defined.Tree.Root, countSteps)
			}
		}
		return parsed, nil
	}
	functions[escapeFunction] = func(value any) string {
		if value == nil {
			return ""
		}
		return t.Escape(fmt.Sprint(value))
	}
	parsed, err := template.New("template").Funcs(functions).Parse(t.Text)
	if err != nil {
		return nil, err
	}
	if t.Strict {
		parsed.Option("missingkey=error")
	}
	for _, defined := range parsed.Templates() {
		walk(defined.Root, countSteps)
		if t.Escape != nil {
			walk(defined.Root, escapeValues)
		}
	}
	return parsed, nil
}

// walk visits list and each list below it.
func walk(list *parse.ListNode, visit func(*parse.ListNode)) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		}
		walk(branch.List, visit)
		walk(branch.ElseList, visit)
	}
	visit(list)
}

// countSteps puts an empty write before every node, so that even a silent loop passes through Write.
func countSteps(list *parse.ListNode) {
	counted := []parse.Node{&parse.TextNode{NodeType: parse.NodeText}}
	for _, node := range list.Nodes {
		counted = append(counted, node, &parse.TextNode{NodeType: parse.NodeText})
	}
	list.Nodes = counted
}

const escapeFunction = "_escape"

var encoder = regexp.MustCompile(`^(quote|toJSON|(to|mustTo)(Pretty|Raw)?Json)$`)

func escapeValues(list *parse.ListNode) {
	for _, node := range list.Nodes {
		action, prints := node.(*parse.ActionNode)
		if !prints || len(action.Pipe.Decl) > 0 {
			continue
		}
		if last := action.Pipe.Cmds[len(action.Pipe.Cmds)-1]; !encoder.MatchString(last.Args[0].String()) {
			action.Pipe.Cmds = append(action.Pipe.Cmds, &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier(escapeFunction)}})
		}
	}
}
