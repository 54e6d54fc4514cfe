// Package process holds what Windlass's long-running programs share: flags, logs, clients, metrics, probes and shutdown.
package process

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/windlass-dev/windlass/internal/scheme"
)

// ExitError ends a run that a person has started, and so is printed as text and not logged.
type ExitError struct {
	Code  int
	Cause error
}

func (e ExitError) Error() string { return e.Cause.Error() }

// Main runs a program until SIGINT or SIGTERM, and exits with its result.
func Main(run func(ctx context.Context, args []string) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if exit, plain := errors.AsType[ExitError](err); plain {
		fmt.Fprintln(os.Stderr, "error:", exit)
		os.Exit(exit.Code)
	}
	if err != nil {
		slog.Error("exiting", "error", err)
		os.Exit(1)
	}
}

// Settings are the flags that every program has.
type Settings struct {
	Flags *pflag.FlagSet

	kubeconfig     string
	temporal       temporalSettings
	metricsAddress string
	metricsCertDir string
	probeAddress   string
	pprofAddress   string
}

// NewSettings declares the shared flags. A program adds its own to Flags, and then calls Parse.
func NewSettings(program string) *Settings {
	s := &Settings{Flags: pflag.NewFlagSet(program, pflag.ExitOnError)}
	s.Flags.StringVar(&s.kubeconfig, "kubeconfig", "", "kubeconfig file (default: $KUBECONFIG, or the pod's service account)")
	s.temporal.declare(s.Flags)
	s.Flags.StringVar(&s.metricsAddress, "metrics-address", "127.0.0.1:8080", "where to serve /metrics over TLS; 0 for nowhere")
	s.Flags.StringVar(&s.metricsCertDir, "metrics-cert-dir", "", "folder with tls.crt and tls.key for that (default: a self-signed certificate)")
	s.Flags.StringVar(&s.probeAddress, "probe-address", "127.0.0.1:8081", "where to serve /healthz and /readyz; 0 for nowhere")
	s.Flags.StringVar(&s.pprofAddress, "pprof-address", "0", "where to serve /debug/pprof, to anyone who reaches it; 0 for nowhere")
	return s
}

// Parse reads the command line.
func (s *Settings) Parse(args []string) error { return Parse(s.Flags, args) }

// Parse reads flags and --log-level, and sends every library's logs to standard error as JSON.
func Parse(flags *pflag.FlagSet, args []string) error {
	logLevel := flags.String("log-level", "info", "debug, info, warn or error")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	var level slog.Level
	if err := level.UnmarshalText([]byte(*logLevel)); err != nil {
		return errors.New("--log-level must be debug, info, warn or error")
	}
	handler := slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level})
	slog.SetDefault(slog.New(handler))
	// Below info, the Kubernetes libraries log request bodies, and so Secrets.
	libraries := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: max(level, slog.LevelInfo)}))
	log.SetLogger(libraries)
	klog.SetLogger(libraries)
	return nil
}

// Domains declares --domains, for a program that has some. After Parse, the function returns those that it names.
func Domains[Domain any](s *Settings, all map[string]Domain) func() (map[string]Domain, error) {
	names := s.Flags.StringSlice("domains", slices.Sorted(maps.Keys(all)), "domains to run")
	return func() (map[string]Domain, error) { return choose(*names, all) }
}

func choose[Domain any](names []string, all map[string]Domain) (map[string]Domain, error) {
	if len(names) == 0 {
		return nil, errors.New("--domains names no domain")
	}
	chosen := map[string]Domain{}
	for _, name := range names {
		domain, known := all[name]
		if !known {
			return nil, fmt.Errorf("--domains: there is no domain %q; there are %s", name, strings.Join(slices.Sorted(maps.Keys(all)), ", "))
		}
		chosen[name] = domain
	}
	return chosen, nil
}

// Manager returns a manager with a cache, metrics and probes, on top of the given options.
func (s *Settings) Manager(options manager.Options) (manager.Manager, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = s.kubeconfig
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("finding the cluster: %w", err)
	}
	// The operator paces the work, and the API server has its own fairness.
	config.QPS, config.UserAgent = -1, s.Flags.Name()

	// Inside a cluster, the API server's CPU is dearer than the network.
	config.DisableCompression = true

	options.Scheme = scheme.Scheme
	if options.Metrics, err = s.metrics(); err != nil {
		return nil, err
	}
	options.HealthProbeBindAddress, options.PprofBindAddress = s.probeAddress, s.pprofAddress
	if options.Cache.DefaultTransform == nil {
		options.Cache.DefaultTransform = cache.TransformStripManagedFields()
	}
	mgr, err := manager.New(config, options)
	if err != nil {
		return nil, err
	}
	return mgr, mgr.AddHealthzCheck("process", healthz.Ping)
}

// LiveClient returns a client that reads from the API server, never from the manager's cache.
func LiveClient(mgr manager.Manager) (client.Client, error) {
	return client.New(mgr.GetConfig(), client.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient()})
}

// Sleep waits for a duration, or until ctx ends.
func Sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}
