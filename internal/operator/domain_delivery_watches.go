package operator

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// The topics of delivery.
const (
	versionTopic  = "version"  // A ComponentVersion's spec.
	contentTopic  = "content"  // What a Release installs.
	registryTopic = "registry" // A Registry's spec.
	stagingTopic  = "staging"  // What all Targets of a Profile are to run.
	healthTopic   = "health"   // How a Target stands.
	chartsTopic   = "charts"   // A release chart of a namespace has gone missing.
	// fleetTopic is the set of all Targets, with their labels. Grants let any Profile reach any of them.
	fleetTopic  topic = "fleet"
	grantsTopic topic = "grants"
)

// referrersTopic is touched when something stops referring to an object.
func referrersTopic(kind, namespace, name string) topic {
	return topicOf("referrers of "+kind, namespace, name)
}

// through returns the topic of what an object refers to, and that of grants if it needs one.
func through(what string, referrer object.Object, ref deliveryv1.Ref) []topic {
	to := delivery.Absolute(ref, referrer.GetNamespace())
	if to.Namespace != referrer.GetNamespace() {
		return []topic{topicOf(what, to.Namespace, to.Name), grantsTopic}
	}
	return []topic{topicOf(what, to.Namespace, to.Name)}
}

func releaseSources(release *deliveryv1.Release) []topic {
	return through(versionTopic, release, release.Spec.ComponentVersionRef)
}

func targetTopics(target *deliveryv1.Target) []topic {
	return append(through(registryTopic, target, target.Spec.RenderRegistryRef), topicOf(chartsTopic, target.Namespace, ""))
}

func rolloutTopics(rollout *deliveryv1.Rollout) []topic {
	var topics []topic
	if rollout.Spec.Progress.Candidate != "" {
		topics = append(topics, fleetTopic)
	}
	for _, assignment := range rollout.Spec.Progress.Assigned {
		topics = append(topics, topic(healthTopic+"/"+assignment.Target))
	}
	return topics
}

// boundTarget is the topic of a binding's Target.
func boundTarget[P object.Object](binding P) topic {
	return topic(delivery.References(binding)[0].String())
}

var deliveryRelays = []relay{
	relaying(releaseSources, func(release *deliveryv1.Release) topic { return topicOf(contentTopic, release.Namespace, release.Name) }),
	relaying(func(profile *deliveryv1.Profile) []topic {
		return []topic{topicOf(contentTopic, profile.Namespace, profile.Spec.ReleaseRef.Name)}
	}, func(profile *deliveryv1.Profile) topic { return topicOf("Rollout", profile.Namespace, profile.Name) }),
	relaying(func(binding *deliveryv1.ReleaseBinding) []topic {
		owner, _ := object.OwnerOf(binding)
		return append(through("", binding, binding.Spec.TargetRef)[1:],
			topicOf(contentTopic, binding.Namespace, binding.Spec.ReleaseRef.Name), topicOf(stagingTopic, binding.Namespace, owner.Name))
	}, boundTarget),
	relaying(func(binding *deliveryv1.RegistryBinding) []topic {
		return append(through("", binding, binding.Spec.TargetRef)[1:], topicOf(registryTopic, binding.Namespace, binding.Spec.RegistryRef.Name))
	}, boundTarget),
}

