// Package compat holds what users have stored, as real runs stored it, and records more of it. A released fixture
// stays for ever: a change that cannot read it would break everyone who upgrades.
package compat

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/windlass-dev/windlass/deploy"
)

// definitions returns the schema of each kind that the API server stores.
var definitions = sync.OnceValues(func() (map[schema.GroupVersionKind]*structural.Structural, error) {
	files, err := fs.Glob(deploy.Files, "crds/*.yaml")
	all := map[schema.GroupVersionKind]*structural.Structural{}
	for _, file := range files {
		var crd apiextensionsv1.CustomResourceDefinition
		data, err := deploy.Files.ReadFile(file)
		if err = errors.Join(err, yaml.Unmarshal(data, &crd)); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for _, version := range crd.Spec.Versions {
			var root apiextensions.JSONSchemaProps
			if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &root, nil); err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
			if all[schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}], err = structural.NewStructural(&root); err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
		}
	}
	// It exists only in dry runs.
	maps.DeleteFunc(all, func(kind schema.GroupVersionKind, _ *structural.Structural) bool { return kind.Kind == "PlanReview" })
	return all, err
})

// features are the fields that objects set, and the values that they give to enumerations.
type features map[string]bool

func (f features) add(node *structural.Structural, path string, value any) {
	f[path] = true
	if node.ValueValidation != nil && len(node.ValueValidation.Enum) > 0 {
		f[fmt.Sprint(path, "=", value)] = true
	}
	items, _ := value.([]any)
	for _, item := range items {
		if node.Items != nil {
			f.add(node.Items, path+"[]", item)
		}
	}
	members, _ := value.(map[string]any)
	for name, member := range members {
		if property, declared := node.Properties[name]; declared {
			f.add(&property, path+"."+name, member)
		} else if others := node.AdditionalProperties; others != nil && others.Structural != nil {
			f.add(others.Structural, path+".*", member)
		}
	}
}

// beyond counts the features that others lacks.
func (f features) beyond(others features) (count int) {
	for feature := range f {
		if !others[feature] {
			count++
		}
	}
	return count
}
