// Package v1 holds the kind that keeps ConfigMaps.
//
// +kubebuilder:object:generate=true
// +groupName=config.windlass.dev
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the apiVersion of this package's kinds.
var GroupVersion = schema.GroupVersion{Group: "config.windlass.dev", Version: "v1"}

// AddToScheme registers this package's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &ConfigBundle{}, &ConfigBundleList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
