package tether

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// saving is a program that has a child, and that prints and saves when it is interrupted. The child holds a lock.
const saving = `trap 'sleep 0.2; echo stopping; touch saved; exit 1' INT
flock child sh -c 'touch started; sleep 600' &
wait`

func awaitFile(t *testing.T, path string) {
	t.Helper()
	require.Eventually(t, func() bool { _, err := os.Stat(path); return err == nil }, time.Minute, 10*time.Millisecond, path)
}

func awaitUnlocked(t *testing.T, path string) {
	t.Helper()
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	require.Eventually(t, func() bool { return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil }, time.Minute, 10*time.Millisecond, path)
}

func TestOutputAndExitCodeComeBack(t *testing.T) {
	var stdout, stderr strings.Builder
	err := Program{Args: []string{"sh", "-c", `echo "$1"; echo err >&2; exit 3`, "sh", "$(two words)"}, Stdout: &stdout, Stderr: &stderr}.Run(t.Context())
	assert.EqualError(t, err, "exit status 3")
	assert.Equal(t, "$(two words)\n", stdout.String())
	assert.Equal(t, "err\n", stderr.String())
	assert.ErrorIs(t, Program{Args: []string{"no-such-program"}}.Run(t.Context()), exec.ErrNotFound)
}

func TestCancellingInterruptsAndLeavesNoChild(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	var output strings.Builder
	ended := make(chan error)
	go func() { ended <- Program{Args: []string{"sh", "-c", saving}, Dir: dir, Stderr: &output}.Run(ctx) }()
	awaitFile(t, filepath.Join(dir, "started"))
	cancel()
	assert.Error(t, <-ended)
	assert.Equal(t, "stopping\n", output.String())
	awaitUnlocked(t, filepath.Join(dir, "child"))
}

func TestAKilledParentsProgramSavesBeforeTheLockIsFree(t *testing.T) {
	const parentDir = "TETHER_TEST_DIR"
	if dir := os.Getenv(parentDir); dir != "" {
		lock, err := os.Create(filepath.Join(dir, "held"))
		require.NoError(t, err)
		require.NoError(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))
		t.Fatal(Program{Args: []string{"sh", "-c", saving}, Dir: dir, Stderr: os.Stderr, Hold: lock}.Run(t.Context()))
	}
	dir := t.TempDir()
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	parent.Env = append(os.Environ(), parentDir+"="+dir)
	require.NoError(t, parent.Start())
	awaitFile(t, filepath.Join(dir, "started"))
	require.NoError(t, parent.Process.Kill())
	assert.Error(t, parent.Wait())

	awaitUnlocked(t, filepath.Join(dir, "held"))
	assert.FileExists(t, filepath.Join(dir, "saved"))
	awaitUnlocked(t, filepath.Join(dir, "child"))
}
