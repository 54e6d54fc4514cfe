package discovery

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

func FuzzAReferenceMeansTheSameWhenWrittenOut(f *testing.F) {
	for _, seed := range []string{
		"nginx", "a/b:1", "localhost/a", "http://example.com:5000/a/b:v1@sha256:" + strings.Repeat("0", 64), "oci://user:password@example.com/a",
		"[::1]:5000/a", "example.com#.example.org/a", "example.com?/a", "oci:///a",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		reference, err := ParseReference(text)
		if err != nil {
			return
		}
		require.Regexp(t, `^[\w.:\[\]-]+$`, reference.Host)
		written := "oci://" + reference.Host + "/" + reference.Repository
		again, err := ParseReference(written)
		require.NoError(t, err)
		require.Equal(t, Reference{Host: reference.Host, Repository: reference.Repository}, again)
	})
}

func FuzzEveryResourceOfADescriptorHasAKeyOfItsOwn(f *testing.F) {
	const resources = `[{name: a, type: helmChart, access: {type: ociArtifact, imageReference: "example.com/a:1"}}, {name: a, extraIdentity: {arch: arm}},
  {name: a-arm, labels: [{name: windlass.dev/entrypoint, value: true}], access: {type: localBlob, localReference: "sha256.00", referenceName: "a:1"}}]`
	f.Add([]byte(`{meta: {schemaVersion: v2}, component: {name: example.com/a, version: "1", provider: us, resources: ` + resources + `}}`))
	f.Add([]byte(`{apiVersion: ocm.software/v3alpha1, kind: ComponentVersion, metadata: {name: a, version: "1", provider: {name: us}}, spec: {resources: ` + resources + `}}`))
	f.Fuzz(func(t *testing.T, layer []byte) {
		descriptor, err := ParseDescriptor(layer, "+yaml")
		if err != nil {
			return
		}
		keys := descriptor.Keys()
		require.Len(t, slices.Compact(slices.Sorted(slices.Values(keys))), len(descriptor.Resources))
		if chart, err := descriptor.Chart(); err == nil && chart >= 0 {
			require.Equal(t, "helmChart", descriptor.Resources[chart].Type)
		}
		artifacts, _ := descriptor.Artifacts(deliveryv1.RegistrySpec{Hostname: "registry.example.com"})
		for key, artifact := range artifacts {
			require.Contains(t, keys, key)
			require.True(t, isRepository(artifact.Repository), artifact.Repository)
		}
	})
}
