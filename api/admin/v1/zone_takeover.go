package v1

// TakeOver lets Windlass use a realm and clients that it did not make. It never deletes them: what is taken
// off this list, or whose Rover or Zone is deleted, is handed back. Zones on one Keycloak share their lists.
type TakeOver struct {
	// Realm is the name of the Environment's realm, if somebody else made that. Its keys and settings stay.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Realm string `json:"realm,omitempty"`
	// Clients are ids of clients in that realm. Each goes to the Rover with that client id, once the Rover has the client's secret.
	// +kubebuilder:validation:MaxItems=5000
	// +kubebuilder:validation:items:MaxLength=127
	// +listType=atomic
	// +optional
	Clients []string `json:"clients,omitempty"`
}
