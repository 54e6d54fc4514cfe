// Package discovery holds the rules that turn what a Registry holds into Components and ComponentVersions.
package discovery

import (
	"fmt"
	"io"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// Domain names the task queue.
	Domain = "discovery"
	// ScanWorkflow is what a Registry's Schedule starts.
	ScanWorkflow = "Scan"
	// ScanSignal asks a Registry's workflow for a scan. Unlike a change, it interrupts nothing.
	ScanSignal = "scan"
)

// The limits of a scan.
const (
	// MaxDocumentBytes holds for a manifest, a descriptor and a Chart.yaml.
	MaxDocumentBytes = 1 << 20
	MaxArchiveBytes  = 20 << 20
	MaxUnpackedBytes = 100 << 20
	MaxIndexBytes    = 32 << 20
	// MaxListed holds for a Registry's repositories, and for its tags or files.
	MaxListed = 50000

	maxResources = 500
	maxBlobs     = 64
	maxProblems  = 50
)

// Ask is the payload of ScanSignal.
type Ask struct {
	// Repository has changed. Without it, everything is scanned.
	Repository string `json:"repository,omitempty"`
}

// Task is one pass over a Registry.
type Task struct {
	Request object.Request `json:"request"`
	// Whole asks for everything to be scanned.
	Whole bool `json:"whole,omitempty"`
	// Repositories have been reported by the webhook.
	Repositories []string `json:"repositories,omitempty"`
}

// Plan says what is left of a pass once the Schedule is in order.
type Plan struct {
	Leaving bool `json:"leaving,omitempty"`
	// Scheduled is true if the Registry has a Schedule.
	Scheduled bool `json:"scheduled,omitempty"`
	// Scan is nil if there is nothing to scan.
	Scan *Task `json:"scan,omitempty"`
}

// ScheduleID is the id of a Registry's Schedule.
func ScheduleID(registry object.Ref) string {
	return "scan/" + registry.Namespace + "/" + registry.Name
}

// TooLarge is the error for something past a limit in bytes.
func TooLarge(what string, limit int64) error {
	return fmt.Errorf("%s is larger than the limit of %d MiB", what, limit>>20)
}

// ReadLimited reads everything, but gives up as soon as that is more than limit.
func ReadLimited(r io.Reader, what string, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, TooLarge(what, limit)
	}
	return data, err
}
