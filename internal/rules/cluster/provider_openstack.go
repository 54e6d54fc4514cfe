package cluster

import (
	"fmt"
	"strings"
)

var openStack = provider{
	block: strings.TrimSuffix(PathOpenStack, "."),
	regions: map[string]defaults{
		"dfw3": rackspace("dfw3", ubuntu2404),
		"sjc3": rackspace("sjc3", ubuntu2404),
		"iad3": rackspace("iad3", ""),
		"ord1": rackspace("ord1", ""),
	},
	twins: []twins{
		{PathOpenStack + "domain", PathOpenStack + "domain_name"},
		{PathOpenStack + "project_name", PathOpenStack + "tenant_name"},
		{PathOpenStack + "networking.floating_ip_pool", PathOpenStack + "floating_ip_pool"},
		{PathOpenStack + "networking.floating_network_id", PathOpenStack + "floating_network_id"},
		{PathOpenStack + "networking.network_id", PathOpenStack + "network_id"},
		{PathOpenStack + "networking.subnet_id", PathOpenStack + "subnet_id"},
		{PathOpenStack + "networking.router_external_network_id", PathOpenStack + "router_external_network_id"},
		{PathOpenStack + "dns_zone_name", PathOpenStack + "networking.designate.dns_zone_name"},
		{PathNetworking + "use_octavia", PathOpenStack + "use_octavia"},
		{PathNetworking + "use_designate", PathOpenStack + "use_designate"},
	},
	defaults: defaults{
		PathServices + "loki?.storage_type":  "swift",
		PathServices + "tempo?.storage_type": "swift",
	},
	ignores: listingMachines,
	check:   checkOpenStack,
}

const ubuntu2404 = "799dcf97-3656-4361-8187-13ab1b295e33"

// rackspace returns the defaults of a region of Rackspace's cloud. Only some have a known image.
func rackspace(region, image string) defaults {
	d := defaults{
		PathCompute + "flavor_bastion":                             "gp.5.2.4",
		PathCompute + "flavor_master":                              "gp.5.4.8",
		PathCompute + "flavor_worker":                              "gp.5.4.16",
		PathCompute + "flavor_worker_windows":                      "gp.5.4.16",
		PathInfrastructure + "cloud.openstack?.availability_zones": []string{"az1", "az2", "az3"},
		PathInfrastructure + "storage.default_storage_class":       "csi-cinder-sc-delete",
		PathNetworking + "dns_nameservers":                         []string{"8.8.8.8", "8.8.4.4"},
		PathNetworking + "ntp_servers":                             []string{"time." + region + ".rackspace.com", "time2." + region + ".rackspace.com"},
	}
	if image != "" {
		d[PathInfrastructure+"cloud.openstack?.image_id"] = image
	}
	return d
}

func checkOpenStack(c *Config, r *Report) {
	cloud, compute, network := c.Infrastructure.Cloud.OpenStack, c.Infrastructure.Compute, c.Infrastructure.Networking
	r.require(PathOpenStack+"application_credential_id", cloud.ApplicationCredentialID, "OpenStack")
	r.require(PathOpenStack+"application_credential_secret", cloud.ApplicationCredentialSecret, "OpenStack")
	if strings.HasPrefix(cloud.AuthURL, "http:") {
		r.Warn(PathOpenStack+"auth_url", "sends the credential in clear", "use https://")
	}
	for _, role := range []struct {
		name, flavor string
		count        int
	}{
		{"master", compute.FlavorMaster, compute.MasterCount},
		{"worker", compute.FlavorWorker, compute.WorkerCount},
		{"worker_windows", compute.FlavorWorkerWindows, compute.WorkerCountWindows},
	} {
		if role.count > 0 && Secret(role.flavor).Missing() {
			r.lack(PathCompute+"flavor_"+role.name, "is required while the count is above 0", "windlass cluster configure lists the cloud's flavors")
		}
	}
	if bastion := c.Infrastructure.Bastion; bastion.Enabled && bastion.Flavor == "" && Secret(compute.FlavorBastion).Missing() {
		r.lack(PathCompute+"flavor_bastion", "is required while the bastion is enabled", "")
	}
	if compute.WorkerCountWindows > 0 && cloud.ImageIDWindows == "" {
		r.Fail(PathOpenStack+"image_id_windows", "is required while worker_count_windows is above 0", "")
	}
	for _, pool := range compute.AllPools() {
		if pool.Windows && pool.Count > 0 && pool.Image == "" && cloud.ImageIDWindows == "" {
			r.Fail(pool.Path+".image", "a Windows pool needs an image", "set it, or "+PathOpenStack+"image_id_windows")
		}
	}
	if name, plugin := c.Cluster.Kubernetes.NetworkPlugin.Enabled(); plugin.InstallMethod == "kubespray" {
		r.Fail(PathKubernetes+"network_plugin."+name+".install_method", "cannot be kubespray on OpenStack", "use helm")
	}
	if !network.UseOctavia && !network.VRRPEnabled {
		r.Fail(PathNetworking+"vrrp_enabled", "with Octavia and VRRP both off, the API has no stable address", "set use_octavia, or vrrp_enabled and vrrp_ip")
	}
	if acl := cloud.Networking.K8sAPIPortACL; acl != nil && len(acl) == 0 && len(network.Security.AllowedCIDRs) == 0 {
		r.Warn(PathOpenStack+"networking.k8s_api_port_acl", "is empty, which lets everyone reach the API", "list the ranges that may")
	}
	start, end := address(network.AllocationPoolStart), address(network.AllocationPoolEnd)
	if vip := address(network.VRRPIP); network.VRRPEnabled && start.IsValid() && !vip.Less(start) && !end.Less(vip) {
		r.Warn(PathNetworking+"vrrp_ip", fmt.Sprintf("is inside the allocation pool (%s to %s), so a machine may get it", start, end), "choose an address outside the pool")
	}
}
