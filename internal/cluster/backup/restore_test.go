package backup

import (
	"os"
	"path/filepath"
	"testing"

	"filippo.io/age"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/cluster/keystore"
	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

const demoFile = "opencenter: {meta: {name: demo}, cluster: {cluster_name: demo}}\n"

func demo(t *testing.T) workspace.Cluster {
	t.Setenv("WINDLASS_KEYRING", "off")
	w, err := workspace.Open(t.TempDir())
	require.NoError(t, err)
	c, err := w.At("acme", "demo")
	require.NoError(t, err)
	return c
}

func TestARestoreLeavesTheWorkspaceOnlyWithConsent(t *testing.T) {
	c, elsewhere := demo(t), t.TempDir()
	require.NoError(t, os.MkdirAll(c.StateDir(), 0o700))
	require.NoError(t, os.Symlink(elsewhere, filepath.Join(c.StateDir(), "link")))
	key := filepath.Join(elsewhere, "key")
	archive := func(member, config string) *Archive {
		return &Archive{files: map[string][]byte{configMember: []byte(config), member: []byte("content")}}
	}
	ownKey := demoFile + "secrets: {ssh_key: {private: " + key + "}}"
	for member, config := range map[string]string{
		"ssh-key":          ownKey,
		ageMember:          demoFile + "secrets: {sops: {age_key_file: " + key + "}}",
		"state/link/key":   demoFile,
		"tree/.git/config": "opencenter: {meta: {name: demo}, gitops: {repository: {path: .git}}}",
	} {
		_, err := archive(member, config).Restore(c, Consent{Replace: true})
		require.ErrorContains(t, err, "outside the cluster's folders", member)
		assert.NoFileExists(t, key)
		assert.NoFileExists(t, c.File)
	}
	_, err := archive("ssh-key", ownKey).Restore(c, Consent{Outside: true})
	require.NoError(t, err)
	assert.FileExists(t, key)
}

func TestAnOlderBackupBringsNoRetiredKeyBack(t *testing.T) {
	c := demo(t)
	require.NoError(t, atomicfile.Write(c.File, []byte(demoFile), 0o600))
	cfg, _ := cluster.Load([]byte(demoFile), workspace.Options())
	r := keystore.Rekeyer{Store: keystore.For(c, cfg), GiveFlux: func(sopsfile.Keys) error { return nil }, Done: func(string) {}}
	_, err := r.EnsureAge()
	require.NoError(t, err)
	ann, err := age.GenerateX25519Identity()
	require.NoError(t, err)
	require.NoError(t, r.Grant("ann", ann.Recipient().String()))
	older, err := Collect(c, cfg)
	require.NoError(t, err)
	require.NoError(t, r.Revoke(keystore.Revocation{User: "ann", Emergency: true}))
	before, err := r.Keys()
	require.NoError(t, err)
	require.Len(t, before.Retired, 2)

	_, err = older.Restore(c, Consent{Replace: true})
	require.NoError(t, err)
	after, err := r.Keys()
	require.NoError(t, err)
	assert.Equal(t, before.Recipients, after.Recipients)
	assert.Equal(t, before.Retired, after.Retired)
}
