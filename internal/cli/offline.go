package cli

import (
	"context"
	"log/slog"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/windlass-dev/windlass/internal/validate"
)

// clusterScoped are the usual kinds without a namespace, for when there is no API server to ask.
var clusterScoped = []string{"Namespace", "ClusterRole", "ClusterRoleBinding", "CustomResourceDefinition"}

func convertCommand(to *cluster) *cobra.Command {
	from := newFiles(to)
	command := from.onFiles("convert", "Print Rover files, OpenAPI documents and other projects' manifests as Windlass's", func(context.Context) error {
		manifests, err := from.read()
		if err != nil {
			return err
		}
		var objects []unstructured.Unstructured
		for _, m := range manifests {
			if !slices.Contains(clusterScoped, m.Object.GetKind()) {
				if err := putIn(m.Object, to.overrides.Context.Namespace, "-n"); err != nil {
					from.fail(m, err)
				}
			}
			objects = append(objects, *m.Object)
		}
		if err := from.outcome("converted"); err != nil {
			return err
		}
		return from.output.writeAll(from.command.OutOrStdout(), objects)
	})
	command.Long = command.Short + ", and other objects as they are. It needs no cluster, and prints no object if there is an error."
	return command
}

func validateCommand(to *cluster) *cobra.Command {
	from := newFiles(to)
	command := from.onFiles("validate", "Check files without a cluster", func(context.Context) error {
		manifests, err := from.read()
		for _, m := range manifests {
			if err != nil || from.stopped() {
				break
			}
			problems, warnings := validate.Manifest(m)
			from.list(slog.LevelWarn, m, warnings)
			switch {
			case len(problems) > 0:
				from.fail(m, problems)
			case validate.Known(m.Object):
				err = from.tell(m.Object, "valid")
			default:
				err = from.tell(m.Object, "not checked, as it is not of one of Windlass's kinds")
			}
		}
		if err != nil {
			return err
		}
		return from.outcome("valid")
	})
	command.Long = command.Short + ". What depends on other objects, such as a Zone's settings, shows only with apply --dry-run."
	return command
}
