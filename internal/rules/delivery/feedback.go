package delivery

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// MaxObservations is how many applications a DeploymentReport holds.
const MaxObservations = 500

const (
	maxObservedMessage  = 500
	maxObservedRevision = 64
	fluxReady           = "Ready"
)

// fluxFailures are the reasons that blame a revision. Any other trouble, such as a registry that is down, may pass.
var fluxFailures = []string{"InstallFailed", "UpgradeFailed", "TestFailed"}

// FluxObject is what feedback reads of a HelmRelease or an OCIRepository.
type FluxObject struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Status   FluxStatus        `json:"status"`
}

// FluxStatus is the status of either.
type FluxStatus struct {
	Conditions []metav1.Condition `json:"conditions"`
	// LastAttemptedGeneration and LastAttemptedRevisionDigest say what a HelmRelease last tried.
	LastAttemptedGeneration     int64  `json:"lastAttemptedGeneration"`
	LastAttemptedRevisionDigest string `json:"lastAttemptedRevisionDigest"`
	// Artifact is what an OCIRepository last pulled.
	Artifact FluxArtifact `json:"artifact"`
}

// FluxArtifact is a pulled chart.
type FluxArtifact struct {
	// Revision is [<tag>@]<digest of the manifest>.
	Revision string `json:"revision"`
}

func (o *FluxObject) mark(key string) string {
	return o.Metadata.Annotations[EventAnnotationPrefix+key]
}

// current returns a condition, or an empty one unless it is about the present generation.
func (o *FluxObject) current(kind string) metav1.Condition {
	if found := meta.FindStatusCondition(o.Status.Conditions, kind); found != nil && found.ObservedGeneration == o.Metadata.Generation {
		return *found
	}
	return metav1.Condition{}
}

// ObserveFlux judges a cluster's applications by their HelmReleases and OCIRepositories.
func ObserveFlux(releases, sources []FluxObject) ([]deliveryv1.Observation, error) {
	if len(releases) > MaxObservations {
		return nil, fmt.Errorf("the cluster has more than %d applications", MaxObservations)
	}
	sourceOf := map[string]*FluxObject{}
	for i, source := range sources {
		sourceOf[source.Metadata.Namespace+"/"+source.Metadata.Name] = &sources[i]
	}
	var observations []deliveryv1.Observation
	for _, release := range releases {
		seen := deliveryv1.Observation{UniqueName: release.mark(UniqueNameKey), Revision: release.mark(RevisionKey)}
		if !wellMarked(seen) || release.Metadata.DeletionTimestamp != nil {
			continue
		}
		health, message := fluxHealth(&release, sourceOf[release.Metadata.Namespace+"/"+release.Metadata.Name])
		seen.Health, seen.Message = health, object.Shorten(message, maxObservedMessage)
		observations = append(observations, seen)
	}
	// Of two that claim one slot, the worse counts.
	worstFirst := []deliveryv1.Health{deliveryv1.Failed, deliveryv1.Progressing, deliveryv1.Healthy}
	slices.SortStableFunc(observations, func(a, b deliveryv1.Observation) int {
		return cmp.Or(cmp.Compare(a.UniqueName, b.UniqueName), slices.Index(worstFirst, a.Health)-slices.Index(worstFirst, b.Health))
	})
	return slices.CompactFunc(observations, func(a, b deliveryv1.Observation) bool { return a.UniqueName == b.UniqueName }), nil
}

func wellMarked(seen deliveryv1.Observation) bool {
	return seen.UniqueName != "" && len(seen.UniqueName) <= validation.DNS1123SubdomainMaxLength &&
		seen.Revision != "" && len(seen.Revision) <= maxObservedRevision
}

// fluxHealth is the health of the revision that release is annotated with. A new chart alone does not change
// a HelmRelease's generation, so its conditions count only once it has tried what its source now holds.
func fluxHealth(release, source *FluxObject) (deliveryv1.Health, string) {
	if source == nil || source.mark(RevisionKey) != release.mark(RevisionKey) {
		return deliveryv1.Progressing, "waiting for the OCIRepository of this revision"
	}
	if pulled := source.current(fluxReady); pulled.Status != metav1.ConditionTrue {
		return deliveryv1.Progressing, cmp.Or(pulled.Message, "waiting for Flux to pull the chart")
	}
	ready := release.current(fluxReady)
	if release.Status.LastAttemptedGeneration != release.Metadata.Generation || ready.Status == "" ||
		!sameFluxDigest(release.Status.LastAttemptedRevisionDigest, source.Status.Artifact.Revision) {
		return deliveryv1.Progressing, "waiting for Flux to try this revision"
	}
	switch ready.Status {
	case metav1.ConditionTrue:
		return deliveryv1.Healthy, ready.Message
	case metav1.ConditionFalse:
		// After Flux's own remediation, Ready tells of that and only the other two of the cause.
		for _, cause := range []metav1.Condition{ready, release.current("Released"), release.current("TestSuccess")} {
			if cause.Status == metav1.ConditionFalse && slices.Contains(fluxFailures, cause.Reason) {
				return deliveryv1.Failed, cause.Message
			}
		}
	}
	return deliveryv1.Progressing, ready.Message
}

// sameFluxDigest ignores tags: Flux drops the tag from an attempted digest only if that is a semantic version.
func sameFluxDigest(a, b string) bool {
	return a != "" && a[strings.LastIndex(a, "@")+1:] == b[strings.LastIndex(b, "@")+1:]
}
