package discovery

import (
	"cmp"
	"maps"
	"slices"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// locationAnnotation and the version say which package a ComponentVersion stands for, whatever its name.
	locationAnnotation = "windlass.dev/location"
	// stampAnnotation changes when the package does, or the way to it.
	stampAnnotation = "windlass.dev/stamp"
)

// Package is an entry of a listing, which may be one version of a piece of software.
type Package struct {
	// Location is a repository, a chart's name in an index, or a key in a bucket.
	Location      string
	Name, Version string
	// Tag is set in an OCI registry, and Entry in a Helm repository.
	Tag   string
	Entry *IndexEntry
	// Stamp changes with the content. A listing of tags has none.
	Stamp string
}

// Compare orders packages by location and version.
func Compare(a, b Package) int {
	return cmp.Or(cmp.Compare(a.Location, b.Location), cmp.Compare(a.Version, b.Version))
}

// Contents are the parts of a ComponentVersion that have to be read from the package.
type Contents struct {
	Resources  map[string]deliveryv1.Resource
	Entrypoint string
}

// OneChart returns the contents of a plain chart.
func OneChart(chart deliveryv1.Resource) *Contents {
	return &Contents{Resources: map[string]deliveryv1.Resource{"chart": chart}, Entrypoint: "chart"}
}

type origin struct{ location, version string }

// Catalog is a namespace's Components and ComponentVersions, as one Registry's scan changes them.
type Catalog struct {
	registry   *deliveryv1.Registry
	owner      object.Ref
	components map[string]*deliveryv1.Component
	versions   map[string]*deliveryv1.ComponentVersion
	own        map[origin]*deliveryv1.ComponentVersion
	// componentOf has the Component's name for each package's, and held has those that a package has got.
	componentOf map[string]string
	held        map[string]bool
}

// NewCatalog takes everything in the Registry's namespace.
func NewCatalog(registry *deliveryv1.Registry, components []*deliveryv1.Component, versions []*deliveryv1.ComponentVersion) *Catalog {
	c := &Catalog{
		registry: registry, owner: object.RefTo("Registry", registry), components: map[string]*deliveryv1.Component{},
		versions: map[string]*deliveryv1.ComponentVersion{}, own: map[origin]*deliveryv1.ComponentVersion{},
		componentOf: map[string]string{}, held: map[string]bool{},
	}
	for _, component := range components {
		c.components[component.Name] = component
	}
	for _, version := range versions {
		c.versions[version.Name] = version
		if c.owner.Owns(version) {
			c.own[originOf(version)] = version
		}
		if location := version.Annotations[locationAnnotation]; location != "" {
			c.hold(packageAt(location), version.Spec.ComponentRef.Name)
		}
	}
	return c
}

func (c *Catalog) hold(name, component string) {
	c.componentOf[name], c.held[component] = component, true
}

// componentFor returns the name of a package's Component, which stays the same while the package has a version.
// It is the slot that a Release takes on a Target, so two packages that shared it would displace each other.
func (c *Catalog) componentFor(p Package) string {
	name := packageAt(p.Location)
	if c.componentOf[name] == "" {
		component := ComponentName(p.Name)
		if c.held[component] {
			component = distinguish(component, name)
		}
		c.hold(name, component)
	}
	return c.componentOf[name]
}

func originOf(version *deliveryv1.ComponentVersion) origin {
	return origin{version.Annotations[locationAnnotation], version.Spec.Tag}
}

func (c *Catalog) stamp(p Package) string {
	return names.Digest(Scheme(c.registry.Spec), c.registry.Spec.Hostname, c.registry.Spec.Discovery.Path, p.Stamp)
}

// Has reports whether a package has a ComponentVersion.
func (c *Catalog) Has(p Package) bool { return c.own[origin{p.Location, p.Version}] != nil }

// Current reports whether reading a package again would change nothing.
func (c *Catalog) Current(p Package) bool {
	version := c.own[origin{p.Location, p.Version}]
	return version != nil && p.Stamp != "" && version.Annotations[stampAnnotation] == c.stamp(p)
}

// Count returns the number of the Registry's versions.
func (c *Catalog) Count() int { return len(c.own) }

