package cluster

import (
	"fmt"
	"strings"
)

// These providers' machines exist already, and the file lists them.
var (
	vmware    = provider{block: strings.TrimSuffix(PathVMware, "."), without: onlyToMake, ignores: makingMachines, check: checkVMware}
	bareMetal = provider{without: onlyToMake, ignores: makingMachines, check: checkBareMetal}

	onlyToMake = under(PathInfrastructure, "networking.allocation_pool_start", "networking.allocation_pool_end",
		"storage.worker_volume_size", "storage.worker_volume_type", "storage.worker_volume_source_type", "storage.worker_volume_destination_type")
)

type nodeList struct {
	path, countKey string
	count          int
	nodes          []Node
}

func (c Compute) nodeLists() []nodeList {
	return []nodeList{
		{PathCompute + "master_nodes", "master_count", c.MasterCount, c.MasterNodes},
		{PathCompute + "worker_nodes", "worker_count", c.WorkerCount, c.WorkerNodes},
		{PathCompute + "windows_nodes", "worker_count_windows", c.WorkerCountWindows, c.WindowsNodes},
	}
}

// checkNodes reports counts that differ from their lists with the given severity.
func checkNodes(c *Config, r *Report, miscount Severity) {
	seen := map[[2]string]string{}
	for _, list := range c.Infrastructure.Compute.nodeLists() {
		if list.count > 0 && len(list.nodes) == 0 {
			r.lack(list.path, fmt.Sprintf("is empty, and %s is %d", list.countKey, list.count), "list each machine with its name and access_ip_v4")
		} else if list.count != len(list.nodes) {
			r.add(miscount, PathCompute+list.countKey, 0, fmt.Sprintf("is %d, and the list has %d", list.count, len(list.nodes)), "the list is what counts")
		}
		for i, node := range list.nodes {
			for _, field := range [][2]string{{"name", node.Name}, {"access_ip_v4", node.AccessIPv4}} {
				if other, taken := seen[field]; taken {
					r.Fail(Join(Index(list.path, i), field[0]), "is also that of "+other, "")
				}
				seen[field] = Index(list.path, i)
			}
		}
	}
	for _, pool := range c.Infrastructure.Compute.AllPools() {
		r.Warn(pool.Path, "has no effect: this provider makes no machines", "list the machines in worker_nodes")
	}
}

func checkVMware(c *Config, r *Report) {
	checkNodes(c, r, Note)
	if !c.usesVSphereCSI() {
		r.Warn(PathServices+"vsphere-csi.enabled", "is off, so the cluster has no volumes", "turn it on")
	}
}

func (c *Config) usesVSphereCSI() bool {
	return c.Cluster.Kubernetes.StoragePlugin.VSphereCSI.Enabled || c.Services["vsphere-csi"].Enabled
}

func checkBareMetal(c *Config, r *Report) {
	checkNodes(c, r, Warning)
	if c.Infrastructure.Bastion.Enabled {
		r.Warn(PathInfrastructure+"bastion.enabled", "no bastion is made on bare metal", "give the address of one that exists, or turn it off")
	}
	if c.Cluster.Kubernetes.KubeVIPEnabled && c.Infrastructure.Networking.VIPInterface == "" {
		r.Warn(PathNetworking+"vip_interface", "is not set, so kube-vip has to guess the interface", "name it, such as eth0")
	}
}
