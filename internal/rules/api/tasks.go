package api

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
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
	// Revoked is true if a Revocation was in force when the pass began.
	Revoked bool `json:"revoked,omitempty"`
	// Partners are the other installations to visit. Their tasks leave out the Request.
	Partners []PartnerTask `json:"partners,omitempty"`
	// Spread is true if the Rover exposes something and has several Stops, of which none may hold up another.
	Spread bool `json:"spread,omitempty"`
	// SignsIn is true if Secrets for upstreams are wanted, or may be left.
	SignsIn bool `json:"signsIn,omitempty"`
	// Timed is true if the Rover's secret had an expiry, whose clock must hear of any change.
	Timed bool `json:"timed,omitempty"`
}

// Stop is one zone of an Itinerary.
type Stop struct {
	Zone string `json:"zone"`
	// Keycloak is true if a client is wanted there, or may be left there.
	Keycloak bool `json:"keycloak,omitempty"`
	// Credentials is true if a client is wanted there.
	Credentials bool `json:"credentials,omitempty"`
	// Broker is true if streams or consumers are wanted there, or may be left there.
	Broker bool `json:"broker,omitempty"`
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
	// Overtaken is true if a planned grant was left out, as its Approval, route or consumer is not there.
	Overtaken bool `json:"overtaken,omitempty"`
}

// Written names the zones whose Kong holds a Rover's routes, while others may not.
type Written struct {
	Request object.Request `json:"request"`
	Zones   []string       `json:"zones"`
}

// RoverOutcome says that an Itinerary has been carried out.
type RoverOutcome struct {
	Request    object.Request `json:"request"`
	Generation int64          `json:"generation"`
	// Revoked is the Itinerary's.
	Revoked bool `json:"revoked,omitempty"`
	// Obstacle is why the client could not be made.
	Obstacle *object.Verdict `json:"obstacle,omitempty"`
	// FailedSignIns is SignInOutcome.Failed.
	FailedSignIns map[string]object.Verdict `json:"failedSignIns,omitempty"`
	// Secret is nil unless Keycloak holds what the credentials Secret does.
	Secret *roverv1.SecretStatus `json:"secret,omitempty"`
}

// ZonePlan says what one pass over a Zone does.
type ZonePlan struct {
	Request    object.Request `json:"request"`
	Generation int64          `json:"generation"`
	// SetUp and TearDown are both false if the Zone is gone.
	SetUp      bool `json:"setUp,omitempty"`
	TearDown   bool `json:"tearDown,omitempty"`
	BestEffort bool `json:"bestEffort,omitempty"`
	// ManagedRoutes is true if the Zone has routes of its own, or some may be left.
	ManagedRoutes bool `json:"managedRoutes,omitempty"`
}

// RealmFacts is what a zone's Keycloak said about its realm.
type RealmFacts struct {
	Plan      ZonePlan `json:"plan"`
	Name      string   `json:"name"`
	AdminURL  string   `json:"adminUrl"`
	IssuerURL string   `json:"issuerUrl"`
	// Keys are public ones.
	Keys []identityv1.SigningKey `json:"keys"`
	// SecretRotation is true if the Zone asks for two secrets a client, and the server has the feature.
	SecretRotation bool `json:"secretRotation,omitempty"`
	// TakenOver is true if somebody else made the realm.
	TakenOver bool `json:"takenOver,omitempty"`
}

// Drift lists the objects whose share of one zone's outside systems differs from their records.
type Drift struct {
	Zone   object.Request `json:"zone"`
	Owners []object.Ref   `json:"owners,omitempty"`
	// Began is when the comparison began.
	Began time.Time `json:"began,omitzero"`
}

// Predates reports whether o may have become ready during the comparison, which then saw it half done.
func (d Drift) Predates(o object.Reconciled) bool {
	ready := meta.FindStatusCondition(o.CommonStatus().Conditions, common.Ready)
	// A condition's time has no fraction of a second.
	return !d.Began.IsZero() && ready != nil && ready.Status == metav1.ConditionTrue && !ready.LastTransitionTime.Time.Before(d.Began.Truncate(time.Second))
}

// MaxDriftOwners keeps a Drift inside Temporal's payload limit. The next sweep finds the rest.
const MaxDriftOwners = 500
