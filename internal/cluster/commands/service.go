package commands

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

func serviceCommand(a *app) *cobra.Command {
	return cmdline.Group("service", "Turn a cluster's services on and off",
		enableCommand(a), disableCommand(a), serviceStatusCommand(a), serviceOptionsCommand())
}

// clusterAnd splits the arguments of a command that takes [CLUSTER] NAME.
func clusterAnd(args []string) (clusterArgs []string, name string) {
	return args[:len(args)-1], args[len(args)-1]
}

var completeService = cobra.FixedCompletions(cluster.CatalogNames(), cobra.ShellCompDirectiveNoFileComp)

func enableCommand(a *app) *cobra.Command {
	e := editor{app: a}
	var params, secrets []string
	var managed bool
	command := &cobra.Command{
		Use:               "enable [CLUSTER] SERVICE",
		Short:             "Turn a service on, or change its fields",
		Example:           `  windlass cluster service enable loki --param storage_type=s3 --secret 's3_access_key_id=${env:KEY_ID}'`,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: completeService,
		RunE: func(command *cobra.Command, args []string) error {
			args, name := clusterAnd(args)
			return e.edit(command, args, parsed(func(config *cluster.Config, file *cluster.File) error {
				if lacking := config.Lacks(name); len(lacking) > 0 && !e.force {
					return fmt.Errorf("%s needs %s; enable that first", name, strings.Join(lacking, " and "))
				}
				_, path := config.Service(name)
				if entry, _ := cluster.Catalog(name); managed || entry.Managed && !slices.Contains(config.ServiceNames(), name) {
					path = cluster.ServicePath(name, true)
				}
				if err := assign(file, path+".", append([]string{"enabled=true"}, params...)); err != nil {
					return err
				}
				return assign(file, cluster.SecretsPath(name)+".", secrets)
			}))
		},
	}
	command.Flags().StringArrayVar(&params, "param", nil, "KEY=VALUE for the service's block; see service options")
	command.Flags().StringArrayVar(&secrets, "secret", nil, "KEY=VALUE for the service's block under secrets")
	command.Flags().BoolVar(&managed, "managed", false, "put the service under managed_services")
	return e.bind(command)
}

func disableCommand(a *app) *cobra.Command {
	e := editor{app: a}
	return e.bind(&cobra.Command{
		Use:               "disable [CLUSTER] SERVICE",
		Short:             "Turn a service off, keeping its fields",
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: completeService,
		RunE: func(command *cobra.Command, args []string) error {
			args, name := clusterAnd(args)
			return e.edit(command, args, parsed(func(config *cluster.Config, file *cluster.File) error {
				service, path := config.Service(name)
				if !service.Enabled {
					return knownService(name, allServices(config))
				}
				if users := config.NeededBy(name); len(users) > 0 && !e.force {
					return fmt.Errorf("%s is needed by %s; disable that first", name, strings.Join(users, " and "))
				}
				return file.Set(path+".enabled", false)
			}))
		},
	})
}

func allServices(config *cluster.Config) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(cluster.CatalogNames(), config.ServiceNames()))))
}

func knownService(name string, known []string) error {
	if slices.Contains(known, name) {
		return nil
	}
	return fmt.Errorf("there is no service %s; %s", name, cmp.Or(cluster.DidYouMean(name, known), "windlass cluster service status lists them"))
}

func serviceStatusCommand(a *app) *cobra.Command {
	type status struct {
		Name      string `json:"name"`
		Enabled   bool   `json:"enabled"`
		Namespace string `json:"namespace,omitempty"`
		Adoption  string `json:"adoption_mode,omitempty"`
	}
	var output format
	command := &cobra.Command{
		Use:     "status [CLUSTER]",
		Aliases: []string{"list"},
		Short:   "List the services, and which of them the file enables",
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.open(args)
			if err != nil {
				return err
			}
			var all []status
			for _, name := range allServices(c.config) {
				service, _ := c.config.Service(name)
				entry, _ := cluster.Catalog(name)
				all = append(all, status{name, service.Enabled, cmp.Or(service.Namespace, entry.Namespace), service.AdoptionMode})
			}
			return output.print(command, all, func(out io.Writer) {
				row(out, "SERVICE", "ENABLED", "NAMESPACE", "ADOPTION")
				for _, s := range all {
					row(out, s.Name, yesNo(s.Enabled), s.Namespace, s.Adoption)
				}
			})
		},
	}
	output.bind(command)
	return a.onCluster(command)
}

func serviceOptionsCommand() *cobra.Command {
	var output format
	command := &cobra.Command{
		Use:               "options SERVICE",
		Short:             "List a service's own fields and secrets",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeService,
		RunE: func(command *cobra.Command, args []string) error {
			if err := knownService(args[0], cluster.CatalogNames()); err != nil {
				return err
			}
			options := cluster.ServiceOptions(args[0])
			return output.print(command, options, func(out io.Writer) {
				row(out, "FLAG", "KEY", "VALUE")
				for _, option := range options {
					flag := "--param"
					if option.Secret {
						flag = "--secret"
					}
					row(out, flag, option.Key, option.Type)
				}
			})
		},
	}
	output.bind(command)
	return command
}
