package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/wait"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/roverapi"
	"github.com/windlass-dev/windlass/internal/roverfile"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// inquiry is one run of a command about a team's applications.
type inquiry struct {
	files
	name string
}

// about defines a command that takes an application's name as its argument, or as roverctl does.
func (q *inquiry) about(use, short string, run func(context.Context) error) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeNames(q.to, roverv1.GroupVersion.WithKind(roverapi.Rover))}
	shorthand := ""
	if q.to.asRoverctl {
		shorthand = "n"
	}
	command.Flags().StringVarP(&q.name, "name", shorthand, "", "the name, in place of the argument")
	return q.define(command, func(ctx context.Context, args []string) error {
		if len(args) > 0 && q.name != "" {
			return cmdline.UsageError("give the name once")
		} else if len(args) > 0 {
			q.name = bareName(args[0])
		}
		return run(ctx)
	})
}

func (q *inquiry) connectToTeam(ctx context.Context) error {
	err := q.connect(ctx)
	if err == nil && names.Team(q.namespace) == "" {
		return fmt.Errorf("%s is not a team's namespace; give --namespace <environment>--<group>--<team>, or set ROVER_TOKEN", q.namespace)
	}
	return err
}

func infoCommand(to *cluster) *cobra.Command {
	q, shallow := inquiry{files: newFiles(to)}, false
	command := q.about("get-info [APPLICATION]", "Show the credentials, addresses and status of applications", func(ctx context.Context) error {
		wanted, err := q.chosen()
		if err == nil {
			err = q.connectToTeam(ctx)
		}
		if err != nil {
			return err
		}
		info, err := q.plane.Info(ctx, wanted, shallow)
		if err != nil {
			return err
		}
		return q.show(info)
	})
	q.bindFiles(command)
	command.Flags().BoolVarP(&shallow, "shallow", "s", false, "leave the exposures and subscriptions out")
	return command
}

// chosen returns the applications that the name or the files stand for. None means all.
func (q *inquiry) chosen() (wanted []string, _ error) {
	if len(q.input.Paths) == 0 {
		return strings.Fields(q.name), nil
	} else if q.name != "" {
		return nil, cmdline.UsageError("give a name or -f, not both")
	}
	manifests, err := q.read()
	namespace := &q.to.overrides.Context.Namespace
	for _, m := range manifests {
		if m.Object.GroupVersionKind() != roverv1.GroupVersion.WithKind(roverapi.Rover) {
			continue
		}
		if err := putIn(m.Object, *namespace, "-n or another Rover"); err != nil {
			q.fail(m, err)
		}
		wanted, *namespace = append(wanted, m.Object.GetName()), m.Object.GetNamespace()
	}
	if err = errors.Join(err, q.outcome("read")); err == nil && len(wanted) == 0 {
		err = errors.New("the files hold no Rover")
	}
	return wanted, err
}

func secretCommand(to *cluster, rotating bool) *cobra.Command {
	q, now := inquiry{files: newFiles(to)}, false
	command := q.about("get-secret APPLICATION", "Show an application's secret, and the one before it while that works", func(ctx context.Context) error {
		timeout, err := q.duration("timeout", "ROVER_TIMEOUT_SECRETROTATION", defaultTimeout)
		if q.name == "" {
			return cmdline.UsageError("give the application's name")
		}
		if err == nil {
			err = q.connectToTeam(ctx)
		}
		if err == nil && rotating {
			err = q.plane.Rotate(ctx, q.name, now)
		}
		if err != nil {
			return err
		}
		return q.showSecret(ctx, timeout)
	})
	command.Flags().StringVarP(&q.name, "application", "a", "", "the same as --name")
	command.Flags().Duration("timeout", defaultTimeout, "time to wait for a rotation (also ROVER_TIMEOUT_SECRETROTATION)")
	if rotating {
		command.Use, command.Aliases, command.Short = "rotate-secret APPLICATION", []string{"reset-secret"}, "Give an application a new secret, and show it"
		command.Flags().BoolVar(&now, "now", false, "end the old secret without a grace period")
	}
	return command
}

func (q *inquiry) showSecret(ctx context.Context, timeout time.Duration) error {
	deadline, said := time.Now().Add(timeout), ""
	return wait.PollUntilContextCancel(ctx, q.interval, true, func(ctx context.Context) (bool, error) {
		switch status, err := q.plane.Secret(ctx, q.name); {
		case err != nil:
			return false, err
		case status.OverallStatus == roverapi.Complete:
			return true, q.show(status)
		case time.Now().After(deadline):
			return false, fmt.Errorf("the secret is not ready after %s; Windlass keeps working on it, and get-secret shows it then", timeout)
		case status.Message != said && status.Message != "":
			said = status.Message
			q.say(slog.LevelInfo, q.name, said)
		}
		return false, nil
	})
}

func resourceCommand(to *cluster) *cobra.Command {
	return cmdline.Group("resource", "Show a team's Rovers and specifications in their flat form",
		storedCommand(to, "get NAME", "Show one", true), storedCommand(to, "list", "Show all of a kind", false))
}

func storedCommand(to *cluster, use, short string, single bool) *cobra.Command {
	q := inquiry{files: newFiles(to)}
	var kind, apiVersion string
	command := q.about(use, short, func(ctx context.Context) error {
		kinds := roverapi.Kinds
		i := slices.IndexFunc(kinds, func(known string) bool { return strings.EqualFold(known, kind) })
		switch {
		case i < 0:
			return cmdline.UsageError("--kind must be Rover, ApiSpecification or EventSpecification")
		case !strings.EqualFold(apiVersion, roverfile.APIVersion):
			return cmdline.UsageError("--api-version must be " + roverfile.APIVersion + "; for the Kubernetes form, use kubectl get")
		case single != (q.name != ""):
			return cmdline.UsageError("get takes a name, and list takes none")
		}
		var stored any
		err := q.connectToTeam(ctx)
		if err == nil && single {
			stored, err = q.plane.Get(ctx, kinds[i], q.name)
		} else if err == nil {
			stored, err = q.plane.List(ctx, kinds[i])
		}
		if err != nil {
			return err
		}
		return q.show(stored)
	})
	command.Flags().StringVar(&kind, "kind", roverapi.Rover, "Rover, ApiSpecification or EventSpecification")
	command.Flags().StringVar(&apiVersion, "api-version", roverfile.APIVersion, "the version of the flat form")
	return command
}
