package devstack

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/chart"
)

const (
	// isolatedPart serves the delivery group. Its Service and its account in the chart are windlass-apiserver.
	isolatedPart    = "isolated-storage"
	isolatedAccount = "apiserver"
	isolatedService = "windlass-" + isolatedAccount
	// isolatedHost is the name that the host expects in that server's certificate.
	isolatedHost = isolatedService + "." + chart.Namespace + ".svc"
	// frontProxy is who the host says it is when it passes a request on.
	frontProxy = "front-proxy"
)

func (s *Stack) isolatedStorage() part {
	return part{
		name: isolatedPart, after: []string{manifests}, ports: []string{isolatedPart}, env: []string{lessCollecting},
		probe: s.IsolatedStorageURL() + "/readyz", shown: s.IsolatedStorageURL(),
		command: []string{
			s.Self, "run", isolatedPart, "--kubeconfig=" + s.kubeconfig(isolatedAccount), "--address=" + s.address(isolatedPart),
			"--cert-dir=" + s.path("pki"), "--data-dir=" + s.path("data", isolatedPart),
		},
	}
}

// IsolatedStorageURL is where the host passes requests for the delivery group.
func (s *Stack) IsolatedStorageURL() string { return "https://" + s.address(isolatedPart) }

// aggregationFlags let the host pass requests on, in their senders' names.
func (s *Stack) aggregationFlags() []string {
	return []string{
		"--proxy-client-cert-file=" + s.path("pki", frontProxy+".crt"), "--proxy-client-key-file=" + s.path("pki", frontProxy+".key"),
		"--requestheader-client-ca-file=" + s.path("pki", "ca.crt"), "--requestheader-allowed-names=" + frontProxy,
		"--requestheader-username-headers=X-Remote-User", "--requestheader-group-headers=X-Remote-Group", "--requestheader-extra-headers-prefix=X-Remote-Extra-",
	}
}

// kindServers names the stages after which all kinds can be served.
func (s *Stack) kindServers() []string {
	if s.Options.IsolatedStorage {
		return []string{isolatedPart}
	}
	return []string{manifests}
}

// routeToIsolatedStorage makes the Service that the chart's APIService names lead to the local part.
func (s *Stack) routeToIsolatedStorage(ctx context.Context, kube client.Client, apiService *unstructured.Unstructured) error {
	return errors.Join(
		unstructured.SetNestedField(apiService.Object, int64(s.Ports[isolatedPart]), "spec", "service", "port"),
		client.IgnoreAlreadyExists(kube.Create(ctx, &corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Namespace: chart.Namespace, Name: isolatedService},
			Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeExternalName, ExternalName: loopback},
		})))
}
