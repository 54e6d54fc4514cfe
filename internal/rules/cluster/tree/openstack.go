package tree

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

func (r *renderer) openStack() {
	cloud := r.Infrastructure.Cloud.OpenStack
	if cloud == nil {
		r.fail("opencenter.infrastructure.cloud.openstack is missing")
		return
	}
	machines := r.module(moduleCall{
		name: MachinesModule, override: r.options.MachinesSource, pinned: DefaultMachinesSource, settings: cloud.Modules["openstack_nova"],
		inputs: merge(merge(r.openStackAccess(cloud), r.openStackNetwork(cloud)), r.openStackServers(cloud)), allowed: textInput,
	})
	output := func(name string) expression { return expression("module." + MachinesModule + "." + name) }
	withPools := func(nodes, pools string) expression {
		return expression(fmt.Sprintf("concat(%s, flatten(values(%s)))", output(nodes), output(pools)))
	}
	kubernetes := r.kubespray(fields{
		"master_nodes":    output("master_nodes"),
		"worker_nodes":    withPools("worker_nodes", "additional_worker_pools_nodes"),
		"windows_nodes":   withPools("windows_nodes", "additional_worker_pools_windows_nodes"),
		"address_bastion": output("bastion_floating_ip"),
		"k8s_api_ip":      output("k8s_api_ip"),
		"k8s_internal_ip": output("k8s_internal_ip"),
		"use_octavia":     cloud.UseOctavia,
	})
	r.tofuRoot(output("k8s_api_ip"), []string{machines, kubernetes}, "application_credential_id", "application_credential_secret")
	r.tree.Variables = append(r.tree.Variables,
		"TF_VAR_application_credential_id="+string(cloud.ApplicationCredentialID), "TF_VAR_application_credential_secret="+string(cloud.ApplicationCredentialSecret))
	r.inventory(r.openStackHosts())
}

func (r *renderer) openStackAccess(cloud *cluster.OpenStack) fields {
	return fields{
		"openstack_auth_url":            cloud.AuthURL,
		"openstack_region":              cloud.Region,
		"openstack_insecure":            cloud.Insecure,
		"openstack_ca":                  expression(hclString(cloud.CA)), // A certificate, which no pattern for text admits.
		"openstack_tenant_name":         orEmpty(cmp.Or(cloud.TenantName, cloud.ProjectName)),
		"openstack_user_domain_name":    cmp.Or(cloud.UserDomainName, cloud.Domain),
		"openstack_project_domain_name": cmp.Or(cloud.ProjectDomainName, cloud.Domain),
		"openstack_user_name":           emptyString,
		"openstack_password":            emptyString,
		"application_credential_id":     expression("var.application_credential_id"),
		"application_credential_secret": expression("var.application_credential_secret"),
	}
}

func (r *renderer) openStackNetwork(cloud *cluster.OpenStack) fields {
	network, kubernetes := r.Infrastructure.Networking, r.Cluster.Kubernetes
	if cloud.Networking.VLAN.MTU != 0 {
		r.note("cloud.openstack.networking.vlan.mtu has no effect: the module uses the VLAN's network as it is")
	}
	if network.Security.DenyAll {
		r.note("networking.security.deny_all has no effect: list who may reach the API in k8s_api_port_acl")
	}
	return fields{
		"network_id":                 cloud.NetworkID,
		"subnet_id":                  cloud.SubnetID,
		"vlan_id":                    r.VLANID(),
		"floatingip_pool":            orEmpty(cloud.FloatingIPPool),
		"router_external_network_id": orEmpty(cmp.Or(cloud.RouterExternalNetworkID, cloud.FloatingNetworkID)),
		"subnet_nodes":               network.SubnetNodes,
		"subnet_pods":                kubernetes.SubnetPods,
		"subnet_services":            kubernetes.SubnetServices,
		"allocation_pool_start":      network.AllocationPoolStart,
		"allocation_pool_end":        network.AllocationPoolEnd,
		"dns_nameservers":            network.DNSNameservers,
		"ntp_servers":                network.NTPServers,
		"dns_zone_name":              cmp.Or(cloud.DNSZoneName, network.DNSZoneName),
		"use_designate":              cloud.UseDesignate || network.UseDesignate,
		"use_octavia":                cloud.UseOctavia,
		"loadbalancer_provider":      octaviaProvider(r.Config),
		"vrrp_enabled":               network.VRRPEnabled,
		"vrrp_ip":                    orEmpty(network.VRRPIP),
		"k8s_api_port":               kubernetes.APIPort,
		"k8s_api_port_acl":           r.APIAllowedFrom(),
	}
}

func octaviaProvider(cfg *cluster.Config) string {
	if cfg.Infrastructure.Networking.LoadBalancerProvider == "ovn" {
		return "ovn"
	}
	return "amphora"
}

