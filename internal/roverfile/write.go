package roverfile

import (
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// WriteSpec returns a Rover's spec in the flat form that REST uses.
func WriteSpec(rover *unstructured.Unstructured) map[string]any {
	from, _ := rover.Object["spec"].(fields)
	return spec.writeMapping(from)
}

// Unsaid returns the paths of the fields in a Rover's spec that the flat form has no key for.
func Unsaid(rover *unstructured.Unstructured) (paths []string, _ error) {
	var flat yaml.Node
	if err := flat.Encode(WriteSpec(rover)); err != nil {
		return nil, err
	}
	var compare func(before, after any, path string)
	compare = func(before, after any, path string) {
		mapping, isMapping := before.(fields)
		list, isList := before.([]any)
		kept, _ := after.(fields)
		keptItems, _ := after.([]any)
		if !isMapping && !isList && before != nil && before != "" && after == nil {
			paths = append(paths, path)
		}
		for _, name := range slices.Sorted(maps.Keys(mapping)) {
			compare(mapping[name], kept[name], path+"."+name)
		}
		keptItems = append(keptItems, make([]any, len(list))...)
		for i, item := range list {
			compare(item, keptItems[i], fmt.Sprintf("%s[%d]", path, i))
		}
	}
	compare(rover.Object["spec"], ReadSpec(&flat, "").Rover.Object["spec"], "spec")
	return paths, nil
}

func (k key) writeMapping(from fields) fields {
	flat := fields{}
	for _, child := range k.keys {
		var value any
		switch {
		case flat[child.yieldsTo] != nil:
		case child.lens != nil && child.lens.get != nil:
			value = child.lens.get(from)
		case child.to != "" || child.keys != nil:
			if value = get(from, child.to); value == nil && child.otherwise != "" {
				value = get(from, child.otherwise)
			}
		}
		if value = child.write(value); value != nil {
			flat[child.name] = value
		}
	}
	return flat
}

func (k key) write(value any) any {
	all, isList := value.([]any)
	if !isList {
		return k.writeItem(value)
	}
	var flat []any
	for _, item := range all {
		if mapping, _ := item.(fields); k.hides == nil || !k.hides(mapping) {
			flat = append(flat, k.writeItem(item))
		}
	}
	if len(flat) == 0 {
		return nil
	}
	return flat
}

func (k key) writeItem(value any) any {
	mapping, isMapping := value.(fields)
	if !isMapping || k.kind >= words {
		if chosen, known := k.choose(fmt.Sprint(value)); known && value != nil {
			return chosen.file
		}
		return value
	}
	flat := k.writeMapping(mapping)
	for _, variant := range k.variants {
		if inner, present := mapping[variant.to].(fields); present {
			maps.Copy(flat, variant.typed().writeMapping(inner))
		}
	}
	if len(flat) == 0 {
		return nil
	}
	return flat
}
