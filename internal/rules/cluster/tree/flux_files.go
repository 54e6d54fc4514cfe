package tree

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func (f *flux) stage(name string) (stage, bool) {
	if index := slices.IndexFunc(f.stages, func(s stage) bool { return s.name == name }); index >= 0 {
		return f.stages[index], true
	}
	return stage{}, false
}

func (f *flux) dependencies(s stage) []string {
	existing := slices.DeleteFunc(slices.Clone(s.after), func(name string) bool { _, exists := f.stage(name); return !exists })
	return slices.Compact(slices.Sorted(slices.Values(append(existing, s.named...))))
}

// checkOrder finds the stages that Flux would wait on for ever.
func (f *flux) checkOrder() {
	done := map[string]bool{}
	var visit func(s stage, trail []string)
	visit = func(s stage, trail []string) {
		if start := slices.Index(trail, s.name); start >= 0 {
			f.fail("these Flux Kustomizations would wait for each other: %s", strings.Join(append(trail[start:], s.name), " -> "))
			return
		}
		if done[s.name] {
			return
		}
		for _, name := range f.dependencies(s) {
			if next, exists := f.stage(name); exists {
				visit(next, append(slices.Clip(trail), s.name))
			} else {
				f.note("the Flux Kustomization %s waits for %s, which is not generated", s.name, name)
			}
		}
		done[s.name] = true
	}
	for _, s := range f.stages {
		visit(s, nil)
	}
}

func (f *flux) kustomization(s stage) fields {
	spec := fields{
		"sourceRef": fields{"kind": "GitRepository", "name": s.source}, "path": "./" + s.path,
		"interval": f.GitOps.Flux.Interval, "retryInterval": "1m", "timeout": "10m", "prune": f.GitOps.Flux.Prune, "wait": true,
		"dependsOn": each(f.dependencies(s), func(name string) any { return fields{"name": name} }),
	}
	if s.source == fluxNamespace {
		spec["decryption"] = fields{"provider": "sops", "secretRef": fields{"name": KeySecret}}
	}
	return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", s.name, fields{"metadata": fields{"namespace": fluxNamespace}, "spec": merge(spec, s.spec)})
}

// write writes the sources and the stages, a kustomization.yaml for each of their folders, and the way to those.
func (f *flux) write() {
	overlay := OverlayDir(f.Meta.Name)
	files, folders := map[string][]any{}, map[string][]string{}
	for _, s := range f.stages {
		files[s.file] = append(files[s.file], f.kustomization(s))
		folders[path.Dir(path.Dir(s.file))+"/sources"] = nil
	}
	for file, source := range f.sources {
		files[file] = []any{source}
	}
	for _, file := range sortedKeys(files) {
		if first := files[file][0].(fields); first["kind"] == "Secret" {
			f.addSecret(overlay+"/"+file, first)
		} else {
			f.addYAML(overlay+"/"+file, files[file]...)
		}
		folders[path.Dir(file)] = append(folders[path.Dir(file)], path.Base(file))
	}
	var entries []string
	for _, folder := range sortedKeys(folders) {
		f.addYAML(overlay+"/"+folder+"/kustomization.yaml", kustomization(append(folders[folder], f.addedByHand(overlay+"/"+folder)...)))
		if path.Base(folder) == "fluxcd" {
			entries = append(entries, folder)
		}
	}
	f.writeEntry(entries)
}

// addedByHand returns the other files in a folder of sources or stages. They stay listed, because Flux deletes all that
// a Kustomization has installed once it is gone from the list.
func (f *flux) addedByHand(dir string) (files []string) {
	if f.options.Existing == nil {
		return nil
	}
	entries, _ := fs.ReadDir(f.options.Existing, dir)
	for _, entry := range entries {
		name := dir + "/" + entry.Name()
		_, generated := f.tree.Files[name]
		data, err := fs.ReadFile(f.options.Existing, name)
		// A file of ours that is not generated now is about to be deleted.
		if err != nil || path.Ext(name) != ".yaml" || entry.Name() == "kustomization.yaml" || entry.Name() == "secret.yaml" || bytes.HasPrefix(data, []byte(strings.TrimSpace(header))) {
			continue
		}
		taken, others := f.sortOut(data)
		if !generated && !taken {
			files = append(files, entry.Name())
			continue
		}
		for _, other := range others {
			f.note("once this is pushed, Flux deletes the Kustomization %s of %s and what it installed; first set prune: false on it and push that", other, name)
		}
	}
	return files
}

// sortOut reports whether a file has an object that is generated too, and names its Kustomizations that are not.
func (f *flux) sortOut(data []byte) (taken bool, others []string) {
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var o struct {
			Kind     string
			Metadata struct{ Name string }
		}
		if decoder.Decode(&o) != nil {
			return taken, others
		}
		_, isStage := f.stage(o.Metadata.Name)
		isSource := slices.ContainsFunc(f.stages, func(s stage) bool { return s.source == o.Metadata.Name })
		taken = taken || o.Kind == "Kustomization" && isStage || o.Kind == "GitRepository" && isSource
		if o.Kind == "Kustomization" && !isStage {
			others = append(others, o.Metadata.Name)
		}
	}
}

func (f *flux) writeEntry(entries []string) {
	repository, overlay, entry := f.GitOps.Repository, OverlayDir(f.Meta.Name), EntryDir(f.Config)
	if first, _, _ := strings.Cut(entry, "/"); entry != overlay && (strings.HasPrefix(first, ".") || first == "" || first == "applications" || first == "infrastructure") {
		f.fail("gitops.repository.path must be %s, or a folder of this cluster's own such as clusters/%s", overlay, f.Meta.Name)
		return
	}
	f.tree.Sync = f.encode(
		gitRepository(fluxNamespace, fields{
			"url": repository.URL, "ref": fields{"branch": repository.Branch}, "interval": "1m", "secretRef": fields{"name": cmp.Or(repository.SecretName, fluxNamespace)},
		}),
		// It does not wait, or it could not deliver the fix for a stage that fails.
		f.kustomization(stage{name: fluxNamespace, source: fluxNamespace, path: entry, spec: fields{"wait": false}}),
	)
	// A folder that "flux bootstrap" wrote holds Flux's controllers. Dropping it would make Flux delete itself.
	bootstrapped := func(dir string) bool { return f.present(dir + "/flux-system/gotk-components.yaml") }
	home := entry
	if bootstrapped(overlay) && !bootstrapped(entry) {
		home = overlay
	}
	if !bootstrapped(home) {
		f.add(home+"/flux-system/gotk-sync.yaml", f.tree.Sync, Clear)
		f.addYAML(home+"/flux-system/kustomization.yaml", kustomization([]string{"gotk-sync.yaml"}))
	}
	resources := map[string][]string{entry: {relative(entry, overlay)}}
	resources[overlay] = entries
	resources[home] = append([]string{"flux-system"}, resources[home]...)
	for _, dir := range sortedKeys(resources) {
		f.addYAML(dir+"/kustomization.yaml", kustomization(resources[dir]))
	}
}
