package devstack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/api"
)

// Command returns "windlass dev".
func Command() *cobra.Command {
	root := &cobra.Command{
		Use: "windlass-dev", Short: "Run Windlass on this machine",
		Long:        "Run Windlass on this machine. State is in $WINDLASS_DEV_DIR, and installed programs are in $WINDLASS_CACHE_DIR.",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "windlass dev"},
	}
	var wipe, kill bool
	down := stackCommand("down", "Stop the stack", func(ctx context.Context, s *Stack, _ io.Writer) error { return s.Down(ctx, wipe) })
	down.Flags().BoolVar(&wipe, "wipe", false, "delete all its state too")
	stop := partCommand("stop", "Stop one part", func(ctx context.Context, s *Stack, name string) error { return s.Stop(ctx, name, kill) })
	stop.Flags().BoolVar(&kill, "kill", false, "with SIGKILL")

	root.AddCommand(
		upCommand("up", "Start the stack", func(_ context.Context, _ *Stack, out io.Writer) error {
			_, err := fmt.Fprintln(out, `To use it: eval "$(windlass dev env)"`)
			return err
		}),
		upCommand("demo", "Start the stack and play the demo", playDemo),
		stackCommand("env", "Print the variables that point a shell at the stack", printEnv),
		stackCommand("status", "Show each part; fails unless all answer", printStatus),
		partCommand("start", "Start one part", func(ctx context.Context, s *Stack, name string) error { return s.Start(ctx, name) }),
		stackCommand("lose-cluster", "Replace the API server and Temporal with empty ones, to practise a restore",
			func(ctx context.Context, s *Stack, _ io.Writer) error { return s.LoseCluster(ctx) }),
		down, stop, mailCommand(),
		&cobra.Command{
			Use: "run PART", Hidden: true, DisableFlagParsing: true, Args: cobra.MinimumNArgs(1),
			RunE: func(command *cobra.Command, args []string) error {
				return runPart(command.Context(), args[0], args[1:])
			},
		},
	)
	return root
}

type action func(ctx context.Context, s *Stack, out io.Writer) error

func openDefault(progress io.Writer) (*Stack, error) {
	dir, err := DefaultDir()
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return Open(dir, self, progress)
}

func stackCommand(use, short string, run action) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
		s, err := openDefault(command.ErrOrStderr())
		if err != nil {
			return err
		}
		return run(command.Context(), s, command.OutOrStdout())
	}}
}

func partCommand(verb, short string, run func(context.Context, *Stack, string) error) *cobra.Command {
	names := (&Stack{state: state{Options: Options{IsolatedStorage: true}}}).PartNames()
	return &cobra.Command{
		Use: verb + " PART", Short: short, Long: short + ": " + strings.Join(names, ", ") + ".",
		ValidArgs: names, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, args []string) error {
			s, err := openDefault(command.ErrOrStderr())
			if err == nil {
				err = s.mustExist()
			}
			if err != nil {
				return err
			}
			return run(command.Context(), s, args[0])
		},
	}
}

func upCommand(use, short string, then action) *cobra.Command {
	var options Options
	command := stackCommand(use, short, func(ctx context.Context, s *Stack, out io.Writer) error {
		if err := options.check(); err != nil {
			return cmdline.UsageError(err.Error())
		}
		if err := s.Up(ctx, options); err != nil {
			return err
		}
		return then(ctx, s, out)
	})
	flags := command.Flags()
	flags.StringVar(&options.KongAdminURL, "kong-admin-url", "", "Admin API of your own Kong, instead of the stand-in")
	flags.StringVar(&options.GatewayURL, "gateway-url", "", "where that Kong takes calls")
	flags.BoolVar(&options.KongDedicated, "kong-dedicated", false, "that Kong serves Windlass alone, and may be closed by default")
	flags.StringVar(&options.KeycloakURL, "keycloak-url", "", "your own Keycloak; the login is $KEYCLOAK_ADMIN and $KEYCLOAK_ADMIN_PASSWORD (default admin, admin)")
	flags.StringVar(&options.TemporalAddress, "temporal-address", "", "host:port of your own Temporal, with the namespace default")
	flags.DurationVar(&options.DriftInterval, "drift-interval", 0, "time between drift sweeps (default 30s)")
	flags.BoolVar(&options.IsolatedStorage, "isolated-storage", false, "keep the delivery group in an etcd of its own")
	command.MarkFlagsRequiredTogether("kong-admin-url", "gateway-url")
	return command
}

func (o Options) check() error {
	if o.KongDedicated && o.KongAdminURL == "" {
		return errors.New("--kong-dedicated needs --kong-admin-url")
	}
	for flag, address := range map[string]string{"--kong-admin-url": o.KongAdminURL, "--gateway-url": o.GatewayURL, "--keycloak-url": o.KeycloakURL} {
		if _, err := api.ParseEndpoint(address); address != "" && err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
	}
	return nil
}

func printEnv(_ context.Context, s *Stack, out io.Writer) error {
	if err := s.mustExist(); err != nil {
		return err
	}
	for _, variable := range s.Env() {
		name, value, _ := strings.Cut(variable, "=")
		fmt.Fprintf(out, "export %s=%s\n", name, shellQuote(value))
	}
	return nil
}

func printStatus(ctx context.Context, s *Stack, out io.Writer) error {
	if err := s.mustExist(); err != nil {
		return err
	}
	var unwell []string
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "PART\tSTATE\tPID\tADDRESS")
	for _, p := range s.parts() {
		state, pid := "stopped", s.PID(p.name)
		switch {
		case pid != 0 && s.answers(ctx, p):
			state = "running"
		case pid != 0:
			state = "not answering"
		}
		if state != "running" {
			unwell = append(unwell, p.name)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", p.name, state, strings.TrimPrefix(fmt.Sprint(pid), "0"), p.shown)
	}
	err := table.Flush()
	if s.printPortal(out); err != nil || len(unwell) == 0 {
		return err
	}
	return fmt.Errorf("not running: %s; the logs are in %s", strings.Join(unwell, ", "), s.path("logs"))
}
