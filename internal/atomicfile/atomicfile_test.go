package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWriteKeepsLinksAndLeavesEqualContentAlone(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "private", "file"), filepath.Join(dir, "link")
	require.NoError(t, Write(target, []byte("one"), 0o600))
	require.NoError(t, os.Symlink(target, link))
	require.NoError(t, Write(link, []byte("two"), 0o600))

	content, err := os.ReadFile(target)
	require.NoError(t, err)
	assert.Equal(t, "two", string(content))
	folder, err := os.Stat(filepath.Dir(target))
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o700), folder.Mode().Perm())

	before, err := os.Stat(target)
	require.NoError(t, err)
	require.NoError(t, Write(target, []byte("two"), 0o600))
	after, err := os.Stat(target)
	require.NoError(t, err)
	assert.True(t, os.SameFile(before, after))
}
