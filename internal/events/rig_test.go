package events

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/jet"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
)

const (
	patience = time.Minute
	tick     = 5 * time.Millisecond

	orderType   = "shop.order.v1"
	orderStream = layout.Stream("orders")
	issuer      = "https://login.example.com/realms/prod"
	// The provider is an application of one team, and the others are of another.
	provider = "shop--orders--checkout"
	web      = "shop--web--"
)

var realmKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

// rig is the service on a real broker. Its records come from the test, and not from Kubernetes.
type rig struct {
	*testing.T
	service *service
	url     string
	broker  *natsserver.Server
	js      jetstream.JetStream
	records records
	// tls, if set, is demanded by the next broker that starts.
	tls *tls.Config
}

// journal is what the services of all tests have logged.
type journal struct {
	mutex sync.Mutex
	text  strings.Builder
}

var logged journal

func init() { slog.SetDefault(slog.New(slog.NewTextHandler(&logged, nil))) }

func (j *journal) Write(line []byte) (int, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.text.Write(line)
}

func (j *journal) String() string {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.text.String()
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{T: t}
	r.startBroker(t.TempDir(), natsserver.RANDOM_PORT)
	var err error
	r.js, err = jet.Connect(r.broker.ClientURL(), "", nil, nats.ReconnectWait(tick), nats.MaxReconnects(-1))
	require.NoError(t, err)
	t.Cleanup(r.js.Conn().Close)
	for _, config := range []jetstream.StreamConfig{jet.Stream(orderStream), jet.Ledger(orderStream)} {
		_, err = r.js.CreateStream(t.Context(), config)
		require.NoError(t, err)
	}
	r.service, r.url = r.newReplica()

	key, err := realmKey()
	require.NoError(t, err)
	public, err := x509.MarshalPKIXPublicKey(&key.PublicKey)
	require.NoError(t, err)
	at := metav1.ObjectMeta{Namespace: "prod--main"}
	r.records.secrets.Items = []corev1.Secret{{ObjectMeta: at, Data: map[string][]byte{layout.SigningKey: []byte(rand.Text())}}}
	r.records.stores.Items = []pubsubv1.EventStore{{ObjectMeta: at, Spec: pubsubv1.EventStoreSpec{
		Environment: "prod", Zone: "main", Broker: pubsubv1.Broker{URL: r.broker.ClientURL()}, GatewayURL: r.url, AllowedCallbacks: []string{"127.0.0.1"},
		IssuerURL: issuer, Keys: []identityv1.SigningKey{{Algorithm: "RS256", PublicKey: string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public}))}},
	}}}
	r.records.publishers.Items = []pubsubv1.Publisher{{Spec: pubsubv1.PublisherSpec{
		Stream: pubsubv1.Stream{Name: string(orderStream), Environment: "prod", EventType: orderType}, EventStore: common.ObjectRef{Namespace: at.Namespace},
		Active: true, PublisherID: provider,
	}}}
	r.apply()
	return r
}

func (r *rig) startBroker(dir string, port int) {
	broker, err := natsserver.NewServer(&natsserver.Options{Host: "127.0.0.1", Port: port, JetStream: true, StoreDir: dir, NoSigs: true, TLSConfig: r.tls, TLSTimeout: patience.Seconds()})
	require.NoError(r, err)
	broker.Start()
	r.Cleanup(func() { broker.Shutdown(); broker.WaitForShutdown() })
	require.True(r, broker.ReadyForConnections(patience))
	r.broker = broker
}

// stopBroker returns the function that starts it again.
func (r *rig) stopBroker() (start func()) {
	dir, port := strings.TrimSuffix(r.broker.StoreDir(), "/jetstream"), r.broker.Addr().(*net.TCPAddr).Port
	r.broker.Shutdown()
	r.broker.WaitForShutdown()
	return func() { r.startBroker(dir, port) }
}

func (r *rig) newReplica() (*service, string) {
	s := newService(context.Background(), settings{timeout: patience, attempts: 3, backoff: 20 * time.Millisecond, concurrency: 4})
	server := httptest.NewServer(s.routes())
	r.Cleanup(func() {
		s.apply(&records{})
		s.close()
		server.Close()
	})
	return s, server.URL
}

// apply hands a copy over, as a cache would.
func (r *rig) apply() {
	r.service.apply(&records{
		*r.records.stores.DeepCopy(), *r.records.secrets.DeepCopy(), *r.records.publishers.DeepCopy(), *r.records.subscribers.DeepCopy(), *r.records.revocations.DeepCopy(),
	})
}

func subscriptionID(clientID string) string {
	return layout.SubscriptionID("prod", orderType, clientID)
}

// subscribe does what the worker does for a grant. Without a callback, it is for a stream.
func (r *rig) subscribe(name, callback string, adjust ...func(*pubsubv1.SubscriberSpec)) {
	publisher := r.records.publishers.Items[0].Spec
	spec := pubsubv1.SubscriberSpec{
		SubscriptionID: subscriptionID(web + name), SubscriberID: web + name, EventStore: publisher.EventStore, Stream: publisher.Stream,
		Active: true, Delivery: roverv1.EventDelivery{Type: roverv1.DeliveryCallback, Callback: callback},
	}
	if callback == "" {
		spec.Delivery.Type = roverv1.DeliveryServerSentEvent
	}
	for _, change := range adjust {
		change(&spec)
	}
	_, err := r.js.CreateConsumer(r.Context(), string(orderStream), jet.Consumer(spec.SubscriptionID, r.stored()+1))
	require.NoError(r, err)
	_, err = r.js.CreateConsumer(r.Context(), orderStream.Ledger(), jet.Replays(orderStream, spec.SubscriptionID))
	require.NoError(r, err)
	r.records.subscribers.Items = append(r.records.subscribers.Items, pubsubv1.Subscriber{Spec: spec})
	r.apply()
}

