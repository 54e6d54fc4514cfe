package tree

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

const (
	// credential has what would break a careless template.
	credential = "s3cret: \"'{{ x }} ${y} #\u0085\n---\nend"
	services   = "applications/overlays/showcase/services/"
	mainTF     = "infrastructure/clusters/showcase/main.tf"
)

func showcase(t *testing.T, overrides ...string) *cluster.Config {
	data, err := os.ReadFile("../../../../examples/cluster/every-service.yaml")
	require.NoError(t, err)
	cfg, findings := cluster.Load(data, cluster.Options{Env: func(string) string { return credential }, Overrides: overrides})
	require.NoError(t, findings.Err())
	return cfg
}

func render(t *testing.T, options Options, overrides ...string) *Tree {
	rendered, err := Render(showcase(t, overrides...), options)
	require.NoError(t, err)
	return rendered
}

// at returns a value from a file. The first key is the number of a document.
func at(t *testing.T, rendered *Tree, file string, keys ...any) any {
	require.Contains(t, rendered.Paths(), file)
	var documents []any
	for decoder := yaml.NewDecoder(bytes.NewReader(rendered.Files[file].Data)); ; {
		var document any
		if decoder.Decode(&document) != nil {
			break
		}
		documents = append(documents, document)
	}
	var value any = documents
	for _, key := range keys {
		require.NotNil(t, value, "%v of %s", keys, rendered.Files[file].Data)
		if index, ok := key.(int); ok {
			value = value.([]any)[index]
		} else {
			value = value.(fields)[key.(string)]
		}
	}
	return value
}

// stages returns the spec of each Flux Kustomization.
func stages(t *testing.T, rendered *Tree) map[string]fields {
	found := map[string]fields{}
	for _, file := range rendered.Paths() {
		if strings.Contains(file, "/fluxcd/") && !strings.HasSuffix(file, "/kustomization.yaml") {
			for _, document := range at(t, rendered, file).([]any) {
				found[document.(fields)["metadata"].(fields)["name"].(string)] = document.(fields)["spec"].(fields)
			}
		}
	}
	return found
}

func TestEveryKnownServiceIsRegistered(t *testing.T) {
	assert.Equal(t, cluster.CatalogNames(), sortedKeys(catalog))
}

func TestTheSameInputGivesTheSameBytesAndNoCredentialInClear(t *testing.T) {
	rendered := render(t, Options{})
	assert.Equal(t, rendered, render(t, Options{}))
	for name, file := range rendered.Files {
		if file.Encryption == Clear {
			assert.NotContains(t, string(file.Data), "s3cret", name)
		}
	}
	assert.Equal(t, credential, at(t, rendered, services+"keycloak/secret.yaml", 0, "stringData", "admin-password"))
	assert.Equal(t, credential, at(t, rendered, services+"loki/"+valuesFile, 0, "loki", "storage", "swift", "application_credential_secret"))
	assert.Equal(t, credential, at(t, rendered, services+"cert-manager/secret.yaml", 0, "stringData",
		at(t, rendered, services+"cert-manager/clusterissuer.yaml", 0, "spec", "acme", "solvers", 0, "dns01", "cloudflare", "apiTokenSecretRef", "key")))
	assert.Contains(t, rendered.Variables, "TF_VAR_application_credential_secret="+credential)
	assert.Equal(t, AllValues, rendered.Files[services+"postgres-operator/"+valuesFile].Encryption, "a user's own values may hold credentials")
	assert.Equal(t, Clear, rendered.Files[services+"longhorn/"+valuesFile].Encryption)
}

func TestStagesWaitForWhatTheyNeed(t *testing.T) {
	all := stages(t, render(t, Options{}, "opencenter.services.kyverno.adoption_mode=deferred", "opencenter.services.olm.adoption_mode=external",
		"opencenter.services.velero.adoption_mode=sync"))
	for name, want := range map[string]string{
		"headlamp-base":     "sources",
		"headlamp-override": "envoy-gateway-api-base headlamp-base sources",
		"loki-override":     "observability-namespace observability-sources sources",
		"loki-base":         "loki-override observability-namespace observability-sources sources",
		"keycloak-base":     "keycloak-postgres postgres-operator-base sources",
		"oidc-rbac":         "keycloak-base rbac-manager-base sources",
		"gateway":           "envoy-gateway-api-base sources",
		"alert-proxy-base":  "alert-proxy-override managed-services-sources",
		"shop-apps":         "customer-managed-sources shop-databases",
	} {
		var got []string
		for _, dependency := range all[name]["dependsOn"].([]any) {
			got = append(got, dependency.(fields)["name"].(string))
		}
		assert.Equal(t, want, strings.Join(got, " "), name)
	}
	assert.NotContains(t, all, "olm-base")
	assert.Equal(t, true, all["kyverno-base"]["suspend"])
	assert.Equal(t, false, all["velero-base"]["force"])
	assert.Equal(t, "./applications/base/managed-services/alert-proxy", all["alert-proxy-base"]["path"])
}

