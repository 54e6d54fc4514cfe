package tree

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"
	helmyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

const valuesFile = "helm-values/override-values.yaml"

func (s *service) dir() string { return path.Join(OverlayDir(s.r.Meta.Name), s.group, s.Name) }

// overlay writes the service's folder, and reports whether it has a route.
func (s *service) overlay() (routed bool) {
	var resources []string
	byFile := map[string][]any{}
	for _, o := range s.objects() {
		metadata, _ := o["metadata"].(fields)
		kind, _ := o["kind"].(string)
		file := strings.ToLower(kind) + ".yaml"
		if name, _ := metadata["name"].(string); kind == "Secret" && name != s.SecretName() {
			file = "secret-" + name + ".yaml"
		}
		if byFile[file] = append(byFile[file], o); len(byFile[file]) == 1 {
			resources = append(resources, file)
		}
	}
	for _, file := range resources {
		if name := s.dir() + "/" + file; strings.HasPrefix(file, "secret") {
			s.r.addSecret(name, byFile[file][0].(fields))
		} else {
			s.r.addYAML(name, byFile[file]...)
		}
	}
	for _, file := range s.CustomResources {
		if file = path.Clean(file); !s.r.present(path.Join(s.dir(), file)) {
			s.r.note("%s.custom_resources: %s is left out until you add it to %s", s.path, file, s.dir())
		} else if !slices.Contains(resources, file) {
			resources = append(resources, file)
		}
	}
	content := kustomization(resources)
	content["namespace"] = s.Namespace
	if s.addValues() {
		content["secretGenerator"] = []any{fields{
			"name": s.values + "-values-override", "type": "Opaque", "files": []string{"override.yaml=" + valuesFile},
			// The label makes Flux upgrade the release when the values change.
			"options": fields{"disableNameSuffixHash": true, "labels": fields{"reconcile.fluxcd.io/watch": "Enabled"}},
		}}
	}
	if s.ownKustomizationBuilds() {
		s.r.add(s.dir()+"/kustomization.yaml", []byte(s.KustomizationContent), Clear)
	} else {
		s.r.addYAML(s.dir()+"/kustomization.yaml", content)
	}
	return byFile["httproute.yaml"] != nil
}

func kustomization(resources []string) fields {
	return fields{"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization", "resources": list(resources, func(name string) any { return name })}
}

func object(apiVersion, kind, name string, content fields) fields {
	return merge(content, fields{"apiVersion": apiVersion, "kind": kind, "metadata": fields{"name": name}})
}

func (s *service) objects() (objects []fields) {
	if (s.valuesFirst && len(s.before) == 0 || s.noBase || s.SingleStage) && s.Namespace != fluxNamespace && s.Namespace != "kube-system" {
		// The base's own Namespace comes later, and must keep its labels.
		objects = append(objects, object("v1", "Namespace", s.Namespace, fields{"metadata": fields{"annotations": fields{
			"kustomize.toolkit.fluxcd.io/ssa": "IfNotPresent", "kustomize.toolkit.fluxcd.io/prune": "disabled",
		}}}))
	}
	if data := s.credentials(); len(data) > 0 {
		objects = append(objects, object("v1", "Secret", s.SecretName(), fields{"stringData": data}))
	}
	documents, _ := s.execute("objects")
	for _, document := range documents {
		if o, ok := document.(fields); ok {
			objects = append(objects, o)
		}
	}
	return objects
}

