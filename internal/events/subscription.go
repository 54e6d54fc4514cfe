package events

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/tidwall/gjson"

	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/rules/event/filter"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
)

// subscription is a grant on fixed terms. When the terms change it ends, and another takes its place.
type subscription struct {
	key      subscriptionKey
	spec     pubsubv1.SubscriberSpec
	zone     *zone
	names    layout.Stream
	filter   *filter.Filter
	outcomes outcomes
	// openStreams counts its server-sent event streams at this replica.
	openStreams atomic.Int32

	// granted ends with the terms, and cuts off whatever is under way.
	granted context.Context
	// serving also ends when the program stops. After that, nothing new begins.
	serving context.Context
	end     func()
}

func newSubscription(running context.Context, key subscriptionKey, spec pubsubv1.SubscriberSpec, z *zone) (*subscription, error) {
	compiled, err := filter.New(spec.AppliedScopes, spec.Trigger)
	if err != nil {
		return nil, err
	}
	s := &subscription{key: key, spec: spec, zone: z, names: layout.Stream(spec.Stream.Name), filter: compiled, outcomes: outcomesOf(key)}
	var withdraw, stop context.CancelFunc
	s.granted, withdraw = context.WithCancel(context.Background())
	if s.expired() {
		withdraw()
	} else if spec.ExpiresAt != nil {
		// This is no deadline, because JetStream's client would wait until then for an answer that was lost.
		expiry := time.AfterFunc(time.Until(spec.ExpiresAt.Time), withdraw)
		context.AfterFunc(s.granted, func() { expiry.Stop() })
	}
	s.serving, stop = context.WithCancel(s.granted)
	unhook := context.AfterFunc(running, stop)
	s.end = func() {
		withdraw()
		unhook()
	}
	return s, nil
}

func (s *subscription) expired() bool {
	return s.spec.ExpiresAt != nil && !time.Now().Before(s.spec.ExpiresAt.Time)
}

// subscribers finds a subscription by the token and the type. Nothing in a request can name another application's.
func subscribers(handle func(*subscription, http.ResponseWriter, *http.Request, caller) error) handler {
	return func(w http.ResponseWriter, r *http.Request, from caller, now *state) error {
		s := now.subscriptions[subscriptionKey{from.application, r.PathValue("type")}]
		if s == nil || s.expired() {
			return refuse(http.StatusForbidden, "%s has no subscription to %.300q that is in force; its Rover's status says why", from.clientID, r.PathValue("type"))
		}
		return handle(s, w, r, from)
	}
}

// view is the one way from the store to the subscriber. It returns nothing for an event that the
// subscriber may not have, with the counter of the reason.
func (s *subscription) view(event []byte, stored time.Time) (string, prometheus.Counter) {
	if s.pastRetention(stored) {
		return "", s.outcomes.expired
	}
	visible, _ := s.filter.Apply(string(event))
	return visible, s.outcomes.filtered
}

func (s *subscription) pastRetention(stored time.Time) bool {
	return time.Since(stored) > cmp.Or(s.spec.Retention.Duration, layout.MaxRetention)
}

// parcel returns what is delivered for a visible event.
func (s *subscription) parcel(visible string, sequence uint64) string {
	if s.spec.Delivery.Payload != roverv1.PayloadDataRef {
		return visible
	}
	return filter.Refer(visible, s.zone.spec.GatewayURL+layout.SubscriptionsPath+"/"+s.key.eventType+"/events/"+strconv.FormatUint(sequence, 10))
}

// archive is what a subscription has in the broker.
type archive struct {
	*subscription
	js             jetstream.JetStream
	events, ledger jetstream.Stream
	// place is the subscription's consumer, which began at the first event after the grant.
	place *jetstream.ConsumerInfo
}

func (s *subscription) openArchive(ctx context.Context) (*archive, error) {
	js, err := s.zone.broker(ctx)
	if err != nil {
		return nil, err
	}
	a := &archive{subscription: s, js: js}
	if a.events, err = js.Stream(ctx, string(s.names)); err != nil {
		return nil, err
	}
	if a.ledger, err = js.Stream(ctx, s.names.Ledger()); err != nil {
		return nil, err
	}
	consumer, err := a.events.Consumer(ctx, s.spec.SubscriptionID)
	if err != nil {
		return nil, err
	}
	a.place = consumer.CachedInfo()
	return a, nil
}

// read returns an event as the subscriber may see it now, and as it is stored.
// Nothing is visible of one that is gone, filtered out, or from before the grant.
func (a *archive) read(ctx context.Context, sequence uint64) (visible string, _ *jetstream.RawStreamMsg, _ error) {
	if sequence < max(a.place.Config.OptStartSeq, 1) {
		return "", nil, nil
	}
	stored, err := a.events.GetMsg(ctx, sequence)
	if err != nil {
		return "", nil, ignoreMissing(err)
	}
	visible, _ = a.view(stored.Data, stored.Time)
	return visible, stored, nil
}

func ignoreMissing(err error) error {
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil
	}
	return err
}

// serveData answers the link of a DataRef.
func (s *subscription) serveData(w http.ResponseWriter, r *http.Request, _ caller) error {
	a, err := s.openArchive(r.Context())
	if err != nil {
		return err
	}
	sequence, err := strconv.ParseUint(r.PathValue("event"), 10, 63)
	if err != nil {
		return refuse(http.StatusBadRequest, "an event is named by its number, as in its dataref")
	}
	visible, _, err := a.read(r.Context(), sequence)
	if err != nil {
		return err
	}
	if visible == "" {
		return refuse(http.StatusNotFound, "this subscription has no event %d; it may be past its retention", sequence)
	}
	members := gjson.Parse(visible).Map()
	contentType, data := members["datacontenttype"].Str, members["data"].Raw
	if encoded := members["data_base64"].Str; encoded != "" {
		decoded, _ := base64.StdEncoding.DecodeString(encoded) // It was checked when published.
		contentType, data = cmp.Or(contentType, "application/octet-stream"), string(decoded)
	} else if !isJSON(contentType) {
		data = members["data"].Str
	}
	private(w, cmp.Or(contentType, "application/json"))
	_, _ = io.WriteString(w, data)
	return nil
}

// signingKey is derived, so that every replica has it and no subscriber's reveals another's.
func (s *subscription) signingKey() []byte {
	mac := hmac.New(sha256.New, s.zone.secret[layout.SigningKey])
	mac.Write([]byte(s.spec.SubscriptionID))
	return mac.Sum(nil)
}

func (s *subscription) serveSecret(w http.ResponseWriter, _ *http.Request, _ caller) error {
	if len(s.zone.secret[layout.SigningKey]) == 0 {
		return refuse(http.StatusServiceUnavailable, "the zone has no signing key yet; try again")
	}
	answer(w, http.StatusOK, "application/json", eventapi.Secret{Secret: "whsec_" + base64.StdEncoding.EncodeToString(s.signingKey())})
	return nil
}
