package commands

import (
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

type listed struct {
	Name     string `json:"name"`
	Active   bool   `json:"active"`
	Provider string `json:"provider"`
	Env      string `json:"env"`
	Region   string `json:"region"`
	Locked   bool   `json:"locked"`
	Errors   int    `json:"errors"`
	File     string `json:"file"`
}

func listCommand(a *app) *cobra.Command {
	var output format
	command := &cobra.Command{
		Use:   "list",
		Short: "List the workspace's clusters",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			active, _ := a.workspace.Find("")
			all := []listed{}
			for _, c := range a.workspace.List() {
				config, findings, err := workspace.Load(c.File)
				entry := listed{Name: c.String(), Active: c == active, Errors: len(findings.Of(cluster.Error)), File: c.File}
				if err != nil {
					entry.Errors = 1
				} else if config != nil {
					entry.Provider, entry.Env, entry.Region, entry.Locked = config.Infrastructure.Provider, config.Meta.Env, config.Meta.Region, config.Meta.Locked
				}
				all = append(all, entry)
			}
			return output.print(command, all, func(out io.Writer) {
				row(out, "NAME", "ACTIVE", "PROVIDER", "ENV", "REGION", "LOCKED", "ERRORS")
				for _, c := range all {
					row(out, c.Name, yesNo(c.Active), c.Provider, c.Env, c.Region, yesNo(c.Locked), strconv.Itoa(c.Errors))
				}
			})
		},
	}
	output.bind(command)
	return command
}

func yesNo(is bool) string {
	if is {
		return "yes"
	}
	return "no"
}

func useCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "use [CLUSTER]",
		Aliases:           []string{"active"},
		Short:             "Choose the cluster that commands take by default, or show it",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeCluster,
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.read(args)
			if err == nil && len(args) > 0 {
				err = a.workspace.Use(c.Cluster)
			}
			if err == nil {
				say(command, "%s", c.Cluster)
			}
			return err
		},
	}
}

func exportCommand(a *app) *cobra.Command {
	return a.withOverrides(a.onCluster(&cobra.Command{
		Use:   "export [CLUSTER]",
		Short: "Print a cluster file with each default and its origin, and without credentials",
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.open(args)
			if err != nil {
				return err
			}
			text, err := c.config.Effective()
			if err == nil {
				_, err = command.OutOrStdout().Write(text)
			}
			return err
		},
	}))
}

func schemaCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the cluster file's JSON Schema, for editors",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			schema, err := cluster.JSONSchema()
			if err == nil {
				_, err = command.OutOrStdout().Write(schema)
			}
			return err
		},
	}
}
