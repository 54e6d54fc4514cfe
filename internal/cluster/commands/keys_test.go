package commands

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAuthorizingTheSSHKeyKeepsReferences(t *testing.T) {
	d := newDesk(t)
	t.Setenv("ANNS_KEY", "ssh-ed25519 resolved ann")
	d.withExample(pathAuthorizedKeys + "=${env:ANNS_KEY}")
	first := d.config().Infrastructure.SSH.AuthorizedKeys
	require.Len(t, first, 2)

	t.Setenv("ANNS_KEY", "")
	_, err := loaded{Cluster: d.place(), config: d.config()}.keys().RotateSSH(t.Context())
	require.NoError(t, err)
	assert.Len(t, d.config().Infrastructure.SSH.AuthorizedKeys, 2)
	assert.Contains(t, d.text(), "${env:ANNS_KEY}")
	assert.NotContains(t, d.text(), "ssh-ed25519 resolved")
	assert.NotContains(t, d.text(), first[1])
}

func TestANewFileGetsItsFirstAuthorizedKey(t *testing.T) {
	d := newDesk(t)
	d.ok("init", "acme/demo", "--type", "baremetal")
	d.ok("use", "demo")
	assert.Regexp(t, `authorized_keys:\n +- ssh-ed25519 `, d.text())
}
