// Package server is the program that takes webhooks from registries and clusters.
package server

import (
	"context"
	"net/http"
	"time"

	temporalclient "go.temporal.io/sdk/client"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/windlass-dev/windlass/internal/process"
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
	if err := settings.Parse(args); err != nil {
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

	b, mux := backend{store.New(live, nil), temporal}, http.NewServeMux()
	b.routeRegistryWebhooks(mux)
	b.routeNotifications(mux)
	if err := mgr.Add(&manager.Server{Name: "webhooks", ShutdownTimeout: new(requestTimeout), Server: &http.Server{
		Addr: *address, Handler: http.MaxBytesHandler(mux, maxBodyBytes), ReadTimeout: requestTimeout, WriteTimeout: requestTimeout,
	}}); err != nil {
		return err
	}
	if err := mgr.AddReadyzCheck("process", healthz.Ping); err != nil {
		return err
	}
	return mgr.Start(ctx)
}
