package credentials

import (
	"time"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// The types in this file pass between workflows and activities, so they hold no secret.

// ClockKind is the type of the workflow that keeps the time for the secrets of the Rover of the same name.
const ClockKind = "ClientSecret"

// Issue says how a Rover's Keyring stands.
type Issue struct {
	Status roverv1.SecretStatus `json:"status,omitzero"`
	// Staged is true while a new secret waits for Keycloak.
	Staged bool `json:"staged,omitempty"`
	// Obstacle is why the Rover has no secret that works, or not the one it asks for.
	Obstacle *object.Verdict `json:"obstacle,omitempty"`
}

// Timetable says what is due for a Keyring. It is the answer to the clock workflow's state query.
type Timetable struct {
	Phase             Phase     `json:"phase,omitempty"`
	ExpiresAt         time.Time `json:"expiresAt,omitzero"`
	PreviousExpiresAt time.Time `json:"previousExpiresAt,omitzero"`
	RenewAt           time.Time `json:"renewAt,omitzero"`
	// Overdue is the latest of those moments that has come and that the Keyring does not show.
	Overdue time.Time `json:"overdue,omitzero"`
	// Wait is the time until the next moment or reminder, or 0. One clock, the activity's, measures it.
	Wait time.Duration `json:"wait,omitempty"`
}

// Phase is where a Keyring is in its life. It is empty for one that time does not change.
type Phase string

// The phases.
const (
	PhaseValid    Phase = "Valid"
	PhaseRotating Phase = "Rotating"
	PhaseGrace    Phase = "Grace"
	PhaseExpired  Phase = "Expired"
)

// TeamPlan lists the zones whose Keycloak should hold a Team's client, or may still hold it.
type TeamPlan struct {
	Request    object.Request `json:"request"`
	Generation int64          `json:"generation,omitempty"`
	Zones      []string       `json:"zones,omitempty"`
	BestEffort bool           `json:"bestEffort,omitempty"`
	// Obstacle is why the Team can have no token.
	Obstacle *object.Verdict `json:"obstacle,omitempty"`
}
