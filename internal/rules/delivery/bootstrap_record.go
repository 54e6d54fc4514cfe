package delivery

import (
	"slices"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// A cluster follows the highest tag, whether or not Windlass has heard that the registry took it. So a
// bootstrap chart is recorded twice: as Pushing before the push, and as the published one after it.

// Announce returns a Target's record as it must be before next is pushed under a tag.
func (w TargetWorld) Announce(next *deliveryv1.RenderTask, tag string) *deliveryv1.RenderTask {
	announced := w.Published.DeepCopy()
	if announced == nil {
		announced = w.bootstrapRecord(deliveryv1.RenderTaskSpec{})
	}
	announced.Spec.Pushing = &deliveryv1.NextBootstrap{Hostname: next.Spec.Hostname, Tag: tag, Content: next.Spec.Content, Releases: next.Spec.Releases}
	return announced
}

// Pushing returns the chart that the Target's registry may or may not have, or nil.
func (w TargetWorld) Pushing() *deliveryv1.NextBootstrap {
	if w.Record == nil || w.Registry == nil {
		return nil
	}
	if next := w.Record.Spec.Pushing; next != nil && next.Hostname == w.Registry.Spec.Hostname {
		return next
	}
	return nil
}

// Landed returns the record once the registry is known to have that chart.
func (w TargetWorld) Landed() *deliveryv1.RenderTask {
	next := w.Pushing()
	landed := w.bootstrapRecord(deliveryv1.RenderTaskSpec{Tag: next.Tag, Content: next.Content, Releases: next.Releases, Earlier: w.Superseded()})
	landed.ResourceVersion = w.Record.ResourceVersion
	return landed
}

func (w TargetWorld) bootstrapRecord(spec deliveryv1.RenderTaskSpec) *deliveryv1.RenderTask {
	spec.Type, spec.Repository = deliveryv1.RenderBootstrap, BootstrapRepository(w.Target.Namespace, w.Target.Name)
	return record(object.RefTo("Target", w.Target), w.Target.Namespace, BootstrapRecordName(w.Target.Name), w.Registry, spec)
}

// Superseded returns the earlier charts as they are once another has been published.
func (w TargetWorld) Superseded() []deliveryv1.EarlierBootstrap {
	if w.Published == nil {
		return nil
	}
	last := deliveryv1.EarlierBootstrap{ReleaseTags: tagsOf(w.Published.Spec.Releases)}
	if w.Current() == nil {
		// After a move the entry has no tag. It keeps the release charts that the cluster still pulls from the old host.
		return []deliveryv1.EarlierBootstrap{last}
	}
	last.Tag = w.Published.Spec.Tag
	return append(slices.Clone(w.Published.Spec.Earlier), last)
}

func tagsOf(releases []deliveryv1.PublishedRelease) (tags []string) {
	for _, release := range releases {
		tags = append(tags, release.Tag)
	}
	return tags
}

// OtherReleaseTags returns those that a Target's earlier charts name, and its next one.
func OtherReleaseTags(bootstrap deliveryv1.RenderTaskSpec) (tags []string) {
	for _, earlier := range bootstrap.Earlier {
		tags = append(tags, earlier.ReleaseTags...)
	}
	if bootstrap.Pushing != nil {
		tags = append(tags, tagsOf(bootstrap.Pushing.Releases)...)
	}
	return tags
}

// KeepsTooMany reports whether a Target's oldest chart is due to be deleted.
func KeepsTooMany(bootstrap deliveryv1.RenderTaskSpec, registry deliveryv1.RegistrySpec) bool {
	return len(bootstrap.Earlier) >= int(max(registry.KeepRevisions, 2))
}
