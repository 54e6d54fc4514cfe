package code

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Volume is a backup claim. The zero value is none, and an empty Class is the cluster's default.
type Volume struct {
	Size  string `json:"size,omitempty"`
	Class string `json:"class,omitempty"`
}

func (v Volume) values() Values {
	if v.Size == "" {
		return nil
	}
	values := Values{"enabled": true, "size": v.Size}
	values.setGiven("storageClass", v.Class)
	return values
}

func (v Volume) String() string {
	if v.Size == "" {
		return "none"
	}
	if v.Class == "" {
		return v.Size
	}
	return v.Size + " of class " + v.Class
}

// WantedVolume returns the claim that the spec asks for.
func WantedVolume(spec *codev1.CodeInstanceSpec) Volume {
	claim, size := spec.Backup.PersistentVolumeClaim, "10Gi"
	switch {
	case !claim.Enabled:
		return Volume{}
	case claim.Size != nil:
		size = claim.Size.String()
	case spec.Backup.BackupStorageGb > 0:
		size = gibibytes(2 * spec.Backup.BackupStorageGb)
	}
	return Volume{size, string(claim.StorageClass)}
}

// VolumeWorld is everything that the plan for the backup claim depends on. Claim and its Class may be nil.
type VolumeWorld struct {
	Instance  *codev1.CodeInstance
	Claim     *corev1.PersistentVolumeClaim
	Class     *storagev1.StorageClass
	Approvals []*approvalv1.Approval
}

// VolumePlan says what becomes of the backup claim.
type VolumePlan struct {
	// Volume is what the chart gets now.
	Volume  Volume         `json:"volume,omitzero"`
	Verdict object.Verdict `json:"verdict"`
	// Destroy is true once somebody has allowed deleting this very claim.
	Destroy bool                 `json:"-"`
	Asked   *approvalv1.Approval `json:"-"`
}

// PlanVolume compares the spec with the live claim. A claim that must be replaced stays as it is until that
// is approved. Then the chart gets none, so that the toolbox lets go of it, and the new one once it is gone.
func PlanVolume(w VolumeWorld) VolumePlan {
	ref, wanted, claim := object.RefTo(Kind, w.Instance), WantedVolume(&w.Instance.Spec), w.Claim
	if claim == nil || claim.Labels[common.OwnerLabel] != ref.Digest() {
		return VolumePlan{Volume: wanted, Verdict: object.Provisioned("")}
	}
	replacing := object.Because(common.ReasonSubResourceNotReady, "waiting for the old backup claim %s to go", claim.Name)
	if object.Deleting(claim) {
		return VolumePlan{Verdict: replacing}
	}
	live := Volume{claim.Spec.Resources.Requests.Storage().String(), or(claim.Spec.StorageClassName, "")}
	obstacle := w.obstacle(wanted, live)
	if obstacle == "" {
		return VolumePlan{Volume: Volume{wanted.Size, cmp.Or(wanted.Class, appliedClass(claim))}, Verdict: object.Provisioned("")}
	}
	asked := approval.Gate{
		Asker: ref, APIVersion: codev1.GroupVersion.String(), Action: "replace", Strategy: approvalv1.StrategySimple,
		At: common.ObjectRef{Namespace: ref.Environment(), Name: names.Join("backup-volume", ref.Name, names.Digest(ref.Namespace)[:8])},
		// The UID keeps an answer from covering a later claim of the same name.
		Terms: approvalv1.Terms{Resource: fmt.Sprintf("claim %s/%s (%s, UID %s), and all that it holds, with %s", claim.Namespace, claim.Name, live, claim.UID, wanted)},
	}.Ask(w.Approvals)
	answer := approval.JudgeGate(asked)
	if answer.OK() {
		return VolumePlan{Verdict: replacing, Destroy: true, Asked: asked}
	}
	return VolumePlan{Volume: Volume{live.Size, appliedClass(claim)}, Asked: asked, Verdict: object.Because(answer.Reason,
		"the backup claim stays at %s, because %s, and deleting it needs an Approval: %s", live, obstacle, answer.Message)}
}

// appliedClass returns a claim's class if the chart named it, and nothing if the cluster chose it. The chart cannot
// drop a class, which is immutable, and adding one would be a second upgrade while the first still migrates.
func appliedClass(claim *corev1.PersistentVolumeClaim) string {
	for _, entry := range claim.ManagedFields {
		if entry.Operation == metav1.ManagedFieldsOperationApply && entry.FieldsV1 != nil && strings.Contains(entry.FieldsV1.GetRawString(), `"f:storageClassName"`) {
			return or(claim.Spec.StorageClassName, "")
		}
	}
	return ""
}

// obstacle says why the live claim cannot become the wanted one, or nothing.
func (w VolumeWorld) obstacle(wanted, live Volume) string {
	if wanted.Size == "" {
		return "it would lose its data if turned off"
	}
	size := resource.MustParse(wanted.Size)
	switch growth := size.Cmp(*w.Claim.Spec.Resources.Requests.Storage()); {
	case wanted.Class != "" && wanted.Class != live.Class:
		return "a claim cannot change its class"
	case growth < 0:
		return "a claim cannot shrink"
	case growth > 0 && (w.Class == nil || !or(w.Class.AllowVolumeExpansion, false)):
		return "its class does not let it grow"
	case growth > 0 && w.Claim.Status.Phase != corev1.ClaimBound:
		return "it cannot grow before it is bound"
	}
	return ""
}
