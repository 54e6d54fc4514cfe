// Package v1 holds the kinds that deliver software to clusters.
//
// +kubebuilder:object:generate=true
// +groupName=delivery.windlass.dev
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the apiVersion of this package's kinds.
var GroupVersion = schema.GroupVersion{Group: "delivery.windlass.dev", Version: "v1"}

// AddToScheme registers this package's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Component{}, &ComponentList{},
		&ComponentVersion{}, &ComponentVersionList{},
		&Release{}, &ReleaseList{},
		&Target{}, &TargetList{},
		&Profile{}, &ProfileList{},
		&ReleaseBinding{}, &ReleaseBindingList{},
		&Registry{}, &RegistryList{},
		&RegistryBinding{}, &RegistryBindingList{},
		&ReferenceGrant{}, &ReferenceGrantList{},
		&RenderTask{}, &RenderTaskList{},
		&Rollout{}, &RolloutList{},
		&DeploymentReport{}, &DeploymentReportList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
