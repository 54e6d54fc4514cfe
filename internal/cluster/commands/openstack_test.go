package commands

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/drift"
)

// gitServer has the branch main, for whoever brings the token. It speaks Git's plain-file protocol.
func gitServer(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, token, _ := r.BasicAuth(); token != "the-token" {
			w.WriteHeader(http.StatusForbidden)
		} else if strings.HasSuffix(r.URL.Path, "/HEAD") {
			fmt.Fprintln(w, "ref: refs/heads/main")
		} else {
			fmt.Fprintln(w, strings.Repeat("1", 40)+"\trefs/heads/main")
		}
	}))
	t.Cleanup(server.Close)
	return cluster.PathGitOps + "repository.url=" + server.URL + "/clusters.git"
}

func onOpenStack(t *testing.T) (*desk, *fakeOpenStack) {
	cloud := newFakeOpenStack(t)
	return newDesk(t).withExample(cluster.PathOpenStack+"auth_url="+cloud.URL+"/v3", cluster.PathOpenStack+"ca="+cloud.ca(), gitServer(t)), cloud
}

func TestOnlineValidationAsksOpenStackAndGit(t *testing.T) {
	d, _ := onOpenStack(t)
	const at = cluster.PathOpenStack
	assert.Empty(t, d.onlineErrors())
	assert.Equal(t, map[string]string{
		at + "project_id":                        "the cloud has no project other",
		at + "subnet_id":                         "the cloud has no subnet nowhere",
		at + "floating_ip_pool":                  "the cloud has no external network shop-k8s",
		at + "availability_zone":                 "the cloud has no availability zone az2",
		cluster.PathCompute + "flavor_master":    "the cloud has no flavor gp.5.4.9",
		cluster.PathPools + "[1].image":          "the cloud has no image Debian",
		cluster.PathNetworking + "use_designate": "the cloud has no service dns",
		cluster.PathGitOps + "repository.branch": "the repository has no branch mai",
	}, d.onlineErrors(at+"project_id=other", at+"subnet_id=nowhere", at+"floating_ip_pool=shop-k8s", at+"availability_zone=az2",
		cluster.PathCompute+"flavor_master=gp.5.4.9", cluster.PathCompute+"flavor_worker=unused", cluster.PathPools+"[1].image=Debian",
		cluster.PathNetworking+"use_designate=true", cluster.PathGitOps+"repository.branch=mai"))

	broken := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer broken.Close()
	for override, want := range map[string][2]string{
		at + "application_credential_secret=wrong":    {at + "application_credential_secret", "status 401"},
		at + "region=DFW3":                            {at + "region", "it has dfw3"},
		at + "ca=":                                    {at + "auth_url", "certificate"},
		at + "auth_url=" + broken.URL:                 {at + "auth_url", "502 Bad Gateway"},
		at + "auth_url=CHANGEME":                      {at + "auth_url", "still to be filled in"},
		cluster.PathGitOps + "auth.token.token=wrong": {cluster.PathGitOps + "repository.url", "403"},
	} {
		found := d.onlineErrors(override)
		assert.Len(t, found, 1)
		assert.Contains(t, found[want[0]], want[1])
	}
}

