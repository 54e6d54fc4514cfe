package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/jet"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	shipped      = "shop.order.shipped.v1"
	eventRecords = "eventtypes,eventexposures,eventsubscriptions,eventstores,publishers,subscribers"
)

// eventMesh is a world in which main, east and west have streams of their own, and edge uses main's.
// The type is exposed in main, whose mesh leaves out west.
type eventMesh struct {
	*world
	zones   map[string]*world
	configs map[string]*eventv1.EventConfig
	kong    *privateKong
	js      jetstream.JetStream

	specification *roverv1.EventSpecification
	// near is in main, and alone of another team than the provider. far is in east, proxied in edge, and outsider in west.
	provider, near, far, proxied, outsider *roverv1.Rover

	mutex sync.Mutex
	// calledBack holds each Rover's orders, by its name. Delivery is at least once, so these are sets.
	calledBack map[string]map[string]bool
}

func newEventMesh(t *testing.T) *eventMesh {
	m := &eventMesh{kong: newPrivateKong(t), zones: map[string]*world{}, configs: map[string]*eventv1.EventConfig{}, calledBack: map[string]map[string]bool{}}
	m.world = newWorld(t, m.kong.serving(true, 0))
	m.zones["main"] = m.world
	for _, name := range []string{"east", "edge", "west"} {
		m.zones[name] = m.addZone(name, m.kong.serving(true, 0))
	}
	for name, zone := range m.zones {
		m.ready(zone.zone)
		m.configs[name] = stack.EventConfig(m.name, name)
	}
	m.configs["main"].Spec.Mesh = &eventv1.Mesh{ZoneNames: []string{"east", "edge"}}
	m.configs["edge"].Spec.Local, m.configs["edge"].Spec.Proxy = nil, &eventv1.ProxyBroker{TargetZone: eventv1.ZoneRef{Name: "main"}}

	var err error
	m.js, err = jet.Connect(stack.NATSURL(), "", nil)
	require.NoError(t, err)
	t.Cleanup(m.js.Conn().Close)
	callbacks := httptest.NewServer(http.HandlerFunc(m.takeCallback))
	t.Cleanup(callbacks.Close)

	subscribing := func(namespace, name, zone, callback string, scopes ...string) *roverv1.Rover {
		rover := fixture.Rover(namespace, name, zone)
		rover.Spec.Subscriptions = []roverv1.Subscription{fixture.EventSubscription(shipped, callback, scopes...)}
		return rover
	}
	m.specification, m.provider = fixture.EventSpecification(m.orders, shipped, ""), fixture.Rover(m.orders, "orders", "main")
	m.near = subscribing(m.web, "near", "main", callbacks.URL+"/near")
	m.far = subscribing(m.orders, "far", "east", callbacks.URL+"/far", "everything")
	m.proxied = subscribing(m.orders, "proxied", "edge", "")
	m.outsider = subscribing(m.orders, "outsider", "west", callbacks.URL+"/outsider")
	return m
}

func (m *eventMesh) takeCallback(_ http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	name := strings.TrimPrefix(r.URL.Path, "/")
	if m.calledBack[name] == nil {
		m.calledBack[name] = map[string]bool{}
	}
	m.calledBack[name][orderIn(body)] = true
}

// orderIn returns what an event shows: "<order>", or "<order> for <customer>".
func orderIn(event []byte) string {
	var read struct {
		Data struct{ Order, Customer string }
	}
	if json.Unmarshal(event, &read) != nil || read.Data.Order == "" {
		return string(event)
	}
	return strings.TrimSuffix(read.Data.Order+" for "+read.Data.Customer, " for ")
}

func (m *eventMesh) applyProvider() {
	m.Helper()
	output, code := m.shell(meshFiles, "windlass", "apply", "-f", "-", "-n", m.orders, "--as", ann, "--wait=false")
	require.Zero(m, code, output)
}

func (m *eventMesh) decideOnNear(verb string) {
	m.Helper()
	m.succeeds("windlass", verb, api.ApprovalName(object.RefTo("Rover", m.near), shipped), "-n", m.orders, "--as", ann)
}

func (m *eventMesh) subscriberOf(rover *roverv1.Rover) *pubsubv1.Subscriber {
	m.Helper()
	subscriber := &pubsubv1.Subscriber{ObjectMeta: metav1.ObjectMeta{Namespace: rover.Namespace, Name: names.Join(rover.Name, shipped)}}
	m.reload(subscriber)
	return subscriber
}

// clientOf calls the gateway of a Rover's own zone.
func (m *eventMesh) clientOf(rover *roverv1.Rover) eventapi.Client {
	m.Helper()
	tokens := oauth2.StaticTokenSource(&oauth2.Token{AccessToken: m.token(rover)})
	return eventapi.Client{HTTP: oauth2.NewClient(m.Context(), tokens), URL: api.Listeners(m.zones[rover.Spec.Zone].zone).URL}
}

