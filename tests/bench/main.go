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
	"strings"
	"syscall"
	"time"

	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	minRovers, maxRovers = 100, 10000
	maxWorkers           = 8
	overallLimit         = time.Hour
)

// suite is a set of figures.
type suite struct {
	name string
	// afterBurst is set if it works on the Rovers of the first burst.
	afterBurst bool
	stages     []func(*bench, context.Context) error
}

func stages(all ...func(*bench, context.Context) error) []func(*bench, context.Context) error {
	return all
}

var suites = []suite{
	{"burst", false, stages((*bench).warmKeycloak, (*bench).firstBurst)},
	{"floor", true, stages((*bench).floor)},
	{"apis", true, stages((*bench).oneMoreSubscription, (*bench).suspension, (*bench).outage, (*bench).drift)},
	{"scale", true, stages((*bench).largeBurst, (*bench).idle, (*bench).restart)},
	{"config", false, stages((*bench).configRepair)},
	{"discovery", false, stages((*bench).discovery)},
	{"events", false, stages((*bench).events)},
	{"fleet", false, stages((*bench).fleet)},
	{"revoke", false, stages((*bench).revoke)},
	{"limits", false, stages((*bench).prepareNeighbours, (*bench).largestRover, (*bench).deadEnds, (*bench).popularAPI, (*bench).quiet)},
	// This one leaves the worker and the operator stopped, so it comes last.
	{"portal", false, stages((*bench).portal)},
}

type settings struct {
	rovers, targets, workers int
	only, json, profiles     string
	postgres                 bool
}

func main() {
	var s settings
	flag.IntVar(&s.rovers, "rovers", 200, "size of the first burst: half providers, half consumers")
	flag.IntVar(&s.targets, "targets", 1000, "size of the fleet")
	flag.IntVar(&s.workers, "workers", 1, "replicas of the worker")
	flag.StringVar(&s.only, "only", strings.Join(suiteNames(), ","), "the suites to run")
	flag.StringVar(&s.json, "json", "", "file to write the figures to as well")
	flag.StringVar(&s.profiles, "profiles", "", "folder for CPU and heap profiles of the bursts and of idling")
	flag.BoolVar(&s.postgres, "postgres", false, "run Temporal's server on PostgreSQL, and not its dev server")
	flag.Parse()
	if err := run(s); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func suiteNames() (names []string) {
	for _, s := range suites {
		names = append(names, s.name)
	}
	return names
}

// chosen checks the settings, and returns the suites to run.
func (s settings) chosen() ([]suite, error) {
	only := strings.Split(s.only, ",")
	switch unknown := slices.IndexFunc(only, func(name string) bool { return !slices.Contains(suiteNames(), name) }); {
	case unknown >= 0:
		return nil, fmt.Errorf("there is no suite %q; -only takes a list of %s", only[unknown], strings.Join(suiteNames(), ", "))
	case s.targets < 1 || s.targets > maxRovers:
		return nil, fmt.Errorf("-targets must be between 1 and %d", maxRovers)
	case s.rovers < minRovers || s.rovers > maxRovers || s.rovers%2 != 0:
		return nil, fmt.Errorf("-rovers must be even, and between %d and %d", minRovers, maxRovers)
	case slices.Contains(only, "scale") && s.rovers*scaleFactor > maxRovers:
		return nil, fmt.Errorf("the suite scale applies %d times -rovers, which may be %d at most; leave it out with -only", scaleFactor, maxRovers)
	case s.workers < 1 || s.workers > maxWorkers:
		return nil, fmt.Errorf("-workers must be between 1 and %d", maxWorkers)
	}
	if slices.ContainsFunc(suites, func(s suite) bool { return s.afterBurst && slices.Contains(only, s.name) }) {
		only = append(only, "burst")
	}
	return slices.DeleteFunc(slices.Clone(suites), func(s suite) bool { return !slices.Contains(only, s.name) }), nil
}

func run(s settings) (err error) {
	chosen, err := s.chosen()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, overallLimit)
	defer cancel()
	// The parts would inherit these.
	if err := errors.Join(os.Unsetenv("GOGC"), os.Unsetenv("GOMEMLIMIT")); err != nil {
		return err
	}

	found := &findings{Postgres: s.postgres, Workers: s.workers}
	defer func() { err = errors.Join(err, found.save(s.json)) }()
	stack, err := fixture.Start(ctx, devstack.Options{Measured: true, Postgres: s.postgres, ExtraWorkers: s.workers - 1})
	defer func() { err = errors.Join(err, stack.Close()) }()
	if err != nil {
		return err
	}
	b, err := newBench(ctx, stack, s, found)
	if err != nil {
		return err
	}
	defer b.temporal.Close()
	for _, suite := range chosen {
		found.suite = suite.name
		for _, stage := range suite.stages {
			if err := stage(b, ctx); err != nil {
				return fmt.Errorf("%s: %w", suite.name, err)
			}
		}
	}
	return nil
}
