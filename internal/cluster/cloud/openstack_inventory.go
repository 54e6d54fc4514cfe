package cloud

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack"
	"github.com/gophercloud/gophercloud/v2/openstack/blockstorage/v3/volumes"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servers"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/listeners"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/loadbalancers"
	"github.com/gophercloud/gophercloud/v2/openstack/loadbalancer/v2/pools"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/layer3/floatingips"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/security/groups"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/security/rules"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/ports"

	"github.com/windlass-dev/windlass/internal/rules/cluster/drift"
)

// survey is one pass over a project. Its later steps use what the earlier ones found.
type survey struct {
	*OpenStack
	prefix string
	found  []drift.Resource
	ports  []ports.Port
	// names maps the ids of flavors, networks, servers and groups to their names.
	names map[string]string
	// floating maps the ids of the ports that should have a floating IP to that IP's name.
	floating map[string]string
}

// Inventory lists the project's resources.
func (o *OpenStack) Inventory(ctx context.Context) ([]drift.Resource, error) {
	s := survey{OpenStack: o, prefix: o.config.MachinePrefix(), names: map[string]string{}, floating: map[string]string{}}
	for _, step := range []func(context.Context) error{s.offers, s.servers, s.volumes, s.groups, s.balancers, s.floatingIPs} {
		if err := step(ctx); err != nil {
			return nil, fmt.Errorf("listing the project's resources: %w", err)
		}
	}
	return s.found, nil
}

type fields = map[drift.Field]string

func (s *survey) offers(ctx context.Context) (err error) {
	for _, kind := range []Kind{Flavor, Network, Subnet} {
		items, err := s.Offer(ctx, kind)
		if err != nil {
			return err
		}
		for _, item := range items {
			if s.names[item.ID] = item.Name; kind != Flavor {
				s.found = append(s.found, drift.Resource{Type: drift.Type(kind), ID: item.ID, Name: item.Name, Fields: fields{drift.CIDR: item.Detail}})
			}
		}
	}
	s.ports, err = all(ctx, ports.List(s.network, nil), ports.ExtractPorts)
	return err
}

func (s *survey) servers(ctx context.Context) error {
	found, err := all(ctx, servers.List(s.compute, nil), servers.ExtractServers)
	given := s.config.Infrastructure.Cloud.OpenStack.NetworkID
	for _, server := range found {
		s.names[server.ID] = server.Name
		var on []string
		for _, port := range s.ports {
			if port.DeviceID == server.ID && port.NetworkID == given {
				on = append(on, given)
			} else if port.DeviceID == server.ID {
				on = append(on, cmp.Or(s.names[port.NetworkID], port.NetworkID))
			}
		}
		flavor, _ := server.Flavor["id"].(string)
		resource := drift.Resource{Type: drift.Server, ID: server.ID, Name: server.Name, Ours: slices.Contains(on, s.prefix+"k8s"), Fields: fields{
			drift.Status: server.Status, drift.Flavor: cmp.Or(s.names[flavor], flavor), drift.Networks: drift.List(on),
		}}
		if image, ok := server.Image["id"].(string); ok {
			resource.Fields[drift.Image] = image
		}
		s.found = append(s.found, resource)
	}
	return err
}

// volumes also gives each server that boots from one its image, which Nova does not report.
func (s *survey) volumes(ctx context.Context) error {
	cinder, err := s.client(openstack.NewBlockStorageV3)
	if err != nil {
		return s.unless(err, "block-storage", "volumev3")
	}
	found, err := all(ctx, volumes.List(cinder, nil), volumes.ExtractVolumes)
	for _, volume := range found {
		resource := drift.Resource{Type: drift.Volume, ID: volume.ID, Name: volume.Name, Fields: fields{drift.Status: volume.Status, drift.Size: strconv.Itoa(volume.Size)}}
		if volume.Bootable == "true" && len(volume.Attachments) > 0 {
			owner := volume.Attachments[0].ServerID
			resource.Name = drift.BootVolume(s.names[owner])
			if i := slices.IndexFunc(s.found, func(r drift.Resource) bool { return r.ID == owner }); i >= 0 && volume.VolumeImageMetadata["image_id"] != "" {
				s.found[i].Fields[drift.Image] = volume.VolumeImageMetadata["image_id"]
			}
		}
		s.found = append(s.found, resource)
	}
	return err
}

// unless drops the error of finding a service that the region does not have.
func (s *survey) unless(err error, types ...string) error {
	if slices.ContainsFunc(s.services, func(service Item) bool { return slices.Contains(types, service.Name) }) {
		return err
	}
	return nil
}

