package cluster

import (
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// validators are the offline checks. A path keeps only its first error, so the more basic ones come first.
var validators = []struct {
	category Category
	check    func(*Config, *Report)
}{
	{CategorySchema, checkFields},
	{CategorySchema, checkAddresses},
	{CategorySchema, checkKubernetes},
	{CategorySchema, checkPools},
	{CategorySchema, checkDeployment},
	{CategoryProvider, checkProvider},
	{CategoryGitOps, checkRepository},
	{CategoryServices, checkServices},
	{CategorySchema, checkUnused},
}

// require reports a credential that is missing.
func (r *Report) require(path string, value Secret, by string) {
	if value.Missing() {
		r.lack(path, "is missing, and "+by+" needs it", "fill it in, or refer to it with ${env:NAME} or ${file:path}")
	}
}

func checkAddresses(c *Config, r *Report) {
	network := c.Infrastructure.Networking
	nodes := prefix(network.SubnetNodes)
	subnets := []struct {
		path   string
		prefix netip.Prefix
	}{
		{PathNetworking + "subnet_nodes", nodes},
		{PathKubernetes + "subnet_pods", prefix(c.Cluster.Kubernetes.SubnetPods)},
		{PathKubernetes + "subnet_services", prefix(c.Cluster.Kubernetes.SubnetServices)},
	}
	for i, a := range subnets {
		for _, b := range subnets[:i] {
			if a.prefix.Overlaps(b.prefix) {
				r.Fail(a.path, fmt.Sprintf("%s overlaps %s (%s)", a.prefix, b.path, b.prefix), "give nodes, pods and services ranges of their own")
			}
		}
	}

	start, end, vip := address(network.AllocationPoolStart), address(network.AllocationPoolEnd), netip.Addr{}
	if network.VRRPEnabled {
		if vip = address(network.VRRPIP); !vip.IsValid() {
			r.Fail(PathNetworking+"vrrp_ip", "is required while vrrp_enabled is true", "choose a free address in subnet_nodes")
		}
	}
	inside := map[string]netip.Addr{"allocation_pool_start": start, "allocation_pool_end": end, "gateway": address(network.Gateway), "vrrp_ip": vip}
	for _, key := range slices.Sorted(maps.Keys(inside)) {
		if ip := inside[key]; ip.IsValid() && nodes.IsValid() && !nodes.Contains(ip) {
			r.Fail(PathNetworking+key, fmt.Sprintf("%s is outside subnet_nodes (%s)", ip, nodes), "choose an address in that range")
		}
	}
	if vip.IsValid() && vip == inside["gateway"] {
		r.Fail(PathNetworking+"vrrp_ip", "is also the gateway's address", "choose a free address in subnet_nodes")
	}
	if end.IsValid() && end.Less(start) {
		r.Fail(PathNetworking+"allocation_pool_end", "comes before allocation_pool_start", "swap the two")
	}
	if network.VLAN.Enabled && network.VLAN.ID == 0 {
		r.Fail(PathNetworking+"vlan.id", "is required while the VLAN is enabled", "it must be from 1 to 4094")
	}
}

func checkKubernetes(c *Config, r *Report) {
	kubernetes, enabled := c.Cluster.Kubernetes, 0
	for _, on := range []bool{kubernetes.NetworkPlugin.Calico.Enabled, kubernetes.NetworkPlugin.Cilium.Enabled, kubernetes.NetworkPlugin.KubeOVN.Enabled} {
		if on {
			enabled++
		}
	}
	if path := PathKubernetes + "network_plugin"; enabled > 1 || enabled == 0 && !providers[c.Infrastructure.Provider].needsNo(path) {
		r.Fail(path, fmt.Sprintf("has %d plugins enabled", enabled), "enable exactly one of calico, cilium and kube-ovn")
	}
	if calico := kubernetes.NetworkPlugin.Calico; calico.Enabled && !calico.NATOutgoing {
		r.Warn(PathKubernetes+"network_plugin.calico.nat_outgoing", "is false, so pods reach nothing outside the cluster unless their range is routed", "set it to true")
	}
	if oidc := kubernetes.OIDC; oidc.Enabled {
		r.require(PathKubernetes+"oidc.issuer_url", Secret(oidc.IssuerURL), "OIDC")
		r.require(PathKubernetes+"oidc.client_id", Secret(oidc.ClientID), "OIDC")
	}
}

// The paths of the two lists of pools.
const (
	PathPools        = PathCompute + "additional_server_pools_worker"
	PathWindowsPools = PathCompute + "additional_server_pools_worker_windows"
)

// PlacedPool is a pool and its place in the file.
type PlacedPool struct {
	Pool
	Path    string
	Windows bool
}

// AllPools returns the Linux pools and then the Windows pools.
func (c Compute) AllPools() (all []PlacedPool) {
	for i, pool := range c.Pools {
		all = append(all, PlacedPool{pool, Index(PathPools, i), false})
	}
	for i, pool := range c.WindowsPools {
		all = append(all, PlacedPool{pool, Index(PathWindowsPools, i), true})
	}
	return all
}

const maxMachines = 5000

func checkPools(c *Config, r *Report) {
	compute, seen := c.Infrastructure.Compute, map[string]bool{}
	total := compute.MasterCount + compute.WorkerCount + compute.WorkerCountWindows
	for _, pool := range compute.AllPools() {
		total += pool.Count
		if seen[pool.Name] {
			r.Fail(pool.Path+".name", "another pool has this name", "names are shared by Linux and Windows pools")
		}
		seen[pool.Name] = true
		if pool.Windows && len(pool.AdditionalVolumes) > 0 {
			r.Fail(pool.Path+".additional_volumes", "a Windows pool has only its boot volume", "remove it")
		}
		for _, key := range slices.Sorted(maps.Keys(pool.Labels)) {
			if problems := slices.Concat(validation.IsQualifiedName(key), validation.IsValidLabelValue(pool.Labels[key])); len(problems) > 0 {
				r.Fail(Join(pool.Path+".labels", key), "is not a Kubernetes label", problems[0])
			}
		}
	}
	if total > maxMachines {
		r.Fail(strings.TrimSuffix(PathCompute, "."), fmt.Sprintf("has %d machines, and Kubernetes supports %d", total, maxMachines), "")
	}
}

func checkDeployment(c *Config, r *Report) {
	switch method := c.Deployment.Method; {
	case method == "kamaji":
		r.Fail("deployment.method", "Windlass cannot deploy with Kamaji", "use kubespray, or build the cluster yourself and use the provider existing")
	case method != "kubespray" && method != "":
		r.Fail("deployment.method", "must be kubespray", "for a cluster that another tool builds, use the provider existing")
	case c.Infrastructure.Compute.MasterCount == 0 && !providers[c.Infrastructure.Provider].needsNo(PathCompute+"master_count"):
		r.Fail(PathCompute+"master_count", "is 0, and a cluster needs a control plane", "set it to 1, 3 or 5")
	}
	switch backend := c.OpenTofu.Backend; {
	case backend.Type == "" && !c.resource && !providers[c.Infrastructure.Provider].needsNo("opentofu"):
		r.Fail("opentofu.backend.type", "is required", "it must be local, s3 or remote")
	case backend.Type == "local" && backend.Local.Path == "":
		r.Fail("opentofu.backend.local.path", "is required by the local backend", "name the state file")
	case backend.Type == "s3" && backend.S3 == nil:
		r.Fail("opentofu.backend.s3", "is required by the s3 backend", "give its bucket, key and region")
	case backend.Type == "remote" && len(backend.Config) == 0:
		r.Fail("opentofu.backend.config", "is required by the remote backend", "give the backend's settings")
	}
	if !c.Secrets.SOPS.Enabled {
		r.Warn("secrets.sops.enabled", "has no effect: secrets are always encrypted", "remove it")
	}
}

func checkRepository(c *Config, r *Report) {
	const path, auth = PathGitOps + "repository.url", PathGitOps + "auth"
	ssh, token := c.GitOps.Auth.SSH, c.GitOps.Auth.Token
	if ssh != nil && token != nil {
		r.Fail(auth, "has both ssh and token", "keep token for an https:// repository, and ssh for an ssh:// one")
	}
	switch remote, err := url.Parse(c.GitOps.Repository.URL); {
	case err != nil || !slices.Contains([]string{"https", "ssh", "http", "file"}, remote.Scheme) || remote.Scheme != "file" && remote.Host == "":
		r.Fail(path, "must start with https:// or ssh://", "write git@host:org/repo.git as ssh://git@host/org/repo.git")
	case hasPassword(remote):
		r.Fail(path, "holds a password", "move it to opencenter.gitops.auth.token.token")
	case remote.Scheme == "file" || remote.Scheme == "http" && isLoopback(remote.Hostname()):
		r.Warn(path, "is on this machine, where Flux in a cluster cannot reach it", "use it only for trials")
	case remote.Scheme == "http":
		r.Fail(path, "would send the token in clear", "use https://")
	case remote.Scheme == "ssh":
		if ssh == nil || ssh.PrivateKey == "" || ssh.PublicKey == "" {
			r.lack(auth+".ssh", "an ssh:// repository needs private_key and public_key", "give the paths of a key pair that may write to it")
		}
	case token == nil:
		r.lack(auth+".token", "an https:// repository needs a token", "add a block with token or token_file")
	default:
		if token.TokenFile == "" {
			r.require(auth+".token.token", token.Token, "an https:// repository")
		}
		if want := tokenProvider(remote.Hostname()); token.Provider != want {
			r.Fail(auth+".token.provider", "does not match the repository's host", "set it to "+want)
		}
	}
}

func hasPassword(u *url.URL) bool { _, set := u.User.Password(); return set }
func isLoopback(host string) bool { return host == "localhost" || address(host).IsLoopback() }

// tokenProvider returns the kind of Git server that a host is taken for.
func tokenProvider(host string) string {
	switch host = strings.ToLower(host); {
	case host == "github.com":
		return "github"
	case strings.Contains(host, "gitlab"):
		return "gitlab"
	}
	return "gitea"
}
