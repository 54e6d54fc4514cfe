package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	cloudevents "github.com/cloudevents/sdk-go/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const deliveryPage = "event-delivery.md"

// The example runs as it is written, in the stack's own environment.
func TestTheEventExample(t *testing.T) {
	t.Parallel()
	w := &world{T: t}
	page := w.runbook(deliveryPage)

	output := page.run("Try it")
	assert.Contains(t, output, "Events stored: 2 of 2")
	assert.Contains(t, output, `"data":{"order":"A-2","total":250}`)
	assert.NotContains(t, output, "A-1")
	assert.Contains(t, page.run("Publishing"), "201")
	assert.Contains(t, page.run("Signatures"), "whsec_")
	w.eventually(func(c *assert.CollectT) {
		metrics, err := stack.Metrics(t.Context(), stack.MetricsURL("events"))
		require.NoError(c, err)
		assert.Contains(c, metrics, `windlass_event_deliveries_total{environment="dev",outcome="delivered",subscriber="shop--web--ticker",type="`+orderPlaced+`"} 3`)
	})
	w.succeeds("sh", "-c", `windlass delete -f "$WINDLASS_EXAMPLES/events"`)
}

// The steps share their subscribers, and so run one after another.
func TestEventDelivery(t *testing.T) {
	t.Parallel()
	w := newEventWorld(t, roverv1.EventScope{
		Name: "default", Trigger: roverv1.EventTrigger{ResponseFilter: &roverv1.ResponseFilter{Mode: roverv1.FilterExclude, Paths: []string{"customer"}}},
	})
	ticks, tickerURL := w.callback(http.StatusUnprocessableEntity)
	links, linkedURL := w.callback(http.StatusOK)
	ticker, linked, dashboard := w.subscriber("ticker", tickerURL), w.subscriber("linked", linkedURL), w.subscriber("dashboard", "")
	linked.Namespace = w.orders // A suspension covers the whole of the other team.
	linked.Spec.Subscriptions[0].Event.Delivery.Payload = roverv1.PayloadDataRef
	w.subscribe(ticker, linked, dashboard)
	sdk := w.publisher()
	publish := func(id string) {
		result := sdk.Send(t.Context(), orderEvent(id))
		require.True(t, cloudevents.IsACK(result), "%v", result)
	}

	t.Log("refusals name their cause, at the gateway and around it")
	for _, address := range []string{api.Listeners(w.zone).URL, stack.URL("events")} {
		w.checkRefusals(address, ticker, dashboard)
	}

	t.Log("what the scope removes is not behind a link, in a dead letter or in its replay")
	const visible = `{"order": "1"}`
	publish("1")
	w.receives("the subscriber to links", links, "1")
	assert.Empty(t, links.get("1").Data())
	data, err := fixture.Decode[json.RawMessage](fixture.Send(t.Context(), http.MethodGet, fmt.Sprint(links.get("1").Extensions()["dataref"]), w.token(linked), ""))
	require.NoError(t, err)
	assert.JSONEq(t, visible, string(data))
	asTicker := w.as(ticker)
	w.eventually(func(c *assert.CollectT) {
		letters, err := asTicker.DeadLetters(t.Context(), orderPlaced)
		require.NoError(c, err)
		require.Len(c, letters, 1)
		var e cloudevents.Event
		require.NoError(c, json.Unmarshal(letters[0].Event, &e))
		assert.JSONEq(c, visible, string(e.Data()))
	})
	ticks.status.Store(http.StatusOK)
	output := w.runbook(deliveryPage, "dev--shop--web", w.web).run("Dead letters")
	assert.Regexp(t, `(?s)the callback answered 422.*queued for delivery: 1`, output)
	w.receives("the ticker", ticks, "1")
	assert.JSONEq(t, visible, string(ticks.get("1").Data()))

	t.Log("a suspension ends an open stream and the callbacks, and keeps their events")
	streamed, reader, lastID, ended := newInbox(), w.as(dashboard), "", make(chan error, 1)
	open := func() { ended <- streamed.read(t.Context(), reader, dashboard, &lastID) }
	go open()
	w.receives("the stream", streamed, "1")
	w.decideOn("suspend", dashboard)
	select {
	case err := <-ended:
		require.ErrorIs(t, err, eventapi.ErrStreamEnded)
	case <-time.After(patience):
		require.Fail(t, "the stream is still open")
	}
	for _, suspended := range []*roverv1.Rover{ticker, dashboard} {
		w.answers(http.StatusForbidden, layout.SubscriptionsPath+"/"+orderPlaced+"/events/1", w.token(suspended))
	}
	publish("2")
	w.receives("the subscriber that is not suspended", links, "1", "2")
	require.ErrorContains(t, streamed.read(t.Context(), reader, dashboard, &lastID), "no subscription")
	assert.Equal(t, []string{"1"}, ticks.ids())

	w.decideOn("resume", dashboard)
	w.answers(http.StatusOK, layout.SubscriptionsPath+"/"+orderPlaced+"/events/1", w.token(dashboard))
	go open()
	w.receives("the resumed stream", streamed, "1", "2")
	w.receives("the resumed ticker", ticks, "1", "2")
}

// checkRefusals makes requests that must all fail. other is a subscriber, and streaming is one with a stream.
func (w eventWorld) checkRefusals(address string, other, streaming *roverv1.Rover) {
	owner, stranger := w.token(w.checkout), w.token(other)
	event := func(eventType, data string) string {
		return fmt.Sprintf(`{"specversion": "1.0", "id": "refused", "source": "/checkout", "type": %q, "data": %s}`, eventType, data)
	}
	valid, stream := event(orderPlaced, `{"order": "1"}`), layout.StreamPath+"/"+orderPlaced+"/"+streaming.Status.EventSubscriptions[0].SubscriptionID
	for _, refused := range []struct {
		method, path, token, body string
		status                    int
		saying                    string
	}{
		{http.MethodPost, layout.PublishPath, "", valid, http.StatusUnauthorized, "Unauthorized"},
		{http.MethodPost, layout.PublishPath, stranger, valid, http.StatusForbidden, "may not publish " + orderPlaced},
		{http.MethodPost, layout.PublishPath, owner, event("shop.order.lost.v1", "{}"), http.StatusNotFound, "exposes the event type"},
		{http.MethodPost, layout.PublishPath, owner, event(orderPlaced, "{}"), http.StatusBadRequest, "missing property 'order'"},
		{http.MethodPost, layout.PublishPath, owner, `{"specversion": "1.0"}`, http.StatusBadRequest, "the attribute id is missing"},
		{http.MethodPost, layout.PublishPath, owner, event(orderPlaced, `"`+strings.Repeat("x", eventapi.MaxEventBytes)+`"`), http.StatusRequestEntityTooLarge, "larger than the limit"},
		{http.MethodGet, stream, "", "", http.StatusUnauthorized, "Unauthorized"},
		{http.MethodGet, stream, stranger, "", http.StatusForbidden, "not the subscription of"},
		{http.MethodGet, stream, owner, "", http.StatusForbidden, "has no subscription"},
	} {
		ctx, cancel := context.WithTimeout(w.Context(), patience)
		response, err := fixture.Send(ctx, refused.method, address+refused.path, refused.token, refused.body)
		cancel()
		require.NoError(w, err)
		assert.Equal(w, refused.status, response.Status, "%s: %s", address, response.Body)
		assert.Contains(w, string(response.Body), refused.saying, address)
	}
}
