package helm

import (
	"errors"
	"fmt"
	"strings"

	"helm.sh/helm/v4/pkg/kube"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/resource"
)

// prune deletes the objects of a release's revisions that are not in a manifest. Helm compares with one
// revision only, so it forgets what an interrupted one made. It also passes over an object that it fails to read.
func (s *Session) prune(revisions []*releasev1.Release, manifest string) error {
	if len(revisions) == 0 {
		return nil
	}
	settled, err := s.config.KubeClient.Build(strings.NewReader(manifest), false)
	if err != nil {
		return err
	}
	for _, revision := range revisions {
		objects, err := s.config.KubeClient.Build(strings.NewReader(revision.Manifest), false)
		// A kind that the cluster no longer has can have no objects. Helm knows that error by its text too.
		if err != nil && !strings.Contains(err.Error(), "no matches for kind") {
			return err
		}
		for _, stray := range objects.Difference(settled) {
			if err := s.deleteOwn(revision.Name, stray); err != nil {
				return fmt.Errorf("deleting %s: %w", stray.ObjectName(), err)
			}
			settled.Append(stray)
		}
	}
	return nil
}

func (s *Session) deleteOwn(release string, stray *resource.Info) error {
	if err := stray.Get(); apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	marks, err := meta.NewAccessor().Annotations(stray.Object)
	if marks["meta.helm.sh/release-name"] != release || marks["meta.helm.sh/release-namespace"] != s.namespace || marks[kube.ResourcePolicyAnno] == kube.KeepPolicy {
		return err
	}
	_, failures := s.config.KubeClient.Delete(kube.ResourceList{stray}, metav1.DeletePropagationBackground)
	return errors.Join(failures...)
}
