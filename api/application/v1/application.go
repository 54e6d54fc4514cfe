package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

// Application says who a Rover is, and where it may have left something. It is written before any
// outside system is, and shrinks only after the clean-up. Derived from a Rover.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Team",type=string,JSONPath=`.spec.team`
// +kubebuilder:printcolumn:name="Client ID",type=string,JSONPath=`.spec.clientId`
// +kubebuilder:printcolumn:name="Zones",type=string,JSONPath=`.spec.zones[*].name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Application struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ApplicationSpec `json:"spec"`
}

// ApplicationList is a list of Application objects.
//
// +kubebuilder:object:root=true
type ApplicationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Application `json:"items"`
}

// ApplicationSpec says who an application is, and where it has been.
type ApplicationSpec struct {
	// Team is the owner, as <group>--<team>.
	Team string `json:"team"`
	// ClientID is <group>--<team>--<application>.
	ClientID string `json:"clientId"`
	// Zones lists every zone that may hold objects of the application.
	// +optional
	Zones []Presence `json:"zones,omitempty"`
	// SignsIn is true if there may be Secrets with its Authorization headers for upstreams.
	// +optional
	SignsIn bool `json:"signsIn,omitempty"`
	// Partners are the ids of the RemoteOrganizations that may hold a Rover for it.
	// +optional
	Partners []string `json:"partners,omitempty"`
	// ExternalIDs identify the application in other systems.
	// +optional
	ExternalIDs []roverv1.ExternalID `json:"externalIds,omitempty"`
}

// Presence says that a zone may hold objects of an application.
type Presence struct {
	// Name of the Zone.
	Name string `json:"name"`
	// Client is true if the zone's Keycloak may hold a client too.
	// +optional
	Client bool `json:"client,omitempty"`
	// Broker is true if the zone's event broker may hold streams or consumers too.
	// +optional
	Broker bool `json:"broker,omitempty"`
}