func (s *survey) groups(ctx context.Context) error {
	found, err := all(ctx, groups.List(s.network, groups.ListOpts{ProjectID: s.project.ID}), groups.ExtractGroups)
	for _, group := range found {
		s.names[group.ID] = group.Name
	}
	for _, group := range found {
		resource := drift.Resource{Type: drift.SecurityGroup, ID: group.ID, Name: group.Name, Rules: map[string]string{}}
		for _, rule := range group.Rules {
			source := cmp.Or(rule.RemoteIPPrefix, rule.RemoteAddressGroupID, map[string]string{"IPv4": drift.AnyIPv4, "IPv6": drift.AnyIPv6}[rule.EtherType])
			if rule.RemoteGroupID != "" {
				source = drift.Group(cmp.Or(s.names[rule.RemoteGroupID], rule.RemoteGroupID), rule.EtherType)
			}
			if rule.Direction == string(rules.DirIngress) {
				resource.Rules[drift.Ingress(rule.Protocol, rule.PortRangeMin, rule.PortRangeMax, source)] = rule.ID
			}
		}
		s.found = append(s.found, resource)
	}
	return err
}

func (s *survey) balancers(ctx context.Context) error {
	octavia, err := s.client(openstack.NewLoadBalancerV2)
	if err != nil {
		return s.unless(err, "load-balancer")
	}
	found, err := all(ctx, loadbalancers.List(octavia, nil), loadbalancers.ExtractLoadBalancers)
	for _, balancer := range found {
		resource := drift.Resource{Type: drift.LoadBalancer, ID: balancer.ID, Name: balancer.Name}
		if balancer.Name == s.prefix+"k8s" {
			s.floating[balancer.VipPortID] = s.prefix + drift.APIAddress
			if resource.Fields, err = s.describe(ctx, octavia, balancer); err != nil {
				return err
			}
		}
		s.found = append(s.found, resource)
	}
	return err
}

func (s *survey) describe(ctx context.Context, octavia *gophercloud.ServiceClient, balancer loadbalancers.LoadBalancer) (fields, error) {
	found, err := all(ctx, listeners.List(octavia, listeners.ListOpts{LoadbalancerID: balancer.ID}), listeners.ExtractListeners)
	var listening, behind []string
	for _, listener := range found {
		if listening = append(listening, fmt.Sprintf("%s %d", listener.Protocol, listener.ProtocolPort)); listener.DefaultPoolID == "" {
			continue
		}
		members, err := all(ctx, pools.ListMembers(octavia, listener.DefaultPoolID, nil), pools.ExtractMembers)
		if err != nil {
			return nil, err
		}
		for _, member := range members {
			behind = append(behind, fmt.Sprintf("%s:%d", s.serverAt(member), member.ProtocolPort))
		}
	}
	return fields{drift.VIP: balancer.VipAddress, drift.Listeners: drift.List(listening), drift.Members: drift.List(behind)}, err
}

// serverAt names the server that has a member's address. Other clusters use the same addresses in their own subnets.
func (s *survey) serverAt(member pools.Member) string {
	for _, port := range s.ports {
		if slices.Contains(port.FixedIPs, ports.IP{SubnetID: member.SubnetID, IPAddress: member.Address}) {
			return cmp.Or(s.names[port.DeviceID], member.Address)
		}
	}
	return member.Address
}

// floatingIPs finds the cluster's by the ports that they are attached to, as they have no names.
func (s *survey) floatingIPs(ctx context.Context) error {
	for _, port := range s.ports {
		if port.Name == s.prefix+"vrrp" {
			s.floating[port.ID] = s.prefix + drift.APIAddress
		} else if s.names[port.DeviceID] == s.prefix+"bastion" {
			s.floating[port.ID] = s.prefix + "bastion"
		}
	}
	found, err := all(ctx, floatingips.List(s.network, nil), floatingips.ExtractFloatingIPs)
	for _, ip := range found {
		if name := s.floating[ip.PortID]; name != "" {
			s.found = append(s.found, drift.Resource{Type: drift.FloatingIP, ID: ip.ID, Name: name, Fields: fields{drift.Address: ip.FloatingIP, drift.Status: ip.Status}})
		}
	}
	return err
}

// DeleteRule removes a security group's rule, if it is still there.
func (o *OpenStack) DeleteRule(ctx context.Context, id string) error {
	if err := rules.Delete(ctx, o.network, id).ExtractErr(); !gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
		return err
	}
	return nil
}
