package e2e

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/serviceerror"
	temporalclient "go.temporal.io/sdk/client"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/devstack/ociregistry"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// source is a server of the test's own, and the Registry that names it.
type source struct {
	*world
	fixture.Publisher

	registry *deliveryv1.Registry
	// broken makes requests whose path contains it fail.
	broken atomic.Pointer[string]
}

// newSource serves files, and an OCI registry that lists two entries a page.
func newSource(t *testing.T, files http.HandlerFunc) *source {
	s := &source{world: plainWorld(t)}
	oci, err := ociregistry.New("")
	require.NoError(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch broken := s.broken.Load(); {
		case broken != nil && strings.Contains(r.URL.Path, *broken):
			w.WriteHeader(http.StatusForbidden)
		case strings.HasPrefix(r.URL.Path, "/v2/"):
			r.URL.RawQuery = "n=2&" + r.URL.RawQuery
			oci.ServeHTTP(w, r)
		default:
			files(w, r)
		}
	}))
	s.URL = server.URL
	s.registry = &deliveryv1.Registry{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: "source"}, Spec: deliveryv1.RegistrySpec{
		Hostname: server.Listener.Addr().String(), PlainHTTP: true, ScanInterval: &metav1.Duration{Duration: 1000 * time.Hour},
	}}
	t.Cleanup(func() {
		assert.NoError(t, client.IgnoreNotFound(kube.Delete(context.Background(), s.registry)))
		server.Close()
	})
	return s
}

// holds waits until the catalog has just these versions, and returns them.
func (s *source) holds(names ...string) (versions map[string]deliveryv1.ComponentVersion) {
	s.Helper()
	require.NoError(s, s.Err)
	s.eventually(func(c *assert.CollectT) {
		var list deliveryv1.ComponentVersionList
		require.NoError(c, kube.List(s.Context(), &list, client.InNamespace(s.name)))
		var found []string
		versions = map[string]deliveryv1.ComponentVersion{}
		for _, version := range list.Items {
			found, versions[version.Name] = append(found, version.Name), version
		}
		require.NoError(c, kube.Get(s.Context(), client.ObjectKeyFromObject(s.registry), s.registry))
		assert.ElementsMatch(c, names, found, "%+v", s.registry.Status)
	})
	return versions
}

func (s *source) leftOut(location, saying string) {
	s.Helper()
	for _, problem := range s.registry.Status.Problems {
		if strings.HasSuffix(problem.Location, location) {
			assert.Contains(s, problem.Message, saying)
			return
		}
	}
	assert.Fail(s, "no problem names "+location, "%+v", s.registry.Status.Problems)
}

func (s *source) schedule() temporalclient.ScheduleHandle {
	return temporal.ScheduleClient().GetHandle(s.Context(), discovery.ScheduleID(object.RefTo("Registry", s.registry)))
}

// rescan lets the last scan end first, because a tick that falls into a scan is skipped.
func (s *source) rescan() {
	s.Helper()
	require.NoError(s, temporal.GetWorkflow(s.Context(), object.RefTo("Registry", s.registry).WorkflowID(), "").Get(s.Context(), nil))
	require.NoError(s, s.Err)
	require.NoError(s, s.schedule().Trigger(s.Context(), temporalclient.ScheduleTriggerOptions{}))
}

func (s *source) secret(name string, data map[string]string) *deliveryv1.LocalRef {
	s.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: name}, StringData: data})
	return &deliveryv1.LocalRef{Name: name}
}

func ocmPackage(name, access string) string {
	return fmt.Sprintf(`{meta: {schemaVersion: v2}, component: {name: example.com/%s, version: "1.0.0", provider: us,
  resources: [{name: app, type: helmChart, access: {%s}}]}}`, name, access)
}

