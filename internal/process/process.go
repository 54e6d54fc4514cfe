// Package process holds what the operator and the worker share as programs: flags, logs, probes and shutdown.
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

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"go.temporal.io/sdk/client"
	temporallog "go.temporal.io/sdk/log"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/windlass-dev/windlass/internal/scheme"
)

// Main runs a program until SIGINT or SIGTERM, and exits with its result.
func Main(run func(ctx context.Context, args []string) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		slog.Error("exiting", "error", err)
		os.Exit(1)
	}
}

// Settings are the flags that both programs have.
type Settings struct {
	Flags *pflag.FlagSet

	kubeconfig        string
	temporalAddress   string
	temporalNamespace string
	metricsAddress    string
	probeAddress      string
	logLevel          string
	domains           []string
}

// NewSettings declares the shared flags. A program adds its own to Flags, and then calls Parse.
func NewSettings(program string) *Settings {
	s := &Settings{Flags: pflag.NewFlagSet(program, pflag.ExitOnError)}
	s.Flags.StringVar(&s.kubeconfig, "kubeconfig", "", "kubeconfig file (default: $KUBECONFIG, or the pod's service account)")
	s.Flags.StringVar(&s.temporalAddress, "temporal-address", client.DefaultHostPort, "host:port of Temporal")
	s.Flags.StringVar(&s.temporalNamespace, "temporal-namespace", client.DefaultNamespace, "Temporal namespace")
	s.Flags.StringVar(&s.metricsAddress, "metrics-address", "127.0.0.1:8080", "where to serve /metrics; 0 for nowhere")
	s.Flags.StringVar(&s.probeAddress, "probe-address", "127.0.0.1:8081", "where to serve /healthz and /readyz; 0 for nowhere")
	s.Flags.StringVar(&s.logLevel, "log-level", "info", "debug, info, warn or error")
	s.Flags.StringSliceVar(&s.domains, "domains", nil, "domains to run (default: all)")
	return s
}

// Parse reads the command line, and sends every library's logs to standard error as JSON.
func (s *Settings) Parse(args []string) error {
	if err := s.Flags.Parse(args); err != nil {
		return err
	}
	if s.Flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", s.Flags.Arg(0))
	}
	var level slog.Level
	if err := level.UnmarshalText([]byte(s.logLevel)); err != nil {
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

// Choose returns the domains that --domains names.
func Choose[Domain any](s *Settings, all map[string]Domain) (map[string]Domain, error) {
	if len(s.domains) == 0 {
		return all, nil
	}
	chosen := map[string]Domain{}
	for _, name := range s.domains {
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

	options.Scheme = scheme.Scheme
	options.Metrics = metricsserver.Options{BindAddress: s.metricsAddress}
	options.HealthProbeBindAddress = s.probeAddress
	if options.Cache.DefaultTransform == nil {
		options.Cache.DefaultTransform = cache.TransformStripManagedFields()
	}
	mgr, err := manager.New(config, options)
	if err != nil {
		return nil, err
	}
	return mgr, mgr.AddHealthzCheck("process", healthz.Ping)
}

// Temporal returns a client that connects on first use, so a program starts while Temporal is down.
func (s *Settings) Temporal() (client.Client, error) {
	return client.NewLazyClient(client.Options{
		HostPort: s.temporalAddress, Namespace: s.temporalNamespace, Logger: temporallog.NewStructuredLogger(slog.Default()),
	})
}

// TemporalNamespace is the namespace that Temporal's client works in.
func (s *Settings) TemporalNamespace() string { return s.temporalNamespace }