// credentials returns the service's block of secrets and its service_secrets, or nothing if no credential is filled in.
func (s *service) credentials() fields {
	data := fields{}
	var collect func(prefix string, block fields)
	collect = func(prefix string, block fields) {
		if block["enabled"] == false {
			return
		}
		for _, key := range sortedKeys(block) {
			value := block[key]
			key = prefix + strings.ReplaceAll(key, "_", "-")
			if inner, ok := value.(fields); ok {
				collect(key+"-", inner)
			} else if text, ok := value.(string); ok && !cluster.Secret(text).Missing() {
				data[key] = text
			}
		}
	}
	if slices.ContainsFunc(s.r.filledIn, func(c cluster.Credential) bool { return strings.HasPrefix(c.Path, "secrets."+s.secrets+".") }) {
		var blocks fields
		if err := yaml.Unmarshal(s.r.encode(s.r.Secrets), &blocks); err != nil {
			s.r.fail("%s: its secrets cannot be written as YAML", s.path)
		}
		block, _ := blocks[s.secrets].(fields)
		collect("", block)
	}
	if s.secrets == "grafana" && len(data) > 0 {
		data["admin-user"] = cmp.Or(s.r.Secrets.Grafana.AdminUser, "admin")
	}
	own := s.r.Secrets.ServiceSecrets[s.Name]
	for _, key := range sortedKeys(own) {
		if len(validation.IsConfigMapKey(key)) > 0 {
			s.r.fail("secrets.service_secrets.%s: %q cannot be a key of a Secret; use letters, digits, dots, dashes and underscores", s.Name, key)
		}
		collect("", fields{key: string(own[key])})
	}
	return data
}

// addSecret keeps the labels and annotations that were added to the Secret in the repository.
func (r *renderer) addSecret(name string, secret fields) {
	var existing struct {
		Metadata struct{ Labels, Annotations fields }
	}
	if r.options.Existing != nil {
		if data, err := fs.ReadFile(r.options.Existing, name); err == nil && yaml.Unmarshal(data, &existing) == nil {
			secret = merge(fields{"metadata": fields{"labels": given(verbatim(existing.Metadata.Labels)), "annotations": given(verbatim(existing.Metadata.Annotations))}}, secret)
		}
	}
	r.add(name, r.encode(merge(fields{"type": "Opaque"}, secret)), SecretData)
}

// addValues writes the Helm values, if there are any: the template's, then the image, then the user's own.
func (s *service) addValues() bool {
	values, hasImage := fields{}, s.Image != cluster.Image{}
	if hasImage && s.image == noImage {
		s.Note("image", "the service has several images, or none")
	}
	if s.noChart || !s.HasOverrideValues {
		if s.OverrideValues != "" {
			s.Note("override_values", "the service has no chart, or has_override_values is false")
		}
		return false
	}
	documents, secret := s.execute("values")
	if len(documents) > 0 {
		values, _ = documents[0].(fields)
	}
	if hasImage && s.image != noImage {
		image, _ := withoutBlanks(fields{"repository": s.Image.Repository, "tag": s.Image.Tag}).(fields)
		values = merge(values, nest(strings.Split(cmp.Or(s.image, "image"), "."), image))
	}
	var own fields
	// Helm reads YAML 1.1 by way of JSON: no is false, a date is text, and so is every key.
	if err := helmyaml.Unmarshal([]byte(s.OverrideValues), &own); err != nil {
		s.r.fail("%s.override_values must be a YAML mapping", s.path)
	}
	if values = merge(values, own); len(values) == 0 {
		return false
	}
	encryption := Clear
	// Nothing tells which of a user's values are credentials.
	if secret || len(own) > 0 {
		encryption = AllValues
	}
	s.r.add(s.dir()+"/"+valuesFile, s.r.encode(verbatim(values)), encryption)
	return true
}

// ownKustomizationBuilds reports whether there is a kustomization_content, and all that it refers to. That of a new
// openCenter file names files that only openCenter writes.
func (s *service) ownKustomizationBuilds() bool {
	var own struct {
		Resources, Components []string
		Merged                []string `yaml:"patchesStrategicMerge"`
	}
	if err := yaml.Unmarshal([]byte(s.KustomizationContent), &own); err != nil {
		s.r.fail("%s.kustomization_content is not a Kustomization", s.path)
	}
	for _, name := range slices.Concat(own.Resources, own.Components, own.Merged) {
		if inlineOrRemote := strings.Contains(name, ":") || strings.HasPrefix(name, "github.com/"); !inlineOrRemote && !s.r.present(path.Join(s.dir(), name)) {
			s.Note("kustomization_content", "it refers to "+name+", which is not in the repository; remove the field, or add the file")
			return false
		}
	}
	return strings.TrimSpace(s.KustomizationContent) != ""
}
