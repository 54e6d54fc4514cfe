package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"filippo.io/age"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
)

// seal builds a backup as docs/cluster-secrets.md describes it, with a cheap key derivation.
func seal(t *testing.T, members map[string]string) []byte {
	recipient, err := age.NewScryptRecipient("right")
	require.NoError(t, err)
	recipient.SetWorkFactor(1)
	var sealed bytes.Buffer
	encrypted, err := age.Encrypt(&sealed, recipient)
	require.NoError(t, err)
	compressed := gzip.NewWriter(encrypted)
	archive := tar.NewWriter(compressed)
	for name, content := range members {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))
		_, err := archive.Write([]byte(content))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	require.NoError(t, compressed.Close())
	require.NoError(t, encrypted.Close())
	return sealed.Bytes()
}

func TestOnlyAWholeBackupOpens(t *testing.T) {
	const manifest = `{"version": 1, "cluster": "demo", "sha256": {"config.yaml": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}}`
	whole := seal(t, map[string]string{manifestName: manifest, configMember: "abc"})
	archive, err := Open(bytes.NewReader(whole), "right")
	require.NoError(t, err)
	assert.Equal(t, []string{configMember}, archive.Members())

	_, err = Open(bytes.NewReader(whole), "wrong")
	assert.ErrorContains(t, err, "the passphrase is wrong")
	flipped := bytes.Clone(whole)
	flipped[len(flipped)-20] ^= 1
	for _, test := range []struct {
		sealed []byte
		want   string
	}{
		{whole[:len(whole)-1], "cannot be used"},
		{flipped, "cannot be used"},
		{[]byte("\x1f\x8b"), "not a Windlass backup"},
		{seal(t, map[string]string{manifestName: manifest}), "not those that its manifest lists"},
		{seal(t, map[string]string{manifestName: manifest, configMember: "abd"}), "not those that its manifest lists"},
		{seal(t, map[string]string{manifestName: manifest, "../outside": ""}), "not a file within it"},
		{seal(t, map[string]string{manifestName: `{"version": 2}`}), "format version 2"},
	} {
		_, err := Open(bytes.NewReader(test.sealed), "right")
		assert.ErrorContains(t, err, test.want)
	}
}

func TestPruningKeepsTheNewestAndWhatIsNoBackup(t *testing.T) {
	c := workspace.Cluster{Workspace: &workspace.Workspace{ConfigDir: t.TempDir()}, Org: "acme", Name: "demo"}
	for _, name := range []string{"demo-20200101-000000" + extension, "demo-20200102-000000" + extension, "notes.txt"} {
		require.NoError(t, atomicfile.Write(filepath.Join(folder(c), name), []byte("x"), 0o600))
	}
	deleted, err := Prune(c, time.Now())
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(folder(c), "demo-20200101-000000"+extension)}, deleted)
	left, err := os.ReadDir(folder(c))
	require.NoError(t, err)
	assert.Len(t, left, 2)
}
