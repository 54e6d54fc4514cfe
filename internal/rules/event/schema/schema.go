// Package schema checks JSON, such as an event's data, against a JSON Schema that a user wrote.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
)

const (
	location = "windlass://event/schema" // Under a URN, a reference to another file would lead back to the schema itself.

	maxDigits         = 400
	maxExponentDigits = 3
)

// Schema is a compiled JSON Schema.
type Schema struct {
	compiled *jsonschema.Schema
	clock    *clock
}

// Compile reads a schema in JSON. Without $schema, it is of draft 2020-12.
func Compile(text string) (*Schema, error) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(strings.TrimPrefix(text, "\ufeff")))
	if err != nil {
		return nil, fmt.Errorf("the schema is not JSON: %w", err)
	}
	// With a vocabulary of its own, a compiler checks less of the schema itself.
	if _, err := compile(jsonschema.NewCompiler(), document); err != nil {
		return nil, err
	}
	s := &Schema{clock: &clock{limit: maxCheckTime}}
	s.compiled, err = compile(s.clock.compiler(), document)
	return s, err
}

func compile(compiler *jsonschema.Compiler, document any) (*jsonschema.Schema, error) {
	compiler.UseLoader(selfContained{})
	if err := compiler.AddResource(location, document); err != nil {
		return nil, describe(err)
	}
	compiled, err := compiler.Compile(location)
	if err != nil {
		return nil, describe(err)
	}
	return compiled, nil
}

// selfContained keeps a tenant's schema from reading files, as the library would by itself.
type selfContained struct{}

func (selfContained) Load(string) (any, error) {
	return nil, errors.New("a schema may refer only to its own parts, such as #/$defs/address")
}

// Check says where data, which must be well-formed JSON, departs from the schema.
func (s *Schema) Check(data string) error {
	var d decoder
	value := d.decode(gjson.Parse(data))
	if d.extreme != "" {
		return fmt.Errorf("the number %.40s has more than %d digits, or more than %d in its exponent", d.extreme, maxDigits, maxExponentDigits)
	}
	if err := s.clock.validate(s.compiled, value); err != nil {
		return describe(err)
	}
	return nil
}

type decoder struct {
	// extreme is a number that is too costly to check, since the validator works all its digits out.
	extreme string
}

// decode returns what the validator takes. Unlike encoding/json, it shares the text's strings.
func (d *decoder) decode(value gjson.Result) any {
	switch {
	case value.IsObject():
		members := map[string]any{}
		value.ForEach(func(name, member gjson.Result) bool {
			members[name.Str] = d.decode(member)
			return true
		})
		return members
	case value.IsArray():
		items := []any{}
		value.ForEach(func(_, item gjson.Result) bool {
			items = append(items, d.decode(item))
			return true
		})
		return items
	case value.Type == gjson.Number:
		if e := strings.IndexAny(value.Raw, "eE"); len(value.Raw) > maxDigits || e >= 0 && len(strings.TrimLeft(value.Raw[e+1:], "+-")) > maxExponentDigits {
			d.extreme = value.Raw
		}
		return json.Number(value.Raw)
	}
	return value.Value()
}
