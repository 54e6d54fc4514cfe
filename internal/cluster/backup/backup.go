// Package backup saves and restores all that this machine knows of a cluster: its file, keys, state and tree.
package backup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/cluster/keystore"
	"github.com/windlass-dev/windlass/internal/cluster/repository"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
	"github.com/windlass-dev/windlass/internal/textfile"
)

const (
	configMember = "config.yaml"
	ageMember    = "age-key.txt"
	// registryMember is merged with the registry at hand.
	registryMember = "keys/" + keystore.RegistryName
	// sharedMember also holds the rules of other clusters, so it is restored only where there is none.
	sharedMember = "tree/.sops.yaml"

	stampLayout = "20060102-150405"
	extension   = ".tar.gz.age"
)

// places maps a member, or a folder of members, to where it lives.
func places(c workspace.Cluster, cfg *cluster.Config) map[string]string {
	at := map[string]string{
		configMember: c.File, "ssh-key": c.SSHKey(cfg), "ssh-key.pub": c.SSHKey(cfg) + ".pub", "keys": c.KeyDir(), "state": c.StateDir(),
	}
	for _, name := range repository.Paths(cfg) {
		at[path.Join("tree", name)] = filepath.Join(c.Tree(cfg), name)
	}
	if state := tree.StateFile(cfg); filepath.IsAbs(state) {
		at["terraform.tfstate"] = state
	} else if state != "" {
		at["terraform.tfstate"] = filepath.Join(c.Tree(cfg), tree.InfrastructureDir(cfg.Meta.Name), state)
	}
	return at
}

// Collect reads a cluster's files. A part that the cluster does not have is left out; one that cannot be read is an error.
func Collect(c workspace.Cluster, cfg *cluster.Config) (*Archive, error) {
	a := &Archive{Manifest{Organization: c.Org, Cluster: c.Name, CreatedAt: time.Now().UTC().Truncate(time.Second)}, map[string][]byte{}}
	if keys, err := keystore.For(c, cfg).AllKeys(); err == nil {
		a.files[ageMember] = []byte(keys.Text())
	} else if !errors.Is(err, keystore.ErrNoKey) {
		return nil, err
	}
	at := places(c, cfg)
	named := slices.AppendSeq([]string{c.AgeKey(cfg)}, maps.Values(at))
	for member, place := range at {
		names := []string{""}
		if info, err := os.Stat(place); errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err == nil && info.IsDir() {
			if names, err = repository.Files(os.DirFS(place), "."); err != nil {
				return nil, err
			}
		}
		for _, name := range names {
			// A file that has a member of its own is not stored twice.
			if file := filepath.Join(place, name); name == "" || !slices.Contains(named, file) {
				if err := a.read(path.Join(member, name), file); err != nil {
					return nil, err
				}
			}
		}
	}
	return a, nil
}

func (a *Archive) read(member, file string) (err error) {
	if info, err := os.Stat(file); err == nil && info.Size() > maxSize {
		return fmt.Errorf("%s: %w", file, errTooLarge)
	}
	a.files[member], err = os.ReadFile(file)
	return err
}

// Saved is a backup on disk.
type Saved struct {
	Path      string    `json:"path"`
	CreatedAt time.Time `json:"created_at"`
	Size      int64     `json:"size"`
}

func folder(c workspace.Cluster) string {
	return filepath.Join(c.Workspace.ConfigDir, "backups", c.Org, c.Name)
}

// Save writes an archive among a cluster's backups, and returns its path.
func (a *Archive) Save(c workspace.Cluster, passphrase string) (string, error) {
	sealed, err := a.Seal(passphrase)
	if err != nil {
		return "", err
	}
	for stamp := a.CreatedAt; ; stamp = stamp.Add(time.Second) {
		file := filepath.Join(folder(c), c.Name+"-"+stamp.Format(stampLayout)+extension)
		if _, err := os.Stat(file); err != nil {
			return file, atomicfile.Write(file, sealed, 0o600)
		}
	}
}

// List returns a cluster's backups, oldest first.
func List(c workspace.Cluster) ([]Saved, error) {
	entries, err := os.ReadDir(folder(c))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	saved := []Saved{}
	for _, entry := range entries {
		stamp, ours := strings.CutSuffix(strings.TrimPrefix(entry.Name(), c.Name+"-"), extension)
		created, err := time.Parse(stampLayout, stamp)
		if info, infoErr := entry.Info(); ours && err == nil && infoErr == nil {
			saved = append(saved, Saved{filepath.Join(folder(c), entry.Name()), created, info.Size()})
		}
	}
	return saved, nil
}

// Prune deletes the backups from before a time, but never the newest, and returns their paths.
func Prune(c workspace.Cluster, before time.Time) (deleted []string, err error) {
	saved, err := List(c)
	for _, old := range saved[:max(0, len(saved)-1)] {
		if err == nil && old.CreatedAt.Before(before) {
			deleted, err = append(deleted, old.Path), os.Remove(old.Path)
		}
	}
	return deleted, err
}