func TestDiscoveryReadsEveryFormOfOCMPackage(t *testing.T) {
	t.Parallel()
	ctx, archive := t.Context(), fixture.EmptyChart("app", "1.0.0")
	s := newSource(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "{apiVersion: v1, entries: {app: [{name: app, version: 1.0.0, urls: [files/app.tgz], digest: %q}]}}", discovery.Digest(archive))
	})
	host := s.registry.Spec.Hostname
	manifest := s.Chart(ctx, "charts/app", "1.0.0", "app", "1.0.0")
	values := []byte(`image: {{ .OCIResources.image.Host }}/{{ .OCIResources.image.Repository }} # {{ .Component.Provider.Name | upper }}`)
	s.Component(ctx, "example.com/new", "1.0.0.build-7", fmt.Sprintf(`{apiVersion: ocm.software/v3alpha1, kind: ComponentVersion,
  metadata: {name: example.com/new, version: 1.0.0+7, provider: {name: us}}, spec: {resources: [
    {name: app, type: helmChart, access: {type: ociArtifact/v1, imageReference: "%s/charts/app:1.0.0"}},
    {name: image, type: ociImage, access: {type: relativeOciReference, reference: "images/app:v1"}},
    {name: values, type: yaml, labels: [{name: opendefense.cloud/helm/values-for, value: app}], access: {type: localBlob, localReference: %q}}]}}`,
		host, discovery.Digest(values)), values)
	s.Component(ctx, "example.com/relative", "1.0.0", ocmPackage("relative", `type: relativeOciReference, reference: "charts/app:1.0.0"`))
	s.Component(ctx, "example.com/relative", "1.0", ocmPackage("relative", `type: relativeOciReference, reference: "charts/app:1.0.0"`))
	s.Component(ctx, "example.com/helm", "1.0.0", ocmPackage("helm", fmt.Sprintf(`type: helm, helmRepository: "%s/stable", helmChart: "app:1.0.0"`, s.URL)))
	local := func(name, mediaType string, pieces ...[]byte) string {
		var digests []string
		for _, piece := range pieces {
			digests = append(digests, discovery.Digest(piece))
		}
		return ocmPackage(name, fmt.Sprintf("type: localBlob, mediaType: %q, localReference: %q", mediaType, strings.Join(digests, ",")))
	}
	s.Component(ctx, "example.com/pieces", "1.0.0", local("pieces", "application/gzip", archive[:50], archive[50:]), archive[:50], archive[50:])
	file := func(blob []byte) string { return "blobs/" + strings.Replace(discovery.Digest(blob), ":", ".", 1) }
	set := fixture.Tgz(map[string][]byte{
		"index.json": fmt.Appendf(nil, `{"annotations":{"software.ocm/main":%q}}`, discovery.Digest(manifest)), file(manifest): manifest, file(archive): archive,
	})
	s.Component(ctx, "example.com/packed", "1.0.0", local("packed", "application/vnd.oci.image.manifest.v1+tar+gzip", set), set)
	const nested = "ocm/component-descriptors/example.com/nested"
	s.Chart(ctx, nested, discovery.Digest(manifest), "app", "1.0.0")
	s.Index(ctx, nested, "1.0.0", manifest, s.Component(ctx, "example.com/nested", "descriptor", local("nested", fixture.ManifestType, manifest)))

	s.Component(ctx, "example.com/garbled", "1.0.0", "meta: [")
	s.Component(ctx, "example.com/wordy", "1.0.0", strings.Repeat("#", discovery.MaxDocumentBytes))
	heavy := bytes.Repeat([]byte{1}, discovery.MaxArchiveBytes+1)
	s.Component(ctx, "example.com/heavy", "1.0.0", local("heavy", "application/gzip", heavy), heavy)
	s.registry.Spec.Discovery.Include = []string{"example.com/*"}
	s.create(s.registry)

	s.ready(s.registry)
	found := s.holds("example-com-new-1-0-0-7", "example-com-relative-1-0-0", "example-com-helm-1-0-0",
		"example-com-pieces-1-0-0", "example-com-packed-1-0-0", "example-com-nested-1-0-0")
	assert.Len(t, s.registry.Status.Problems, 3)
	s.leftOut("garbled", "the descriptor is malformed")
	s.leftOut("wordy", "the descriptor is larger than the limit of 1 MiB")
	s.leftOut("heavy", "the chart's archive is larger than the limit of 20 MiB")
	assert.Equal(t, deliveryv1.ComponentVersionSpec{
		ComponentRef: deliveryv1.LocalRef{Name: "example-com-new"}, Tag: "1.0.0+7", Entrypoint: deliveryv1.Entrypoint{ResourceName: "app", Type: "helm"},
		Resources: map[string]deliveryv1.Resource{
			"image": {Repository: host + "/images/app", Tag: "v1", Insecure: true},
			"app": {Repository: host + "/charts/app", Tag: "1.0.0", Insecure: true, Helm: &deliveryv1.HelmChart{
				Name: "app", Version: "1.0.0", ValuesTemplate: "image: " + host + "/images/app # US",
			}},
		},
	}, found["example-com-new-1-0-0-7"].Spec)
	chartOf := func(name string) deliveryv1.Resource {
		return found["example-com-"+name+"-1-0-0"].Spec.Resources["app"]
	}
	for _, name := range []string{"helm", "pieces", "packed"} {
		assert.Equal(t, discovery.Digest(archive), chartOf(name).Archive.Digest, name)
	}
	assert.Equal(t, s.URL+"/stable/files/app.tgz", chartOf("helm").Archive.URL)
	assert.Equal(t, host+"/"+nested+"@"+discovery.Digest(manifest), chartOf("nested").Repository+chartOf("nested").Tag)
}

