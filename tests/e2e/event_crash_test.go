package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	cloudevents "github.com/cloudevents/sdk-go/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/windlass-dev/windlass/internal/process"
)

func TestNoEventIsLostWhenTheServiceAndTheBrokerAreKilled(t *testing.T) {
	const count, publishers = 10000, 16
	crashes := map[int]string{count * 3 / 10: "events", count * 6 / 10: "nats"}

	w := newEventWorld(t)
	first, firstURL := w.callback(http.StatusOK)
	second, secondURL := w.callback(http.StatusOK)
	dead, deadURL := w.callback(0)
	streamed, streaming := newInbox(), w.subscriber("streaming", "")
	w.subscribe(w.subscriber("first", firstURL), w.subscriber("second", secondURL), w.subscriber("dead", deadURL), streaming)

	// Like a browser, the reader opens its stream again with the last id that it saw.
	reader, done := w.as(streaming), make(chan struct{})
	go func() {
		defer close(done)
		for lastID := ""; t.Context().Err() == nil; process.Sleep(t.Context(), tick) {
			_ = streamed.read(t.Context(), reader, streaming, &lastID)
		}
	}()
	t.Cleanup(func() { <-done })

	ids := make([]string, count)
	for i := range ids {
		ids[i] = fmt.Sprintf("%05d", i)
	}
	sdk, began := w.publisher(), time.Now()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var repeats atomic.Int64
	// A restart must not wait for a publisher's place, since all of those may be waiting for the restart.
	var group, restarts errgroup.Group
	group.SetLimit(publishers)
	for i, id := range ids {
		if part, due := crashes[i]; due {
			// Events are on their way when the part dies, and more follow while it is away.
			before := repeats.Load()
			require.NoError(t, stack.Stop(t.Context(), part, true))
			restarts.Go(func() error {
				for repeats.Load() == before && ctx.Err() == nil {
					time.Sleep(tick)
				}
				return stack.Start(t.Context(), part)
			})
		}
		mode := cloudevents.WithEncodingBinary
		if i%2 == 0 {
			mode = cloudevents.WithEncodingStructured
		}
		group.Go(func() error {
			for {
				result := sdk.Send(mode(ctx), orderEvent(id))
				if cloudevents.IsACK(result) {
					return nil
				}
				repeats.Add(1)
				if process.Sleep(ctx, tick); ctx.Err() != nil {
					return errors.Join(result, ctx.Err())
				}
			}
		})
	}
	require.NoError(t, errors.Join(group.Wait(), restarts.Wait()))
	t.Logf("published in %s, with %d repeated requests", time.Since(began), repeats.Load())

	w.receives("the first callback", first, ids...)
	w.receives("the second callback", second, ids...)
	w.receives("the stream", streamed, ids...)
	t.Logf("delivered in %s, in %d and %d calls", time.Since(began), first.calls.Load(), second.calls.Load())

	t.Log("the subscriber that never answered held nobody up, and has lost nothing either")
	assert.Positive(t, dead.calls.Load())
	assert.Empty(t, dead.ids())
	dead.status.Store(http.StatusOK)
	w.receives("the revived callback", dead, ids...)
}
