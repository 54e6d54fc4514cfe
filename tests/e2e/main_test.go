// Package e2e tests Windlass by its effects on a real API server, Temporal and Keycloak.
// All tests share one stack, and each has an environment of its own.
package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"testing"
	"time"

	temporalclient "go.temporal.io/sdk/client"
	temporallog "go.temporal.io/sdk/log"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

var (
	recording = flag.Bool("record", false, "add what is new to the fixtures in tests/replay and tests/compat")
	isolated  = flag.Bool("isolated-storage", false, "keep the delivery group in an etcd of its own")
	keep      = flag.Bool("keep", false, "leave the stack running, to look into a failure")

	stack    *fixture.Stack
	kube     client.WithWatch
	temporal temporalclient.Client
)

func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		fmt.Println("skipping the end-to-end tests in short mode")
		return
	}
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	stack, err = fixture.Start(ctx, devstack.Options{
		KongAdminURL: os.Getenv("WINDLASS_TEST_KONG_ADMIN_URL"), GatewayURL: os.Getenv("WINDLASS_TEST_GATEWAY_URL"),
		KongDedicated: os.Getenv("WINDLASS_TEST_KONG_DEDICATED") == "true", DriftInterval: 10 * time.Second,
		IsolatedStorage: *isolated, ManyRealms: true,
	})
	if !*keep {
		defer func() { err = errors.Join(err, stack.Close()) }()
	}
	if err != nil {
		return err
	}
	// The parts outlive this process, so they must be stopped before an interrupt or the test timeout ends it.
	if timeout, _ := time.ParseDuration(flag.Lookup("test.timeout").Value.String()); timeout > 0 {
		defer time.AfterFunc(timeout*9/10, stop).Stop()
	}
	defer context.AfterFunc(ctx, func() {
		fmt.Fprintln(os.Stderr, "interrupted or out of time; stopping the stack:", stack.Close())
		os.Exit(1)
	})()

	if kube, err = stack.Client(); err != nil {
		return err
	}
	temporal, err = temporalclient.Dial(temporalclient.Options{
		HostPort: stack.TemporalAddress(), Logger: temporallog.NewStructuredLogger(slog.New(slog.DiscardHandler)),
	})
	if err != nil {
		return err
	}
	defer temporal.Close()
	if *recording {
		record := sampleStorage(ctx)
		defer func() { err = errors.Join(err, record()) }()
	}
	if m.Run() != 0 {
		return errors.New("the end-to-end tests failed")
	}
	return replayAll(ctx)
}
