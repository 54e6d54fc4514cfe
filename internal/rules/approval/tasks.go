package approval

import (
	"time"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Signal is one DecideSignal on its way to becoming a Decision.
type Signal struct {
	Request object.Request `json:"request"`
	// Decision is the name to store it under, the same on every attempt.
	Decision string `json:"decision"`
	Payload  string `json:"payload"`
}

// Standing is an Approval after all its Decisions are applied.
type Standing struct {
	// Summary is nil if the Approval is gone.
	Summary *Summary `json:"summary,omitempty"`
	// Open is true while the workflow should wait for signals.
	Open bool `json:"open,omitempty"`
	// DueIn is the time until the clock moves the Approval or a reminder is due, or zero.
	DueIn time.Duration `json:"dueIn,omitempty"`
}

// State is the answer to StateQuery.
type State struct {
	*Summary
	// RefusedSignals says why the latest refused signals were refused, oldest first.
	RefusedSignals []string `json:"refusedSignals,omitempty"`
}
