package discovery

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

func TestNamesNeverCollide(t *testing.T) {
	registry := &deliveryv1.Registry{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "main"}}
	byHand := &deliveryv1.ComponentVersion{ObjectMeta: metav1.ObjectMeta{Name: "mine-1-0-0"}}
	catalog := NewCatalog(registry, nil, []*deliveryv1.ComponentVersion{byHand})
	enter := func(repository, tag string) string { return catalog.Enter(Tagged(repository, tag), &Contents{}).Name }

	assert.Equal(t, "opendefense-cloud-ocm-demo-v26-4-2", enter("a/component-descriptors/opendefense.cloud/ocm-demo", "v26.4.2"))
	assert.Equal(t, "app-1-0-0-a", enter("charts/app", "1.0.0-a"))
	assert.Regexp(t, `^app-1-0-0-a-[0-9a-f]{8}$`, enter("charts/app", "1.0.0_a"))
	assert.Equal(t, "app-1-0-0-a", enter("charts/app", "1.0.0-a"))
	assert.Regexp(t, `^mine-1-0-0-[0-9a-f]{8}$`, enter("charts/mine", "1.0.0"))
	long := strings.Repeat("x", 70)
	assert.NotEqual(t, enter(long, "1.0.0"), enter(long, "2.0.0"))
	assert.Len(t, enter(long, "1.0.0"), 63)
	assert.Regexp(t, `^x{57}-[0-9a-f]{1,8}$`, ComponentName(long))
	assert.NotContains(t, catalog.Gone(nil, func(string) bool { return true }), byHand)
}

func TestPackagesThatReadAlikeKeepComponentsOfTheirOwn(t *testing.T) {
	var stored []*deliveryv1.ComponentVersion
	// Each package is found by a scan of its own, which knows only what is stored.
	scan := func(registry, repository, tag string) string {
		catalog := NewCatalog(&deliveryv1.Registry{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: registry}}, nil, stored)
		version := catalog.Enter(Tagged(repository, tag), &Contents{})
		stored = append(stored, version)
		return version.Spec.ComponentRef.Name
	}
	assert.Equal(t, "a-b", scan("main", "charts/a.b", "1.0.0"))
	second := scan("main", "charts/a-b", "2.0.0")
	assert.Regexp(t, `^a-b-[0-9a-f]{8}$`, second)
	assert.NotContains(t, []string{"a-b", second}, scan("other", "component-descriptors/a/b", "1.0.0"))
	assert.Equal(t, "a-b", scan("mirror", "copies/a.b", "3.0.0"), "the same package elsewhere")
	stored = stored[1:2]
	assert.Equal(t, second, scan("main", "charts/a-b", "2.1.0"), "an upgrade keeps its slot, though the plain name is free by now")

	catalog := NewCatalog(&deliveryv1.Registry{}, nil, nil)
	for _, repository := range []string{"a.b", "a-b", "a_b", "a--b"} {
		catalog.Enter(Tagged(repository, "1.0.0"), &Contents{})
	}
	assert.Len(t, catalog.MissingComponents(), 4, "found by one scan")
}

func TestStoredVersionsKeepTheirComponent(t *testing.T) {
	registry := &deliveryv1.Registry{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "main"}}
	// Alone in a catalog, each gets the plain name.
	stored := func(p Package) *deliveryv1.ComponentVersion {
		return NewCatalog(registry, nil, nil).Enter(p, &Contents{})
	}
	for source, at := range map[string]func(name, version string) Package{
		"OCI":   func(name, version string) Package { return Tagged("charts/"+name, version) },
		"OCM":   func(name, version string) Package { return Tagged("component-descriptors/"+name, version) },
		"index": func(name, version string) Package { return Package{Location: name, Name: name, Version: version} },
		"bucket": func(name, version string) Package {
			p, _ := Filed("charts/" + name + "-" + version + ".tgz")
			return p
		},
	} {
		var catalog *Catalog
		enter := func(name, version string) string {
			return catalog.Enter(at(name, version), &Contents{}).Spec.ComponentRef.Name
		}

		catalog = NewCatalog(registry, nil, []*deliveryv1.ComponentVersion{stored(at("a.b", "1.0.0"))})
		assert.NotEqual(t, "a-b", enter("a-b", "2.0.0"), "%s: a newcomer", source)
		assert.Equal(t, "a-b", enter("a.b", "1.1.0"), "%s: an upgrade", source)

		catalog = NewCatalog(registry, nil, []*deliveryv1.ComponentVersion{stored(at("a.b", "1.0.0")), stored(at("a-b", "2.0.0"))})
		for name, version := range map[string]string{"a.b": "1.0.0", "a-b": "2.1.0"} {
			assert.Equal(t, "a-b", enter(name, version), "%s: those that share a Component go on so", source)
		}
	}
}

func TestFilter(t *testing.T) {
	filter, err := NewFilter(deliveryv1.Discovery{Exclude: []string{"example.com/*/test"}})
	require.NoError(t, err)
	for repository, wanted := range map[string]bool{
		"charts/app": true, "shop/release-app": false, "shop/bootstrap-edge": false, "shop/windlass-charts/app": false,
		"component-descriptors/example.com/release-tool": true, "component-descriptors/example.com/a/b/test": false,
	} {
		assert.Equal(t, wanted, filter.Repository(repository), repository)
	}
	assert.False(t, filter.Version("latest"))
	assert.True(t, filter.Version("v1.2"))
}

