package cluster

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// defaults maps paths to the values of empty fields. A step * stands for each item or key that is there,
// and a step that ends in ? for a block that must be there.
type defaults map[string]any

// The base repository, and its release unless the file names another or a branch.
const (
	BaseRepoURL     = "https://github.com/opencenter-cloud/openCenter-gitops-base.git"
	BaseRepoRelease = "2026.01"
)

const (
	clusterName = "${ref:opencenter.cluster.cluster_name}"
	clusterFQDN = "${ref:opencenter.cluster.cluster_fqdn}"
)

var builtIn = defaults{
	PathKubernetes + "network_plugin.*.install_method":         "helm",
	PathKubernetes + "network_plugin.*.network_policy":         true,
	PathKubernetes + "network_plugin.calico?.nat_outgoing":     true,
	PathKubernetes + "network_plugin.cilium?.operator_enabled": true,
	PathKubernetes + "oidc.username_claim":                     "sub",
	PathKubernetes + "oidc.groups_claim":                       "groups",
	PathInfrastructure + "ssh.username":                        "ubuntu",
	PathGitOps + "repository.branch":                           "main",
	PathGitOps + "repository.path":                             "clusters/" + clusterName,
	PathGitOps + "base_repo.url":                               BaseRepoURL,
	PathGitOps + "flux.interval":                               "5m",
	PathGitOps + "flux.prune":                                  true,
	PathServices + "*.adoption_mode":                           "managed",
	PathServices + "*.has_override_values":                     true,
	PathManagedServices + "*.adoption_mode":                    "managed",
	PathManagedServices + "*.has_override_values":              true,
	"opencenter.secrets.backend":                               "sops",
	"opencenter.identity.oidc.enabled":                         true,
	"opencenter.identity.oidc.source":                          "internal",
	"opencenter.identity.oidc.provider":                        "keycloak",
	"deployment.auto_deploy":                                   true,
	"deployment.kubespray.version":                             "2.31.0",
	"opentofu.enabled":                                         true,
	"secrets.sops.enabled":                                     true,
	"secrets.grafana.admin_user":                               "admin",
}

// apply fills the empty fields below prefix. Each gets its origin as a comment.
func (d defaults) apply(document *yaml.Node, prefix, origin string) {
	for _, pattern := range slices.Sorted(maps.Keys(d)) {
		var value yaml.Node
		if err := value.Encode(d[pattern]); err != nil {
			panic(err) // The tables hold only text, numbers, booleans and lists of text.
		}
		for _, path := range expandPattern(document, "", steps(prefix+pattern)) {
			fill(document, path, &value, origin+" default")
		}
	}
}

func expandPattern(document *yaml.Node, path string, rest []string) (paths []string) {
	if len(rest) == 0 {
		return []string{path}
	}
	if rest[0] != "*" {
		key, mustExist := strings.CutSuffix(rest[0], "?")
		if path = Join(path, key); mustExist && lookup(document, path) == nil {
			return nil
		}
		return expandPattern(document, path, rest[1:])
	}
	if block := lookup(document, path); block != nil {
		for child := range children(block, path) {
			paths = append(paths, expandPattern(document, child, rest[1:])...)
		}
	}
	return paths
}

const filledMark = "from "

func fill(document *yaml.Node, path string, value *yaml.Node, origin string) {
	if isEmpty(lookup(document, path)) {
		value = clone(value)
		value.Style, value.LineComment = value.Style|yaml.FlowStyle, filledMark+origin
		_ = put(document, steps(path), value) // It fails only below a list or a scalar, which the shape rules out.
	}
}

// isFilled reports whether the value is a default or a copy, and not something that the author wrote there.
func isFilled(n *yaml.Node) bool { return strings.HasPrefix(n.LineComment, filledMark) }

// twins are two places for one setting. Loading gives both the same value: the first's, if they differ.
type twins [2]string

var spellings = []twins{
	{PathInfrastructure + "ssh.username", PathInfrastructure + "ssh.user"},
	{"secrets.sops.age_key_file", "secrets.sops_age_key_file"},
	{PathKubernetes + "oidc.issuer_url", PathKubernetes + "oidc.kube_oidc_url"},
	{PathKubernetes + "oidc.client_id", PathKubernetes + "oidc.kube_oidc_client_id"},
	{PathKubernetes + "oidc.username_claim", PathKubernetes + "oidc.kube_oidc_username_claim"},
	{PathKubernetes + "oidc.groups_claim", PathKubernetes + "oidc.kube_oidc_groups_claim"},
}

// fill copies whichever is set to the other.
func (t twins) fill(document *yaml.Node) {
	for i, path := range t {
		if value := lookup(document, path); !isEmpty(value) {
			fill(document, t[1-i], value, path)
		}
	}
}

// settle compares the two once their references are resolved.
func (t twins) settle(resolved *yaml.Node, r *Report) {
	first, second := lookup(resolved, t[0]), lookup(resolved, t[1])
	if !isEmpty(first) && !isEmpty(second) && first.Value != second.Value {
		r.Warn(t[1], "differs from "+t[0]+", which wins", "remove one of the two")
		second.Value = first.Value
	}
}

const olderManagedServices = "opencenter.managed-service"

// adoptManagedServices moves the services under the older spelling to managed_services.
func adoptManagedServices(document *yaml.Node, r *Report) {
	block := lookup(document, olderManagedServices)
	if block == nil {
		return
	}
	for pair := range slices.Chunk(block.Content, 2) {
		path := Join(strings.TrimSuffix(PathManagedServices, "."), pair[0].Value)
		if lookup(document, path) != nil {
			r.add(Warning, Join(olderManagedServices, pair[0].Value), pair[0].Line, "is also in managed_services, which wins", "remove one of the two")
		} else {
			_ = put(document, steps(path), pair[1]) // The shape is checked, so managed_services is a block or absent.
		}
	}
	block.Content = nil
}
