package cluster

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestEachRuleFiresAlone changes the valid example, and expects one finding and no other.
func TestEachRuleFiresAlone(t *testing.T) {
	const (
		k, i, n, c, o, g, s = PathKubernetes, PathInfrastructure, PathNetworking, PathCompute, PathOpenStack, PathGitOps, PathServices

		static = i + "cloud={};opencenter.services={};" + i + "bastion={};" + n + "vip_interface=eth0;" + i + "storage.default_storage_class=x;" +
			n + "dns_nameservers=192.0.2.53;" + n + "ntp_servers=ntp;" + i + "compute={master_count: 1, master_nodes: [{name: a, access_ip_v4: 10.2.128.11}]};"
		metal    = static + i + "provider=baremetal;"
		vsphere  = static + i + "provider=vSphere;" + i + "cloud.vmware={vcenter_server: v, datacenter: d, datastore: d, network: n, template: t};"
		inKind   = static + i + "provider=kind;" + n + "vrrp_enabled=false;" + k + "kube_vip_enabled=false;" + i + "compute={};"
		keycloak = s + "olm.enabled=true;" + s + "postgres-operator.enabled=true;" + s + "keycloak.enabled=true;"
	)
	for _, row := range []struct{ changes, want string }{
		{"schema_version=1.0", "error schema_version: must be 2.0"},
		{PathMeta + "env=prodution", "did you mean production?"},
		{PathMeta + "organization=../x", "error " + PathMeta + "organization"},
		{k + "version=1.35", "three parts"},
		{k + "api_port=0", "from 1 to 65535"},
		{c + "worker_count=-1", "from 0 to"},
		{c + "worker_count=5000", "Kubernetes supports 5000"},
		{n + "dns_nameservers=8.8.8.8,dns", "dns_nameservers[1]: must be an IPv4 address"},
		{i + "ssh.authorized_keys=[]", "authorized_keys: is required"},
		{k + "subnet_services=10.42.128.0/17", "overlaps " + k + "subnet_pods"},
		{k + "subnet_pods=10.2.0.0/16", "overlaps " + n + "subnet_nodes"},
		{n + "vrrp_ip=10.9.0.5", "vrrp_ip: 10.9.0.5 is outside subnet_nodes"},
		{n + "vrrp_ip=10.2.128.10", "warning " + n + "vrrp_ip: is inside the allocation pool"},
		{n + "vrrp_ip=", "required while vrrp_enabled"},
		{n + "gateway=10.2.128.5", "also the gateway's"},
		{n + "vrrp_enabled=false", "no stable address"},
		{n + "allocation_pool_end=10.2.128.9", "comes before"},
		{k + "network_plugin.cilium.enabled=true", "has 2 plugins enabled"},
		{k + "network_plugin.calico.enabled=false", "has 0 plugins enabled"},
		{k + "network_plugin.calico.install_method=kubespray", "cannot be kubespray"},
		{k + "oidc={enabled: true, kube_oidc_url: 'https://id.example.com'}", "oidc.client_id: is missing"},
		{c + "master_count=0", "needs a control plane"},
		{PathWindowsPools + "=[{name: web, flavor: f}]", "another pool has this name"},
		{PathWindowsPools + "=[{name: w, flavor: f, count: 1}]", "a Windows pool needs an image"},
		{PathPools + "[0].labels[a b]=c", "is not a Kubernetes label"},
		{"deployment.method=kamaji", "cannot deploy with Kamaji"},
		{"opentofu.backend={type: local}", "local.path: is required"},
		{"opentofu.backend={type: s3}", "backend.s3: is required"},
		{"opentofu.backend={type: remote}", "backend.config: is required"},
		{g + "repository.url=git@example.com:a/b.git", "ssh://git@host/org/repo.git"},
		{g + "repository.url=https://me:pw@example.com/b.git", "holds a password"},
		{g + "repository.url=http://example.com/b.git", "in clear"},
		{g + "repository.url=ssh://git@example.com/b.git", "needs private_key and public_key"},
		{g + "auth.ssh.private_key=k", "has both"},
		{g + "auth.token.token=changeMe", "token.token: is missing"},
		{g + "auth.token.token_file=/nowhere", "token_file: open /nowhere"},
		{g + "auth.token.provider=github", "set it to gitea"},
		{o + "auth_url=http://keystone.example.com", "warning " + o + "auth_url"},
		{o + "project_id=CHANGEME", "still to be filled in"},
		{i + "cloud.aws.region=x", "belongs to another provider"},
		{i + "cloud={}", "cloud.openstack: is required"},
		{metal + i + "provider=aws", "must be baremetal, existing, kind, openstack or vmware"},
		{metal + c + "worker_count=1", "worker_nodes: is empty"},
		{metal + c + "master_count=3", "warning " + c + "master_count"},
		{metal + c + "worker_count=1;" + c + "worker_nodes=[{name: b, access_ip_v4: 10.2.128.11}]", "is also that of"},
		{metal + s + "openstack-ccm.enabled=true", "needs the provider openstack"},
		{vsphere, "vsphere-csi.enabled: is off"},
		{inKind + n + "vrrp_enabled=true", "cannot be on in a Kind cluster"},
		{"opencenter.services={};opencenter.infrastructure={provider: existing, existing: {}}", "existing.kubeconfig: is required"},
		{s + "cert-manger.enabled=true", "did you mean cert-manager?"},
		{s + "istio.enabled=true", "note " + s + "istio"},
		{s + "kyverno={}", "does not say enabled"},
		{s + "gateway.enabled=true", "warning " + s + "gateway: needs gateway-api"},
		{keycloak, "keycloak.admin_password: is missing"},
		{keycloak + "secrets.keycloak.admin_password=x;opencenter.identity.oidc.source=external", "keycloak.client_secret: is missing"},
		{s + "headlamp.enabled=true;opencenter.identity.oidc.provider=entra", "oidc_client_secret: is missing"},
		{s + "kube-prometheus-stack.enabled=true", "grafana.admin_password: is missing"},
		{s + "cert-manager.dns_provider=cloudflare", "cloudflare_api_token: is missing"},
		{s + "cert-manager.dns_provider=route53;secrets.cert_manager.aws.a={enabled: true, aws_access_key: k}", "aws.a.aws_secret_access_key: is missing"},
		{s + "loki.enabled=true", "loki.swift_application_credential_secret: is missing"},
		{s + "tempo={enabled: true, storage_type: s3};secrets.tempo.access_key=k", "tempo.secret_key: is missing"},
		{s + "weave-gitops.enabled=true", "weave_gitops.password: is missing"},
		{s + "metallb={enabled: true, ip_address_pools: [{name: a, addresses: [192.0.2.9-192.0.2.1]}]}", "addresses[0]: must be a range"},
		{s + "cert-manager.custom_resources=../../x.yaml", "without .."},
	} {
		_, findings := Load([]byte(example(t)), outside(strings.FieldsFunc(row.changes, func(r rune) bool { return r == ';' })...))
		var got []string
		for _, f := range findings {
			if f.Line = 0; !strings.Contains(f.Message, "no effect") || f.Severity != Note {
				got = append(got, string(f.Severity)+" "+f.String())
			}
		}
		if assert.Len(t, got, 1, row.changes) {
			assert.Contains(t, got[0], row.want)
		}
	}
}

