package tree

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// The groups of the inventory, named as the module names them.
const mastersGroup, workersGroup, windowsGroup = "oc_controlplane_nodes", "oc_worker_nodes", "oc_windows_nodes"

// host is a machine. It has no address if OpenTofu is still to make it.
type host struct {
	name, address, group string
	pool                 cluster.Pool
}

// staticMachines renders a cluster whose machines exist.
func (r *renderer) staticMachines() {
	infrastructure := r.Infrastructure
	compute := infrastructure.Compute
	if len(compute.Pools)+len(compute.WindowsPools) > 0 {
		r.note("compute.additional_server_pools_worker has no effect: only OpenStack makes machines, so list these in worker_nodes")
	}
	var hosts []host
	nodes := func(group string, nodes []cluster.Node) []any {
		return list(nodes, func(node cluster.Node) any {
			hosts = append(hosts, host{name: node.Name, address: node.AccessIPv4, group: group})
			return fields{"id": cmp.Or(node.ID, node.Name), "name": node.Name, "access_ip_v4": node.AccessIPv4}
		})
	}
	inputs := fields{
		"master_nodes":         nodes(mastersGroup, compute.MasterNodes),
		"worker_nodes":         nodes(workersGroup, compute.WorkerNodes),
		"windows_nodes":        nodes(windowsGroup, compute.WindowsNodes),
		"address_bastion":      infrastructure.Bastion.Address,
		"baremetal_deployment": true, // Without it the module waits for cloud-init.
		"use_octavia":          false,
	}
	internal := infrastructure.Networking.VRRPIP
	if !infrastructure.Networking.VRRPEnabled && len(compute.MasterNodes) > 0 {
		internal = compute.MasterNodes[0].AccessIPv4
	}
	inputs["k8s_internal_ip"], inputs["k8s_api_ip"] = internal, cmp.Or(infrastructure.K8sAPIIP, internal)
	r.tofuRoot(inputs["k8s_api_ip"], []string{r.kubespray(inputs)})
	r.inventory(hosts)
}

// kubespray calls the module that installs Kubernetes on the machines.
func (r *renderer) kubespray(machines fields) string {
	kubernetes, network, settings := r.Cluster.Kubernetes, r.Infrastructure.Networking, r.Deployment.Kubespray
	if r.Deployment.Method != "kubespray" {
		r.fail("deployment.method: nothing can be generated for %q; use kubespray", r.Deployment.Method)
	}
	module, other := settings.KubesprayCluster, settings.Modules["kubespray"]
	module.Source, module.Version = cmp.Or(module.Source, other.Source), cmp.Or(module.Version, other.Version)
	module.Config = merge(other.Config, module.Config)
	plugin, _ := kubernetes.NetworkPlugin.Enabled()
	inputs := fields{
		"deploy_cluster":                     true,
		"cluster_name":                       r.Cluster.ClusterName,
		"kubernetes_version":                 strings.TrimPrefix(kubernetes.Version, "v"),
		"network_plugin":                     plugin,
		"cni_iface":                          cmp.Or(network.VIPInterface, kubernetes.NetworkPlugin.Calico.CNIIface),
		"subnet_nodes":                       network.SubnetNodes,
		"subnet_pods":                        kubernetes.SubnetPods,
		"subnet_services":                    kubernetes.SubnetServices,
		"dns_zone_name":                      network.DNSZoneName,
		"k8s_api_port":                       kubernetes.APIPort,
		"vrrp_enabled":                       network.VRRPEnabled,
		"vrrp_ip":                            network.VRRPIP,
		"kube_vip_enabled":                   kubernetes.KubeVIPEnabled,
		"ssh_user":                           r.Infrastructure.SSH.Username,
		"ssh_key_path":                       expression("var.ssh_key_path"),
		"os_hardening_enabled":               network.Security.OSHardening,
		"k8s_hardening_enabled":              kubernetes.Security.K8sHardening,
		"kubelet_rotate_server_certificates": kubernetes.KubeletRotateServerCerts,
		"kube_pod_security_exemptions_namespaces": r.privilegedNamespaces(),
	}
	if settings.Version != "" {
		inputs["kubespray_version"] = "v" + strings.TrimPrefix(settings.Version, "v")
	}
	return r.module(moduleCall{
		name: KubernetesModule, override: r.options.KubernetesSource, pinned: DefaultKubernetesSource, settings: module,
		inputs: merge(inputs, machines), allowed: wordInput,
	})
}

