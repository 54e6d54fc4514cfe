package delivery

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

func fluxCondition(kind string, status metav1.ConditionStatus, reason string, generation int64) metav1.Condition {
	return metav1.Condition{Type: kind, Status: status, Reason: reason, Message: reason, ObservedGeneration: generation}
}

func healthyFluxPair(name string) (release, source FluxObject) {
	for _, o := range []*FluxObject{&release, &source} {
		o.Metadata = metav1.ObjectMeta{Name: name, Generation: 2, Annotations: map[string]string{
			EventAnnotationPrefix + UniqueNameKey: "shop", EventAnnotationPrefix + RevisionKey: "new",
		}}
		o.Status.Conditions = []metav1.Condition{fluxCondition("Ready", "True", "Succeeded", 2)}
	}
	release.Status.LastAttemptedGeneration, release.Status.LastAttemptedRevisionDigest = 2, "sha256:b"
	source.Status.Artifact.Revision = "2.0.0@sha256:b"
	return release, source
}

func TestFluxHealthCountsOnlyForTheAnnotatedRevision(t *testing.T) {
	saying := func(conditions ...metav1.Condition) func(release, _ *FluxObject) {
		return func(release, _ *FluxObject) { release.Status.Conditions = conditions }
	}
	upgradeFailed := fluxCondition("Released", "False", "UpgradeFailed", 2)
	for name, test := range map[string]struct {
		change func(release, source *FluxObject)
		want   deliveryv1.Health
	}{
		"all is current": {func(_, _ *FluxObject) {}, deliveryv1.Healthy},
		"the tag is not a version": {func(release, source *FluxObject) {
			release.Status.LastAttemptedRevisionDigest, source.Status.Artifact.Revision = "edge@sha256:b", "edge@sha256:b"
		}, deliveryv1.Healthy},
		"new values are not tried":  {func(release, _ *FluxObject) { release.Metadata.Generation++ }, deliveryv1.Progressing},
		"a new chart is not pulled": {func(_, source *FluxObject) { source.Metadata.Generation++ }, deliveryv1.Progressing},
		"a new chart is not tried":  {func(_, source *FluxObject) { source.Status.Artifact.Revision = "3.0.0@sha256:c" }, deliveryv1.Progressing},
		"the source is missing":     {func(_, source *FluxObject) { source.Metadata.Namespace = "other" }, deliveryv1.Progressing},
		"the source is the old one": {func(_, source *FluxObject) { source.Metadata.Annotations[EventAnnotationPrefix+RevisionKey] = "old" }, deliveryv1.Progressing},
		"the install failed":        {saying(fluxCondition("Ready", "False", "InstallFailed", 2)), deliveryv1.Failed},
		"a test failed":             {saying(fluxCondition("Ready", "False", "TestFailed", 2)), deliveryv1.Failed},
		"Flux rolled back":          {saying(fluxCondition("Ready", "False", "RollbackSucceeded", 2), upgradeFailed), deliveryv1.Failed},
		"Flux tries anew":           {saying(fluxCondition("Ready", "Unknown", "Progressing", 2), upgradeFailed), deliveryv1.Progressing},
		"older values failed":       {saying(fluxCondition("Ready", "False", "UpgradeFailed", 1)), deliveryv1.Progressing},
		"a download failed":         {saying(fluxCondition("Ready", "False", "ArtifactFailed", 2)), deliveryv1.Progressing},
		"an older chart failed": {func(release, _ *FluxObject) {
			release.Status.LastAttemptedRevisionDigest = "sha256:a"
			release.Status.Conditions = []metav1.Condition{fluxCondition("Ready", "False", "UpgradeFailed", 2)}
		}, deliveryv1.Progressing},
	} {
		release, source := healthyFluxPair("shop")
		test.change(&release, &source)
		seen, err := ObserveFlux([]FluxObject{release}, []FluxObject{source})
		require.NoError(t, err)
		require.Len(t, seen, 1, name)
		assert.Equal(t, test.want, seen[0].Health, name)
		assert.Equal(t, "new", seen[0].Revision, name)
	}
}

