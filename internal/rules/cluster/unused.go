package cluster

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// unused is a field or a block that openCenter's files have and that nothing here acts on.
type unused struct {
	path, instead string
	// severity is Warning where the author would otherwise count on a protection that is not there.
	severity Severity
	// harmless is a value that describes what happens anyway.
	harmless string
}

var unusedEverywhere = []unused{
	{path: PathKubernetes + "storage_plugin", instead: "drivers are services: openstack-csi, vsphere-csi and longhorn"},
	{path: PathKubernetes + "security.pod_security_policy", instead: "Kubernetes has removed it; use pod_security_standards", severity: Warning},
	{path: PathKubernetes + "oidc.client_secret", instead: "the API server needs only the client's id"},
	{path: PathKubernetes + "network_plugin.kube-ovn.cilium_integration"},
	{path: PathKubernetes + "network_plugin.calico.modules", instead: "sources.yaml names the chart"},
	{path: PathKubernetes + "network_plugin.cilium.modules", instead: "sources.yaml names the chart"},
	{path: PathKubernetes + "network_plugin.kube-ovn.modules", instead: "sources.yaml names the chart"},
	{path: PathNetworking + "gateway", instead: "OpenStack takes the subnet's first address, and other machines keep theirs"},
	{path: PathOpenStack + "network_name", instead: "use network_id"},
	{path: PathOpenStack + "external_network_name", instead: "use floating_ip_pool and router_external_network_id"},
	{path: PathOpenStack + "networking.vlan.provider", harmless: "physnet1"},
	{path: pathKind + "kubeconfig_path_policy", instead: "the kubeconfig is kept in the workspace", harmless: "cluster-owned"},
	{path: PathGitOps + "auth.token.owner", instead: "repository.url says it"},
	{path: PathGitOps + "auth.token.organization", instead: "repository.url says it"},
	{path: "opencenter.secrets.backend", instead: "secrets are kept with SOPS", harmless: "sops", severity: Warning},
	{path: "opencenter.secrets.barbican", instead: "secrets are kept with SOPS"},
	{path: "deployment.kamaji"},
	{path: "deployment.cluster_api"},
	{path: "secrets.ssh_key.public", instead: "the public key is derived from the private one"},
	{path: "secrets.global.openstack_auth_url", instead: useCredential},
	{path: "secrets.global.openstack_username", instead: useCredential},
	{path: "secrets.global.openstack_password", instead: useCredential},
	{path: "secrets.global.openstack_project_id", instead: useCredential},
}

const useCredential = "the application credential in infrastructure.cloud.openstack is used"

// The starts of the paths that serve only one way to get machines, or only Kubespray.
var (
	makingMachines = under(PathInfrastructure,
		"server_group_affinity", "node_naming", "bastion.flavor", "bastion.image", "networking.vlan", "networking.use_octavia", "networking.use_designate",
		"networking.security.allowed_cidrs", "networking.security.deny_all", "networking.allocation_pool_",
		"compute.flavor_", "storage.worker_volume_", "storage.master_volume_", "storage.additional_block_devices")
	listingMachines  = under(PathInfrastructure, "bastion.address", "compute.master_nodes", "compute.worker_nodes", "compute.windows_nodes")
	runningKubespray = slices.Concat(
		under(PathKubernetes, "security", "oidc.enabled", "kubelet_rotate_server_certs"),
		under(PathInfrastructure, "networking.", "ssh.authorized_keys", "os_version", "compute.additional_", "compute.worker_count_windows"),
		[]string{"deployment.kubespray", "opentofu.backend"}, makingMachines, listingMachines)
)

func under(block string, keys ...string) []string {
	for i := range keys {
		keys[i] = block + keys[i]
	}
	return keys
}

// checkUnused says so where the file sets something that has no effect. An empty value, 0 and false ask for none.
func checkUnused(c *Config, r *Report) {
	name := c.Infrastructure.Provider
	var ignored []string
	noted := map[string]bool{}
	c.walk(func(path string, _ reflect.StructTag, value reflect.Value) {
		if !slices.Contains([]reflect.Kind{reflect.String, reflect.Bool, reflect.Int, reflect.Interface}, value.Kind()) || value.IsZero() {
			return
		}
		u := slices.IndexFunc(unusedEverywhere, func(u unused) bool { return within(path, u.path) })
		p := slices.IndexFunc(providers[name].ignores, func(start string) bool { return strings.HasPrefix(path, start) })
		if u < 0 && p < 0 || c.written(path) == nil || Secret(fmt.Sprint(value)).Missing() {
			return
		}
		if u < 0 {
			if short := shorten(providers[name].ignores[p]); !slices.Contains(ignored, short) {
				ignored = append(ignored, short)
			}
		} else if field := unusedEverywhere[u]; !noted[field.path] && fmt.Sprint(value) != field.harmless {
			noted[field.path] = true
			r.add(cmp.Or(field.severity, Note), field.path, 0, "has no effect", field.instead)
		}
	})
	if len(ignored) > 0 {
		r.Note(PathInfrastructure+"provider", "with "+name+", these have no effect: "+strings.Join(ignored, ", "), "")
	}
	if calico := c.Cluster.Kubernetes.NetworkPlugin.Calico; calico.Enabled && !calico.NetworkPolicy {
		r.Note(PathKubernetes+"network_plugin.calico.network_policy", "has no effect", "Calico always enforces network policies")
	}
}

func shorten(start string) string {
	start = strings.TrimPrefix(strings.TrimPrefix(start, PathInfrastructure), "opencenter.cluster.")
	if strings.HasSuffix(start, "_") || strings.HasSuffix(start, ".") {
		return start + "*"
	}
	return start
}
