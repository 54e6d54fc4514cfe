package insight

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
)

// String says how often a call has failed, and when it is made again.
func (r Retry) String() string {
	text := fmt.Sprintf("%d attempts have failed", r.Attempts)
	if r.Attempts == 1 {
		text = "1 attempt has failed"
	}
	if r.AtLeast {
		text = "At least " + text
	}
	switch wait := time.Until(r.Next); {
	case r.Next.IsZero() && r.WithinSeconds > 0:
		return fmt.Sprintf("%s; the next comes within %ds.", text, r.WithinSeconds)
	case r.Next.IsZero():
		return text + "."
	case wait < time.Second:
		return text + "; the next is due now."
	default:
		return text + "; the next comes in " + duration.HumanDuration(wait) + "."
	}
}

// Write writes the explanation for a terminal.
func (e *Explanation) Write(to io.Writer) error {
	var text strings.Builder
	e.Tree.write(&text, "", "", "")
	if len(e.Fixes) > 0 {
		text.WriteString("\nWhat to do\n")
	}
	for _, fix := range e.Fixes {
		fmt.Fprintf(&text, "  %s:\n    %s\n", Printable(fix.Advice), Printable(fix.Command))
	}
	return writeEnding(to, text.String(), e.Notes, e.TemporalURL)
}

// write names a namespace only where it differs from the one above.
func (n *Node) write(to *strings.Builder, branch, trunk, namespace string) {
	headline := n.Title
	if n.Object.Namespace != "" && n.Object.Namespace != namespace {
		namespace = n.Object.Namespace
		headline += " in " + namespace
	}
	if headline += ": " + string(n.State); !n.Since.IsZero() && n.State != Ready {
		headline += " for " + duration.HumanDuration(max(time.Since(n.Since), 0))
	}
	to.WriteString(branch + Printable(headline) + "\n")

	lines, margin := append(strings.Split(n.Message, "\n"), n.Details...), "   "
	if n.Retry != nil {
		lines = append(lines, n.Retry.String())
	}
	if len(n.Causes) > 0 {
		margin = "│  "
	}
	for _, line := range lines {
		if line != "" {
			to.WriteString(trunk + margin + Printable(line) + "\n")
		}
	}
	for i, cause := range n.Causes {
		if i < len(n.Causes)-1 {
			cause.write(to, trunk+"├─ ", trunk+"│  ", namespace)
		} else {
			cause.write(to, trunk+"└─ ", trunk+"   ", namespace)
		}
	}
}

// Write writes the timeline for a terminal.
func (t *Timeline) Write(to io.Writer) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "TIME\tTYPE\tBY\tWHAT")
	for _, entry := range t.Entries {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", stamp(entry.At), entry.Type, cmp.Or(Printable(entry.By), "-"), Printable(entry.Message))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return writeEnding(to, text.String(), t.Notes, t.TemporalURL)
}

func writeEnding(to io.Writer, text string, notes []string, link string) error {
	if len(notes) > 0 || link != "" {
		text += "\n"
	}
	for _, note := range notes {
		text += "Note: " + Printable(note) + "\n"
	}
	if link != "" {
		text += "Temporal: " + Printable(link) + "\n"
	}
	_, err := io.WriteString(to, text)
	return err
}