func TestModulesArePinned(t *testing.T) {
	const source = "deployment.kubespray.kubespray_cluster.source="
	rendered := render(t, Options{}, source+baseRepository+".git//iac/provider/kubespray?ref=main")
	assert.Equal(t, []string{DefaultMachinesSource, DefaultKubernetesSource}, []string{rendered.Modules[0].Source, rendered.Modules[1].Source})

	rendered = render(t, Options{MachinesSource: "/modules/machines"}, source+"git.example.com/own.git?ref=main")
	assert.Equal(t, []string{"/modules/machines", "git.example.com/own.git?ref=main"}, []string{rendered.Modules[0].Source, rendered.Modules[1].Source})
	assert.Contains(t, fmt.Sprint(rendered.Notes), "names no commit or version")
}

func TestFilesAddedByHandAreUsedOnceTheyExist(t *testing.T) {
	const own = "opencenter.services.headlamp.custom_resources=[policy.yaml]"
	rendered := render(t, Options{}, own)
	assert.NotContains(t, at(t, rendered, services+"headlamp/kustomization.yaml", 0, "resources"), "policy.yaml")
	assert.Contains(t, fmt.Sprint(rendered.Notes), "policy.yaml is left out")

	rendered = render(t, Options{Existing: fstest.MapFS{
		services + "headlamp/policy.yaml":                    {},
		services + "keycloak/secret.yaml":                    {Data: []byte("metadata: {name: other, labels: {team: shop}}")},
		"clusters/showcase/flux-system/gotk-components.yaml": {},
	}}, own)
	assert.Contains(t, at(t, rendered, services+"headlamp/kustomization.yaml", 0, "resources"), "policy.yaml")
	assert.Equal(t, fields{"name": "opencenter-keycloak-secret", "labels": fields{"team": "shop"}}, at(t, rendered, services+"keycloak/secret.yaml", 0, "metadata"))
	assert.NotContains(t, rendered.Paths(), "clusters/showcase/flux-system/kustomization.yaml", "Flux would prune its own controllers")
	assert.Contains(t, at(t, rendered, "clusters/showcase/kustomization.yaml", 0, "resources"), "flux-system")
}

func TestNoKustomizationOfAnEarlierRepositoryGoesUnannounced(t *testing.T) {
	stage := func(name string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("kind: Kustomization\nmetadata: {name: " + name + "}")}
	}
	rendered := render(t, Options{Existing: fstest.MapFS{
		services + "fluxcd/harbor-namespace.yaml": stage("harbor-namespace"),
		services + "fluxcd/strimzi.yaml":          stage("strimzi-kafka-operator-base"),
		services + "fluxcd/keycloak.yaml":         stage("keycloak-cr"),
		services + "fluxcd/disabled.yaml":         {Data: []byte(header)},
	}})
	listed := at(t, rendered, services+"fluxcd/kustomization.yaml", 0, "resources")
	assert.Contains(t, listed, "harbor-namespace.yaml")
	assert.NotContains(t, listed, "strimzi.yaml")
	assert.NotContains(t, listed, "disabled.yaml")
	assert.Contains(t, fmt.Sprint(rendered.Notes), "Flux deletes the Kustomization keycloak-cr")
}

func TestOwnValuesWinAndKeepTheirNulls(t *testing.T) {
	rendered := render(t, Options{}, "opencenter.services.loki.image.tag=3.6.0", `opencenter.services.loki.override_values=write: {persistence: {size: null, storageClass: ""}}`)
	assert.Equal(t, fields{"size": nil, "storageClass": ""}, at(t, rendered, services+"loki/"+valuesFile, 0, "write", "persistence"))
	assert.Equal(t, "20Gi", at(t, rendered, services+"loki/"+valuesFile, 0, "backend", "persistence", "size"))
	assert.Equal(t, fields{"tag": "3.6.0"}, at(t, rendered, services+"loki/"+valuesFile, 0, "loki", "image"))
}

