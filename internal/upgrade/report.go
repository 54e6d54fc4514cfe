package upgrade

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/outside"
)

// Report is the outcome of a check.
type Report struct {
	Workflows Replay          `json:"workflows"`
	Writes    []outside.Write `json:"writes"`
	// Unchecked says what could not be read, and why.
	Unchecked []string `json:"unchecked,omitempty"`
	// Notes say what no check covers.
	Notes []string `json:"notes,omitempty"`
}

// Verdict returns why the upgrade should not go ahead, or nil. refused are the sorts of write that count against it.
func (r Report) Verdict(refused []string) error {
	var reasons []string
	if count := len(r.Workflows.Failures); count > 0 {
		reasons = append(reasons, fmt.Sprintf("%d of the open workflows cannot go on with this version", count))
	}
	if i := slices.IndexFunc(r.Writes, func(w outside.Write) bool { return slices.Contains(refused, string(w.Action)) }); i >= 0 {
		reasons = append(reasons, "it would "+r.Writes[i].String()+", which --fail-on forbids")
	}
	if len(r.Unchecked) > 0 {
		reasons = append(reasons, "not all could be checked")
	}
	if len(reasons) == 0 {
		return nil
	}
	return errors.New("the upgrade check failed: " + strings.Join(reasons, "; "))
}

// String is the report for a terminal. Names in it come from outside systems, so whatever would steer one is spelled out.
func (r Report) String() string {
	var text strings.Builder
	item := func(line string) {
		quoted := strconv.QuoteToGraphic(line)
		text.WriteString("  " + strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`) + "\n")
	}
	fmt.Fprintf(&text, "Open workflows that replay: %d of %d\n", r.Workflows.Replayed, r.Workflows.Open)
	for _, failure := range r.Workflows.Failures {
		item(failure.Workflow + " (" + failure.Type + "): " + failure.Cause)
	}
	fmt.Fprintf(&text, "Writes that this version would make: %d\n", len(r.Writes))
	for _, write := range r.Writes {
		item(write.String())
	}
	if len(r.Unchecked) > 0 {
		text.WriteString("Not checked:\n")
	}
	for _, cause := range r.Unchecked {
		item(cause)
	}
	for _, note := range r.Notes {
		text.WriteString(note + "\n")
	}
	return text.String()
}