func TestDiscoveryReadsTheOCMSamples(t *testing.T) {
	t.Parallel()
	sample := func(name string) []byte {
		data, err := os.ReadFile("../../../shared/samples/solar/ocm-" + name)
		if os.IsNotExist(err) && os.Getenv("CI") != "true" {
			t.Skip("the samples are not beside the project")
		}
		require.NoError(t, err)
		return data
	}
	s := newSource(t, http.NotFound)
	s.Component(t.Context(), "github.com/acme.org/helloworld", "1.0.0", string(sample("helloworld-descriptor.yaml")))
	s.Component(t.Context(), "example.com/root", "1.0.0", string(sample("legacy-descriptor.yaml")))
	s.create(s.registry)
	s.holds("github-com-acme-org-helloworld-1-0-0", "example-com-root-1-0-0")

	// The tar file that these two name is not among the samples.
	manifest, err := discovery.ParseManifest(sample("helloworld-manifest.json"))
	require.NoError(t, err)
	assert.True(t, manifest.IsComponent())
	layer, err := discovery.DescriptorLayer(sample("helloworld-config.json"))
	require.NoError(t, err)
	assert.Equal(t, manifest.Layers[0], layer)
}

func TestDiscoveryFollowsARegistry(t *testing.T) {
	t.Parallel()
	s, ctx := newSource(t, http.NotFound), t.Context()
	manifests := map[string][]byte{}
	for _, version := range []string{"0.9.0", "1.0.0", "1.1.0", "1.2.0"} {
		manifests[version] = s.Chart(ctx, "charts/podinfo", version, "podinfo", version)
	}
	other := s.Chart(ctx, "charts/other", "1.0.0", "other", "1.0.0")
	s.Chart(ctx, "team/release-podinfo", "1.0.0", "release-podinfo", "1.0.0")
	s.Tag(ctx, "apps/podinfo", "1.0.0", fixture.ManifestOf("application/vnd.oci.image.config.v1+json", []byte("{}"), "text/plain", []byte("x")), []byte("{}"), []byte("x"))
	s.registry.Spec.Discovery.Versions = ">=1"
	s.create(s.registry)
	s.reports(s.registry, common.ReasonProvisioned, "versions in the catalog: 4")
	before := s.holds("podinfo-1-0-0", "podinfo-1-1-0", "podinfo-1-2-0", "other-1-0-0")
	assert.Equal(t, "@"+discovery.Digest(manifests["1.0.0"]), before["podinfo-1-0-0"].Spec.Resources["chart"].Tag)
	component := &deliveryv1.Component{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: "other"}}
	s.reload(component)

	// What is gone goes, unless it is used or its repository does not answer.
	release := &deliveryv1.Release{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: "app"}}
	release.Spec.ComponentVersionRef.Name = "podinfo-1-0-0"
	s.create(release)
	s.Delete(ctx, "charts/podinfo", manifests["1.0.0"])
	s.Delete(ctx, "charts/podinfo", manifests["1.1.0"])
	s.broken.Store(new("charts/other"))
	s.rescan()
	s.reports(s.registry, common.ReasonProvisioned, "charts/other")
	after := s.holds("podinfo-1-0-0", "podinfo-1-2-0", "other-1-0-0")
	assert.Nil(t, after["podinfo-1-0-0"].DeletionTimestamp)
	assert.Equal(t, before["podinfo-1-2-0"].ResourceVersion, after["podinfo-1-2-0"].ResourceVersion)

	s.broken.Store(new("_catalog"))
	s.rescan()
	s.reports(s.registry, common.ReasonError, "list spec.discovery.repositories")
	s.holds("podinfo-1-0-0", "podinfo-1-2-0", "other-1-0-0")

	// Any pass restores a lost Schedule.
	s.Delete(ctx, "charts/other", other)
	require.NoError(t, s.schedule().Delete(ctx))
	s.edit(s.registry, func() { s.registry.Spec.Discovery.Repositories = []string{"charts/podinfo", "charts/other"} })
	s.ready(s.registry)
	s.gone(component)
	_, err := s.schedule().Describe(ctx)
	require.NoError(t, err)

	s.remove(s.registry)
	s.gone(s.registry, new(after["podinfo-1-2-0"]))
	s.reload(new(after["podinfo-1-0-0"]))
	_, err = s.schedule().Describe(ctx)
	assert.ErrorAs(t, err, new(*serviceerror.NotFound))
}

