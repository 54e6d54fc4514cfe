package devstack

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/windlass-dev/windlass/internal/chart"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// Config returns the administrator's way to the API server.
func (s *Stack) Config() (*rest.Config, error) {
	config, err := clientcmd.BuildConfigFromFlags("", s.Kubeconfig())
	if err != nil {
		return nil, err
	}
	log.SetLogger(logr.Discard())
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	return config, nil
}

// Client returns the administrator's client.
func (s *Stack) Client() (client.WithWatch, error) {
	config, err := s.Config()
	if err != nil {
		return nil, err
	}
	return client.NewWithWatch(config, client.Options{Scheme: scheme.Scheme})
}

// installManifests applies the chart, with the webhooks pointed at the local operator.
func (s *Stack) installManifests(ctx context.Context) error {
	kube, err := s.Client()
	if err != nil {
		return err
	}
	authority, err := os.ReadFile(s.path("pki", "ca.crt"))
	if err != nil {
		return err
	}
	objects, err := s.renderChart(authority)
	if err != nil {
		return err
	}
	for _, o := range objects {
		webhooks, _ := o.Object["webhooks"].([]any)
		for _, item := range webhooks {
			webhook := item.(map[string]any)
			path, _, _ := unstructured.NestedString(webhook, "clientConfig", "service", "path")
			webhook["clientConfig"] = map[string]any{"url": "https://" + s.address("webhook") + path, "caBundle": base64.StdEncoding.EncodeToString(authority)}
		}
		if o.GetKind() == "APIService" {
			if err := s.routeToIsolatedStorage(ctx, kube, o); err != nil {
				return err
			}
		}
		if err := kube.Apply(ctx, client.ApplyConfigurationFromUnstructured(o), client.FieldOwner("windlass-dev"), client.ForceOwnership); err != nil {
			return fmt.Errorf("applying %s %s: %w", o.GetKind(), o.GetName(), err)
		}
	}
	return nil
}

// awaitKinds returns once every kind of Windlass's can be listed.
func (s *Stack) awaitKinds(ctx context.Context) error {
	kube, err := s.Client()
	if err != nil {
		return err
	}
	for kind := range scheme.Scheme.AllKnownTypes() {
		if !strings.HasSuffix(kind.Group, ".windlass.dev") || !strings.HasSuffix(kind.Kind, "List") {
			continue
		}
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind)
		if err := retry(ctx, time.Minute, func(ctx context.Context) error { return kube.List(ctx, list, client.Limit(1)) }); err != nil {
			return err
		}
	}
	return nil
}

// retry calls attempt until it succeeds, and returns its last error if time runs out.
func retry(ctx context.Context, timeout time.Duration, attempt func(context.Context) error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, pollInterval, timeout, true, func(ctx context.Context) (bool, error) {
		err := attempt(ctx)
		if ctx.Err() == nil {
			last = err
		}
		return err == nil, nil
	})
	if err != nil && last != nil && ctx.Err() == nil {
		return last
	}
	return err
}

// renderChart returns the chart's objects with every domain on. It leaves out those that are about pods: the parts stand for them.
func (s *Stack) renderChart(authority []byte) ([]*unstructured.Unstructured, error) {
	domains := map[string]any{}
	for _, d := range chart.Domains() {
		domains[d.Name] = true
	}
	rendered, err := chart.Render(map[string]any{
		"domains": domains, "certificates": map[string]any{"source": "existing", "caBundle": string(authority)},
		"portal":          map[string]any{"url": s.URL("server"), "issuer": s.KeycloakURL()},
		"isolatedStorage": map[string]any{"enabled": s.Options.IsolatedStorage},
	})
	if err != nil {
		return nil, fmt.Errorf("rendering the chart: %w", err)
	}
	objects, err := Decode(rendered)
	return slices.DeleteFunc(objects, func(o *unstructured.Unstructured) bool {
		return slices.Contains([]string{"Deployment", "Service", "PodDisruptionBudget", "NetworkPolicy", "PersistentVolumeClaim"}, o.GetKind())
	}), err
}

// Decode returns the objects in a YAML file.
func Decode(data []byte) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(data)); ; {
		o := &unstructured.Unstructured{}
		switch err := decoder.Decode(&o.Object); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case len(o.Object) > 0:
			objects = append(objects, o)
		}
	}
}
