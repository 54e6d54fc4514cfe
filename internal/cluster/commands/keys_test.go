package commands

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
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

func TestAnUnsetVariableDoesNotLeadToTheDefaultFolders(t *testing.T) {
	d := newDesk(t)
	t.Setenv(passphraseVariable, "a passphrase")
	t.Setenv("TREE", t.TempDir())
	d.withExample(cluster.PathGitOps + "repository.local_dir=${env:TREE}").ok("generate")
	_, saved, _ := strings.Cut(strings.TrimSpace(d.ok("backup", "create")), " files in ")

	t.Setenv("TREE", "")
	d.refused("TREE is unset", "backup", "create")
	d.refused("TREE is unset", "backup", "restore", saved)
	d.refused("TREE is unset", "secrets", "keys", "rotate")
	d.ok("export")
}
