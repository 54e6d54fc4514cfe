package drift

import (
	"cmp"
	"fmt"
	"net/netip"
	"path"
	"strconv"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// The statuses of a running server and of an attached volume.
const (
	Active = "ACTIVE"
	InUse  = "in-use"
)

// APIAddress names the floating IP of the Kubernetes API, after the cluster's prefix.
const APIAddress = "api"

// BootVolume names the volume that a server boots from, which has no name of its own.
func BootVolume(server string) string { return "boot volume of " + server }

// Ingress words a security group's rule. Ports of 0 and an empty protocol stand for all.
func Ingress(protocol string, fromPort, toPort int, source string) string {
	protocol = cmp.Or(map[string]string{"6": "tcp", "17": "udp", "112": "vrrp", "51": "ah", "": "any"}[protocol], protocol)
	if parsed, err := netip.ParsePrefix(source); err == nil {
		source = parsed.Masked().String()
	}
	switch {
	case fromPort != toPort:
		protocol += fmt.Sprintf(" %d-%d", fromPort, toPort)
	case fromPort != 0:
		protocol += " " + strconv.Itoa(fromPort)
	}
	return protocol + " from " + source
}

// Group words a security group as the source of a rule.
func Group(name, etherType string) string { return name + " (" + etherType + ")" }

// The sources that stand for everywhere.
const (
	AnyIPv4 = "0.0.0.0/0"
	AnyIPv6 = "::/0"
)

func expect(config *cluster.Config) (all []expectation) {
	vmware := config.Infrastructure.Cloud.VMware
	for _, machine := range config.Machines() {
		server := expectation{Resource: Resource{Type: Server, Name: machine.Name, Fields: map[Field]string{
			Status: Active, Flavor: machine.Flavor, Image: machine.Image, Address: machine.Address,
		}}}
		if machine.Role != cluster.RoleControlPlane {
			server.ifMissing = Warning
		}
		if vmware != nil {
			server.Fields[Networks], server.Fields[Datastore] = path.Base(vmware.Network), path.Base(vmware.Datastore)
		} else if cloud := config.Infrastructure.Cloud.OpenStack; cloud != nil {
			server.Fields[Networks] = cmp.Or(cloud.NetworkID, config.MachinePrefix()+"k8s")
		}
		all = append(all, server)
		if machine.BootVolume > 0 {
			all = append(all, expectation{partOf: machine.Name, Resource: Resource{Type: Volume, Name: BootVolume(machine.Name), Fields: map[Field]string{
				Status: InUse, Size: strconv.Itoa(machine.BootVolume),
			}}})
		}
	}
	if config.Infrastructure.Provider == cluster.ProviderOpenStack {
		all = append(append(all, expectNetwork(config)...), expectGroups(config)...)
	}
	return all
}

// expectNetwork and expectGroups follow the base repository's module openstack-nova.
func expectNetwork(config *cluster.Config) []expectation {
	prefix, cloud, network := config.MachinePrefix(), config.Infrastructure.Cloud.OpenStack, config.Infrastructure.Networking
	all := []expectation{{Resource: Resource{Type: Subnet, Name: prefix + "k8s", ID: cloud.SubnetID, Fields: map[Field]string{CIDR: network.SubnetNodes}}}}
	if cloud.NetworkID != "" {
		all = append(all, expectation{Resource: Resource{Type: Network, Name: cloud.NetworkID, ID: cloud.NetworkID}})
	}
	onVLAN := config.VLANID() != ""
	if !onVLAN {
		all = append(all, expectation{Resource: Resource{Type: Network, Name: prefix + "k8s"}})
	}
	if network.UseOctavia {
		var members []string
		for _, machine := range config.Machines() {
			if machine.Role == cluster.RoleControlPlane {
				members = append(members, fmt.Sprintf("%s:%d", machine.Name, config.Cluster.Kubernetes.APIPort))
			}
		}
		all = append(all, expectation{Resource: Resource{Type: LoadBalancer, Name: prefix + "k8s", Fields: map[Field]string{
			VIP: network.VRRPIP, Listeners: "TCP 443", Members: List(members),
		}}})
	}
	if cloud.FloatingIPPool == "" {
		return all
	}
	all = append(all, expectation{Resource: Resource{Type: FloatingIP, Name: prefix + APIAddress, Fields: map[Field]string{Address: config.Infrastructure.K8sAPIIP}}})
	if config.Infrastructure.Bastion.Enabled && !onVLAN {
		all = append(all, expectation{partOf: prefix + "bastion", Resource: Resource{Type: FloatingIP, Name: prefix + "bastion", Fields: map[Field]string{Status: Active}}})
	}
	return all
}

func expectGroups(config *cluster.Config) (all []expectation) {
	prefix, infra, kubernetes := config.MachinePrefix(), config.Infrastructure, config.Cluster.Kubernetes
	from := func(source string) string { return Ingress("", 0, 0, source) }
	ssh := []string{Ingress("tcp", 22, 22, AnyIPv4), Ingress("tcp", 22, 22, AnyIPv6)}
	controlPlane := []string{
		from(Group(prefix+"controlplane", "IPv4")), from(Group(prefix+"controlplane", "IPv6")), from(Group(prefix+"worker", "IPv4")),
		from(kubernetes.SubnetPods), from(kubernetes.SubnetServices), from(infra.Networking.SubnetNodes),
	}
	master := []string{Ingress("vrrp", 0, 0, AnyIPv4), Ingress("vrrp", 0, 0, AnyIPv6), Ingress("ah", 0, 0, AnyIPv4), Ingress("ah", 0, 0, AnyIPv6)}
	worker := []string{from(AnyIPv4), from(AnyIPv6)}
	for _, source := range config.APIAllowedFrom() {
		master = append(master, Ingress("tcp", kubernetes.APIPort, kubernetes.APIPort, source))
	}

	module := infra.Cloud.OpenStack.Modules["openstack_nova"]
	add := func(name string, rules []string) {
		group := expectation{Resource: Resource{Type: SecurityGroup, Name: prefix + name, Rules: map[string]string{}}}
		// Inputs of its own may make the module add rules.
		group.prunable = len(module.Config) == 0 && (module.Source == "" || strings.Contains(module.Source, "opencenter-cloud/openCenter-gitops-base"))
		for _, rule := range rules {
			group.Rules[rule] = ""
		}
		all = append(all, group)
	}
	if infra.Bastion.Enabled {
		add("bastion", ssh)
	} else {
		master = append(master, ssh...)
	}
	if windows := prefix + "worker-windows"; infra.Compute.WorkerCountWindows > 0 || len(infra.Compute.WindowsPools) > 0 {
		all = append(all, expectation{Resource: Resource{Type: SecurityGroup, Name: windows}})
		controlPlane = append(controlPlane, from(Group(windows, "IPv4")))
		worker = append(worker, from(Group(windows, "IPv4")), from(Group(windows, "IPv6")))
	}
	add("controlplane", controlPlane)
	add("master", master)
	add("worker", worker)
	return all
}