// privilegedNamespaces are exempt from the Pod Security Standards.
func (r *renderer) privilegedNamespaces() []string {
	namespaces := append([]string{"kube-system", "tigera-operator", "calico-system"}, r.Cluster.Kubernetes.Security.PodSecurityExemptions...)
	for _, s := range r.enabledServices() {
		if s.privileged {
			namespaces = append(namespaces, s.Namespace)
		}
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

// inventory writes the hosts, and the variables that the module has no input for. The module adds its own files while
// it runs; Ansible reads a folder's files in the order of their names, so windlass.yml has the last word.
func (r *renderer) inventory(hosts []host) {
	dir := InfrastructureDir(r.Meta.Name) + "/inventory/"
	groups := map[string]fields{mastersGroup: {}, workersGroup: {}, windowsGroup: {}}
	seen, static := map[string]bool{}, false
	for _, h := range hosts {
		if seen[h.name] {
			r.fail("two machines would be named %s", h.name)
		}
		if !wordInput.MatchString(h.name) {
			r.fail("%q cannot name a machine; use letters, digits, dots and dashes, in node_naming.prefix too", h.name)
			return
		}
		seen[h.name], groups[h.group][h.name] = true, fields{}
		if h.address != "" {
			static, groups[h.group][h.name] = true, fields{"ansible_host": h.address}
		}
		if variables := poolVariables(h.pool); variables != nil {
			r.addYAML(dir+"host_vars/"+h.name+".yml", variables)
		}
	}
	children := func(group string) fields { return fields{"children": fields{group: fields{}}} }
	all := fields{"k8s_cluster": fields{"children": fields{
		"kube_control_plane": children(mastersGroup), "etcd": children(mastersGroup), "kube_node": children(workersGroup),
	}}}
	for name, members := range groups {
		all[name] = fields{"hosts": members}
	}
	r.addYAML(dir+"hosts.yaml", fields{"all": fields{"children": all}})

	network := r.Infrastructure.Networking
	access := fields{"ansible_user": literal(r.Infrastructure.SSH.Username), "upstream_dns_servers": each(network.DNSNameservers, literal)}
	if static {
		access = merge(access, fields{
			"ip": "{{ ansible_host }}", "access_ip": "{{ ansible_host }}",
			"ntp_enabled": true, "ntp_manage_config": true, "ntp_servers": each(network.NTPServers, literal),
		})
	}
	if bastion := r.Infrastructure.Bastion; static && bastion.Address == "" || !static && !bastion.Enabled {
		// The module's inventory always goes through a bastion.
		access["ansible_ssh_common_args"] = "-o IdentitiesOnly=yes -o StrictHostKeyChecking=accept-new"
		access["ansible_ssh_private_key_file"] = "{{ lookup('env', 'TF_VAR_ssh_key_path') or inventory_dir ~ '/../id_rsa' }}"
	}
	r.addYAML(dir+"group_vars/all/windlass.yml", access)
	r.addYAML(dir+"group_vars/k8s_cluster/windlass.yml", r.clusterVariables())
}

// literal marks a user's text so that Ansible does not run it as a template.
func literal(text string) any {
	if text == "" {
		return nil
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!unsafe", Style: yaml.DoubleQuotedStyle, Value: text}
}

func poolVariables(pool cluster.Pool) any {
	labels := fields{}
	for key, value := range pool.Labels {
		labels[key] = cmp.Or(literal(value), any(&yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle}))
	}
	return withoutBlanks(fields{
		"node_labels": given(labels),
		"node_taints": each(pool.Taints, func(t cluster.Taint) any { return literal(t.Key + "=" + t.Value + ":" + t.Effect) }),
	})
}

func (r *renderer) clusterVariables() fields {
	kubernetes := r.Cluster.Kubernetes
	security, oidc := kubernetes.Security, kubernetes.OIDC
	variables := fields{
		"kubernetes_audit":                   security.AuditLogging,
		"kube_encrypt_secret_data":           security.EncryptionAtRest,
		"kubelet_rotate_server_certificates": kubernetes.KubeletRotateServerCerts,
	}
	admission := security.AdmissionControllers
	if security.PodSecurityStandards != "" {
		admission = append(slices.DeleteFunc(slices.Clone(admission), func(name string) bool { return name == "PodSecurity" }), "PodSecurity")
		variables = merge(variables, fields{
			"kube_apiserver_admission_control_config_file": true,
			"kube_pod_security_use_default":                true,
			"kube_pod_security_default_enforce":            literal(security.PodSecurityStandards),
			"kube_pod_security_exemptions_namespaces":      each(r.privilegedNamespaces(), literal),
		})
	}
	variables["kube_apiserver_enable_admission_plugins"] = each(admission, literal)
	if security.K8sHardening && (!security.AuditLogging || !security.EncryptionAtRest || security.PodSecurityStandards != "baseline" || len(security.AdmissionControllers) > 0) {
		r.note("security.k8s_hardening wins over the other security fields: it turns on audit logging and encryption, enforces baseline, and has its own admission controllers")
	}
	if name, plugin := kubernetes.NetworkPlugin.Enabled(); plugin.InstallMethod == "kubespray" {
		variables["kube_network_plugin"] = name
	}
	if oidc.Enabled {
		variables = merge(variables, fields{
			"kube_oidc_auth": true, "kube_oidc_url": literal(oidc.IssuerURL), "kube_oidc_client_id": literal(oidc.ClientID),
			"kube_oidc_ca_file":        literal(oidc.KubeOIDCCAFile),
			"kube_oidc_username_claim": literal(oidc.UsernameClaim), "kube_oidc_username_prefix": literal(cmp.Or(oidc.KubeOIDCUsernamePrefix, "oidc:")),
			"kube_oidc_groups_claim": literal(oidc.GroupsClaim), "kube_oidc_groups_prefix": literal(cmp.Or(oidc.KubeOIDCGroupsPrefix, "oidc:")),
		})
	}
	return variables
}
