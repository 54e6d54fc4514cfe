package deploy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func TestValidate(t *testing.T) {
	assert.Zero(t, Validate(example(t), example(t)))
	assert.Equal(t, []string{"edge-1", "edge-1-kubeconfig", "other"}, SecretNames(example(t, "secret/edge-1/age", "secret/other/age")))

	const method, project = "      method: kubespray", "project_id: 0123456789abcdef"
	for _, c := range [][3]string{
		{"secret/edge-1/git-token", "written-out", "only by reference"},
		{"secret/edge-1/age", "AGE-SECRET-KEY-1", "spec.keys.age"},
		{"    ssh: secret/edge-1/ssh\n", "", "spec.keys.ssh"},
		{"platform@example.com", `"${env:HOME}"`, "${env:} is not available"},
		{"platform@example.com", `"${file:token}"`, "${file:} is not available"},
		{"https://git.example.com/acme/clusters.git", "file:///srv/clusters.git", "cannot name a folder"},
		{"https://git.example.com/acme/clusters.git", "http://127.0.0.1/clusters.git", "needs an https:// repository"},
		{method, method + "\n    opentofu: {path: ./tofu}", "cannot name a file or a program"},
		{method, method + "\n    opentofu: {backend: {type: local}}", "keeps and locks the state"},
		{method, method + "\n      kubespray: {kubespray_cluster: {source: ./mine}}", "an administrator's setting"},
		{method, method + "\n      kubespray: {modules: {kubespray: {config: {deploy_cluster: false}}}}", "an administrator's setting"},
		{project, project + "\n            modules: {openstack_nova: {version: main}}", "an administrator's setting"},
		{project, project + "\n            ca: ca.pem", "openstack.ca"},
		{"          authorized_keys:", "          username: two words\n          authorized_keys:", "ssh_user"},
		{project, project + "\n            insecure: true", "openstack.insecure"},
		{`os_version: "24"`, `os_version: "24/../other"`, "part of a file's name"},
		{"clusters.git\n", "clusters.git\n          path: infrastructure/clusters/edge-1/inventory/group_vars/all\n", "repository.path"},
		{"clusters.git\n", "clusters.git\n          path: ./.git\n", "repository.path"},
		{"openstack-ccm: {", "../../../../infrastructure/clusters/edge-1: {", "services"},
		{"      services:", "      managed_services: {../../../../infrastructure/clusters/edge-1: {enabled: true}}\n      services:", "managed_services"},
		{"provider: openstack", "provider: kind", "Kind would run on the worker"},
		{method, method + "\n      auto_deploy: false", "no Kubernetes to deliver to"},
		{"{name: edge-1, org", "{name: edge-2, org", "must be the Cluster's name"},
		{"ring: canary", "windlass.dev/owner: me", "Windlass sets the labels"},
		{"  keys:", "  repositoryCABundle: none\n  keys:", "no PEM certificate"},
		{method, method + "\n    metadata: {created_by: " + strings.Repeat("x", maxConfig) + "}", "the limit is"},
	} {
		refusals := Validate(example(t, c[0], c[1]), nil).Errors.ToAggregate()
		assert.ErrorContains(t, refusals, c[2])
		assert.NotContains(t, fmt.Sprint(refusals), "written-out")
	}
	assert.ErrorContains(t, Validate(example(t), example(t, "provider: openstack", "provider: baremetal")).Errors.ToAggregate(), "cannot change")
}

func TestMachinesAreNotTheWorker(t *testing.T) {
	refused := func(name, address, bastion string) bool {
		config, f := blueprint(t).Config, object.Findings{}
		config.Infrastructure.Compute.WorkerNodes = []cluster.Node{{Name: name, AccessIPv4: address}}
		config.Infrastructure.Bastion.Address = bastion
		confine(&f, config)
		return len(f.Errors) > 0
	}
	assert.False(t, refused("wn0", "10.0.0.4", ""))
	assert.False(t, refused("wn0", "10.0.0.4", "jump.example.com"))
	assert.True(t, refused("localhost", "10.0.0.4", ""))
	assert.True(t, refused("wn0", "127.0.0.1", ""))
	for _, bastion := range []string{"localhost", "127.1", "169.254.0.1", "0.0.0.0"} {
		assert.True(t, refused("wn0", "10.0.0.4", bastion), bastion)
	}
}

