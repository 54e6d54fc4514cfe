// Package v1 holds the records from which the event service learns what to accept and deliver.
//
// +kubebuilder:object:generate=true
// +groupName=pubsub.windlass.dev
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the apiVersion of this package's kinds.
var GroupVersion = schema.GroupVersion{Group: "pubsub.windlass.dev", Version: "v1"}

// AddToScheme registers this package's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&EventStore{}, &EventStoreList{},
		&Publisher{}, &PublisherList{},
		&Subscriber{}, &SubscriberList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
