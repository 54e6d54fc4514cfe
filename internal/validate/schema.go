package validate

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	openapierrors "k8s.io/kube-openapi/pkg/validation/errors"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	openapi "k8s.io/kube-openapi/pkg/validation/validate"
	"sigs.k8s.io/yaml"

	"github.com/windlass-dev/windlass/deploy"
	"github.com/windlass-dev/windlass/internal/source"
)

// definition is the part of a CustomResourceDefinition that matters here.
type definition struct {
	Spec struct {
		Group    string
		Names    struct{ Kind string }
		Versions []struct {
			Name   string
			Schema struct{ OpenAPIV3Schema *spec.Schema }
		}
	}
}

// groups parses an API group's CRDs when one of them is first needed.
var groups = func() map[string]func() []definition {
	files, err := fs.Glob(deploy.Files, "crds/*.yaml")
	utilruntime.Must(err)
	byGroup, loaders := map[string][]string{}, map[string]func() []definition{}
	for _, file := range files {
		group, _, _ := strings.Cut(strings.TrimPrefix(file, "crds/"), "_")
		byGroup[group] = append(byGroup[group], file)
		loaders[group] = sync.OnceValue(func() []definition {
			definitions := make([]definition, len(byGroup[group]))
			for i, file := range byGroup[group] {
				data, err := deploy.Files.ReadFile(file)
				utilruntime.Must(errors.Join(err, yaml.Unmarshal(data, &definitions[i])))
			}
			return definitions
		})
	}
	return loaders
}()

func schemaOf(kind schema.GroupVersionKind) (*spec.Schema, error) {
	load := groups[kind.Group]
	if load == nil {
		return nil, fmt.Errorf("there is no API group %s; %s", kind.Group, source.Suggest(kind.Group, slices.Sorted(maps.Keys(groups))))
	}
	var kinds []string
	for _, crd := range load() {
		for _, version := range crd.Spec.Versions {
			if crd.Spec.Names.Kind == kind.Kind && version.Name == kind.Version {
				return version.Schema.OpenAPIV3Schema, nil
			}
		}
		kinds = append(kinds, crd.Spec.Names.Kind)
	}
	return nil, fmt.Errorf("%s has no kind %s; check the version, or %s", kind.GroupVersion(), kind.Kind, source.Suggest(kind.Kind, kinds))
}

var (
	// The words with which the validator, and the API server, repeat a field's path or value.
	schemaPrefix = regexp.MustCompile(`^\S* in body `)
	causePrefix  = regexp.MustCompile(`^(Invalid value|Forbidden): `)
)

// checkSchema does what the API server does before admission, but for the CEL rules. It fills in the defaults.
func checkSchema(root *spec.Schema, o map[string]any, refuse func(path, detail string)) {
	metadata := o["metadata"]
	delete(o, "metadata")
	delete(o, "status")
	complete(root, o, nil, refuse)
	delete(o, "status")
	o["metadata"] = metadata
	failures := openapi.NewSchemaValidator(root, nil, "", strfmt.Default).Validate(o).Errors
	slices.SortFunc(failures, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	for _, err := range failures {
		failure, isOfField := errors.AsType[*openapierrors.Validation](err)
		switch {
		case !isOfField:
			refuse("", err.Error())
		case failure.Code() == openapierrors.RequiredFailCode:
			refuse(strings.TrimPrefix(failure.Name, "."), "is missing; add it")
		case failure.Code() == openapierrors.EnumFailCode:
			words := strings.Fields(strings.Trim(fmt.Sprint(failure.Values), "[]"))
			refuse(failure.Name, fmt.Sprintf("%.80q is unknown; %s", fmt.Sprint(failure.Value), source.Suggest(fmt.Sprint(failure.Value), words)))
		default:
			refuse(failure.Name, schemaPrefix.ReplaceAllString(failure.Error(), ""))
		}
	}
}

// complete drops nulls, adds defaults, and refuses unknown fields.
func complete(node *spec.Schema, value any, path *field.Path, refuse func(path, detail string)) {
	if items, isList := value.([]any); isList && node.Items != nil && node.Items.Schema != nil {
		for i, item := range items {
			complete(node.Items.Schema, item, path.Index(i), refuse)
		}
	}
	mapping, isMapping := value.(map[string]any)
	if open, _ := node.Extensions.GetBool("x-kubernetes-preserve-unknown-fields"); !isMapping || open || !node.Type.Contains("object") {
		return
	}
	maps.DeleteFunc(mapping, func(_ string, value any) bool { return value == nil })
	for name, property := range node.Properties {
		if mapping[name] == nil && property.Default != nil {
			mapping[name] = runtime.DeepCopyJSONValue(property.Default)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(mapping)) {
		if property, known := node.Properties[name]; known {
			complete(&property, mapping[name], path.Child(name), refuse)
		} else if others := node.AdditionalProperties; others != nil && others.Schema != nil {
			complete(others.Schema, mapping[name], path.Key(name), refuse)
		} else {
			refuse(path.Child(name).String(), "there is no such field; "+source.Suggest(name, slices.Sorted(maps.Keys(node.Properties))))
		}
	}
}
