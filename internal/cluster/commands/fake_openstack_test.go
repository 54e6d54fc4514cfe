package commands

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

type record = map[string]any

// fakeOpenStack answers the listings of Keystone, Nova, Neutron, Glance, Cinder and Octavia. It holds what the base
// repository's module makes of the example, beside a cluster with a similar name and the same addresses.
type fakeOpenStack struct {
	*httptest.Server
	t *testing.T

	lock sync.Mutex
	// lists are keyed as in the responses.
	lists map[string][]record
}

const (
	fakeImage    = "799dcf97-3656-4361-8187-13ab1b295e33"
	fakeExternal = "5f1c1c0e-0000-4000-8000-000000000001"
)

func newFakeOpenStack(t *testing.T) *fakeOpenStack {
	f := &fakeOpenStack{t: t, lists: map[string][]record{
		"images":               {{"id": "debian-id", "name": "Debian"}, {"id": fakeImage, "name": "Ubuntu"}},
		"availabilityZoneInfo": {{"zoneName": "az1", "zoneState": record{"available": true}}, {"zoneName": "az2", "zoneState": record{"available": false}}},
		"networks":             {{"id": fakeExternal, "name": "PUBLICNET", "router:external": true}},
	}}
	for _, name := range []string{"gp.5.2.4", "gp.5.4.8", "gp.5.4.16"} {
		f.add("flavors", record{"id": "id-" + name, "name": name, "vcpus": 2, "ram": 4096})
	}
	f.build("shop-2-")
	f.build("shop-")
	f.Server = httptest.NewTLSServer(f)
	t.Cleanup(f.Close)
	return f
}

func (f *fakeOpenStack) ca() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: f.Certificate().Raw}))
}

func (f *fakeOpenStack) add(list string, r record) { f.lists[list] = append(f.lists[list], r) }

func (f *fakeOpenStack) build(prefix string) {
	network := prefix + "net"
	f.add("networks", record{"id": network, "name": prefix + "k8s"})
	f.add("subnets", record{"id": prefix + "subnet", "name": prefix + "k8s", "cidr": "10.2.128.0/22"})
	f.add("ports", record{"id": prefix + "vrrp-port", "name": prefix + "vrrp", "network_id": network})
	f.add("floatingips", record{"id": prefix + "api-ip", "port_id": prefix + "vrrp-port", "floating_ip_address": "198.51.100.1", "status": "DOWN"})
	f.add("floatingips", record{"id": prefix + "bastion-ip", "port_id": prefix + "bastion-port", "floating_ip_address": "198.51.100.2", "status": "ACTIVE"})
	for i, m := range []struct {
		name, flavor string
		volume       int
	}{{"bastion", "2.4", 0}, {"cp0", "4.8", 0}, {"cp1", "4.8", 0}, {"cp2", "4.8", 0}, {"web0", "4.16", 80}, {"web1", "4.16", 80}, {"batch0", "4.16", 80}} {
		name := prefix + m.name
		server := record{"id": name, "name": name, "status": "ACTIVE", "flavor": record{"id": "id-gp.5." + m.flavor}, "image": record{"id": fakeImage}}
		if m.volume > 0 {
			server["image"] = ""
			f.add("volumes", record{
				"id": name + "-volume", "size": m.volume, "status": "in-use", "bootable": "true",
				"attachments": []record{{"server_id": name}}, "volume_image_metadata": record{"image_id": fakeImage},
			})
		}
		f.add("servers", server)
		f.add("ports", record{"id": name + "-port", "device_id": name, "network_id": network, "fixed_ips": []record{{"subnet_id": prefix + "subnet", "ip_address": fmt.Sprint("10.2.128.1", i)}}})
	}

	for group, rules := range map[string][]string{
		"bastion":      {"IPv4 tcp 22 0.0.0.0/0", "IPv6 tcp 22 ::/0"},
		"controlplane": {"IPv4 - 0 controlplane", "IPv6 - 0 controlplane", "IPv4 - 0 worker", "IPv4 - 0 10.42.0.0/16", "IPv4 - 0 10.43.0.0/16", "IPv4 - 0 10.2.128.0/22"},
		"master":       {"IPv4 tcp 443 203.0.113.0/24", "IPv4 112 0 0.0.0.0/0", "IPv6 112 0 ::/0", "IPv4 51 0 0.0.0.0/0", "IPv6 51 0 ::/0"},
		"worker":       {"IPv4 - 0 -", "IPv6 - 0 ::/0"},
	} {
		f.add("security_groups", record{"id": prefix + group, "name": prefix + group})
		f.add("rules", record{"id": prefix + group + " out", "security_group_id": prefix + group, "direction": "egress", "ethertype": "IPv4"})
		for _, rule := range rules {
			f.allow(prefix, group, rule)
		}
	}
}

