package repository

import (
	"os"
	"testing"

	"filippo.io/age"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

func example(t *testing.T) (*cluster.Config, sopsfile.Keys) {
	data, err := os.ReadFile("../../../examples/cluster/openstack.yaml")
	require.NoError(t, err)
	cfg, findings := cluster.Load(data, cluster.Options{Env: func(string) string { return "hunter2" }})
	require.NoError(t, findings.Err())
	identity, err := age.GenerateX25519Identity()
	require.NoError(t, err)
	keys, err := sopsfile.NewKeys(identity.String())
	require.NoError(t, err)
	return cfg, keys
}

func TestADiffHidesTheCredentialsOfAFileThatItReplaces(t *testing.T) {
	cfg, keys := example(t)
	dir := checkout(t.TempDir())
	require.NoError(t, dir.write("infrastructure/clusters/shop/main.tf", []byte("a = \"hunter2\"\nold_password = \"hunter3\"\nregion = \"shown\"\n")))
	result, err := Generate(string(dir), cfg, keys, Options{DryRun: true})
	require.NoError(t, err)
	diffs := ""
	for _, change := range result.Changes {
		diffs += change.Diff
	}
	assert.Contains(t, diffs, "-(hidden)\n-(hidden)\n-region = \"shown\"\n")
	assert.NotContains(t, diffs, "hunter")
}

func TestEncryptHidesTheValuesOrRefuses(t *testing.T) {
	cfg, keys := example(t)
	for _, test := range []struct{ name, content, refusal string }{
		{"secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: hunter2}", ""},
		{"kubeconfig.yaml", "apiVersion: v1\nkind: Config\nusers: [{user: {token: hunter2}}]", ""},
		{"values.yaml", "kind: DaemonSet\npassword: hunter2", ""},
		{"release.yaml", "apiVersion: v2\nkind: HelmRelease\nmetadata: {name: a}\nspec: {password: hunter2}", "nothing would be hidden"},
		{"broken.env", "hunter2", "not a valid .env file"},
	} {
		data, err := Encrypt(t.TempDir(), cfg, keys, test.name, []byte(test.content))
		if test.refusal == "" {
			require.NoError(t, err, test.name)
		} else {
			require.ErrorContains(t, err, test.refusal)
			data = []byte(err.Error())
		}
		assert.NotContains(t, string(data), "hunter2", test.name)
	}
}

func TestAFindingDoesNotQuoteAPasswordThatReadsAsAnAlias(t *testing.T) {
	findings := ScanFile("a.yaml", []byte("password: *hunter2"))
	require.Len(t, findings, 1)
	assert.NotContains(t, findings[0].Message, "hunter2")
}
