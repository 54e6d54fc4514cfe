// Package v1 holds messages, their channels and their templates.
//
// +kubebuilder:object:generate=true
// +groupName=notification.windlass.dev
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the apiVersion of this package's kinds.
var GroupVersion = schema.GroupVersion{Group: "notification.windlass.dev", Version: "v1"}

// AddToScheme registers this package's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Notification{}, &NotificationList{},
		&NotificationChannel{}, &NotificationChannelList{},
		&NotificationTemplate{}, &NotificationTemplateList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
