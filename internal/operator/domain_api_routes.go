package operator

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// sitesTopic is all the Zones of an environment and their records. A Rover may have something in any of them.
func sitesTopic(environment string) topic { return topicOf("sites", environment, "") }

// demandTriggers tells a provider when a subscriber needs a route in another zone, or no longer does.
func demandTriggers(before, after *apiv1.ApiSubscription) []trigger {
	var triggers []trigger
	var had, has []string
	if before != nil {
		had = before.Spec.ProxyZones
	}
	if after != nil {
		has = after.Spec.ProxyZones
	} else {
		triggers = ownerOf(before)
	}
	subscription := either(before, after)
	demand := topicOf(demandTopic, names.Environment(subscription.Namespace), names.API(subscription.Spec.APIBasePath))
	return append(triggers, when(!slices.Equal(had, has), early, demand)...)
}

// routeTriggers wakes an API's subscribers when its Route changes, as their plugins repeat parts of it.
func routeTriggers(before, after *metav1.PartialObjectMetadata) []trigger {
	if after == nil {
		return ownerOf(before)
	}
	_, name, _ := api.SplitRouteName(after.Name)
	return when(before != nil && specChanged(before, after), normal, topicOf(offerTopic, names.Environment(after.Namespace), name))
}

// signInTriggers brings a new Authorization header to every plugin that holds it.
func signInTriggers(secret *metav1.PartialObjectMetadata) []trigger {
	shared := secret.Annotations[api.SharedAPIAnnotation]
	return append(ownerOf(secret), when(shared != "", early, topicOf(offerTopic, names.Environment(secret.Namespace), shared))...)
}
