package repository

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/atomicfile"
)

//go:embed all:seed
var seed embed.FS

const hooksDir = ".windlass/hooks"

// Prepare makes a folder a Git repository that scans each commit. It adds the files that all clusters share, and
// replaces none. Its note, if any, says why commits are not scanned.
func Prepare(ctx context.Context, dir, branch string) (note string, err error) {
	c := checkout(dir)
	unlock, err := c.lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	names, err := Files(seed, "seed")
	if err != nil {
		return "", err
	}
	for _, name := range names {
		if err := c.plant(name); err != nil {
			return "", err
		}
	}
	if !isRepository(dir) {
		if _, err := git(ctx, dir, "init", "--quiet", "--initial-branch="+branch); errors.Is(err, exec.ErrNotFound) {
			return "git is not on PATH, so " + dir + " is a plain folder", nil
		} else if err != nil {
			return "", err
		}
	}
	configured, _ := git(ctx, dir, "config", "core.hooksPath")
	own, _ := filepath.Glob(filepath.Join(dir, ".git", "hooks", "*"))
	switch hooks := string(bytes.TrimSpace(configured)); {
	case hooks == hooksDir:
	case hooks == "" && !slices.ContainsFunc(own, func(name string) bool { return path.Ext(name) != ".sample" }), hooks == ".opencenter/hooks":
		_, err = git(ctx, dir, "config", "core.hooksPath", hooksDir)
	default:
		note = "the repository has Git hooks of its own; call " + hooksDir + "/pre-commit from them to have commits scanned"
	}
	return note, err
}

func (c checkout) plant(name string) error {
	data, err := seed.ReadFile(name)
	if err != nil {
		return err
	}
	// Under its real name, the ignore file would apply to this project.
	name = strings.Replace(strings.TrimPrefix(name, "seed/"), "gitignore", ".gitignore", 1)
	if _, err := os.Lstat(filepath.Join(string(c), name)); err == nil {
		return nil
	}
	located, err := c.locate(name)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if path.Dir(name) == hooksDir {
		mode = 0o755
	}
	return atomicfile.Write(located, data, mode)
}

func isRepository(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

// ScanCheckout scans the files beneath some paths of a folder, except those that Git ignores.
func ScanCheckout(ctx context.Context, dir string, paths ...string) ([]Finding, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	listed, err := git(ctx, dir, append([]string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}, paths...)...)
	names := splitNames(listed)
	// The folder may be no repository, or one that a repository around it ignores.
	if len(names) == 0 && !isRepository(dir) {
		names, err = Files(os.DirFS(dir), paths...)
	}
	if err != nil {
		return nil, err
	}
	return scanEach(names, func(name string) ([]byte, error) {
		if info, err := os.Lstat(filepath.Join(dir, name)); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
			return nil, nil
		}
		return readStart(os.DirFS(dir), name)
	})
}

// ScanStaged scans what the next commit would add or change, as it is in Git's index.
func ScanStaged(ctx context.Context, dir string) ([]Finding, error) {
	listed, err := git(ctx, dir, "diff", "--cached", "--name-only", "-z", "--diff-filter=d", "--ignore-submodules")
	if err != nil {
		return nil, err
	}
	return scanEach(splitNames(listed), func(name string) ([]byte, error) { return git(ctx, dir, "cat-file", "blob", ":0:"+name) })
}

func splitNames(listed []byte) []string {
	return strings.FieldsFunc(string(listed), func(char rune) bool { return char == 0 })
}

func git(ctx context.Context, dir string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "git", args...)
	var complaint bytes.Buffer
	command.Dir, command.Stderr = dir, &complaint
	output, err := command.Output()
	if err != nil {
		first, _, _ := strings.Cut(complaint.String(), "\n")
		return nil, fmt.Errorf("git %s in %s: %w: %s", args[0], dir, err, first)
	}
	return output, nil
}
