package operator

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

var clusterDomain = domain{
	kinds: []kind{reconciled(habits[*clusterv1.Cluster]{dependsOn: clusterTopics})},
	watches: []watch{
		watchingMetadata(&corev1.Secret{}, secretTriggers),
		watching(func(before, after *approvalv1.Approval) []trigger {
			if before == nil || before.Spec.Target.Kind != deploy.Kind {
				return nil
			}
			// A Cluster's own new question is no reason to plan again.
			if after != nil && len(after.Spec.Decisions) == len(before.Spec.Decisions) && (approval.Waiting(after) || after.Spec.Withdrawn) {
				return nil
			}
			return ownerOf(before)
		}),
		watching(func(before, after *deliveryv1.Registry) []trigger {
			registry := either(before, after)
			return when(specChanged(before, after), normal, topicOf(clusterRegistryTopic, registry.Namespace, registry.Name))
		}),
		watching(func(before, after *deliveryv1.ReferenceGrant) []trigger {
			return when(specChanged(before, after), normal, topicOf(clusterRegistryTopic, either(before, after).Namespace, ""))
		}),
		// A Cluster puts its Target back, and may be waiting for somebody else's to go.
		watching(func(before, after *deliveryv1.Target) []trigger {
			target := either(before, after)
			return when(before != nil && specChanged(before, after), normal, topicOf(deploy.Kind, target.Namespace, target.Name))
		}),
	},
	searchAttributes: []string{approval.EnvironmentAttribute, approval.TeamAttribute, approval.StateAttribute},
	gates: []gate{admitting(checks[*clusterv1.Cluster]{home: anyHome, validate: func(_ context.Context, r review[*clusterv1.Cluster]) (object.Findings, error) {
		return deploy.Validate(r.object, r.previous), nil
	}})},
}

// clusterRegistryTopic is a Registry's spec or, without a name, the grants of its namespace.
const clusterRegistryTopic = "registry of clusters"

func clusterTopics(subject *clusterv1.Cluster) []topic {
	var topics []topic
	for _, name := range deploy.SecretNames(subject) {
		topics = append(topics, topicOf(secretTopic, subject.Namespace, name))
	}
	if target := subject.Spec.Target; target != nil {
		registry := delivery.Absolute(target.RenderRegistryRef, subject.Namespace)
		topics = append(topics, topicOf(clusterRegistryTopic, registry.Namespace, registry.Name), topicOf(clusterRegistryTopic, registry.Namespace, ""))
	}
	return topics
}
