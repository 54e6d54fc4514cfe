package api

import (
	"time"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

// The types in this file pass between workflows and activities, so they stand in histories.
// They hold references only: activities read the records.

// DriftWorkflow is the type of the workflow that sweeps Kong and Keycloak, and DriftSchedule starts it.
const (
	DriftWorkflow = "Drift"
	DriftSchedule = "windlass-drift"
)

// Itinerary lists the zones that one pass over a Rover visits.
type Itinerary struct {
	Request    object.Request `json:"request"`
	Generation int64          `json:"generation"`
	Stops      []Stop         `json:"stops,omitempty"`
}

// Stop is one zone of an Itinerary.
type Stop struct {
	Zone string `json:"zone"`
	// Keycloak is true if a client is wanted there, or may be left there.
	Keycloak bool `json:"keycloak,omitempty"`
	// Credentials is true if a client is wanted there.
	Credentials bool `json:"credentials,omitempty"`
	// BestEffort is true if a system that does not answer is to be passed over.
	BestEffort bool `json:"bestEffort,omitempty"`
}

// ZoneTask asks for an object's share of one zone's Kong or Keycloak to be brought in line.
type ZoneTask struct {
	object.Request
	Zone string `json:"zone"`
	// Settled names the earlier Kong writes that have had time to reach every Kong worker.
	Settled []string `json:"settled,omitempty"`
}

// Progress says what a Kong step left undone.
type Progress struct {
	// Settling names the writes that need Delay to reach every Kong worker before the rest is safe.
	Settling []string      `json:"settling,omitempty"`
	Delay    time.Duration `json:"delay,omitempty"`
	// Overtaken is true if an Approval no longer backs a planned grant.
	Overtaken bool `json:"overtaken,omitempty"`
}

// RoverOutcome says that an Itinerary has been carried out.
type RoverOutcome struct {
	Request    object.Request `json:"request"`
	Generation int64          `json:"generation"`
	// Obstacle is why the client could not be made.
	Obstacle *object.Verdict `json:"obstacle,omitempty"`
}

// ZonePlan says what one pass over a Zone does.
type ZonePlan struct {
	Request    object.Request `json:"request"`
	Generation int64          `json:"generation"`
	// SetUp and TearDown are both false if the Zone is gone.
	SetUp      bool `json:"setUp,omitempty"`
	TearDown   bool `json:"tearDown,omitempty"`
	BestEffort bool `json:"bestEffort,omitempty"`
}

// RealmFacts is what a zone's Keycloak said about its realm.
type RealmFacts struct {
	Plan      ZonePlan `json:"plan"`
	Name      string   `json:"name"`
	AdminURL  string   `json:"adminUrl"`
	IssuerURL string   `json:"issuerUrl"`
	PublicKey string   `json:"publicKey"`
}

// Drift lists the objects whose share of one zone's outside systems differs from their records.
type Drift struct {
	Zone   object.Request `json:"zone"`
	Owners []object.Ref   `json:"owners,omitempty"`
}

// MaxDriftOwners keeps a Drift inside Temporal's payload limit. The next sweep finds the rest.
const MaxDriftOwners = 500