// publish tries until the event service has seen the records. The id keeps the event from being stored twice.
func (m *eventMesh) publish(order string) {
	m.Helper()
	client := m.clientOf(m.provider)
	event := fmt.Appendf(nil, `{"specversion":"1.0","id":%q,"source":"/test","type":%q,"data":{"order":%[1]q,"customer":"ann"}}`, order, shipped)
	m.eventually(func(c *assert.CollectT) {
		_, err := client.Publish(m.Context(), []json.RawMessage{event})
		assert.NoError(c, err)
	})
}

// hasHad waits until a Rover has been called back with these orders, and no others.
func (m *eventMesh) hasHad(rover *roverv1.Rover, orders ...string) {
	m.Helper()
	m.eventually(func(c *assert.CollectT) {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		assert.ElementsMatch(c, orders, slices.Collect(maps.Keys(m.calledBack[rover.Name])))
	})
}

// firstStreamed opens a Rover's stream of server-sent events, and returns the first order.
func (m *eventMesh) firstStreamed(rover *roverv1.Rover) (order string) {
	m.Helper()
	client, status, enough := m.clientOf(rover), rover.Status.EventSubscriptions[0], errors.New("enough")
	assert.Equal(m, client.URL+layout.StreamPath+"/"+shipped+"/"+status.SubscriptionID, status.URL)
	ctx, cancel := context.WithTimeout(m.Context(), patience)
	defer cancel()
	m.eventually(func(c *assert.CollectT) {
		assert.ErrorIs(c, client.Stream(ctx, shipped, status.SubscriptionID, new(string), func(event string) error {
			order = orderIn([]byte(event))
			return enough
		}), enough)
	})
	return order
}

// isShutOut waits until the event service knows no subscription of a Rover's.
func (m *eventMesh) isShutOut(rover *roverv1.Rover) {
	m.Helper()
	client := m.clientOf(rover)
	m.eventually(func(c *assert.CollectT) {
		_, err := client.DeadLetters(m.Context(), shipped)
		assert.ErrorContains(c, err, "has no subscription")
	})
}

// holds waits until these zones, and no others, have a stream and its ledger, each with so many subscriptions.
func (m *eventMesh) holds(subscriptions map[string]int) {
	m.Helper()
	ledger, want := layout.Stream("").Ledger(), map[string]int{}
	for zone, count := range subscriptions {
		want[zone], want[zone+ledger] = count, count
	}
	m.eventually(func(c *assert.CollectT) {
		held, streams := map[string]int{}, m.js.StreamNames(m.Context())
		for name := range streams.Name() {
			if rest, ours := strings.CutPrefix(name, "windlass_"+m.name+"_"); ours {
				zone, _, _ := strings.Cut(rest, "_")
				if strings.HasSuffix(name, ledger) {
					zone += ledger
				}
				held[zone] = m.durablesOf(c, name)
			}
		}
		assert.NoError(c, streams.Err())
		assert.Equal(c, want, held)
	})
}

// durablesOf leaves out the consumers of open streams and of copies, which come and go.
func (m *eventMesh) durablesOf(c *assert.CollectT, name string) (count int) {
	stream, err := m.js.Stream(m.Context(), name)
	require.NoError(c, err)
	consumers := stream.ListConsumers(m.Context())
	for consumer := range consumers.Info() {
		if consumer.Config.Metadata["windlass.dev/owner"] != "" {
			count++
		}
	}
	assert.NoError(c, consumers.Err())
	return count
}

// watchBroker returns a function that tells which requests have changed the world's streams or consumers since.
func (m *eventMesh) watchBroker() func() []string {
	requests, err := m.js.Conn().SubscribeSync("$JS.EVENT.ADVISORY.API")
	require.NoError(m, err)
	require.NoError(m, m.js.Conn().Flush())
	return func() (writes []string) {
		// The broker reports in order, so this request ends the list.
		last := "last-of-" + m.name
		require.Error(m, m.js.DeleteStream(m.Context(), last))
		for {
			message, err := requests.NextMsg(patience)
			require.NoError(m, err)
			var request struct{ Subject string }
			require.NoError(m, json.Unmarshal(message.Data, &request))
			switch subject := request.Subject; {
			case strings.HasSuffix(subject, last):
				require.NoError(m, requests.Unsubscribe())
				return writes
			case strings.Contains(subject, m.name) && brokerWrite.MatchString(subject) && !strings.Contains(subject, ".tail_"):
				writes = append(writes, subject)
			}
		}
	}
}

var brokerWrite = regexp.MustCompile(`\.(CREATE|UPDATE|DELETE|PURGE)\.`)
