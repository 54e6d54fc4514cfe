package events

import (
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/time/rate"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/jet"
	"github.com/windlass-dev/windlass/internal/process"
)

const (
	maxBackoff = 5 * time.Minute
	// heldPerCall is how many events a feed takes from the broker for each call that it may make.
	heldPerCall = 4
)

// pump delivers one subscription's events by callback. It shares nothing with other pumps but the
// connection to the broker, so a dead subscriber holds up only itself.
type pump struct {
	*subscription
	settings     settings
	callback     *callback
	breaker      *breaker
	redeliveries *rate.Limiter
	// calls holds a token for each call that is under way.
	calls chan struct{}
	acks  acks
	log   *slog.Logger
}

// callBack delivers until the subscription ends or the program stops.
func (s *subscription) callBack(with settings) {
	if s.spec.Delivery.Type == roverv1.DeliveryServerSentEvent {
		return
	}
	p := &pump{
		subscription: s, settings: with, callback: newCallback(s, with), calls: make(chan struct{}, with.concurrency), redeliveries: rate.NewLimiter(rate.Inf, 1),
		log: slog.With("environment", s.key.environment, "type", s.key.eventType, "subscriber", s.key.clientID),
	}
	defer p.callback.close()
	p.breaker = &breaker{probe: p.callback.probe, firstPause: with.backoff, gauge: openCircuits.With(s.key.labels())}
	p.breaker.gauge.Set(0)
	if perSecond := s.spec.Delivery.RedeliveriesPerSecond; perSecond > 0 {
		p.redeliveries.SetLimit(rate.Limit(perSecond))
	}
	var feeds sync.WaitGroup
	for _, stream := range []string{string(s.names), s.names.Ledger()} {
		feeds.Go(func() { p.feed(stream) })
	}
	feeds.Wait()
	p.acks.send()
}

// feed delivers what the subscription's consumer of a stream yields: events, or from the ledger replays.
func (p *pump) feed(stream string) {
	room := newRoom(heldPerCall * p.settings.concurrency / 2)
	for complaint := ""; p.serving.Err() == nil; process.Sleep(p.serving, retryPause) {
		// A consumer is made after its record, so for a moment it is missing.
		if err := p.drain(stream, room); p.serving.Err() == nil && err.Error() != complaint {
			complaint = err.Error()
			p.log.Warn("waiting for the broker", "stream", stream, "error", err)
		}
	}
	room.awaitEmpty()
}

// drain returns only with an error. It asks for no more than there is room for, so no event lies in a
// buffer while the broker counts the time to its acknowledgement.
func (p *pump) drain(stream string, room room) error {
	a, err := p.openArchive(p.serving)
	if err != nil {
		return err
	}
	consumer, err := a.js.Consumer(p.serving, stream, p.spec.SubscriptionID)
	for err == nil {
		if err = room.reserve(p.serving); err != nil {
			break
		}
		var batch jetstream.MessageBatch
		unused, unusedBytes := room.batch, fetchBytes
		if batch, err = fetch(p.serving, consumer, room.batch); err == nil {
			for message := range batch.Messages() {
				size := len(message.Data())
				unused, unusedBytes = unused-1, unusedBytes-size
				go func() {
					defer room.release(1, size)
					p.settle(a, message)
				}()
			}
			err = batch.Error()
		}
		room.release(unused, unusedBytes)
	}
	return err
}

// delivery is one attempt at an event.
type delivery struct {
	sequence, attempt uint64
	id, visible       string
	stored            time.Time
	replayed          bool
}

// settle makes one attempt, and tells the broker. If the broker does not hear, it offers the event again.
func (p *pump) settle(a *archive, message jetstream.Msg) {
	defer hold(message)()
	about, err := message.Metadata()
	if err != nil {
		return
	}
	d := delivery{sequence: about.Sequence.Stream, attempt: about.NumDelivered, stored: about.Timestamp, replayed: about.Stream != string(p.names)}
	dropped := p.outcomes.expired
	if d.replayed {
		d.sequence = eventOf(message.Subject())
		var original *jetstream.RawStreamMsg
		if d.visible, original, err = a.read(p.serving, d.sequence); original != nil {
			d.id, d.stored = original.Header.Get(jetstream.MsgIDHeader), original.Time
		}
	} else {
		d.id = message.Headers().Get(jetstream.MsgIDHeader)
		d.visible, dropped = p.view(message.Data(), d.stored)
	}
	var result outcome
	if err == nil && d.visible != "" {
		result, err = p.call(d)
	}
	switch {
	case err != nil:
		_ = message.NakWithDelay(retryPause)
	case d.visible == "":
		dropped.Inc()
		p.acks.add(message)
	case result.failure == "":
		p.outcomes.delivered.Inc()
		p.acks.add(message)
	case result.retry && d.attempt < p.settings.attempts:
		p.outcomes.failed.Inc()
		_ = message.NakWithDelay(max(backoff(p.settings.backoff, d.attempt, maxBackoff), min(result.retryAfter, maxBackoff)))
	case a.bury(p.granted, d.sequence, failure{d.attempt, result.failure}) == nil:
		p.outcomes.dead.Inc()
		p.acks.add(message)
	}
}

// call waits its turn and calls back. An error means that the subscription, the program or the
// event's retention ended first.
func (p *pump) call(d delivery) (outcome, error) {
	p.calls <- struct{}{}
	defer func() { <-p.calls }()
	recovered, err := p.breaker.wait(p.serving)
	// What piled up while the circuit was open is a redelivery too.
	if err == nil && (d.attempt > 1 || d.replayed || d.stored.Before(recovered)) {
		err = p.redeliveries.Wait(p.serving)
	}
	if err == nil && p.pastRetention(d.stored) {
		err = errors.New("the event has expired")
	}
	if err != nil {
		return outcome{}, err
	}
	result := p.callback.post(d.id, p.parcel(d.visible, d.sequence))
	if err := p.granted.Err(); err != nil && result.failure != "" {
		return outcome{}, err
	}
	if !p.spec.Delivery.CircuitBreakerOptOut {
		p.breaker.record(p.serving, result.retry)
	}
	return result, nil
}

// hold tells the broker that a message is being worked on, until release is called.
func hold(message jetstream.Msg) (release func()) {
	var mutex sync.Mutex
	var timer *time.Timer
	mutex.Lock()
	defer mutex.Unlock()
	timer = time.AfterFunc(jet.AckWait/3, func() {
		mutex.Lock()
		defer mutex.Unlock()
		if timer != nil {
			_ = message.InProgress()
			timer.Reset(jet.AckWait / 3)
		}
	})
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		timer.Stop()
		timer = nil
	}
}
