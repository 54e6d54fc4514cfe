package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/jet"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// witness looks at a world's Kong, Keycloak, broker and Approvals. The only records that it reads are
// those that the event service goes by.
type witness struct {
	*world
	js         jetstream.JetStream
	adminToken string
	renewAt    time.Time
}

func newWitness(w *world) *witness {
	js, err := jet.Connect(stack.NATSURL(), "", nil, nats.MaxReconnects(-1))
	require.NoError(w, err)
	w.Cleanup(js.Conn().Close)
	return &witness{world: w, js: js}
}

// observe returns each thing that a plan tells of, as its type and name, with how it is set up.
func (w *witness) observe(c *assert.CollectT) map[string]string {
	things := map[string]string{}
	signsIn := w.observeKeycloak(c, things)
	w.observeKong(c, things, signsIn)
	w.observeBroker(c, things, signsIn)
	var approvals approvalv1.ApprovalList
	require.NoError(c, kube.List(w.Context(), &approvals, client.MatchingLabels{common.EnvironmentLabel: w.name}))
	for _, a := range approvals.Items {
		if !a.Spec.Withdrawn && a.Spec.Requested.State == approvalv1.StatePending {
			things["approval "+a.Namespace+"/"+a.Name] = fmt.Sprint(a.Spec.Requested.Terms, a.Spec.Strategy)
		}
	}
	return things
}

// observeKeycloak returns the clients that can get a token.
func (w *witness) observeKeycloak(c *assert.CollectT, things map[string]string) map[string]bool {
	// The token is kept, as each login hashes the password.
	if time.Now().After(w.renewAt) {
		token, err := fixture.Token(w.Context(), stack.KeycloakURL()+"/realms/master/protocol/openid-connect/token", url.Values{
			"grant_type": {"password"}, "client_id": {"admin-cli"}, "username": {stack.KeycloakUser}, "password": {stack.KeycloakPassword},
		})
		require.NoError(c, err)
		w.adminToken, w.renewAt = token, time.Now().Add(30*time.Second)
	}
	clients, err := fixture.Decode[[]struct {
		ClientID, Secret string
		Enabled          bool
	}](fixture.Send(w.Context(), http.MethodGet, stack.KeycloakURL()+"/admin/realms/"+w.name+"/clients?search=true&clientId=--", w.adminToken, ""))
	require.NoError(c, err)
	enabled := map[string]bool{}
	for _, held := range clients {
		things["client "+held.ClientID], enabled[held.ClientID] = fmt.Sprint(held.Secret, held.Enabled), held.Enabled
	}
	return enabled
}

func (w *witness) observeKong(c *assert.CollectT, things map[string]string, signsIn map[string]bool) {
	type entity struct {
		ID, Name, Path, Username, Group string
		Service, Consumer               struct{ ID string }
		Config                          json.RawMessage
	}
	inKong := func(kind string) []entity {
		address := w.zone.Spec.Gateway.Admin.URL + "/" + kind + "?size=1000&tags=windlass-zone:default:" + w.name + ":main"
		page, err := fixture.Decode[struct{ Data []entity }](fixture.Send(w.Context(), http.MethodGet, address, "", ""))
		require.NoError(c, err)
		slices.SortFunc(page.Data, func(a, b entity) int { return cmp.Compare(a.ID, b.ID) })
		return page.Data
	}
	services, consumers, plugins := map[string]entity{}, map[string]string{}, map[string]string{}
	for _, e := range inKong("services") {
		services[e.Name] = e
	}
	for _, e := range inKong("consumers") {
		consumers[e.ID] = e.Username[strings.LastIndex(e.Username, ":")+1:]
	}
	for _, e := range inKong("plugins") {
		plugins[e.Service.ID+e.Consumer.ID] += string(e.Config)
	}
	// paths holds base paths by the names of their routes, which end in the path with dashes for slashes.
	paths := map[string]string{}
	for _, e := range inKong("routes") {
		service := services[e.Name]
		if paths[e.Name] = service.Path; !strings.Contains(e.Name, "events~") {
			paths[e.Name] = strings.ReplaceAll(e.Name[strings.LastIndex(e.Name, "--")+1:], "-", "/")
		}
		things["route "+paths[e.Name]] = service.Path + plugins[service.ID]
	}
	for _, e := range inKong("acls") {
		// A membership outlasts its route for as long as the subscriber is paused, and opens nothing.
		if path, holder := paths[e.Group], consumers[e.Consumer.ID]; path != "" {
			things["grant "+path+" "+holder] = plugins[services[e.Group].ID+e.Consumer.ID]
			if signsIn[holder] {
				things["access "+path+" "+holder] = ""
			}
		}
	}
}

func (w *witness) observeBroker(c *assert.CollectT, things map[string]string, signsIn map[string]bool) {
	var (
		publishers  pubsubv1.PublisherList
		subscribers pubsubv1.SubscriberList
	)
	here := client.MatchingLabels{common.EnvironmentLabel: w.name}
	require.NoError(c, cmp.Or(kube.List(w.Context(), &publishers, here), kube.List(w.Context(), &subscribers, here)))
	streams := w.js.ListStreams(w.Context())
	for info := range streams.Info() {
		if name := info.Config.Name; strings.HasPrefix(name, "windlass_"+w.name+"_") && !strings.HasSuffix(name, layout.Stream("").Ledger()) {
			open := slices.ContainsFunc(publishers.Items, func(p pubsubv1.Publisher) bool { return p.Spec.Stream.Name == name && p.Spec.Active })
			things["eventStream "+info.Config.Metadata["windlass.dev/event-type"]] = fmt.Sprint(name, open)
		}
	}
	require.NoError(c, streams.Err())
	for _, subscriber := range subscribers.Items {
		spec := subscriber.Spec
		if _, err := w.js.Consumer(w.Context(), spec.Stream.Name, spec.SubscriptionID); spec.Active && err == nil {
			name := spec.Stream.EventType + " " + spec.SubscriberID
			if things["eventSubscription "+name] = fmt.Sprint(spec.AppliedScopes); signsIn[spec.SubscriberID] {
				things["access "+name] = ""
			}
		}
	}
}
