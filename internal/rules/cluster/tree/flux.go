package tree

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// The Secrets in flux-system that a tree expects.
const (
	// KeySecret holds the cluster's age keys in KeySecretField.
	KeySecret      = "sops-age"
	KeySecretField = "age.agekey"
	// BaseSecret opens a base repository other than the public one.
	BaseSecret = "opencenter-base"
)

// fluxNamespace is also the name of the GitRepository and the Kustomization with which Flux starts.
const fluxNamespace = "flux-system"

// stage is a Flux Kustomization.
type stage struct {
	name, source, path string
	// file is where it is written, within the overlay.
	file string
	// after are the stages that it waits for if they exist, and named those that the cluster's file asks for.
	after, named []string
	// spec is laid over the usual one.
	spec fields
}

// flux collects a cluster's sources and stages.
type flux struct {
	*renderer
	stages []stage
	// sources are keyed by their file within the overlay.
	sources map[string]fields
}

func (r *renderer) applications() {
	f := &flux{renderer: r, sources: map[string]fields{}}
	f.needSources("services")
	for _, s := range r.enabledServices() {
		f.addService(s)
	}
	f.addCustomerRepository()
	f.checkOrder()
	f.write()
	if rules := r.GitOps.OverlayUnits.SOPS; rules.Enabled {
		r.addYAML(OverlayDir(r.Meta.Name)+"/.sops.yaml", fields{"creation_rules": list(rules.Rules, func(rule cluster.SOPSRule) any {
			return fields{"path_regex": rule.PathRegex, "age": strings.Join(rule.AgeRecipients, ","), "encrypted_regex": rule.EncryptedRegex}
		})})
	}
}

// addStage adds a stage once, since services may share one.
func (f *flux) addStage(added stage) {
	if index := slices.IndexFunc(f.stages, func(s stage) bool { return s.name == added.name }); index < 0 {
		f.stages = append(f.stages, added)
	} else if f.stages[index].path != added.path {
		f.fail("two Flux Kustomizations would be named %s", added.name)
	}
}

// needSources adds the stage that applies a group's GitRepositories, and returns its name.
func (f *flux) needSources(group string) string {
	name := strings.TrimPrefix(group+"-sources", "services-")
	f.addStage(stage{
		name: name, source: fluxNamespace, path: path.Join(OverlayDir(f.Meta.Name), group, "sources"), file: group + "/fluxcd/sources.yaml",
		// One source that cannot be fetched must not hold up the services of the others.
		spec: fields{"wait": false},
	})
	return name
}

func (f *flux) addSource(group, name string, spec fields) {
	file, source := group+"/sources/"+name+".yaml", gitRepository(name, spec)
	for otherFile, other := range f.sources {
		if path.Base(otherFile) == path.Base(file) {
			if !reflect.DeepEqual(other, source) {
				f.fail("the services that share the source %s ask for different repositories or refs; give one a source_name of its own", name)
			}
			return
		}
	}
	f.sources[file] = source
}

func gitRepository(name string, spec fields) fields {
	return object("source.toolkit.fluxcd.io/v1", "GitRepository", name, fields{"metadata": fields{"namespace": fluxNamespace}, "spec": spec})
}

func (f *flux) baseSource(s *service) fields {
	base := f.GitOps.BaseRepo
	url := cmp.Or(s.Source.Repo, base.URL)
	public := strings.TrimSuffix(url, ".git") == strings.TrimSuffix(cluster.BaseRepoURL, ".git")
	var ref fields
	switch {
	case s.Source.Release != "":
		ref = fields{"tag": s.Source.Release}
	case s.Source.Branch != "":
		ref = fields{"branch": s.Source.Branch}
	case public && (base.Release+base.Branch == "" || s.sinceCommit && base.Release == "2026.01"):
		ref = fields{"commit": BaseCommit}
	case base.Release != "":
		ref = fields{"tag": base.Release}
	default:
		ref = fields{"branch": cmp.Or(base.Branch, "main")}
	}
	spec := fields{"url": url, "ref": ref, "interval": "15m"}
	if !public {
		spec["secretRef"] = fields{"name": BaseSecret}
	}
	return spec
}

