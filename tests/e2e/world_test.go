package e2e

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	patience = 2 * time.Minute
	// Polling faster takes the cores from what the tests wait for.
	tick = 250 * time.Millisecond

	// Ann and Bob are in the provider's team, Cleo in the consumer's.
	ann, bob, cleo = "ann@example.com", "bob@example.com", "cleo@example.com"
	ordersPath     = "/shop/orders/v1"
)

// world is one test's environment, with a Zone and two Teams.
type world struct {
	*testing.T
	name        string
	environment *adminv1.Environment
	zone        *adminv1.Zone
	// The namespaces of the teams.
	orders, web string
}

// sketchWorld creates only the namespace and Keycloak's password.
func sketchWorld(t *testing.T) *world {
	name := "e" + strings.ToLower(rand.Text()[:8])
	namespace, password, environment := stack.Environment(name)
	w := &world{T: t, name: name, environment: environment}
	w.orders, w.web, w.zone = w.namespace("orders"), w.namespace("web"), w.newZone("main")
	w.create(namespace, password)
	t.Cleanup(func() {
		if t.Failed() {
			state, _ := stack.Command(context.Background(), "kubectl", "get", "environments,zones,teams,apispecs,rovers,approvals", "-A", "-l", common.EnvironmentLabel+"="+name).CombinedOutput()
			t.Logf("%s", state)
		}
		if !t.Failed() || !*keep {
			w.dismantle()
		}
	})
	return w
}

// dismantle shows in every test that deleting finishes, and keeps later sweeps short.
func (w *world) dismantle() {
	ctx := context.Background()
	require.NoError(w, client.IgnoreNotFound(kube.Delete(ctx, w.environment)))
	w.eventually(func(c *assert.CollectT) {
		assert.True(c, apierrors.IsNotFound(kube.Get(ctx, client.ObjectKeyFromObject(w.environment), w.environment)), "the Environment is still there: %v", w.environment.Status)
	})
}

func newWorld(t *testing.T, adjust ...func(*world)) *world {
	w := sketchWorld(t)
	for _, change := range adjust {
		change(w)
	}
	w.create(w.environment, w.zone)
	w.addTeams()
	w.ready(w.zone)
	return w
}

func (w *world) addTeams() {
	orders, web := fixture.Team(w.name, "orders", ann, bob), fixture.Team(w.name, "web", cleo)
	w.create(fixture.Group(w.name), orders, web)
	w.ready(orders, web)
}

func (w *world) namespace(team string) string { return names.Join(w.name, fixture.GroupName, team) }

// newZone returns a Zone on the stack's Kong, under a prefix of its own.
func (w *world) newZone(name string) *adminv1.Zone {
	zone, err := stack.Zone(w.name, name)
	require.NoError(w, err)
	zone.Spec.Gateway.Presets[0].URLs[0].BasePath = "/" + w.name + "-" + name
	return zone
}

func (w *world) create(objects ...client.Object) {
	w.Helper()
	for _, o := range objects {
		require.NoError(w, kube.Create(w.Context(), o))
	}
}

func (w *world) edit(o client.Object, change func()) {
	w.Helper()
	require.NoError(w, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		w.reload(o)
		change()
		return kube.Update(w.Context(), o)
	}))
}

func (w *world) reload(o client.Object) {
	w.Helper()
	require.NoError(w, kube.Get(w.Context(), client.ObjectKeyFromObject(o), o))
}

func (w *world) remove(objects ...client.Object) {
	w.Helper()
	for _, o := range objects {
		require.NoError(w, client.IgnoreNotFound(kube.Delete(w.Context(), o)))
	}
}

func (w *world) gone(objects ...client.Object) {
	w.Helper()
	for _, o := range objects {
		w.eventually(func(c *assert.CollectT) {
			assert.True(c, apierrors.IsNotFound(kube.Get(w.Context(), client.ObjectKeyFromObject(o), o)), "%s %s is still there", scheme.Kind(o), o.GetName())
		})
	}
}

func (w *world) eventually(check func(*assert.CollectT)) {
	w.Helper()
	require.EventuallyWithT(w, check, patience, tick)
}

func (w *world) ready(objects ...object.Reconciled) {
	w.Helper()
	for _, o := range objects {
		w.eventually(func(c *assert.CollectT) { assert.NoError(c, devstack.CheckReady(w.Context(), kube, o)) })
	}
}

// reports waits until o's Ready condition, for its current generation, has a reason and says something.
func (w *world) reports(o object.Reconciled, reason common.Reason, saying string) {
	w.Helper()
	w.eventually(func(c *assert.CollectT) {
		require.NoError(c, kube.Get(w.Context(), client.ObjectKeyFromObject(o), o))
		ready := meta.FindStatusCondition(o.CommonStatus().Conditions, common.Ready)
		require.NotNil(c, ready)
		assert.Equal(c, o.GetGeneration(), ready.ObservedGeneration)
		assert.Equal(c, string(reason), ready.Reason, ready.Message)
		assert.Contains(c, ready.Message, saying)
	})
}

// provider describes the orders team's API and the Rover that exposes it.
func (w *world) provider(strategy approvalv1.Strategy) (*roverv1.ApiSpecification, *roverv1.Rover) {
	rover := fixture.Rover(w.orders, "orders", w.zone.Name)
	rover.Spec.Exposures = []roverv1.Exposure{fixture.Exposure(ordersPath, stack.URL("echo")+"/orders", strategy)}
	return fixture.Specification(w.orders, ordersPath, "read", "write"), rover
}

