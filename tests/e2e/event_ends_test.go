package e2e

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	cloudevents "github.com/cloudevents/sdk-go/v2"
	cehttp "github.com/cloudevents/sdk-go/v2/protocol/http"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const orderPlaced = "shop.order.placed.v1"

// eventWorld has events switched on, and an application that publishes orders.
type eventWorld struct {
	*world
	checkout *roverv1.Rover
}

func newEventWorld(t *testing.T, scopes ...roverv1.EventScope) eventWorld {
	w := eventWorld{world: newWorld(t)}
	w.checkout = fixture.Rover(w.orders, "checkout", w.zone.Name)
	w.checkout.Spec.Exposures = []roverv1.Exposure{fixture.EventExposure(orderPlaced, approvalv1.StrategyAuto, scopes...)}
	w.create(stack.EventConfig(w.name, w.zone.Name), fixture.EventSpecification(w.orders, orderPlaced, `{"type": "object", "required": ["order"]}`), w.checkout)
	w.ready(w.checkout)
	return w
}

// subscriber describes a Rover of the web team. Without a callback, it subscribes to a stream.
func (w eventWorld) subscriber(name, callback string) *roverv1.Rover {
	rover := fixture.Rover(w.web, name, w.zone.Name)
	rover.Spec.Subscriptions = []roverv1.Subscription{fixture.EventSubscription(orderPlaced, callback)}
	return rover
}

// subscribe creates the Rovers, and waits until Kong and the event service know of them.
func (w eventWorld) subscribe(rovers ...*roverv1.Rover) {
	w.Helper()
	for _, rover := range rovers {
		w.create(rover)
	}
	for _, rover := range rovers {
		w.ready(rover)
		w.answers(http.StatusOK, layout.SubscriptionsPath+"/"+orderPlaced+"/dead-letters", w.token(rover))
	}
}

func (w eventWorld) decideOn(verb string, rover *roverv1.Rover) {
	w.Helper()
	w.succeeds("windlass", verb, api.ApprovalName(object.RefTo("Rover", rover), orderPlaced), "-n", w.orders, "--as", ann)
}

// as calls the gateway with an application's token.
func (w eventWorld) as(rover *roverv1.Rover) eventapi.Client {
	w.Helper()
	connections := &http.Transport{MaxIdleConnsPerHost: 32}
	w.Cleanup(connections.CloseIdleConnections)
	signed := &oauth2.Transport{Source: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: w.token(rover)}), Base: connections}
	return eventapi.Client{URL: api.Listeners(w.zone).URL, HTTP: &http.Client{Transport: signed}}
}

// publisher returns the SDK's client, at the address that the Rover's status gives.
func (w eventWorld) publisher() cloudevents.Client {
	w.Helper()
	sdk, err := cloudevents.NewClientHTTP(cloudevents.WithTarget(w.checkout.Status.EventExposures[0].URL), cehttp.WithClient(*w.as(w.checkout).HTTP))
	require.NoError(w, err)
	return sdk
}

func orderEvent(id string) cloudevents.Event {
	e := cloudevents.NewEvent()
	e.SetID(id)
	e.SetSource("/checkout")
	e.SetType(orderPlaced)
	_ = e.SetData(cloudevents.ApplicationJSON, map[string]string{"order": id, "customer": "Grace Hopper"}) // Strings always encode.
	return e
}

// inbox holds a subscriber's events, as the SDK reads them.
type inbox struct {
	mutex  sync.Mutex
	events map[string]cloudevents.Event
	// status is what its callback answers. At zero, a call hangs until that changes.
	status atomic.Int64
	calls  atomic.Int64
}

func newInbox() *inbox { return &inbox{events: map[string]cloudevents.Event{}} }

func (b *inbox) put(e cloudevents.Event) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.events[e.ID()] = e
}

func (b *inbox) get(id string) cloudevents.Event {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.events[id]
}

func (b *inbox) ids() []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.Sorted(maps.Keys(b.events))
}

// callback serves a new inbox, and returns its URL.
func (w eventWorld) callback(status int64) (*inbox, string) {
	b := newInbox()
	b.status.Store(status)
	server := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
		b.calls.Add(1)
		e, err := cloudevents.NewEventFromHTTPRequest(r)
		for b.status.Load() == 0 {
			if process.Sleep(w.Context(), tick); w.Context().Err() != nil || r.Context().Err() != nil {
				panic(http.ErrAbortHandler)
			}
		}
		status := int(b.status.Load())
		if err != nil {
			status = http.StatusBadRequest
		} else if status == http.StatusOK {
			b.put(*e)
		}
		answer.WriteHeader(status)
	}))
	w.Cleanup(server.Close)
	return b, server.URL
}

// read opens a Rover's stream once, and fills the inbox until that ends.
func (b *inbox) read(ctx context.Context, with eventapi.Client, of *roverv1.Rover, lastID *string) error {
	return with.Stream(ctx, orderPlaced, of.Status.EventSubscriptions[0].SubscriptionID, lastID, func(text string) error {
		var e cloudevents.Event
		err := json.Unmarshal([]byte(text), &e)
		if err == nil {
			b.put(e)
		}
		return err
	})
}

// receives waits until an inbox has exactly the events with these sorted ids.
func (w eventWorld) receives(name string, b *inbox, ids ...string) {
	w.Helper()
	w.eventually(func(c *assert.CollectT) {
		got := b.ids()
		assert.Condition(c, func() bool { return slices.Equal(ids, got) }, "%s has %d of %d events, from %q on", name, len(got), len(ids), got[:min(len(got), 5)])
	})
}
