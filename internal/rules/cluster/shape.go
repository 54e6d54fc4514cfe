package cluster

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

var (
	configType  = reflect.TypeFor[Config]()
	serviceType = reflect.TypeFor[Service]()
)

// field is a key of a block.
type field struct {
	reflect.StructField
	key string
	// services have the field. Empty means all of them.
	services []string
}

var knownFields sync.Map

// fieldsOf lists a struct's keys, those of inlined structs included. The list is shared.
func fieldsOf(t reflect.Type) (fields []field) {
	if known, found := knownFields.Load(t); found {
		return known.([]field)
	}
	defer func() { knownFields.Store(t, fields) }()
	for f := range t.Fields() {
		key, services := strings.TrimSuffix(f.Tag.Get("yaml"), ",omitempty"), strings.Fields(f.Tag.Get("for"))
		if key == ",inline" {
			for _, inner := range fieldsOf(f.Type) {
				inner.Index, inner.services = slices.Concat(f.Index, inner.Index), services
				fields = append(fields, inner)
			}
		} else if key != "" {
			fields = append(fields, field{f, key, services})
		}
	}
	return fields
}

func keysOf(fields []field) (keys []string) {
	for _, f := range fields {
		keys = append(keys, f.key)
	}
	return keys
}

// fieldsAt lists the keys that the block at path may have: a service has only its own.
func fieldsAt(t reflect.Type, path string) []field {
	fields := fieldsOf(t)
	if t != serviceType {
		return fields
	}
	parts := steps(path)
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
		return len(f.services) > 0 && !slices.Contains(f.services, parts[len(parts)-1])
	})
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// checkShape reports unknown keys and values of the wrong type, and tags each scalar with its field's type.
func checkShape(n *yaml.Node, t reflect.Type, path string, r *Report) {
	t = pointee(t)
	switch kind := t.Kind(); {
	case isNull(n) || kind == reflect.Interface:
	case kind == reflect.Struct && n.Kind == yaml.MappingNode:
		checkKeys(n, t, path, r)
	case kind == reflect.Map && n.Kind == yaml.MappingNode, kind == reflect.Slice && n.Kind == yaml.SequenceNode:
		for path, child := range children(n, path) {
			checkShape(child, t.Elem(), path, r)
		}
	case kind == reflect.Slice:
		r.Fail(path, "must be a list", "put each item on a line of its own, after a dash")
	case kind == reflect.Struct || kind == reflect.Map:
		r.Fail(path, "must be a block of keys", movedTo(path))
	case n.Kind != yaml.ScalarNode:
		r.Fail(path, "must be a single value", "quote a value that starts with { or [")
	default:
		checkScalar(n, kind, path, r)
	}
}

func checkKeys(n *yaml.Node, t reflect.Type, path string, r *Report) {
	fields := fieldsAt(t, path)
	keys := keysOf(fields)
	var known []*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0].Value
		at := Join(path, key)
		if i := slices.Index(keys, key); i >= 0 {
			checkShape(pair[1], fields[i].Type, at, r)
			known = append(known, pair...)
			continue
		}
		suggestion := cmp.Or(movedTo(at), DidYouMean(key, keys), "remove it")
		switch {
		case path == "" && strings.HasPrefix(key, "x-"): // A place for anchors.
		case t == serviceType:
			r.add(Warning, at, pair[0].Line, "this service has no such field, so it has no effect", suggestion)
		case movedTo(at) != "":
			r.add(Error, at, pair[0].Line, "belongs to an earlier shape of the format", suggestion)
		default:
			r.add(Error, at, pair[0].Line, "unknown key", suggestion)
		}
	}
	n.Content = known
}

var booleans = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func checkScalar(n *yaml.Node, kind reflect.Kind, path string, r *Report) {
	suggestion := ""
	if strings.Contains(n.Value, "${") {
		suggestion = "references work only in fields that hold text"
	}
	switch kind {
	case reflect.Bool:
		value, ok := booleans[strings.ToLower(n.Value)]
		if !ok {
			r.Fail(path, "must be true or false", suggestion)
		}
		n.Tag, n.Value = "!!bool", strconv.FormatBool(value)
	case reflect.Int:
		value, err := strconv.ParseInt(n.Value, 10, 32)
		if err != nil {
			r.Fail(path, "must be a whole number", suggestion)
		}
		n.Tag, n.Value = "!!int", strconv.FormatInt(value, 10)
	default:
		if !strings.HasPrefix(n.ShortTag(), "!!") {
			r.Fail(path, "starts with a YAML tag", "quote a value that starts with !")
		}
		// So that 1.30 stays 1.30.
		n.Tag = tagString
	}
}

// walk visits every value of the configuration. A list's items have the list's tag.
func (c *Config) walk(visit func(path string, tag reflect.StructTag, value reflect.Value)) {
	var descend func(string, reflect.StructTag, reflect.Value)
	descend = func(path string, tag reflect.StructTag, value reflect.Value) {
		visit(path, tag, value)
		switch value = reflect.Indirect(value); value.Kind() {
		case reflect.Struct:
			for _, f := range fieldsOf(value.Type()) {
				descend(Join(path, f.key), f.Tag, value.FieldByIndex(f.Index))
			}
		case reflect.Slice:
			for i := range value.Len() {
				descend(Index(path, i), tag, value.Index(i))
			}
		case reflect.Map:
			keys := value.MapKeys()
			slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
			for _, key := range keys {
				descend(Join(path, key.String()), "", value.MapIndex(key))
			}
		}
	}
	descend("", "", reflect.ValueOf(c))
}
