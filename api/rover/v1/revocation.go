package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// Revocation blocks an application in every zone, tokens that it already holds included. It lives in the
// environment's namespace, so it outlasts the Rover and its Team. Once lifted it stays as a record.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Team",type=string,JSONPath=`.spec.team`
// +kubebuilder:printcolumn:name="Application",type=string,JSONPath=`.spec.application`
// +kubebuilder:printcolumn:name="By",type=string,JSONPath=`.spec.by`
// +kubebuilder:printcolumn:name="Lifted",type=string,JSONPath=`.spec.lifted.at`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Why",type=string,JSONPath=`.spec.reason`,priority=1
type Revocation struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec RevocationSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status RevocationStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (r *Revocation) CommonStatus() *common.Status { return &r.Status.Status }

// RevocationList is a list of Revocation objects.
//
// +kubebuilder:object:root=true
type RevocationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Revocation `json:"items"`
}

// RevocationSpec names the application. The only change that it takes is the adding of lifted.
type RevocationSpec struct {
	// Team is <group>--<team>.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]+(-[a-z0-9]+)*--[a-z0-9]+(-[a-z0-9]+)*$`
	// +kubebuilder:validation:MaxLength=63
	Team string `json:"team"`
	// Application is the name of the Rover, which need not exist.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]+(-[a-z0-9]+)*$`
	// +kubebuilder:validation:MaxLength=63
	Application string `json:"application"`

	Order `json:",inline"`

	// Lifted ends the block. Tokens from before stay void.
	// +optional
	Lifted *Order `json:"lifted,omitempty"`
}

// Order says who revoked or lifted, when and why.
type Order struct {
	// Reason says why. Every team of the environment can read it.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Reason string `json:"reason,omitempty"`
	// By is the authenticated user. Admission sets it.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	By string `json:"by,omitempty"`
	// At is when the order was given. Admission sets it.
	// +optional
	At metav1.MicroTime `json:"at,omitzero"`
}

// RevocationStatus says where the block is confirmed.
type RevocationStatus struct {
	common.Status `json:",inline"`

	// Zones are all those of the environment.
	// +listType=map
	// +listMapKey=name
	// +optional
	Zones []ZoneBlock `json:"zones,omitempty"`
}

// ZoneBlock is what one zone's systems have confirmed.
type ZoneBlock struct {
	// Name is the Zone's.
	Name string `json:"name"`
	// Gateway is true once Kong holds no key for the application's tokens.
	Gateway bool `json:"gateway"`
	// IdentityProvider is true once Keycloak issues it no token.
	IdentityProvider bool `json:"identityProvider"`
	// Message says why one of them is false.
	// +optional
	Message string `json:"message,omitempty"`
}