func TestDiscoveryByWebhook(t *testing.T) {
	t.Parallel()
	s, ctx := newSource(t, http.NotFound), t.Context()
	manifest := s.Chart(ctx, "charts/podinfo", "1.0.0_build.1", "podinfo", "1.0.0+build.1")
	s.Chart(ctx, "charts/unmentioned", "1.0.0", "unmentioned", "1.0.0")
	spec := &s.registry.Spec
	spec.ScanInterval, spec.WebhookPath, spec.Flavor, spec.WebhookSecretRef = nil, "events", "zot", &deliveryv1.LocalRef{Name: "hook"}
	s.create(s.registry)
	s.reports(s.registry, common.ReasonPreconditionNotMet, "Secret hook")
	s.secret("hook", map[string]string{"token": "sesame"})
	s.ready(s.registry)

	post := func(token, eventType string) int {
		response, err := fixture.Send(ctx, http.MethodPost, stack.URL("server")+"/webhook/"+s.name+"/events", token,
			`{"type":"`+eventType+`","data":{"name":"charts/podinfo","reference":"1.0.0_build.1"}}`)
		require.NoError(t, err)
		return response.Status
	}
	assert.Equal(t, http.StatusUnauthorized, post("", "zotregistry.image.updated"))
	assert.Equal(t, http.StatusUnauthorized, post("barley", "zotregistry.image.updated"))
	assert.Equal(t, http.StatusBadRequest, post("sesame", `"`))
	assert.Equal(t, http.StatusNoContent, post("sesame", "zotregistry.image.lint_failed"))
	assert.Equal(t, http.StatusAccepted, post("sesame", "zotregistry.image.updated"))
	s.holds("podinfo-1-0-0-build-1")
	s.Delete(ctx, "charts/podinfo", manifest)
	assert.Equal(t, http.StatusAccepted, post("sesame", "zotregistry.image.deleted"))
	s.holds()
}

func TestDiscoveryInAHelmRepository(t *testing.T) {
	t.Parallel()
	s := newSource(t, func(w http.ResponseWriter, r *http.Request) {
		switch _, password, _ := r.BasicAuth(); {
		case password != "right":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/stable/index.yaml":
			fmt.Fprint(w, `{apiVersion: v1, entries: {app: [{version: 1.0.0, urls: [app.tgz]}, {version: 2.0.0, urls: 7}], hidden: [{version: 1.0.0}]}}`)
		default:
			_, _ = w.Write(fixture.EmptyChart("app", "1.0.0"))
		}
	})
	s.registry.Spec.Discovery = deliveryv1.Discovery{Source: deliveryv1.SourceHelmRepository, Path: "stable", Exclude: []string{"hid*"}}
	s.registry.Spec.SolarSecretRef = s.secret("wrong", map[string]string{"username": "us", "password": "wrong"})
	s.create(s.registry)
	s.reports(s.registry, common.ReasonError, "check the credentials")
	right := s.secret("right", map[string]string{"username": "us", "password": "right"})
	s.edit(s.registry, func() { s.registry.Spec.SolarSecretRef = right })
	s.ready(s.registry)
	assert.Equal(t, &deliveryv1.Archive{
		RegistryRef: deliveryv1.LocalRef{Name: "source"}, URL: s.URL + "/stable/app.tgz", Digest: discovery.Digest(fixture.EmptyChart("app", "1.0.0")),
	}, s.holds("app-1-0-0")["app-1-0-0"].Spec.Resources["chart"].Archive)
	assert.Len(t, s.registry.Status.Problems, 1)
	s.leftOut("app", "malformed")
}

func TestDiscoveryInABucket(t *testing.T) {
	t.Parallel()
	s := newSource(t, func(w http.ResponseWriter, r *http.Request) {
		switch query := r.URL.Query(); {
		case !strings.Contains(r.Header.Get("Authorization"), "/eu-west-1/s3/aws4_request"):
			w.WriteHeader(http.StatusForbidden)
		case query.Get("continuation-token") == "a+b/c=":
			fmt.Fprint(w, `<ListBucketResult><Contents><Key>charts/my-app-1.0.0+2.tgz</Key><ETag>b</ETag></Contents></ListBucketResult>`)
		case r.URL.Path == "/bucket" && query.Get("prefix") == "charts/":
			fmt.Fprint(w, `<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>a+b/c=</NextContinuationToken>
<Contents><Key>charts/index.yaml</Key></Contents><Contents><Key>charts/torn-1.0.0.tgz</Key><ETag>a</ETag></Contents></ListBucketResult>`)
		case r.RequestURI == "/bucket/charts/my-app-1.0.0%2B2.tgz":
			_, _ = w.Write(fixture.EmptyChart("my-app", "1.0.0+2"))
		}
	})
	s.registry.Spec.Discovery = deliveryv1.Discovery{Source: deliveryv1.SourceS3, Path: "bucket/charts", Region: "eu-west-1"}
	s.registry.Spec.SolarSecretRef = s.secret("keys", map[string]string{"username": "id", "password": "key"})
	s.create(s.registry)
	s.ready(s.registry)
	s.holds("my-app-1-0-0-2")
	s.leftOut("torn-1.0.0.tgz", "not a gzip file")
}
