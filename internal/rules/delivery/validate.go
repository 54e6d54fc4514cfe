package delivery

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// A Rollout holds several revisions' values, and a bootstrap chart the userdata once for each Release.
const (
	maxValuesBytes   = 64 << 10
	maxUserdataBytes = 16 << 10
	maxNameLength    = 100
)

var specPath = field.NewPath("spec")

// ValidateRelease checks a Release.
func ValidateRelease(release *deliveryv1.Release) (f object.Findings) {
	checkName(&f, release.Name)
	checkSize(&f, specPath.Child("values"), release.Spec.Values, maxValuesBytes)
	checkSelector(&f, specPath.Child("antiAffinity"), release.Spec.AntiAffinity)
	if release.Spec.FailedJobTTL != nil {
		f.Warn(specPath.Child("failedJobTTL"), "it has no effect: a render is an activity, and leaves no Job behind")
	}
	return f
}

// ValidateTarget checks a Target.
func ValidateTarget(target *deliveryv1.Target) (f object.Findings) {
	checkName(&f, target.Name)
	checkSize(&f, specPath.Child("userdata"), target.Spec.Userdata, maxUserdataBytes)
	return f
}

// ValidateProfile checks a Profile.
func ValidateProfile(profile *deliveryv1.Profile) (f object.Findings) {
	checkName(&f, profile.Name)
	checkSelector(&f, specPath.Child("targetSelector"), &profile.Spec.TargetSelector)
	if profile.Spec.Userdata != nil {
		f.Warn(specPath.Child("userdata"), "it has no effect; put the data on the Targets")
	}
	if policy := profile.Spec.Rollout; policy != nil {
		for i := range policy.Stages {
			checkSelector(&f, specPath.Child("rollout", "stages").Index(i).Child("selector"), &policy.Stages[i].Selector)
		}
	}
	return f
}

func checkName(f *object.Findings, name string) {
	if len(name) > maxNameLength {
		f.Refuse(field.NewPath("metadata", "name"), "other names are derived from it; shorten it to %d characters", maxNameLength)
	}
}

func checkSize(f *object.Findings, path *field.Path, raw *runtime.RawExtension, limit int) {
	if size := len(canonical(raw)); size > limit {
		f.Refuse(path, "it has %d bytes as JSON; the limit is %d", size, limit)
	}
}

func checkSelector(f *object.Findings, path *field.Path, selector *metav1.LabelSelector) {
	_, err := metav1.LabelSelectorAsSelector(selector)
	f.Check(path, err)
}
