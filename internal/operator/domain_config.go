package operator

import (
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	"github.com/windlass-dev/windlass/internal/rules/config"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// selectableTopic is touched when a namespace comes, goes or gets other labels.
const selectableTopic topic = "selectable-namespaces"

var configDomain = domain{
	kinds: []kind{reconciled(habits[*configv1.ConfigBundle]{dependsOn: func(bundle *configv1.ConfigBundle) []topic {
		if bundle.Spec.NamespaceSelector == nil {
			return []topic{freedNameTopic(bundle.Namespace, config.Name(bundle))}
		}
		return []topic{freedNameTopic("", config.Name(bundle)), selectableTopic}
	}})},
	watches: []watch{
		watchingMetadata(&corev1.ConfigMap{}, configMapTriggers),
		watchingMetadata(&corev1.Namespace{}, func(before, after *metav1.PartialObjectMetadata) []trigger {
			return when(before == nil || after == nil || !maps.Equal(before.Labels, after.Labels), normal, selectableTopic)
		}),
	},
	overdue: refusedBundles,
	gates: []gate{admitting(checks[*configv1.ConfigBundle]{
		home: anyHome, validate: alone(config.Validate),
		stamp: func(ctx context.Context, r review[*configv1.ConfigBundle]) (object.Findings, error) {
			// A restored bundle must not gain the rights of the administrator who restores it.
			if r.object.Spec.Author.Username != "" {
				if carried, err := r.carriedOver(ctx); carried || err != nil {
					return object.Findings{}, err
				}
			}
			config.StampAuthor(r.object, r.previous, r.identity)
			return object.Findings{}, nil
		},
	})},
}

// freedNameTopic is touched when a ConfigMap is deleted. An empty namespace stands for any.
func freedNameTopic(namespace, name string) topic { return topicOf("freed-configmap", namespace, name) }

// configMapTriggers wakes the owner before a change, which may have removed its mark, and the one after.
func configMapTriggers(before, after *metav1.PartialObjectMetadata) []trigger {
	latest := either(before, after)
	triggers := when(after == nil, early, freedNameTopic(latest.Namespace, latest.Name), freedNameTopic("", latest.Name))
	for _, version := range []*metav1.PartialObjectMetadata{either(after, before), latest} {
		owner, _ := object.OwnerOf(version)
		triggers = append(triggers, when(owner.Kind == config.Kind, early, topic(owner.String()))...)
	}
	return triggers
}

// refusedBundles has an author's rights asked for again. No watch could see every change in them.
func refusedBundles(ctx context.Context, cached client.Reader) ([]trigger, error) {
	var bundles configv1.ConfigBundleList
	err := cached.List(ctx, &bundles, client.UnsafeDisableDeepCopy)
	var triggers []trigger
	for _, bundle := range bundles.Items {
		triggers = append(triggers, when(bundle.Status.Refused > 0, background, topicOf(config.Kind, bundle.Namespace, bundle.Name))...)
	}
	return triggers, err
}
