package commands

import (
	"crypto/tls"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vmware/govmomi"
	"github.com/vmware/govmomi/find"
	"github.com/vmware/govmomi/object"
	"github.com/vmware/govmomi/simulator"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/drift"
)

func TestVCenterIsConfiguredValidatedAndWatched(t *testing.T) {
	model := simulator.VPX()
	require.NoError(t, model.Create())
	defer model.Remove()
	model.Service.TLS = new(tls.Config)
	model.Service.Listen = &url.URL{Host: "127.0.0.1:0", User: url.UserPassword("admin", "the-secret")}
	vCenter := model.Service.NewServer()
	defer vCenter.Close()
	client, err := govmomi.NewClient(t.Context(), vCenter.URL, true)
	require.NoError(t, err)
	powerOff := func(name string) *object.VirtualMachine {
		vm, err := find.NewFinder(client.Client).VirtualMachine(t.Context(), name)
		require.NoError(t, err)
		task, err := vm.PowerOff(t.Context())
		require.NoError(t, err)
		require.NoError(t, task.Wait(t.Context()))
		return vm
	}
	require.NoError(t, powerOff("DC0_C0_RP0_VM1").MarkAsTemplate(t.Context()))

	const at, compute = cluster.PathVMware, cluster.PathCompute
	d := newDesk(t)
	d.ok("init", "acme/lab", "--type", "vsphere", pathAuthorizedKeys+"=ssh-ed25519 AAAA", gitServer(t), cluster.PathGitOps+"auth.token.token=${env:GIT_TOKEN}",
		compute+"master_count=1", compute+"master_nodes=[{name: DC0_H0_VM0, access_ip_v4: 10.2.128.11}]",
		compute+"worker_count=1", compute+"worker_nodes=[{name: DC0_H0_VM1, access_ip_v4: 10.2.128.12}]")
	d.ok("use", "lab")
	d.typed = vCenter.URL.Host + "\nadmin\nthe-secret\ntrue\n\n\nDC0_DVPG0\n" + strings.Repeat("\n", 8)
	d.ok("configure")
	assert.Equal(t, &cluster.VMware{VCenterServer: vCenter.URL.Host, Datacenter: "DC0", Datastore: "LocalDS_0", Network: "DC0_DVPG0", Template: "DC0_C0_RP0_VM1"},
		d.config().Infrastructure.Cloud.VMware)

	assert.Empty(t, d.onlineErrors(at+"cluster=DC0_C0", at+"folder=/DC0/vm"))
	assert.Equal(t, map[string]string{
		at + "datastore": "the cloud has no datastore slow", at + "template": "the cloud has no template DC0_H0_VM0",
		compute + "worker_nodes[0].name": "the cloud has no machine gone",
	}, d.onlineErrors(at+"datastore=slow", at+"template=DC0_H0_VM0", compute+"worker_nodes[0].name=gone"))
	assert.Equal(t, map[string]string{at + "datacenter": "the cloud has no datacenter DC1"}, d.onlineErrors(at+"datacenter=DC1"))
	assert.Contains(t, d.onlineErrors("secrets.vsphere_csi.password=wrong")["secrets.vsphere_csi.password"], "refused the login")
	assert.Contains(t, d.onlineErrors("secrets.vsphere_csi.insecure_flag=false")[at+"vcenter_server"], "certificate")

	assert.Empty(t, d.drifts())
	powerOff("DC0_H0_VM0")
	d.ok("set", at+"folder=vm", compute+"worker_nodes[0].name=gone", at+"network=VM Network")
	assert.Equal(t, map[string]drift.Severity{
		"server DC0_H0_VM0 has status poweredOff, not ACTIVE":      drift.Critical,
		"server DC0_H0_VM0 has networks DC0_DVPG0, not VM Network": drift.Warning,
		"server gone is missing":                                   drift.Warning,
		"server DC0_H0_VM1 is not in the cluster file":             drift.Warning,
		"server DC0_C0_RP0_VM0 is not in the cluster file":         drift.Warning,
	}, d.drifts())
}
