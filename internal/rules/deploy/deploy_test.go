package deploy

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
)

// example returns the manual's Cluster, after replacing pairs of texts in it.
func example(t *testing.T, pairs ...string) *clusterv1.Cluster {
	t.Helper()
	data, err := os.ReadFile("../../../examples/cluster/cluster.yaml")
	require.NoError(t, err)
	for i := 0; i < len(pairs); i += 2 {
		require.Contains(t, string(data), pairs[i])
	}
	subject := &clusterv1.Cluster{}
	require.NoError(t, yaml.UnmarshalStrict([]byte(strings.NewReplacer(pairs...).Replace(string(data))), subject))
	subject.Namespace, subject.Spec.Approval = "prod--shop--ops", "Simple"
	return subject
}

func blueprint(t *testing.T, pairs ...string) *Blueprint {
	t.Helper()
	config, findings := LoadResource(example(t, pairs...), func(_, key string) (string, error) { return "value-of-" + key, nil })
	require.NoError(t, findings.Err())
	rendered, err := tree.Render(config, tree.Options{})
	require.NoError(t, err)
	return new(NewBlueprint(config, Sources{}, rendered))
}

func finish(b *Blueprint) Record {
	for _, step := range b.Steps {
		b.Record.Note(step, Progress{State: clusterv1.StepDone, Input: b.Input(step)})
	}
	return b.Record
}

func undone(b *Blueprint) (steps []Step) {
	for _, status := range b.Status() {
		if status.State != clusterv1.StepDone {
			steps = append(steps, Step(status.Name))
		}
	}
	return steps
}

func TestOnlyTheStepsWhoseInputChangedAreDue(t *testing.T) {
	record := finish(blueprint(t))
	for name, c := range map[string]struct {
		pairs  []string
		change func(*Blueprint)
		want   []Step
	}{
		"nothing":          {},
		"more workers":     {pairs: []string{"worker_count: 2", "worker_count: 3"}, want: []Step{Machines, Kubernetes, Repository}},
		"plugin's version": {pairs: []string{"3.31.6", "3.31.7"}, want: []Step{Network}},
		"a service":        {pairs: []string{"      services:", "      services:\n        kyverno: {enabled: true}"}, want: []Step{Repository}},
		"Git token":        {pairs: []string{"/git-token", "/new-token"}, want: []Step{Keys}},
		"cloud credential": {pairs: []string{"/credential-secret", "/new-secret"}, want: []Step{Repository}},
		"age key":          {change: func(b *Blueprint) { b.AgeKeys, b.Recipients = "new", []string{"age1new"} }, want: []Step{Keys, Repository}},
		"Flux":             {change: func(b *Blueprint) { b.Sources.Flux = "/flux.yaml" }, want: []Step{Flux}},
		"rebuilt":          {change: func(b *Blueprint) { b.Kubeconfig = []byte("another") }, want: []Step{Network, Keys, Flux}},
	} {
		b := blueprint(t, c.pairs...)
		if b.Record = record; c.change != nil {
			c.change(b)
		}
		assert.Equal(t, c.want, undone(b), name)
	}
}

func TestChangingMachinesUndoesWhatRestsOnThem(t *testing.T) {
	b := blueprint(t)
	finish(b)
	b.Record.Disturb(Machines)
	assert.Equal(t, []Step{Kubernetes}, undone(b))
	b.Record.Note(Destroy, Progress{State: clusterv1.StepStarted})
	assert.Len(t, undone(b), 1, "asking destroys nothing")
	b.Record.Disturb(Destroy)
	assert.Equal(t, b.Steps, undone(b))
}

func TestEachProviderHasItsSteps(t *testing.T) {
	config := func(provider string, change func(*cluster.Config)) *cluster.Config {
		c := &cluster.Config{Deployment: cluster.Deployment{AutoDeploy: true}}
		c.Infrastructure = cluster.Infrastructure{Provider: provider, Kind: &cluster.Kind{}}
		if change != nil {
			change(c)
		}
		return c
	}
	for want, c := range map[string]*cluster.Config{
		"machines kubernetes network keys repository flux": config("openstack", nil),
		"machines": config("openstack", func(c *cluster.Config) { c.Deployment.AutoDeploy = false }),
		"kubernetes network keys repository flux": config("kind", func(c *cluster.Config) { c.Infrastructure.Kind.DisableDefaultCNI = true }),
		"kubernetes keys repository flux": config("baremetal", func(c *cluster.Config) {
			c.Cluster.Kubernetes.NetworkPlugin.Calico.NetworkPlugin = cluster.NetworkPlugin{Enabled: true, InstallMethod: "kubespray"}
		}),
		"keys repository flux": config("existing", nil),
	} {
		assert.Equal(t, "["+want+"]", fmt.Sprint(StepsOf(c)))
	}
}

func TestNetworkCharts(t *testing.T) {
	const calico = "calico: {enabled: true, version: 3.31.6}"
	for plugin, want := range map[string][]string{
		calico: {`"Version":"v3.31.6"`, `"bgp":"Disabled"`, `"firstFound":true`},
		"calico: {enabled: true, vxlan_mode: Never, ipip_mode: CrossSubnet, cni_iface: eth1, nat_outgoing: false}": {
			`"encapsulation":"IPIPCrossSubnet","natOutgoing":"Disabled"`, `"bgp":"Enabled"`, `"interface":"eth1"`,
		},
		"cilium: {enabled: true, tunnel_mode: disabled, kube_proxy_replacement: true}": {
			`"Version":"1.19.3"`, `"routingMode":"native"`, `"k8sServiceHost":"10.2.128.5"`, `"operator":{"enabled":true}`, `"policyEnforcementMode":"default"`,
		},
		"kube-ovn: {enabled: true}": {`"Version":"v1.17.0"`, `"gateways":{"v4":"10.42.0.1"}`},
	} {
		chart := canonical(blueprint(t, calico, plugin).NetworkChart())
		for _, part := range want {
			assert.Contains(t, chart, part, plugin)
		}
	}
}

func TestACredentialGoesOnlyToItsOwnServer(t *testing.T) {
	assert.NotContains(t, blueprint(t).FluxSecrets(), tree.BaseSecret)
	private := blueprint(t, "        auth:", "        base_repo: {url: https://git.example.com/acme/base.git}\n        auth:")
	assert.Equal(t, "value-of-git-token", private.FluxSecrets()[tree.BaseSecret]["password"])
}

func TestRedactor(t *testing.T) {
	b := blueprint(t)
	b.SSHKey = "-----BEGIN KEY-----\nshort/last+line=\n-----END KEY-----"
	for text, want := range map[string]string{
		"401 for value-of-git-token.":                     "401 for [redacted].",
		"Basic " + b.Config.GitOps.Auth.BasicCredential(): "Basic [redacted]",
		"short/last+line=":                                "[redacted]",
		"key AGE-SECRET-KEY-1ABC here":                    "key [redacted] here",
		"    token: abcdef.0123456789abcdef":              "    [redacted]",
		strings.Repeat("aB3+", 16):                        "[redacted]",
		"module.openstack-nova: Creating...":              "module.openstack-nova: Creating...",
	} {
		assert.Equal(t, want, b.Redactor()(text))
	}
}

func TestSourcesRefuseWhatTheyDoNotKnow(t *testing.T) {
	_, err := ParseSources([]byte("charts: {flannel: /chart}"))
	assert.ErrorContains(t, err, "there are calico, cilium, kube-ovn")
	_, err = ParseSources([]byte("fluxx: /install.yaml"))
	assert.ErrorContains(t, err, `unknown field "fluxx"`)
}
