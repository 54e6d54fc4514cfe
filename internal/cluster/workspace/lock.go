package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Lock keeps other processes from a long operation on the cluster, or fails at once if one holds it.
// The lock ends with the process, so it is never stale.
func (c Cluster) Lock() (unlock func(), err error) {
	lock, err := c.Workspace.lockFile(filepath.Join(c.Org, c.Name))
	if err != nil {
		return nil, err
	}
	if taken, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !taken {
		return nil, fmt.Errorf("another windlass command is working on %s; wait for it to end", c)
	}
	return func() { _ = lock.Unlock() }, nil
}

func (w *Workspace) wait(ctx context.Context, name string) (unlock func(), err error) {
	lock, err := w.lockFile(name)
	if err != nil {
		return nil, err
	}
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

func (w *Workspace) lockFile(name string) (*flock.Flock, error) {
	path := filepath.Join(w.StateDir, "locks", name+".lock")
	return flock.New(path), os.MkdirAll(filepath.Dir(path), 0o700)
}
