package convert

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnEventSchemaIsGivenInPlaceOrInAFile(t *testing.T) {
	dir := t.TempDir()
	const inFile = `{"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object"}`
	require.NoError(t, os.WriteFile(filepath.Join(dir, "schema.json"), []byte("\ufeff"+inFile), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "empty"), nil, 0o600))
	read := func(given string) []Manifest {
		text := "apiVersion: tcp.ei.telekom.de/v1\nkind: eventspecification\nmetadata: {name: a-v1}\nspec:\n  type: a.v1\n  version: 1.0\n  specification: " + given
		require.NoError(t, os.WriteFile(filepath.Join(dir, "event.yaml"), []byte(text), 0o600))
		return Input{Paths: []string{dir}}.Read()
	}
	for given, want := range map[string]string{
		"{type: object, maxProperties: 3}": `{"type": "object", "maxProperties": 3}`, `'{"type": "array"}'`: `{"type": "array"}`, `{$ref: "file://./schema.json"}`: inFile,
	} {
		manifests := read(given)
		require.NoError(t, manifests[0].Err)
		spec := child(manifests[0].Object.Object, "spec")
		assert.Equal(t, "EventSpecification", manifests[0].Object.GetKind())
		assert.Equal(t, "1.0", spec["version"])
		assert.JSONEq(t, want, spec["specification"].(string))
		assert.Contains(t, manifests[1].Notices[0], "it is a JSON Schema")
	}
	for given, saying := range map[string]string{
		`{$ref: "file://missing.json"}`: "no such file", `{$ref: "file://` + dir + `/schema.json"}`: "from this file's folder", `{$ref: "file://empty"}`: "is empty", "[a]": "must be a mapping",
	} {
		assert.ErrorContains(t, read(given)[0].Err, saying)
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "schema.json"), []byte(`{"type": "object"}`), 0o600))
	assert.NoError(t, read(`{$ref: "file://schema.json"}`)[1].Err, "a schema need not name its dialect")
	t.Chdir(dir)
	body := ReadBody("EventSpecification", "a-v1", []byte(`{"type": "a.v1", "version": "1", "specification": {"$ref": "file://schema.json"}}`))
	assert.ErrorContains(t, body.Err, "only a file can refer to another")
}
