package helm

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/Masterminds/semver/v3"
	releasecommon "helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/windlass-dev/windlass/activities/internal/records"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/code"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// inputsLabel on a release's record is a digest of the chart's version and the values.
const inputsLabel = "windlass.dev/inputs"

// InstanceSettings are what an administrator says about all CodeInstances.
type InstanceSettings struct {
	GitLab, OpenSearch Source
	// Domain gives a host name to an instance that has none.
	Domain string
}

// Instances holds the activities that keep a CodeInstance's releases.
type Instances struct {
	Store    *store.Store
	Cluster  *rest.Config
	Settings InstanceSettings

	charts Charts
}

// part is one release of an instance, as it should be and as it is.
type part struct {
	name   string
	source Source
	// values are nil if the release should not exist.
	values code.Values

	// last is the latest revision of a release that is wanted, or nil.
	last       *releasev1.Release
	components []codev1.Component
	stale      bool
}

func (p *part) inputs() string {
	values, _ := json.Marshal(p.values)
	return names.Digest(p.source.Version, string(values))
}

// SurveyReleases says whether Helm has anything to do, and how the components stand.
func (a *Instances) SurveyReleases(ctx context.Context, task code.Task) (survey code.Survey, err error) {
	err = a.withParts(ctx, task, func(_ *Session, instance *codev1.CodeInstance, parts []*part) error {
		running := &survey.Installation
		running.URL = "https://" + code.Hostname(instance, a.Settings.Domain)
		if instance.Spec.Features.GlobalSearch.Enabled {
			running.SearchURL = code.SearchURL(instance)
		}
		for _, p := range parts {
			if survey.Stale = survey.Stale || p.stale; p.last != nil {
				chart := p.last.Chart.Metadata
				running.Releases = append(running.Releases, codev1.Release{Name: p.name, Chart: chart.Name + "-" + chart.Version, Revision: int64(p.last.Version)})
				running.Components = append(running.Components, p.components...)
			}
		}
		return nil
	})
	return survey, err
}

// ApplyReleases installs, upgrades or removes each release that is stale.
func (a *Instances) ApplyReleases(ctx context.Context, task code.Task) error {
	return a.withParts(ctx, task, func(session *Session, _ *codev1.CodeInstance, parts []*part) error {
		for _, p := range parts {
			if err := a.apply(ctx, session, task.Ref, p); err != nil {
				return fmt.Errorf("release %s: %w", p.name, err)
			}
		}
		return nil
	})
}

func (a *Instances) apply(ctx context.Context, session *Session, owner object.Ref, p *part) error {
	if !p.stale {
		return nil
	}
	if p.values == nil {
		return session.uninstall(p.name)
	}
	chart, err := a.charts.Load(ctx, p.source)
	if err != nil {
		return err
	}
	return session.Apply(ctx, Release{
		Name: p.name, Chart: chart, Values: p.values,
		Labels: map[string]string{code.ReleaseOwnerLabel: owner.Digest()}, Seal: map[string]string{inputsLabel: p.inputs()},
	})
}

func (a *Instances) withParts(ctx context.Context, task code.Task, work func(*Session, *codev1.CodeInstance, []*part) error) error {
	return records.WithInstance(ctx, a.Store, task, func(view *store.View, instance *codev1.CodeInstance) error {
		if object.Abandoned(instance) {
			return nil
		}
		parts, err := a.plan(view, task, instance)
		if err != nil {
			return err
		}
		session, err := Connect(ctx, a.Cluster, instance.Namespace)
		if err != nil {
			return err
		}
		for _, p := range parts {
			if err := p.inspect(session, view, instance); err != nil {
				return err
			}
		}
		// A failed read must not pass for a missing workload.
		if err := view.Err(); err != nil {
			return err
		}
		return work(session, instance, parts)
	})
}

func (a *Instances) plan(view *store.View, task code.Task, instance *codev1.CodeInstance) (_ []*part, err error) {
	gitlab, search := &part{name: instance.Name, source: a.Settings.GitLab}, &part{name: code.SearchRelease(instance.Name), source: a.Settings.OpenSearch}
	if task.Leaving {
		return []*part{gitlab, search}, nil
	}
	connections := store.Get[corev1.Secret](view, instance.Namespace, code.ConnectionsSecret(instance.Name))
	if connections == nil {
		// Its deletion starts another pass.
		return nil, object.Because(common.ReasonProvisioning, "writing Secret %s again", code.ConnectionsSecret(instance.Name)).Halt()
	}
	if instance.Spec.Features.GlobalSearch.Enabled {
		search.values = code.SearchValues(instance)
	}
	gitlab.values, err = code.GitLabValues(instance, code.Setting{Domain: a.Settings.Domain, Fingerprint: code.Fingerprint(connections.Data), Volume: task.Volume})
	return []*part{gitlab, search}, err
}

// inspect fills in how the release is.
func (p *part) inspect(session *Session, view *store.View, instance *codev1.CodeInstance) error {
	revisions, err := session.history(p.name)
	if len(revisions) == 0 {
		p.stale = p.values != nil
		return err
	}
	last := revisions[len(revisions)-1]
	switch ours := last.Labels[code.ReleaseOwnerLabel] == object.RefTo(code.Kind, instance).Digest(); {
	case p.values == nil:
		p.stale = ours
		return nil
	case !ours:
		return object.Blocked("a Helm release %s exists and does not belong to this instance; uninstall it, or choose another name", p.name).Halt()
	case slices.ContainsFunc(revisions, p.hasRunNewer):
		return object.Blocked("release %s has run a newer chart than the worker's %s, and data cannot be migrated back; an administrator must raise that version",
			p.name, p.source.Version).Halt()
	}
	p.last, p.stale = last, last.Info.Status != releasecommon.StatusDeployed || last.Labels[inputsLabel] != p.inputs()
	return p.assess(view, instance)
}

// assess looks at the release's workloads and claims. Helm must write one that is missing again.
func (p *part) assess(view *store.View, instance *codev1.CodeInstance) error {
	documents := releaseutil.SplitManifests(p.last.Manifest)
	for _, key := range slices.Sorted(maps.Keys(documents)) {
		var head metav1.PartialObjectMetadata
		if err := yaml.Unmarshal([]byte(documents[key]), &head); err != nil {
			return fmt.Errorf("reading the release %s: %w", p.name, err)
		}
		if !slices.Contains([]string{"Deployment", "StatefulSet", "Job", "PersistentVolumeClaim"}, head.Kind) {
			continue
		}
		live := view.Find(object.Ref{Kind: head.Kind, Namespace: instance.Namespace, Name: head.Name})
		if component, isWorkload := code.Assess(live); isWorkload {
			p.components = append(p.components, component)
		} else if job := code.FinishedJob(head.Name); live == nil && slices.Contains(instance.Status.Components, job) {
			// Many clusters clear finished Jobs away.
			p.components = append(p.components, job)
		} else if live == nil {
			p.stale = true
		}
	}
	return nil
}

func (p *part) hasRunNewer(revision *releasev1.Release) bool {
	installed, installedErr := semver.NewVersion(revision.Chart.Metadata.Version)
	pinned, pinnedErr := semver.NewVersion(p.source.Version)
	return hasRun(revision) && installedErr == nil && pinnedErr == nil && installed.GreaterThan(pinned)
}
