package chaos

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// Check is one of the promises that a run tests.
type Check string

// The checks, each by the name of its breach.
const (
	Grant     Check = "call without a grant"
	Ready     Check = "Ready lies"
	Twin      Check = "differs from a run without faults"
	Orphan    Check = "orphan"
	Finalizer Check = "stuck finalizer"
	Decision  Check = "lost Decision"
	Secret    Check = "secret in Temporal"
	Crash     Check = "crash"
	// Harness says that the run itself went wrong, and so proves nothing.
	Harness Check = "incomplete run"
)

// Finding is one breach.
type Finding struct {
	Check Check
	Text  string
}

func (f Finding) String() string { return string(f.Check) + ": " + f.Text }

type findings []Finding

func (f *findings) add(check Check, format string, args ...any) {
	if found := (Finding{check, fmt.Sprintf(format, args...)}); !slices.Contains(*f, found) {
		*f = append(*f, found)
	}
}

// Tally counts what a run has done.
type Tally struct {
	// Faults holds those that struck, by sort and part.
	Faults                    map[string]int
	Edits, Deletes, Decisions int
	// Passed counts the calls that the gateway let through, and Barred those that had to be refused and were.
	Passed, Barred int
	// Verdicts counts, by kind, the Ready conditions that were held against the outside systems as they were written.
	Verdicts map[string]int
	// Unchecked counts those for which a system gave no answer in time.
	Unchecked int
	// Compared counts the things that were held against the twin's.
	Compared int
	// Storm is how long the faults took, and Recovery how long it then took to equal the twin.
	Storm, Recovery time.Duration
}

// Struck returns the number of faults that hit a process or a request.
func (t Tally) Struck() int { return sum(t.Faults) }

func sum(counts map[string]int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

func listed(counts map[string]int) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		items = append(items, fmt.Sprint(counts[name], " ", name))
	}
	return strings.Join(items, ", ")
}

// Result is how a run went.
type Result struct {
	Seed uint64
	Tally
	Findings []Finding
	// Schedule holds the faults, the moves and the findings, as they happened.
	Schedule []string
}

// String gives the figures and, after a failure, the schedule and the findings.
func (r Result) String() string {
	var text strings.Builder
	outcome := "passed"
	if len(r.Findings) > 0 {
		outcome = "FAILED"
		fmt.Fprintf(&text, "The schedule of seed %d:\n  %s\n", r.Seed, strings.Join(r.Schedule, "\n  "))
	}
	fmt.Fprintf(&text, "Seed %d %s: %d faults in %.0f s, then %.0f s for the twin\n", r.Seed, outcome, r.Struck(), r.Storm.Seconds(), r.Recovery.Seconds())
	fmt.Fprintf(&text, "  faults:  %s\n", listed(r.Faults))
	fmt.Fprintf(&text, "  moves:   %d edits, %d deletes, %d Decisions\n", r.Edits, r.Deletes, r.Decisions)
	fmt.Fprintf(&text, "  calls:   %d passed, %d had to be refused and were\n", r.Passed, r.Barred)
	fmt.Fprintf(&text, "  Ready:   %d checked (%s), %d could not be\n", sum(r.Verdicts), listed(r.Verdicts), r.Unchecked)
	fmt.Fprintf(&text, "  twin:    %d things compared\n", r.Compared)
	for _, found := range r.Findings {
		fmt.Fprintf(&text, "  - %s\n", found)
	}
	return text.String()
}

// journal collects a Result from all of a run's goroutines.
type journal struct {
	began time.Time
	// out takes the schedule as it happens, and each write that passes a proxy.
	out io.Writer

	mu     sync.Mutex
	result Result
}

func (j *journal) stamp(format string, args ...any) string {
	line := fmt.Sprintf("%6.2f ", time.Since(j.began).Seconds()) + fmt.Sprintf(format, args...)
	fmt.Fprintln(j.out, time.Now().UTC().Format("15:04:05.000"), line)
	return line
}

func (j *journal) trace(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stamp("    "+format, args...)
}

func (j *journal) note(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.result.Schedule = append(j.result.Schedule, j.stamp(format, args...))
}

func (j *journal) find(check Check, format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if found := (Finding{check, fmt.Sprintf(format, args...)}); !slices.Contains(j.result.Findings, found) {
		j.result.Findings, j.result.Schedule = append(j.result.Findings, found), append(j.result.Schedule, j.stamp("!! %s", found))
	}
}

func (j *journal) findAll(all findings) {
	for _, found := range all {
		j.find(found.Check, "%s", found.Text)
	}
}

func (j *journal) count(change func(*Tally)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change(&j.result.Tally)
}

func (j *journal) tally() Tally { return j.soFar().Tally }

func (j *journal) soFar() Result {
	j.mu.Lock()
	defer j.mu.Unlock()
	result := j.result
	result.Faults, result.Verdicts = maps.Clone(result.Faults), maps.Clone(result.Verdicts)
	result.Findings, result.Schedule = slices.Clone(result.Findings), slices.Clone(result.Schedule)
	return result
}
