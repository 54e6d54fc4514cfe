// Command bench measures Windlass on a local stack of its own. docs/performance.md describes each figure.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	teams         = 20
	subscriptions = 3
	maxRovers     = 10000
	overallLimit  = 45 * time.Minute
)

func main() {
	rovers := flag.Int("rovers", 200, "size of the burst: half providers, half consumers")
	targets := flag.Int("targets", 1000, "size of the fleet")
	only := flag.String("only", "", "apis, discovery or fleet (default: all)")
	flag.Parse()
	if err := run(*rovers, *targets, *only); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(rovers, targets int, only string) (err error) {
	if targets < 1 || targets > maxRovers || !slices.Contains([]string{"", "apis", "discovery", "fleet"}, only) {
		return fmt.Errorf("-targets must be between 1 and %d, and -only apis, discovery or fleet", maxRovers)
	}
	if rovers < 4*subscriptions || rovers > maxRovers || rovers%2 != 0 {
		return fmt.Errorf("-rovers must be even, and between %d and %d", 4*subscriptions, maxRovers)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, overallLimit)
	defer cancel()

	stack, err := fixture.Start(ctx, devstack.Options{})
	defer func() { err = errors.Join(err, stack.Close()) }()
	if err != nil {
		return err
	}
	b, err := newBench(stack, rovers/2, targets)
	if err != nil {
		return err
	}
	defer b.temporal.Close()
	for _, stage := range []struct {
		suite string
		run   func(context.Context) error
	}{
		{"apis", b.prepare},
		{"apis", b.burst},
		{"apis", b.oneMoreSubscription},
		{"apis", b.suspension},
		{"apis", b.outage},
		{"apis", b.drift},
		{"discovery", b.discovery},
		{"fleet", b.fleet},
	} {
		if only != "" && only != stage.suite {
			continue
		}
		if err := stage.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func report(figure, format string, args ...any) {
	fmt.Printf("%-44s %s\n", figure, fmt.Sprintf(format, args...))
}
