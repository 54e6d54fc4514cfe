package cluster

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// outside is an environment in which every variable but UNSET has a value, and one file exists.
func outside(overrides ...string) Options {
	return Options{
		Overrides: overrides,
		Env: func(name string) string {
			if name == "UNSET" {
				return ""
			}
			return map[bool]string{true: "/run", false: "value-of-" + name + "-${ref:stays}"}[name == "DIR"]
		},
		File: func(path string) ([]byte, error) {
			if path != "/run/token" {
				return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
			}
			return []byte(" from-the-file\n"), nil
		},
	}
}

func example(t *testing.T) string {
	data, err := os.ReadFile("../../../examples/cluster/openstack.yaml")
	require.NoError(t, err)
	return string(data)
}

// valid loads the example with some fields changed.
func valid(t *testing.T, overrides ...string) *Config {
	config, findings := Load([]byte(example(t)), outside(overrides...))
	require.NoError(t, findings.Err())
	return config
}

func paths(findings Findings) (all []string) {
	for _, f := range findings {
		all = append(all, f.Path)
	}
	return all
}

func TestTheExampleLoadsWithoutAFinding(t *testing.T) {
	config, findings := Load([]byte(example(t)), outside())
	require.Empty(t, findings)
	assert.Equal(t, "shop.k8s.example.com", config.Infrastructure.Networking.DNSZoneName, "a reference to a reference")
	assert.Equal(t, "gp.5.4.8", config.Infrastructure.Compute.FlavorMaster)
	assert.Equal(t, []string{"time.dfw3.rackspace.com", "time2.dfw3.rackspace.com"}, config.Infrastructure.Networking.NTPServers)
	assert.Equal(t, Pool{Name: "web", Flavor: "gp.5.4.16", Count: 2, BootVolume: &Volume{Size: 80}}, config.Infrastructure.Compute.Pools[0])
	assert.Equal(t, Repository{URL: "https://git.example.com/acme/clusters.git", Branch: "main", Path: "clusters/shop"}, config.GitOps.Repository)
	assert.Equal(t, "gitea", config.GitOps.Auth.Token.Provider)
	assert.Equal(t, "platform@example.com", config.Services["cert-manager"].Email)
	assert.Equal(t, []string{PathOpenStack + "application_credential_id", PathOpenStack + "application_credential_secret", PathGitOps + "auth.token.token"},
		func() (all []string) {
			for _, credential := range config.Credentials() {
				all = append(all, credential.Path)
			}
			return all
		}())
}

func TestAnExplicitZeroOrFalseBeatsTheDefault(t *testing.T) {
	pools := PathServices + "metallb={enabled: true, ip_address_pools: [{name: a, addresses: [192.0.2.0/28]}, {name: b, addresses: [192.0.2.16/28], auto_assign: false}]}"
	config := valid(t, pools, PathServices+"longhorn.enabled=true")
	assert.True(t, config.GitOps.Flux.Prune)
	assert.Equal(t, 25, config.Services["longhorn"].StorageMinimalAvailablePercentage)
	assert.True(t, config.Services["metallb"].IPAddressPools[0].AutoAssign)
	assert.False(t, config.Services["metallb"].IPAddressPools[1].AutoAssign)

	config = valid(t, PathGitOps+"flux.prune=false", PathServices+"longhorn={enabled: true, storage_minimal_available_percentage: 0}")
	assert.False(t, config.GitOps.Flux.Prune)
	assert.Zero(t, config.Services["longhorn"].StorageMinimalAvailablePercentage)

	config = valid(t, PathInfrastructure+"provider=Kind", PathInfrastructure+"cloud={}", PathInfrastructure+"bastion={}", PathNetworking+"vrrp_enabled=false",
		PathKubernetes+"kube_vip_enabled=false", "opencenter.services={}", PathCompute+"additional_server_pools_worker=[]")
	assert.Zero(t, config.Infrastructure.Kind.WorkerCount, "the file's own count, not the profile's")
	assert.Equal(t, "1.35.4", config.Infrastructure.Kind.KubernetesVersion)
	assert.Equal(t, "127.0.0.1", config.Infrastructure.Kind.APIServerAddress)
}

