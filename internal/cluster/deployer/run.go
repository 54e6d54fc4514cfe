package deployer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"

	"github.com/windlass-dev/windlass/activities/flux"
	"github.com/windlass-dev/windlass/activities/git"
	"github.com/windlass-dev/windlass/activities/helm"
	"github.com/windlass-dev/windlass/activities/kind"
	"github.com/windlass-dev/windlass/activities/tofu"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/runner"
	"github.com/windlass-dev/windlass/internal/site"
	"github.com/windlass-dev/windlass/internal/tether"
	"github.com/windlass-dev/windlass/internal/wake"
	workflows "github.com/windlass-dev/windlass/workflows/cluster"
)

// Run runs the steps that are due, with a worker of its own, and shows their output. If the options have no
// address, it runs a Temporal of its own too. The caller holds the cluster's lock.
func (d *Deployment) Run(ctx context.Context, options client.Options, out io.Writer) error {
	if err := d.prepare(); err != nil {
		return err
	}
	place := d.place
	logFile, err := create(filepath.Join(place.Workspace.StateDir, "logs", place.Org, place.Name, time.Now().UTC().Format("20060102-150405")+".log"))
	if err != nil {
		return err
	}
	defer logFile.Close()
	shown := io.MultiWriter(logFile, out)
	d.Log = func(step deploy.Step, line string) { fmt.Fprintf(shown, "[%s] %s\n", step, line) }
	options.Logger = log.NewStructuredLogger(slog.New(slog.NewTextHandler(logFile, &slog.HandlerOptions{Level: slog.LevelWarn})))

	temporalDir := filepath.Join(place.Workspace.StateDir, "temporal", place.Org, place.Name)
	if d.Hold, err = site.Hold(ctx, filepath.Join(temporalDir, "lock")); err != nil {
		return err
	}
	defer d.Hold.Close()
	connection, stop, err := connect(ctx, options, tether.Program{Dir: temporalDir, Stderr: logFile, Hold: d.Hold})
	if err == nil {
		defer stop()
		err = d.execute(ctx, connection)
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err != nil {
		return fmt.Errorf("%w\nThe log is %s. The same command goes on from here", err, logFile.Name())
	}
	return nil
}

// prepare writes the files that OpenTofu and Kind read, and fails early on what would fail after the machines are made.
func (d *Deployment) prepare() error {
	if _, err := os.Stat(d.Root); err == nil && d.Due() == deploy.Destroy {
		return nil
	}
	if _, err := os.Stat(d.place.SSHKey(d.Config)); err != nil && deploy.UsesTofu(d.Config) && slices.Contains(d.Steps, deploy.Kubernetes) {
		return fmt.Errorf("the key that opens the machines is missing: %w", err)
	}
	return git.Generate(&d.Site)
}

func create(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
}

func (d *Deployment) execute(ctx context.Context, connection client.Client) error {
	// The files are on this machine, so no other may take the steps.
	host, _ := os.Hostname()
	queue := wake.TaskQueue("cluster-" + names.Digest(host, d.place.StateDir())[:12])
	w := runner.New(connection, queue, worker.Options{BackgroundActivityContext: ctx, WorkerStopTimeout: 2 * tether.Grace})
	d.register(w)
	if err := w.Start(); err != nil {
		return err
	}
	defer w.Stop()

	// A run that is still open is a killed command's. It holds nothing that the Record does not.
	ref := object.Ref{Kind: deploy.Kind, Namespace: d.place.Org, Name: d.place.Name}
	run, err := connection.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: ref.WorkflowID() + "/" + queue, TaskQueue: queue, WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING,
	}, deploy.Kind, ref)
	if err == nil {
		err = run.Get(ctx, nil)
	}
	if _, failed := errors.AsType[*temporal.ActivityError](err); failed {
		for errors.Unwrap(err) != nil {
			err = errors.Unwrap(err)
		}
		return fmt.Errorf("the step %s failed: %w", d.Due(), err)
	}
	if err == nil && d.verdict.Message != "" {
		return errors.New(d.verdict.Message)
	}
	return err
}

func (d *Deployment) register(w worker.Worker) {
	workflows.Register(w)
	if d.Config.Infrastructure.Provider == cluster.ProviderKind {
		w.RegisterActivity(&kind.Activities{Home: d})
	} else {
		w.RegisterActivity(&tofu.Activities{Home: d})
	}
	w.RegisterActivity(&helm.Network{Home: d})
	w.RegisterActivity(&git.Activities{Home: d})
	w.RegisterActivity(&flux.Bootstrap{Home: d})

	// These two stand in for those that read and write a Cluster resource.
	w.RegisterActivityWithOptions(func(context.Context, object.Request) (deploy.Turn, error) {
		return deploy.Turn{Step: d.Due(), Attended: true}, nil
	}, activity.RegisterOptions{Name: "AdvanceCluster"})
	w.RegisterActivityWithOptions(func(_ context.Context, report object.Report) error {
		d.verdict = report.Verdict
		return nil
	}, activity.RegisterOptions{Name: "ReportVerdict"})
}
