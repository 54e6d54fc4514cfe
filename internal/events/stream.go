package events

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

const (
	maxOpenStreams = 8
	streamBatch    = 64
	// keepAlive is well within the minute after which Kong gives up on a silent upstream.
	keepAlive = 15 * time.Second
	// saveInterval is how often a stream's position is stored while events flow.
	saveInterval = time.Second
)

// tail is one open stream of server-sent events. It reads through a consumer of its own: one that was shared
// would hand events to a connection that has died unnoticed, and the client's next would miss them.
type tail struct {
	*archive
	w        http.ResponseWriter
	control  *http.ResponseController
	consumer jetstream.Consumer
	// received counts the consumer's messages. position is the last event that was sent or passed over.
	received, position, saved uint64
}

func (s *subscription) stream(w http.ResponseWriter, r *http.Request, from caller) error {
	switch {
	case r.PathValue("id") != s.spec.SubscriptionID:
		return refuse(http.StatusForbidden, "that is not the subscription of %s; its id is %s", from.clientID, s.spec.SubscriptionID)
	case s.spec.Delivery.Type != roverv1.DeliveryServerSentEvent:
		return refuse(http.StatusConflict, "this subscription is delivered by callback; for a stream, set delivery.type to ServerSentEvent")
	case r.Method == http.MethodHead:
		// The server would drop the events, and the position would move past them.
		private(w, "text/event-stream")
		return nil
	}
	defer s.openStreams.Add(-1)
	if s.openStreams.Add(1) > maxOpenStreams {
		return refuse(http.StatusTooManyRequests, "this subscription has %d open streams already; close one", maxOpenStreams)
	}
	t, err := s.openTail(r.Context(), r.Header.Get("Last-Event-ID"))
	if err != nil {
		return err
	}
	defer t.close(r.Context())
	ctx, cancel := context.WithDeadline(s.serving, from.expires)
	defer cancel()
	defer context.AfterFunc(r.Context(), cancel)()

	t.w, t.control = w, http.NewResponseController(w)
	// A client that has stopped reading must not keep a withdrawn stream open.
	cut := make(chan struct{})
	context.AfterFunc(ctx, func() {
		_ = t.control.SetWriteDeadline(time.Now().Add(time.Second))
		close(cut)
	})
	private(w, "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	w.Header().Set("Connection", "close")
	_ = t.control.SetReadDeadline(time.Time{})
	// With an id from the start, even a client that loses its first event can resume. Any failure ends
	// the stream, and the client's resuming mends it.
	for err = t.write(ctx, "retry: 1000\nid: %d\n\n", t.position); err == nil; {
		err = t.relay(ctx)
	}
	cancel()
	<-cut
	return nil
}

func (s *subscription) openTail(ctx context.Context, lastEventID string) (*tail, error) {
	a, err := s.openArchive(ctx)
	if err != nil {
		return nil, err
	}
	t := &tail{archive: a}
	if lastEventID != "" {
		if t.position, err = strconv.ParseUint(lastEventID, 10, 63); err != nil {
			return nil, refuse(http.StatusBadRequest, "Last-Event-ID must be the number from an id line of this stream")
		}
	} else if t.position, err = a.savedPosition(ctx); err != nil {
		return nil, err
	}
	if t.position > a.events.CachedInfo().State.LastSeq {
		t.position = 0 // It is from a stream that has since been replaced.
	}
	t.position = max(t.position+1, a.place.Config.OptStartSeq) - 1
	t.saved = t.position
	t.consumer, err = a.events.CreateConsumer(ctx, jetstream.ConsumerConfig{
		Name: "tail_" + rand.Text(), DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: t.position + 1,
		AckPolicy: jetstream.AckNonePolicy, MemoryStorage: true, Replicas: 1, InactiveThreshold: 2 * requestTimeout,
	})
	return t, err
}

// savedPosition returns how far delivery has come, by streams or by earlier callbacks.
func (a *archive) savedPosition(ctx context.Context) (uint64, error) {
	entry, err := a.ledger.GetLastMsgForSubject(ctx, a.names.Position(a.spec.SubscriptionID))
	if err != nil {
		return a.place.AckFloor.Stream, ignoreMissing(err)
	}
	position, err := strconv.ParseUint(string(entry.Data), 10, 63)
	return max(position, a.place.AckFloor.Stream), err
}

// relay sends one batch of events, and a keep-alive if the batch ends short.
func (t *tail) relay(ctx context.Context) error {
	if err := t.control.Flush(); err != nil {
		return err
	}
	pull, cancel := context.WithTimeout(ctx, keepAlive)
	defer cancel()
	batch, err := fetch(pull, t.consumer, streamBatch)
	if err != nil {
		return err
	}
	saving := time.NewTicker(saveInterval)
	defer saving.Stop()
	for count := 0; ; {
		select {
		case <-saving.C:
			t.save()
		case message, open := <-batch.Messages():
			switch {
			case open:
				count++
				err = t.send(ctx, message)
			case count == streamBatch:
				t.save()
				return nil
			default:
				t.save()
				return errors.Join(batch.Error(), t.write(ctx, ": keep-alive\n\n"))
			}
			if err == nil && len(batch.Messages()) == 0 {
				err = t.control.Flush()
			}
			if err != nil {
				return err
			}
		}
	}
}

func (t *tail) send(ctx context.Context, message jetstream.Msg) error {
	about, err := message.Metadata()
	if err != nil {
		return err
	}
	if t.received++; about.Sequence.Consumer != t.received {
		return errors.New("an event was lost between the broker and here")
	}
	visible, outcome := t.view(message.Data(), about.Timestamp)
	if visible != "" {
		outcome = t.outcomes.delivered
		if err := t.write(ctx, "id: %d\ndata: %s\n\n", about.Sequence.Stream, t.parcel(visible, about.Sequence.Stream)); err != nil {
			return err
		}
	}
	outcome.Inc()
	t.position = about.Sequence.Stream
	return nil
}

func (t *tail) write(ctx context.Context, format string, args ...any) error {
	// In this order, so that the deadline of a stream that has been cut is never put off again.
	if err := errors.Join(t.control.SetWriteDeadline(time.Now().Add(requestTimeout)), ctx.Err()); err != nil {
		_ = t.control.SetWriteDeadline(time.Now().Add(time.Second))
		return err
	}
	_, err := fmt.Fprintf(t.w, format, args...) //nolint:gosec // A stream is not a page.
	return err
}

// save stores the position for a client that comes without Last-Event-ID. If that fails, the client gets repeats.
func (t *tail) save() {
	if t.position != t.saved && t.control.Flush() == nil && t.js.Conn().Publish(t.names.Position(t.spec.SubscriptionID), strconv.AppendUint(nil, t.position, 10)) == nil {
		t.saved = t.position
	}
}

func (t *tail) close(ctx context.Context) {
	t.save()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = t.events.DeleteConsumer(ctx, t.consumer.CachedInfo().Name) // Left alone, it expires.
}