func TestOnlyAListedCloudIsUsed(t *testing.T) {
	config := blueprint(t).Config
	require.NoError(t, Sources{Clouds: []string{"https://keystone.example.com/v3/"}}.CheckCloud(config))
	require.ErrorContains(t, Sources{}.CheckCloud(config), "add it to clouds")
	require.Error(t, Sources{Clouds: []string{"https://keystone.example.co"}}.CheckCloud(config))
}

func TestAStateBindsTheClusterThatTakesItOver(t *testing.T) {
	b := blueprint(t)
	b.Record = Record{Provider: "openstack", Approval: approvalv1.StrategyFourEyes}
	require.NoError(t, b.Obstacle())
	b.Record.Disturb(Destroy)
	asked, _ := AskForLosses(example(t), "prod", b, nil, nil)
	assert.Equal(t, approvalv1.StrategyFourEyes, asked.Spec.Strategy)
	b.Config.Infrastructure.Provider = cluster.ProviderExisting
	assert.ErrorContains(t, b.Obstacle(), "has left a state for the provider openstack")
}

func TestATargetKeepsWhatItsClusterDoesNotSay(t *testing.T) {
	current := TargetOf(example(t), nil)
	current.Spec.Frozen = true
	next := TargetOf(example(t, "ring: canary", "tier: gold"), current)
	assert.True(t, next.Spec.Frozen)
	assert.NotContains(t, next.Labels, "ring")
	assert.Subset(t, next.Labels, map[string]string{"tier": "gold", "windlass.dev/environment": "prod"})
}

func TestReadPlan(t *testing.T) {
	change := func(address, actions, more string) string {
		kind := strings.Split(address, ".")[2]
		return fmt.Sprintf(`{"address":%q,"type":%q,"change":{"actions":[%s],"before":{"id":"7"}}%s}`, address, kind, actions, more)
	}
	read := func(changes ...string) Plan {
		plan, err := ReadPlan([]byte(`{"format_version":"1.2","resource_changes":[` + strings.Join(changes, ",") + `]}`))
		require.NoError(t, err)
		return plan
	}
	const server, replace = "module.openstack-nova.server.a", `"delete","create"`
	assert.Zero(t, read(change(server, `"no-op"`, ""), change("module.kubespray-cluster.null_resource.run[0]", replace, ""), change("module.x.local_file.a", `"delete"`, "")))
	assert.Equal(t, Plan{Changes: true}, read(change(server, `"update"`, ""), change(server, replace, `,"action_reason":"replace_because_tainted"`)))
	for _, actions := range []string{`"delete"`, replace, `"create","delete"`} {
		assert.Equal(t, Plan{true, []string{server + " (7)"}}, read(change(server, actions, "")))
	}
	_, err := ReadPlan([]byte(`{"format_version":"2.0"}`))
	assert.Error(t, err, "an unknown format must not pass for a harmless plan")
}

func TestAnApprovalCoversOnlyItsPlan(t *testing.T) {
	subject, b, losses := example(t), blueprint(t), []string{"a (1)", "b (2)"}
	asked, answer := AskForLosses(subject, "prod", b, losses, nil)
	assert.Equal(t, "prod", asked.Namespace)
	require.False(t, answer.OK())
	require.NoError(t, approval.Decide(asked, &approvalv1.Decision{Spec: approvalv1.DecisionSpec{
		Action: approvalv1.ActionAllow, By: "ann@example.com", TermsDigest: approval.TermsDigest(asked), At: metav1.NowMicro(),
	}}))
	covers := func(subject *clusterv1.Cluster, b *Blueprint, losses ...string) bool {
		_, answer := AskForLosses(subject, "prod", b, losses, []*approvalv1.Approval{asked})
		return answer.OK()
	}
	assert.True(t, covers(subject, b, losses...))
	assert.True(t, covers(subject, b, "b (2)"), "what is left after an interruption")
	assert.False(t, covers(subject, b, "a (1)", "b (2)", "c (3)"))
	assert.False(t, covers(subject, b, "a (9)"), "the machine that replaced it")
	assert.False(t, covers(subject, blueprint(t, "gp.5.4.16", "gp.5.8.32"), losses...))

	deleted, stricter, reborn := subject.DeepCopy(), subject.DeepCopy(), *b
	deleted.DeletionTimestamp, stricter.Spec.Approval, reborn.Record.ID = new(metav1.Now()), approvalv1.StrategyFourEyes, "another"
	assert.False(t, covers(deleted, b, losses...))
	assert.False(t, covers(stricter, b, losses...))
	assert.False(t, covers(subject, &reborn, losses...))
}
