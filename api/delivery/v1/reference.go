package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Ref names an object. One in another namespace needs a ReferenceGrant there.
type Ref struct {
	// Name of the object.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// Namespace of the object. It defaults to the referrer's own.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// LocalRef names an object in the referrer's own namespace.
type LocalRef struct {
	// Name of the object.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// ReferenceGrant lets objects of other namespaces refer to objects in its own. Deleting it ends that.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass,shortName=rg
// +kubebuilder:printcolumn:name="From",type=string,JSONPath=`.spec.from[*].namespace`
// +kubebuilder:printcolumn:name="To",type=string,JSONPath=`.spec.to[*].kind`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ReferenceGrant struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ReferenceGrantSpec `json:"spec"`
}

// ReferenceGrantList is a list of ReferenceGrant objects.
//
// +kubebuilder:object:root=true
type ReferenceGrantList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ReferenceGrant `json:"items"`
}

// ReferenceGrantSpec says who may refer to what.
type ReferenceGrantSpec struct {
	// From lists who may refer.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	From []GrantFrom `json:"from"`
	// To lists the kinds that they may refer to.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=10
	To []GrantTo `json:"to"`
}

// GrantFrom is one kind in one namespace.
type GrantFrom struct {
	// Group is this API group.
	// +kubebuilder:validation:Enum=delivery.windlass.dev
	Group string `json:"group"`
	// Kind of the referrers.
	// +kubebuilder:validation:Enum=Release;Profile;ReleaseBinding;RegistryBinding;Target
	Kind string `json:"kind"`
	// Namespace of the referrers.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespace string `json:"namespace"`
}

// GrantTo is one kind in the grant's namespace.
type GrantTo struct {
	// Group is this API group.
	// +kubebuilder:validation:Enum=delivery.windlass.dev
	Group string `json:"group"`
	// Kind that may be referred to.
	// +kubebuilder:validation:Enum=ComponentVersion;Target;Registry
	Kind string `json:"kind"`
}
