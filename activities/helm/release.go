package helm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"helm.sh/helm/v4/pkg/action"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/kube"
	"helm.sh/helm/v4/pkg/release"
	releasecommon "helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
)

const (
	keptRevisions = 5
	// hookTimeout ends before an activity's attempt does.
	hookTimeout = 4 * time.Minute
)

// Release is a chart as it should be installed.
type Release struct {
	Name   string
	Chart  *chartv2.Chart
	Values map[string]any
	// Labels go on Helm's record of the release. Those in Seal get their values only once nothing is left to do.
	Labels, Seal    map[string]string
	CreateNamespace bool
	// Wait is how long to wait for the objects to be ready. Without it, only hooks are awaited.
	Wait time.Duration
}

// history returns the revisions of a release, oldest first.
func (s *Session) history(name string) ([]*releasev1.Release, error) {
	records, err := s.config.Releases.History(name)
	if err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
		return nil, fmt.Errorf("reading the release %s: %w", name, err)
	}
	var revisions []*releasev1.Release
	for _, record := range records {
		if revision, ok := record.(*releasev1.Release); ok {
			revisions = append(revisions, revision)
		}
	}
	slices.SortFunc(revisions, func(a, b *releasev1.Release) int { return a.Version - b.Version })
	return revisions, nil
}

// hasRun reports whether a revision was installed in full, now or earlier.
func hasRun(revision *releasev1.Release) bool {
	return revision.Info.Status == releasecommon.StatusDeployed || revision.Info.Status == releasecommon.StatusSuperseded
}

// Apply installs or upgrades a release. Only one caller may work on a release at a time, so a revision
// that is still under way is one whose worker died: Apply marks it failed and goes on.
func (s *Session) Apply(ctx context.Context, r Release) error {
	revisions, err := s.history(r.Name)
	if err != nil {
		return err
	}
	for _, revision := range revisions {
		if status := revision.Info.Status; status.IsPending() || status == releasecommon.StatusUninstalling || status == releasecommon.StatusUninstalled {
			revision.SetStatus(releasecommon.StatusFailed, "Interrupted")
			if err := s.config.Releases.Update(revision); err != nil {
				return err
			}
		}
	}
	labels := map[string]string{}
	maps.Copy(labels, r.Labels)
	for key := range r.Seal {
		labels[key] = ""
	}
	result, err := s.run(ctx, r, labels, slices.ContainsFunc(revisions, hasRun))
	if err != nil {
		return err
	}
	current, ok := result.(*releasev1.Release)
	if !ok {
		return fmt.Errorf("the release is a %T", result)
	}
	if err := s.prune(revisions, current.Manifest); err != nil || len(r.Seal) == 0 {
		return err
	}
	maps.Copy(current.Labels, r.Seal)
	return s.config.Releases.Update(current)
}

func (s *Session) run(ctx context.Context, r Release, labels map[string]string, upgrading bool) (release.Releaser, error) {
	// Templates expect the types that a values file gives.
	var values map[string]any
	encoded, err := json.Marshal(r.Values)
	if err = cmp.Or(err, json.Unmarshal(encoded, &values)); err != nil {
		return nil, err
	}
	strategy, options := kube.HookOnlyStrategy, []kube.WaitOption{kube.WithWaitContext(ctx)}
	if r.Wait > 0 {
		strategy = kube.StatusWatcherStrategy
	}
	if upgrading {
		upgrade := action.NewUpgrade(s.config)
		upgrade.Namespace, upgrade.Labels, upgrade.MaxHistory = s.namespace, labels, keptRevisions
		upgrade.ResetValues, upgrade.ForceConflicts = true, true
		upgrade.WaitStrategy, upgrade.WaitOptions, upgrade.Timeout = strategy, options, cmp.Or(r.Wait, hookTimeout)
		return upgrade.RunWithContext(ctx, r.Name, r.Chart, values)
	}
	// A release that never worked is installed again: a chart's upgrade hooks expect what an install leaves.
	s.config.Releases.MaxHistory = keptRevisions
	install := action.NewInstall(s.config)
	install.ReleaseName, install.Namespace, install.Labels, install.CreateNamespace = r.Name, s.namespace, labels, r.CreateNamespace
	install.Replace, install.ForceConflicts = true, true
	install.WaitStrategy, install.WaitOptions, install.Timeout = strategy, options, cmp.Or(r.Wait, hookTimeout)
	return install.RunWithContext(ctx, r.Chart, values)
}

// uninstall removes the release's records last, as only they say which objects it has.
func (s *Session) uninstall(name string) error {
	revisions, err := s.history(name)
	if len(revisions) == 0 {
		return err
	}
	if revisions[len(revisions)-1].Info.Status != releasecommon.StatusUninstalled {
		uninstall := action.NewUninstall(s.config)
		uninstall.WaitStrategy, uninstall.Timeout, uninstall.DeletionPropagation, uninstall.KeepHistory = kube.HookOnlyStrategy, hookTimeout, "background", true
		if _, err := uninstall.Run(name); err != nil {
			return err
		}
	}
	if err := s.prune(revisions, ""); err != nil {
		return err
	}
	for _, revision := range revisions {
		if _, err := s.config.Releases.Delete(name, revision.Version); err != nil {
			return err
		}
	}
	return nil
}
