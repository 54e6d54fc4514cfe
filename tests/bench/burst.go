package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

func (b *bench) firstBurst(ctx context.Context) (err error) {
	b.firstTook, err = b.burst(ctx, b.first, nil)
	return err
}

// burst applies a population at once. If there is something to do meanwhile, that runs until the channel closes.
func (b *bench) burst(ctx context.Context, p population, meanwhile func(over <-chan struct{}) error) (time.Duration, error) {
	if err := b.prepare(ctx, p); err != nil {
		return 0, err
	}
	before, err := b.count(ctx)
	if err != nil {
		return 0, err
	}
	rovers, over := p.rovers(), make(chan struct{})
	var beside errgroup.Group
	beside.Go(func() error { return b.profile(ctx, p.name+"-burst", 10*time.Second) })
	if meanwhile != nil {
		beside.Go(func() error { return meanwhile(over) })
	}
	took, err := timeWatch(ctx, b.kube, &roverv1.RoverList{}, len(rovers), func() error { return b.createAll(ctx, rovers) }, func(rover *roverv1.Rover) bool {
		return strings.HasPrefix(rover.Name, p.name) && reports(rover, common.ReasonProvisioned)
	})
	close(over)
	if err == nil {
		err = b.checkGrants(ctx, p)
	}
	if err == nil {
		// Work that trails behind the last Ready belongs to the burst too.
		err = b.quiet(ctx)
	}
	if err != nil {
		return 0, err
	}
	after, err := b.count(ctx)
	if err != nil {
		return 0, err
	}

	perRover := func(count int) quantity { return number(float64(count)/float64(len(rovers)), "per Rover") }
	b.report(fmt.Sprintf("Burst of %d Rovers", len(rovers)), seconds(took))
	b.report("  API server writes", perRover(after.apiWrites-before.apiWrites))
	b.report("  Kong calls", perRover(after.kong.Reads+after.kong.Writes-before.kong.Reads-before.kong.Writes))
	b.report("  workflow runs", perRover(after.runs-before.runs))
	b.reportUsage(before, after)
	return took, beside.Wait()
}

func (b *bench) checkGrants(ctx context.Context, p population) error {
	grants, err := b.grants(ctx)
	if err != nil {
		return err
	}
	held := 0
	for _, grant := range grants {
		if strings.Contains(grant.Group, p.name) {
			held++
		}
	}
	if held != p.pairs*subscriptions {
		return fmt.Errorf("every Rover is Ready, but Kong holds %d grants of %d", held, p.pairs*subscriptions)
	}
	return nil
}