func TestObserveFluxGivesOneEntryForEachSlot(t *testing.T) {
	release, source := healthyFluxPair("shop")
	twin, _ := healthyFluxPair("twin")
	seen, err := ObserveFlux([]FluxObject{release, {}, twin}, []FluxObject{source})
	require.NoError(t, err)
	require.Len(t, seen, 1)
	assert.Equal(t, deliveryv1.Progressing, seen[0].Health)

	_, err = ObserveFlux(make([]FluxObject, MaxObservations+1), nil)
	assert.ErrorContains(t, err, "more than 500 applications")
}

func TestNotificationsAreOrderedByTheirTime(t *testing.T) {
	start := time.Unix(1_800_000_000, 0)
	var known []deliveryv1.Observation
	for i, step := range []struct {
		second                          int
		kind, reason, message, revision string
		want                            string
	}{
		{1, "HelmRelease", "InstallSucceeded", "", "a", "a Progressing"},
		{1, "HelmRelease", "TestSucceeded", "", "a", "a Healthy"},
		{1, "HelmRelease", "InstallSucceeded", "", "a", "a Healthy"},
		{2, "OCIRepository", "UpgradeSucceeded", "", "b", "a Healthy"},
		{2, "HelmRelease", "UpgradeSucceeded", "", "", "a Healthy"},
		{3, "HelmRelease", "TestFailed", strings.Repeat("x", 9000), "b", "b Failed"},
		{3, "HelmRelease", "UpgradeSucceeded", "", "b", "b Failed"},
		{1, "HelmRelease", "InstallSucceeded", "", "a", "b Failed"},
		{4, "HelmRelease", "RollbackSucceeded", "", "b", "b Failed"},
		{4, "HelmRelease", "UninstallSucceeded", "Helm uninstall remediation for release x succeeded", "b", "b Failed"},
		{9999, "HelmRelease", "TestSucceeded", "", "a", "a Healthy"},
		{13, "HelmRelease", "UninstallSucceeded", "Helm uninstall succeeded", "a", "a Progressing"},
	} {
		event := FluxEvent{
			Timestamp: metav1.NewTime(start.Add(time.Duration(step.second) * time.Second)), Reason: step.reason, Message: step.message,
			Metadata: map[string]string{UniqueNameKey: "shop", RevisionKey: step.revision},
		}
		event.InvolvedObject.Kind = step.kind
		if seen, relevant := event.Observation(start.Add(time.Duration(i+2) * time.Second)); relevant {
			var err error
			known, err = RecordObservation(&deliveryv1.Target{}, known, seen)
			require.NoError(t, err)
		}
		require.Len(t, known, 1)
		assert.Equal(t, step.want, known[0].Revision+" "+string(known[0].Health), "step %d", i)
		assert.Less(t, len(known[0].Message), 600)
	}
}

func TestAFullReportKeepsWhatIsPublished(t *testing.T) {
	target := &deliveryv1.Target{}
	var known []deliveryv1.Observation
	for i := range MaxObservations {
		known = append(known, deliveryv1.Observation{UniqueName: fmt.Sprint("app", i)})
		target.Status.Releases = append(target.Status.Releases, deliveryv1.TargetRelease{UniqueName: known[i].UniqueName})
	}
	_, err := RecordObservation(target, known, deliveryv1.Observation{UniqueName: "another"})
	assert.ErrorContains(t, err, "at most 500")

	target.Status.Releases = target.Status.Releases[:1]
	known, err = RecordObservation(target, known, deliveryv1.Observation{UniqueName: "another"})
	require.NoError(t, err)
	assert.Equal(t, []deliveryv1.Observation{{UniqueName: "another"}, {UniqueName: "app0"}}, known)
}