// allow adds the ingress rule "ETHERTYPE PROTOCOL PORT SOURCE". A dash stands for null.
func (f *fakeOpenStack) allow(prefix, group, text string) {
	var etherType, protocol, source string
	var port int
	_, err := fmt.Sscan(text, &etherType, &protocol, &port, &source)
	assert.NoError(f.t, err)
	rule := record{
		"id": strings.NewReplacer(" ", "_", "/", "_").Replace(prefix + group + " " + text), "security_group_id": prefix + group,
		"direction": "ingress", "ethertype": etherType, "protocol": strings.Trim(protocol, "-"), "port_range_min": port, "port_range_max": port,
	}
	if strings.Contains(source, "/") {
		rule["remote_ip_prefix"] = source
	} else if source != "-" {
		rule["remote_group_id"] = prefix + source
	}
	f.add("rules", rule)
}

// change alters the cloud while no request is being answered.
func (f *fakeOpenStack) change(alter func()) {
	f.lock.Lock()
	defer f.lock.Unlock()
	alter()
}

func (f *fakeOpenStack) get(list, id string) record {
	return f.lists[list][slices.IndexFunc(f.lists[list], func(r record) bool { return r["id"] == id })]
}

func (f *fakeOpenStack) remove(list, id string) {
	f.lists[list] = slices.DeleteFunc(f.lists[list], func(r record) bool { return r["id"] == id })
}

var fakeListings = map[string]string{
	"/compute/v2.1/servers/detail": "servers", "/compute/v2.1/flavors/detail": "flavors", "/compute/v2.1/os-availability-zone": "availabilityZoneInfo",
	"/image/v2/images": "images", "/volumev3/v3/volumes/detail": "volumes",
	"/network/v2.0/networks": "networks", "/network/v2.0/subnets": "subnets", "/network/v2.0/ports": "ports",
	"/network/v2.0/floatingips": "floatingips", "/network/v2.0/security-groups": "security_groups",
	"/load-balancer/v2.0/lbaas/loadbalancers": "loadbalancers", "/load-balancer/v2.0/lbaas/listeners": "listeners",
	"/load-balancer/v2.0/lbaas/pools/pool/members": "members",
}

func (f *fakeOpenStack) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.lock.Lock()
	defer f.lock.Unlock()
	w.Header().Set("Content-Type", "application/json")
	var body any
	switch list := fakeListings[r.URL.Path]; {
	case r.Method == http.MethodHead:
		return
	case r.URL.Path == "/v3/auth/tokens":
		body = f.logIn(w, r)
	case r.Header.Get("X-Auth-Token") != "session":
		w.WriteHeader(http.StatusUnauthorized)
	case r.Method == http.MethodDelete && path.Dir(r.URL.Path) == "/network/v2.0/security-group-rules":
		f.remove("rules", path.Base(r.URL.Path))
		w.WriteHeader(http.StatusNoContent)
		return
	case r.Method == http.MethodGet && list != "":
		body = f.page(list, r)
	case r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/"):
		body = record{"versions": []record{{"id": "v2.0", "status": "CURRENT"}, {"id": "v3.0", "status": "CURRENT"}}}
	default:
		f.t.Errorf("unexpected request: %s %s", r.Method, r.URL)
	}
	assert.NoError(f.t, json.NewEncoder(w).Encode(body))
}

func (f *fakeOpenStack) logIn(w http.ResponseWriter, r *http.Request) record {
	if sent, _ := io.ReadAll(r.Body); !strings.Contains(string(sent), `"application_credential":{"id":"the-id","secret":"the-secret"}`) {
		w.WriteHeader(http.StatusUnauthorized)
		return record{"error": record{"message": "Could not find the-id."}}
	}
	var catalog []record
	for kind, version := range map[string]string{"compute": "/v2.1", "network": "", "image": "", "volumev3": "/v3", "load-balancer": ""} {
		catalog = append(catalog, record{"type": kind, "endpoints": []record{{"interface": "public", "region": "dfw3", "url": f.URL + "/" + kind + version}}})
	}
	w.Header().Set("X-Subject-Token", "session")
	w.WriteHeader(http.StatusCreated)
	return record{"token": record{"catalog": catalog, "project": record{"id": "0123456789abcdef", "name": "acme"}}}
}

// page gives the servers in two pages, and the rest in one.
func (f *fakeOpenStack) page(list string, r *http.Request) record {
	items, body := append([]record{}, f.lists[list]...), record{}
	switch query := r.URL.Query(); {
	case list == "servers" && query.Has("marker"):
		items = items[10:]
	case list == "servers":
		items, body["servers_links"] = items[:10], []record{{"rel": "next", "href": f.URL + r.URL.Path + "?marker=10"}}
	case query.Has("router:external"):
		items = slices.DeleteFunc(items, func(network record) bool { return network["router:external"] == nil })
	case list == "security_groups":
		for i := range items {
			items[i] = maps.Clone(items[i])
			items[i]["security_group_rules"] = slices.DeleteFunc(slices.Clone(f.lists["rules"]), func(rule record) bool { return rule["security_group_id"] != items[i]["id"] })
		}
	}
	body[list] = items
	return body
}
