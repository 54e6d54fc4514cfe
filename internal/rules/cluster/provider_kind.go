package cluster

const pathKind = PathInfrastructure + "kind."

var kind = provider{
	block:         PathInfrastructure + "kind",
	blockOptional: true,
	without:       []string{PathInfrastructure + "ssh", PathInfrastructure + "os_version", PathNetworking, PathInfrastructure + "storage", "opentofu", "deployment"},
	ignores:       runningKubespray,
	twins: []twins{
		{pathKind + "kubernetes_version", PathKubernetes + "version"},
		{pathKind + "api_server_port", PathKubernetes + "api_port"},
		{pathKind + "pod_subnet", PathKubernetes + "subnet_pods"},
		{pathKind + "service_subnet", PathKubernetes + "subnet_services"},
		{pathKind + "control_plane_count", PathCompute + "master_count"},
		{pathKind + "worker_count", PathCompute + "worker_count"},
	},
	defaults: defaults{
		pathKind + "cluster_name":           clusterName,
		pathKind + "kubernetes_version":     "1.35.0",
		pathKind + "control_plane_count":    1,
		pathKind + "worker_count":           2,
		pathKind + "api_server_address":     "127.0.0.1",
		pathKind + "api_server_port":        6443,
		pathKind + "pod_subnet":             "10.244.0.0/16",
		pathKind + "service_subnet":         "10.96.0.0/16",
		pathKind + "ingress_enabled":        true,
		pathKind + "kubeconfig_path_policy": "cluster-owned",
		pathKind + "registry.name":          "kind-registry",
		pathKind + "registry.port":          5001,
		"opentofu.enabled":                  false,

		PathInfrastructure + "storage.default_storage_class": "standard",
	},
	check: func(c *Config, r *Report) {
		refuse := func(path string, on bool) {
			if on {
				r.Fail(path, "cannot be on in a Kind cluster", "set it to false")
			}
		}
		refuse(PathInfrastructure+"bastion.enabled", c.Infrastructure.Bastion.Enabled)
		refuse(PathKubernetes+"kube_vip_enabled", c.Cluster.Kubernetes.KubeVIPEnabled)
		refuse(PathNetworking+"vrrp_enabled", c.Infrastructure.Networking.VRRPEnabled)
		if name, _ := c.Cluster.Kubernetes.NetworkPlugin.Enabled(); name != "" && !c.Infrastructure.Kind.DisableDefaultCNI {
			r.Note(PathKubernetes+"network_plugin."+name, "has no effect while Kind keeps its own network plugin", "set kind.disable_default_cni to install it")
		}
	},
}