// Enter returns the ComponentVersion to write for a package. A name that is taken stays with its holder.
func (c *Catalog) Enter(p Package, contents *Contents) *deliveryv1.ComponentVersion {
	version := c.own[origin{p.Location, p.Version}].DeepCopy()
	if version == nil {
		name := versionName(p.Name, p.Version)
		if c.versions[name] != nil {
			name = distinguish(name, c.registry.Name, p.Location, p.Version)
		}
		version = &deliveryv1.ComponentVersion{ObjectMeta: c.owner.Derive(c.owner.Namespace, name)}
	}
	version.Annotations[locationAnnotation], version.Annotations[stampAnnotation] = p.Location, c.stamp(p)
	component := cmp.Or(version.Spec.ComponentRef.Name, c.componentFor(p))
	version.Spec = deliveryv1.ComponentVersionSpec{
		ComponentRef: deliveryv1.LocalRef{Name: component}, Tag: p.Version, Resources: contents.Resources,
	}
	if contents.Entrypoint != "" {
		version.Spec.Entrypoint = deliveryv1.Entrypoint{ResourceName: contents.Entrypoint, Type: "helm"}
	}
	c.versions[version.Name], c.own[originOf(version)] = version, version
	return version
}

// Forget takes back a version that has been deleted, or could not be created.
func (c *Catalog) Forget(version *deliveryv1.ComponentVersion) {
	delete(c.versions, version.Name)
	delete(c.own, originOf(version))
}

// MissingComponents returns the Components to create for the Registry's versions, and counts them as there.
func (c *Catalog) MissingComponents() []*deliveryv1.Component {
	var missing []*deliveryv1.Component
	for _, name := range slices.Sorted(maps.Keys(c.versions)) {
		version := c.versions[name]
		wanted := version.Spec.ComponentRef.Name
		if c.components[wanted] != nil || !c.owner.Owns(version) || object.Deleting(version) {
			continue
		}
		c.components[wanted] = &deliveryv1.Component{ObjectMeta: c.owner.Derive(c.owner.Namespace, wanted), Spec: deliveryv1.ComponentSpec{
			Scheme: Scheme(c.registry.Spec), Registry: c.registry.Spec.Hostname, Repository: version.Annotations[locationAnnotation],
		}}
		missing = append(missing, c.components[wanted])
	}
	return missing
}

// Gone returns the Registry's versions that a listing lacks, at the locations that it covers.
func (c *Catalog) Gone(listed []Package, covers func(location string) bool) []*deliveryv1.ComponentVersion {
	present := map[origin]bool{}
	for _, p := range listed {
		present[origin{p.Location, p.Version}] = true
	}
	var gone []*deliveryv1.ComponentVersion
	for from, version := range c.own {
		if !present[from] && covers(from.location) {
			gone = append(gone, version)
		}
	}
	return gone
}

// EmptyComponents returns the discovered Components without versions: the Registry's own, and those
// whose last version it has just removed.
func (c *Catalog) EmptyComponents(removed []*deliveryv1.ComponentVersion) []*deliveryv1.Component {
	emptied := map[string]bool{}
	for _, version := range removed {
		emptied[version.Spec.ComponentRef.Name] = true
	}
	empty := maps.Clone(c.components)
	for _, version := range c.versions {
		delete(empty, version.Spec.ComponentRef.Name)
	}
	return slices.DeleteFunc(slices.Collect(maps.Values(empty)), func(component *deliveryv1.Component) bool {
		owner, _ := object.OwnerOf(component)
		ours := owner == c.owner || owner.Kind == c.owner.Kind && emptied[component.Name]
		return !ours || object.Deleting(component)
	})
}

// Problem says why something was left out.
func Problem(location, version string, err error) deliveryv1.ScanProblem {
	return deliveryv1.ScanProblem{Location: object.Shorten(location, 300), Version: object.Shorten(version, 128), Message: object.Shorten(err.Error(), 400)}
}

// Problems returns what a status shows after a scan of some locations, in an order that stays the same.
func Problems(before, found []deliveryv1.ScanProblem, scanned func(location string) bool) []deliveryv1.ScanProblem {
	all := slices.DeleteFunc(slices.Clone(before), func(p deliveryv1.ScanProblem) bool { return scanned(p.Location) })
	all = append(all, found...)
	slices.SortFunc(all, func(a, b deliveryv1.ScanProblem) int {
		return cmp.Or(cmp.Compare(a.Location, b.Location), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Message, b.Message))
	})
	return all[:min(len(all), maxProblems)]
}

// Summary is the verdict on a Registry whose settings are complete, and whose last scan got through.
func Summary(registry *deliveryv1.Registry) object.Verdict {
	switch status := registry.Status; {
	case registry.Spec.ScanInterval == nil && registry.Spec.WebhookPath == "":
		return object.Provisioned("ready for use; not scanned")
	case len(status.Problems) > 0:
		return object.Provisioned("versions in the catalog: %d; status.problems lists what was left out, such as %s: %s",
			status.Versions, status.Problems[0].Location, status.Problems[0].Message)
	default:
		return object.Provisioned("versions in the catalog: %d", status.Versions)
	}
}
