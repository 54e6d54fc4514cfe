package commands

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// change edits a file. It gets the configuration as it is before, which is nil if the file does not parse.
type change func(config *cluster.Config, file *cluster.File) error

// editor runs the commands that change a cluster file.
type editor struct {
	*app
	dryRun, force bool
	// evenLocked is for the commands that lock and unlock.
	evenLocked bool
}

func (e *editor) bind(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVar(&e.dryRun, "dry-run", false, "check the change, but do not write it")
	command.Flags().BoolVar(&e.force, "force", false, "write the change even if it makes the file wrong")
	return e.onCluster(command)
}

var errDryRun = errors.New("dry run")

// edit applies a change whole or not at all. It refuses one that brings an error, other than something still to be supplied.
func (e *editor) edit(command *cobra.Command, args []string, apply change) error {
	c, err := e.read(args)
	if err != nil {
		return err
	}
	outcome := "is unchanged"
	err = c.Edit(command.Context(), func(file *cluster.File) error {
		original := string(file.Text)
		config, before := cluster.Load(file.Text, workspace.Options())
		if config != nil && !e.evenLocked {
			if err := workspace.CheckUnlocked(config); err != nil {
				return err
			}
		}
		if err := apply(config, file); err != nil || string(file.Text) == original {
			return err
		}
		changed, after := cluster.Load(file.Text, workspace.Options())
		before, after = append(before, e.misnamed(c.Name, config)...), append(after, e.misnamed(c.Name, changed)...)
		if err := e.judge(command, brought(before, after), config == nil); err != nil {
			return err
		}
		if outcome = "is changed"; e.dryRun {
			outcome = "would be changed"
			return errDryRun
		}
		return nil
	})
	if err != nil && !errors.Is(err, errDryRun) {
		return err
	}
	say(command, "%s %s", c.File, outcome)
	return nil
}

func brought(before, after cluster.Findings) cluster.Findings {
	return slices.DeleteFunc(after, func(f cluster.Finding) bool {
		return slices.ContainsFunc(before, func(old cluster.Finding) bool { return old.Path == f.Path && old.Message == f.Message })
	})
}

// judge lets anything pass while a file that did not parse is being mended, as its other errors were hidden.
func (e *editor) judge(command *cobra.Command, findings cluster.Findings, mending bool) error {
	wrong := slices.DeleteFunc(slices.Clone(findings), func(f cluster.Finding) bool { return f.Pending }).Err()
	if wrong != nil && !e.force && !mending {
		return fmt.Errorf("nothing was changed, because the file would be wrong (--force writes it anyway):\n%w", wrong)
	}
	for _, finding := range findings {
		if finding.Severity == cluster.Error {
			finding.Severity = "to do"
		}
		command.PrintErrf("%s: %s\n", finding.Severity, finding)
	}
	return nil
}

// parsed wraps a change that needs the configuration.
func parsed(apply change) change {
	return func(config *cluster.Config, file *cluster.File) error {
		if config == nil {
			return errors.New("the file does not parse; windlass cluster validate says why")
		}
		return apply(config, file)
	}
}

// splitAssignments separates the arguments of the form path=value from the others.
func splitAssignments(args []string) (others, assignments []string) {
	for _, arg := range args {
		if strings.Contains(arg, "=") {
			assignments = append(assignments, arg)
		} else {
			others = append(others, arg)
		}
	}
	return others, assignments
}

func assign(file *cluster.File, prefix string, assignments []string) error {
	for _, assignment := range assignments {
		if err := file.Assign(prefix + assignment); err != nil {
			return err
		}
	}
	return nil
}

func setCommand(a *app) *cobra.Command {
	e := editor{app: a}
	var unset []string
	command := &cobra.Command{
		Use:   "set [CLUSTER] PATH=VALUE...",
		Short: "Change fields of a cluster file, keeping its comments",
		Example: `  windlass cluster set demo opencenter.infrastructure.compute.worker_count=5
  windlass cluster set demo 'opencenter.gitops.auth.token.token=${env:GIT_TOKEN}'
  windlass cluster set demo opencenter.infrastructure.networking.dns_nameservers=1.1.1.1,9.9.9.9`,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: a.completeCluster,
		RunE: func(command *cobra.Command, args []string) error {
			name, assignments := splitAssignments(args)
			if len(name) > 1 || len(assignments)+len(unset) == 0 {
				return cmdline.UsageError("give at most one cluster, and at least one PATH=VALUE or --unset PATH")
			}
			return e.edit(command, name, func(_ *cluster.Config, file *cluster.File) error {
				for _, path := range unset {
					if err := file.Unset(path); err != nil {
						return err
					}
				}
				return assign(file, "", assignments)
			})
		},
	}
	command.Flags().StringArrayVar(&unset, "unset", nil, "a PATH to remove")
	return e.bind(command)
}

func lockCommand(a *app) *cobra.Command {
	e := editor{app: a, evenLocked: true}
	var reason string
	command := &cobra.Command{
		Use:   "lock [CLUSTER] --reason TEXT",
		Short: "Keep a cluster from being changed or destroyed",
		RunE: func(command *cobra.Command, args []string) error {
			if strings.TrimSpace(reason) == "" {
				return cmdline.UsageError("say why with --reason; whoever meets the lock will read it")
			}
			return e.edit(command, args, func(_ *cluster.Config, file *cluster.File) error {
				return errors.Join(file.Set(cluster.PathMeta+"locked", true), file.Set(cluster.PathMeta+"lock_reason", reason))
			})
		},
	}
	command.Flags().StringVar(&reason, "reason", "", "why the cluster is locked")
	return e.bind(command)
}

func unlockCommand(a *app) *cobra.Command {
	e := editor{app: a, evenLocked: true}
	return e.bind(&cobra.Command{
		Use:   "unlock [CLUSTER]",
		Short: "Lift a cluster's lock",
		RunE: func(command *cobra.Command, args []string) error {
			return e.edit(command, args, func(_ *cluster.Config, file *cluster.File) error {
				return errors.Join(file.Unset(cluster.PathMeta+"locked"), file.Unset(cluster.PathMeta+"lock_reason"))
			})
		},
	})
}