var deliveryWatches = []watch{
	watching(func(before, after *deliveryv1.ComponentVersion) []trigger {
		version := either(before, after)
		return append(unreferred(before, after), when(specChanged(before, after), early, topicOf(versionTopic, version.Namespace, version.Name))...)
	}),
	watching(func(before, after *deliveryv1.Release) []trigger {
		release := either(before, after)
		changed := specChanged(before, after) || !maps.Equal(before.Labels, after.Labels)
		return append(unreferred(before, after), when(changed, normal, topicOf(contentTopic, release.Namespace, release.Name))...)
	}),
	watching(func(before, after *deliveryv1.Registry) []trigger {
		registry := either(before, after)
		return when(specChanged(before, after), normal, topicOf(registryTopic, registry.Namespace, registry.Name))
	}),
	watching(func(before, after *deliveryv1.ReferenceGrant) []trigger {
		return when(specChanged(before, after), normal, grantsTopic)
	}),
	watching(func(before, after *adminv1.Environment) []trigger {
		return when(before == nil || after == nil, normal, grantsTopic)
	}),
	watching(bindingTriggers[deliveryv1.ReleaseBinding]),
	watching(bindingTriggers[deliveryv1.RegistryBinding]),
	watching(fleetTriggers),
	watching(profileTriggers),
	watching(rolloutTriggers),
	watching(func(before, after *deliveryv1.RenderTask) []trigger {
		if after != nil {
			return unreferred(before, after)
		}
		lost := before.Spec.Type == deliveryv1.RenderRelease && !before.Spec.Retiring
		return slices.Concat(unreferred(before, after), when(lost, normal, topicOf(chartsTopic, before.Namespace, "")),
			when(before.Spec.Type == deliveryv1.RenderBootstrap, normal, topic(before.Annotations[common.OwnerAnnotation])))
	}),
	watchingMetadata(&deliveryv1.DeploymentReport{}, func(before, after *metav1.PartialObjectMetadata) []trigger {
		report := either(before, after)
		return when(true, early, topicOf("Target", report.Namespace, report.Name))
	}),
	watching(func(before, after *approvalv1.Approval) []trigger {
		subject := either(before, after)
		if before == nil || subject.Spec.Target.APIVersion != deliveryv1.GroupVersion.String() || after != nil && len(after.Spec.Decisions) == len(before.Spec.Decisions) {
			return nil
		}
		return ownerOf(subject)
	}),
}

// unreferred tells those whose deletion may have waited for a referrer.
func unreferred[T any, P object.Pointer[T]](before, after P) []trigger {
	var triggers []trigger
	if before == nil {
		return nil
	}
	for _, to := range delivery.References(before) {
		if after == nil || !slices.Contains(delivery.References(after), to) {
			triggers = append(triggers, trigger{referrersTopic(to.Kind, to.Namespace, to.Name), normal})
		}
	}
	return triggers
}

func bindingTriggers[T any, P object.Pointer[T]](before, after P) []trigger {
	triggers := unreferred(before, after)
	if before != nil {
		triggers = slices.Concat(triggers, ownerOf(before), when(true, normal, boundTarget(before)))
	}
	if after != nil {
		triggers = append(triggers, trigger{boundTarget(after), normal})
	}
	return triggers
}

func fleetTriggers(before, after *deliveryv1.Target) []trigger {
	target := either(before, after)
	moved := specChanged(before, after) || !maps.Equal(before.Labels, after.Labels)
	stands := moved || !equality.Semantic.DeepEqual(before.Status.Releases, after.Status.Releases) ||
		!slices.Equal(before.Status.Outranked, after.Status.Outranked) || delivery.Unreachable(before) != delivery.Unreachable(after)
	return slices.Concat(unreferred(before, after), when(moved, early, fleetTopic), when(stands, early, topicOf(healthTopic, target.Namespace, target.Name)))
}

func profileTriggers(before, after *deliveryv1.Profile) []trigger {
	profile := either(before, after)
	restaged := before != nil && after != nil && (before.Spec.Rollout == nil) != (after.Spec.Rollout == nil)
	return slices.Concat(unreferred(before, after), when(specChanged(before, after), early, topicOf("Rollout", profile.Namespace, profile.Name)),
		when(restaged, normal, topicOf(stagingTopic, profile.Namespace, profile.Name)))
}

// rolloutTriggers wakes only the Targets whose revision changes, and those of a rollback first.
func rolloutTriggers(before, after *deliveryv1.Rollout) []trigger {
	rollout, l := either(before, after), early
	if before == nil || after == nil {
		return append(ownerOf(rollout), trigger{topicOf(stagingTopic, rollout.Namespace, rollout.Name), normal})
	}
	if len(after.Spec.Rejected) > len(before.Spec.Rejected) {
		l = broad
	}
	assigned := func(r *deliveryv1.Rollout) map[string]string {
		revisions := map[string]string{}
		for _, assignment := range r.Spec.Progress.Assigned {
			if !delivery.Rejects(r, assignment.Revision) {
				revisions[assignment.Target] = assignment.Revision
			}
		}
		return revisions
	}
	was, is := assigned(before), assigned(after)
	triggers := when(!equality.Semantic.DeepEqual(delivery.Stable(before), delivery.Stable(after)), normal, topicOf(stagingTopic, rollout.Namespace, rollout.Name))
	for _, targets := range []map[string]string{was, is} {
		for target := range targets {
			triggers = append(triggers, when(was[target] != is[target], l, topic("Target/"+target))...)
		}
	}
	return triggers
}
