package commands

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// app is what all commands share. Its workspace is open by the time that one runs.
type app struct {
	workspace *workspace.Workspace

	configDir, configFile string
	overrides             []string
}

func (a *app) bind(root *cobra.Command) {
	root.PersistentFlags().StringVar(&a.configDir, "config-dir", "", "the workspace's folder (default ~/.config/windlass)")
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) (err error) {
		if a.workspace, err = workspace.Open(a.configDir); err != nil {
			return err
		}
		settings := a.workspace.Settings
		if settings.Warning != "" {
			command.PrintErrln("warning:", settings.Warning)
		}
		for name, on := range map[string]bool{"yes": settings.Behavior.AutoConfirm, "dry-run": settings.Behavior.DryRun} {
			if flag := command.Flags().Lookup(name); on && flag != nil && !flag.Changed {
				if err := flag.Value.Set("true"); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// onCluster makes a command take a cluster: as its only argument, as --config-file, or the active one.
func (a *app) onCluster(command *cobra.Command) *cobra.Command {
	if command.Args == nil {
		command.Args, command.ValidArgsFunction = cobra.MaximumNArgs(1), a.completeCluster
	}
	command.Flags().StringVarP(&a.configFile, "config-file", "f", "", "a cluster file, instead of a cluster of the workspace")
	return command
}

// withOverrides lets --set win over the cluster file for one run of a command.
func (a *app) withOverrides(command *cobra.Command) *cobra.Command {
	command.Flags().StringArrayVar(&a.overrides, "set", nil, "PATH=VALUE to use instead of the file's, which stays as it is")
	return command
}

func (a *app) completeCluster(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if w, err := workspace.Open(a.configDir); err == nil && len(args) == 0 {
		for _, c := range w.List() {
			names = append(names, c.String())
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// loaded is a cluster and what its file says.
type loaded struct {
	workspace.Cluster
	config   *cluster.Config
	findings cluster.Findings
}

// read loads the cluster that args name, whatever its findings. Its config is nil if the file does not parse.
func (a *app) read(args []string) (c loaded, err error) {
	name := ""
	if len(args) > 0 {
		name = args[0]
	}
	if a.configFile == "" {
		if c.Cluster, err = a.workspace.Find(name); err != nil {
			return c, err
		}
	} else if c.Cluster = (workspace.Cluster{Workspace: a.workspace, File: a.configFile}); name != "" {
		return c, cmdline.UsageError("name a cluster or give --config-file, not both")
	}
	if c.config, c.findings, err = workspace.Load(c.File, a.overrides...); err != nil || c.config == nil {
		return c, err
	}
	// A file from elsewhere has its keys and state where its names say. If those are not valid, the findings say so.
	if place, err := a.workspace.At(c.config.Meta.Organization, c.config.Meta.Name); err == nil && a.configFile != "" {
		c.Org, c.Name = place.Org, place.Name
	}
	c.findings = append(c.findings, a.misnamed(c.Name, c.config)...)
	return c, nil
}

// misnamed finds a file of the workspace that names another cluster, whose tree and machines it would work on.
func (a *app) misnamed(name string, config *cluster.Config) cluster.Findings {
	if a.configFile != "" || config == nil || !cluster.IsName(config.Meta.Name) || config.Meta.Name == name {
		return nil
	}
	r := cluster.Report{Category: cluster.CategorySchema}
	r.Fail(cluster.PathMeta+"name", "must be "+name+", the name under which the workspace has this file", "windlass cluster init starts a cluster of another name")
	return config.Locate(r.Findings)
}

// open loads a cluster whose file parses and names it. The file may have other errors.
func (a *app) open(args []string) (loaded, error) {
	c, err := a.read(args)
	if err == nil && (c.config == nil || c.Name == "") {
		err = c.invalid()
	}
	return c, err
}

// placed is like open, for a command that goes to the cluster's tree, keys or state.
func (a *app) placed(args []string) (loaded, error) {
	c, err := a.open(args)
	return c, cmp.Or(err, workspace.CheckPlaces(c.findings))
}

// valid loads a cluster whose file has no errors, and prints its warnings.
func (a *app) valid(command *cobra.Command, args []string) (loaded, error) {
	c, err := a.open(args)
	if err != nil {
		return c, err
	}
	for _, warning := range c.findings.Of(cluster.Warning) {
		command.PrintErrln("warning:", warning)
	}
	return c, c.invalid()
}

func (c loaded) invalid() error {
	if err := c.findings.Err(); err != nil {
		return fmt.Errorf("%s is not valid:\n%w", c.File, err)
	}
	return nil
}
