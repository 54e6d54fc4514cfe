// Package worker is the program that runs workflows and activities.
package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	temporalclient "go.temporal.io/sdk/client"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/worker"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/activities/registry"
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/store"
	"github.com/windlass-dev/windlass/internal/wake"
)

const (
	requestTimeout = 30 * time.Second
	stopTimeout    = 10 * time.Second
)

// Run runs the worker until ctx ends, and then lets running activities finish.
func Run(ctx context.Context, args []string) error {
	settings := process.NewSettings("windlass-worker")
	installation := settings.Flags.String("installation", "default",
		"name that marks this Windlass's objects in Kong and Keycloak; changing it disowns them")
	allowedNetworks := settings.Flags.StringSlice("allowed-networks", nil, "loopback or link-local CIDR ranges in which Registries and clusters may be")
	if err := settings.Parse(args); err != nil {
		return err
	}
	if !names.IsSlug(*installation) {
		return errors.New("--installation must be lower-case letters, digits and single dashes")
	}
	chosen, err := process.Choose(settings, domains)
	if err != nil {
		return err
	}
	tenants, err := tenantTransport(*allowedNetworks)
	if err != nil {
		return err
	}
	mgr, err := settings.Manager(manager.Options{})
	if err != nil {
		return err
	}
	live, err := client.New(mgr.GetConfig(), client.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient()})
	if err != nil {
		return err
	}
	temporal, err := settings.Temporal()
	if err != nil {
		return err
	}
	defer temporal.Close()

	shared := dependencies{
		store: store.New(live, mgr.GetCache()), temporal: temporal, http: outboundClient(), installation: *installation,
		tenants: tenants, registries: &registry.Connections{Transport: tenants},
	}
	for name, d := range chosen {
		p := &poller{taskQueue: wake.TaskQueue(name), domain: d, shared: shared}
		if err := errors.Join(mgr.Add(p), mgr.AddReadyzCheck(name, p.ready)); err != nil {
			return err
		}
	}
	return mgr.Start(ctx)
}

func outboundClient() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 32
	return &http.Client{Transport: transport, Timeout: requestTimeout}
}

// poller serves one domain's task queue.
type poller struct {
	taskQueue string
	domain    domain
	shared    dependencies
	polling   atomic.Bool
}

func (p *poller) ready(*http.Request) error {
	if !p.polling.Load() {
		return fmt.Errorf("not polling %s", p.taskQueue)
	}
	return nil
}

// Start polls until ctx ends, and starts over whenever Temporal turns the worker away.
func (p *poller) Start(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := p.poll(ctx); err != nil {
			slog.Warn("cannot poll Temporal; retrying", "taskQueue", p.taskQueue, "error", err)
			select {
			case <-ctx.Done():
			case <-time.After(time.Second):
			}
		}
	}
	return nil
}

func (p *poller) poll(ctx context.Context) error {
	fatal := make(chan error, 1)
	w := newWorker(p.shared.temporal, p.taskQueue, func(err error) { fatal <- err })
	p.domain.workflows(w)
	p.domain.activities(w, p.shared)
	w.RegisterActivity(&kube.Status{Store: p.shared.store})
	if err := w.Start(); err != nil {
		return err
	}
	p.polling.Store(true)
	defer p.polling.Store(false)
	select {
	case err := <-fatal:
		return err
	case <-ctx.Done():
		w.Stop()
		return nil
	}
}

func newWorker(temporal temporalclient.Client, taskQueue string, onFatal func(error)) worker.Worker {
	return worker.New(temporal, taskQueue, worker.Options{
		Interceptors: []interceptor.WorkerInterceptor{&activityInterceptor{}},
		OnFatalError: onFatal, WorkerStopTimeout: stopTimeout,
		MaxConcurrentWorkflowTaskPollers: 8, MaxConcurrentActivityTaskPollers: 4,
		// An activity hears of its cancellation with a heartbeat, and the next pass waits for that.
		MaxHeartbeatThrottleInterval: heartbeatInterval,
		// On a busy machine a workflow can go without a core for longer than the default second.
		DeadlockDetectionTimeout: 5 * time.Second,
	})
}
