package cluster

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func sample(t *testing.T, name string) []byte {
	data, err := os.ReadFile("../../../../shared/samples/opencenter/" + name + ".yaml")
	if os.IsNotExist(err) && os.Getenv("CI") != "true" {
		t.Skip("the samples are not beside the project")
	}
	require.NoError(t, err)
	return data
}

const gitToken, keycloakPassword = PathGitOps + "auth.token.token", "secrets.keycloak.admin_password"

var openStackErrors = []string{
	PathOpenStack + "application_credential_id", PathOpenStack + "application_credential_secret", gitToken, keycloakPassword,
	"secrets.loki.swift_application_credential_secret", "secrets.tempo.swift_application_credential_secret",
}

// sampleErrors are those that openCenter itself reports.
var sampleErrors = map[string][]string{
	"kind-minimal":               {PathGitOps + "auth.token"},
	"init-openstack":             openStackErrors,
	"init-openstack-full-schema": openStackErrors,
	"init-vmware":                {gitToken, keycloakPassword, "secrets.vsphere_csi.vcenter_host", "secrets.vsphere_csi.username", "secrets.vsphere_csi.password"},
	"init-baremetal":             {PathCompute + "master_nodes", PathCompute + "worker_nodes", gitToken, keycloakPassword},
	"init-kind":                  {gitToken, keycloakPassword},
}

func TestOpenCentersFilesGetOpenCentersErrors(t *testing.T) {
	for name, want := range sampleErrors {
		config, findings := Load(sample(t, name), outside())
		require.NotNil(t, config, name)
		assert.ElementsMatch(t, want, paths(findings.Of(Error)), name)
		assert.Equal(t, name == "init-baremetal", slices.Contains(paths(findings.Of(Warning)), PathNetworking+"vip_interface"), name)
	}
}

func TestEarlierFilesAreToldWhatChanged(t *testing.T) {
	for name, count := range map[string]int{"old-baremetal-minimal": 6, "old-openstack-kubespray": 20} {
		config, findings := Load(sample(t, name), outside())
		assert.Nil(t, config)
		assert.Len(t, findings.Of(Error), count)
		for _, f := range findings.Of(Error) {
			assert.NotEmpty(t, movedTo(f.Path), f)
			assert.Equal(t, movedTo(f.Path), f.Suggestion)
		}
	}
}

func startersByProvider(t *testing.T) map[string][]byte {
	all := map[string][]byte{}
	for _, provider := range Providers() {
		text, err := Starter(Seed{Name: "123", Organization: "no", Provider: provider, AuthorizedKeys: []string{"ssh-ed25519 A # b: c"}, Password: func() string { return "0x1" }})
		require.NoError(t, err)
		all[provider] = text
	}
	return all
}

func TestAStarterLacksOnlyWhatItsOwnerKnows(t *testing.T) {
	for provider, text := range startersByProvider(t) {
		config, findings := Load(text, outside())
		require.NotNil(t, config, findings)
		assert.Equal(t, Meta{Name: "123", Organization: "no", Env: "dev", Region: config.Meta.Region}, config.Meta)
		assert.NotEmpty(t, findings)
		for _, f := range findings {
			assert.True(t, f.Pending, "%s: %s", provider, f)
		}
		assert.Len(t, config.Services, map[string]int{ProviderOpenStack: 20, ProviderVMware: 18, ProviderBareMetal: 17, ProviderKind: 17, ProviderExisting: 16}[provider])
	}
}

func TestTheSchemaAgreesWithLoading(t *testing.T) {
	text, err := JSONSchema()
	require.NoError(t, err)
	parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("cluster.json", parsed))
	compiled, err := compiler.Compile("cluster.json")
	require.NoError(t, err)
	check := func(file []byte) error {
		var value any
		require.NoError(t, yaml.Unmarshal(file, &value))
		return compiled.Validate(value)
	}

	assert.NoError(t, check([]byte(example(t))))
	for provider, text := range startersByProvider(t) {
		assert.NoError(t, check(text), provider)
	}
	for right, wrong := range map[string]string{
		"env: production": "env: prod", "api_port: 443": "api_port: 70000", "os_version": "osversion", "    organization: acme\n": "",
		"cert-manager: {": "cert-manager: {dns_provider: bind, ", "{key: batch, ": "{",
	} {
		assert.Error(t, check([]byte(strings.Replace(example(t), right, wrong, 1))), right)
	}
	for name := range sampleErrors {
		assert.NoError(t, check(sample(t, name)), name)
	}
	assert.Error(t, check(sample(t, "old-baremetal-minimal")))
}
