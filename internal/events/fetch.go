package events

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"
)

const (
	// heartbeat is how often an idle broker says that it is there. After two that are missed, a pull starts anew.
	heartbeat = 2 * time.Second
	// fetchBytes bounds what is asked of the broker at once, so that a subscriber that takes nothing cannot
	// fill the memory of a program that all tenants share. The largest event fits twice.
	fetchBytes = 2 << 20
)

// fetch asks for up to count events, of fetchBytes in all.
func fetch(ctx context.Context, from jetstream.Consumer, count int) (jetstream.MessageBatch, error) {
	return from.Fetch(count, jetstream.FetchMaxBytes(fetchBytes), jetstream.FetchContext(ctx), jetstream.FetchHeartbeat(heartbeat))
}

// room bounds the events that a feed holds. It has space for two fetches, so that one is delivered while the next arrives.
type room struct {
	batch         int
	events, bytes *semaphore.Weighted
}

func newRoom(batch int) room {
	return room{batch, semaphore.NewWeighted(2 * int64(batch)), semaphore.NewWeighted(2 * fetchBytes)}
}

// reserve waits until there is space for a whole fetch, and takes it.
func (r room) reserve(ctx context.Context) error {
	if err := r.events.Acquire(ctx, int64(r.batch)); err != nil {
		return err
	}
	err := r.bytes.Acquire(ctx, fetchBytes)
	if err != nil {
		r.events.Release(int64(r.batch))
	}
	return err
}

func (r room) release(events, bytes int) {
	r.bytes.Release(int64(bytes))
	r.events.Release(int64(events))
}

// awaitEmpty returns once all that was held has been released.
func (r room) awaitEmpty() { _ = r.events.Acquire(context.Background(), 2*int64(r.batch)) }
