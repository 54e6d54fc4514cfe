package convert

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestDeckhouse(t *testing.T) {
	const (
		instance = "{apiVersion: deckhouse.io/v1, kind: CodeInstance, metadata: {name: code, finalizers: [deckhouse.io/code]}, spec: "
		module   = "{apiVersion: deckhouse.io/v1alpha1, kind: ModuleConfig, metadata: {name: code}, spec: "
		ours     = "{apiVersion: code.windlass.dev/v1, kind: CodeInstance, metadata: {name: code}, spec: "
		foreign  = "{apiVersion: deckhouse.io/v1, kind: NodeGroup, metadata: {name: code}, spec: {targetUserCount: 1}}"
	)
	for given, want := range map[string]string{
		instance + "{targetUserCount: 10, network: {gitSsh: {hostname: ''}}}}":         ours + "{scaling: {targetUserCount: 10}, network: {gitSsh: {}}}}",
		instance + "{backup: {s3: {provider: YCloud, bucketName: b}}}}":                ours + "{backup: {s3: {external: {provider: YCloud}, bucketName: b}}}}",
		instance + "{features: {pages: {objectStorage: {bucketPrefix: a}}}}}":          ours + "{features: {pages: {s3: {bucketPrefix: a}}}}}",
		instance + "{storages: {redis: {external: {sentinels: [{port: '26379'}]}}}}}":  ours + "{storages: {redis: {external: {sentinels: [{port: 26379}]}}}}}",
		instance + "{appConfig: {omniauth: {providers: [{name: saml}, secret/a/b]}}}}": ours + `{appConfig: {omniauth: {providers: ['{"name":"saml"}', secret/a/b]}}}}`,
		instance + "{targetUserCount: 10, scaling: {targetUserCount: 100}}}":           ours + "{targetUserCount: 10, scaling: {targetUserCount: 100}}}",
		module + "{settings: {logLevel: Debug, instanceSpec: {edition: ce}}}}":         ours + "{edition: ce}}",
		module + "{settings: {logLevel: Debug, edition: ce}}}":                         ours + "{edition: ce}}",
		module + "{settings: {logLevel: Debug}}}":                                      "null",
		foreign: foreign,
	} {
		manifests := Input{Paths: []string{"-"}, Stdin: strings.NewReader(given)}.Read()
		require.Len(t, manifests, 1)
		require.NoError(t, manifests[0].Err, given)
		got, err := yaml.Marshal(manifests[0].Object)
		require.NoError(t, err)
		assert.YAMLEq(t, want, string(got))
	}
}
