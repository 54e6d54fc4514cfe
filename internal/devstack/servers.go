package devstack

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"go.etcd.io/etcd/server/v3/embed"
	"golang.org/x/sync/errgroup"

	"github.com/windlass-dev/windlass/internal/apiserver"
	"github.com/windlass-dev/windlass/internal/devstack/kongstandin"
	"github.com/windlass-dev/windlass/internal/devstack/mailbox"
	"github.com/windlass-dev/windlass/internal/devstack/ociregistry"
	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/events"
	"github.com/windlass-dev/windlass/internal/operator"
	"github.com/windlass-dev/windlass/internal/server"
	"github.com/windlass-dev/windlass/internal/worker"
)

// runPart is the body of a part that windlass-dev holds itself, so that the stack needs no other build.
func runPart(ctx context.Context, name string, args []string) error {
	switch {
	case name == "operator":
		return operator.Run(ctx, args)
	case name == "worker":
		return worker.Run(ctx, args)
	case name == isolatedPart:
		return apiserver.Run(ctx, args)
	case name == "server":
		return server.Run(ctx, args)
	case name == "events":
		return events.Run(ctx, args)
	case name == "registry" && len(args) == 2:
		return runRegistry(ctx, args[0], args[1])
	case name == "mailbox" && len(args) == 2:
		return mailbox.Serve(ctx, args[0], args[1])
	case name == "etcd" && len(args) == 3:
		return runEtcd(ctx, args[0], args[1], args[2])
	case name == "kong" && len(args) == 3:
		return runKong(ctx, args[0], args[1], args[2])
	case name == "nats" && len(args) == 3:
		return runNATS(ctx, args[0], args[1], args[2])
	case name == "echo" && len(args) == 1:
		return serve(ctx, args[0], echo(log.New(os.Stdout, "", 0)))
	}
	return fmt.Errorf("cannot run %s with %d arguments", name, len(args))
}

func runEtcd(ctx context.Context, dir, clientURL, peerURL string) error {
	clients, err := url.Parse(clientURL)
	if err != nil {
		return err
	}
	peers, err := url.Parse(peerURL)
	if err != nil {
		return err
	}
	config := embed.NewConfig()
	config.Dir, config.LogLevel = dir, "error"
	config.ListenClientUrls, config.AdvertiseClientUrls = []url.URL{*clients}, []url.URL{*clients}
	config.ListenPeerUrls, config.AdvertisePeerUrls = []url.URL{*peers}, []url.URL{*peers}
	config.InitialCluster = config.InitialClusterFromName(config.Name)
	etcd, err := embed.StartEtcd(config)
	if err != nil {
		return err
	}
	defer etcd.Close()
	select {
	case <-ctx.Done():
		return nil
	case err := <-etcd.Err():
		return err
	}
}

func runKong(ctx context.Context, journal, adminAddress, proxyAddress string) error {
	kong := kongstandin.New(&http.Transport{DisableCompression: true, ResponseHeaderTimeout: time.Minute})
	if err := kong.Persist(journal); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return serve(ctx, proxyAddress, kong.ServeProxy) })
	group.Go(func() error { return serve(ctx, adminAddress, kong.ServeAdmin) })
	return group.Wait()
}

func runRegistry(ctx context.Context, dir, address string) error {
	registry, err := ociregistry.New(dir)
	if err != nil {
		return err
	}
	return serve(ctx, address, registry.ServeHTTP)
}

// Echo is the echo upstream's answer: the request as it arrived.
type Echo struct {
	Method  string            `json:"method"`
	Path    string            `json:"path"`
	Headers map[string]string `json:"headers"`
}

// maxLoggedEvent is twice what may be published, which leaves room for Base64.
const maxLoggedEvent = 1 << 20

// echo also logs each event that it is called back with, since no person sees its answer to those.
func echo(events *log.Logger) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Header.Get("Content-Type"), eventapi.EventType) {
			if event, err := io.ReadAll(io.LimitReader(r.Body, maxLoggedEvent)); err == nil {
				events.Printf("%s %s %s", r.Method, r.URL.EscapedPath(), event)
			}
		}
		seen := Echo{Method: r.Method, Path: r.URL.RequestURI(), Headers: map[string]string{}}
		for name, values := range r.Header {
			seen.Headers[strings.ToLower(name)] = strings.Join(values, ", ")
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(seen) // The caller has gone.
	}
}

func serve(ctx context.Context, address string, handler http.HandlerFunc) error {
	listening := &http.Server{Addr: address, Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = listening.Close() })()
	if err := listening.ListenAndServe(); ctx.Err() == nil {
		return err
	}
	return nil
}
