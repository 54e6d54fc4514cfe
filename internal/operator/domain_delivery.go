package operator

import (
	"context"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

var deliveryDomain = domain{
	kinds: []kind{
		protected[deliveryv1.Component](),
		protected[deliveryv1.ComponentVersion](),
		reconciled(habits[*deliveryv1.Release]{dependsOn: func(release *deliveryv1.Release) []topic {
			return append(releaseSources(release), whileDeleting(release, referrersTopic("Release", release.Namespace, release.Name))...)
		}}),
		reconciled(habits[*deliveryv1.Profile]{dependsOn: func(profile *deliveryv1.Profile) []topic {
			return []topic{fleetTopic, grantsTopic, topicOf(contentTopic, profile.Namespace, profile.Spec.ReleaseRef.Name)}
		}}),
		reconciled(habits[*deliveryv1.Target]{dependsOn: targetTopics, lane: func(_, _ *deliveryv1.Target) lane { return normal }}),
		reconciled(habits[*deliveryv1.Rollout]{
			dependsOn: rolloutTopics,
			unsettled: func(rollout *deliveryv1.Rollout) bool { return rollout.Spec.Progress.Candidate != "" },
		}),
	},
	relays:  deliveryRelays,
	watches: deliveryWatches,
	gates: []gate{
		admitting(checks[*deliveryv1.Component]{home: anyHome, protected: true}),
		admitting(checks[*deliveryv1.ComponentVersion]{home: anyHome, protected: true, stamp: stampReferences[deliveryv1.ComponentVersion]}),
		admitting(checks[*deliveryv1.Release]{home: anyHome, stamp: stampReferences[deliveryv1.Release], validate: alone(delivery.ValidateRelease)}),
		admitting(checks[*deliveryv1.Target]{home: anyHome, stamp: stampReferences[deliveryv1.Target], validate: alone(delivery.ValidateTarget)}),
		admitting(checks[*deliveryv1.Profile]{home: anyHome, stamp: stampReferences[deliveryv1.Profile], validate: alone(delivery.ValidateProfile)}),
		admitting(checks[*deliveryv1.ReleaseBinding]{home: anyHome, stamp: stampReferences[deliveryv1.ReleaseBinding]}),
		admitting(checks[*deliveryv1.RegistryBinding]{home: anyHome, stamp: stampReferences[deliveryv1.RegistryBinding]}),
		admitting(checks[*deliveryv1.ReferenceGrant]{home: anyHome}),
	},
	sweeps:           map[string]string{"windlass-observe": delivery.ObserveWorkflow, "windlass-collect": delivery.CollectWorkflow},
	searchAttributes: []string{approval.StateAttribute},
}

// protected is a kind whose workflow runs only to let a deletion finish.
func protected[T any, P object.Pointer[T]]() kind {
	deleting := func(o P) bool { return object.Deleting(o) }
	return reconciled(habits[P]{needsWorkflow: deleting, unsettled: deleting, dependsOn: func(o P) []topic {
		return whileDeleting(o, referrersTopic(scheme.Kind(o), o.GetNamespace(), o.GetName()))
	}})
}

// alone is a validation that needs nothing but the object.
func alone[P object.Object](validate func(P) object.Findings) func(context.Context, review[P]) (object.Findings, error) {
	return func(_ context.Context, r review[P]) (object.Findings, error) { return validate(r.object), nil }
}

func stampReferences[T any, P object.Pointer[T]](_ context.Context, r review[P]) (object.Findings, error) {
	for _, to := range delivery.References(r.object) {
		setLabel(r.object, delivery.Labels[to.Kind], delivery.RefValue(to.Namespace, to.Name))
	}
	return object.Findings{}, nil
}
