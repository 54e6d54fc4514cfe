package cluster

import (
	"cmp"
	"slices"
	"strconv"
)

// Role is what a machine is for.
type Role string

// The roles.
const (
	RoleBastion      Role = "bastion"
	RoleControlPlane Role = "control plane"
	RoleWorker       Role = "worker"
)

// Machine is one that the file implies.
type Machine struct {
	Name string
	Role Role
	// Path and Address are those of a machine that the file lists. The other fields describe one to be made.
	Path, Address      string
	Flavor, FlavorPath string
	Image, ImagePath   string
	// BootVolume is in GB, and 0 for a local disk.
	BootVolume int
}

// MachinePrefix starts the name of everything that OpenTofu makes for the cluster.
func (c *Config) MachinePrefix() string {
	return cmp.Or(c.Infrastructure.NodeNaming.Prefix, c.Cluster.ClusterName) + "-"
}

// APIAllowedFrom returns the ranges that may reach the API on OpenStack. The open default of one list does not undo the other.
func (c *Config) APIAllowedFrom() []string {
	everyone := []string{"0.0.0.0/0"}
	for _, ranges := range [][]string{c.Infrastructure.Cloud.OpenStack.Networking.K8sAPIPortACL, c.Infrastructure.Networking.Security.AllowedCIDRs} {
		if len(ranges) > 0 && !slices.Equal(ranges, everyone) {
			return ranges
		}
	}
	return everyone
}

// VLANID returns the VLAN of the machines on OpenStack, if they are on one.
func (c *Config) VLANID() string {
	id := c.Infrastructure.Cloud.OpenStack.Networking.VLAN.ID
	if vlan := c.Infrastructure.Networking.VLAN; id == "" && vlan.Enabled {
		return strconv.Itoa(vlan.ID)
	}
	return id
}

// Machines lists the cluster's machines. On OpenStack they have the names that the base repository's module gives them.
func (c *Config) Machines() (all []Machine) {
	compute, cloud := c.Infrastructure.Compute, c.Infrastructure.Cloud.OpenStack
	if c.Infrastructure.Provider != ProviderOpenStack || cloud == nil {
		role := RoleControlPlane
		for _, list := range compute.nodeLists() {
			for i, node := range list.nodes {
				all = append(all, Machine{Name: node.Name, Role: role, Path: Index(list.path, i), Address: node.AccessIPv4})
			}
			role = RoleWorker
		}
		return all
	}

	linux, storage := c.MachinePrefix(), c.Infrastructure.Storage
	windows := linux[:min(len(linux), 8)] // Windows allows 15 characters.
	add := func(stem string, count int, like Machine) {
		for i := range count {
			like.Name = stem + strconv.Itoa(i)
			all = append(all, like)
		}
	}
	sized := func(m Machine, flavorPath, flavor string) Machine {
		m.FlavorPath, m.Flavor = flavorPath, flavor
		return m
	}
	worker := Machine{Role: RoleWorker, BootVolume: volumeSize(storage.WorkerVolumeDestinationType, storage.WorkerVolumeSize)}.from(PathOpenStack+"image_id", cloud.ImageID)
	windowsWorker := worker
	windowsWorker.ImagePath, windowsWorker.Image = PathOpenStack+"image_id_windows", cloud.ImageIDWindows
	master := sized(worker, PathCompute+"flavor_master", compute.FlavorMaster)
	master.Role, master.BootVolume = RoleControlPlane, volumeSize(storage.MasterVolumeDestinationType, storage.MasterVolumeSize)

	if given := c.Infrastructure.Bastion; given.Enabled {
		bastion := sized(worker, PathInfrastructure+"bastion.flavor", cmp.Or(given.Flavor, compute.FlavorBastion))
		bastion.Name, bastion.Role, bastion.BootVolume = linux+"bastion", RoleBastion, 0
		all = append(all, bastion.from(PathInfrastructure+"bastion.image", given.Image))
	}
	add(linux+"cp", compute.MasterCount, master)
	add(linux+"wn", compute.WorkerCount, sized(worker, PathCompute+"flavor_worker", compute.FlavorWorker))
	add(windows+"win", compute.WorkerCountWindows, sized(windowsWorker, PathCompute+"flavor_worker_windows", compute.FlavorWorkerWindows))
	for _, pool := range compute.AllPools() {
		stem, like := linux, worker
		if pool.Windows {
			stem, like = windows, windowsWorker
		}
		like = sized(like, pool.Path+".flavor", pool.Flavor).from(pool.Path+".image", pool.Image)
		if boot := pool.BootVolume; boot != nil {
			like.BootVolume = volumeSize(cmp.Or(boot.DestinationType, storage.WorkerVolumeDestinationType), boot.Size)
		}
		add(stem+pool.Name, pool.Count, like)
	}
	return all
}

// from gives the machine an image, unless that is empty.
func (m Machine) from(path, image string) Machine {
	if image != "" {
		m.ImagePath, m.Image = path, image
	}
	return m
}

// Zone returns the availability zone in which the machines are made.
func (o *OpenStack) Zone() string {
	return cmp.Or(append([]string{o.AvailabilityZone}, o.AvailabilityZones...)...)
}

func volumeSize(destination string, size int) int {
	if destination != "volume" {
		return 0
	}
	return size
}
