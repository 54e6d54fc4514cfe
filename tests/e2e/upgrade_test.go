package e2e

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	temporalclient "go.temporal.io/sdk/client"
	temporallog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/chart"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/preview"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/runner"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
	"github.com/windlass-dev/windlass/workflows/reconcile"
)

// provideWorkerProgram puts a windlass-worker beside windlass, without the time that linking one takes.
// It comes before t.Parallel, so that the file is not written while it runs.
func provideWorkerProgram(t *testing.T) {
	script := "#!/bin/sh\nexec windlass-dev run worker \"$@\"\n"
	require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(stack.Self), "windlass-worker"), []byte(script), 0o700))
}

// previewed returns the writes for the world as it would be if edit, which returns false for an object that is lost, had been at it.
func (w *world) previewed(edit func(client.Object) bool) (lines []string, err error) {
	edited := interceptor.NewClient(kube, interceptor.Funcs{
		List: func(ctx context.Context, kube client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
			if err := kube.List(ctx, list, options...); err != nil {
				return err
			}
			items, err := meta.ExtractList(list)
			if err != nil {
				return err
			}
			return meta.SetList(list, slices.DeleteFunc(items, func(item runtime.Object) bool { return !edit(item.(client.Object)) }))
		},
	})
	writes, err := preview.Writes(w.Context(), edited, &http.Client{}, "default", w.name)
	for _, write := range writes {
		lines = append(lines, string(write.Action)+" "+write.Kind+" "+write.Name)
	}
	return lines, err
}

func outsideWritesArePreviewed(w *world) {
	consumer := w.consumer("storefront")
	counts, token := w.kongCounts(), w.token(consumer)
	previews := func(edit func(client.Object) bool) []string {
		lines, err := w.previewed(edit)
		assert.NoError(w, err)
		return lines
	}
	assert.Empty(w, previews(func(client.Object) bool { return true }))
	assert.Empty(w, previews(func(o client.Object) bool {
		return !slices.Contains([]string{"Route", "ConsumeRoute", "Consumer", "Client", "Gateway", "Realm"}, scheme.Kind(o))
	}), "records are made again, and the same")

	assert.Subset(w, previews(func(o client.Object) bool { return scheme.Kind(o) != "Rover" || o.GetName() != consumer.Name }), []string{
		"delete client shop--web--storefront", "delete consumer " + w.name + ":main:shop--web--storefront",
		"delete grant shop--orders--shop-orders-v1 for " + w.name + ":main:shop--web--storefront",
	})
	assert.Equal(w, []string{"change service shop--orders--shop-orders-v1", "change client shop--web--storefront"}, previews(func(o client.Object) bool {
		if rover, isRover := o.(*roverv1.Rover); isRover && rover.Name == "orders" {
			rover.Spec.Exposures[0].API.Upstreams[0].URL += "/moved"
		}
		if secret, isSecret := o.(*corev1.Secret); isSecret && secret.Name == "storefront-credentials" {
			secret.Data[api.ClientSecretKey] = []byte("from-an-older-backup")
		}
		return true
	}))
	assert.ElementsMatch(w, []string{"change Secret storefront-credentials", "change client shop--web--storefront"}, previews(func(o client.Object) bool {
		if rover, isRover := o.(*roverv1.Rover); isRover && rover.Name == consumer.Name {
			rover.Spec.SecretRotation = roverv1.SecretRotation{Revision: 1, Now: true}
		}
		return true
	}))

	assert.Equal(w, counts, w.kongCounts())
	w.token(consumer)
	w.answers(http.StatusOK, ordersPath, token)
}

// hookArgs returns the arguments of the chart's Job.
func hookArgs(t *testing.T) []string {
	rendered, err := chart.Render(map[string]any{
		"upgradeCheck": map[string]any{"enabled": true, "failOn": []any{"create", "change", "delete"}}, "temporal": map[string]any{"address": stack.TemporalAddress()},
	})
	require.NoError(t, err)
	objects, err := devstack.Decode(rendered)
	require.NoError(t, err)
	var job batchv1.Job
	for _, o := range objects {
		if o.GetKind() == "Job" && o.GetAnnotations()["helm.sh/hook"] == "pre-upgrade" {
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &job))
		}
	}
	require.Len(t, job.Spec.Template.Spec.Containers, 1)
	return job.Spec.Template.Spec.Containers[0].Args
}

func theUpgradeCheckPasses(w *world) {
	provider, waiting := fixture.Rover(w.orders, "orders", w.zone.Name), w.consumer("waiting")
	w.edit(provider, func() { provider.Spec.Exposures[0].API.Approval.Strategy = approvalv1.StrategySimple })
	w.ready(provider)
	w.create(waiting)
	w.reports(waiting, common.ReasonApprovalPending, "")
	w.eventually(func(c *assert.CollectT) {
		open, err := histories(w.Context(), "ExecutionStatus = 'Running' AND WorkflowId = 'approval/"+w.orders+"/"+approvalOf(waiting)+"'")
		assert.NotEmpty(c, open, err)
	})
	output := w.runbook("upgrade.md").run("Check")
	assert.Regexp(w, `Open workflows that replay: [1-9]\d* of`, output)
	assert.Contains(w, output, "Writes that this version would make: 0\nWrites for Clusters, CodeInstances and ConfigBundles are not compared.\n")

	hook := append(hookArgs(w.T), "--environment="+w.name, "--kubeconfig="+filepath.Join(stack.Dir, "pki", "worker.kubeconfig"))
	w.succeeds("windlass-worker", hook...)
	w.refuses("which --fail-on forbids", "windlass-worker", append(hook, "--installation=another")...)
}