// consumer describes a Rover of the web team that subscribes to that API.
func (w *world) consumer(name string, scopes ...string) *roverv1.Rover {
	rover := fixture.Rover(w.web, name, w.zone.Name)
	rover.Spec.Subscriptions = []roverv1.Subscription{fixture.Subscription(ordersPath, scopes...)}
	return rover
}

// pair creates a provider and a consumer, and waits until the consumer has access or has asked for it.
func (w *world) pair(strategy approvalv1.Strategy, scopes ...string) (provider, consumer *roverv1.Rover) {
	w.Helper()
	specification, provider := w.provider(strategy)
	consumer = w.consumer("storefront", scopes...)
	w.create(specification, provider, consumer)
	if strategy == approvalv1.StrategyAuto {
		w.ready(consumer)
	} else {
		w.reports(consumer, common.ReasonApprovalPending, "windlass approve")
	}
	w.ready(provider)
	return provider, consumer
}

func (w *world) credentials(rover *roverv1.Rover) *corev1.Secret {
	w.Helper()
	secret := &corev1.Secret{}
	secret.Namespace, secret.Name = rover.Namespace, names.Credentials(rover.Name)
	w.reload(secret)
	return secret
}

func requestToken(ctx context.Context, credentials *corev1.Secret) (string, error) {
	return fixture.Token(ctx, string(credentials.Data[api.TokenURLKey]), url.Values{
		"grant_type": {"client_credentials"}, "client_id": {string(credentials.Data[api.ClientIDKey])}, "client_secret": {string(credentials.Data[api.ClientSecretKey])},
	})
}

func (w *world) token(rover *roverv1.Rover) string {
	w.Helper()
	token, err := requestToken(w.Context(), w.credentials(rover))
	require.NoError(w, err)
	return token
}

func (w *world) call(path, token string) fixture.Response {
	w.Helper()
	response, err := fixture.Send(w.Context(), http.MethodGet, api.Listeners(w.zone).URL+path, token, "")
	assert.NoError(w, err)
	return response
}

// answers waits until a call gets a status. A real Kong takes seconds to follow its Admin API.
func (w *world) answers(status int, path, token string) {
	w.Helper()
	w.eventually(func(c *assert.CollectT) { assert.Equal(c, status, w.call(path, token).Status, path) })
}

// upstreamSees waits until a call reaches the upstream and passes a check.
func (w *world) upstreamSees(path, token string, check func(*assert.CollectT, devstack.Echo)) {
	w.Helper()
	w.eventually(func(c *assert.CollectT) {
		seen, err := fixture.Decode[devstack.Echo](w.call(path, token), nil)
		require.NoError(c, err)
		check(c, seen)
	})
}

func (w *world) hasScopes(token, scopes string) {
	w.Helper()
	w.upstreamSees(ordersPath, token, func(c *assert.CollectT, seen devstack.Echo) { assert.Equal(c, scopes, seen.Headers["x-scopes"]) })
}

func (w *world) inKong(kind string) []fixture.KongEntity {
	w.Helper()
	entities, err := fixture.KongList(w.Context(), w.zone.Spec.Gateway.Admin.URL, kind, w.name, w.zone.Name)
	assert.NoError(w, err)
	return entities
}

func (w *world) kongCounts() map[string]int {
	counts := map[string]int{}
	for _, kind := range []string{"services", "routes", "plugins", "consumers", "jwts", "acls"} {
		if count := len(w.inKong(kind)); count > 0 {
			counts[kind] = count
		}
	}
	return counts
}

func (w *world) kongAdmin(method, path, body string) {
	w.Helper()
	response, err := fixture.Send(w.Context(), method, w.zone.Spec.Gateway.Admin.URL+path, "", body)
	require.NoError(w, err)
	require.Less(w, response.Status, 300, "%s", response.Body)
}

type keycloakClient struct{ ID, ClientID string }

// clients returns the realm's clients, but not Keycloak's own.
func (w *world) clients() []keycloakClient {
	w.Helper()
	clients, err := fixture.Decode[[]keycloakClient](stack.KeycloakAdmin(w.Context(), http.MethodGet, "/"+w.name+"/clients?search=true&clientId=--", ""))
	assert.NoError(w, err)
	return clients
}

// shell runs a program with input, and returns its output and exit code.
func (w *world) shell(input, program string, args ...string) (string, int) {
	w.Helper()
	command := stack.Command(w.Context(), program, args...)
	command.Stdin = strings.NewReader(input)
	output, err := command.CombinedOutput()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		return string(output), exit.ExitCode()
	}
	require.NoError(w, err)
	return string(output), 0
}

func (w *world) succeeds(program string, args ...string) string {
	w.Helper()
	output, code := w.shell("", program, args...)
	require.Zero(w, code, output)
	return output
}

func (w *world) refuses(saying, program string, args ...string) {
	w.Helper()
	output, code := w.shell("", program, args...)
	assert.Equal(w, 1, code, output)
	assert.Contains(w, output, saying)
}

func approvalOf(consumer *roverv1.Rover) string {
	return names.Join(names.ClientID(consumer.Namespace, consumer.Name), names.API(ordersPath))
}

// decision returns the arguments with which a user decides on a consumer's Approval.
func (w *world) decision(verb, user string, consumer *roverv1.Rover, more ...string) []string {
	return append([]string{verb, approvalOf(consumer), "-n", w.orders, "--as", user}, more...)
}

func (w *world) decide(verb, user string, consumer *roverv1.Rover, more ...string) string {
	w.Helper()
	return w.succeeds("windlass", w.decision(verb, user, consumer, more...)...)
}
