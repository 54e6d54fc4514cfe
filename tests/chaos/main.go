// Command chaos runs seeds of faults on a local stack of its own. docs/chaos.md has the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/tests/internal/chaos"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	maxFaults = 2000
	minPace   = 100 * time.Millisecond
	// overhead bounds all of a run that is not its faults.
	overhead = 15 * time.Minute
)

func main() {
	var options chaos.Options
	seeds := pflag.UintSlice("seeds", []uint{0, 1, 2, 3, 4, 5}, "the seeds to run; 0 plants bugs, and passes if the checks find each")
	pflag.IntVar(&options.Faults, "faults", 200, "faults that must strike in each run")
	pflag.DurationVar(&options.Pace, "pace", 600*time.Millisecond, "time between two faults")
	pflag.DurationVar(&options.Patience, "patience", 2*time.Minute, "how long a difference from the twin may last")
	pflag.StringVar(&options.Logs, "logs", "bin/chaos", "folder for each run's journal, and the logs of one that fails")
	pflag.Parse()
	if pflag.NArg() > 0 || options.Faults < 1 || options.Faults > maxFaults || options.Pace < minPace || options.Patience <= 0 {
		fmt.Fprintf(os.Stderr, "error: there are only flags; --faults is between 1 and %d, --pace at least %s, and --patience positive\n", maxFaults, minPace)
		os.Exit(2)
	}
	if err := run(*seeds, options); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(seeds []uint, options chaos.Options) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	stack, err := fixture.Start(ctx, devstack.Options{DriftInterval: 10 * time.Second})
	defer func() { err = errors.Join(err, stack.Close()) }()
	if err != nil {
		return err
	}
	rig, err := chaos.Attach(ctx, stack, "tests/e2e/testdata/charts/gitlab")
	defer func() { err = errors.Join(err, rig.Close()) }()
	if err != nil {
		return err
	}
	var failed []uint
	for _, seed := range seeds {
		if options.Seed = uint64(seed); ctx.Err() != nil || !passes(ctx, rig, options) {
			failed = append(failed, seed)
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("the seeds %v did not pass; see %s", failed, options.Logs)
	}
	return nil
}

func passes(ctx context.Context, rig *chaos.Rig, options chaos.Options) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Duration(options.Faults)*options.Pace+overhead)
	defer cancel()
	if options.Seed != 0 {
		result := rig.Run(ctx, options)
		fmt.Print(result)
		return len(result.Findings) == 0
	}
	result, missed := rig.Plant(ctx, options.Logs)
	fmt.Printf("With planted bugs, %d findings are missing:\n", len(missed))
	for _, finding := range missed {
		fmt.Println("  - MISSING", finding)
	}
	for _, finding := range result.Findings {
		fmt.Println("  -", finding)
	}
	return len(missed) == 0
}