// versions runs workers of made-up versions of Windlass, in a Temporal namespace of their own.
type versions struct {
	*world
	temporal temporalclient.Client
}

const apiQueue = "windlass-api"

// run starts a worker that has the given workflows and activities.
func (v versions) run(workflows map[string]func(workflow.Context, object.Ref) error, activities ...func(context.Context, object.Request) error) (stop func()) {
	w := runner.New(v.temporal, apiQueue, worker.Options{})
	for name, run := range workflows {
		w.RegisterWorkflowWithOptions(run, workflow.RegisterOptions{Name: name})
	}
	for _, activity := range activities {
		w.RegisterActivity(activity)
	}
	v.eventually(func(c *assert.CollectT) {
		_, err := v.temporal.DescribeTaskQueue(v.Context(), apiQueue, enums.TASK_QUEUE_TYPE_WORKFLOW)
		assert.NoError(c, err)
	})
	require.NoError(v, w.Start())
	return func() {
		w.Stop()
		// The workers of one process share a cache, from which one could go on with the other's code.
		worker.PurgeStickyWorkflowCache()
	}
}

func (v versions) start(kind string) temporalclient.WorkflowRun {
	ref := object.Ref{Kind: kind, Namespace: v.name, Name: "one"}
	run, err := v.temporal.ExecuteWorkflow(v.Context(), temporalclient.StartWorkflowOptions{ID: ref.WorkflowID(), TaskQueue: apiQueue, WorkflowTaskTimeout: 2 * time.Second}, kind, ref)
	require.NoError(v, err)
	return run
}

// reaches waits until a run's history says something.
func (v versions) reaches(run temporalclient.WorkflowRun, saying string) {
	v.Helper()
	v.eventually(func(c *assert.CollectT) {
		var all string
		for events := v.temporal.GetWorkflowHistory(v.Context(), run.GetID(), run.GetRunID(), false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
			event, err := events.Next()
			require.NoError(c, err)
			all += event.String()
		}
		assert.Contains(c, all, saying)
	})
}

func untilSignalled(ctx workflow.Context, _ object.Ref) error {
	if err := workflow.Sleep(ctx, time.Millisecond); err != nil {
		return err
	}
	workflow.GetSignalChannel(ctx, "go on").Receive(ctx, nil)
	return nil
}

func withNewStep(ctx workflow.Context, ref object.Ref) error {
	if workflow.GetVersion(ctx, "new step", workflow.DefaultVersion, 1) == 1 {
		if err := workflow.ExecuteActivity(workflow.WithStartToCloseTimeout(ctx, time.Minute), newActivity, object.Request{Ref: ref}).Get(ctx, nil); err != nil {
			return err
		}
	}
	return untilSignalled(ctx, ref)
}

// newActivity fails its fast attempt, so that a step becomes a regular activity, which any worker may be handed.
func newActivity(ctx context.Context, _ object.Request) error {
	if activity.GetInfo(ctx).IsLocalActivity {
		return context.DeadlineExceeded
	}
	return nil
}

func TestOldAndNewWorkers(t *testing.T) {
	provideWorkerProgram(t)
	t.Parallel()
	type workflows = map[string]func(workflow.Context, object.Ref) error
	v := versions{world: plainWorld(t)}
	v.succeeds("temporal", "operator", "namespace", "create", "--namespace", v.name)
	var err error
	v.temporal, err = temporalclient.Dial(temporalclient.Options{
		HostPort: stack.TemporalAddress(), Namespace: v.name, Logger: temporallog.NewStructuredLogger(slog.New(slog.DiscardHandler)),
	})
	require.NoError(t, err)
	defer v.temporal.Close()

	stop := v.run(workflows{"Rover": withNewStep}, newActivity)
	versioned := v.start("Rover")
	v.reaches(versioned, "timer_started")
	stop()

	// An old worker meets a newer history, a new type and a new activity. It fails none of them for good.
	stop = v.run(workflows{"Rover": untilSignalled, "Retired": untilSignalled, "Zone": reconcile.InOneStep("trying", newActivity)}, func(context.Context, object.Request) error { return nil })
	require.NoError(t, v.temporal.SignalWorkflow(t.Context(), versioned.GetID(), "", "go on", nil))
	newType, newStep, old := v.start("Novel"), v.start("Zone"), v.start("Retired")
	v.reaches(versioned, "workflow_task_failed")
	v.reaches(newType, "unable to find workflow type")
	v.reaches(newStep, "unable to find activityType")
	v.reaches(old, "timer_fired")
	stop()

	t.Run("upgrade check fails on workflows that this version cannot go on with", func(t *testing.T) {
		(&world{T: t}).eventually(func(c *assert.CollectT) {
			output, code := v.shell("", "windlass", "upgrade", "check", "--temporal-namespace", v.name, "--environment", v.name)
			assert.Equal(c, 1, code, output)
			assert.Regexp(c, `rover/`+v.name+`/one \(Rover\): .*(nondeterministic|TMPRL1100)`, output)
			assert.Contains(c, output, "retired/"+v.name+"/one (Retired): this version has no such workflow")
		})
	})

	defer v.run(workflows{"Rover": withNewStep, "Retired": withNewStep, "Novel": withNewStep, "Zone": reconcile.InOneStep("trying", newActivity)}, newActivity)()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	for _, run := range []temporalclient.WorkflowRun{newType, old} {
		require.NoError(t, v.temporal.SignalWorkflow(ctx, run.GetID(), "", "go on", nil))
	}
	for _, run := range []temporalclient.WorkflowRun{versioned, newType, newStep, old} {
		assert.NoError(t, run.Get(ctx, nil), run.GetID())
	}
}
