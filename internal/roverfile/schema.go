package roverfile

import (
	"slices"
	"strings"
)

// Schema is a JSON Schema, in the words that draft 7 and OpenAPI 3.1 share.
type Schema struct {
	Dialect              string             `json:"$schema,omitempty"`
	Title                string             `json:"title,omitempty"`
	Description          string             `json:"description,omitempty"`
	Deprecated           bool               `json:"deprecated,omitempty"`
	Type                 any                `json:"type,omitempty"`
	Enum                 []string           `json:"enum,omitempty"`
	Pattern              string             `json:"pattern,omitempty"`
	Required             []string           `json:"required,omitempty"`
	Properties           map[string]*Schema `json:"properties,omitempty"`
	PatternProperties    map[string]*Schema `json:"patternProperties,omitempty"`
	AdditionalProperties *bool              `json:"additionalProperties,omitempty"`
	Items                *Schema            `json:"items,omitempty"`
	AnyOf                []*Schema          `json:"anyOf,omitempty"`
}

// FileSchema describes the file for editors. It marks unknown keys, and knows the other spellings and ${NAME}.
func FileSchema() *Schema {
	schema := file.schema(true)
	schema.Dialect, schema.Title = "http://json-schema.org/draft-07/schema#", "Rover file"
	return schema
}

// SpecSchema describes a REST body in the form that WriteSpec gives.
func SpecSchema() *Schema { return spec.schema(false) }

const placeholder = `\$\{[A-Za-z_][A-Za-z0-9_]*\}`

func (k key) schema(forEditors bool) *Schema {
	if k.idle != "" {
		return &Schema{Deprecated: true, Description: "Has no effect: " + k.idle + "."}
	}
	schema := k.itemSchema(forEditors)
	if k.list {
		schema = &Schema{Type: "array", Items: schema}
	}
	if forEditors && !k.required && (k.list || k.keys != nil) && k.name != "" {
		schema.Type = []any{schema.Type, "null"}
	}
	schema.Description = k.doc
	return schema
}

func (k key) itemSchema(forEditors bool) *Schema {
	schema := &Schema{Type: [...]any{text: "string", number: "integer", flag: "boolean", words: "object", tree: "object", document: []string{"object", "string"}}[k.kind], Pattern: k.pattern}
	for _, c := range k.choices {
		schema.Enum = append(schema.Enum, c.file)
	}
	switch {
	case k.variants != nil:
		schema = &Schema{}
		for _, variant := range k.variants {
			if variant.refused == "" {
				schema.AnyOf = append(schema.AnyOf, variant.typed().itemSchema(forEditors))
			}
		}
	case k.keys != nil:
		return k.mappingSchema(forEditors)
	case forEditors && k.choices != nil:
		return &Schema{AnyOf: []*Schema{schema, {Type: "string", Pattern: placeholder + "|" + k.anyCase()}}}
	case forEditors && (k.kind == number || k.kind == flag || k.pattern != ""):
		return &Schema{AnyOf: []*Schema{schema, {Type: "string", Pattern: placeholder}}}
	}
	return schema
}

func (k key) mappingSchema(forEditors bool) *Schema {
	schema := &Schema{Type: "object", Properties: map[string]*Schema{}}
	for _, child := range k.keys {
		if child.refused == "" {
			schema.Properties[child.name] = child.schema(forEditors)
		}
		if child.required && child.unless == "" {
			schema.Required = append(schema.Required, child.name)
		} else if child.required {
			schema.AnyOf = []*Schema{{Required: []string{child.name}}, {Required: []string{child.unless}}}
		}
	}
	if forEditors {
		schema.AdditionalProperties, schema.PatternProperties = new(false), map[string]*Schema{`^(x-|\.|\$schema$)`: {}}
		for _, wrapper := range k.wrappers {
			schema.Properties[wrapper] = key{keys: k.keys}.mappingSchema(forEditors)
		}
	}
	return schema
}

// anyCase returns a pattern for the choices. JSON Schema's have no flag for ignoring case.
func (k key) anyCase() string {
	var words []string
	for _, c := range k.choices {
		for _, word := range []string{c.file, c.resource} {
			var pattern strings.Builder
			for _, letter := range strings.Split(strings.ToLower(word), "") {
				if upper := strings.ToUpper(letter); upper != letter {
					letter = "[" + upper + letter + "]"
				}
				pattern.WriteString(strings.NewReplacer("_", "[_-]?", ".", `\.`).Replace(letter))
			}
			if word != "" && !slices.Contains(words, pattern.String()) {
				words = append(words, pattern.String())
			}
		}
	}
	return "^(" + strings.Join(words, "|") + ")$"
}