func TestReferences(t *testing.T) {
	const a, b = "metadata.labels.a", "metadata.labels.b"
	for reference, want := range map[string]string{
		"${ref:" + PathPools + "[1].name}:${ref:" + PathKubernetes + "api_port}": "batch:443",
		"${ref:" + PathCompute + "flavor_master}":                                "gp.5.4.8",
		"${file:${env:DIR}/token}":                                               "from-the-file",
		"${env:X}":                                                               "value-of-X-${ref:stays}",
		"${flux_variable} $x }":                                                  "${flux_variable} $x }",
	} {
		assert.Equal(t, want, valid(t, a+"="+reference).Metadata.Labels["a"])
	}
	for reference, want := range map[string]string{
		"${ref:" + b + "}":                  "references form a cycle: " + b + " -> " + a + " -> " + b,
		"${ref:meta.name}":                  "names nothing",
		"${ref:" + PathPools + "[2].name}":  "names nothing",
		"${ref:opencenter.meta}":            "names a block",
		"${env:UNSET}":                      "UNSET is unset or empty",
		"${file:/nowhere}":                  "open /nowhere",
		"${env:X":                           "no closing brace",
		strings.Repeat("${env:", 100) + "}": "nest more than",
	} {
		_, findings := Load([]byte(example(t)), outside(b+"=${ref:"+a+"}", a+"="+reference))
		assert.ErrorContains(t, findings.Err(), want)
	}

	doubling := []string{"metadata.labels.l0=0123456789"}
	for i := range 40 {
		doubling = append(doubling, fmt.Sprintf("metadata.labels.l%d=${ref:metadata.labels.l%d}${ref:metadata.labels.l%[2]d}", i+1, i))
	}
	_, findings := Load([]byte(example(t)), outside(doubling...))
	assert.ErrorContains(t, findings.Err(), "more than 4 MiB")
}

func TestTwinsAgree(t *testing.T) {
	config := valid(t, PathInfrastructure+"ssh.user=core", PathOpenStack+"networking.subnet_id=s-1", "opencenter.managed-service.mine={enabled: true, source: {repo: r}}")
	assert.Equal(t, "core", config.Infrastructure.SSH.Username)
	assert.Equal(t, "s-1", config.Infrastructure.Cloud.OpenStack.SubnetID)
	assert.Equal(t, "PUBLICNET", config.Infrastructure.Cloud.OpenStack.Networking.FloatingIPPool)
	assert.True(t, config.ManagedServices["mine"].Enabled)

	config, findings := Load([]byte(example(t)), outside(PathOpenStack+"networking.floating_ip_pool=other"))
	assert.Equal(t, "other", config.Infrastructure.Cloud.OpenStack.FloatingIPPool)
	assert.Equal(t, []string{PathOpenStack + "floating_ip_pool"}, paths(findings.Of(Warning)))
}

func TestAResourceReachesOnlyItsSecrets(t *testing.T) {
	load := func(overrides ...string) (*Config, Findings) {
		text := strings.NewReplacer("${env:OS_APPLICATION_CREDENTIAL_", "secret/cloud/", "ID}", "id", "SECRET}", "secret", "${env:GIT_TOKEN}", "secret/git/token").Replace(example(t))
		return Load([]byte(text), Options{Overrides: overrides, Secret: func(name, key string) (string, error) { return name + "'s " + key, nil }})
	}
	config, findings := load("secrets.service_secrets.mine[a.b]=secret/mine/key")
	require.NoError(t, findings.Err())
	assert.EqualValues(t, "git's token", config.GitOps.Auth.Token.Token)
	assert.EqualValues(t, "mine's key", config.Secrets.ServiceSecrets["mine"]["a.b"])

	for path, value := range map[string]string{
		"secrets.grafana.admin_password": "literal", "metadata.version": "${env:HOME}", "metadata.created_by": "${file:/run/token}",
		PathGitOps + "auth.token.token_file": "/run/token", "opentofu.path": "/bin/sh", PathGitOps + "repository.url": "file:///srv/git",
	} {
		_, findings := load(path + "=" + value)
		assert.Equal(t, []string{path}, paths(findings.Of(Error)))
	}
}