func TestOwnValuesMeanWhatTheyDoToHelm(t *testing.T) {
	rendered := render(t, Options{}, `opencenter.services.loki.override_values=own: {from: 2024-04-01, enabled: no, word: "no", limit: 10485760, tcp: {8080: web}}`)
	assert.Equal(t, fields{"from": "2024-04-01", "enabled": false, "word": "no", "limit": 10485760, "tcp": fields{"8080": "web"}},
		at(t, rendered, services+"loki/"+valuesFile, 0, "own"))
}

func TestWhatCannotBeRenderedIsRefused(t *testing.T) {
	service := func(name string, change func(*cluster.Service)) func(*cluster.Config) {
		return func(cfg *cluster.Config) {
			s := cfg.Services[name]
			change(&s)
			cfg.Services[name] = s
		}
	}
	for want, change := range map[string]func(*cluster.Config){
		"would wait for each other: envoy-gateway-api-base -> gateway -> envoy": service("gateway-api", func(s *cluster.Service) { s.ExtraDependencies = []string{"gateway"} }),
		"share the source opencenter-observability":                             service("loki", func(s *cluster.Service) { s.Source.Branch = "next" }),
		"two Flux Kustomizations would be named velero-base":                    service("longhorn", func(s *cluster.Service) { s.KustomizationName = "velero" }),
		`there is no renderer "lokki"`:                                          service("loki", func(s *cluster.Service) { s.OverrideValuesRenderer = "lokki" }),
		"needs secrets.service_secrets.harbor.admin_password":                   func(c *cluster.Config) { c.Secrets.ServiceSecrets = nil },
		"cannot be the input kubespray_version":                                 func(c *cluster.Config) { c.Deployment.Kubespray.Version = "2 && echo" },
		"cannot be the input ssh_authorized_keys":                               func(c *cluster.Config) { c.Infrastructure.SSH.AuthorizedKeys[0] += "\nsecond: line" },
		`"token" is a credential`:                                               func(c *cluster.Config) { c.OpenTofu.Backend.Config = cluster.Opaque{"token": "x"} },
		"a folder of this cluster's own":                                        func(c *cluster.Config) { c.GitOps.Repository.Path = ".git/hooks" },
		"Kubernetes supports 5000":                                              func(c *cluster.Config) { c.Infrastructure.Compute.WorkerCount = 1 << 40 },
		`"assume_role" is a credential`: func(c *cluster.Config) {
			c.OpenTofu.Backend.Config = cluster.Opaque{"assume_role": cluster.Opaque{"web_identity_token": "x"}}
		},
		"cannot be the input numbered": func(c *cluster.Config) {
			c.Deployment.Kubespray.KubesprayCluster.Config = cluster.Opaque{"numbered": map[any]any{1: "$(date)"}}
		},
		"it leaves the cluster's folder": func(c *cluster.Config) {
			c.OpenTofu.Backend = cluster.Backend{Type: "local", Local: cluster.LocalBackend{Path: "../shared.tfstate"}}
		},
		"cannot name a machine": func(c *cluster.Config) { c.Infrastructure.NodeNaming.Prefix = "two words" },
		"secrets.grafana.admin_password: its value would be in": func(c *cluster.Config) {
			c.Secrets.Grafana.AdminPassword, c.Infrastructure.Storage.DefaultStorageClass = "copied-by-a-reference", "copied-by-a-reference"
		},
	} {
		cfg := showcase(t)
		change(cfg)
		_, err := Render(cfg, Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestTheInventoryNamesTheMachinesThatTheModuleMakes(t *testing.T) {
	cfg := showcase(t, "opencenter.infrastructure.compute.worker_count_windows=1", "opencenter.infrastructure.cloud.openstack.image_id_windows=windows")
	want := list(cfg.Machines()[1:], func(m cluster.Machine) any { return m.Name })
	assert.ElementsMatch(t, want, list((&renderer{Config: cfg}).openStackHosts(), func(h host) any { return h.name }))
	assert.Contains(t, string(render(t, Options{}).Files[mainTF].Data), `node_worker = "gpu"`)
}
