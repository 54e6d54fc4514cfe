package devstack

import (
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAPartStartsWhileSomebodyAsksWhetherItRuns(t *testing.T) {
	s := &Stack{Dir: t.TempDir()}
	require.NoError(t, os.Mkdir(s.path("run"), 0o700))
	asker, err := os.Create(s.pidFile("echo"))
	require.NoError(t, err)
	require.NoError(t, syscall.Flock(int(asker.Fd()), syscall.LOCK_SH))
	time.AfterFunc(50*time.Millisecond, func() { _ = asker.Close() })

	require.NoError(t, s.launch(t.Context(), part{name: "echo", command: []string{"true"}}))
}
