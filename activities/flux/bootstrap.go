package flux

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/activities/internal/kubeconfig"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/site"
)

const (
	fieldOwner      = "windlass"
	servedTimeout   = time.Minute
	readyTimeout    = 10 * time.Minute
	downloadTimeout = 2 * time.Minute
	pollInterval    = 500 * time.Millisecond
)

// Bootstrap installs Flux on a new cluster.
type Bootstrap struct{ Home site.Home }

// InstallKeys gives Flux its keys to the repository and to the secrets in it.
func (b *Bootstrap) InstallKeys(ctx context.Context, cluster object.Ref) error {
	return site.Work(ctx, b.Home, cluster, deploy.Keys, func(ctx context.Context, s *site.Site) error {
		objects := []unstructured.Unstructured{core("Namespace", "", deploy.FluxNamespace)}
		// Applied under one owner, this bare Namespace would take away the labels that Flux's manifests give it.
		const keysOwner = fieldOwner + "-keys"
		secrets := s.FluxSecrets()
		for _, name := range slices.Sorted(maps.Keys(secrets)) {
			data := map[string]any{}
			for key, value := range secrets[name] {
				data[key] = base64.StdEncoding.EncodeToString([]byte(value))
			}
			secret := core("Secret", deploy.FluxNamespace, name)
			secret.Object["data"] = data
			objects = append(objects, secret)
		}
		return install(ctx, s, keysOwner, objects)
	})
}

// InstallFlux installs Flux's controllers, and points them at the repository.
func (b *Bootstrap) InstallFlux(ctx context.Context, cluster object.Ref) error {
	return site.Work(ctx, b.Home, cluster, deploy.Flux, func(ctx context.Context, s *site.Site) error {
		source := s.Sources.FluxManifests()
		manifests, err := read(ctx, source)
		if err != nil {
			return fmt.Errorf("reading Flux's manifests: %w", err)
		}
		objects, err := decode(slices.Concat(manifests, []byte("\n---\n"), s.Sync))
		if err != nil {
			return fmt.Errorf("reading %s: %w", source, err)
		}
		return install(ctx, s, fieldOwner, objects)
	})
}

// FollowTarget points Flux at the charts of the cluster's Target.
func (b *Bootstrap) FollowTarget(ctx context.Context, cluster object.Ref) error {
	return site.Work(ctx, b.Home, cluster, deploy.Delivery, func(ctx context.Context, s *site.Site) error {
		return install(ctx, s, fieldOwner, s.Follower)
	})
}

func core(kind, namespace, name string) unstructured.Unstructured {
	o := unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": kind}}
	o.SetNamespace(namespace)
	o.SetName(name)
	return o
}

func read(ctx context.Context, source string) ([]byte, error) {
	if !strings.Contains(source, "://") {
		return os.ReadFile(source)
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers %s", request.URL.Redacted(), response.Status)
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, maxListMiB<<20))
}

func decode(manifests []byte) ([]unstructured.Unstructured, error) {
	var objects []unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifests)); ; {
		var o unstructured.Unstructured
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

// install applies objects in their order, and waits for the Deployments among them.
func install(ctx context.Context, s *site.Site, owner string, objects []unstructured.Unstructured) error {
	config, err := kubeconfig.Of(s)
	if err != nil {
		return err
	}
	kube, err := client.New(config, client.Options{})
	if err != nil {
		return err
	}
	for _, o := range objects {
		// A kind is served a moment after its definition is accepted.
		var last error
		_ = wait.PollUntilContextTimeout(ctx, pollInterval, servedTimeout, true, func(context.Context) (bool, error) {
			last = kube.Apply(ctx, client.ApplyConfigurationFromUnstructured(o.DeepCopy()), client.FieldOwner(owner), client.ForceOwnership)
			return !meta.IsNoMatchError(last) && !apierrors.IsNotFound(last), nil
		})
		if last != nil {
			return fmt.Errorf("applying %s %s: %w", o.GetKind(), o.GetName(), last)
		}
		s.Say("applied %s %s", o.GetKind(), o.GetName())
	}
	for _, o := range objects {
		if o.GetKind() != "Deployment" {
			continue
		}
		s.Say("waiting for Deployment %s", o.GetName())
		if wait.PollUntilContextTimeout(ctx, pollInterval, readyTimeout, true, func(ctx context.Context) (bool, error) {
			return kube.Get(ctx, client.ObjectKeyFromObject(&o), &o) == nil && rolledOut(o), nil
		}) != nil {
			return fmt.Errorf("the Deployment %s/%s is not available after %s; look at its pods", o.GetNamespace(), o.GetName(), readyTimeout)
		}
	}
	return nil
}

// rolledOut reports whether all of a Deployment's pods are new and available.
func rolledOut(deployment unstructured.Unstructured) bool {
	count := func(part, name string) int64 {
		value, _, _ := unstructured.NestedInt64(deployment.Object, part, name)
		return value
	}
	wanted := count("spec", "replicas")
	return count("status", "observedGeneration") >= deployment.GetGeneration() &&
		count("status", "replicas") == wanted && count("status", "updatedReplicas") == wanted && count("status", "availableReplicas") == wanted
}