func (r *rig) edit(name string, change func(*pubsubv1.SubscriberSpec)) {
	for i, subscriber := range r.records.subscribers.Items {
		if subscriber.Spec.SubscriberID == web+name {
			change(&r.records.subscribers.Items[i].Spec)
		}
	}
	r.apply()
}

func hiding(paths ...string) func(*pubsubv1.SubscriberSpec) {
	return func(spec *pubsubv1.SubscriberSpec) {
		spec.AppliedScopes = []roverv1.EventScope{{Trigger: roverv1.EventTrigger{ResponseFilter: &roverv1.ResponseFilter{Mode: roverv1.FilterExclude, Paths: paths}}}}
	}
}

func (r *rig) stored() uint64 {
	stream, err := r.js.Stream(r.Context(), string(orderStream))
	require.NoError(r, err)
	return stream.CachedInfo().State.LastSeq
}

// settled waits until the broker has nothing more for a callback.
func (r *rig) settled(name string) {
	r.Helper()
	r.eventually(func(c *assert.CollectT) {
		id := subscriptionID(web + name)
		for name, subject := range map[string]string{string(orderStream): orderStream.Subject(), orderStream.Ledger(): orderStream.Replay(id, "*")} {
			stream, err := r.js.Stream(r.Context(), name)
			require.NoError(c, err)
			consumer, err := stream.Consumer(r.Context(), id)
			require.NoError(c, err)
			// A consumer's count of pending messages lags behind the stream.
			last, err := stream.GetLastMsgForSubject(r.Context(), subject)
			if require.NoError(c, ignoreMissing(err)); err == nil {
				assert.GreaterOrEqual(c, consumer.CachedInfo().Delivered.Stream, last.Sequence)
			}
			assert.Zero(c, consumer.CachedInfo().NumAckPending)
		}
	})
}

func (r *rig) eventually(check func(*assert.CollectT)) {
	r.Helper()
	require.EventuallyWithT(r, check, patience, tick)
}

func (r *rig) token(clientID string, changes ...jwt.MapClaims) string {
	said := jwt.MapClaims{"iss": issuer, "windlass_consumer": "prod:main:" + clientID, "iat": time.Now().Unix(), "exp": time.Now().Add(time.Hour).Unix()}
	for _, change := range changes {
		maps.Copy(said, change)
	}
	key, _ := realmKey()
	token, err := jwt.NewWithClaims(jwt.SigningMethodRS256, said).SignedString(key)
	require.NoError(r, err)
	return token
}

func (r *rig) as(clientID string) eventapi.Client {
	return eventapi.Client{URL: r.url, HTTP: oauth2.NewClient(r.Context(), oauth2.StaticTokenSource(&oauth2.Token{AccessToken: r.token(clientID)}))}
}

// ask makes a request, with headers as names and values in turn.
func (r *rig) ask(method, path, token, body string, headers ...string) (status int, answer string) {
	request, err := http.NewRequestWithContext(r.Context(), method, r.url+path, strings.NewReader(body))
	require.NoError(r, err)
	request.Header.Set("Authorization", "Bearer "+token)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Add(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(r, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(r, err)
	return response.StatusCode, string(data)
}

func order(id, data string) string {
	return fmt.Sprintf(`{"specversion":"1.0","id":%q,"source":"/checkout","type":%q,"data":%s}`, id, orderType, data)
}

// publish stores an event with a card number for each id.
func (r *rig) publish(ids ...string) {
	r.Helper()
	var events []json.RawMessage
	for _, id := range ids {
		events = append(events, json.RawMessage(order(id, `{"total":5,"card":"4111"}`)))
	}
	_, err := r.as(provider).Publish(r.Context(), events)
	require.NoError(r, err)
}

func numbered(count int) (ids []string) {
	for i := range count {
		ids = append(ids, fmt.Sprint(i))
	}
	return ids
}

// call is a request that a receiver got.
type call struct {
	method, id, body string
	header           http.Header
	at               time.Time
	status           int
}

// receiver is a subscriber's server.
type receiver struct {
	url   string
	mutex sync.Mutex
	calls []call
	// answer picks each call's status.
	answer func(call) int
}

func always(status int) func(call) int { return func(call) int { return status } }

func (r *rig) newReceiver(answer func(call) int) *receiver {
	c := &receiver{answer: answer}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		got := call{method: request.Method, id: gjson.GetBytes(body, "id").Str, body: string(body), header: request.Header, at: time.Now()}
		c.mutex.Lock()
		got.status = c.answer(got)
		c.calls = append(c.calls, got)
		c.mutex.Unlock()
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(got.status)
	}))
	r.Cleanup(server.Close)
	c.url = server.URL
	return c
}

func (c *receiver) switchTo(answer func(call) int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.answer = answer
}

func (c *receiver) got(method string) []call {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(c.calls), func(got call) bool { return got.method != method })
}

// took returns the ids of the events that were answered with a success.
func (c *receiver) took() (ids []string) {
	for _, got := range c.got(http.MethodPost) {
		if got.status < http.StatusMultipleChoices {
			ids = append(ids, got.id)
		}
	}
	return ids
}
