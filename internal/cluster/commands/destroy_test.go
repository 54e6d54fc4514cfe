package commands

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"github.com/windlass-dev/windlass/internal/cluster/keystore"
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
