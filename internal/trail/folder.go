package trail

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/windlass-dev/windlass/internal/atomicfile"
)

// folder is a shelf on disk. It must exist, so that a volume that is not mounted does not pass for an empty log.
type folder string

func (f folder) list(_ context.Context, after string) (names []string, _ error) {
	entries, err := os.ReadDir(string(f))
	for _, entry := range entries {
		if entry.Name() > after {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

func (f folder) read(_ context.Context, name string) ([]byte, error) {
	return os.ReadFile(filepath.Join(string(f), name))
}

// create links a finished file into place. Unlike renaming, that fails if the name is taken, on NFS too.
func (f folder) create(_ context.Context, name string, data []byte) error {
	scratch, err := os.CreateTemp(string(f), atomicfile.Pattern)
	if err != nil {
		return err
	}
	defer os.Remove(scratch.Name())
	_, err = scratch.Write(data)
	if err := errors.Join(err, scratch.Chmod(0o440), scratch.Sync(), scratch.Close()); err != nil {
		return err
	}
	if err := os.Link(scratch.Name(), filepath.Join(string(f), name)); err != nil {
		return err
	}
	dir, err := os.Open(string(f))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
