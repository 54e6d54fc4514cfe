package events

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/time/rate"

	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/jet"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
)

const (
	// brokerTimeout bounds each request to a broker.
	brokerTimeout = 5 * time.Second
	// retryPause is the wait before trying a broker again.
	retryPause = 250 * time.Millisecond
	// maxUnconfirmed is how many events of all publishers may await a broker's word.
	maxUnconfirmed = 1 << 16
)

// zone is an EventStore, and a connection to its broker.
type zone struct {
	spec   pubsubv1.EventStoreSpec
	secret map[string][]byte
	reach  api.Reach
	keys   map[string]jwt.VerificationKeySet

	// dialed is closed once js or err is set.
	dialed chan struct{}
	js     jetstream.JetStream
	err    error
}

func newZone(store *pubsubv1.EventStore, secret map[string][]byte) *zone {
	z := &zone{spec: store.Spec, secret: secret, reach: api.ReachOfStore(store), keys: keysOf(store.Spec), dialed: make(chan struct{})}
	// A broker that does not answer must not hold up the records of other zones.
	go func() {
		defer close(z.dialed)
		z.js, z.err = z.dial()
	}()
	return z
}

func (z *zone) dial() (jetstream.JetStream, error) {
	if len(z.secret[layout.SigningKey]) == 0 {
		return nil, fmt.Errorf("zone %s has no Secret %s yet", z.spec.Zone, layout.StoreSecret)
	}
	log := slog.With("environment", z.spec.Environment, "zone", z.spec.Zone)
	complaints := &rate.Sometimes{Interval: time.Minute}
	js, err := jet.Connect(z.spec.Broker.URL, z.spec.Broker.Domain, z.secret,
		nats.Name("windlass-events"), nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.ReconnectWait(retryPause), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(brokerTimeout), nats.SetCustomDialer(gatheringDialer{}),
		// A gathering connection times its own writes.
		nats.FlusherTimeout(0),
		// Nothing is buffered, so that a publisher hears at once that the broker is away.
		nats.ReconnectBufSize(-1), nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { log.Warn("lost the broker", "error", err) }),
		// Only this handler hears of a certificate that is not trusted, and at every attempt.
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) {
			complaints.Do(func() { log.Warn("cannot reach the broker", "error", err) })
		}),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("the broker is back") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			log.Warn("the broker reports an error", "error", err)
		}),
	)
	if err != nil {
		log.Error("cannot connect to the broker", "error", err)
		return nil, errors.New("the zone's login to it is not usable")
	}
	options := []jetstream.JetStreamOpt{jetstream.WithPublishAsyncTimeout(brokerTimeout), jetstream.WithPublishAsyncMaxPending(maxUnconfirmed)}
	if domain := z.spec.Broker.Domain; domain != "" {
		return jetstream.NewWithDomain(js.Conn(), domain, options...)
	}
	return jetstream.New(js.Conn(), options...)
}

// broker returns the connection, unless that is down.
func (z *zone) broker(ctx context.Context) (jetstream.JetStream, error) {
	select {
	case <-z.dialed:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if z.err == nil && !z.js.Conn().IsConnected() {
		return nil, nats.ErrDisconnected
	}
	return z.js, z.err
}

// retire closes the connection once the requests that began on it have had their time.
func (z *zone) retire() { time.AfterFunc(2*brokerTimeout, z.close) }

func (z *zone) close() {
	if <-z.dialed; z.err == nil {
		_ = z.js.Conn().FlushTimeout(time.Second) // What is not acknowledged is delivered again.
		z.js.Conn().Close()
	}
}
