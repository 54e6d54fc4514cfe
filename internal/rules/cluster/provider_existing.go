package cluster

var existing = provider{
	block: PathInfrastructure + "existing",
	without: []string{
		PathKubernetes, PathInfrastructure + "ssh", PathInfrastructure + "os_version", PathNetworking, PathCompute,
		PathInfrastructure + "storage", "opentofu", "deployment",
	},
	ignores:  append([]string{PathKubernetes, PathCompute, PathInfrastructure + "bastion"}, runningKubespray...),
	defaults: defaults{"opentofu.enabled": false},
	check: func(c *Config, r *Report) {
		if given := c.Infrastructure.Existing; given.Kubeconfig == "" && given.KubeconfigData.Missing() {
			r.lack(PathInfrastructure+"existing.kubeconfig", "is required", "give the path of the cluster's kubeconfig, or its content as kubeconfig_data")
		} else if given.Kubeconfig != "" && !given.KubeconfigData.Missing() {
			r.Fail(PathInfrastructure+"existing.kubeconfig_data", "is set as well as kubeconfig", "keep one of the two")
		}
	},
}
