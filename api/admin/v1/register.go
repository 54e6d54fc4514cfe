// Package v1 holds the kinds that a platform administrator writes.
//
// +kubebuilder:object:generate=true
// +groupName=admin.windlass.dev
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the apiVersion of this package's kinds.
var GroupVersion = schema.GroupVersion{Group: "admin.windlass.dev", Version: "v1"}

// AddToScheme registers this package's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Environment{}, &EnvironmentList{},
		&RemoteOrganization{}, &RemoteOrganizationList{},
		&RestoreMode{}, &RestoreModeList{},
		&Zone{}, &ZoneList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
