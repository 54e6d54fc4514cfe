// Package v1 holds the switch for a zone's events, and the records of who owns, exposes and subscribes to a type.
//
// +kubebuilder:object:generate=true
// +groupName=event.windlass.dev
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the apiVersion of this package's kinds.
var GroupVersion = schema.GroupVersion{Group: "event.windlass.dev", Version: "v1"}

// AddToScheme registers this package's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&EventConfig{}, &EventConfigList{},
		&EventType{}, &EventTypeList{},
		&EventExposure{}, &EventExposureList{},
		&EventSubscription{}, &EventSubscriptionList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
