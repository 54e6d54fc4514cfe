package flux

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

const token = "s3cret"

// healthy answers both lists with one application that runs.
func healthy(w http.ResponseWriter, r *http.Request) {
	groupVersion, _, namespaced := strings.Cut(strings.TrimPrefix(r.URL.Path, "/apis/"), "/namespaces/apps/")
	if !namespaced || r.Header.Get("Authorization") != "Bearer "+token || r.URL.Query().Get("labelSelector") != delivery.ApplicationLabel+"=true" {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	fmt.Fprintf(w, `{"apiVersion":%q,"items":[{
		"metadata":{"name":"shop","generation":1,"annotations":{"event.toolkit.fluxcd.io/windlass-release":"shop","event.toolkit.fluxcd.io/windlass-revision":"a"}},
		"status":{"conditions":[{"type":"Ready","status":"True","observedGeneration":1}],
			"lastAttemptedGeneration":1,"lastAttemptedRevisionDigest":"sha256:a","artifact":{"revision":"1.0.0@sha256:a"}}}]}`, groupVersion)
}

type adjustment func(*clientcmdapi.Cluster, *clientcmdapi.AuthInfo)

type bench struct {
	*testing.T
	kube       client.Client
	activities *Activities
}

func newBench(t *testing.T) *bench {
	kube := fake.NewClientBuilder().WithScheme(scheme.Scheme).Build()
	return &bench{t, kube, &Activities{Store: store.New(kube, nil), Transport: &http.Transport{}}}
}

// target adds a Target whose cluster is handler.
func (b *bench) target(name string, handler http.HandlerFunc, adjust ...adjustment) *httptest.Server {
	remote := httptest.NewTLSServer(handler)
	b.Cleanup(remote.Close)
	server := &clientcmdapi.Cluster{Server: remote.URL, CertificateAuthorityData: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: remote.Certificate().Raw})}
	user := &clientcmdapi.AuthInfo{Token: token}
	for _, change := range adjust {
		change(server, user)
	}
	kubeconfig, err := clientcmd.Write(clientcmdapi.Config{
		CurrentContext: "c", Contexts: map[string]*clientcmdapi.Context{"c": {Cluster: "c", AuthInfo: "c", Namespace: "apps"}},
		Clusters: map[string]*clientcmdapi.Cluster{"c": server}, AuthInfos: map[string]*clientcmdapi.AuthInfo{"c": user},
	})
	require.NoError(b, err)
	b.add(name, map[string][]byte{"value": kubeconfig})
	return remote
}

func (b *bench) add(name string, secret map[string][]byte) {
	metadata := metav1.ObjectMeta{Namespace: "fleet", Name: name}
	feedback := &deliveryv1.Feedback{KubeconfigSecretRef: &deliveryv1.LocalRef{Name: name}}
	require.NoError(b, b.kube.Create(b.Context(), &deliveryv1.Target{ObjectMeta: metadata, Spec: deliveryv1.TargetSpec{Feedback: feedback}}))
	if secret != nil {
		require.NoError(b, b.kube.Create(b.Context(), &corev1.Secret{ObjectMeta: metadata, Data: secret}))
	}
}

func (b *bench) survey(targets ...object.Ref) map[string]deliveryv1.DeploymentReport {
	require.NoError(b, b.activities.ObserveClusters(b.Context(), delivery.Survey{Targets: targets}))
	var list deliveryv1.DeploymentReportList
	require.NoError(b, b.kube.List(b.Context(), &list))
	reports := map[string]deliveryv1.DeploymentReport{}
	for _, report := range list.Items {
		reports[report.Name] = report
	}
	return reports
}

func TestAReportChangesOnlyWithTheCluster(t *testing.T) {
	b := newBench(t)
	remote := b.target("edge", healthy)
	b.target("other", healthy)
	edge, absent := object.Ref{Kind: "Target", Namespace: "fleet", Name: "edge"}, object.Ref{Kind: "Target", Namespace: "fleet", Name: "absent"}
	reports := b.survey(edge, absent)
	require.Len(t, reports, 1)
	first := reports["edge"]
	assert.True(t, edge.Owns(&first))
	assert.Equal(t, deliveryv1.DeploymentReportSpec{Releases: []deliveryv1.Observation{{UniqueName: "shop", Revision: "a", Health: deliveryv1.Healthy}}}, first.Spec)
	assert.Equal(t, first, b.survey()["edge"])

	remote.Close()
	offline := b.survey()["edge"]
	assert.Contains(t, offline.Spec.Problem, "connection refused")
	assert.Equal(t, first.Spec.Releases, offline.Spec.Releases)
	assert.Equal(t, offline, b.survey()["edge"])
}

