package cluster

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// The providers.
const (
	ProviderOpenStack = "openstack"
	ProviderVMware    = "vmware"
	ProviderBareMetal = "baremetal"
	ProviderKind      = "kind"
	ProviderExisting  = "existing"
)

// provider is what loading knows of a kind of infrastructure.
type provider struct {
	// block is the path of the provider's own settings, if it has any.
	block         string
	blockOptional bool
	// without lists the blocks and fields that other providers require and this one does not.
	without []string
	// ignores lists the starts of the paths that have no effect with this provider.
	ignores  []string
	defaults defaults
	regions  map[string]defaults
	twins    []twins
	check    func(*Config, *Report)
}

var providers = map[string]provider{
	ProviderOpenStack: openStack,
	ProviderVMware:    vmware,
	ProviderBareMetal: bareMetal,
	ProviderKind:      kind,
	ProviderExisting:  existing,
}

// Providers returns the providers' names, sorted.
func Providers() []string { return slices.Sorted(maps.Keys(providers)) }

func canonicalProvider(name string) string {
	if name = strings.ToLower(name); name == "vsphere" {
		return ProviderVMware
	}
	return name
}

func (p provider) needsNo(path string) bool {
	return slices.ContainsFunc(p.without, func(block string) bool { return within(path, block) })
}

func checkProvider(c *Config, r *Report) {
	name := c.Infrastructure.Provider
	p, known := providers[name]
	if !known {
		r.Fail(PathInfrastructure+"provider", "must be "+oneOf(Providers()),
			cmp.Or(DidYouMean(name, Providers()), "for a cluster that another tool builds, use existing"))
		return
	}
	for _, key := range []string{"cloud.openstack", "cloud.vmware", "cloud.aws", "cloud.gcp", "cloud.azure", "kind", "existing"} {
		path := PathInfrastructure + key
		if block := lookup(c.document, path); path == p.block || block == nil || len(block.Content) == 0 {
			continue
		}
		if name == ProviderKind || key == "kind" {
			r.Warn(path, "has no effect with the provider "+name, "remove it")
		} else {
			r.Fail(path, "belongs to another provider than "+name, "remove it")
		}
	}
	if p.block != "" && lookup(c.document, p.block) == nil {
		r.Fail(p.block, "is required by the provider "+name, "windlass cluster init --type "+name+" writes an example")
		return
	}
	if region := strings.ToLower(c.Meta.Region); p.regions != nil && p.regions[region] == nil {
		r.Warn(PathMeta+"region", "has no built-in defaults, so the file must name its flavors, image and servers",
			DidYouMean(region, slices.Sorted(maps.Keys(p.regions))))
	}
	p.check(c, r)
}
