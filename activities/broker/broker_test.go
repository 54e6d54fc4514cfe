package broker

import (
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/jet"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

const eventType = "shop.order.placed.v1"

var (
	provider = object.Ref{Kind: "Rover", Namespace: "dev--shop--orders", Name: "orders"}
	consumer = object.Ref{Kind: "Rover", Namespace: "dev--shop--web", Name: "storefront"}
)

// lab has two brokers, each with a password and a JetStream domain of its own. East is a leaf node of main.
type lab struct {
	*testing.T
	*Activities
	kube client.Client
	js   map[string]jetstream.JetStream
}

func newLab(t *testing.T) *lab {
	l := &lab{T: t, kube: fake.NewClientBuilder().WithScheme(scheme.Scheme).Build(), js: map[string]jetstream.JetStream{}}
	l.Activities = &Activities{Store: store.New(l.kube, nil)}
	hub := &natsserver.Options{LeafNode: natsserver.LeafNodeOpts{Host: "127.0.0.1", Port: -1}}
	l.start("main", hub, nil)
	link := &url.URL{Scheme: "nats", User: url.UserPassword("windlass", "main"), Host: fmt.Sprint("127.0.0.1:", hub.LeafNode.Port)}
	l.start("east", &natsserver.Options{LeafNode: natsserver.LeafNodeOpts{Remotes: []*natsserver.RemoteLeafOpts{{URLs: []*url.URL{link}}}}}, nil)
	return l
}

func (l *lab) start(zone string, options *natsserver.Options, authority []byte) {
	options.ServerName, options.Host, options.Port, options.NoSigs, options.Username, options.Password = zone, "127.0.0.1", -1, true, "windlass", zone
	options.JetStream, options.JetStreamDomain, options.StoreDir = true, zone, l.TempDir()
	server, err := natsserver.NewServer(options)
	require.NoError(l, err)
	server.Start()
	l.Cleanup(func() { server.Shutdown(); server.WaitForShutdown() })
	require.True(l, server.ReadyForConnections(time.Minute))

	login, config := map[string][]byte{layout.UserKey: []byte("windlass"), layout.PasswordKey: []byte(zone), layout.AuthorityKey: authority}, api.EventConfigOf("dev", zone)
	l.create(&corev1.Secret{ObjectMeta: config.Derive(config.Namespace, layout.StoreSecret), Data: login})
	l.create(&pubsubv1.EventStore{ObjectMeta: config.Derive(config.Namespace, zone), Spec: pubsubv1.EventStoreSpec{
		Installation: "test", Environment: "dev", Zone: zone, Routed: true,
		Broker: pubsubv1.Broker{Zone: zone, URL: server.ClientURL(), Domain: zone, Replicas: 1, Retention: metav1.Duration{Duration: time.Minute}},
	}})
	l.js[zone], err = jet.Connect(server.ClientURL(), zone, login)
	require.NoError(l, err)
	l.Cleanup(l.js[zone].Conn().Close)
}

func (l *lab) create(o client.Object) { require.NoError(l, l.kube.Create(l.Context(), o)) }

func streamIn(zone string) layout.Stream {
	return layout.StreamOf("test", "dev", zone, eventType, "shop--orders")
}

func described(owner object.Ref, zone string) (metav1.ObjectMeta, pubsubv1.Stream) {
	metadata := owner.Derive(owner.Namespace, zone)
	metadata.Labels[common.ZoneLabel] = zone
	return metadata, pubsubv1.Stream{Name: string(streamIn(zone)), Environment: "dev", Zone: zone, EventType: eventType}
}

func (l *lab) expose(zone string, origin *pubsubv1.Stream) *pubsubv1.Publisher {
	record := &pubsubv1.Publisher{Spec: pubsubv1.PublisherSpec{Source: origin}}
	record.ObjectMeta, record.Spec.Stream = described(provider, zone)
	l.create(record)
	l.sync(provider, zone)
	return record
}

func (l *lab) subscribe(zone string) *pubsubv1.Subscriber {
	record := &pubsubv1.Subscriber{Spec: pubsubv1.SubscriberSpec{Active: true, SubscriptionID: layout.SubscriptionID("dev", eventType, "shop--web--storefront")}}
	record.ObjectMeta, record.Spec.Stream = described(consumer, zone)
	record.CreationTimestamp = metav1.NewTime(time.Now().Add(-time.Minute))
	l.create(record)
	l.sync(consumer, zone)
	return record
}

func taskOf(owner object.Ref, zone string) api.ZoneTask {
	return api.ZoneTask{Request: object.Request{Ref: owner}, Zone: zone}
}

// sync tries again as a workflow would, since the link between the brokers takes a moment.
func (l *lab) sync(owner object.Ref, zone string) {
	l.Helper()
	require.EventuallyWithT(l, func(c *assert.CollectT) { assert.NoError(c, l.SyncBroker(l.Context(), taskOf(owner, zone))) }, time.Minute, time.Millisecond)
}

func (l *lab) drifted(zone string) []object.Ref {
	owners, err := l.SweepBroker(l.Context(), object.Request{Ref: object.Ref{Kind: "Zone", Namespace: "dev", Name: zone}})
	require.NoError(l, err)
	return owners
}

func (l *lab) publish(subject, data string) {
	_, err := l.js["main"].Publish(l.Context(), subject, []byte(data))
	require.NoError(l, err)
}

func (l *lab) next(subscriber *pubsubv1.Subscriber) string {
	reader, err := l.js[subscriber.Spec.Stream.Zone].Consumer(l.Context(), subscriber.Spec.Stream.Name, subscriber.Spec.SubscriptionID)
	require.NoError(l, err)
	message, err := reader.Next(jetstream.FetchMaxWait(time.Minute))
	require.NoError(l, err)
	require.NoError(l, message.DoubleAck(l.Context()))
	return string(message.Data())
}

func (l *lab) stream(zone, name string) *jetstream.StreamInfo {
	stream, err := l.js[zone].Stream(l.Context(), name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return nil
	}
	require.NoError(l, err)
	return stream.CachedInfo()
}

func (l *lab) editStore(zone string, change func(*pubsubv1.EventStoreSpec)) {
	record := &pubsubv1.EventStore{}
	require.NoError(l, l.kube.Get(l.Context(), client.ObjectKey{Namespace: "dev--" + zone, Name: zone}, record))
	change(&record.Spec)
	require.NoError(l, l.kube.Update(l.Context(), record))
}

func TestEventsCrossToAnotherBrokerFromTheGrantOn(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	origin := l.expose("main", nil)
	l.publish(streamIn("main").Subject(), "before")
	replica := l.expose("east", &origin.Spec.Stream)
	near, far := l.subscribe("main"), l.subscribe("east")
	l.publish(streamIn("main").Subject(), "after")
	assert.Equal(t, "after", l.next(near))
	assert.Equal(t, "after", l.next(far))
	assert.Nil(t, l.stream("main", replica.Spec.Stream.Name), "the copy is in the other broker")
	assert.Empty(t, slices.Concat(l.drifted("main"), l.drifted("east")), "nothing is written twice")

	l.editStore("east", func(spec *pubsubv1.EventStoreSpec) {
		spec.Broker.Retention.Duration, spec.Broker.MaxBytes = time.Hour, 1<<20
	})
	assert.Equal(t, []object.Ref{provider}, l.drifted("east"))
	l.sync(provider, "east")
	assert.Equal(t, time.Hour, l.stream("east", replica.Spec.Stream.Name).Config.MaxAge)
	assert.Empty(t, l.drifted("east"))
	l.publish(streamIn("main").Subject(), "later")
	assert.Equal(t, "later", l.next(far))

	require.NoError(t, l.kube.Delete(t.Context(), replica))
	l.sync(provider, "east")
	assert.Nil(t, l.stream("east", replica.Spec.Stream.Name))
	assert.NotNil(t, l.stream("main", origin.Spec.Stream.Name))
}

func TestADeletedConsumerStartsOverAtItsGrant(t *testing.T) {
	t.Parallel()
	l, events := newLab(t), streamIn("main")
	l.expose("main", nil)
	l.publish(events.Subject(), "before the grant")
	subscriber := l.subscribe("main")
	l.publish(events.Subject(), "undelivered")
	for _, from := range []string{events.Ledger(), string(events)} {
		require.NoError(t, l.js["main"].DeleteConsumer(t.Context(), from, subscriber.Spec.SubscriptionID))
		l.sync(consumer, "main")
	}
	assert.Equal(t, "undelivered", l.next(subscriber))
	assert.Empty(t, l.drifted("main"))
}

func TestAReplacedStreamReusesNoNumberAndSkipsNoEvent(t *testing.T) {
	t.Parallel()
	l, events := newLab(t), streamIn("main")
	l.expose("east", &l.expose("main", nil).Spec.Stream)
	l.create(&eventv1.EventExposure{ObjectMeta: provider.Derive(provider.Namespace, eventType), Spec: eventv1.EventExposureSpec{Brokers: []string{"main", "east"}}})
	near, far := l.subscribe("main"), l.subscribe("east")
	l.publish(events.Subject(), "old")
	assert.Equal(t, "old", l.next(far))
	old := l.stream("main", string(events)).State.LastSeq
	assert.EqualValues(t, 1, old)

	for _, name := range []string{string(events), events.Ledger()} {
		require.NoError(t, l.js["main"].DeleteStream(t.Context(), name))
	}
	assert.Equal(t, []object.Ref{provider, consumer}, l.drifted("main"))
	require.ErrorContains(t, l.SyncBroker(t.Context(), taskOf(consumer, "main")), "the stream is missing")
	l.sync(provider, "main")
	l.publish(events.Subject(), "before the consumer is back")
	l.sync(consumer, "main")
	assert.Greater(t, l.stream("main", string(events)).State.FirstSeq, old)
	assert.Equal(t, "before the consumer is back", l.next(near))
	assert.Equal(t, "before the consumer is back", l.next(far))

	l.editStore("main", func(spec *pubsubv1.EventStoreSpec) { spec.Broker.MaxBytes = 1 << 20 })
	l.sync(provider, "main")
	assert.Empty(t, slices.Concat(l.drifted("main"), l.drifted("east")))
}

func TestNoCopyIsMadeOfAStreamThatCannotBeReached(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	origin := l.expose("main", nil)
	l.editStore("main", func(spec *pubsubv1.EventStoreSpec) { spec.Broker.Domain = "elsewhere" })
	replica := &pubsubv1.Publisher{Spec: pubsubv1.PublisherSpec{Source: &origin.Spec.Stream}}
	replica.ObjectMeta, replica.Spec.Stream = described(provider, "east")
	l.create(replica)
	require.ErrorContains(t, l.SyncBroker(t.Context(), taskOf(provider, "east")), `cannot be reached from this broker, in the JetStream domain "elsewhere"`)
	assert.Nil(t, l.stream("east", replica.Spec.Stream.Name))
	assert.Equal(t, []object.Ref{api.EventConfigOf("dev", "main")}, l.drifted("main"))
}

func TestOnlyWhatIsMarkedIsChangedOrRemoved(t *testing.T) {
	t.Parallel()
	l, events := newLab(t), streamIn("main")
	js, ctx := l.js["main"], t.Context()
	_, err := js.CreateStream(ctx, jetstream.StreamConfig{Name: "theirs"})
	require.NoError(t, err)
	l.expose("main", nil)
	subscriber := l.subscribe("main")
	id := subscriber.Spec.SubscriptionID

	require.NoError(t, js.DeleteConsumer(ctx, string(events), id))
	assert.Equal(t, []object.Ref{consumer}, l.drifted("main"))
	_, err = js.CreateConsumer(ctx, string(events), jetstream.ConsumerConfig{Durable: id})
	require.NoError(t, err)
	require.ErrorContains(t, l.SyncBroker(ctx, taskOf(consumer, "main")), "that Windlass did not make")

	l.publish(events.DeadLetter(id, "1"), "")
	l.publish(events.DeadLetter("another", "1"), "")
	require.NoError(t, l.kube.Delete(ctx, subscriber))
	l.sync(consumer, "main")
	ledger := l.stream("main", events.Ledger()).State
	assert.Zero(t, ledger.Consumers)
	assert.EqualValues(t, 1, ledger.Msgs, "only the subscription's own dead letters go")
	assert.Equal(t, 1, l.stream("main", string(events)).State.Consumers, "the unmarked one stays")

	l.editStore("main", func(spec *pubsubv1.EventStoreSpec) { spec.Closing = true })
	require.NoError(t, l.ClearBroker(ctx, taskOf(api.EventConfigOf("dev", "main"), "main")))
	l.sync(provider, "main")
	assert.Nil(t, l.stream("main", string(events)))
	assert.NotNil(t, l.stream("main", "theirs"))
}

func TestAPausedZoneIsNotWrittenButASuspensionHolds(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	origin, subscriber := l.expose("main", nil), l.subscribe("main")
	l.create(&adminv1.Zone{ObjectMeta: metav1.ObjectMeta{Namespace: "dev", Name: "main", Annotations: map[string]string{common.PausedAnnotation: "true"}}})
	require.NoError(t, l.kube.Delete(t.Context(), origin))
	require.ErrorContains(t, l.SyncBroker(t.Context(), taskOf(provider, "main")), "is paused")
	assert.NotNil(t, l.stream("main", origin.Spec.Stream.Name))

	subscriber.Labels[approval.CaseLabel], subscriber.Spec.Approval = "case", common.ObjectRef{Namespace: provider.Namespace, Name: "asked"}
	require.NoError(t, l.kube.Update(t.Context(), subscriber))
	l.create(&approvalv1.Approval{
		ObjectMeta: metav1.ObjectMeta{Namespace: provider.Namespace, Name: "asked", Labels: map[string]string{approval.CaseLabel: "case"}},
		Spec:       approvalv1.ApprovalSpec{State: approvalv1.StateSuspended},
	})
	l.drifted("main")
	require.NoError(t, l.kube.Get(t.Context(), client.ObjectKeyFromObject(subscriber), subscriber))
	assert.False(t, subscriber.Spec.Active)
}

func TestABrokerIsProvisionedOverTLSOnlyIfItIsTrusted(t *testing.T) {
	l := newLab(t)
	site := httptest.NewTLSServer(nil) // It has a certificate for loopback.
	site.Close()
	options := &natsserver.Options{TLSConfig: &tls.Config{Certificates: site.TLS.Certificates}, TLSTimeout: time.Minute.Seconds()}
	l.start("west", options, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}))
	l.expose("west", nil)
	_, err := l.js["west"].Stream(t.Context(), string(streamIn("west")))
	require.NoError(t, err)

	var login corev1.Secret
	require.NoError(t, l.kube.Get(t.Context(), client.ObjectKey{Namespace: "dev--west", Name: layout.StoreSecret}, &login))
	delete(login.Data, layout.AuthorityKey)
	require.NoError(t, l.kube.Update(t.Context(), &login))
	assert.ErrorContains(t, l.CheckBroker(t.Context(), taskOf(provider, "west")), "x509: ")
}
