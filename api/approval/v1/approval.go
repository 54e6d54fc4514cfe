package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// Approval is a request and, once allowed, the standing grant. It lives in the decider's namespace and
// outlives what it is about. Only Windlass writes it: create a Decision to move it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.spec.state`
// +kubebuilder:printcolumn:name="Request",type=string,JSONPath=`.spec.requested.state`
// +kubebuilder:printcolumn:name="Requester",type=string,JSONPath=`.spec.requester.teamName`
// +kubebuilder:printcolumn:name="Application",type=string,JSONPath=`.spec.requester.application`
// +kubebuilder:printcolumn:name="Resource",type=string,JSONPath=`.spec.requested.terms.resource`
// +kubebuilder:printcolumn:name="Strategy",type=string,JSONPath=`.spec.strategy`
// +kubebuilder:printcolumn:name="Revision",type=integer,JSONPath=`.spec.requested.revision`,priority=1
// +kubebuilder:printcolumn:name="Scopes",type=string,JSONPath=`.spec.requested.terms.scopes`,priority=1
// +kubebuilder:printcolumn:name="Expires",type=string,JSONPath=`.spec.expiresAt`,priority=1
// +kubebuilder:printcolumn:name="Withdrawn",type=boolean,JSONPath=`.spec.withdrawn`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Approval struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ApprovalSpec `json:"spec"`
}

// ApprovalList is a list of Approval objects.
//
// +kubebuilder:object:root=true
type ApprovalList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Approval `json:"items"`
}

// ApprovalSpec holds all of an Approval's state, so that a backup without statuses loses none.
type ApprovalSpec struct {
	// Action is what the requester wants to do, such as subscribe.
	Action string `json:"action"`
	// Target is the object that asks.
	Target common.TypedObjectRef `json:"target"`
	// Requester is who asks.
	Requester Party `json:"requester"`
	// Decider is who decides.
	Decider Party `json:"decider"`
	// Strategy says how many people must agree.
	Strategy Strategy `json:"strategy"`

	// State is the state of the grant or, before the first grant, of the request.
	// Access exists only while it is Granted.
	State State `json:"state"`
	// Requested holds the terms last asked for.
	Requested Request `json:"requested"`
	// InForce holds the terms last allowed. They stay while newer terms wait.
	// +optional
	InForce *Revision `json:"inForce,omitempty"`
	// Withdrawn is true while the target no longer asks.
	// +optional
	Withdrawn bool `json:"withdrawn,omitempty"`

	// ExpiresAt is when the grant ends, unless somebody allows it again.
	// +optional
	ExpiresAt *metav1.Time `json:"expiresAt,omitempty"`
	// AnswerBy is when the waiting request is rejected for lack of an answer.
	// +optional
	AnswerBy *metav1.Time `json:"answerBy,omitempty"`
	// TimedOut is true if that has happened, and nobody has decided or asked since.
	// +optional
	TimedOut bool `json:"timedOut,omitempty"`
	// Announced is what the parties were last told.
	// +optional
	Announced Announcement `json:"announced,omitzero"`

	// Decisions lists the accepted Decisions in the order that they took effect.
	// +optional
	Decisions []AcceptedDecision `json:"decisions,omitempty"`
	// Refused lists the Decisions that another change overtook. They never take effect.
	// +optional
	Refused []RefusedDecision `json:"refused,omitempty"`
}

// Strategy says how many people must agree: none, one or two.
// +kubebuilder:validation:Enum=Auto;Simple;FourEyes
type Strategy string

// The strategies.
const (
	StrategyAuto     Strategy = "Auto"
	StrategySimple   Strategy = "Simple"
	StrategyFourEyes Strategy = "FourEyes"
)

// State is where a request or a grant stands.
// +kubebuilder:validation:Enum=Pending;Semigranted;Granted;Rejected;Suspended;Expired
type State string

// The states.
const (
	StatePending     State = "Pending"
	StateSemigranted State = "Semigranted"
	StateGranted     State = "Granted"
	StateRejected    State = "Rejected"
	StateSuspended   State = "Suspended"
	StateExpired     State = "Expired"
)

// Party is one side of an Approval.
type Party struct {
	// TeamName is <group>--<team>.
	TeamName string `json:"teamName"`
	// TeamEmail reaches the team.
	// +optional
	TeamEmail string `json:"teamEmail,omitempty"`
	// Application is the name of the party's Rover.
	// +optional
	Application string `json:"application,omitempty"`
}

// Terms are what is asked for.
type Terms struct {
	// Resource is what the request is about, such as an API's base path.
	Resource string `json:"resource"`
	// Scopes, sorted. None means the provider's default scopes.
	// +optional
	Scopes []string `json:"scopes,omitempty"`
}

// Revision is one version of the terms.
type Revision struct {
	// Number counts from 1 and rises each time the terms change.
	Number int64 `json:"revision"`
	// Terms of this revision.
	Terms Terms `json:"terms"`
}

// Request is the revision last asked for, and the answer so far.
type Request struct {
	Revision `json:",inline"`

	// State of this request.
	State State `json:"state"`
}

// Announcement is how an Approval stood when its parties were last told.
type Announcement struct {
	// State of the Approval.
	// +optional
	State State `json:"state,omitempty"`
	// RequestState is the state of the request.
	// +optional
	RequestState State `json:"requestState,omitempty"`
	// Revision of the request.
	// +optional
	Revision int64 `json:"revision,omitempty"`
	// Decisions counts the accepted Decisions.
	// +optional
	Decisions int `json:"decisions,omitempty"`
	// RemindedAt is the time up to which no reminder of the expiry is due any more.
	// +optional
	RemindedAt *metav1.Time `json:"remindedAt,omitempty"`
}

// AcceptedDecision is a Decision that took effect.
type AcceptedDecision struct {
	// Name of the Decision.
	Name string `json:"name"`
	// Action that was taken.
	Action Action `json:"action"`
	// Revision of the terms at the time.
	Revision int64 `json:"revision"`
	// By is who decided.
	By string `json:"by"`
	// Unverified is true if nobody authenticated that name.
	// +optional
	Unverified bool `json:"unverified,omitempty"`
	// At is when the Decision was made.
	At metav1.MicroTime `json:"at"`
	// ResultingState is the Approval's state afterwards.
	ResultingState State `json:"resultingState"`
}

// RefusedDecision is a Decision that was legal when made, but no longer when its turn came.
type RefusedDecision struct {
	// Name of the Decision.
	Name string `json:"name"`
	// Reason for the refusal.
	Reason string `json:"reason"`
}
