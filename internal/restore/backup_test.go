package restore

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	secretJSON = `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a", "uid": "1", "ownerReferences": [{"uid": "2"}]}, "data": {"key": "hunter2"}, "status": {}}`
	secretYAML = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n  resourceVersion: '7'\ndata:\n  key: hunter2\n"
)

func TestABackupIsReadHoweverItWasSaved(t *testing.T) {
	for _, text := range []string{
		secretJSON, "\ufeff" + strings.ReplaceAll(secretYAML, "\n", "\r\n"), "---\n# nothing\n---\n" + secretYAML + "---\n",
		`{"apiVersion": "v1", "kind": "List", "items": [` + secretJSON + `]}`,
		secretYAML + "---\n{apiVersion: admin.windlass.dev/v1, kind: RestoreMode, metadata: {name: windlass}}",
		secretYAML + "---\n{apiVersion: v1, kind: Namespace, metadata: {name: old, deletionTimestamp: '2026-01-01T00:00:00Z'}}\n" +
			"---\n{apiVersion: v1, kind: Secret, metadata: {name: b, namespace: old}}",
	} {
		objects, err := Parse([]byte(text))
		require.NoError(t, err, text)
		require.Len(t, objects, 1, text)
		data, err := objects[0].MarshalJSON()
		require.NoError(t, err)
		assert.JSONEq(t, `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "data": {"key": "hunter2"}}`, string(data), text)
	}
}

func TestADamagedBackupIsRefusedWithoutItsSecrets(t *testing.T) {
	for text, saying := range map[string]string{
		"\n":                           "no object",
		secretJSON[:len(secretJSON)-5]: "cut short",
		secretYAML + secretYAML:        `line 8 repeats the key "apiVersion"`,
		"data: {key: hunter2}":         "no Kubernetes object",
		"kind: Secret\napiVersion: v1": "lacks an apiVersion, a kind or a name",
	} {
		_, err := Parse([]byte(text))
		require.ErrorContains(t, err, saying, text)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
