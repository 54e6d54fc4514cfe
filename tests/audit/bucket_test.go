// Package audit tests the audit log against a real S3 server.
package audit

import (
	"crypto/rand"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/audit"
	"github.com/windlass-dev/windlass/internal/devstack/tools"
	"github.com/windlass-dev/windlass/internal/trail"
)

// startMinIO starts a server whose bucket "audit" has Object Lock.
func startMinIO(t *testing.T) *minio.Client {
	cache, err := tools.DefaultCache(os.Stderr)
	require.NoError(t, err)
	programs, err := cache.Find(t.Context(), []tools.Program{tools.MinIO}, false)
	require.NoError(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())

	address, user, password := listener.Addr().String(), "windlass", rand.Text()
	server := exec.CommandContext(t.Context(), programs[tools.MinIO.Name], "server", "--quiet", "--address", address, t.TempDir())
	server.Env = []string{"HOME=" + t.TempDir(), "MINIO_ROOT_USER=" + user, "MINIO_ROOT_PASSWORD=" + password, "MINIO_BROWSER=off", "MINIO_UPDATE=off"}
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	t.Setenv("AWS_ACCESS_KEY_ID", user)
	t.Setenv("AWS_SECRET_ACCESS_KEY", password)

	s3, err := minio.New(address, &minio.Options{Creds: credentials.NewStaticV4(user, password, ""), MaxRetries: 1})
	require.NoError(t, err)
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.NoError(c, s3.MakeBucket(t.Context(), "audit", minio.MakeBucketOptions{ObjectLocking: true}))
	}, time.Minute, 100*time.Millisecond)
	return s3
}

func TestTwoWritersKeepOneChainInABucket(t *testing.T) {
	if testing.Short() {
		t.Skip("needs MinIO")
	}
	s3, ctx := startMinIO(t), t.Context()
	keyFile := filepath.Join(t.TempDir(), "key")
	require.NoError(t, os.WriteFile(keyFile, []byte(rand.Text()+rand.Text()), 0o600))
	open := func(path string) *trail.Log {
		log, err := trail.Location{Log: "s3://" + path + "?endpoint=" + s3.EndpointURL().String(), KeyFile: keyFile}.Open()
		require.NoError(t, err)
		return log
	}
	ignore := func(audit.Record) {}
	writers := []*trail.Log{open("audit/prod"), open("audit/prod/")}
	for i := range 4 {
		winner, loser := writers[i%2], writers[1-i%2]
		require.NoError(t, winner.Follow(ctx, ignore))
		require.NoError(t, loser.Follow(ctx, ignore))
		require.NoError(t, winner.Append(ctx, audit.Event{Action: strconv.Itoa(i)}))
		require.ErrorIs(t, loser.Append(ctx, audit.Event{Action: "lost"}), fs.ErrExist)
	}
	var actions []string
	require.NoError(t, open("audit/prod").Follow(ctx, func(r audit.Record) { actions = append(actions, r.Action) }))
	assert.Equal(t, []string{"0", "1", "2", "3"}, actions)
	require.NoError(t, open("audit").Follow(ctx, func(audit.Record) { t.Error("read the log of another prefix") }))

	require.NoError(t, s3.RemoveObject(ctx, "audit", "prod/00000000000000000002.jsonl", minio.RemoveObjectOptions{}))
	assert.ErrorContains(t, open("audit/prod").Follow(ctx, ignore), "00000000000000000002.jsonl should come next")
	assert.ErrorContains(t, open("absent").Follow(ctx, ignore), "bucket does not exist")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
	assert.ErrorContains(t, open("audit/prod").Follow(ctx, ignore), "signature")
}
