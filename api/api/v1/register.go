// Package v1 holds the categories of APIs, and the records of who owns, exposes and subscribes to one.
//
// +kubebuilder:object:generate=true
// +groupName=api.windlass.dev
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the apiVersion of this package's kinds.
var GroupVersion = schema.GroupVersion{Group: "api.windlass.dev", Version: "v1"}

// AddToScheme registers this package's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Api{}, &ApiList{},
		&ApiCategory{}, &ApiCategoryList{},
		&ApiExposure{}, &ApiExposureList{},
		&ApiSubscription{}, &ApiSubscriptionList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
