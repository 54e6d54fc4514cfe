package compat

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/windlass-dev/windlass/internal/audit"
	"github.com/windlass-dev/windlass/internal/cluster/backup"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/restore"
	"github.com/windlass-dev/windlass/internal/trail"
)

func TestAnAuditLogStillVerifiesAndMeansTheSame(t *testing.T) {
	log, err := auditLog(".").Open()
	require.NoError(t, err)
	covered := map[string]bool{}
	require.NoError(t, log.Follow(t.Context(), func(r audit.Record) {
		state, sort := trail.NewState(), r.Type+" "+r.Action
		state.Add(r)
		switch covered[sort], covered[r.Type] = true, true; sort {
		case "grant granted":
			grants := state.Grants(r.Time)
			require.Len(t, grants, 1)
			assert.Contains(t, r.Resource, "/"+grants[0].Caller()+"--")
			assert.NotEmpty(t, grants[0].Resource)
			assert.NotZero(t, grants[0].Since)
		case "grant ended":
			_, _, over := state.Ended(r.Resource)
			assert.True(t, over)
		case "decision Deny":
			decision := state.Against(r.Resource)
			require.NotNil(t, decision)
			assert.NotEmpty(t, decision.Name)
			assert.NotZero(t, decision.Spec.At)
		case "revocation revoked":
			revocations := state.Revocations()
			require.Len(t, revocations, 1)
			assert.Equal(t, r.Actor, revocations[0].Spec.By)
			assert.NotEmpty(t, revocations[0].Spec.Application)
		}
	}))
	for _, sort := range []string{"grant granted", "grant ended", "decision Deny", "revocation revoked", trail.TypeRollout, trail.TypeCluster} {
		assert.True(t, covered[sort], "the log has no record of %s: run make fixtures", sort)
	}
}

func TestABackupIsStillReadWhole(t *testing.T) {
	text, err := os.ReadFile(backupFile("."))
	require.NoError(t, err)
	var stored unstructured.UnstructuredList
	require.NoError(t, stored.UnmarshalJSON(text))
	objects, err := restore.Parse(text)
	require.NoError(t, err)
	require.Equal(t, stored.Items, objects)
	for _, o := range objects {
		if strings.HasSuffix(o.GroupVersionKind().Group, ".windlass.dev") {
			assert.NoError(t, check(t.Context(), &o), o.GetKind())
		}
	}
}

func TestClusterFilesStillLoad(t *testing.T) {
	t.Setenv("EXAMPLE_SECRET", redacted)
	paths, _ := filepath.Glob("clusters/*.yaml")
	require.NotEmpty(t, paths)
	for _, path := range paths {
		_, findings, err := workspace.Load(path)
		require.NoError(t, err)
		assert.NoError(t, findings.Err(), path)
	}
}

func TestAClustersBackupStillRestores(t *testing.T) {
	sealed, err := os.Open("backups/cluster.tar.gz.age")
	require.NoError(t, err)
	defer sealed.Close()
	archive, err := backup.Open(sealed, "this passphrase is no secret")
	require.NoError(t, err)

	t.Setenv("WINDLASS_KEYRING", "off")
	w, err := workspace.Open(t.TempDir())
	require.NoError(t, err)
	c, err := w.At(archive.Organization, archive.Cluster)
	require.NoError(t, err)
	_, err = archive.Restore(c, backup.Consent{})
	require.NoError(t, err)
	config, findings, err := workspace.Load(c.File)
	require.NoError(t, err)
	require.NoError(t, findings.Err())
	assert.Equal(t, archive.Cluster, config.Meta.Name)
}
