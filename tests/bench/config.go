package main

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	configv1 "github.com/windlass-dev/windlass/api/config/v1"
)

// configRepair times how long a bundle's ConfigMap stays edited, and how long it stays deleted.
func (b *bench) configRepair(ctx context.Context) error {
	const rounds = 20
	home := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "config"}}
	at := metav1.ObjectMeta{Namespace: home.Name, Name: "settings"}
	bundle := &configv1.ConfigBundle{ObjectMeta: at, Spec: configv1.ConfigBundleSpec{Data: map[string]string{"level": "info"}}}
	configMap := &corev1.ConfigMap{ObjectMeta: at}
	repair := func(damage func() error) (time.Duration, error) {
		began := time.Now()
		if err := damage(); err != nil {
			return 0, err
		}
		err := until(ctx, 5*time.Millisecond, func() (bool, error) {
			var current corev1.ConfigMap
			err := b.kube.Get(ctx, client.ObjectKeyFromObject(configMap), &current)
			return current.Data["level"] == "info", client.IgnoreNotFound(err)
		})
		return time.Since(began), err
	}
	if err := b.kube.Create(ctx, home); err != nil {
		return err
	}
	if _, err := repair(func() error { return b.kube.Create(ctx, bundle) }); err != nil {
		return err
	}
	edit := client.RawPatch(client.Merge.Type(), []byte(`{"data": {"level": "debug"}}`))
	for _, damage := range []struct {
		figure string
		do     func() error
	}{
		{"An edited ConfigMap repaired", func() error { return b.kube.Patch(ctx, configMap, edit) }},
		{"A deleted ConfigMap repaired", func() error { return b.kube.Delete(ctx, configMap) }},
	} {
		var samples []time.Duration
		for range rounds {
			// The repair's own write starts another pass, which must not get a head start on the damage.
			time.Sleep(500 * time.Millisecond)
			took, err := repair(damage.do)
			if err != nil {
				return err
			}
			samples = append(samples, took)
		}
		b.report(damage.figure, spread(samples)...)
	}
	return nil
}
