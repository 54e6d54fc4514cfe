package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/textfile"
)

// Cluster is one cluster's place in a workspace.
type Cluster struct {
	Workspace *Workspace
	Org, Name string
	// File is the path of the cluster file.
	File string
}

func (c Cluster) String() string { return c.Org + "/" + c.Name }

// Exists reports whether the cluster has a file.
func (c Cluster) Exists() bool { return exists(c.File) }

// KeyDir holds the cluster's own keys.
func (c Cluster) KeyDir() string { return filepath.Join(c.Workspace.secrets, c.Org, c.Name) }

// StateDir holds what deploying the cluster leaves on this machine.
func (c Cluster) StateDir() string { return filepath.Join(c.Workspace.clusterState, c.Org, c.Name) }

// Kubeconfig is where deploying puts the cluster's kubeconfig.
func (c Cluster) Kubeconfig() string { return filepath.Join(c.StateDir(), "kubeconfig.yaml") }

// Tree is the Git working tree, which the organization's clusters share unless the file names another.
func (c Cluster) Tree(config *cluster.Config) string {
	return Path(cmp.Or(config.GitOps.Repository.LocalDir, filepath.Join(c.Workspace.gitOps, c.Org)))
}

// AgeKey is the path of the cluster's age identity.
func (c Cluster) AgeKey(config *cluster.Config) string {
	return Path(cmp.Or(config.Secrets.SOPS.AgeKeyFile, filepath.Join(c.KeyDir(), "age", "keys", c.Name+"-key.txt")))
}

// SSHKey is the path of the private key that opens the machines.
func (c Cluster) SSHKey(config *cluster.Config) string {
	return Path(cmp.Or(config.Infrastructure.SSH.KeyPath, config.Secrets.SSHKey.Private, filepath.Join(c.KeyDir(), "ssh", c.Name)))
}

// placing are the fields that say where a cluster's tree, keys and state are.
var placing = []string{
	cluster.PathMeta + "name", cluster.PathGitOps + "repository.local_dir", cluster.PathGitOps + "repository.path", "opentofu.backend.local.path",
	"secrets.sops.age_key_file", "secrets.sops_age_key_file", cluster.PathInfrastructure + "ssh.key_path", "secrets.ssh_key.private",
}

// CheckPlaces returns the errors, such as an unset variable, with which a command would go to the default folders instead of the cluster's.
func CheckPlaces(findings cluster.Findings) error {
	if err := slices.DeleteFunc(slices.Clone(findings), func(f cluster.Finding) bool { return !slices.Contains(placing, f.Path) }).Err(); err != nil {
		return fmt.Errorf("the cluster file does not say where its files are:\n%w", err)
	}
	return nil
}

// Options lets a cluster file's references reach this process's environment and files.
func Options(overrides ...string) cluster.Options {
	return cluster.Options{Env: os.Getenv, File: func(path string) ([]byte, error) { return ReadText(Path(path)) }, Overrides: overrides}
}

// Load reads and checks a cluster file. The configuration is nil if the findings say that it does not parse.
func Load(path string, overrides ...string) (*cluster.Config, cluster.Findings, error) {
	data, err := ReadText(path)
	if err != nil {
		return nil, nil, err
	}
	config, findings := cluster.Load(data, Options(overrides...))
	return config, findings, nil
}

// ReadText returns a file of at most 1 MiB as UTF-8 with Unix line ends.
func ReadText(path string) ([]byte, error) {
	_, text, err := readText(path)
	return text, err
}

func readText(path string) (raw, text []byte, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	if raw, err = io.ReadAll(io.LimitReader(file, cluster.MaxFileSize+1)); err != nil {
		return nil, nil, err
	}
	if len(raw) > cluster.MaxFileSize {
		return nil, nil, fmt.Errorf("%s is larger than 1 MiB", path)
	}
	if text, err = textfile.Plain(raw); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return raw, text, nil
}

// Edit changes the cluster file in one atomic write, or not at all if change fails. Edits wait for each other.
func (c Cluster) Edit(ctx context.Context, change func(*cluster.File) error) error {
	unlock, err := c.Workspace.wait(ctx, "edit")
	if err != nil {
		return err
	}
	defer unlock()
	raw, text, err := readText(c.File)
	if err != nil {
		return err
	}
	file := cluster.File{Text: text}
	if err := change(&file); err != nil || bytes.Equal(file.Text, text) {
		return err
	}
	if bytes.Contains(raw, []byte("\r\n")) {
		file.Text = bytes.ReplaceAll(file.Text, []byte("\n"), []byte("\r\n"))
	}
	return atomicfile.Write(c.File, file.Text, 0o600)
}

// CheckUnlocked returns an error if the file says meta.locked.
func CheckUnlocked(config *cluster.Config) error {
	if !config.Meta.Locked {
		return nil
	}
	return errors.New(config.Meta.Name + " is locked (" + cmp.Or(config.Meta.LockReason, "no reason given") + "); windlass cluster unlock lifts that")
}
