package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	streamedType  = "shop.order.placed.v1"
	calledType    = "shop.order.paid.v1"
	publishedType = "shop.page.viewed.v1"
)

// countCallbacks returns a callback's URL, and the number of events that it has taken.
func (w *world) countCallbacks() (string, *atomic.Int32) {
	var count atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			count.Add(1)
		}
	}))
	w.Cleanup(receiver.Close)
	return receiver.URL, &count
}

// guardEvents shows that an application which publishes, streams and is called back is protected from
// its provider's deletion, and loses all three to a Revocation.
func (w *world) guardEvents() {
	leakyURL, leakyCalls := w.countCallbacks()
	witnessURL, witnessCalls := w.countCallbacks()
	provider, leaky, witness := fixture.Rover(w.orders, "checkout", w.zone.Name), fixture.Rover(w.web, "tracker", w.zone.Name), fixture.Rover(w.web, "witness", w.zone.Name)
	provider.Spec.Exposures = []roverv1.Exposure{fixture.EventExposure(streamedType, approvalv1.StrategyAuto), fixture.EventExposure(calledType, approvalv1.StrategyAuto)}
	leaky.Spec.Exposures = []roverv1.Exposure{fixture.EventExposure(publishedType, approvalv1.StrategyAuto)}
	leaky.Spec.Subscriptions = []roverv1.Subscription{fixture.EventSubscription(streamedType, ""), fixture.EventSubscription(calledType, leakyURL)}
	witness.Spec.Subscriptions = []roverv1.Subscription{fixture.EventSubscription(calledType, witnessURL)}
	config, specification := stack.EventConfig(w.name, w.zone.Name), fixture.EventSpecification(w.orders, streamedType, "type: object")
	w.create(config, specification, fixture.EventSpecification(w.orders, calledType, "type: object"), fixture.EventSpecification(w.web, publishedType, "type: object"),
		provider, leaky, witness)
	w.ready(provider, leaky, witness)

	w.edit(w.environment, func() { w.environment.Spec.DeletionProtection = adminv1.ProtectionRefuse })
	for _, o := range []client.Object{provider, specification, config} {
		assert.ErrorContains(w, kube.Delete(w.Context(), o, client.DryRunAll), "shop--web/tracker to "+streamedType, "%T", o)
	}
	w.edit(w.environment, func() { w.environment.Spec.DeletionProtection = adminv1.ProtectionNone })

	as := func(rover *roverv1.Rover) eventapi.Client {
		tokens := oauth2.StaticTokenSource(&oauth2.Token{AccessToken: w.token(rover)})
		return eventapi.Client{HTTP: oauth2.NewClient(w.Context(), tokens), URL: api.Listeners(w.zone).URL}
	}
	publish := func(from eventapi.Client, eventType, id string) error {
		_, err := from.Publish(w.Context(), []json.RawMessage{fmt.Appendf(nil, `{"specversion":"1.0","id":%q,"source":"/test","type":%q,"data":{}}`, id, eventType)})
		return err
	}
	asProvider, asLeaky := as(provider), as(leaky)
	var streamed atomic.Int32
	ended := make(chan error, 1)
	w.eventually(func(c *assert.CollectT) {
		_, err := asLeaky.DeadLetters(w.Context(), calledType)
		assert.NoError(c, err)
		assert.NoError(c, publish(asLeaky, publishedType, "before"))
		assert.NoError(c, publish(asProvider, streamedType, "before"))
		assert.NoError(c, publish(asProvider, calledType, "before"))
	})
	subscription := leaky.Status.EventSubscriptions[0].SubscriptionID
	go func() {
		ended <- asLeaky.Stream(w.Context(), streamedType, subscription, new(string), func(string) error { streamed.Add(1); return nil })
	}()
	counts := func() []int32 { return []int32{streamed.Load(), leakyCalls.Load(), witnessCalls.Load()} }
	w.eventually(func(c *assert.CollectT) { assert.Equal(c, []int32{1, 1, 1}, counts()) })
	require.Empty(w, ended, "the stream is open")

	w.succeeds("windlass", "revoke", leaky.Name, "-n", w.web, "--timeout", patience.String())
	w.eventually(func(c *assert.CollectT) { assert.NotEmpty(c, ended, "the stream has ended") })
	require.Error(w, publish(asLeaky, publishedType, "after"))
	asLeaky.URL = stack.URL("events")
	require.ErrorContains(w, publish(asLeaky, publishedType, "after"), "have been revoked", "the service does not rely on the gateway")
	require.NoError(w, publish(asProvider, calledType, "after"))
	w.eventually(func(c *assert.CollectT) { assert.EqualValues(c, 2, witnessCalls.Load()) })
	assert.Equal(w, []int32{1, 1, 2}, counts())

	w.succeeds("windlass", "revoke", leaky.Name, "-n", w.web, "--lift", "--keep-secret", "--timeout", patience.String())
	w.eventually(func(c *assert.CollectT) { assert.EqualValues(c, 2, leakyCalls.Load(), "what it missed has waited") })
}
