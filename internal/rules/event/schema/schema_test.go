package schema

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASchemaReadsNoFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "other.json")
	require.NoError(t, os.WriteFile(file, []byte(`{}`), 0o600))
	_, err := Compile(`{"$ref": "file://` + file + `"}`)
	assert.ErrorContains(t, err, "only to its own parts")
}

func TestEveryProblemIsNamedOnOneLine(t *testing.T) {
	compiled, err := Compile(`{"$schema": "http://json-schema.org/draft-07/schema#", "required": ["id"],
		"properties": {"items": {"items": {"$ref": "#/definitions/count"}}}, "definitions": {"count": {"type": "integer"}}}`)
	require.NoError(t, err)
	assert.NoError(t, compiled.Check(`{"id":null,"items":[1,2.0,9007199254740993]}`))
	assert.EqualError(t, compiled.Check(`{"items":[1,true]}`), "at '/items/1': got boolean, want integer; missing property 'id'")
	_, err = Compile(`{"properties": {"a": {"minimum": "1"}}}`)
	assert.EqualError(t, err, "at '/properties/a/minimum': got string, want number")
}

func TestOnlyTheCausesAreNamed(t *testing.T) {
	for _, c := range []struct{ schema, data, want string }{
		{
			`{"allOf": [{"$ref": "#/$defs/order"}, {"$ref": "#/$defs/order"}], "$defs": {"order": {"allOf": [{"properties": {"a/b": {"type": "string"}, "c": false}}]}}}`,
			`{"a/b":1,"c":2}`, "at '/a~1b': got number, want string; at '/c': the schema forbids this value",
		},
		{
			`{"items": {"oneOf": [{"type": "null"}, {"allOf": [{"required": ["iban"]}]}]}}`,
			`[{}]`, "(at '/0': got object, want null) or (at '/0': missing property 'iban')",
		},
		{`{"oneOf": [{}, {}]}`, `1`, "'oneOf' failed, subschemas 0, 1 matched"},
		{`{"contains": {"const": 1}}`, `[2,3]`, "no items match contains schema"},
		{`{"pattern": "^a$"}`, `"` + strings.Repeat("b", 5000) + `"`, "bbb…' does not match pattern '^a$'"},
		{`{"items": {"type": "string"}}`, `[0,1,2,3,4,5,6]`, "at '/4': got number, want string; 2 more"},
	} {
		compiled, err := Compile(c.schema)
		require.NoError(t, err)
		err = compiled.Check(c.data)
		require.Error(t, err)
		assert.True(t, strings.HasSuffix(err.Error(), c.want), "%v", err)
		assert.NotRegexp(t, `'allOf'|none matched|validation failed`, err.Error())
	}
}

func TestACheckThatWouldTakeYearsIsEnded(t *testing.T) {
	for _, dialect := range []string{"http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"} {
		compiled, err := Compile(`{"$schema": "` + dialect + `", "allOf": [{"items": {"$ref": "#"}}, {"items": {"$ref": "#"}}]}`)
		require.NoError(t, err)
		compiled.clock.limit = time.Millisecond
		assert.ErrorContains(t, compiled.Check(strings.Repeat("[", 60)+strings.Repeat("]", 60)), "checking it takes more than 1ms")
		assert.NoError(t, compiled.Check("[[]]"))
	}
}
