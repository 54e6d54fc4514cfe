package v1

// TeamTokens says how teams' pipelines sign in to the REST server.
type TeamTokens struct {
	// Zone is the Zone whose Keycloak holds the teams' clients.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]+(-[a-z0-9]+)*$`
	// +kubebuilder:validation:MaxLength=60
	Zone string `json:"zone"`
	// ServerURL is where pipelines reach the REST server. It defaults to the address of that Zone's gateway.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^https?://[^\s/@?#]+(/[^\s?#]*)?$`
	// +optional
	ServerURL string `json:"serverUrl,omitempty"`
}
