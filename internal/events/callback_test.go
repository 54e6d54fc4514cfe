package events

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
)

func (r *rig) deadLetters(name string) []eventapi.DeadLetter {
	r.Helper()
	letters, err := r.as(web+name).DeadLetters(r.Context(), orderType)
	require.NoError(r, err)
	return letters
}

func (r *rig) replayAll(name string, expected int) {
	r.Helper()
	replayed, err := r.as(web+name).Replay(r.Context(), orderType)
	require.NoError(r, err)
	assert.Equal(r, expected, replayed)
	r.settled(name)
}

func TestASubscriberCanVerifyItsCallbacks(t *testing.T) {
	r := newRig(t)
	receiver := r.newReceiver(always(http.StatusOK))
	r.subscribe("app", receiver.url)
	r.subscribe("other", "")
	r.publish("1")
	r.settled("app")
	got := receiver.got(http.MethodPost)[0]
	for name, verifies := range map[string]bool{"app": true, "other": false} {
		secret, err := r.as(web+name).Secret(t.Context(), orderType)
		require.NoError(t, err)
		key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
		require.NoError(t, err)
		mac := hmac.New(sha256.New, key)
		fmt.Fprintf(mac, "%s.%s.%s", got.header.Get("webhook-id"), got.header.Get("webhook-timestamp"), got.body)
		assert.Equal(t, verifies, got.header.Get("webhook-signature") == "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)), name)
	}
	assert.NotEmpty(t, got.header.Get("webhook-id"))
}

func TestAFailedEventIsRetriedThenListedAndReplayed(t *testing.T) {
	r := newRig(t)
	statuses := map[string]int{"busy": 503, "refused": 400, "moved": 307, "fine": 200}
	receiver := r.newReceiver(func(got call) int { return statuses[got.id] })
	chooser := r.newReceiver(func(got call) int { return statuses[got.id] })
	r.subscribe("app", receiver.url)
	r.subscribe("chooser", chooser.url, func(spec *pubsubv1.SubscriberSpec) { spec.Delivery.RetryableStatusCodes = []int32{400} })
	r.publish("busy", "refused", "moved", "fine")
	for name, expected := range map[string][]string{
		"app":     {"1 3 the callback answered 503 Service Unavailable", "2 1 the callback answered 400 Bad Request", "3 1 the callback answered 307 Temporary Redirect"},
		"chooser": {"1 1 the callback answered 503 Service Unavailable", "2 3 the callback answered 400 Bad Request", "3 1 the callback answered 307 Temporary Redirect"},
	} {
		r.settled(name)
		var listed []string
		for _, letter := range r.deadLetters(name) {
			listed = append(listed, fmt.Sprint(letter.ID, letter.Attempts, " ", letter.Reason))
		}
		assert.ElementsMatch(t, expected, listed, name)
	}
	calls := receiver.got(http.MethodPost)
	require.Len(t, calls, 6, "a redirect was followed, or an attempt is missing")
	busy := slices.DeleteFunc(calls, func(got call) bool { return got.id != "busy" })
	assert.Greater(t, busy[2].at.Sub(busy[1].at), 30*time.Millisecond, "the second pause is twice the first")

	r.replayAll("app", 3)
	assert.Len(t, r.deadLetters("app"), 3, "what fails again is listed again")
	receiver.switchTo(always(http.StatusOK))
	_, err := r.as(web+"app").Replay(t.Context(), orderType, "2", "4")
	assert.ErrorContains(t, err, "no dead letter 4")
	_, err = r.as(web+"app").Replay(t.Context(), orderType, "*")
	assert.ErrorContains(t, err, "is not the id of a dead letter")
	_, err = r.as(web+"app").Replay(t.Context(), orderType, "2")
	require.NoError(t, err)
	r.settled("app")
	assert.Equal(t, []string{"fine", "refused"}, receiver.took())
	r.replayAll("app", 2)
	assert.ElementsMatch(t, []string{"fine", "refused", "busy", "moved"}, receiver.took())
	assert.Empty(t, r.deadLetters("app"))
	assert.Len(t, r.deadLetters("chooser"), 3)
}

func TestDeadLettersSpanPages(t *testing.T) {
	r := newRig(t)
	r.subscribe("app", r.newReceiver(always(http.StatusGone)).url)
	r.publish(numbered(2*pageLength + 5)...)
	r.settled("app")
	r.replayAll("app", 2*pageLength+5)
	assert.Len(t, r.deadLetters("app"), 2*pageLength+5)
}

func TestAnOpenCircuitOnlyProbesAndThenRedeliversAtTheRate(t *testing.T) {
	r := newRig(t)
	const events, perSecond = 50, 100
	down, getter, stubborn := r.newReceiver(always(502)), r.newReceiver(always(502)), r.newReceiver(always(502))
	r.subscribe("down", down.url, func(spec *pubsubv1.SubscriberSpec) { spec.Delivery.RedeliveriesPerSecond = perSecond })
	r.subscribe("getter", getter.url, func(spec *pubsubv1.SubscriberSpec) { spec.Delivery.EnforceGetHTTPRequestMethodForHealthCheck = true })
	r.subscribe("stubborn", stubborn.url, func(spec *pubsubv1.SubscriberSpec) { spec.Delivery.CircuitBreakerOptOut = true })
	r.publish(numbered(events)...)
	r.settled("stubborn")
	assert.Len(t, stubborn.got(http.MethodPost), 3*events)
	assert.Empty(t, stubborn.got(http.MethodHead))
	r.eventually(func(c *assert.CollectT) {
		assert.Greater(c, len(down.got(http.MethodHead)), 1)
		assert.NotEmpty(c, getter.got(http.MethodGet))
	})
	failed := len(down.got(http.MethodPost))
	assert.Less(t, failed, failuresToOpen+r.service.settings.concurrency+1)

	down.switchTo(func(got call) int { return map[string]int{http.MethodHead: 405, http.MethodPost: 200}[got.method] })
	r.settled("down")
	assert.ElementsMatch(t, numbered(events), down.took())
	probes, calls := down.got(http.MethodHead), down.got(http.MethodPost)
	assert.Greater(t, calls[len(calls)-1].at.Sub(probes[len(probes)-1].at), (events-2)*time.Second/perSecond)
}

func TestASubscriberThatNeverAnswersHoldsNobodyUp(t *testing.T) {
	r := newRig(t)
	var hanging atomic.Int32
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(io.Discard, request.Body)
		hanging.Add(1)
		defer hanging.Add(-1)
		select {
		case <-request.Context().Done():
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(silent.Close)
	lively := r.newReceiver(always(http.StatusOK))
	r.subscribe("silent", silent.URL)
	r.subscribe("lively", lively.url)
	r.publish(numbered(500)...)
	r.settled("lively")
	assert.ElementsMatch(t, numbered(500), lively.took())
	r.eventually(func(c *assert.CollectT) { assert.EqualValues(c, r.service.settings.concurrency, hanging.Load()) })

	// Suspending does not wait for the calls that are under way, and loses none of them.
	r.edit("silent", func(spec *pubsubv1.SubscriberSpec) { spec.Active = false })
	require.Eventually(t, func() bool { return hanging.Load() == 0 }, patience/2, tick)
	mended := r.newReceiver(always(http.StatusOK))
	r.edit("silent", func(spec *pubsubv1.SubscriberSpec) { spec.Active, spec.Delivery.Callback = true, mended.url })
	r.settled("silent")
	assert.ElementsMatch(t, numbered(500), mended.took())
}

func TestFewLargeEventsAreHeldAtOnce(t *testing.T) {
	r := newRig(t)
	const size = 500 << 10
	ids := numbered(heldPerCall * r.service.settings.concurrency)
	for _, name := range []string{"streamed", "called"} {
		r.subscribe(name, "")
	}
	for _, id := range ids {
		_, err := r.as(provider).Publish(t.Context(), []json.RawMessage{[]byte(order(id, `"`+strings.Repeat("x", size)+`"`))})
		require.NoError(t, err)
	}
	var calls, held atomic.Int64
	receiver := r.newReceiver(func(call) int {
		if calls.Add(1) == 1 {
			time.Sleep(200 * time.Millisecond) // No call is answered meanwhile, so the service takes all that it will.
			if consumer, err := r.js.Consumer(t.Context(), string(orderStream), subscriptionID(web+"called")); assert.NoError(t, err) {
				held.Store(int64(consumer.CachedInfo().NumAckPending))
			}
		}
		return http.StatusOK
	})
	r.edit("called", func(spec *pubsubv1.SubscriberSpec) {
		spec.Delivery = roverv1.EventDelivery{Type: roverv1.DeliveryCallback, Callback: receiver.url}
	})
	r.settled("called")
	assert.LessOrEqual(t, held.Load()*size, int64(2*fetchBytes))
	assert.ElementsMatch(t, ids, receiver.took())
	r.open("streamed", "").gets(ids...)
}

func TestAGrantsExpiryIsNoDeadlineForTheBroker(t *testing.T) {
	s, err := newSubscription(t.Context(), subscriptionKey{}, pubsubv1.SubscriberSpec{ExpiresAt: new(metav1.NewTime(time.Now().Add(time.Hour)))}, nil)
	require.NoError(t, err)
	defer s.end()
	_, set := s.serving.Deadline()
	assert.False(t, set, "it would replace the timeout of each request")
}

func TestReplicasShareTheWork(t *testing.T) {
	r := newRig(t)
	receiver := r.newReceiver(always(http.StatusOK))
	r.subscribe("app", receiver.url)
	second, secondURL := r.newReplica()
	second.apply(&r.records)
	r.publish(numbered(300)...)
	r.settled("app")
	assert.ElementsMatch(t, numbered(300), receiver.took())
	r.service.close()
	r.url = secondURL
	r.publish("late")
	r.settled("app")
	assert.Contains(t, receiver.took(), "late")
}

func TestACallbackThatTheZoneDoesNotAllowIsNotCalled(t *testing.T) {
	r := newRig(t)
	receiver := r.newReceiver(always(http.StatusOK))
	r.records.stores.Items[0].Spec.AllowedCallbacks = nil
	r.subscribe("app", receiver.url)
	r.publish("1")
	r.settled("app")
	assert.Empty(t, receiver.got(http.MethodPost))
	assert.Contains(t, r.deadLetters("app")[0].Reason, "allowedUpstreams")
}

func TestAHiddenFieldStaysHiddenOnEveryWayOut(t *testing.T) {
	r := newRig(t)
	r.publish("before the grant")
	whole, linked := r.newReceiver(always(http.StatusBadRequest)), r.newReceiver(always(http.StatusBadRequest))
	r.subscribe("whole", whole.url)
	r.subscribe("linked", linked.url, hiding("card"), func(spec *pubsubv1.SubscriberSpec) { spec.Delivery.Payload = roverv1.PayloadDataRef })
	r.subscribe("streamed", "", hiding("card"))
	r.publish("1")
	r.settled("whole")
	r.settled("linked")
	assert.Contains(t, string(r.deadLetters("whole")[0].Event), "4111")

	// A scope that is narrowed later covers what was stored before.
	r.edit("whole", hiding("card"))
	seen := []string{string(r.deadLetters("whole")[0].Event), r.open("streamed", "0").next()}
	whole.switchTo(always(http.StatusOK))
	r.replayAll("whole", 1)
	seen = append(seen, whole.got(http.MethodPost)[1].body)
	for _, event := range seen {
		assert.JSONEq(t, order("1", `{"total":5}`), event)
	}

	sent := linked.got(http.MethodPost)[0].body
	assert.JSONEq(t, sent, string(r.deadLetters("linked")[0].Event))
	assert.False(t, gjson.Get(sent, "data").Exists(), sent)
	link := strings.TrimPrefix(gjson.Get(sent, "dataref").Str, r.url)
	require.Equal(t, layout.SubscriptionsPath+"/"+orderType+"/events/2", link)
	status, data := r.ask(http.MethodGet, link, r.token(web+"linked"), "")
	assert.Equal(t, http.StatusOK, status)
	assert.JSONEq(t, `{"total":5}`, data)
	status, _ = r.ask(http.MethodGet, link, r.token(web+"stranger"), "")
	assert.Equal(t, http.StatusForbidden, status)
	status, _ = r.ask(http.MethodGet, strings.TrimSuffix(link, "2")+"1", r.token(web+"linked"), "")
	assert.Equal(t, http.StatusNotFound, status, "an event from before the grant")

	r.edit("linked", func(spec *pubsubv1.SubscriberSpec) {
		spec.AppliedScopes[0].Trigger.SelectionFilter = &roverv1.SelectionFilter{Attributes: map[string]string{"region": "eu"}}
	})
	status, _ = r.ask(http.MethodGet, link, r.token(web+"linked"), "")
	assert.Equal(t, http.StatusNotFound, status, "an event that the scope does not select")
	assert.Empty(t, r.deadLetters("linked"))
	r.replayAll("linked", 0)
}

func TestAnEventPastTheRetentionIsNotDelivered(t *testing.T) {
	r := newRig(t)
	receiver := r.newReceiver(always(http.StatusOK))
	r.subscribe("app", receiver.url, func(spec *pubsubv1.SubscriberSpec) { spec.Retention.Duration = time.Nanosecond })
	r.publish("1")
	r.settled("app")
	assert.Empty(t, receiver.took())
	status, _ := r.ask(http.MethodGet, layout.SubscriptionsPath+"/"+orderType+"/events/1", r.token(web+"app"), "")
	assert.Equal(t, http.StatusNotFound, status)
}

func TestAnEventThatExpiresBehindAnOpenCircuitIsNotDelivered(t *testing.T) {
	r := newRig(t)
	const retention = 3 * time.Second
	receiver := r.newReceiver(always(http.StatusBadGateway))
	r.subscribe("app", receiver.url, func(spec *pubsubv1.SubscriberSpec) { spec.Retention.Duration = retention })
	r.publish(numbered(2 * failuresToOpen)...)
	time.Sleep(retention)
	receiver.switchTo(always(http.StatusOK))
	r.settled("app")
	assert.NotEmpty(t, receiver.got(http.MethodHead))
	assert.Empty(t, receiver.took())
}
