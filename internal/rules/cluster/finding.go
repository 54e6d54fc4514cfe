package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Severity says how much a finding matters. Only an error makes a file invalid.
type Severity string

// The severities. A note is about something harmless, such as a field that has no effect.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Category is the part of the file, or of the world, that a finding is about.
type Category string

// The categories.
const (
	CategorySchema       Category = "schema"
	CategoryProvider     Category = "provider"
	CategoryGitOps       Category = "gitops"
	CategoryServices     Category = "services"
	CategoryConnectivity Category = "connectivity"
)

// Finding is one thing to say about a cluster file. It never holds a credential.
type Finding struct {
	Severity   Severity `json:"severity"`
	Category   Category `json:"category"`
	Path       string   `json:"path,omitempty"`
	Line       int      `json:"line,omitempty"`
	Message    string   `json:"message"`
	Suggestion string   `json:"suggestion,omitempty"`
	// Pending marks an error about something that is still to be supplied, as opposed to something wrong.
	Pending bool `json:"pending,omitempty"`
}

func (f Finding) String() string {
	text := f.Message
	if f.Path != "" {
		text = f.Path + ": " + text
	}
	if f.Line > 0 {
		text = fmt.Sprintf("line %d: %s", f.Line, text)
	}
	if f.Suggestion != "" {
		text += "; " + f.Suggestion
	}
	return text
}

// Findings is everything there is to say about a cluster file.
type Findings []Finding

// Of returns the findings of one severity.
func (all Findings) Of(severity Severity) Findings {
	return slices.DeleteFunc(slices.Clone(all), func(f Finding) bool { return f.Severity != severity })
}

// Err returns the errors as one, a line each, or nil if there are none.
func (all Findings) Err() error {
	var lines []string
	for _, f := range all.Of(Error) {
		lines = append(lines, f.String())
	}
	if len(lines) == 0 {
		return nil
	}
	return errors.New(strings.Join(lines, "\n"))
}

// Report collects findings under its current category.
type Report struct {
	Category Category
	Findings Findings

	failed map[string]bool
}

// Fail records an error.
func (r *Report) Fail(path, message, suggestion string) { r.add(Error, path, 0, message, suggestion) }

// Warn records something that is accepted, but probably not what the author wants.
func (r *Report) Warn(path, message, suggestion string) { r.add(Warning, path, 0, message, suggestion) }

// Note records something harmless.
func (r *Report) Note(path, message, suggestion string) { r.add(Note, path, 0, message, suggestion) }

// lack records an error about something that is still to be supplied.
func (r *Report) lack(path, message, suggestion string) {
	count := len(r.Findings)
	if r.Fail(path, message, suggestion); len(r.Findings) > count {
		r.Findings[count].Pending = true
	}
}

// add leaves out whatever follows from an error that the path has already.
func (r *Report) add(severity Severity, path string, line int, message, suggestion string) {
	if r.failed[path] {
		return
	}
	if r.failed == nil {
		r.failed = map[string]bool{}
	}
	r.failed[path] = severity == Error && path != ""
	r.Findings = append(r.Findings, Finding{Severity: severity, Category: r.Category, Path: path, Line: line, Message: message, Suggestion: suggestion})
}

// Locate gives each finding the line of its path, or of the nearest block that the file has, and sorts by it.
func (c *Config) Locate(findings Findings) Findings {
	for i, f := range findings {
		findings[i].Line = cmp.Or(f.Line, lineOf(c.document, f.Path))
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return findings
}

// DidYouMean suggests the candidate that word is most likely a misspelling of. It is empty if none is near.
func DidYouMean(word string, candidates []string) string {
	best, least := "", min(len(word)/3, 2)+1
	for _, candidate := range candidates {
		if max(len(word)-len(candidate), len(candidate)-len(word)) >= least {
			continue
		}
		if d := distance(strings.ToLower(word), strings.ToLower(candidate)); d < least {
			best, least = "did you mean "+candidate+"?", d
		}
	}
	return best
}

// distance is Levenshtein's.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
