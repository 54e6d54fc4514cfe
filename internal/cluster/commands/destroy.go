package commands

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cluster/deployer"
	"github.com/windlass-dev/windlass/internal/cluster/keystore"
	"github.com/windlass-dev/windlass/internal/cluster/repository"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
)

func destroyCommand(a *app) *cobra.Command {
	r := destroyer{app: a}
	var skipInfrastructure bool
	command := &cobra.Command{
		Use: "destroy [CLUSTER]", Short: "Destroy a cluster's machines, after asking",
		RunE: func(command *cobra.Command, args []string) error {
			if !skipInfrastructure {
				return r.work(a, command, args, func(c loaded, d *deployer.Deployment) error { return r.destroy(command, c, d) })
			}
			if !r.removeFiles {
				return cmdline.UsageError("--skip-infrastructure leaves nothing to do without --remove-files")
			}
			// Removing files needs no credential, so the cluster may be one that was never filled in.
			c, err := a.placed(args)
			if err == nil {
				err = workspace.CheckUnlocked(c.config)
			}
			if err != nil {
				return err
			}
			return c.locked(func() error { return r.destroy(command, c, nil) })
		},
	}
	r.runFlags.bind(command)
	command.Flags().BoolVar(&r.removeFiles, "remove-files", false, "also remove the cluster's file, keys, state and folders in the working tree")
	command.Flags().BoolVar(&skipInfrastructure, "skip-infrastructure", false, "leave the machines as they are")
	return a.withOverrides(a.onCluster(command))
}

type destroyer struct {
	*app
	runFlags
	removeFiles bool
}

// destroy leaves the machines alone if d is nil.
func (r *destroyer) destroy(command *cobra.Command, c loaded, d *deployer.Deployment) (err error) {
	doomed := leftovers{files: []string{c.Kubeconfig()}, keys: c.keys()}
	if r.removeFiles {
		if doomed.files, err = ownFiles(c, r.configFile == ""); err != nil {
			return err
		}
		doomed.inKeyring = c.keys().InKeyring()
	}
	if r.dryRun {
		if d != nil {
			say(command, "would destroy the machines that were made for %s", c)
		}
		say(command, "would remove %s", strings.Join(doomed.names(), "\nwould remove "))
		return nil
	}
	asked, outcome := false, "is removed from this machine; its own machines, if any, were left alone"
	confirm := func(ctx context.Context, losses []string) error {
		if asked = true; r.removeFiles {
			losses = slices.Concat(losses, doomed.names())
		}
		return r.confirm(ctx, command, c, losses)
	}
	if d != nil {
		d.Confirm, d.Steps, outcome = confirm, []deploy.Step{deploy.Destroy}, "is destroyed"
		delete(d.Record.Steps, deploy.Destroy)
		err = r.run(command, d)
	}
	if err == nil && !asked && r.removeFiles {
		err = confirm(command.Context(), nil)
	}
	if err == nil && r.removeFiles {
		err = repository.DropRecipients(c.checkout(), c.config)
	}
	if err == nil {
		err = doomed.remove()
	}
	if err == nil {
		say(command, "%s %s", c, outcome)
	}
	return err
}

// leftovers are what destroying removes from this machine.
type leftovers struct {
	files     []string
	keys      keystore.Store
	inKeyring bool
}

func (l leftovers) names() []string {
	if l.inKeyring {
		return append(slices.Clone(l.files), "the age key in the keyring")
	}
	return l.files
}

// remove stops at a failure, so that the cluster's file and its key outlast what could not be removed.
func (l leftovers) remove() error {
	for _, path := range l.files {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	if !l.inKeyring {
		return nil
	}
	return l.keys.Forget()
}

// ownFiles returns the files and folders that belong to this cluster and no other. Flux's entry folder and
// keys elsewhere are the user's choice, and may be shared.
func ownFiles(c loaded, withFile bool) ([]string, error) {
	generated, err := repository.Generated(c.checkout(), c.config)
	if err != nil {
		return nil, err
	}
	folders := []string{tree.InfrastructureDir(c.config.Meta.Name), tree.OverlayDir(c.config.Meta.Name)}
	inTree := slices.DeleteFunc(generated, func(path string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path, folder+"/") })
	})
	var paths []string
	for _, path := range slices.Concat(folders, inTree) {
		paths = append(paths, filepath.Join(c.checkout(), path))
	}
	if paths = append(paths, c.StateDir(), c.KeyDir()); withFile {
		paths = append(paths, c.File)
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Lstat(path)
		return errors.Is(err, fs.ErrNotExist) && path != c.StateDir()
	}), nil
}
