package operator

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/internal/rules/code"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const helmReleaseTopic = "helm-release"

var codeDomain = domain{
	kinds: []kind{reconciled(habits[*codev1.CodeInstance]{dependsOn: instanceTopics})},
	watches: []watch{
		watchingMetadata(&appsv1.Deployment{}, helmReleaseTriggers),
		watchingMetadata(&appsv1.StatefulSet{}, helmReleaseTriggers),
		watchingMetadata(&batchv1.Job{}, helmReleaseTriggers),
		watchingMetadata(&corev1.PersistentVolumeClaim{}, helmReleaseTriggers),
		watchingMetadata(&corev1.Secret{}, func(before, after *metav1.PartialObjectMetadata) []trigger {
			owner, _ := object.OwnerOf(either(before, after))
			return append(secretTriggers(before, after), when(owner.Kind == code.Kind, normal, topic(owner.String()))...)
		}),
		watching(func(before, _ *approvalv1.Approval) []trigger {
			if before == nil || before.Spec.Target.Kind != code.Kind {
				return nil
			}
			return ownerOf(before)
		}),
	},
	gates: []gate{admitting(checks[*codev1.CodeInstance]{
		home: anyHome,
		stamp: func(_ context.Context, r review[*codev1.CodeInstance]) (object.Findings, error) {
			code.Default(r.object, r.previous)
			return object.Findings{}, nil
		},
		validate: func(_ context.Context, r review[*codev1.CodeInstance]) (object.Findings, error) {
			return code.Validate(r.object, r.previous), nil
		},
	})},
}

func instanceTopics(instance *codev1.CodeInstance) []topic {
	namespace, name := instance.Namespace, instance.Name
	topics := []topic{
		topicOf(helmReleaseTopic, namespace, name), topicOf(helmReleaseTopic, namespace, code.SearchRelease(name)),
		topicOf(secretTopic, namespace, name+"-"+code.RailsSecretSuffix),
	}
	for _, field := range code.SecretFields(&instance.Spec) {
		if secret, _, isReference := object.SecretReference(field.Value); isReference {
			topics = append(topics, topicOf(secretTopic, namespace, secret))
		}
	}
	return topics
}

// helmReleaseTriggers tells whoever installed an object. Its version changes with its status, so metadata is enough.
func helmReleaseTriggers(before, after *metav1.PartialObjectMetadata) []trigger {
	o := either(before, after)
	release := o.Annotations["meta.helm.sh/release-name"]
	return when(release != "", normal, topicOf(helmReleaseTopic, o.Namespace, release))
}
