package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ApiCategory says which teams may offer and use the APIs of one category. It lives in the environment's
// namespace. Once an environment has one, every API there needs an active one.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Category",type=string,JSONPath=`.spec.labelValue`
// +kubebuilder:printcolumn:name="Active",type=boolean,JSONPath=`.spec.active`
// +kubebuilder:printcolumn:name="Description",type=string,JSONPath=`.spec.description`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ApiCategory struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ApiCategorySpec `json:"spec"`
}

// ApiCategoryList is a list of ApiCategory objects.
//
// +kubebuilder:object:root=true
type ApiCategoryList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ApiCategory `json:"items"`
}

// ApiCategorySpec holds the rules of a category.
type ApiCategorySpec struct {
	// LabelValue is what a document gives as info.x-api-category, in any case. One that gives none is "other".
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=20
	LabelValue string `json:"labelValue"`
	// Active lets the category be used. Turning it off closes the routes of its APIs.
	// +optional
	Active bool `json:"active,omitempty"`
	// Description says what belongs in the category.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Description string `json:"description,omitempty"`
	// AllowTeams narrows down who may use the category.
	// +optional
	AllowTeams AllowTeams `json:"allowTeams,omitzero"`
	// MustHaveGroupPrefix asks that a base path start with the group of the team that offers it.
	// +kubebuilder:default=true
	// +optional
	MustHaveGroupPrefix *bool `json:"mustHaveGroupPrefix,omitempty"`
	// Linting is taken only with the mode None: Windlass runs no linter.
	// +optional
	Linting *Linting `json:"linting,omitempty"`
}

// AllowTeams lists teams. An empty list, or *, stands for all.
type AllowTeams struct {
	// Categories are those of the teams that may offer and subscribe to the APIs.
	// +kubebuilder:validation:MaxItems=3
	// +kubebuilder:validation:items:Enum=Customer;Infrastructure;"*"
	// +optional
	Categories []string `json:"categories,omitempty"`
	// Names are the teams that may offer the APIs, as <group>--<team>.
	// +kubebuilder:validation:MaxItems=500
	// +kubebuilder:validation:items:MaxLength=63
	// +optional
	Names []string `json:"names,omitempty"`
}

// Linting names the rules of an outside linter.
type Linting struct {
	// Ruleset of the linter.
	// +kubebuilder:validation:MaxLength=253
	Ruleset string `json:"ruleset"`
	// Mode says what a finding does.
	// +kubebuilder:default=Block
	// +kubebuilder:validation:Enum=Block;Warn;None
	// +optional
	Mode string `json:"mode,omitempty"`
	// WhitelistedBasepaths are not linted.
	// +kubebuilder:validation:MaxItems=500
	// +optional
	WhitelistedBasepaths []string `json:"whitelistedBasepaths,omitempty"`
}