func (r *renderer) openStackServers(cloud *cluster.OpenStack) fields {
	infrastructure := r.Infrastructure
	compute, storage := infrastructure.Compute, infrastructure.Storage
	if suffix := infrastructure.NodeNaming.Suffix; suffix != "" && suffix != r.Meta.Region {
		r.note("infrastructure.node_naming.suffix has no effect: the module ends a machine's name with its number")
	}
	size := func(count int, flavor string) fields { return fields{"count": count, "flavor": orEmpty(flavor)} }
	worker := cluster.Volume{
		Size: storage.WorkerVolumeSize, Type: storage.WorkerVolumeType, DestinationType: storage.WorkerVolumeDestinationType,
		SourceType: storage.WorkerVolumeSourceType, DeleteOnTermination: storage.WorkerVolumeDeleteOnTermination,
	}
	master := cluster.Volume{
		Size: storage.MasterVolumeSize, Type: storage.MasterVolumeType, DestinationType: storage.MasterVolumeDestinationType,
		SourceType: storage.MasterVolumeSourceType, DeleteOnTermination: storage.MasterVolumeDeleteOnTermination,
	}
	var devices []any
	for _, device := range storage.AdditionalBlockDevices {
		volume := cluster.Volume{Size: device.Size, Type: device.Type, DeleteOnTermination: device.DeleteOnTermination}
		devices = append(devices, merge(blockDevice(len(devices), volume), fields{"label": device.Name, "mountpoint": orEmpty(device.MountPath)}))
	}
	return merge(merge(bootVolume("master", master), bootVolume("worker", worker)), fields{
		"naming_prefix":                          r.MachinePrefix(),
		"node_master":                            masterStem,
		"node_worker":                            workerStem,
		"node_worker_windows":                    windowsStem,
		"availability_zone":                      cloud.Zone(),
		"image_id":                               cloud.ImageID,
		"image_name":                             cloud.ImageName,
		"image_id_windows":                       cloud.ImageIDWindows,
		"ub_version":                             infrastructure.OSVersion,
		"ssh_user":                               infrastructure.SSH.Username,
		"ssh_authorized_keys":                    list(infrastructure.SSH.AuthorizedKeys, func(key string) any { return key }),
		"disable_bastion":                        !infrastructure.Bastion.Enabled,
		"flavor_bastion":                         orEmpty(cmp.Or(infrastructure.Bastion.Flavor, compute.FlavorBastion)),
		"bastion_image_id":                       infrastructure.Bastion.Image,
		"size_master":                            size(compute.MasterCount, compute.FlavorMaster),
		"size_worker":                            size(compute.WorkerCount, compute.FlavorWorker),
		"size_worker_windows":                    size(compute.WorkerCountWindows, compute.FlavorWorkerWindows),
		"wn_server_group_affinity":               infrastructure.ServerGroupAffinity,
		"additional_block_devices_worker":        given(devices),
		"additional_server_pools_worker":         each(compute.Pools, func(p cluster.Pool) any { return pool(p, cloud.ImageID, worker) }),
		"additional_server_pools_worker_windows": each(compute.WindowsPools, func(p cluster.Pool) any { return pool(p, cloud.ImageIDWindows, worker) }),
	})
}

func bootVolume(role string, volume cluster.Volume) fields {
	if volume.Size == 0 {
		return nil
	}
	prefix := role + "_node_bfv_"
	return fields{
		prefix + "volume_size": volume.Size, prefix + "volume_type": volume.Type, prefix + "destination_type": volume.DestinationType,
		prefix + "source_type": volume.SourceType, prefix + "delete_on_termination": volume.DeleteOnTermination,
	}
}

func blockDevice(index int, volume cluster.Volume) fields {
	return fields{
		"boot_index": index + 1, "volume_size": volume.Size, "volume_type": orEmpty(volume.Type), "source_type": cmp.Or(volume.SourceType, "blank"),
		"destination_type": cmp.Or(volume.DestinationType, "volume"), "delete_on_termination": volume.DeleteOnTermination,
	}
}

func pool(p cluster.Pool, image string, boot cluster.Volume) fields {
	if own := p.BootVolume; own != nil {
		boot = cluster.Volume{
			Size: own.Size, Type: cmp.Or(own.Type, boot.Type), DestinationType: cmp.Or(own.DestinationType, boot.DestinationType),
			SourceType: cmp.Or(own.SourceType, boot.SourceType), DeleteOnTermination: own.DeleteOnTermination,
		}
	}
	var devices []any
	for index, volume := range p.AdditionalVolumes {
		devices = append(devices, blockDevice(index, volume))
	}
	return merge(bootVolume("worker", boot), fields{
		"name": p.Name, "node_worker": p.Name, "worker_count": p.Count, "flavor_worker": p.Flavor, "image_id": orEmpty(cmp.Or(p.Image, image)),
		"server_group_affinity": p.ServerGroupAffinity, "additional_block_devices_worker": given(devices),
	})
}

// The module names a machine after its cluster, one of these or its pool, and its number.
const masterStem, workerStem, windowsStem = "cp", "wn", "win"

func (r *renderer) openStackHosts() (hosts []host) {
	add := func(group, stem string, count int, pool cluster.Pool) {
		prefix := r.MachinePrefix()
		if group == windowsGroup {
			prefix = prefix[:min(len(prefix), 8)]
		}
		for number := range count {
			hosts = append(hosts, host{name: prefix + stem + strconv.Itoa(number), group: group, pool: pool})
		}
	}
	compute := r.Infrastructure.Compute
	if total := countMachines(compute); total > maxMachines {
		r.fail("the cluster has %d machines, and Kubernetes supports %d", total, maxMachines)
		return nil
	}
	add(mastersGroup, masterStem, compute.MasterCount, cluster.Pool{})
	add(workersGroup, workerStem, compute.WorkerCount, cluster.Pool{})
	add(windowsGroup, windowsStem, compute.WorkerCountWindows, cluster.Pool{})
	for _, p := range compute.Pools {
		add(workersGroup, p.Name, p.Count, p)
	}
	for _, p := range compute.WindowsPools {
		add(windowsGroup, p.Name, p.Count, p)
	}
	return hosts
}

const maxMachines = 5000

func countMachines(compute cluster.Compute) (total int) {
	counts := []int{compute.MasterCount, compute.WorkerCount, compute.WorkerCountWindows}
	for _, p := range compute.AllPools() {
		counts = append(counts, p.Count)
	}
	for _, count := range counts {
		total += min(count, 1<<30)
	}
	return total
}