// Unpack writes the members into a new folder, for a person to pick from.
func (a *Archive) Unpack(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	for _, member := range a.Members() {
		if err := atomicfile.Write(filepath.Join(dir, member), a.files[member], 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Consent is what a restore may do besides adding files to the cluster's folders of the workspace.
type Consent struct {
	// Replace replaces the files that differ, and keeps copies.
	Replace bool
	// Outside writes wherever the cluster file in the backup says.
	Outside bool
}

// Restore puts each member where its cluster expects it, or nothing if that takes more than it has consent for.
// It returns the folder with copies of the files that it replaced.
func (a *Archive) Restore(c workspace.Cluster, consent Consent) (kept string, err error) {
	text, err := textfile.Plain(a.files[configMember])
	if err != nil {
		return "", err
	}
	cfg, findings := cluster.Load(text, workspace.Options())
	if cfg == nil {
		return "", fmt.Errorf("the cluster file in the backup does not parse; unpack it with --into:\n%w", findings.Err())
	}
	if err := workspace.CheckPlaces(findings); err != nil {
		return "", err
	}
	targets, differing, err := a.targets(c, cfg)
	if err != nil {
		return "", err
	}
	written := slices.Sorted(maps.Values(targets))
	if _, has := a.files[ageMember]; has {
		written = append(written, c.AgeKey(cfg))
	}
	if outside := slices.DeleteFunc(written, func(file string) bool { return inWorkspace(c, file) }); len(outside) > 0 && !consent.Outside {
		return "", fmt.Errorf("nothing was restored, because the backup names these files outside the cluster's folders; --allow-outside writes them, and --into unpacks elsewhere:\n%s",
			strings.Join(outside, "\n"))
	}
	if len(differing) > 0 && !consent.Replace {
		return "", fmt.Errorf("nothing was restored, because these files differ from the backup; --force replaces them and keeps copies, and --into unpacks elsewhere:\n%s",
			strings.Join(differing, "\n"))
	}
	if len(differing) > 0 {
		kept = filepath.Join(folder(c), "replaced-"+time.Now().UTC().Format(stampLayout+".000"))
	}
	for _, file := range differing {
		old, err := os.ReadFile(file)
		if err == nil {
			err = atomicfile.Write(filepath.Join(kept, file), old, 0o600)
		}
		if err != nil {
			return kept, err
		}
	}
	return kept, a.write(keystore.For(c, cfg), targets)
}

// write starts with the keys, and adds them to those at hand, so that whatever is on disk stays decryptable.
func (a *Archive) write(keys keystore.Store, targets map[string]string) (err error) {
	if identities, has := a.files[ageMember]; has {
		err = keys.Import(string(identities))
	}
	for _, member := range slices.Sorted(maps.Keys(targets)) {
		switch {
		case err != nil:
		case member == registryMember:
			err = keys.ImportRegistry(a.files[member])
		default:
			err = atomicfile.Write(targets[member], a.files[member], 0o600)
		}
	}
	return err
}

// inWorkspace reports whether a file is in the cluster's default folders, but not one of Git's or reached by a link.
func inWorkspace(c workspace.Cluster, file string) bool {
	return file == c.File || slices.ContainsFunc([]string{c.KeyDir(), c.StateDir(), c.Tree(&cluster.Config{})}, func(dir string) bool {
		rest, err := filepath.Rel(dir, file)
		if err != nil || !filepath.IsLocal(rest) {
			return false
		}
		for ; rest != "."; rest = filepath.Dir(rest) {
			if info, err := os.Lstat(filepath.Join(dir, rest)); strings.EqualFold(filepath.Base(rest), ".git") || err == nil && info.Mode()&fs.ModeSymlink != 0 {
				return false
			}
		}
		return true
	})
}

// targets returns where each member goes, and the files there that have other content.
func (a *Archive) targets(c workspace.Cluster, cfg *cluster.Config) (targets map[string]string, differing []string, err error) {
	at, targets := places(c, cfg), map[string]string{}
	for _, member := range a.Members() {
		known := member
		for at[known] == "" && known != "." {
			known = path.Dir(known)
		}
		if member == ageMember {
			continue
		} else if known == "." {
			return nil, nil, fmt.Errorf("the cluster file leaves no place for %s; set the variables that the file refers to, or unpack the backup with --into", member)
		}
		target := filepath.Join(at[known], strings.TrimPrefix(member, known))
		old, err := os.ReadFile(target)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, nil, err
		case member == sharedMember || bytes.Equal(old, a.files[member]):
			continue
		default:
			differing = append(differing, target)
		}
		targets[member] = target
	}
	return targets, differing, nil
}
