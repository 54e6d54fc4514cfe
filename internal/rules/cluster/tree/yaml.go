package tree

import (
	"bytes"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
)

// fields is a mapping of YAML or HCL. Files are built as values and then encoded, so that no text can change their structure.
type fields = map[string]any

func (r *renderer) encode(documents ...any) []byte {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	for _, document := range documents {
		if err := encoder.Encode(withoutBlanks(document)); err != nil {
			r.errs = append(r.errs, err)
		}
	}
	return out.Bytes()
}

func (r *renderer) addYAML(name string, documents ...any) { r.add(name, r.encode(documents...), Clear) }

// verbatim is a user's own YAML, in which null and "" mean something.
type verbatim map[string]any

// withoutBlanks drops nulls, empty strings, and the mappings and lists that held nothing else. That spares every
// optional field a condition.
func withoutBlanks(value any) any {
	switch value := value.(type) {
	case string:
		return given(value)
	case []string:
		return given(value)
	case fields:
		kept := fields{}
		for key, item := range value {
			if item = withoutBlanks(item); item != nil {
				kept[key] = item
			}
		}
		if len(kept) == 0 && len(value) > 0 {
			return nil
		}
		return kept
	case []any:
		kept := []any{}
		for _, item := range value {
			if item = withoutBlanks(item); item != nil {
				kept = append(kept, item)
			}
		}
		if len(kept) == 0 && len(value) > 0 {
			return nil
		}
		return kept
	}
	return value
}

// merge lays over on base, mapping by mapping, as Helm does.
func merge(base, over fields) fields {
	merged := fields{}
	maps.Copy(merged, base)
	for key, value := range over {
		inner, isMapping := value.(fields)
		if under, wasMapping := merged[key].(fields); isMapping && wasMapping {
			value = merge(under, inner)
		}
		merged[key] = value
	}
	return merged
}

// nest returns a value beneath a path of keys.
func nest(keys []string, value fields) fields {
	for _, key := range slices.Backward(keys) {
		value = fields{key: value}
	}
	return value
}

// each converts a list. An empty one becomes nil, and so is left out.
func each[T any](items []T, convert func(T) any) any {
	if len(items) == 0 {
		return nil
	}
	return list(items, convert)
}

func list[T any](items []T, convert func(T) any) []any {
	converted := []any{}
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
