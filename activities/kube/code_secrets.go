package kube

import (
	"context"
	"crypto/rand"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/activities/internal/gitlabkeys"
	"github.com/windlass-dev/windlass/activities/internal/records"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/code"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// KeepInstanceSecrets generates the Secrets that are missing, and never changes one that exists.
// Then it puts the spec's own secrets where the chart takes them from.
func (c *Code) KeepInstanceSecrets(ctx context.Context, task code.Task) error {
	ref := task.Ref
	return records.WithInstance(ctx, c.Store, task, func(view *store.View, instance *codev1.CodeInstance) error {
		data, err := code.Connections(&instance.Spec, func(value common.SecretValue) (string, error) { return view.Reveal(ref.Namespace, value) })
		if err != nil {
			return err
		}
		name := code.ConnectionsSecret(ref.Name)
		earlier := store.Get[corev1.Secret](view, ref.Namespace, name)
		// The connections Secret is written last, so if it exists, GitLab may have run. The claims say so too,
		// and they outlast a deleted instance, and come back from a backup that has no Secrets.
		connected := earlier != nil && ref.Owns(earlier)
		claims := store.List[corev1.PersistentVolumeClaim](view, ref.Namespace, common.OwnerLabel, ref.Digest())
		hasRun := connected || slices.ContainsFunc(claims, object.Present[corev1.PersistentVolumeClaim])
		for _, secret := range gitlabkeys.Secrets {
			if err := ensureGenerated(view, ref, secret, hasRun); err != nil {
				return err
			}
		}
		if data[code.SaltKey] = []byte(rand.Text()); connected && len(earlier.Data[code.SaltKey]) > 0 {
			data[code.SaltKey] = earlier.Data[code.SaltKey]
		}
		return view.Sync(ref, []object.Object{&corev1.Secret{ObjectMeta: ref.Derive(ref.Namespace, name), Type: corev1.SecretTypeOpaque, Data: data}})
	})
}

func ensureGenerated(view *store.View, instance object.Ref, secret gitlabkeys.Secret, hasRun bool) error {
	name := instance.Name + "-" + secret.Suffix
	if store.Get[corev1.Secret](view, instance.Namespace, name) != nil {
		return nil
	}
	if secret.Irreplaceable && hasRun {
		return object.Blocked("Secret %s is gone, and with new keys GitLab could not read its database; restore it or, "+
			"to start over without the repositories, delete the instance with spec.deletionPolicy Delete", name).Halt()
	}
	data, err := secret.Generate()
	if err != nil {
		return err
	}
	return view.Put(&corev1.Secret{ObjectMeta: instance.Derive(instance.Namespace, name), Data: data})
}
