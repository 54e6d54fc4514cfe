package convert

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/internal/source"
)

// A variable is replaced after parsing, so that its value stays one value whatever it holds. Until then its
// braces, which would end a flow mapping, are disguised as characters for private use.
const disguisedOpen, disguisedClose = "\ue000", "\ue001"

var (
	variable = regexp.MustCompile(`\$[{` + disguisedOpen + `]([A-Za-z_][A-Za-z0-9_]*)[}` + disguisedClose + `]`)
	unmask   = strings.NewReplacer(disguisedOpen, "{", disguisedClose, "}").Replace
)

func disguise(text []byte) []byte {
	return variable.ReplaceAll(text, []byte("$$"+disguisedOpen+"${1}"+disguisedClose))
}

// expand replaces the variables in a document, and names those that are not set.
func (in Input) expand(root *yaml.Node) (found bool, unset source.Problems) {
	reported := map[string]bool{}
	walk(root, func(node *yaml.Node) {
		node.Value = variable.ReplaceAllStringFunc(node.Value, func(written string) string {
			if in.Variables == nil {
				return unmask(written)
			}
			name := variable.FindStringSubmatch(written)[1]
			value, isSet := in.Variables(name)
			if !isSet && !reported[name] {
				unset = append(unset, source.Problem{Line: node.Line, Detail: "the variable " + name + " is not set; export it"})
			}
			found, reported[name] = true, true
			return value
		})
	})
	return found, unset
}
