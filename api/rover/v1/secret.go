package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// SecretRotation asks for a new client secret.
type SecretRotation struct {
	// Revision rotates the secret once each time it rises. It never falls: admission keeps the higher one,
	// so applying an older file changes nothing.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Revision int64 `json:"revision,omitempty"`
	// Now ends the old secret with this revision, without the Zone's grace period.
	// +optional
	Now bool `json:"now,omitempty"`
}

// SecretStatus says how long an application's secrets work.
type SecretStatus struct {
	// Revision is the last spec.secretRotation.revision that has been carried out.
	// +optional
	Revision int64 `json:"revision,omitempty"`
	// ExpiresAt is when the secret stops working, if it ever does.
	// +optional
	ExpiresAt *metav1.Time `json:"expiresAt,omitempty"`
	// PreviousExpiresAt is when the grace period of the secret before it ends.
	// +optional
	PreviousExpiresAt *metav1.Time `json:"previousExpiresAt,omitempty"`
}
