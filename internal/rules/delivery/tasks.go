package delivery

import (
	"time"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// The types in this file pass between workflows and activities, so they stand in histories.

// TargetWork says what one pass over a Target has to do.
type TargetWork struct {
	// Unrendered names the records of the release charts that are missing.
	Unrendered []string `json:"unrendered,omitempty"`
	// Publish is true if the bootstrap chart is out of date, or old ones are to be deleted.
	Publish bool `json:"publish,omitempty"`
	// Retire is true if the Target is going, and BestEffort if a silent registry is then to be passed over.
	Retire     bool `json:"retire,omitempty"`
	BestEffort bool `json:"bestEffort,omitempty"`
}

// Render asks for one of a Target's release charts, by the name of its record.
type Render struct {
	TargetTask
	Chart string `json:"chart"`
}

// Obstacle says why a release chart could not be rendered.
type Obstacle struct {
	Chart string `json:"chart"`
	Cause string `json:"cause"`
}

// TargetTask asks for a Target to be planned, published or reported on, in spite of obstacles.
type TargetTask struct {
	Request   object.Request `json:"request"`
	Obstacles []Obstacle     `json:"obstacles,omitempty"`
	// Retired is true once the pass has seen to a deleted Target's charts.
	Retired bool `json:"retired,omitempty"`
}

// RolloutState is how a Rollout stands after a pass. It is also the answer to the query "state".
type RolloutState struct {
	Phase     deliveryv1.Phase `json:"phase,omitempty"`
	Message   string           `json:"message,omitempty"`
	Candidate string           `json:"candidate,omitempty"`
	Stage     string           `json:"stage,omitempty"`
	// Due is how long until a timeout or a soak ends, if one is running.
	Due time.Duration `json:"due,omitempty"`
	// Awaited are some of the Targets in flight whose clusters have to be asked.
	Awaited []object.Ref `json:"awaited,omitempty"`
}