func TestConfigureOffersWhatOpenStackHas(t *testing.T) {
	cloud, d := newFakeOpenStack(t), newDesk(t)
	d.ok("init", "acme/new", cluster.PathOpenStack+"ca="+d.write("ca.pem", cloud.ca()), pathAuthorizedKeys+"=ssh-ed25519 AAAA")
	d.ok("use", "new")
	answers := strings.Join([]string{
		cloud.URL + "/v3", "", "${env:OS_APPLICATION_CREDENTIAL_ID}", "mistyped",
		"", "", "", "${env:OS_APPLICATION_CREDENTIAL_SECRET}",
		"", "9", "1", "gp.5.4.16", "", "id-gp.5.2.4", "", "",
		"none", "1", "0",
		"acme.test", "", "https://gitlab.example.com/a/b.git", "", "the-token",
		"cloudflare", "s3", "", "cloudflare-token", "loki-key", "loki-secret", "tempo-key", "tempo-secret",
	}, "\n")

	before := d.text()
	d.typed = answers[:len(answers)-20]
	d.refused("nothing was changed", "configure")
	require.Equal(t, before, d.text())

	d.typed = answers
	d.ok("configure")
	d.ok("validate")
	config := d.config()
	settings, compute := config.Infrastructure.Cloud.OpenStack, config.Infrastructure.Compute
	assert.Equal(t, []string{"0123456789abcdef", "debian-id", fakeExternal, "az1"}, []string{settings.ProjectID, settings.ImageID, settings.RouterExternalNetworkID, settings.AvailabilityZone})
	assert.Equal(t, []any{"gp.5.4.16", 1, 0}, []any{compute.FlavorMaster, compute.MasterCount, compute.WorkerCount})
	assert.Equal(t, &cluster.GitToken{Provider: "gitlab", Token: "the-token"}, config.GitOps.Auth.Token)
	assert.NotContains(t, d.text(), "the-secret")
	assert.Contains(t, d.text(), "# the API's address")
}

// drifts returns each drift's severity, by what it says.
func (d *desk) drifts(args ...string) map[string]drift.Severity {
	d.Helper()
	var report drift.Report
	d.decode(&report, append([]string{"drift", "detect"}, args...)...)
	found := map[string]drift.Severity{}
	for _, one := range report.Drifts {
		found[fmt.Sprintf("%s %s %s", one.Type, one.Name, one.Message)] = one.Severity
	}
	assert.Len(d, report.Drifts, report.Summary.Critical+report.Summary.Warning)
	return found
}

func TestDriftOnOpenStack(t *testing.T) {
	d, cloud := onOpenStack(t)
	assert.Equal(t, "acme/shop has no drift\n", d.ok("drift", "detect"))

	cloud.change(func() {
		cloud.remove("servers", "shop-cp1")
		cloud.remove("servers", "shop-web1")
		cloud.remove("volumes", "shop-web1-volume")
		cloud.remove("security_groups", "shop-bastion")
		cloud.get("servers", "shop-cp2")["status"] = "SHUTOFF"
		cloud.get("servers", "shop-batch0")["flavor"] = record{"id": "id-gp.5.4.8"}
		cloud.get("servers", "shop-web0")["flavor"] = record{"id": "id-gp.5.4.8"}
		cloud.get("volumes", "shop-web0-volume")["size"] = 100
		cloud.get("volumes", "shop-batch0-volume")["volume_image_metadata"] = record{"image_id": "debian-id"}
		cloud.get("subnets", "shop-subnet")["cidr"] = "10.0.0.0/22"
		cloud.get("ports", "shop-cp0-port")["network_id"] = fakeExternal
		cloud.get("floatingips", "shop-api-ip")["port_id"] = nil
		cloud.add("servers", record{"id": "stray", "name": "my-test"})
		cloud.add("ports", record{"device_id": "stray", "network_id": "shop-net"})
	})
	want := map[string]drift.Severity{
		"server shop-cp1 is missing":                               drift.Critical,
		"server shop-cp2 has status SHUTOFF, not ACTIVE":           drift.Critical,
		"server shop-web0 has flavor gp.5.4.8, not gp.5.4.16":      drift.Critical,
		"server shop-batch0 has flavor gp.5.4.8, not gp.5.4.16":    drift.Critical,
		"server shop-batch0 has image debian-id, not " + fakeImage: drift.Critical,
		"subnet shop-k8s has cidr 10.0.0.0/22, not 10.2.128.0/22":  drift.Critical,
		"security_group shop-bastion is missing":                   drift.Critical,
		"floating_ip shop-api is missing":                          drift.Critical,
		"server shop-web1 is missing":                              drift.Warning,
		"server shop-cp0 has networks PUBLICNET, not shop-k8s":     drift.Warning,
		"server my-test is not in the cluster file":                drift.Warning,
		"volume boot volume of shop-web0 has size 100, not 80":     drift.Warning,
	}
	assert.Equal(t, want, d.drifts())
	maps.DeleteFunc(want, func(_ string, severity drift.Severity) bool { return severity != drift.Critical })
	assert.Equal(t, want, d.drifts("--severity", "critical"))
	d.refused("has 12 drifts", "drift", "detect")

	d.ok("drift", "reconcile", "--to-config")
	pools := d.config().Infrastructure.Compute.Pools
	assert.Equal(t, []string{"gp.5.4.16", "gp.5.4.8"}, []string{pools[0].Flavor, pools[1].Flavor}, "only all of a pool's machines speak for it")
}

