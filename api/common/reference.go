package common

// ObjectRef names an object whose kind follows from the field.
type ObjectRef struct {
	// Name of the object.
	Name string `json:"name"`
	// Namespace of the object.
	Namespace string `json:"namespace"`
}

// TypedObjectRef names an object of any kind.
type TypedObjectRef struct {
	// APIVersion of the object.
	APIVersion string `json:"apiVersion"`
	// Kind of the object.
	Kind string `json:"kind"`

	ObjectRef `json:",inline"`
}

// SecretValue is a reference, secret/<name>/<key>, to a Secret in the object's own namespace.
// Any other text is taken as the secret itself, with a warning.
// +kubebuilder:validation:MaxLength=8192
type SecretValue string
