// Package workspace knows where on this machine the clusters' files, keys, state and Git trees are.
package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// Workspace is a user's clusters. Its folders are absolute, and may not exist.
type Workspace struct {
	// ConfigDir holds the settings and, by default, everything that is worth a backup.
	ConfigDir string
	// StateDir holds logs, locks and progress.
	StateDir string
	Settings Settings

	clusters, blueprints, gitOps, secrets, clusterState string
}

// Open reads the settings. Each folder is the first of: configDir, a variable, a setting, the default.
func Open(configDir string) (*Workspace, error) {
	config, state := cmp.Or(configDir, variable("CONFIG_DIR")), ""
	if config == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("%w; name a folder with --config-dir or WINDLASS_CONFIG_DIR", err)
		}
		config = filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "windlass")
		state = filepath.Join(cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(home, ".local", "state")), "windlass")
	}
	w := &Workspace{ConfigDir: Path(config)}
	if err := w.Settings.read(w.ConfigDir); err != nil {
		return nil, err
	}
	paths := w.Settings.Paths
	w.StateDir = Path(cmp.Or(variable("STATE_DIR"), paths.StateDir, state, filepath.Join(w.ConfigDir, "state")))
	w.clusters = Path(cmp.Or(variable("CLUSTERS_DIR"), paths.ClustersDir, filepath.Join(w.ConfigDir, "clusters")))
	w.blueprints = Path(cmp.Or(variable("BLUEPRINTS_DIR"), paths.BlueprintsDir, filepath.Join(w.clusters, "blueprints")))
	w.gitOps = Path(cmp.Or(variable("GITOPS_DIR"), paths.GitOpsDir, filepath.Join(w.clusters, "gitops")))
	w.secrets = Path(cmp.Or(variable("SECRETS_DIR"), paths.SecretsDir, filepath.Join(w.clusters, "secrets")))
	w.clusterState = Path(cmp.Or(variable("CLUSTER_STATE_DIR"), paths.ClusterStateDir, filepath.Join(w.clusters, "state")))
	return w, nil
}

func variable(name string) string {
	return cmp.Or(os.Getenv("WINDLASS_"+name), os.Getenv("OPENCENTER_"+name))
}

// Path makes a path that a user wrote absolute. It may start with ~/.
func Path(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// At returns the place of a cluster, whether or not it has a file.
func (w *Workspace) At(org, name string) (Cluster, error) {
	if !cluster.IsOrganization(org) {
		return Cluster{}, fmt.Errorf("%q cannot name an organization: use letters, digits, dashes, dots and underscores", org)
	}
	if !cluster.IsName(name) {
		return Cluster{}, fmt.Errorf("%q cannot name a cluster: use lower-case letters, digits and dashes", name)
	}
	c := Cluster{Workspace: w, Org: org, Name: name, File: filepath.Join(w.blueprints, org, name, name+fileSuffix)}
	if older := filepath.Join(w.clusters, org, "."+name+fileSuffix); !exists(c.File) && exists(older) {
		c.File = older
	}
	return c, nil
}

const fileSuffix = "-config.yaml"

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// List returns the clusters that have a file, sorted.
func (w *Workspace) List() (all []Cluster) {
	// The patterns are well-formed, which rules out Glob's only error.
	current, _ := fs.Glob(os.DirFS(w.blueprints), "*/*/*"+fileSuffix)
	older, _ := fs.Glob(os.DirFS(w.clusters), "*/.*"+fileSuffix)
	for _, path := range slices.Concat(current, older) {
		org, _, _ := strings.Cut(path, "/")
		if c, err := w.At(org, strings.TrimPrefix(strings.TrimSuffix(filepath.Base(path), fileSuffix), ".")); err == nil && c.Exists() {
			all = append(all, c)
		}
	}
	slices.SortFunc(all, func(a, b Cluster) int { return cmp.Compare(a.String(), b.String()) })
	return slices.Compact(all)
}

// Find returns the cluster called name or org/name. The empty name means the active cluster.
func (w *Workspace) Find(name string) (Cluster, error) {
	if name = cmp.Or(name, w.Active()); name == "" {
		return Cluster{}, errors.New("no cluster is active; name one, or choose one with windlass cluster use")
	}
	var found []Cluster
	var names []string
	for _, c := range w.List() {
		if names = append(names, c.Name, c.String()); c.Name == name || c.String() == name {
			found = append(found, c)
		}
	}
	switch len(found) {
	case 0:
		return Cluster{}, fmt.Errorf("there is no cluster %s in %s; %s", name, w.blueprints,
			cmp.Or(cluster.DidYouMean(name, names), "windlass cluster list shows those there are, and --config-file takes a path"))
	case 1:
		return found[0], nil
	}
	return Cluster{}, fmt.Errorf("several organizations have a cluster %s; name one of %v", name, found)
}

// Active returns the name of the cluster that commands take by default, if there is one.
func (w *Workspace) Active() string {
	if name := variable("CLUSTER"); name != "" {
		return name
	}
	for _, path := range []string{variable("SESSION_FILE"), w.activeFile()} {
		if data, err := os.ReadFile(path); err == nil && strings.TrimSpace(string(data)) != "" {
			return strings.TrimSpace(string(data))
		}
	}
	return ""
}

// Use saves the choice of the active cluster.
func (w *Workspace) Use(c Cluster) error {
	return atomicfile.Write(w.activeFile(), []byte(c.String()+"\n"), 0o600)
}

func (w *Workspace) activeFile() string { return filepath.Join(w.ConfigDir, "active") }