func TestBrokenFilesNameTheCause(t *testing.T) {
	bomb := "x-0: &a0 [x]\n"
	for i := range 18 {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"# nothing\n":                           "the file is empty",
		"- a\n":                                 "line 1: a cluster file is a block of keys",
		"a: b\n---\nc: d\n":                     "line 2: a second document",
		"opencenter:\n\tmeta: {}\n":             "line 2 is indented with a tab",
		"```yaml\nsecrets: {}\n```\n":           "line 1 has a Markdown fence",
		"# a\nsecrets:\u00a0{}\nmetadata: {}\n": "line 2 has a no-break space",
		"metadata: {version: ${env:X}}\n":       "where it needs quotes",
		"secrets: {}\nsecrets: {}\n":            "line 2: the key secrets is already set on line 1",
		"x-a: &a [*a]\n":                        "levels",
		bomb:                                    "more than 20000 values",
		strings.Repeat("#", MaxFileSize+1):      "larger than 1 MiB",
		"opencenter:\n  mete: {}\n  talos: {}":  "line 2: opencenter.mete: unknown key; did you mean meta?\nline 3: opencenter.talos",
		"deployment:\n  auto_deploy: maybe\n":   "line 2: deployment.auto_deploy: must be true or false",
		"metadata:\n  version: !x y\n":          "quote a value that starts with !",
		"opencenter: {cluster: {kubernetes: {api_port: '${env:P}'}}}": "references work only in fields that hold text",
	} {
		config, findings := Load([]byte(text), outside())
		assert.Nil(t, config)
		assert.ErrorContains(t, findings.Err(), want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	effective := func(text string) string {
		config, findings := Load([]byte(text), outside())
		require.Empty(t, findings)
		data, err := config.Effective()
		require.NoError(t, err)
		return string(data)
	}
	clean := example(t)
	for name, text := range map[string]string{
		"CRLF and BOM":     "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"document markers": "---\n" + clean + "...\n---\n",
		"other spellings":  strings.NewReplacer(`"2.0"`, "2.0", `"24"`, "24", "443", `"0443"`, "true", "Yes").Replace(clean),
		"an alias":         strings.NewReplacer("region: dfw3 #", "region: &region dfw3 #", "region: dfw3\n", "region: *region\n").Replace(clean),
	} {
		assert.Equal(t, effective(clean), effective(text), name)
	}
}

func TestEffectiveShowsOriginsAndNoCredential(t *testing.T) {
	data, err := valid(t, "secrets.grafana.admin_password=hunter2", "secrets.keycloak.admin_password=hunter2${env:X}").Effective()
	require.NoError(t, err)
	assert.Contains(t, string(data), "flavor_master: gp.5.4.8 # from the dfw3 default")
	assert.Contains(t, string(data), "token: ${env:GIT_TOKEN}")
	assert.NotContains(t, string(data), "hunter2")
	assert.NotContains(t, string(data), "value-of")
}

func TestEffectiveHidesCredentialsInFreeFormFields(t *testing.T) {
	data, err := valid(t, "opencenter.services.loki.override_values=adminPassword: hunter2", "opentofu.backend.config={role: {token: hunter2, name: shown}}").Effective()
	require.NoError(t, err)
	assert.NotContains(t, string(data), "hunter2")
	assert.Contains(t, string(data), "name: shown")
}

func TestAReferenceCopiesACredentialOnlyToWhereItStaysSecret(t *testing.T) {
	const password, reference = "secrets.grafana.admin_password=short", "${ref:secrets.grafana.admin_password}"
	config := valid(t, password, "secrets.keycloak.admin_password="+reference, "opencenter.services.loki.override_values=a: "+reference)
	assert.EqualValues(t, "short", config.Secrets.Keycloak.AdminPassword)

	config, findings := Load([]byte(example(t)), outside(password, PathInfrastructure+"storage.default_storage_class="+reference))
	require.ErrorContains(t, findings.Err(), "default_storage_class: "+reference+" would copy a credential")
	assert.Empty(t, config.Infrastructure.Storage.DefaultStorageClass)
}

func TestAPasswordThatReadsAsAnAliasIsNotQuoted(t *testing.T) {
	_, findings := Load([]byte("secrets:\n  grafana:\n    admin_password: *hunter2\n"), outside())
	assert.EqualError(t, findings.Err(), "line 3: an alias names no anchor; quote a value that starts with *")
}
