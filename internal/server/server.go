// Package server is the program that serves the REST API and the portal, and takes webhooks from registries and clusters.
package server

import (
	"context"
	"errors"
	"net/http"
	"time"

	temporalclient "go.temporal.io/sdk/client"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/roverapi"
	"github.com/windlass-dev/windlass/internal/server/portal"
	"github.com/windlass-dev/windlass/internal/server/rest"
	"github.com/windlass-dev/windlass/internal/store"
)

const (
	requestTimeout = 30 * time.Second
	maxBodyBytes   = 1 << 20
)

// backend is what handlers work with. Its store reads live.
type backend struct {
	store    *store.Store
	temporal temporalclient.Client
}

// Run runs the server until ctx ends.
func Run(ctx context.Context, args []string) error {
	settings := process.NewSettings("windlass-server")
	address := settings.Flags.String("address", "127.0.0.1:8090", "where to serve, without TLS")
	rateLimit := settings.Flags.Int("rate-limit", 20, "REST requests a second that each caller may make")
	portalSettings := portal.Declare(settings.Flags)
	if err := settings.Parse(args); err != nil {
		return err
	}
	if *rateLimit < 1 {
		return errors.New("--rate-limit must be at least 1")
	}
	mgr, err := settings.Manager(manager.Options{Cache: cache.Options{DefaultTransform: portal.Slim}})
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

	b, webhooks, mux := backend{store.New(live, nil), temporal}, http.NewServeMux(), http.NewServeMux()
	b.routeRegistryWebhooks(webhooks)
	b.routeNotifications(webhooks)
	mux.Handle("/", http.MaxBytesHandler(webhooks, maxBodyBytes))
	mux.Handle(roverapi.Root+"/", rest.New(live, mgr.GetCache(), *rateLimit))
	if portalSettings.On() {
		inspector := insight.Inspector{Temporal: temporal, TemporalNamespace: settings.Flags.Lookup("temporal-namespace").Value.String()}
		pages, err := portal.New(portalSettings, portal.Sources{Live: live, Cached: mgr.GetCache(), Inspector: inspector})
		if err != nil {
			return err
		}
		mux.Handle(portal.Root, pages)
		mux.Handle("GET /{$}", http.RedirectHandler(portal.Root, http.StatusFound))
		if err := mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			portal.Warm(ctx, mgr.GetCache())
			return nil
		})); err != nil {
			return err
		}
	}
	if err := mgr.Add(&manager.Server{Name: "http", ShutdownTimeout: new(requestTimeout), Server: &http.Server{
		Addr: *address, Handler: mux, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout,
	}}); err != nil {
		return err
	}
	if err := mgr.AddReadyzCheck("process", healthz.Ping); err != nil {
		return err
	}
	return mgr.Start(ctx)
}
