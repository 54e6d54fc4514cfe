package deployer

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"time"

	"go.temporal.io/sdk/client"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/windlass-dev/windlass/internal/tether"
)

const startTimeout = 2 * time.Minute

// connect returns a client of the Temporal in options or, if they name none, of one that it runs as server.
func connect(ctx context.Context, options client.Options, server tether.Program) (connection client.Client, stop func(), err error) {
	if options.HostPort != "" {
		if connection, err = client.DialContext(ctx, options); err != nil {
			return nil, nil, fmt.Errorf("reaching Temporal at %s: %w", options.HostPort, err)
		}
		return connection, connection.Close, nil
	}
	if _, err := exec.LookPath("temporal"); err != nil {
		return nil, nil, errors.New("the program temporal is not on PATH; install Temporal's CLI, or give --temporal-address")
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	options.HostPort = listener.Addr().String()
	host, port, _ := net.SplitHostPort(options.HostPort)
	if err := listener.Close(); err != nil {
		return nil, nil, err
	}
	server.Args = []string{
		"temporal", "server", "start-dev", "--headless", "--ip", host, "--port", port, "--namespace", options.Namespace,
		"--db-filename", "temporal.db", "--sqlite-pragma", "journal_mode=WAL", "--log-level", "error",
	}

	// The server outlasts an interrupt, so that the worker can stop in good order.
	running, interrupt := context.WithCancel(context.WithoutCancel(ctx))
	starting, ended := context.WithCancelCause(ctx)
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		ended(errors.Join(errors.New("it has stopped"), server.Run(running)))
	}()
	stopServer := func() { interrupt(); <-gone }
	if wait.PollUntilContextTimeout(starting, 100*time.Millisecond, startTimeout, true, func(ctx context.Context) (bool, error) {
		connection, err = client.DialContext(ctx, options)
		return err == nil, nil
	}) != nil {
		defer stopServer()
		return nil, nil, fmt.Errorf("starting a local Temporal: %w", errors.Join(context.Cause(starting), err))
	}
	return connection, func() { connection.Close(); stopServer() }, nil
}
