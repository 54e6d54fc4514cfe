package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"
)

// runbook is a page of the manual whose commands a test runs.
type runbook struct {
	w *world
	// dir is where the commands run, and keeps their files from one section to the next.
	dir      string
	sections map[string]string
}

// runbook reads docs/<page>. replacements are pairs of the page's words and the test's, tried in order.
// After them the word prod becomes the world's environment, also as the start of a namespace.
func (w *world) runbook(page string, replacements ...string) *runbook {
	w.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
	require.NoError(w, err)
	r := &runbook{w: w, dir: w.TempDir(), sections: map[string]string{}}
	own, environment := strings.NewReplacer(replacements...), regexp.MustCompile(`\bprod\b`)
	var heading, fence string
	for line := range strings.Lines(string(text)) {
		switch trimmed := strings.TrimSpace(line); {
		case fence == "" && strings.HasPrefix(trimmed, "```"):
			fence = trimmed
		case trimmed == "```":
			fence = ""
		case fence == "```sh":
			r.sections[heading] += environment.ReplaceAllLiteralString(own.Replace(line), w.name)
		case fence == "" && strings.HasPrefix(line, "#"):
			heading = strings.TrimLeft(trimmed, "# ")
		}
	}
	return r
}

// try runs the sh blocks between a heading and the next as one script, which stops at the first command
// that fails. It returns the output and the exit code.
func (r *runbook) try(heading string) (string, int) {
	r.w.Helper()
	require.Contains(r.w, r.sections, heading, "the page has no sh block under this heading")
	return r.w.shell("", "sh", "-ec", "cd \"$0\"\n"+r.sections[heading], r.dir)
}

// run is try for commands that must succeed.
func (r *runbook) run(heading string) string {
	r.w.Helper()
	output, code := r.try(heading)
	require.Zero(r.w, code, "%s\n%s", r.sections[heading], output)
	return output
}

// in returns the runbook for a subtest's world.
func (r runbook) in(w *world) *runbook {
	r.w = w
	return &r
}
