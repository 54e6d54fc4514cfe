package delivery

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// TargetWorld is everything that a Target's plan depends on. A nil pointer stands for an absent object.
type TargetWorld struct {
	Target   *deliveryv1.Target
	Registry *deliveryv1.Registry
	Grants   Grants
	Bound    []Bound
	Pulls    []Pull
	// Published is the record of the latest bootstrap chart.
	Published *deliveryv1.RenderTask
	// Record is the same, or else the record of a first chart that is still being pushed.
	Record *deliveryv1.RenderTask
	// Profiles are all that exist. They are read only before the first publication.
	Profiles []*deliveryv1.Profile
	// Obstacles are the release charts that could not be rendered.
	Obstacles []Obstacle
}

// Bound is a ReleaseBinding with what it refers to.
type Bound struct {
	Binding *deliveryv1.ReleaseBinding
	Release *deliveryv1.Release
	Version *deliveryv1.ComponentVersion
	// Staged is true if the binding is a Profile's that rolls out in stages.
	Staged  bool
	Rollout *deliveryv1.Rollout
}

// Pull is a RegistryBinding with its Registry.
type Pull struct {
	Binding  *deliveryv1.RegistryBinding
	Registry *deliveryv1.Registry
}

// TargetPlan is what a Target's registry should hold.
type TargetPlan struct {
	// Charts must be there before the bootstrap chart, which is made of Units.
	Charts []*ReleaseChart
	Units  []Unit
	// Bootstrap is its record, without a tag. It is nil if nothing may be published.
	Bootstrap *deliveryv1.RenderTask
	// LeftOut names the bindings that are broken, waiting or still to be made, and have nothing earlier to keep.
	LeftOut   []string
	Outranked []string
	Notes     []string
	// Verdict holds once all that is published.
	Verdict object.Verdict
}

// Current returns the record of the bootstrap chart, unless the Target has moved to another registry since.
func (w TargetWorld) Current() *deliveryv1.RenderTask {
	if w.Published != nil && w.Registry != nil && w.Published.Spec.Hostname != w.Registry.Spec.Hostname {
		return nil
	}
	return w.Published
}

// Outdated reports whether the plan's bootstrap chart has yet to be published.
func (p TargetPlan) Outdated(current *deliveryv1.RenderTask) bool {
	return p.Bootstrap != nil && (current == nil || current.Spec.Content != p.Bootstrap.Spec.Content || current.Spec.Pushing != nil)
}

type targetPlanner struct {
	TargetWorld
	plan TargetPlan
	// problems are those of the broken bindings.
	problems []object.Verdict
}

// PlanTarget decides what to publish. Leaving a Release out uninstalls it, so a binding that is broken or
// waiting keeps what it last published, and only one that is gone or outranked loses it.
func PlanTarget(world TargetWorld) TargetPlan {
	p := targetPlanner{TargetWorld: world}
	if p.plan.Verdict = p.footing(); !p.plan.Verdict.OK() {
		return p.plan
	}
	if p.Target.Spec.Frozen {
		p.plan.Verdict = object.Blocked("the Target is frozen, so nothing is published; set spec.frozen to false")
		return p.plan
	}
	var contenders []contender
	for _, bound := range p.Bound {
		if c, contends := p.contend(bound); contends {
			contenders = append(contenders, c)
		}
	}
	p.expectBindings()
	var releases []deliveryv1.PublishedRelease
	for _, winner := range settleConflicts(contenders, func(loser contender, why string) {
		p.plan.Outranked = append(p.plan.Outranked, loser.entry.Binding)
		p.note(loser.entry.Binding, why)
	}) {
		if releases = append(releases, winner.entry); winner.chart != nil {
			p.plan.Charts = append(p.plan.Charts, winner.chart)
		}
	}

	p.plan.Verdict = object.Provisioned("%d Releases are published", len(releases))
	if len(releases) == 1 {
		p.plan.Verdict = object.Provisioned("1 Release is published")
	}
	if len(p.problems) > 0 {
		p.plan.Verdict = p.problems[0]
	}
	if slot := p.stranded(); slot != "" {
		p.plan.Verdict = object.Blocked("%s is pinned, broken or waiting, so the Target cannot move to another host without changing it; see status.notes and spec.pinned", slot)
		return p.plan
	}
	// A cluster may be following this repository already, so the first chart is never an empty one.
	if len(releases) == 0 && p.Current() == nil {
		return p.plan
	}
	p.plan.Units = bootstrapUnits(p.Target, p.Registry, releases)
	p.plan.Bootstrap = p.bootstrapRecord(deliveryv1.RenderTaskSpec{Releases: releases, Content: names.Digest(chartFormat, string(Encode(p.plan.Units)))})
	return p.plan
}

