package deploy

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

var (
	osVersion = regexp.MustCompile(`^[\w.-]*$`)
	// hostName ends in a label that starts with a letter, as ssh reads 127.1 and 0x7f000001 as addresses.
	hostName = regexp.MustCompile(`^([\w-]+\.)*[a-zA-Z][\w-]*$`)
)

// confine refuses what the modules and Ansible would turn against the worker.
func confine(f *object.Findings, config *cluster.Config) {
	infrastructure := config.Infrastructure
	if !osVersion.MatchString(infrastructure.OSVersion) {
		f.Refuse(configPath.Child(cluster.PathInfrastructure+"os_version"), "it becomes part of a file's name on the worker; write a version, such as 24")
	}
	entry := strings.ToLower(tree.EntryDir(config)) + "/"
	if strings.HasPrefix(entry, tree.InfrastructureDir(config.Meta.Name)+"/") || strings.Contains("/"+entry, "/.git/") {
		f.Refuse(configPath.Child(cluster.PathGitOps+"repository.path"), "OpenTofu, Ansible or Git would read Flux's files there; choose another folder")
	}
	if cloud := infrastructure.Cloud.OpenStack; cloud != nil && cloud.Insecure {
		f.Refuse(configPath.Child(cluster.PathOpenStack+"insecure"), "the worker must know which cloud answers; have an administrator add its authority to the worker's")
	}
	if address := infrastructure.Bastion.Address; address != "" && !elsewhere(address) {
		f.Refuse(configPath.Child(cluster.PathInfrastructure+"bastion.address"), "it must be a host name or an address, and not a loopback or link-local one")
	}
	// Ansible runs the tasks of a machine that is called localhost on the worker.
	compute := infrastructure.Compute
	for _, node := range slices.Concat(compute.MasterNodes, compute.WorkerNodes, compute.WindowsNodes) {
		if isLocalhost(node.Name) || !elsewhere(node.AccessIPv4) {
			f.Refuse(configPath.Child(strings.TrimSuffix(cluster.PathCompute, ".")), "the machine %s must not be localhost, or have a loopback or link-local address", node.Name)
		}
	}
}

func elsewhere(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().IsGlobalUnicast()
	}
	return hostName.MatchString(host) && !isLocalhost(host)
}

func isLocalhost(name string) bool {
	return name == "127.0.0.1" || strings.HasSuffix("."+strings.ToLower(name), ".localhost")
}

// CheckCloud refuses an OpenStack that the administrator has not listed. The modules paste its answers into shell commands and
// Ansible's inventory, so whoever runs the cloud can run programs on the worker.
func (s Sources) CheckCloud(config *cluster.Config) error {
	cloud := config.Infrastructure.Cloud.OpenStack
	if config.Infrastructure.Provider != cluster.ProviderOpenStack ||
		slices.ContainsFunc(s.Clouds, func(url string) bool { return strings.TrimRight(url, "/") == strings.TrimRight(cloud.AuthURL, "/") }) {
		return nil
	}
	return fmt.Errorf("the OpenStack at %s is not one that Clusters may use; an administrator must add it to clouds in the worker's --cluster-sources", cloud.AuthURL)
}
