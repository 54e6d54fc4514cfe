package events

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
)

// listener is an open stream.
type listener struct {
	r      *rig
	events chan string
	// ended gets the reason, once every event has been taken.
	ended chan error
	close func()
}

func (r *rig) open(name, lastID string) listener {
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	l, client := listener{r, make(chan string), make(chan error, 1), cancel}, r.as(web+name)
	go func() {
		l.ended <- client.Stream(ctx, orderType, subscriptionID(web+name), &lastID, func(event string) error {
			select {
			case l.events <- event:
			case <-ctx.Done():
			}
			return ctx.Err()
		})
	}()
	return l
}

func (l listener) next() string {
	l.r.Helper()
	select {
	case event := <-l.events:
		return event
	case err := <-l.ended:
		require.NoError(l.r, err)
		return ""
	}
}

func (l listener) gets(ids ...string) {
	l.r.Helper()
	for _, id := range ids {
		require.Equal(l.r, id, gjson.Get(l.next(), "id").Str)
	}
}

func (l listener) ends() {
	l.r.Helper()
	select {
	case event := <-l.events:
		require.Fail(l.r, "the stream goes on", event)
	case err := <-l.ended:
		require.ErrorIs(l.r, err, eventapi.ErrStreamEnded)
	case <-time.After(patience / 2):
		require.Fail(l.r, "the stream stays open")
	}
}

func streamPath(name string) string {
	return layout.StreamPath + "/" + orderType + "/" + subscriptionID(web+name)
}

func TestAStreamResumes(t *testing.T) {
	r := newRig(t)
	r.publish("before the grant")
	r.subscribe("app", "")
	ids := numbered(2*streamBatch + 3)
	r.publish(ids...)
	first := r.open("app", "")
	first.gets(ids...)
	r.publish("live")
	first.gets("live")
	first.close()
	r.eventually(func(c *assert.CollectT) {
		assert.Zero(c, r.service.state.Load().subscriptions[subscriptionKey{application{"prod", web + "app"}, orderType}].openStreams.Load())
	})

	r.publish("while away")
	status, _ := r.ask(http.MethodHead, streamPath("app"), r.token(web+"app"), "")
	assert.Equal(t, http.StatusOK, status)
	r.open("app", "").gets("while away")
	r.open("app", "3").gets("2", "3")
	r.open("app", "0").gets("0")
	r.open("app", "999999").gets("0")
	assert.ErrorContains(t, <-r.open("app", "first").ended, "Last-Event-ID must be")
}

func TestEachOpenStreamGetsEveryEventUpToALimit(t *testing.T) {
	r := newRig(t)
	r.subscribe("app", "")
	r.publish("1")
	for range maxOpenStreams {
		r.open("app", "0").gets("1")
	}
	assert.ErrorContains(t, <-r.open("app", "0").ended, "8 open streams")
}

func TestNobodyReadsAnotherApplicationsSubscription(t *testing.T) {
	r := newRig(t)
	r.subscribe("app", "")
	r.subscribe("neighbour", "")
	r.subscribe("called", r.newReceiver(always(http.StatusOK)).url)
	for token, expected := range map[string]int{r.token(web + "neighbour"): 403, r.token(web + "stranger"): 403, r.token(provider): 403, "": 401} {
		status, answer := r.ask(http.MethodGet, streamPath("app"), token, "")
		assert.Equal(t, expected, status, answer)
	}
	assert.ErrorContains(t, <-r.open("called", "").ended, "delivered by callback")
	_, err := r.as(web+"stranger").DeadLetters(t.Context(), orderType)
	assert.ErrorContains(t, err, "has no subscription")
}

func TestLosingTheGrantEndsAnOpenStreamAndKeepsThePlace(t *testing.T) {
	for name, withdraw := range map[string]func(*pubsubv1.SubscriberSpec){
		"suspended": func(spec *pubsubv1.SubscriberSpec) { spec.Active = false },
		"expired":   func(spec *pubsubv1.SubscriberSpec) { spec.ExpiresAt = new(metav1.Now()) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.subscribe("app", "")
			r.subscribe("bystander", "")
			r.publish("1")
			stream, bystander := r.open("app", ""), r.open("bystander", "")
			stream.gets("1")
			bystander.gets("1")
			r.edit("app", withdraw)
			r.publish("2")
			stream.ends()
			bystander.gets("2")
			assert.ErrorContains(t, <-r.open("app", "").ended, "that is in force")
			r.edit("app", func(spec *pubsubv1.SubscriberSpec) { spec.Active, spec.ExpiresAt = true, nil })
			r.open("app", "1").gets("2")
		})
	}
}

func TestAStreamEndsWithItsTokenOrItsGrant(t *testing.T) {
	r := newRig(t)
	soon := time.Now().Add(3 * time.Second)
	r.subscribe("app", "")
	r.subscribe("expiring", "", func(spec *pubsubv1.SubscriberSpec) { spec.ExpiresAt = new(metav1.NewTime(soon)) })
	expiring := r.open("expiring", "")
	status, answer := r.ask(http.MethodGet, streamPath("app"), r.token(web+"app", jwt.MapClaims{"exp": soon.Unix()}), "")
	assert.Equal(t, http.StatusOK, status, answer)
	expiring.ends()
}

func TestARevokedApplicationNeitherPublishesNorReceives(t *testing.T) {
	r := newRig(t)
	receiver := r.newReceiver(always(http.StatusOK))
	r.subscribe("streamed", "")
	r.subscribe("called", receiver.url)
	r.publish("1")
	stream := r.open("streamed", "")
	stream.gets("1")
	r.settled("called")
	revoke := func(team, name string) {
		r.records.revocations.Items = append(r.records.revocations.Items, roverv1.Revocation{
			ObjectMeta: metav1.ObjectMeta{Namespace: "prod"}, Spec: roverv1.RevocationSpec{Team: team, Application: name},
		})
		r.apply()
	}
	revoke("shop--web", "streamed")
	revoke("shop--web", "called")
	r.publish("2")
	stream.ends()
	assert.ErrorContains(t, <-r.open("streamed", "").ended, "revoked")
	old := r.token(provider, jwt.MapClaims{"iat": time.Now().Unix() - 5})
	revoke("shop--orders", "checkout")
	status, _ := r.post(r.token(provider), eventapi.EventType, order("3", "{}"))
	assert.Equal(t, http.StatusUnauthorized, status)
	assert.Equal(t, []string{"1"}, receiver.took())

	for i := range r.records.revocations.Items {
		r.records.revocations.Items[i].Spec.Lifted = &roverv1.Order{At: metav1.NowMicro()}
	}
	r.apply()
	status, _ = r.post(old, eventapi.EventType, order("3", "{}"))
	assert.Equal(t, http.StatusUnauthorized, status, "a token from before the lift")
	r.publish("3")
	r.settled("called")
	assert.ElementsMatch(t, []string{"1", "2", "3"}, receiver.took())
}
