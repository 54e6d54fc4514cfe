// Package attempts words what an object says while a step keeps failing, and reads it back.
// That is all that somebody who cannot reach Temporal learns of the retries.
package attempts

import (
	"regexp"
	"strconv"
	"time"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// MaxBackoff is the longest pause between two attempts at a step.
const MaxBackoff = 10 * time.Second

// Failure is a step that has failed, and will be tried again.
type Failure struct {
	Doing, Cause string
	// Count is the number of failed attempts.
	Count int
}

// Verdict states the failure.
func (f Failure) Verdict() object.Verdict {
	const maxCause = 1800 // The end must survive a condition's limit.
	count := ""
	if f.Count > 1 {
		count = " after " + strconv.Itoa(f.Count) + " attempts"
	}
	return object.Because(common.ReasonError, "%s: %s; retrying%s", f.Doing, object.Shorten(f.Cause, maxCause), count)
}

var wording = regexp.MustCompile(`(?s)^([^:]+): (.*); retrying(?: after (\d{1,9}) attempts)?$`)

// Parse is the inverse of Verdict.
func Parse(message string) (Failure, bool) {
	parts := wording.FindStringSubmatch(message)
	if parts == nil {
		return Failure{}, false
	}
	count, _ := strconv.Atoi(parts[3]) // None stands for the first.
	return Failure{Doing: parts[1], Cause: parts[2], Count: max(count, 1)}, true
}
