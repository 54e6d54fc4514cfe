package kongstandin

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// document is an entity as JSON has it. The stand-in must tell a field that is absent from one that is
// null or of the wrong type, as Kong does, which structs cannot. A stored document never changes.
type document = map[string]any

func text(d document, name string) string { value, _ := d[name].(string); return value }
func flag(d document, name string) bool   { value, _ := d[name].(bool); return value }
func number(d document, name string) int  { value, _ := d[name].(float64); return int(value) }
func part(d document, name string) document {
	value, _ := d[name].(document)
	return value
}

func texts(d document, name string) []string {
	items, _ := d[name].([]any)
	values := make([]string, len(items))
	for i, item := range items {
		values[i], _ = item.(string)
	}
	return values
}

// parent returns the id in a foreign key, or nothing.
func parent(d document, name string) string { return text(part(d, name), "id") }

// field is one field of a schema.
type field struct {
	fallback any
	required bool
	// check returns what is wrong with a value that is not null, or nil.
	check func(value any) any
	// record is the schema of a nested record.
	record schema
	// fixed marks a field of Kong's that the stand-in takes only at its default.
	fixed bool
}

type schema map[string]field

// fill returns given with defaults, and the violations by field. It adds the fields whose values
// the stand-in does not implement to unimplemented.
func (s schema) fill(given document, unimplemented *[]string) (filled, violations document) {
	filled, violations = document{}, document{}
	for name := range given {
		if _, known := s[name]; !known {
			violations[name] = "unknown field"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		f := s[name]
		value, set := given[name]
		if !set {
			value = f.fallback
		}
		filled[name] = value
		switch nested, isRecord := value.(document); {
		case f.record != nil && value != nil && !isRecord:
			violations[name] = "expected a record"
		case f.record != nil:
			var inner document
			if filled[name], inner = f.record.fill(nested, unimplemented); len(inner) > 0 {
				violations[name] = inner
			}
		case f.fixed && fmt.Sprint(value) != fmt.Sprint(f.fallback):
			*unimplemented = append(*unimplemented, "the field "+name)
		case value == nil && f.required:
			violations[name] = "required field missing"
		case value != nil && f.check != nil:
			if violation := f.check(value); violation != nil {
				violations[name] = violation
			}
		}
	}
	return filled, violations
}

func fixed(fallback any) field { return field{fallback: fallback, fixed: true} }

func list(items ...string) []any {
	values := []any{}
	for _, item := range items {
		values = append(values, item)
	}
	return values
}

func boolean(value any) any {
	if _, ok := value.(bool); !ok {
		return "expected a boolean"
	}
	return nil
}

func between(low, high int) func(any) any {
	return func(value any) any {
		number, ok := value.(float64)
		switch {
		case !ok || number != math.Trunc(number):
			return "expected an integer"
		case number < float64(low) || number > float64(high):
			return fmt.Sprintf("value should be between %d and %d", low, high)
		}
		return nil
	}
}

// word checks text that is not empty. A rule returns what is wrong, or nothing.
func word(rules ...func(string) string) func(any) any {
	return func(value any) any {
		content, ok := value.(string)
		switch {
		case !ok:
			return "expected a string"
		case content == "":
			return "length must be at least 1"
		}
		for _, rule := range rules {
			if violation := rule(content); violation != "" {
				return violation
			}
		}
		return nil
	}
}

func words(rules ...func(string) string) func(any) any {
	return func(value any) any {
		items, ok := value.([]any)
		if !ok {
			return "expected an array"
		}
		var violations []any
		for _, item := range items {
			if violation := word(rules...)(item); violation != nil {
				violations = append(violations, violation)
			}
		}
		if violations == nil {
			return nil
		}
		return violations
	}
}

func oneOf(choices ...string) func(string) string {
	return unless(func(value string) bool { return slices.Contains(choices, value) }, "expected one of: "+strings.Join(choices, ", "))
}

// unless makes a rule of a test. In the violation, {} stands for the value.
func unless(valid func(string) bool, violation string) func(string) string {
	return func(value string) string {
		if valid(value) {
			return ""
		}
		return strings.ReplaceAll(violation, "{}", value)
	}
}
