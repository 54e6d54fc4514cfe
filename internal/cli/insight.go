package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"

	"github.com/spf13/cobra"
	temporal "go.temporal.io/sdk/client"
	temporallog "go.temporal.io/sdk/log"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func insightCommands(to *cluster) []*cobra.Command {
	return []*cobra.Command{
		inspectCommand(to, "why", "Say what holds an object up, down to the root cause, and what to do", insight.Inspector.Why),
		inspectCommand(to, "history", "Show an object's changes, decisions, retries and outcomes", insight.Inspector.History),
		accessCommand(to),
	}
}

// inspectCommand returns a command that asks a question about one object.
func inspectCommand[Answer interface{ Write(io.Writer) error }](
	to *cluster, verb, short string, ask func(insight.Inspector, context.Context, object.Ref) (Answer, error),
) *cobra.Command {
	var (
		output    format
		inspector insight.Inspector
	)
	command := &cobra.Command{
		Use: verb + " KIND/NAME", Short: short, Args: cobra.RangeArgs(1, 2), ValidArgsFunction: completeObjects(to),
		Long:    short + ".\n\nIt needs only Kubernetes, and shows what you may read there. With Temporal's address it knows more about retries.",
		Example: "  windlass " + verb + " rover/storefront -n dev--shop--web\n  windlass " + verb + " tgt edge-1 -n fleet -o json",
	}
	output.bind(command)
	flags := command.Flags()
	temporalOptions := process.TemporalFlags(flags, os.Getenv("TEMPORAL_ADDRESS"), os.Getenv("TEMPORAL_NAMESPACE"))
	flags.Lookup("temporal-address").Usage = "host:port of Temporal (default: $TEMPORAL_ADDRESS; without one, Temporal is not asked)"
	flags.StringVar(&inspector.TemporalUI, "temporal-ui", "", "address of Temporal's web UI (default: $WINDLASS_TEMPORAL_UI, or the Environment's spec.temporalUI)")

	command.RunE = func(command *cobra.Command, args []string) error {
		kind, name, err := parseObject(args)
		if err != nil {
			return err
		}
		inspector.TemporalUI = cmp.Or(inspector.TemporalUI, os.Getenv("WINDLASS_TEMPORAL_UI"))
		if ui, err := url.Parse(inspector.TemporalUI); inspector.TemporalUI != "" && (err != nil || ui.Scheme != "http" && ui.Scheme != "https" || ui.Host == "") {
			return cmdline.UsageError("--temporal-ui and WINDLASS_TEMPORAL_UI must be http(s)://host[:port][/path]")
		}
		options, err := temporalOptions()
		if err != nil {
			return err
		}
		if inspector.TemporalNamespace = options.Namespace; options.HostPort != "" {
			options.Logger = temporallog.NewStructuredLogger(slog.New(slog.DiscardHandler))
			connection, err := temporal.NewLazyClient(options)
			if err != nil {
				return fmt.Errorf("--temporal-address: %w", err)
			}
			defer connection.Close()
			inspector.Temporal = connection
		}
		var namespace string
		if inspector.Kube, namespace, err = to.connect(); err != nil {
			return err
		}
		ref := kind.locate(name, namespace, to.overrides.Context.Namespace != "")
		answer, err := ask(inspector, command.Context(), ref)
		switch {
		case apierrors.IsNotFound(err) && ref.Namespace != "":
			return fmt.Errorf("%w in namespace %s", err, ref.Namespace)
		case err != nil:
			return err
		case output != "":
			return output.print(command.OutOrStdout(), answer)
		}
		return answer.Write(command.OutOrStdout())
	}
	return command
}