func TestEachClusterHasItsOwnProblem(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.add("no-secret", nil)
	b.add("no-key", map[string][]byte{"config": []byte(token)})
	b.add("garbage", map[string][]byte{"kubeconfig": []byte("users: " + token)})
	b.add("no-context", map[string][]byte{"kubeconfig": []byte("{}")})
	b.target("fine", healthy)
	b.target("hung", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	b.target("no-flux", http.NotFound)
	b.target("redirect", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/elsewhere", http.StatusFound) })
	b.target("no-list", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"token":%q}`, token) })
	b.target("huge", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `"`, strings.Repeat("x", maxListMiB<<20)) })
	b.target("wrong-token", healthy, func(_ *clientcmdapi.Cluster, u *clientcmdapi.AuthInfo) { u.Token += "x" })
	b.target("untrusted", healthy, func(c *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo) { c.CertificateAuthorityData = nil })
	b.target("plain", healthy, func(c *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo) {
		c.Server = strings.Replace(c.Server, "https", "http", 1)
	})

	reports := b.survey()
	assert.Empty(t, reports["fine"].Spec.Problem)
	assert.Len(t, reports["fine"].Spec.Releases, 1)
	for name, problem := range map[string]string{
		"no-secret": "does not exist", "no-key": "neither the key", "garbage": "valid kubeconfig", "no-context": "current-context",
		"hung": "no answer within 5s", "no-flux": "install Flux", "redirect": "status 302", "no-list": "not a Kubernetes list",
		"huge": "larger than 16 MiB", "wrong-token": "refuses the kubeconfig's credentials", "untrusted": "certificate", "plain": "https://",
	} {
		assert.Contains(t, reports[name].Spec.Problem, problem, name)
		assert.NotContains(t, reports[name].Spec.Problem, token, name)
	}
}

func TestAKubeconfigReachesOnlyWhatTheDialerAllows(t *testing.T) {
	b := newBench(t)
	var dials atomic.Int32
	b.activities.Transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		dials.Add(1)
		return nil, &net.OpError{Op: "dial", Err: errors.New("the address is not allowed")}
	}
	path := filepath.Join(t.TempDir(), "absent")
	refused := map[string]adjustment{
		"exec": func(_ *clientcmdapi.Cluster, u *clientcmdapi.AuthInfo) {
			u.Exec = &clientcmdapi.ExecConfig{Command: path}
		},
		"auth-provider": func(_ *clientcmdapi.Cluster, u *clientcmdapi.AuthInfo) {
			u.AuthProvider = &clientcmdapi.AuthProviderConfig{Name: "oidc"}
		},
		"tokenFile":             func(_ *clientcmdapi.Cluster, u *clientcmdapi.AuthInfo) { u.TokenFile = path },
		"client-certificate":    func(_ *clientcmdapi.Cluster, u *clientcmdapi.AuthInfo) { u.ClientCertificate = path },
		"client-key":            func(_ *clientcmdapi.Cluster, u *clientcmdapi.AuthInfo) { u.ClientKey = path },
		"certificate-authority": func(c *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo) { c.CertificateAuthority = path },
		"proxy-url":             func(c *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo) { c.ProxyURL = c.Server },
	}
	for field, adjust := range refused {
		b.target(strings.ToLower(field), healthy, adjust)
	}
	b.target("ordinary", healthy)

	reports := b.survey()
	for field := range refused {
		assert.Contains(t, reports[strings.ToLower(field)].Spec.Problem, "must not use "+field+";")
	}
	assert.Contains(t, reports["ordinary"].Spec.Problem, "the address is not allowed")
	assert.EqualValues(t, 1, dials.Load())
}
