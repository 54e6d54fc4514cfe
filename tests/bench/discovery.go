package main

import (
	"context"
	"fmt"
	"net/http/httptest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/devstack/ociregistry"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// discovery times the first scan of a registry with 1,000 versions of OCM packages, each with a chart.
func (b *bench) discovery(ctx context.Context) error {
	const components, versions = 50, 1000
	handler, err := ociregistry.New("")
	if err != nil {
		return err
	}
	server := httptest.NewServer(handler)
	defer server.Close()
	publisher := &fixture.Publisher{URL: server.URL}
	for i := range versions {
		name, version := fmt.Sprint("app", i%components), fmt.Sprintf("1.%d.0", i/components)
		publisher.Chart(ctx, "charts/"+name, version, name, version)
		publisher.Component(ctx, "example.com/"+name, version, fmt.Sprintf(`{meta: {schemaVersion: v2}, component: {name: example.com/%[1]s, version: %[2]s,
  resources: [{name: chart, type: helmChart, access: {type: relativeOciReference, reference: "charts/%[1]s:%[2]s"}}]}}`, name, version))
	}
	if publisher.Err != nil {
		return publisher.Err
	}
	home := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "catalog"}}
	registry := &deliveryv1.Registry{ObjectMeta: metav1.ObjectMeta{Namespace: home.Name, Name: "packages"}, Spec: deliveryv1.RegistrySpec{
		Hostname: server.Listener.Addr().String(), PlainHTTP: true, ScanInterval: &metav1.Duration{Duration: 24 * time.Hour},
		Discovery: deliveryv1.Discovery{Include: []string{"example.com/*"}},
	}}
	if err := b.kube.Create(ctx, home); err != nil {
		return err
	}
	began := time.Now()
	if err := b.kube.Create(ctx, registry); err != nil {
		return err
	}
	err = until(ctx, 100*time.Millisecond, func() (bool, error) {
		err := b.kube.Get(ctx, client.ObjectKeyFromObject(registry), registry)
		if err == nil && len(registry.Status.Problems) > 0 {
			err = fmt.Errorf("the scan left packages out: %v", registry.Status.Problems[0])
		}
		return registry.Status.Versions == versions, err
	})
	if err == nil {
		b.report(fmt.Sprintf("%d versions discovered", versions), seconds(time.Since(began)))
	}
	return err
}
