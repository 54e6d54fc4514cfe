package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/vmware/govmomi/find"
	"github.com/vmware/govmomi/session"
	"github.com/vmware/govmomi/view"
	"github.com/vmware/govmomi/vim25"
	"github.com/vmware/govmomi/vim25/mo"
	"github.com/vmware/govmomi/vim25/soap"
	"github.com/vmware/govmomi/vim25/types"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/drift"
)

// vSphere is a session with vCenter.
type vSphere struct {
	config *cluster.Config
	client *vim25.Client
}

func connectVSphere(ctx context.Context, config *cluster.Config) (Cloud, error) {
	if config.Infrastructure.Cloud.VMware == nil {
		return nil, &FieldError{cluster.PathVMware + "vcenter_server", errors.New("is required")}
	}
	login, host := config.Secrets.VSphereCSI, config.Infrastructure.Cloud.VMware.VCenterServer
	if _, _, err := net.SplitHostPort(host); err != nil {
		host = net.JoinHostPort(host, cmp.Or(login.Port, "443"))
	}
	transport := soap.NewClient(&url.URL{Scheme: "https", Host: host, Path: vim25.Path}, login.InsecureFlag == "true" || login.InsecureFlag == "1")
	transport.Timeout = anyAnswer
	first, cancel := context.WithTimeout(ctx, firstAnswer)
	defer cancel()
	client, err := vim25.NewClient(first, transport)
	if err != nil {
		return nil, &FieldError{cluster.PathVMware + "vcenter_server", fmt.Errorf("vCenter does not answer: %w", err)}
	}
	if err := session.NewManager(client).Login(ctx, url.UserPassword(login.Username, string(login.Password))); err != nil {
		return nil, &FieldError{"secrets.vsphere_csi.password", fmt.Errorf("vCenter refused the login: %w", err)}
	}
	return &vSphere{config: config, client: client}, nil
}

// Close logs out, as vCenter limits its sessions. One that is left over expires.
func (v *vSphere) Close(ctx context.Context) { _ = session.NewManager(v.client).Logout(ctx) }

// retrieve reads some properties of all objects of a type in the file's datacenter, or of all datacenters.
func (v *vSphere) retrieve(ctx context.Context, kind string, properties []string, into any) error {
	root := v.client.ServiceContent.RootFolder
	if kind != "Datacenter" {
		datacenter, err := find.NewFinder(v.client).Datacenter(ctx, v.config.Infrastructure.Cloud.VMware.Datacenter)
		if err != nil {
			return err
		}
		root = datacenter.Reference()
	}
	container, err := view.NewManager(v.client).CreateContainerView(ctx, root, []string{kind}, true)
	if err != nil {
		return err
	}
	return errors.Join(container.Retrieve(ctx, []string{kind}, properties, into), container.Destroy(ctx))
}

var vSphereTypes = map[Kind]string{Datacenter: "Datacenter", ComputeCluster: "ComputeResource", Datastore: "Datastore", Network: "Network", Folder: "Folder"}

// Offer lists the datacenters, or what the file's datacenter holds.
func (v *vSphere) Offer(ctx context.Context, kind Kind) (items []Item, err error) {
	if kind == Machine || kind == Template {
		machines, err := v.machines(ctx)
		for _, vm := range machines {
			if vm.Summary.Config.Template == (kind == Template) {
				items = append(items, Item{ID: vm.Self.Value, Name: vm.Name})
			}
		}
		return sorted(items), err
	}
	var objects []types.ObjectContent
	err = v.retrieve(ctx, vSphereTypes[kind], []string{"name"}, &objects)
	for _, object := range objects {
		for _, property := range object.PropSet {
			items = append(items, Item{ID: object.Obj.Value, Name: fmt.Sprint(property.Val)})
		}
	}
	return sorted(items), err
}

func sorted(items []Item) []Item {
	slices.SortFunc(items, func(a, b Item) int { return strings.Compare(a.Name, b.Name) })
	return items
}

func (v *vSphere) machines(ctx context.Context) (all []mo.VirtualMachine, err error) {
	err = v.retrieve(ctx, "VirtualMachine", []string{"name", "parent", "network", "datastore", "summary.config", "runtime.powerState", "guest.net"}, &all)
	return all, err
}

// wants goes by the last part of an inventory path.
func (v *vSphere) wants() []want {
	settings := v.config.Infrastructure.Cloud.VMware
	wants := []want{
		{path: cluster.PathVMware + "datacenter", value: leaf(settings.Datacenter), kind: Datacenter},
		{path: cluster.PathVMware + "cluster", value: leaf(settings.Cluster), kind: ComputeCluster},
		{path: cluster.PathVMware + "datastore", value: leaf(settings.Datastore), kind: Datastore},
		{path: cluster.PathVMware + "network", value: leaf(settings.Network), kind: Network},
		{path: cluster.PathVMware + "folder", value: leaf(settings.Folder), kind: Folder},
		{path: cluster.PathVMware + "template", value: leaf(settings.Template), kind: Template},
	}
	for _, machine := range v.config.Machines() {
		wants = append(wants, want{path: machine.Path + ".name", value: machine.Name, kind: Machine})
	}
	return wants
}

func leaf(name string) string {
	if name == "" {
		return ""
	}
	return path.Base(name)
}

// Inventory lists the datacenter's machines. Those in the file's folder count as the cluster's.
func (v *vSphere) Inventory(ctx context.Context) (found []drift.Resource, err error) {
	names := map[string]string{}
	for _, kind := range []Kind{Network, Datastore, Folder} {
		items, err := v.Offer(ctx, kind)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			names[item.ID] = item.Name
		}
	}
	list := func(references []types.ManagedObjectReference) string {
		var all []string
		for _, reference := range references {
			all = append(all, names[reference.Value])
		}
		return drift.List(all)
	}

	machines, err := v.machines(ctx)
	folder := leaf(v.config.Infrastructure.Cloud.VMware.Folder)
	for _, vm := range machines {
		if vm.Summary.Config.Template {
			continue
		}
		resource := drift.Resource{Type: drift.Server, ID: vm.Self.Value, Name: vm.Name, Fields: fields{
			drift.Status: string(vm.Runtime.PowerState), drift.Networks: list(vm.Network), drift.Datastore: list(vm.Datastore),
		}}
		resource.Ours = folder != "" && vm.Parent != nil && names[vm.Parent.Value] == folder
		if vm.Runtime.PowerState == types.VirtualMachinePowerStatePoweredOn {
			resource.Fields[drift.Status] = drift.Active
		}
		if addresses := guestAddresses(vm.Guest); len(addresses) > 0 {
			resource.Fields[drift.Address] = drift.List(addresses)
		}
		found = append(found, resource)
	}
	return found, err
}

// guestAddresses is empty unless VMware Tools run in the machine.
func guestAddresses(guest *types.GuestInfo) (all []string) {
	if guest != nil {
		for _, card := range guest.Net {
			all = append(all, card.IpAddress...)
		}
	}
	return all
}
