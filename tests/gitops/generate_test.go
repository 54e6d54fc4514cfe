package gitops

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const nodes = "opencenter.infrastructure.compute."

func TestRealToolsAcceptWhatTheSamplesGenerate(t *testing.T) {
	t.Parallel()
	for file, test := range map[string]struct {
		name   string
		filled []string
		// worker is one that the inventory must have. Kind has no inventory.
		worker string
	}{
		"init-openstack.yaml":             {name: "demo-openstack", worker: "demo-openstack-wn1"},
		"init-openstack-full-schema.yaml": {name: "full-openstack", worker: "full-openstack-gpu-workers0"},
		"init-vmware.yaml":                {name: "demo-vmware", worker: "3dk8w03"},
		"init-kind.yaml":                  {name: "demo-kind"},
		"init-baremetal.yaml": {name: "demo-baremetal", worker: "w1", filled: []string{
			nodes + "master_nodes=[{name: m1, access_ip_v4: 10.2.128.11}]", nodes + "worker_nodes=[{name: w1, access_ip_v4: 10.2.128.12}]",
		}},
		"kind-minimal.yaml": {name: "example-kind", filled: []string{
			"opencenter.meta.organization=acme", "opencenter.gitops.auth.token={provider: github, token: " + credential + "}",
		}},
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			sample, err := os.ReadFile(filepath.Join("../../../shared/samples/opencenter", file))
			if err != nil && os.Getenv("CI") != "true" {
				t.Skip("the samples are not beside the project")
			}
			require.NoError(t, err)
			d := newDesk(t, test.name)
			d.write(d.home+"/cluster.yaml", strings.NewReplacer("CHANGEME", credential, "/home/example/.config/opencenter", d.config()).Replace(string(sample)))
			args := []string{"cluster", "generate", "--config-file", d.home + "/cluster.yaml"}
			for _, assignment := range test.filled {
				args = append(args, "--set", assignment)
			}
			d.windlass(args...)
			d.checkWithRealTools(test.worker)
			assert.Contains(t, d.windlass(args...), "is up to date")
		})
	}
}

func showcase(t *testing.T, assignments ...string) *desk {
	example, err := filepath.Abs("../../examples/cluster/every-service.yaml")
	require.NoError(t, err)
	d := newDesk(t, "showcase")
	d.windlass(append([]string{"cluster", "init", "--config-file", example}, assignments...)...)
	d.windlass("cluster", "generate")
	return d
}

func TestRealToolsAcceptEveryServiceAndReadUsersTextAsText(t *testing.T) {
	t.Parallel()
	const text = `a "b" \n ${1+1} $${c} %{ if true }d%{ endif } {{ 1+1 }} é`
	d := showcase(t, "opencenter.cluster.kubernetes.oidc.client_id="+text, "opentofu.backend.s3.key="+text)
	inventory := d.checkWithRealTools("showcase-gpu0")

	// Ansible marks text that it will never run as a template.
	variables := inventory.Meta.HostVars["showcase-gpu0"]
	assert.Equal(t, map[string]any{"__ansible_unsafe": text}, variables["kube_oidc_client_id"])
	assert.Equal(t, []any{map[string]any{"__ansible_unsafe": "accelerator=gpu:NoSchedule"}}, variables["node_taints"])

	literal := regexp.MustCompile(`(?m)^ +key += (.*)$`).FindStringSubmatch(d.read(d.tree("infrastructure/clusters/showcase/provider.tf")))[1]
	console := d.command("tofu", "console")
	console.Dir, console.Stdin = t.TempDir(), strings.NewReader("base64encode("+literal+")")
	output, err := console.Output()
	require.NoError(t, err)
	var evaluated []byte
	require.NoError(t, json.Unmarshal(output, &evaluated))
	assert.Equal(t, text, string(evaluated))
}

type inventory struct {
	Workers struct{ Hosts []string } `json:"oc_worker_nodes"`
	Meta    struct {
		HostVars map[string]map[string]any
	} `json:"_meta"`
}

