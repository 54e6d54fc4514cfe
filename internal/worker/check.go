package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"go.temporal.io/sdk/client"
	corev1 "k8s.io/api/core/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/preview"
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/outside"
	"github.com/windlass-dev/windlass/internal/upgrade"
	"github.com/windlass-dev/windlass/internal/wake"
)

// check is "windlass upgrade check". It takes the worker's flags too, so that it sees what a worker would.
type check struct {
	environments, failOn []string
	output               string
}

// checkFlags returns nil, and the arguments as they are, unless those start with the word check.
func checkFlags(flags *pflag.FlagSet, args []string) (*check, []string) {
	if len(args) == 0 || args[0] != "check" {
		return nil, args
	}
	c := &check{}
	flags.StringSliceVar(&c.environments, "environment", nil, "check only these environments (default: all)")
	flags.StringSliceVar(&c.failOn, "fail-on", nil, "fail if there would be outside writes of these sorts: create, change, delete")
	flags.StringVarP(&c.output, "output", "o", "", "json")
	// A later flag wins.
	defaults := []string{"--probe-address=0", "--metrics-address=0"}
	for flag, variable := range map[string]string{"temporal-address": "TEMPORAL_ADDRESS", "temporal-namespace": "TEMPORAL_NAMESPACE"} {
		if value := os.Getenv(variable); value != "" {
			defaults = append(defaults, "--"+flag+"="+value)
		}
	}
	return c, append(defaults, args[1:]...)
}

func (c *check) validate() error {
	switch {
	case c.output != "" && c.output != "json":
		return errors.New("--output must be json")
	case slices.ContainsFunc(c.environments, func(name string) bool { return !names.IsSlug(name) }):
		return errors.New("--environment must be lower-case letters, digits and single dashes")
	case slices.ContainsFunc(c.failOn, func(sort string) bool {
		return !slices.Contains([]outside.Action{outside.Create, outside.Change, outside.Delete}, outside.Action(sort))
	}):
		return errors.New("--fail-on takes create, change and delete")
	}
	return nil
}

// concerns picks the workflows of all domains, as one program runs them all. Those of Schedules are in no environment.
func (c *check) concerns(taskQueue, id string) bool {
	parts := strings.Split(id, "/")
	return slices.ContainsFunc(slices.Collect(maps.Keys(domains)), func(name string) bool { return wake.TaskQueue(name) == taskQueue }) &&
		(len(c.environments) == 0 || len(parts) < 3 || slices.Contains(c.environments, names.Environment(parts[1])))
}

func (c *check) run(ctx context.Context, cluster ctrlclient.Reader, temporal client.Client, installation string) error {
	const failed, usage = 1, 2
	if err := c.validate(); err != nil {
		return process.ExitError{Code: usage, Cause: err}
	}
	if err := c.report(ctx, cluster, temporal, installation); err != nil {
		return process.ExitError{Code: failed, Cause: err}
	}
	return nil
}

func (c *check) report(ctx context.Context, cluster ctrlclient.Reader, temporal client.Client, installation string) error {
	for _, name := range c.environments {
		if err := cluster.Get(ctx, ctrlclient.ObjectKey{Name: name}, &corev1.Namespace{}); err != nil {
			return fmt.Errorf("--environment: %w", err)
		}
	}
	replay, replayErr := upgrade.ReplayOpen(ctx, temporal, RegisterWorkflows, c.concerns)
	writes, previewErr := preview.Writes(ctx, cluster, outboundClient(), installation, c.environments...)
	report := upgrade.Report{Workflows: replay, Writes: append([]outside.Write{}, writes...), Notes: []string{preview.Uncovered}}
	if err := errors.Join(replayErr, previewErr); err != nil {
		report.Unchecked = strings.Split(err.Error(), "\n")
	}
	var err error
	if c.output == "json" {
		err = json.NewEncoder(os.Stdout).Encode(report)
	} else {
		_, err = fmt.Fprint(os.Stdout, report)
	}
	return errors.Join(err, report.Verdict(c.failOn))
}