func TestValidate(t *testing.T) {
	for saying, spec := range map[string]deliveryv1.RegistrySpec{
		"SemVer range":    {Discovery: deliveryv1.Discovery{Versions: "newest"}},
		"without host":    {Discovery: deliveryv1.Discovery{Repositories: []string{"charts/app:1"}}},
		"needs bucket":    {Discovery: deliveryv1.Discovery{Source: deliveryv1.SourceS3}},
		"have a path":     {Discovery: deliveryv1.Discovery{Path: "charts"}},
		"a webhook needs": {WebhookPath: "events"},
	} {
		assert.ErrorContains(t, Validate(spec).Errors.ToAggregate(), saying)
	}
	open := Validate(deliveryv1.RegistrySpec{WebhookPath: "events", Flavor: "zot"})
	assert.Empty(t, open.Errors)
	assert.Len(t, open.Warnings, 1)
}

func TestParseReference(t *testing.T) {
	digest := "sha256:" + strings.Repeat("a", 64)
	for text, want := range map[string]Reference{
		"http://example.com:5000/a/b:v1@" + digest: {Host: "example.com:5000", Repository: "a/b", Tag: "v1", Digest: digest, Insecure: true},
		"example.com:5000/a":                       {Host: "example.com:5000", Repository: "a"},
		"nginx:1":                                  {Host: "docker.io", Repository: "library/nginx", Tag: "1"},
	} {
		got, err := ParseReference(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := ParseReference("https://us:ours@example.com/a")
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "ours")
}

func TestDescriptorWithNamesakesAndStrangeAccess(t *testing.T) {
	descriptor, err := ParseDescriptor([]byte(`{meta: {schemaVersion: v2}, component: {name: example.com/a, version: "1", provider: '{"name":"us"}', resources: [
  {name: image, access: {type: other, version: {major: 1}}}, {name: image, extraIdentity: {arch: arm64}},
  {name: one, type: helmChart}, {name: two, type: helmChart, labels: [{name: windlass.dev/entrypoint, value: true}]}]}}`), "+yaml")
	require.NoError(t, err)
	assert.Equal(t, "us", descriptor.Provider.Name)
	assert.Equal(t, []string{"image", "image-arm64", "one", "two"}, descriptor.Keys())
	chart, err := descriptor.Chart()
	require.NoError(t, err)
	assert.Equal(t, 3, chart)
	descriptor.Resources[3].Labels = nil
	_, err = descriptor.Chart()
	assert.ErrorContains(t, err, "has 2 charts")
}

func TestValuesTemplate(t *testing.T) {
	render := func(text string) (string, error) {
		return RenderValues([]byte(text), &Descriptor{Name: "example.com/a"}, map[string]Reference{"my-image": {Tag: "v1"}})
	}
	values, err := render(`{{ range $i := until 2 }}k{{ $i }}: {{ (index $.OCIResources "my-image").Tag | quote }}
{{ end }}n: {{ printf "%s!" .Component.Name | toJSON }}
h: {{ (parseRef "example.com/x:1").Host }}{{ (index .OCIResources "none").Host | default "" }}`)
	require.NoError(t, err)
	assert.Equal(t, "k0: \"v1\"\nk1: \"v1\"\nn: \"example.com/a!\"\nh: example.com", values)

	for text, saying := range map[string]string{
		`{{ env "HOME" }}`:                   "not defined",
		`{{ getHostByName "" }}`:             "not defined",
		`{{ .OCIResources.none.Host }}`:      "no entry",
		`just words`:                         "YAML mapping",
		`{{ range 1000000 }}{{ end }}`:       "more steps",
		`{{ repeat 100000 "x" }}`:            "more steps",
		`{{ printf "%999999d" 1 }}`:          "more steps",
		`{{ range 9000 }}eight ...{{ end }}`: "64 KiB",
		`{{ $a := "x" }}{{ range 26 }}{{ $a = print $a $a }}{{ end }}`: "more steps",
		`{{ $a := list }}{{ range 26 }}{{ $a = list $a $a }}{{ end }}`: "more steps",
	} {
		_, err := render(text)
		assert.ErrorContains(t, err, saying, text)
	}
}

func TestAnArchiveThatUnpacksToTooMuchIsRefused(t *testing.T) {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	require.NoError(t, tar.NewWriter(zipped).WriteHeader(&tar.Header{Name: "app/padding", Size: MaxUnpackedBytes + 1}))
	require.NoError(t, zipped.Close())
	_, err := DescribeArchive(archive.Bytes())
	assert.ErrorContains(t, err, "limit of 100 MiB")
}

func TestAsks(t *testing.T) {
	for _, c := range []struct {
		flavor, header, body string
		want                 []Ask
	}{
		{"zot", "zotregistry.image.updated", `{"name":"a"}`, []Ask{{"a"}}},
		{"zot", "", `{"type":"zotregistry.image.updated","data":{"name":"shop/release-a"}}`, nil},
		{"generic", "", `{"type":"repository.deleted","data":{"repository":"a"}}`, []Ask{{"a"}}},
		{"distribution", "", `{"events":[{"action":"pull","target":{"repository":"a"}},{"action":"push","target":{"repository":"b"}}]}`, []Ask{{"b"}}},
	} {
		asks, err := Asks(deliveryv1.RegistrySpec{Flavor: c.flavor}, c.header, []byte(c.body))
		require.NoError(t, err)
		assert.Equal(t, c.want, asks, c.body)
	}
	_, err := Asks(deliveryv1.RegistrySpec{Flavor: "generic"}, "", []byte(`{"type":"image.created","data":{"repository":"../a"}}`))
	assert.ErrorContains(t, err, "valid repository")
}
