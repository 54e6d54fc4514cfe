package commands

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"github.com/windlass-dev/windlass/internal/cluster/keystore"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
)

func TestRemovingAClustersFilesTakesItsKeyFromTheKeyring(t *testing.T) {
	d := newDesk(t)
	t.Setenv("WINDLASS_KEYRING", "")
	keyring.MockInit()
	d.withExample().ok("generate")
	place, keys := d.place(), keystore.For(d.place(), d.config())
	require.True(t, keys.InKeyring())

	d.refused("the age key in the keyring", "destroy", "--remove-files", "--skip-infrastructure")
	require.True(t, keys.InKeyring(), "nobody has confirmed")
	d.ok("destroy", "--remove-files", "--skip-infrastructure", "--yes")
	assert.False(t, keys.InKeyring())
	assert.NoFileExists(t, place.File)
}

func TestAClusterThatWasNeverFilledInCanBeRemoved(t *testing.T) {
	d := newDesk(t)
	d.ok("init", "acme/typo")
	assert.Contains(t, d.ok("destroy", "typo", "--remove-files", "--skip-infrastructure", "--yes"), "were left alone")
	assert.NotContains(t, d.ok("list"), "typo")
}

func TestTheListOfGeneratedFilesCannotLeadOutOfTheTree(t *testing.T) {
	d := newDesk(t).withExample()
	d.ok("generate")
	checkout, precious := filepath.Join(d.dir, "clusters/gitops/acme"), d.write("home/notes", "mine")
	require.NoError(t, os.Symlink(filepath.Dir(precious), filepath.Join(checkout, "clusters/shop/home")))
	inFolder := d.write("clusters/gitops/acme/clusters/shop/own/notes", "mine")
	list := filepath.Join(checkout, tree.OverlayDir("shop"), ".generated")
	listed, err := os.ReadFile(list)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(list, append(listed, "encrypted  clusters/shop/home/notes\nencrypted  clusters/shop/own\n"...), 0o600))

	d.ok("destroy", "--remove-files", "--skip-infrastructure", "--yes")
	assert.FileExists(t, precious)
	assert.FileExists(t, inFolder)
	assert.NoFileExists(t, list)
}

func TestARemovedClustersKeysDoNotOpenItsSuccessor(t *testing.T) {
	d := newDesk(t).withExample()
	d.ok("generate")
	ann, err := throwawayKeys()
	require.NoError(t, err)
	d.ok("secrets", "keys", "grant", "--user", "ann@example.com", "--key", ann.Recipients[0])
	d.ok("destroy", "--remove-files", "--skip-infrastructure", "--yes")
	assert.NoFileExists(t, filepath.Join(d.dir, "clusters/gitops/acme/clusters/shop/kustomization.yaml"))

	d.withExample().ok("generate")
	var files []struct{ Recipients []string }
	d.decode(&files, "secrets", "status")
	require.NotEmpty(t, files)
	assert.Len(t, files[0].Recipients, 1)
}