// expectBindings notes the bindings that Profiles are about to make.
func (p *targetPlanner) expectBindings() {
	for _, profile := range p.Profiles {
		name := BindingName(profile.Name, p.Target)
		made := slices.ContainsFunc(p.Bound, func(bound Bound) bool {
			return bound.Binding.Namespace == profile.Namespace && bound.Binding.Name == name
		})
		if !made && object.Present(profile) && p.Grants.Allow("Profile", profile.Namespace, "Target", p.Target.Namespace) &&
			len(Selected(profile, []*deliveryv1.Target{p.Target}, p.Grants)) > 0 {
			p.plan.LeftOut = append(p.plan.LeftOut, Key(profile.Namespace, name))
		}
	}
}

// stranded returns a Release that is published on the Target's former host and could not follow it, or nothing.
func (p *targetPlanner) stranded() string {
	if p.Published == nil || p.Current() != nil {
		return ""
	}
	for _, entry := range p.Published.Spec.Releases {
		if slices.Contains(p.Target.Spec.Pinned, entry.UniqueName) || slices.Contains(p.plan.LeftOut, entry.Binding) {
			return entry.UniqueName
		}
	}
	return ""
}

func (p *targetPlanner) footing() object.Verdict {
	ref := Absolute(p.Target.Spec.RenderRegistryRef, p.Target.Namespace)
	switch {
	case !p.Grants.Allow("Target", p.Target.Namespace, "Registry", ref.Namespace):
		return ungranted("Target", p.Target.Namespace, "Registry", ref.Namespace)
	case p.Registry == nil:
		return object.Blocked("waiting for Registry %s in namespace %s", ref.Name, ref.Namespace)
	case p.Registry.Spec.RequireBinding && !slices.ContainsFunc(p.pulls(), func(pull Pull) bool {
		return pull.Binding.Namespace == ref.Namespace && pull.Binding.Spec.RegistryRef.Name == ref.Name
	}):
		return object.Because(common.ReasonAccessDenied, "Registry %s requires a RegistryBinding to this Target; its owner creates one in namespace %s", ref.Name, ref.Namespace)
	}
	return object.Provisioned("")
}

func (p *targetPlanner) pulls() []Pull {
	return slices.DeleteFunc(slices.Clone(p.Pulls), func(pull Pull) bool {
		return !p.Grants.Allow("RegistryBinding", pull.Binding.Namespace, "Target", p.Target.Namespace)
	})
}

func (p *targetPlanner) note(binding, text string) {
	const maxNotes = 50
	if len(p.plan.Notes) < maxNotes {
		p.plan.Notes = append(p.plan.Notes, "binding "+binding+": "+text)
	}
}

func (p *targetPlanner) contend(bound Bound) (contender, bool) {
	key := Key(bound.Binding.Namespace, bound.Binding.Name)
	if !p.Grants.Allow("ReleaseBinding", bound.Binding.Namespace, "Target", p.Target.Namespace) {
		p.note(key, "ignored, as "+ungranted("ReleaseBinding", bound.Binding.Namespace, "Target", p.Target.Namespace).Message)
		return contender{}, false
	}
	revision, slot, verdict := p.revisionOf(bound)
	last := p.lastPublished(key, slot)
	switch {
	case last != nil && slices.Contains(p.Target.Spec.Pinned, last.UniqueName):
		p.note(key, "pinned at revision "+last.Revision)
	case revision != nil:
		var fresh contender
		if fresh, verdict = p.render(revision); verdict.OK() {
			fresh.entry.Binding, fresh.release = key, bound.Release
			return fresh, true
		}
	case verdict.OK():
		p.note(key, "waiting for its stage of the rollout")
		if last != nil && bound.Rollout != nil && Rejects(bound.Rollout, last.Revision) {
			last = nil
		}
	}
	if !verdict.OK() {
		if last != nil {
			verdict.Message += "; revision " + last.Revision + " stays"
		}
		p.note(key, verdict.Message)
		p.problems = append(p.problems, object.Because(verdict.Reason, "binding %s: %s", key, verdict.Message))
	}
	if last == nil {
		p.plan.LeftOut = append(p.plan.LeftOut, key)
		return contender{}, false
	}
	last.Binding = key
	return contender{entry: *last, release: bound.Release}, true
}

