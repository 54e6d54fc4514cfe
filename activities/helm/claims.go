package helm

import (
	"helm.sh/helm/v4/pkg/kube"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/resource"
)

// sparingClaims keeps Helm from deleting a PersistentVolumeClaim, whatever the values or a new chart say.
type sparingClaims struct{ *kube.Client }

func notAClaim(r *resource.Info) bool {
	return r.Mapping.GroupVersionKind.Kind != "PersistentVolumeClaim"
}

// Update would delete each of the originals that is not among the targets.
func (c sparingClaims) Update(originals, targets kube.ResourceList, options ...kube.ClientUpdateOption) (*kube.Result, error) {
	return c.Client.Update(originals.Filter(func(r *resource.Info) bool { return notAClaim(r) || targets.Contains(r) }), targets, options...)
}

func (c sparingClaims) Delete(resources kube.ResourceList, policy metav1.DeletionPropagation) (*kube.Result, []error) {
	others := resources.Filter(notAClaim)
	if len(others) == 0 {
		return &kube.Result{}, nil
	}
	return c.Client.Delete(others, policy)
}
