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
	assert.EqualError(t, compiled.Check(`{"items":[1,true]}`), "at '': missing property 'id'; at '/items/1': got boolean, want integer")
	_, err = Compile(`{"type": "text"}`)
	assert.ErrorContains(t, err, "/type")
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
