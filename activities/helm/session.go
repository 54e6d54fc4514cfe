// Package helm holds the activities that install charts.
package helm

import (
	"context"
	"net/http"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/kube"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Otherwise the owner of every field would change with the name of the program's file.
func init() { kube.ManagedFieldsManager = "windlass" }

// Session is one activity's way to the releases of one namespace.
type Session struct {
	config    *action.Configuration
	namespace string
}

// Connect returns a Session that makes no request once ctx has ended. Helm goes on in the background after
// a cancellation, and must not write beside the next attempt.
func Connect(ctx context.Context, cluster *rest.Config, namespace string) (*Session, error) {
	cluster = rest.CopyConfig(cluster)
	cluster.Wrap(func(next http.RoundTripper) http.RoundTripper { return untilDone{ctx, next} })
	api, err := discovery.NewDiscoveryClientForConfig(cluster)
	if err != nil {
		return nil, err
	}
	s := &Session{config: action.NewConfiguration(), namespace: namespace}
	if err := s.config.Init(clients{cluster, memory.NewMemCacheClient(api), namespace}, namespace, "secret"); err != nil {
		return nil, err
	}
	s.config.KubeClient = sparingClaims{s.config.KubeClient.(*kube.Client)}
	return s, nil
}

type untilDone struct {
	ctx  context.Context
	next http.RoundTripper
}

func (t untilDone) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := t.ctx.Err(); err != nil {
		return nil, err
	}
	return t.next.RoundTrip(request)
}

// clients hands Helm a connection in place of the kubeconfig file that it would look for.
type clients struct {
	cluster   *rest.Config
	api       discovery.CachedDiscoveryInterface
	namespace string
}

func (c clients) ToRESTConfig() (*rest.Config, error) { return rest.CopyConfig(c.cluster), nil }

func (c clients) ToDiscoveryClient() (discovery.CachedDiscoveryInterface, error) { return c.api, nil }

func (c clients) ToRESTMapper() (meta.RESTMapper, error) {
	return restmapper.NewDeferredDiscoveryRESTMapper(c.api), nil
}

func (c clients) ToRawKubeConfigLoader() clientcmd.ClientConfig {
	return clientcmd.NewDefaultClientConfig(*clientcmdapi.NewConfig(), &clientcmd.ConfigOverrides{Context: clientcmdapi.Context{Namespace: c.namespace}})
}
