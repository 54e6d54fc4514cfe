package deploy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
)

const defaultFlux = "https://github.com/fluxcd/flux2/releases/download/v2.9.0/install.yaml"

// Sources say where the code comes from that a deploy runs or installs. They are an administrator's to set.
type Sources struct {
	// Tofu is the program.
	Tofu string `json:"tofu,omitempty"`
	// MachinesModule and KubernetesModule are OpenTofu module sources.
	MachinesModule   string `json:"machinesModule,omitempty"`
	KubernetesModule string `json:"kubernetesModule,omitempty"`
	// Charts maps a network plugin to oci://host/path/chart, https://repository/chart or a local path.
	Charts map[string]string `json:"charts,omitempty"`
	// Flux is the URL or the path of Flux's install.yaml.
	Flux string `json:"flux,omitempty"`
	// Clouds are the auth_url of each OpenStack that a Cluster resource may use.
	Clouds []string `json:"clouds,omitempty"`
}

// ParseSources reads a file of Sources.
func ParseSources(data []byte) (Sources, error) {
	var sources Sources
	if err := yaml.UnmarshalStrict(data, &sources); err != nil {
		return sources, err
	}
	for name := range sources.Charts {
		if _, known := plugins[name]; !known {
			return sources, fmt.Errorf("charts: there is no network plugin %q; there are %s", name, strings.Join(slices.Sorted(maps.Keys(plugins)), ", "))
		}
	}
	return sources, nil
}

// Pinned returns sources that leave no choice to the cluster file.
func (s Sources) Pinned() Sources {
	s.MachinesModule, s.KubernetesModule = cmp.Or(s.MachinesModule, tree.DefaultMachinesSource), cmp.Or(s.KubernetesModule, tree.DefaultKubernetesSource)
	return s
}

// Tree returns the options for rendering with these sources.
func (s Sources) Tree() tree.Options {
	return tree.Options{MachinesSource: s.MachinesModule, KubernetesSource: s.KubernetesModule}
}

// TofuProgram returns the OpenTofu that a cluster is deployed with.
func (s Sources) TofuProgram(config *cluster.Config) string {
	return cmp.Or(s.Tofu, config.OpenTofu.Path, "tofu")
}

// FluxManifests returns where Flux's own manifests are.
func (s Sources) FluxManifests() string { return cmp.Or(s.Flux, defaultFlux) }