// addService chains a service's stages: those before, its base and its overlay in either order, and those after.
func (f *flux) addService(s *service) {
	sources := f.needSources(s.group)
	spec := fields{
		"force": s.AdoptionMode != "sync", "suspend": given(s.AdoptionMode == "deferred"),
		"commonMetadata": fields{"labels": fields{"app.kubernetes.io/part-of": s.Name, "app.kubernetes.io/managed-by": "flux", "opencenter/managed-by": "opencenter"}},
	}
	file := s.group + "/fluxcd/" + s.Name + ".yaml"
	fromBase := func(b baseStage, after ...string) stage {
		f.addSource(s.group, s.SourceName, f.baseSource(s))
		return stage{name: b.name, source: s.SourceName, path: path.Join("applications/base/services", b.base), file: file, after: append(after, sources), spec: spec}
	}
	named := slices.Clone(s.ExtraDependencies)
	for _, dependency := range s.ConditionalDependencies {
		if s.Other(dependency.WhenEnabled) != nil {
			named = append(named, dependency.Name)
		}
	}
	patches, _ := s.execute("patches")
	patched := merge(spec, fields{"patches": each(patches, func(patch any) any {
		return fields{"target": fields{"kind": patch.(fields)["kind"]}, "patch": string(f.encode(patch))}
	})})

	base := stage{name: s.stem + "-base"}
	overlay := stage{name: s.stem + "-override", source: fluxNamespace, path: s.dir(), file: file, after: []string{sources}, named: s.OverrideDependsOn, spec: spec}
	hasBase, hasOverlay := !s.noBase && !s.SingleStage, !s.BaseOnly
	if !hasBase && !hasOverlay {
		f.fail("%s: base_only leaves nothing of a service that the base repository does not have", s.path)
	}
	if hasBase {
		base = f.addStagesBefore(s, fromBase, patched)
		base.named = named
		overlay.after = append(overlay.after, base.after[len(s.needs):]...)
	} else {
		overlay.name, overlay.after, overlay.named = s.stem, append(overlay.after, s.needs...), append(named, overlay.named...)
	}
	if hasOverlay {
		if s.overlay() {
			overlay.after = append(overlay.after, "envoy-gateway-api-base")
		}
		switch {
		case !hasBase:
		case s.valuesFirst && !slices.Contains(overlay.named, base.name):
			base.after = append(base.after, overlay.name)
		case len(overlay.named) == 0 && !slices.Contains(base.named, overlay.name):
			overlay.after = append(overlay.after, base.name)
		}
		f.addStage(overlay)
	} else if s.OverrideValues != "" || len(s.CustomResources)+len(s.credentials()) > 0 || (s.Image != cluster.Image{}) {
		f.note("%s: base_only leaves out its values, image, secrets and custom_resources", s.path)
	}
	if hasBase {
		f.addStage(base)
		for _, b := range s.after {
			if b.requires == "" || s.Other(b.requires) != nil {
				f.addStage(fromBase(b, base.name, b.requires+"-base"))
			}
		}
	}
}

// addStagesBefore adds the stages that lead up to a service's base stage, and returns that.
func (f *flux) addStagesBefore(s *service, fromBase func(baseStage, ...string) stage, spec fields) stage {
	after := slices.Clone(s.needs)
	for _, b := range s.before {
		before := fromBase(b, after...)
		if before.spec = spec; !strings.HasPrefix(b.name, s.Name) {
			// It is shared, so it follows none of this service's settings.
			before.file, before.spec, before.after = s.group+"/fluxcd/"+b.name+".yaml", nil, before.after[len(s.needs):]
		}
		f.addStage(before)
		after = append(after, b.name)
	}
	base := fromBase(baseStage{name: s.stem + "-base", base: path.Join(s.base, s.Edition)}, after...)
	if base.spec = spec; s.namespace == "" {
		base.spec = merge(spec, fields{"targetNamespace": s.Namespace})
	}
	return base
}

func (f *flux) addCustomerRepository() {
	const group = "customer-managed"
	customer := f.GitOps.OverlayUnits.CustomerManaged
	if !customer.Enabled {
		return
	}
	name, sources := cmp.Or(customer.RepositoryName, group), f.needSources(group)
	secret := customer.SecretName
	if customer.EmitSecret {
		key := f.Secrets.OverlayUnits.CustomerManaged
		if key.Identity.Missing() || key.KnownHosts == "" {
			f.fail("secrets.overlay_units.customer_managed needs identity and known_hosts, since emit_secret is on")
		}
		secret = cmp.Or(secret, name)
		f.sources[group+"/sources/secret.yaml"] = object("v1", "Secret", secret, fields{
			"metadata":   fields{"namespace": fluxNamespace},
			"stringData": fields{"identity": string(key.Identity), "identity.pub": key.IdentityPub, "known_hosts": key.KnownHosts},
		})
	}
	f.addSource(group, name, fields{
		"url": customer.RepositoryURL, "ref": fields{"branch": cmp.Or(customer.Branch, "main")}, "interval": cmp.Or(customer.Interval, "15m"), "secretRef": fields{"name": secret},
	})
	prefixed := func(name string) string {
		return strings.TrimPrefix(strings.TrimSuffix(customer.FluxNamePrefix, "-")+"-"+name, "-")
	}
	for _, k := range customer.Kustomizations {
		named := slices.Clone(k.DependsOn)
		for i, dependency := range named {
			if slices.ContainsFunc(customer.Kustomizations, func(other cluster.CustomerKustomization) bool { return other.Name == dependency }) {
				named[i] = prefixed(dependency)
			}
		}
		f.addStage(stage{
			name: prefixed(k.Name), source: name, path: path.Join(".", k.Path), file: group + "/fluxcd/" + k.Name + ".yaml",
			after: []string{sources}, named: named, spec: fields{"interval": cmp.Or(customer.Interval, f.GitOps.Flux.Interval)},
		})
	}
}
