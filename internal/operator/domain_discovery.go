package operator

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

var discoveryDomain = domain{
	kinds:   []kind{reconciled(habits[*deliveryv1.Registry]{dependsOn: discoveryTopics})},
	watches: []watch{watchingMetadata(&corev1.Secret{}, secretTriggers)},
	gates: []gate{
		admitting(checks[*deliveryv1.Registry]{home: anyHome, validate: func(_ context.Context, r review[*deliveryv1.Registry]) (object.Findings, error) {
			return discovery.Validate(r.object.Spec), nil
		}}),
	},
}

func discoveryTopics(registry *deliveryv1.Registry) []topic {
	topics := whileDeleting(registry, referrersTopic("Registry", registry.Namespace, registry.Name))
	for _, secret := range []*deliveryv1.LocalRef{registry.Spec.SolarSecretRef, registry.Spec.WebhookSecretRef} {
		if secret != nil {
			topics = append(topics, topicOf(secretTopic, registry.Namespace, secret.Name))
		}
	}
	return topics
}
