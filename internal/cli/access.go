package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

func accessCommand(to *cluster) *cobra.Command {
	var (
		filter insight.Filter
		output string
		when   past
	)
	formats := []string{"table", "csv", "json", "yaml"}
	command := &cobra.Command{
		Use: "access", Short: "List who can call what, since when, and on whose decision", Args: cobra.NoArgs,
		Long: "List who can call which API and receive which events, since when, and on whose decision.\n\n" +
			"It covers all that you may read. -n narrows that to an environment, or to a team on either side.",
		Example: "  windlass access -n prod --resource /shop/orders\n  windlass access --team shop--web -o csv > access.csv",
		RunE: func(command *cobra.Command, _ []string) error {
			if !slices.Contains(formats, output) {
				return cmdline.UsageError("-o must be table, csv, json or yaml")
			}
			if filter.Team != "" && names.Team(names.Join("", filter.Team)) == "" {
				return cmdline.UsageError("--team must be <group>--<team>, such as shop--web")
			}
			if when.at != nil {
				return when.answer(command, to.overrides.Context.Namespace, filter, output)
			}
			kube, _, err := to.connect()
			if err != nil {
				return err
			}
			access, err := insight.Inspector{Kube: kube}.Access(command.Context(), to.overrides.Context.Namespace)
			if err != nil {
				return err
			}
			if len(access.Grants) == 0 {
				if err := checkEnvironment(command.Context(), kube, to.overrides.Context.Namespace); err != nil {
					return err
				}
			}
			access.Grants = filter.Apply(access.Grants)
			return printAccess(command, access, output)
		},
	}
	flags := command.Flags()
	when.bind(flags)
	flags.StringVar(&filter.Caller, "caller", "", "only this application, by name or client id")
	flags.StringVar(&filter.Resource, "resource", "", "only this base path or event type, and those below it")
	flags.StringVar(&filter.Team, "team", "", "only this team, as <group>--<team>, on either side")
	flags.StringVarP(&output, "output", "o", formats[0], "table, csv, json or yaml")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
	return command
}

// checkEnvironment keeps a mistyped namespace from passing for one in which nobody has access.
func checkEnvironment(ctx context.Context, kube client.Reader, namespace string) error {
	name := names.Environment(namespace)
	if name != "" && apierrors.IsNotFound(kube.Get(ctx, client.ObjectKey{Namespace: name, Name: name}, &adminv1.Environment{})) {
		return fmt.Errorf("there is no Environment %s; list them with: kubectl get environments -A", name)
	}
	return nil
}

// printAccess keeps notes out of a table, so that it can be redirected.
func printAccess(command *cobra.Command, access *insight.Access, output string) error {
	if data := format(output); data == "json" || data == "yaml" {
		return data.print(command.OutOrStdout(), access)
	}
	for _, note := range access.Notes {
		command.PrintErrln("notice:", note)
	}
	switch {
	case output == "csv":
		return insight.WriteCSV(command.OutOrStdout(), access.Grants)
	case len(access.Grants) == 0:
		command.PrintErrln("No grant was found.")
		return nil
	}
	return insight.WriteTable(command.OutOrStdout(), access.Grants)
}
