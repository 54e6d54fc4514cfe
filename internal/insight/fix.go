package insight

import (
	"regexp"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+:,./=-]*$`)

// shell returns the command line that runs words.
func shell(words ...string) string {
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// kubectl returns a command on one object. It names the group, as other projects have Clusters and Gateways too.
func kubectl(verb string, ref object.Ref, more ...string) string {
	kind := strings.ToLower(ref.Kind)
	if o, err := scheme.New(ref.Kind); err == nil && strings.HasSuffix(scheme.GroupVersionKind(o).Group, groupSuffix) {
		kind += "." + scheme.GroupVersionKind(o).Group
	}
	return shell(slices.Concat([]string{"kubectl", verb, kind + "/" + ref.Name}, namespaceFlag(ref), more)...)
}

func namespaceFlag(ref object.Ref) []string {
	if ref.Namespace == "" {
		return nil
	}
	return []string{"-n", ref.Namespace}
}

func edit(ref object.Ref) string { return kubectl("edit", ref) }

func whyCommand(ref object.Ref) string {
	return shell(append([]string{"windlass", "why", strings.ToLower(ref.Kind) + "/" + ref.Name}, namespaceFlag(ref)...)...)
}

// lastResort is for a root cause of which nothing is known but its message.
func lastResort(n *Node) []Fix {
	name := n.subject.Kind + " " + n.subject.Name
	advice, helps := map[State]string{
		Invalid: "Correct " + name,
		Blocked: "Remove the obstacle, or change " + name,
		Denied:  "Have the rule changed, or change " + name,
		Failing: "Windlass keeps trying. Mend what it calls, or correct the settings in " + name,
	}[n.State]
	if !helps {
		return nil
	}
	return []Fix{{Advice: advice, Command: edit(n.subject)}}
}
