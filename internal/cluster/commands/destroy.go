package commands

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cluster/deployer"
	"github.com/windlass-dev/windlass/internal/cluster/keystore"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
)

func destroyCommand(a *app) *cobra.Command {
	var (
		flags                           runFlags
		removeFiles, skipInfrastructure bool
	)
	command := &cobra.Command{
		Use: "destroy [CLUSTER]", Short: "Destroy a cluster's machines, after asking",
		RunE: func(command *cobra.Command, args []string) error {
			if skipInfrastructure && !removeFiles {
				return cmdline.UsageError("--skip-infrastructure leaves nothing to do without --remove-files")
			}
			return flags.work(a, command, args, func(c loaded, d *deployer.Deployment) (err error) {
				doomed := leftovers{files: []string{c.Kubeconfig()}, keys: c.keys()}
				if removeFiles {
					doomed.files, doomed.inKeyring = ownFiles(c, d, a.configFile == ""), c.keys().InKeyring()
				}
				asked := false
				d.Confirm = func(ctx context.Context, losses []string) error {
					if asked = true; removeFiles {
						losses = slices.Concat(losses, doomed.names())
					}
					return flags.confirm(ctx, command, c, losses)
				}
				switch {
				case flags.dryRun:
					if !skipInfrastructure {
						say(command, "would destroy the machines that were made for %s", c)
					}
					say(command, "would remove %s", strings.Join(doomed.names(), "\nwould remove "))
					return nil
				case !skipInfrastructure:
					d.Steps = []deploy.Step{deploy.Destroy}
					delete(d.Record.Steps, deploy.Destroy)
					err = flags.run(command, d)
				}
				if err == nil && !asked && removeFiles {
					err = d.Confirm(command.Context(), nil)
				}
				if err == nil {
					err = doomed.remove()
				}
				if err == nil {
					say(command, "%s is destroyed", c)
				}
				return err
			})
		},
	}
	flags.bind(command)
	command.Flags().BoolVar(&removeFiles, "remove-files", false, "also remove the cluster's file, keys, state and folders in the working tree")
	command.Flags().BoolVar(&skipInfrastructure, "skip-infrastructure", false, "leave the machines as they are")
	return a.withOverrides(a.onCluster(command))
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
func ownFiles(c loaded, d *deployer.Deployment, withFile bool) []string {
	folders := []string{tree.InfrastructureDir(c.config.Meta.Name), tree.OverlayDir(c.config.Meta.Name)}
	inTree := slices.DeleteFunc(slices.Sorted(maps.Keys(d.Files)), func(path string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path, folder+"/") })
	})
	var paths []string
	for _, path := range slices.Concat(folders, inTree) {
		paths = append(paths, filepath.Join(d.Checkout, path))
	}
	if paths = append(paths, c.StateDir(), c.KeyDir()); withFile {
		paths = append(paths, c.File)
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Lstat(path)
		return errors.Is(err, fs.ErrNotExist) && path != c.StateDir()
	})
}
