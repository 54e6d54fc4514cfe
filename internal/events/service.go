package events

import (
	"context"
	"log/slog"
	"maps"
	"net/http"
	"reflect"
	"sync"
	"sync/atomic"

	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/revocation"
)

// service serves every environment and zone.
type service struct {
	settings settings
	// running ends when the program is asked to stop. Calls that are under way may then finish.
	running context.Context
	stop    context.CancelFunc
	pumps   sync.WaitGroup
	state   atomic.Pointer[state]
}

// state is the records in the form that requests need. It never changes: apply makes the next one.
type state struct {
	// zones are by their namespace.
	zones         map[string]*zone
	topics        map[topicKey]*topic
	subscriptions map[subscriptionKey]*subscription
	revocations   map[application]revocation.History
	// tokens were verified with the keys of these zones.
	tokens *verified
}

type (
	application     struct{ environment, clientID string }
	topicKey        struct{ environment, eventType string }
	subscriptionKey struct {
		application
		eventType string
	}
)

func newService(ctx context.Context, callbacks settings) *service {
	s := &service{settings: callbacks}
	s.running, s.stop = context.WithCancel(ctx)
	return s
}

func (s *service) routes() http.Handler {
	const subscribed = layout.SubscriptionsPath + "/{type}"
	mux := http.NewServeMux()
	for pattern, handle := range map[string]handler{
		"POST " + layout.PublishPath:                  publish,
		"POST " + layout.PublishAlias:                 publish,
		"GET " + layout.StreamPath + "/{type}/{id}":   subscribers((*subscription).stream),
		"GET " + subscribed + "/events/{event}":       subscribers((*subscription).serveData),
		"GET " + subscribed + "/secret":               subscribers((*subscription).serveSecret),
		"GET " + subscribed + "/dead-letters":         subscribers((*subscription).listDeadLetters),
		"POST " + subscribed + "/dead-letters/replay": subscribers((*subscription).replay),
	} {
		mux.Handle(pattern, s.authenticated(handle))
	}
	return mux
}

// handler answers a caller whose token is good. If it returns an error, it has written nothing.
type handler func(w http.ResponseWriter, r *http.Request, from caller, now *state) error

func (s *service) authenticated(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := s.informed(); err != nil {
			answerError(w, err)
			return
		}
		now := s.state.Load()
		from, err := now.authenticate(r.Header.Get("Authorization"))
		if err == nil {
			err = handle(w, r, from, now)
		}
		if err != nil {
			answerError(w, err)
		}
	}
}

func (s *service) informed() error {
	if s.state.Load() == nil {
		return refuse(http.StatusServiceUnavailable, "the event service is starting; try again")
	}
	return nil
}

// apply makes the service follow the records. Whatever they leave unchanged carries on undisturbed.
// Only one goroutine may call it.
func (s *service) apply(r *records) {
	last := s.state.Load()
	if last == nil {
		last = &state{}
	}
	next := &state{
		zones: map[string]*zone{}, topics: map[topicKey]*topic{},
		subscriptions: map[subscriptionKey]*subscription{}, revocations: map[application]revocation.History{},
	}
	for i, revoked := range r.revocations.Items {
		subject := application{revoked.Namespace, names.Join(revoked.Spec.Team, revoked.Spec.Application)}
		next.revocations[subject] = append(next.revocations[subject], &r.revocations.Items[i])
	}
	next.addZones(r, last)
	next.addTopics(r.publishers.Items, last)
	next.addSubscriptions(s, r.subscribers.Items, last)

	for key, old := range last.subscriptions {
		if next.subscriptions[key] != old {
			old.end()
		}
		if next.subscriptions[key] == nil {
			forgetMetrics(key)
		}
	}
	s.state.Store(next)
	for key, current := range next.subscriptions {
		if last.subscriptions[key] != current {
			s.pumps.Go(func() { current.callBack(s.settings) })
		}
	}
	for namespace, old := range last.zones {
		if next.zones[namespace] != old {
			old.retire()
		}
	}
}

func (next *state) addZones(r *records, last *state) {
	secrets := map[string]map[string][]byte{}
	for _, secret := range r.secrets.Items {
		secrets[secret.Namespace] = secret.Data
	}
	for _, store := range r.stores.Items {
		z, secret := last.zones[store.Namespace], secrets[store.Namespace]
		if z == nil || !reflect.DeepEqual(z.spec, store.Spec) || !reflect.DeepEqual(z.secret, secret) {
			z = newZone(&store, secret)
		}
		next.zones[store.Namespace] = z
	}
	if next.tokens = last.tokens; last.tokens == nil || !maps.Equal(next.zones, last.zones) {
		next.tokens = &verified{callers: map[string]caller{}}
	}
}

func (next *state) addTopics(publishers []pubsubv1.Publisher, last *state) {
	for _, publisher := range publishers {
		spec := publisher.Spec
		key, z := topicKey{spec.Stream.Environment, spec.Stream.EventType}, next.zones[spec.EventStore.Namespace]
		if !spec.Active || spec.Source != nil || z == nil {
			continue
		}
		t := last.topics[key]
		if t == nil || t.zone != z || !reflect.DeepEqual(t.spec, spec) {
			t = newTopic(spec, z)
		}
		next.topics[key] = t
	}
}

func (next *state) addSubscriptions(s *service, subscribers []pubsubv1.Subscriber, last *state) {
	for _, subscriber := range subscribers {
		spec := subscriber.Spec
		key, z := subscriptionKey{application{spec.Stream.Environment, spec.SubscriberID}, spec.Stream.EventType}, next.zones[spec.EventStore.Namespace]
		if !spec.Active || z == nil || next.revocations[key.application].InForce() != nil {
			continue
		}
		current := last.subscriptions[key]
		if current == nil || current.zone != z || !reflect.DeepEqual(current.spec, spec) {
			var err error
			if current, err = newSubscription(s.running, key, spec, z); err != nil {
				slog.Error("a Subscriber gets nothing", "namespace", subscriber.Namespace, "name", subscriber.Name, "error", err)
				continue
			}
		}
		next.subscriptions[key] = current
	}
}

// close waits for the callbacks that are under way, and sends the broker their outcomes.
func (s *service) close() {
	s.stop()
	s.pumps.Wait()
	if last := s.state.Load(); last != nil {
		for _, z := range last.zones {
			z.close()
		}
	}
}
