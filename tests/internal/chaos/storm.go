package chaos

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/windlass-dev/windlass/internal/process"
)

// victims returns the parts that may be killed. The other two stand for a tenant's upstream and for people.
func (r *Rig) victims() []string {
	return slices.DeleteFunc(r.stack.PartNames(), func(part string) bool { return part == "echo" || part == "mailbox" })
}

// keepers kill the parts on request, and restart whichever has ended, as a kubelet would.
type keepers struct {
	orders map[string]chan fault
	// down counts the kills whose part has yet to answer again.
	down sync.WaitGroup
}

func (r *run) startKeepers(ctx context.Context) {
	r.keepers.orders = map[string]chan fault{}
	for _, part := range r.victims() {
		orders := make(chan fault, r.options.Faults)
		r.keepers.orders[part] = orders
		r.background.Go(func() { r.keep(ctx, part, orders) })
	}
}

func (r *run) keep(ctx context.Context, part string, orders <-chan fault) {
	for ticks := time.Tick(time.Second); ctx.Err() == nil || len(orders) > 0; {
		select {
		case <-ctx.Done():
		case f := <-orders:
			r.strike(ctx, f)
			r.revive(ctx, part)
			r.keepers.down.Done()
		case <-ticks:
			if r.stack.PID(part) == 0 {
				r.note("%s has exited", part)
				r.revive(ctx, part)
			}
		}
	}
}

func (r *run) strike(ctx context.Context, f fault) {
	err := r.stack.Stop(ctx, f.part, true)
	if err == nil && f.sort == wipe {
		// The histories are kept, to be searched for secrets.
		lost := filepath.Join(r.scratch, fmt.Sprint(r.subject.name, "-temporal-", f.number))
		r.lostHistories, err = append(r.lostHistories, lost), os.Rename(r.stack.TemporalDir(), lost)
	}
	if err != nil {
		r.find(Harness, "%s: %v", f, err)
		return
	}
	r.struck(f, "its process")
	process.Sleep(ctx, f.lasts)
}

// revive tries again and again, since a part exits if what it needs at its start is away.
func (r *run) revive(ctx context.Context, part string) {
	for ; ctx.Err() == nil; process.Sleep(ctx, time.Second) {
		err := r.stack.Start(ctx, part)
		if err == nil {
			r.note("%s is back", part)
			return
		}
		r.trace("%s", strings.ReplaceAll(err.Error(), "\n", "\n\t"))
	}
}

// storm injects faults until enough have struck, and returns once every part answers again.
func (r *run) storm(ctx context.Context) {
	for i, f := range schedule(r.options.Seed, r.options.Faults, r.victims()) {
		if i >= r.options.Faults && r.tally().Struck() >= r.options.Faults || ctx.Err() != nil {
			break
		}
		switch {
		case f.endsProcess():
			r.keepers.down.Add(1)
			r.keepers.orders[f.part] <- f
		case !r.proxies[f.part].arm(f):
			if r.trace("%s is left out, as others are waiting", f); i < r.options.Faults {
				continue
			}
		}
		process.Sleep(ctx, r.options.Pace)
	}
	for _, p := range r.proxies {
		p.disarm()
	}
	back := make(chan struct{})
	go func() {
		r.keepers.down.Wait()
		close(back)
	}()
	select {
	case <-back:
	case <-ctx.Done():
	}
}

func (r *run) struck(f fault, what string) {
	r.note("%s, strikes %s", f, what)
	r.count(func(t *Tally) { t.Faults[string(f.sort)+" of "+f.part]++ })
}
