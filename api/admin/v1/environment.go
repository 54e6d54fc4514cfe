package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// Environment is a world of its own, such as dev or prod: nothing in it can see another.
// It lives in the namespace of the same name. Deleting it deletes its Zones, Groups and Teams.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Realm",type=string,JSONPath=`.spec.realmName`
// +kubebuilder:printcolumn:name="Signals",type=string,JSONPath=`.spec.approvals.signals`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Environment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:default={}
	// +optional
	Spec EnvironmentSpec `json:"spec,omitempty"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status common.Status `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (e *Environment) CommonStatus() *common.Status { return &e.Status }

// EnvironmentList is a list of Environment objects.
//
// +kubebuilder:object:root=true
type EnvironmentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Environment `json:"items"`
}

// EnvironmentSpec holds the settings that apply to a whole environment.
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.realmName) || (has(self.realmName) && self.realmName == oldSelf.realmName)",message="realmName cannot change: every token URL contains it"
type EnvironmentSpec struct {
	// RealmName is the Keycloak realm of this environment's applications. It defaults to the
	// Environment's name, is unique in the cluster, and cannot change.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]+(-[a-z0-9]+)*$`
	// +kubebuilder:validation:MaxLength=63
	// +optional
	RealmName string `json:"realmName,omitempty"`

	// Approvals holds the rules for deciding on Approvals.
	// +kubebuilder:default={}
	// +optional
	Approvals ApprovalSettings `json:"approvals,omitzero"`

	// DeletionProtection says what becomes of a request to delete a Team, a Zone in use or an exposure with
	// subscribers: Refuse until it is confirmed, hold it for an Approval, or None.
	// +kubebuilder:default=Refuse
	// +optional
	DeletionProtection DeletionProtection `json:"deletionProtection,omitempty"`

	// Notifications holds what messages to teams need.
	// +optional
	Notifications NotificationSettings `json:"notifications,omitzero"`

	// TeamTokens gives every Team a token for the REST server, in the Secret team-token in its namespace.
	// +optional
	TeamTokens *TeamTokens `json:"teamTokens,omitempty"`

	// TemporalUI is where people's browsers reach Windlass's namespace in Temporal's web UI, such as
	// https://temporal.example.com/namespaces/windlass. "windlass why" and the portal link there.
	// +kubebuilder:validation:Pattern=`^https?://[^\s@?#]+$`
	// +kubebuilder:validation:MaxLength=512
	// +optional
	TemporalUI string `json:"temporalUI,omitempty"`
}

// ApprovalSettings holds an environment's rules for deciding on Approvals.
type ApprovalSettings struct {
	// Signals says which Approvals take the Temporal signal "decide": None, Simple (all but FourEyes)
	// or All. Anyone who reaches Temporal can send a signal in anyone's name.
	// +kubebuilder:default=None
	// +optional
	Signals SignalPolicy `json:"signals,omitempty"`

	// ExpireAfter ends a subscription's grant this long after it was last allowed. Without it, grants do not expire.
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 8640h"
	// +optional
	ExpireAfter *metav1.Duration `json:"expireAfter,omitempty"`
	// Reminders say when both teams are told of a coming expiry.
	// +kubebuilder:default={{before:"720h",repeat:"168h"},{before:"168h",repeat:"24h"}}
	// +kubebuilder:validation:MaxItems=10
	// +optional
	Reminders []NotificationThreshold `json:"reminders,omitzero"`
	// PendingTimeout rejects a request for a subscription that has waited this long. Without it, requests wait for ever.
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s, such as 336h"
	// +optional
	PendingTimeout *metav1.Duration `json:"pendingTimeout,omitempty"`
}

// SignalPolicy says which Approvals may be decided by a Temporal signal.
// +kubebuilder:validation:Enum=None;Simple;All
type SignalPolicy string

// The signal policies.
const (
	SignalsNone   SignalPolicy = "None"
	SignalsSimple SignalPolicy = "Simple"
	SignalsAll    SignalPolicy = "All"
)
