package commands

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"

	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/internal/cluster/deployer"
	"github.com/windlass-dev/windlass/internal/cluster/repository"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
)

// runFlags are those of the commands that run a cluster's workflow.
type runFlags struct {
	yes, dryRun, breakLock bool
	// generate is for a command that needs the keys and the working tree up to date.
	generate bool
	temporal func() (client.Options, error)
}

func (f *runFlags) bind(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVarP(&f.yes, "yes", "y", false, "destroy and replace machines without asking")
	flags.BoolVar(&f.dryRun, "dry-run", false, "say what would be done")
	flags.BoolVar(&f.breakLock, "break-lock", false, "take over a lock on OpenTofu's remote state that a dead process has left")
	f.temporal = process.TemporalFlags(flags, os.Getenv("TEMPORAL_ADDRESS"), os.Getenv("TEMPORAL_NAMESPACE"))
}

// work runs do on a cluster that is not locked, and that no other command is working on.
func (f *runFlags) work(a *app, command *cobra.Command, args []string, do func(loaded, *deployer.Deployment) error) error {
	c, err := a.valid(command, args)
	if err != nil {
		return err
	}
	if err := workspace.CheckUnlocked(c.config); err != nil {
		return err
	}
	if f.generate && !f.dryRun {
		if _, err := c.generate(command, repository.Options{}); err != nil {
			return err
		}
	}
	unlock, err := c.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	d, err := deployer.Open(command.Context(), c.Cluster, c.config)
	if err != nil {
		return err
	}
	d.BreakLock = f.breakLock
	return do(c, d)
}

func (f *runFlags) run(command *cobra.Command, d *deployer.Deployment) error {
	options, err := f.temporal()
	if err := errors.Join(err, d.Obstacle()); err != nil {
		return err
	}
	return d.Run(command.Context(), options, command.OutOrStdout())
}

// confirm lists what is about to be lost, and has the user type the cluster's name.
func (f *runFlags) confirm(ctx context.Context, command *cobra.Command, c loaded, losses []string) error {
	for _, loss := range losses {
		command.PrintErrln("  -", loss)
	}
	if f.yes {
		return nil
	}
	command.PrintErrf("That destroys or replaces %s of %s. Type %s to go on: ", plural(len(losses), "resource"), c, c.Name)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(command.InOrStdin()).ReadString('\n')
		answer <- strings.TrimSpace(line)
	}()
	select {
	case <-ctx.Done():
	case line := <-answer:
		if line == c.Name {
			return nil
		}
	}
	return errors.New("not confirmed, so nothing was destroyed; --yes skips the question")
}

func deployCommand(a *app) *cobra.Command {
	var (
		flags      = runFlags{generate: true}
		restart    bool
		only, from string
	)
	command := &cobra.Command{
		Use: "deploy [CLUSTER]", Short: "Build a cluster, or go on with it, running only the steps that are due",
		RunE: func(command *cobra.Command, args []string) error {
			return flags.work(a, command, args, func(c loaded, d *deployer.Deployment) error {
				if err := choose(&d.Blueprint, restart, deploy.Step(only), deploy.Step(from)); err != nil {
					return err
				}
				if flags.dryRun {
					return printSteps(command, "", d.Status())
				}
				if d.Due() == "" && d.Obstacle() == nil {
					say(command, "%s is up to date", c)
					return nil
				}
				d.Confirm = func(ctx context.Context, losses []string) error { return flags.confirm(ctx, command, c, losses) }
				if err := flags.run(command, d); err != nil {
					return err
				}
				if say(command, "%s: done: %s", c, strings.Trim(fmt.Sprint(d.Steps), "[]")); len(d.Kubeconfig) > 0 {
					say(command, "export KUBECONFIG=%s", c.Kubeconfig())
				}
				return nil
			})
		},
	}
	flags.bind(command)
	command.Flags().BoolVar(&restart, "restart", false, "run every step again")
	command.Flags().StringVar(&only, "step", "", "run this step again, and no other")
	command.Flags().StringVar(&from, "from-step", "", "run this step and those after it again")
	command.MarkFlagsMutuallyExclusive("restart", "step", "from-step")
	return a.withOverrides(a.onCluster(command))
}

// choose narrows the steps to those that the flags name, and makes them due.
func choose(b *deploy.Blueprint, restart bool, only, from deploy.Step) error {
	if named := only + from; named != "" {
		i := slices.Index(b.Steps, named)
		if i < 0 {
			return cmdline.UsageError(fmt.Sprintf("this cluster has no step %s; it has %v", named, b.Steps))
		}
		if b.Steps = b.Steps[i:]; only != "" {
			b.Steps = b.Steps[:1]
		}
	} else if !restart {
		return nil
	}
	for _, step := range b.Steps {
		delete(b.Record.Steps, step)
	}
	return nil
}

func statusCommand(a *app) *cobra.Command {
	var output format
	command := &cobra.Command{
		Use: "status [CLUSTER]", Short: "Show how each step of a cluster's deploy stands",
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.open(args)
			if err == nil {
				err = c.invalid()
			}
			if err != nil {
				return err
			}
			d, err := deployer.Open(command.Context(), c.Cluster, c.config)
			if err != nil {
				return err
			}
			if _, begun := d.Record.Steps[deploy.Destroy]; begun {
				d.Steps = append(d.Steps, deploy.Destroy)
			}
			return printSteps(command, output, d.Status())
		},
	}
	output.bind(command)
	return a.withOverrides(a.onCluster(command))
}

func printSteps(command *cobra.Command, output format, steps []clusterv1.StepStatus) error {
	return output.print(command, steps, func(out io.Writer) {
		row(out, "STEP", "STATE", "SINCE", "MESSAGE")
		for _, step := range steps {
			since := ""
			if !step.Since.IsZero() {
				since = step.Since.Format(time.DateTime)
			}
			row(out, step.Name, string(step.State), since, strings.Join(strings.Fields(step.Message), " "))
		}
	})
}
