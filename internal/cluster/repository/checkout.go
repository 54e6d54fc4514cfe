// Package repository keeps a checkout of the GitOps repository in line with a cluster's file and keys.
// It trusts nothing in the checkout, and follows no link in it.
package repository

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
)

const maxFileSize = 16 << 20

// Paths returns what Generate writes to, for "git add".
func Paths(cfg *cluster.Config) []string { return append(tree.Dirs(cfg), sopsConfigFile) }

// checkout is a folder as an fs.FS that refuses links. The folder need not exist.
type checkout string

func (c checkout) locate(name string) (string, error) {
	if !fs.ValidPath(name) {
		return "", fmt.Errorf("%s is outside the repository", name)
	}
	for part := name; part != "."; part = path.Dir(part) {
		if info, err := os.Lstat(filepath.Join(string(c), part)); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return "", fmt.Errorf("%s is a link or a special file; put a real file or folder there", part)
		} else if err == nil && !info.IsDir() && info.Size() > maxFileSize {
			return "", fmt.Errorf("%s is larger than %d MiB", part, maxFileSize>>20)
		}
	}
	return filepath.Join(string(c), name), nil
}

func (c checkout) Open(name string) (fs.File, error) {
	located, err := c.locate(name)
	if err != nil {
		return nil, err
	}
	return os.Open(located)
}

// read returns nil for a file that is not there.
func (c checkout) read(name string) ([]byte, error) {
	data, err := fs.ReadFile(c, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func (c checkout) write(name string, data []byte) error {
	located, err := c.locate(name)
	if err != nil {
		return err
	}
	return atomicfile.Write(located, data, 0o644)
}

// remove also removes the folders that it leaves empty.
func (c checkout) remove(name string) error {
	located, err := c.locate(name)
	if err == nil {
		err = os.Remove(located)
	}
	for dir := path.Dir(name); err == nil && dir != "." && os.Remove(filepath.Join(string(c), dir)) == nil; {
		dir = path.Dir(dir)
	}
	return err
}

// lock keeps the clusters of an organization from changing the files that they share at the same time.
func (c checkout) lock() (unlock func(), err error) {
	return atomicfile.LockFolder(string(c))
}

// downloaded are the folders that Git, OpenTofu and its modules fill.
var downloaded = map[string]bool{".git": true, ".terraform": true, "kubespray": true, "venv": true, "ansible-hardening": true}

// Files lists the regular files beneath folders, without what tools have downloaded or a killed writer has left.
func Files(fsys fs.FS, dirs ...string) (names []string, err error) {
	for _, dir := range dirs {
		err = errors.Join(err, fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				if errors.Is(err, fs.ErrNotExist) {
					return nil
				}
				return err
			}
			if entry.IsDir() && name != dir && downloaded[entry.Name()] {
				return fs.SkipDir
			}
			if partial, _ := path.Match(atomicfile.Pattern, entry.Name()); entry.Type().IsRegular() && !partial {
				names = append(names, name)
			}
			return nil
		}))
	}
	return names, err
}