func TestAllFindingsComeAtOnceWithTheirLines(t *testing.T) {
	text := strings.NewReplacer(
		"env: production", "env: prod", "10.43.0.0/16", "10.42.0.0/24", "vrrp_ip: 10.2.128.5", "vrrp_ip: ${env:SECRET}",
		"GIT_TOKEN}", "UNSET}", "cert-manager: {", "certmanager: {", "openstack-csi: {", "openstack-csi: {namspace: x, ",
	).Replace(example(t))
	_, findings := Load([]byte(text), outside())
	lines := strings.Split(text, "\n")
	var keys []string
	for _, f := range findings {
		key := f.Path[strings.LastIndex(f.Path, ".")+1:]
		keys = append(keys, key)
		assert.Contains(t, lines[f.Line-1], key+":")
		assert.NotContains(t, f.String(), "value-of")
	}
	require.Equal(t, []string{"env", "subnet_services", "vrrp_ip", "token", "certmanager", "namspace"}, keys)
}

func TestSettingsWithoutEffectAreNamed(t *testing.T) {
	_, findings := Load([]byte(example(t)), outside(
		"opencenter.secrets={backend: barbican, barbican: {region: a, project_id: b}}", PathKubernetes+"storage_plugin.ceph.enabled=false",
		"secrets.global.openstack_password=CHANGEME", PathOpenStack+"networking.vlan.provider=physnet1", "deployment.kamaji.version=1",
		PathCompute+"worker_nodes=[{name: a, access_ip_v4: 10.2.128.11}]"))
	assert.Equal(t, []string{"opencenter.secrets.backend"}, paths(findings.Of(Warning)))
	require.Equal(t, []string{"opencenter.secrets.barbican", PathInfrastructure + "provider", "deployment.kamaji"}, paths(findings.Of(Note)))
	assert.Equal(t, "with openstack, these have no effect: compute.worker_nodes", findings.Of(Note)[1].Message)
}