func TestDriftOfTheLoadBalancer(t *testing.T) {
	d, cloud := onOpenStack(t)
	d.ok("set", cluster.PathNetworking+"use_octavia=true")
	assert.Equal(t, map[string]drift.Severity{"load_balancer shop-k8s is missing": drift.Critical}, d.drifts())
	cloud.change(func() {
		cloud.add("loadbalancers", record{"id": "lb", "name": "shop-k8s", "vip_address": "10.2.128.5"})
		cloud.add("listeners", record{"protocol": "TCP", "protocol_port": 8443, "default_pool_id": "pool"})
		for _, address := range []string{"10.2.128.11", "10.2.128.12"} {
			cloud.add("members", record{"address": address, "subnet_id": "shop-subnet", "protocol_port": 443})
		}
	})
	assert.Equal(t, map[string]drift.Severity{
		"load_balancer shop-k8s has listeners TCP 8443, not TCP 443":                                                  drift.Critical,
		"load_balancer shop-k8s has members shop-cp0:443, shop-cp1:443, not shop-cp0:443, shop-cp1:443, shop-cp2:443": drift.Warning,
	}, d.drifts())
}

func TestReconcileDeletesOnlyExtraRules(t *testing.T) {
	d, cloud := onOpenStack(t)
	rules := func() (all []record) {
		cloud.change(func() { all = slices.Clone(cloud.lists["rules"]) })
		return all
	}
	cloud.change(func() { cloud.allow("shop-2-", "master", "IPv4 tcp 2379 0.0.0.0/0") })
	clean := rules()
	cloud.change(func() { cloud.allow("shop-", "master", "IPv4 tcp 2379 0.0.0.0/0") })

	assert.Contains(t, d.ok("drift", "reconcile", "--dry-run"), "To delete from shop-master: tcp 2379 from 0.0.0.0/0")
	d.refused("not confirmed", "drift", "reconcile")
	d.ok("lock", "--reason", "audit")
	d.refused("is locked", "drift", "reconcile", "--yes")
	d.ok("unlock")
	d.ok("generate")
	for name, content := range map[string]string{"sources.yaml": "machinesModule: /opt/nova", "clusters/gitops/acme/infrastructure/clusters/shop/rules.tf": ""} {
		ownTofu := d.write(name, content)
		d.refused("1 drift cannot be repaired here", "drift", "reconcile", "--yes")
		require.NoError(t, os.Remove(ownTofu))
	}
	require.Len(t, rules(), len(clean)+1)
	d.typed = "yes\n"
	d.ok("drift", "reconcile")
	assert.Equal(t, clean, rules())

	d.ok("set", cluster.PathOpenStack+"networking.k8s_api_port_acl=192.0.2.0/24")
	d.refused("2 drifts cannot be repaired here", "drift", "reconcile", "--yes")
	assert.Equal(t, clean, rules(), "the old rule is the only way in until the new one is deployed")
}

func TestScheduleReportsDriftToTheCallback(t *testing.T) {
	_, cloud := onOpenStack(t)
	cloud.change(func() { cloud.remove("servers", "shop-cp0") })
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	reports := make(chan drift.Report, 10)
	callback := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var report drift.Report
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&report))
		if reports <- report; len(reports) == 2 {
			stop()
		}
		w.WriteHeader(http.StatusBadGateway) // Which must not end the schedule.
	}))
	defer callback.Close()

	root := Cluster()
	root.SetOut(io.Discard)
	root.SetErr(io.Discard)
	root.SetArgs([]string{"drift", "schedule", "--interval", "1s", "--callback", callback.URL})
	require.NoError(t, root.ExecuteContext(ctx))
	require.Len(t, reports, 2)
	assert.Equal(t, drift.Critical, (<-reports).Severity)
}
