package cluster

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// schema is the part of JSON Schema that the configuration needs.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Minimum     *int64             `json:"minimum,omitempty"`
	Maximum     *int64             `json:"maximum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Patterns    map[string]*schema `json:"patternProperties,omitempty"`
	// Others is a *schema, or false.
	Others any `json:"additionalProperties,omitempty"`
}

// JSONSchema describes the file for editors. It requires only what every provider and region does.
func JSONSchema() ([]byte, error) {
	root := schemaOf(configType, "", "")
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", "Windlass cluster file"
	root.Patterns = map[string]*schema{"^x-": {}}
	data, err := json.MarshalIndent(root, "", " ")
	return append(data, '\n'), err
}

func schemaOf(t reflect.Type, tag reflect.StructTag, path string) *schema {
	s := &schema{}
	switch t = pointee(t); t.Kind() {
	case reflect.Bool:
		s.Type = []string{"boolean"}
	case reflect.Int:
		s.Type = []string{"integer"}
		for word := range strings.FieldsSeq(tag.Get("is")) {
			if limits, ok := ranges[word]; ok {
				s.Minimum, s.Maximum = &limits.least, &limits.most
			}
		}
	case reflect.String:
		s.Type, s.Description = []string{"string", "number", "boolean", "null"}, wanted(tag)
		if allowed := strings.Fields(tag.Get("oneof")); len(allowed) > 0 {
			s.AnyOf = []*schema{{Enum: allowed}, {Type: []string{"string", "null"}, Pattern: `^$|\$\{`}}
		}
	case reflect.Slice:
		s.Type, s.Items = []string{"array", "null"}, schemaOf(t.Elem(), tag, Index(path, 0))
	case reflect.Map:
		s.Type, s.Others = []string{"object", "null"}, schemaOf(t.Elem(), "", Join(path, "*"))
		if t.Elem() == serviceType && within(path, PathServices) {
			s.Properties = map[string]*schema{}
			for name := range catalog {
				s.Properties[name] = schemaOf(serviceType, "", Join(path, name))
			}
		}
	case reflect.Struct:
		s.describe(t, path)
	}
	return s
}

func (s *schema) describe(t reflect.Type, path string) {
	s.Type, s.Properties = []string{"object", "null"}, map[string]*schema{}
	if t != serviceType {
		s.Others = false
	}
	for _, f := range fieldsAt(t, path) {
		at := Join(path, f.key)
		property := schemaOf(f.Type, f.Tag, at)
		if at == PathInfrastructure+"provider" {
			property.AnyOf = []*schema{{Enum: append(Providers(), "vsphere")}, {Pattern: `\$\{`}}
		}
		if s.Properties[f.key] = property; has(f.Tag, "required") && alwaysWritten(at) || f.Type.Kind() == reflect.Struct && len(property.Required) > 0 {
			s.Required = append(s.Required, f.key)
		}
	}
}

// alwaysWritten reports whether no provider does without a required field and no region fills it.
func alwaysWritten(path string) bool {
	for _, p := range providers {
		if p.needsNo(path) && !strings.Contains(path, "[") {
			return false
		}
		for _, region := range p.regions {
			for pattern := range region {
				if strings.ReplaceAll(pattern, "?", "") == path {
					return false
				}
			}
		}
	}
	return true
}

// Option is one of a service's own fields.
type Option struct {
	Key  string `json:"key"`
	Type string `json:"type"`
	// Secret is set for a key of the block at SecretsPath.
	Secret bool `json:"secret"`
}

// ServiceOptions lists the fields that a service has beside the common ones.
func ServiceOptions(name string) (options []Option) {
	for _, f := range fieldsOf(serviceType) {
		if slices.Contains(f.services, name) {
			options = append(options, Option{f.key, describeType(f), false})
		}
	}
	if t, err := typeAt(SecretsPath(name)); err == nil && t.Kind() == reflect.Struct {
		for _, f := range fieldsOf(t) {
			options = append(options, Option{f.key, describeType(f), true})
		}
	}
	return options
}

func describeType(f field) string {
	switch want := wanted(f.Tag); {
	case f.Type.Kind() == reflect.Slice && f.Type.Elem().Kind() == reflect.Struct:
		return "a list of {" + strings.Join(keysOf(fieldsOf(f.Type.Elem())), ", ") + "}"
	case f.Type.Kind() == reflect.Slice:
		return "a list"
	case f.Type.Kind() == reflect.Map:
		return "named blocks of {" + strings.Join(keysOf(fieldsOf(f.Type.Elem())), ", ") + "}"
	case f.Type.Kind() == reflect.Bool:
		return "true or false"
	case want != "":
		return want
	}
	return "text"
}
