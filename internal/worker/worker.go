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

	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/worker"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/activities/registry"
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/recovery"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/runner"
	"github.com/windlass-dev/windlass/internal/store"
	"github.com/windlass-dev/windlass/internal/trail"
	"github.com/windlass-dev/windlass/internal/wake"
)

const (
	requestTimeout = 30 * time.Second
	stopTimeout    = 10 * time.Second
)

// Run runs the worker until ctx ends, and then lets running activities finish.
func Run(ctx context.Context, args []string) error {
	settings := process.NewSettings("windlass-worker")
	chooseDomains := process.Domains(settings, domains)
	installation := settings.Flags.String("installation", "default",
		"name that marks this Windlass's objects in Kong and Keycloak; changing it disowns them")
	var auditLog trail.Location
	auditLog.Bind(settings.Flags)
	allowedNetworks := settings.Flags.StringSlice("allowed-networks", nil, "loopback or link-local CIDR ranges in which Registries, clusters and stores may be")
	code, clusters := codeFlags(settings.Flags), clusterFlags(settings.Flags)
	check, args := checkFlags(settings.Flags, args)
	if err := settings.Parse(args); err != nil {
		return err
	}
	if !names.IsSlug(*installation) {
		return errors.New("--installation must be lower-case letters, digits and single dashes")
	}
	if err := checkCodeFlags(code); err != nil {
		return err
	}
	chosen, err := chooseDomains()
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
	live, err := process.LiveClient(mgr)
	if err != nil {
		return err
	}
	temporal, err := settings.Temporal()
	if err != nil {
		return err
	}
	defer temporal.Close()
	if check != nil {
		return check.run(ctx, live, temporal, *installation)
	}

	shared := dependencies{
		store: store.New(live, mgr.GetCache()), temporal: temporal, http: outboundClient(), installation: *installation,
		tenants: tenants, registries: &registry.Connections{Transport: tenants}, cluster: mgr.GetConfig(), code: code, clusters: clusters,
	}
	for name, d := range chosen {
		p := &poller{taskQueue: wake.TaskQueue(name), domain: d, tune: tuning[name], shared: shared}
		gated := &outsideRestores{cache: mgr.GetCache(), poller: p}
		if err := errors.Join(mgr.Add(gated), mgr.AddReadyzCheck(name, gated.ready)); err != nil {
			return err
		}
	}
	if _, runsAPIs := chosen["api"]; runsAPIs {
		if err := addRevoker(mgr, shared); err != nil {
			return err
		}
	}
	if err := addRecovery(mgr, chosen, recovery.Examiner{Cluster: live, HTTP: shared.http, Installation: *installation, Audit: auditLog}); err != nil {
		return err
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
	tune      func(context.Context, *worker.Options)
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
			process.Sleep(ctx, time.Second)
		}
	}
	return nil
}

func (p *poller) poll(ctx context.Context) error {
	fatal := make(chan error, 1)
	options := worker.Options{OnFatalError: func(err error) { fatal <- err }, WorkerStopTimeout: stopTimeout}
	options.Interceptors = []interceptor.WorkerInterceptor{&holdInterceptor{store: p.shared.store}}
	if p.tune != nil {
		p.tune(ctx, &options)
	}
	w := runner.New(p.shared.temporal, p.taskQueue, options)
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