// revisionOf returns the revision that a binding asks for, if any, and its slot if that is known.
func (p *targetPlanner) revisionOf(bound Bound) (*deliveryv1.Revision, string, object.Verdict) {
	var latest *deliveryv1.Revision
	slot, verdict := "", object.Blocked("waiting for Release %s", bound.Binding.Spec.ReleaseRef.Name)
	if bound.Release != nil {
		slot = bound.Release.Spec.UniqueName
		if latest, verdict = Resolve(bound.Release, bound.Version, p.Grants); latest != nil {
			slot = latest.UniqueName
		}
	}
	if !bound.Staged {
		return latest, slot, verdict
	}
	// A rollback must work while the Release is broken, but not past a withdrawn grant.
	if assigned := RevisionFor(bound.Rollout, Key(p.Target.Namespace, p.Target.Name)); assigned != nil {
		if from, to := assigned.Release.Namespace, assigned.ComponentVersion.Namespace; !p.Grants.Allow("Release", from, "ComponentVersion", to) {
			return nil, assigned.UniqueName, ungranted("Release", from, "ComponentVersion", to)
		}
		return assigned, assigned.UniqueName, object.Provisioned("")
	}
	return nil, slot, verdict
}

func (p *targetPlanner) lastPublished(binding, slot string) *deliveryv1.PublishedRelease {
	var inSlot *deliveryv1.PublishedRelease
	if current := p.Current(); current != nil {
		for _, entry := range current.Spec.Releases {
			if entry.Binding == binding {
				return &entry
			}
			if entry.UniqueName == slot {
				inSlot = &entry
			}
		}
	}
	return inSlot
}

func (p *targetPlanner) render(revision *deliveryv1.Revision) (contender, object.Verdict) {
	pullSecret, err := p.pullSecret(revision.Chart)
	if err != nil {
		return contender{}, object.Blocked("%v", err)
	}
	values, err := overrides(revision, p.Target.Spec.Userdata)
	if err != nil {
		return contender{}, object.Blocked("%v", err)
	}
	chart := releaseChart(revision, p.Target.Namespace, p.Registry, pullSecret)
	for _, obstacle := range p.Obstacles {
		if obstacle.Chart == chart.Record.Name {
			return contender{}, object.Because(common.ReasonError, "rendering: %s", obstacle.Cause)
		}
	}
	return contender{chart: chart, entry: deliveryv1.PublishedRelease{
		UniqueName: revision.UniqueName, Revision: revision.ID, Version: revision.Version,
		Repository: chart.Record.Spec.Repository, Tag: chart.Record.Spec.Tag, Overrides: values,
	}}, object.Provisioned("")
}

// pullSecret returns the name of the Secret with which the cluster pulls a chart, or nothing for anonymously.
func (p *targetPlanner) pullSecret(chart deliveryv1.Resource) (string, error) {
	if chart.Archive != nil {
		return "", nil
	}
	host, _, _ := strings.Cut(chart.Repository, "/")
	var secrets []string
	for _, pull := range p.pulls() {
		if pull.Registry == nil {
			return "", fmt.Errorf("waiting for Registry %s, which RegistryBinding %s names", pull.Binding.Spec.RegistryRef.Name, Key(pull.Binding.Namespace, pull.Binding.Name))
		}
		if secret := pull.Registry.Spec.TargetPullSecretName; strings.EqualFold(pull.Registry.Spec.Hostname, host) && !slices.Contains(secrets, secret) {
			secrets = append(secrets, secret)
		}
	}
	switch {
	case len(secrets) > 1:
		return "", fmt.Errorf("the RegistryBindings name different pull Secrets for %s: %q; remove one", host, secrets)
	case len(secrets) == 1:
		return secrets[0], nil
	case p.Target.Spec.RequireRegistryBindings:
		return "", fmt.Errorf("no RegistryBinding covers %s, and the Target requires one", host)
	}
	return "", nil
}
