// Package deployer runs a cluster's workflow from the command line, before there is any cluster to run it in.
package deployer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/cluster/keystore"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/site"
)

const (
	sourcesFile = "sources.yaml"
	recordFile  = "deploy.json"
)

// Deployment is the home of one cluster of a workspace.
type Deployment struct {
	site.Site
	// Confirm asks the user whether these resources may be lost.
	Confirm func(ctx context.Context, losses []string) error

	place   workspace.Cluster
	verdict object.Verdict
}

// Sources reads a workspace's sources, which may have no file.
func Sources(w *workspace.Workspace) (deploy.Sources, error) {
	data, err := optional(workspace.ReadText(filepath.Join(w.ConfigDir, sourcesFile)))
	sources, invalid := deploy.ParseSources(data)
	if err := errors.Join(err, invalid); err != nil {
		return sources, fmt.Errorf("%s in %s: %w", sourcesFile, w.ConfigDir, err)
	}
	return sources, nil
}

// Open reads all that deploying a cluster depends on, and changes nothing.
func Open(ctx context.Context, place workspace.Cluster, config *cluster.Config) (*Deployment, error) {
	sources, err := Sources(place.Workspace)
	if err != nil {
		return nil, err
	}
	checkout, options := place.Tree(config), sources.Tree()
	options.Existing = os.DirFS(checkout)
	rendered, err := tree.Render(config, options)
	if err != nil {
		return nil, err
	}
	d := &Deployment{place: place, Site: site.Site{
		Blueprint: deploy.NewBlueprint(config, sources, rendered),
		Checkout:  checkout, Root: filepath.Join(checkout, tree.InfrastructureDir(config.Meta.Name)),
		Env: append(os.Environ(), "TF_VAR_ssh_key_path="+place.SSHKey(config)),
	}}
	d.Keeper = d
	return d, errors.Join(d.readHandAdded(), d.readKeys(), d.readGitKeys(ctx), d.readRecord(), d.readKubeconfig())
}

func optional(data []byte, err error) ([]byte, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// readHandAdded makes the user's own manifests and OpenTofu files a part of the steps' input.
func (d *Deployment) readHandAdded() error {
	checkout, name := os.DirFS(d.Checkout), d.Config.Meta.Name
	paths, err := fs.Glob(checkout, path.Join(tree.InfrastructureDir(name), "*.tf"))
	_ = fs.WalkDir(checkout, tree.OverlayDir(name), func(path string, entry fs.DirEntry, missing error) error {
		if missing == nil && entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, path)
		}
		return nil
	})
	for _, path := range paths {
		if _, generated := d.Files[path]; !generated && err == nil {
			d.Files[path], err = fs.ReadFile(checkout, path)
		}
	}
	return err
}

func (d *Deployment) readKeys() error {
	keys, err := keystore.For(d.place, d.Config).Keys()
	d.AgeKeys, d.Recipients, d.Retired = keys.Text(), keys.Recipients, keys.Retired
	// A deploy makes the key first. The other commands must work before that, and after a destroy that was cut short.
	if errors.Is(err, keystore.ErrNoKey) {
		return nil
	}
	return err
}

// readGitKeys takes the server's key from the user's known hosts, so that Flux trusts what the user trusts.
func (d *Deployment) readGitKeys(ctx context.Context) error {
	ssh := d.Config.GitOps.Auth.SSH
	remote, err := url.Parse(d.Config.GitOps.Repository.URL)
	if ssh == nil || err != nil || remote.Scheme != "ssh" {
		return err
	}
	ssh.PrivateKey = workspace.Path(ssh.PrivateKey)
	private, err := workspace.ReadText(ssh.PrivateKey)
	public, publicErr := workspace.ReadText(workspace.Path(ssh.PublicKey))
	if err := errors.Join(err, publicErr); err != nil {
		return fmt.Errorf("gitops.auth.ssh: %w", err)
	}
	host := remote.Hostname()
	if port := cmp.Or(remote.Port(), "22"); port != "22" {
		host = "[" + host + "]:" + port
	}
	known, err := exec.CommandContext(ctx, "ssh-keygen", "-q", "-F", host).Output()
	if err != nil {
		return fmt.Errorf("%s is not in ~/.ssh/known_hosts, and Flux needs its key; connect to it once with ssh", host)
	}
	d.Git = deploy.GitAccess{Identity: string(private), PublicKey: string(public), KnownHosts: string(known)}
	return nil
}

func (d *Deployment) readRecord() error {
	path := filepath.Join(d.place.StateDir(), recordFile)
	data, err := optional(os.ReadFile(path))
	if err == nil && data != nil && json.Unmarshal(data, &d.Record) != nil {
		return fmt.Errorf("%s is damaged; delete it to have every step run again", path)
	}
	return err
}

func (d *Deployment) readKubeconfig() (err error) {
	existing := d.Config.Infrastructure.Existing
	if d.Config.Infrastructure.Provider != cluster.ProviderExisting {
		d.Kubeconfig, err = optional(os.ReadFile(d.place.Kubeconfig()))
		return err
	}
	data := []byte(existing.KubeconfigData)
	if existing.Kubeconfig != "" {
		// Loading it by its path makes the paths inside it absolute.
		rules := clientcmd.ClientConfigLoadingRules{ExplicitPath: workspace.Path(existing.Kubeconfig)}
		file, err := rules.Load()
		if err == nil {
			data, err = clientcmd.Write(*file)
		}
		if err != nil {
			return fmt.Errorf("infrastructure.existing.kubeconfig: %s", d.Redactor()(err.Error()))
		}
	}
	d.Kubeconfig, err = site.WithContext(data, existing.Context)
	return err
}

// Enter returns the one Site, as the steps of a command run one at a time.
func (d *Deployment) Enter(context.Context, object.Ref) (*site.Site, func(), error) {
	return &d.Site, func() {}, nil
}

// Save writes the kubeconfig before the Record that says it is there.
func (d *Deployment) Save(context.Context, *site.Site) error {
	record, err := json.MarshalIndent(d.Record, "", "  ")
	if err == nil && len(d.Kubeconfig) > 0 {
		err = atomicfile.Write(d.place.Kubeconfig(), d.Kubeconfig, 0o600)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(d.place.StateDir(), recordFile), record, 0o600)
}

// Permit asks the user.
func (d *Deployment) Permit(ctx context.Context, _ *site.Site, losses []string) error {
	if err := d.Confirm(ctx, losses); err != nil {
		return object.Blocked("%v", err).Halt()
	}
	return nil
}
