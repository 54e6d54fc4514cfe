package repository

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

func unifiedDiff(name string, old, wanted []byte) string {
	lines := func(data []byte) []string { return slices.Collect(strings.Lines(string(unixLines(data)))) }
	// It writes to memory, and so cannot fail.
	diff, _ := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{A: lines(old), B: lines(wanted), FromFile: "a/" + name, ToFile: "b/" + name, Context: 3})
	return diff
}

// hideRemoved masks the removed lines that may hold a credential, or all of them. A file that someone else wrote,
// such as openCenter's main.tf, can have one in clear.
func hideRemoved(diff string, credentials []cluster.Credential, all bool) string {
	lines := strings.SplitAfter(diff, "\n")
	for i, line := range lines {
		// The first line names the file.
		if i == 0 || !strings.HasPrefix(line, "-") {
			continue
		}
		known := slices.ContainsFunc(credentials, func(c cluster.Credential) bool { return strings.Contains(line, string(c.Value)) })
		if all || known || cluster.NamesCredential(line) {
			lines[i] = "-" + cluster.Hidden + "\n"
		}
	}
	return strings.Join(lines, "")
}

// fieldDiff names the fields in which two YAML documents differ, and shows no value.
func fieldDiff(old, wanted []byte) string {
	before, after := leaves(old), leaves(wanted)
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if value, was := before[name]; !was {
			lines = append(lines, "+ "+name+"\n")
		} else if value != after[name] {
			lines = append(lines, "~ "+name+"\n")
		}
		delete(before, name)
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		lines = append(lines, "- "+name+"\n")
	}
	return strings.Join(lines, "")
}

// leaves maps the path of each value in a document to the value and its type.
func leaves(document []byte) map[string]string {
	found := map[string]string{}
	var visit func(name string, node *yaml.Node)
	visit = func(name string, node *yaml.Node) {
		if len(node.Content) == 0 {
			found[strings.TrimPrefix(name, ".")] = node.Tag + node.Value
		}
		for i, child := range node.Content {
			if node.Kind == yaml.SequenceNode {
				visit(fmt.Sprintf("%s[%d]", name, i), child)
			} else if i%2 == 1 {
				visit(name+"."+node.Content[i-1].Value, child)
			}
		}
	}
	var root yaml.Node
	if yaml.Unmarshal(document, &root) == nil && len(root.Content) > 0 {
		visit("", root.Content[0])
	}
	return found
}