func (d *desk) checkWithRealTools(worker string) (listed inventory) {
	d.windlass("secrets", "scan")
	files := d.files()
	roots := []string{"clusters/" + d.name}
	for name, content := range files {
		assert.NotContains(d, content, credential, name)
		if encrypted(content) {
			assert.False(d, encrypted(d.run("sops", "-d", name)), name)
		}
		if dir := path.Dir(name); path.Base(name) == "kustomization.yaml" && strings.Count(dir, "/") == 4 && path.Base(dir) != "fluxcd" {
			roots = append(roots, dir)
		}
	}
	// Building all at once also shows that no two of them own the same object.
	resources, err := json.Marshal(roots)
	require.NoError(d, err)
	d.write(d.tree("kustomization.yaml"), "resources: "+string(resources))
	built := d.run("kustomize", "build")
	require.NoError(d, os.Remove(d.tree("kustomization.yaml")))
	paths := regexp.MustCompile(`(?m)^  path: \./((?:clusters|applications/overlays)/.*)$`).FindAllStringSubmatch(built, -1)
	require.Len(d, paths, len(roots), "Flux applies each folder once")
	for _, match := range paths {
		assert.Contains(d, roots, match[1])
	}

	root := "infrastructure/clusters/" + d.name
	if worker == "" {
		assert.Contains(d, files[root+"/kind-config.yaml"], "role: worker")
		return listed
	}
	require.Contains(d, files, root+"/main.tf")
	d.run("tofu", "fmt", "-check", "-diff", root)
	require.NoError(d, json.Unmarshal([]byte(d.run("ansible-inventory", "--list", "-i", root+"/inventory/hosts.yaml")), &listed))
	assert.Contains(d, listed.Workers.Hosts, worker)
	return listed
}

func TestGeneratingAgainLosesNothingAndRewritesNothing(t *testing.T) {
	t.Parallel()
	d := small(t)
	d.write(d.service("headlamp/notes.txt"), "mine")
	d.write(d.tree(".sops.yaml"), "# Ours.\n"+d.read(d.tree(".sops.yaml"))+"  - path_regex: elsewhere\n    age: someone\n")
	d.write(d.service("gateway/gateway.yaml"), strings.ReplaceAll(d.read(d.service("gateway/gateway.yaml")), "\n", "\r\n"))
	before := d.files()
	assert.Contains(t, d.windlass("cluster", "generate"), "is up to date")
	require.Equal(t, before, d.files())

	d.windlass("cluster", "set", "opencenter.services.headlamp.enabled=false", "secrets.keycloak.admin_password=another-s3cret", "opencenter.services.keycloak.instances=5")
	diff := d.windlass("cluster", "generate", "--dry-run")
	for _, want := range []string{"-  instances: 3\n+  instances: 5\n", "~ stringData.admin-password", "headlamp/httproute.yaml would be deleted"} {
		assert.Contains(t, diff, want)
	}
	assert.NotContains(t, diff, "s3cret")
	require.Equal(t, before, d.files())

	edited := d.service("keycloak/keycloak.yaml")
	d.write(edited, d.read(edited)+"# Mine.\n")
	before = d.files()
	assert.Contains(t, d.fails("windlass", "cluster", "generate"), "keycloak/keycloak.yaml: it was changed by hand")
	require.Equal(t, before, d.files())

	grafana := d.read(d.service("kube-prometheus-stack/secret.yaml"))
	d.windlass("cluster", "generate", "--force")
	assert.Equal(t, "mine", d.read(d.service("headlamp/notes.txt")))
	assert.NoFileExists(t, d.service("headlamp/httproute.yaml"))
	assert.Equal(t, grafana, d.read(d.service("kube-prometheus-stack/secret.yaml")))
	assert.Contains(t, d.run("sops", "-d", d.service("keycloak/secret.yaml")), "admin-password: another-s3cret")

	d.start("second", "kind")
	for _, kept := range []string{"# Ours.", "elsewhere", "overlays/demo/", "overlays/second/"} {
		assert.Contains(t, d.read(d.tree(".sops.yaml")), kept)
	}
	assert.Contains(t, d.windlass("cluster", "generate"), "is up to date")

	outside := t.TempDir()
	require.NoError(t, os.RemoveAll(d.service("keycloak")))
	require.NoError(t, os.Symlink(outside, d.service("keycloak")))
	assert.Contains(t, d.fails("windlass", "cluster", "generate", "--force"), "services/keycloak is a link")
	assert.NoFileExists(t, outside+"/secret.yaml")
}
