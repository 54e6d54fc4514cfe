package e2e

import (
	"bufio"
	"context"
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const stagingPrefix = "/next"

// TestMovingIn follows docs/move-in.md while callers keep calling.
func TestMovingIn(t *testing.T) {
	t.Parallel()
	kong := newPrivateKong(t)
	var w *world
	t.Cleanup(func() { _, _ = stack.KeycloakAdmin(context.Background(), http.MethodDelete, "/"+w.name, "") })
	w = sketchWorld(t)
	kong.serving(false, 0)(w)
	old := oldPlane{w, kong}
	old.makeRealm()
	old.makeRoutes()
	kubeconfig, before := old.makeCluster(), old.realmState()
	administrator := old.appointAdministrator()
	book := w.runbook("move-in.md", "--source-context old", "--source-kubeconfig "+kubeconfig, "--context old", "--kubeconfig "+kubeconfig,
		"https://next.example.com", kong.proxy.URL+stagingPrefix, "10.0.0.0/8", "127.0.0.0/8", "https://kong.example.com", kong.admin.URL,
		"nats://nats.example.com:4222", stack.NATSURL()+" --event-service "+stack.URL("events"), "--write", "--write --timeout 2m --as "+administrator, "apply -f", "apply --timeout 2m -f")
	again := []string{"import", "--from", "controlplane", "-f", filepath.Join(book.dir, "dump"), "--timeout", "2m", "--write", "--as", administrator}
	storefront := fixture.Rover(w.web, "storefront", "main")
	early := old.tokenOf(oldStorefront)
	stopCalling := old.keepCalling()

	plan := book.run("Plan")
	assert.Regexp(t, `create +Approval +\S+ +shop--ads--banner--shop-orders-v1 +Suspended, expires on 2090-03-01`, plan)
	assert.Equal(t, plan, book.run("Dump"), "a cluster and its dump give one plan")
	assert.Error(t, kube.Get(t.Context(), client.ObjectKeyFromObject(w.environment), w.environment), "a plan writes nothing")

	t.Log("without being told to, Windlass leaves the realm alone, and takes no traffic")
	output := w.succeeds("windlass", append(again, "--staging", "main="+kong.proxy.URL+stagingPrefix, "--allow-upstream", "127.0.0.0/8",
		"--broker", "main="+stack.NATSURL(), "--event-service", stack.URL("events"), "--grace", "1s", "--wait=false")...)
	w.succeeds("kubectl", "patch", "environment", w.name, "-n", w.name, "--type=merge", "-p", `{"spec":{"deletionProtection":"None"}}`)
	w.reports(w.zone, common.ReasonPreconditionNotMet, "takeOver.realm")
	assert.Equal(t, before, old.realmState())
	w.refuses("not ready for the traffic", "windlass", append(again, "--traffic", "new")...)

	t.Log("the import")
	output += book.run("Import")
	assert.NotContains(t, plan+output, "hush")
	assert.NotContains(t, plan+output, stack.KeycloakPassword)
	old.leadsTo(stagingPrefix, "/orders")
	assert.Equal(t, http.StatusOK, old.sendTo(ordersPath, early).Status, "an older token works on the old route")
	assert.Equal(t, http.StatusUnauthorized, old.sendTo(stagingPrefix+ordersPath, early).Status)
	assert.Equal(t, http.StatusForbidden, old.sendTo(stagingPrefix+ordersPath, old.tokenOf(oldBanner)).Status)
	assert.Equal(t, "hush-storefront", string(w.credentials(storefront).Data[credentials.CurrentKey]))
	assert.Equal(t, before[oldStorefront].(map[string]any)["id"], old.realmClients()[oldStorefront]["id"])
	old.checkGrants()
	old.delivers(stagingPrefix, "staged")
	assert.Equal(t, http.StatusForbidden, old.sendTo(stagingPrefix+old.streamPath(oldBanner), old.tokenOf(oldBanner)).Status, "a suspension of events carries over")

	repeated := w.succeeds("windlass", append(again, "--take-over", "--wait=false")...)
	assert.NotRegexp(t, `(?m)^(create|update)|(created|updated)$`, repeated)

	t.Log("the switch")
	book.run("Switch")
	old.leadsTo("", "/orders")
	w.reload(w.zone)
	w.hasScopes(old.tokenOf(oldStorefront), "read")
	w.answers(http.StatusForbidden, ordersPath, old.tokenOf(oldScraper))
	w.answers(http.StatusForbidden, ordersPath, old.tokenOf(oldKiosk))

	assert.Contains(t, string(old.sendTo(old.streamPath(oldStorefront), old.tokenOf(oldStorefront)).Body), `"/old/`, "a stream stays with Horizon until its route is deleted")
	w.kongAdmin(http.MethodDelete, "/routes/"+oldStreamRoute, "")
	old.delivers("", "switched")

	t.Log("drafts from Kong")
	old.route("invoices", "/invoices", "/invoices", "billing", "till")
	old.consumerInGroup("till", "billing")
	book.run("From Kong")
	w.answers(http.StatusOK, "/invoices/v1", w.token(fixture.Rover(w.namespace("billing"), "till", "main")))

	t.Log("deleting a Rover hands its client back")
	scraper := fixture.Rover(w.web, "scraper", "main")
	w.remove(scraper)
	w.gone(scraper)
	assert.Equal(t, before[oldScraper], old.realmState()[oldScraper])

	t.Log("the way back")
	book.run("Go back")
	old.leadsTo("", "/old")
	w.gone(scraper)
	w.ready(w.zone)
	book.run("Hand back")
	w.reports(w.zone, common.ReasonPreconditionNotMet, "did not make")
	w.eventually(func(c *assert.CollectT) { assert.Equal(c, before, old.realmState()) })

	t.Log("a client with another secret is not taken over")
	w.succeeds("windlass", append(again, "--wait=false")...)
	secret := w.credentials(scraper)
	w.edit(secret, func() { secret.Data[credentials.CurrentKey] = []byte("another") })
	w.succeeds("windlass", append(again, "--take-over", "--wait=false")...)
	old.leadsTo(stagingPrefix, "/orders")
	w.reports(scraper, common.ReasonPreconditionNotMet, "would change its secret")

	t.Log("deleting everything leaves what Windlass did not make")
	w.dismantle()
	assert.Equal(t, before, old.realmState())
	assert.Greater(t, stopCalling(), 5)
}

// appointAdministrator returns a user with the rights that the page asks for, and no others.
func (o oldPlane) appointAdministrator() string {
	user := "mover-" + o.name
	o.create(&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: user}, Rules: []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"namespaces", "secrets"}, Verbs: []string{"get", "create", "update"}},
	}})
	for _, role := range []string{"windlass-admin", user} {
		o.create(&rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: user + "-" + role},
			RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role}, Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user}},
		})
	}
	return user
}

func (o oldPlane) tokenOf(clientID string) string {
	token, err := o.signIn(o.Context(), clientID, secretOf(clientID))
	require.NoError(o, err, clientID)
	return token
}

func (o oldPlane) sendTo(path, token string) fixture.Response {
	ctx, cancel := context.WithTimeout(o.Context(), patience)
	defer cancel()
	response, err := fixture.Send(ctx, http.MethodGet, o.kong.proxy.URL+path, token, "")
	assert.NoError(o, err)
	return response
}

// streamPath is where a subscriber fetched its server-sent events before the move.
func (o oldPlane) streamPath(clientID string) string {
	return fmt.Sprintf("%s/%s/%x", layout.StreamPath, oldEventType, sha1.Sum([]byte(names.Join(o.name, oldEventType, clientID))))
}

// delivers publishes an event under a prefix of the gateway, and reads it from the storefront's stream.
func (o oldPlane) delivers(prefix, id string) {
	o.Helper()
	gateway, event := o.kong.proxy.URL+prefix, fmt.Sprintf(`{"specversion": "1.0", "id": %q, "source": "/orders", "type": %q, "data": {}}`, id, oldEventType)
	o.eventually(func(c *assert.CollectT) {
		response, err := fixture.Send(o.Context(), http.MethodPost, gateway+layout.PublishPath, o.tokenOf(oldOrders), event)
		require.NoError(c, err)
		require.Less(c, response.Status, 300, "%s", response.Body)
		require.NotContains(c, string(response.Body), "/old")
	})
	o.eventually(func(c *assert.CollectT) {
		ctx, cancel := context.WithTimeout(o.Context(), patience/4)
		defer cancel()
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, gateway+o.streamPath(oldStorefront), nil)
		require.NoError(c, err)
		request.Header.Set("Authorization", "Bearer "+o.tokenOf(oldStorefront))
		response, err := http.DefaultClient.Do(request)
		require.NoError(c, err)
		defer response.Body.Close()
		var read string
		for lines := bufio.NewScanner(response.Body); !strings.Contains(read, id) && lines.Scan(); {
			read += lines.Text()
		}
		assert.Contains(c, read, id, response.Status)
	})
}

// leadsTo waits until the storefront's calls under a prefix reach a path of the upstream, which tells whose route they took.
func (o oldPlane) leadsTo(prefix, path string) {
	o.Helper()
	o.eventually(func(c *assert.CollectT) {
		seen, err := fixture.Decode[devstack.Echo](o.sendTo(prefix+ordersPath, o.tokenOf(oldStorefront)), nil)
		require.NoError(c, err)
		assert.Equal(c, path, seen.Path)
	})
}

func (o oldPlane) checkGrants() {
	grant := func(clientID string) *approvalv1.Approval {
		a := &approvalv1.Approval{ObjectMeta: metav1.ObjectMeta{Namespace: o.orders, Name: names.Join(clientID, names.API(ordersPath))}}
		o.reload(a)
		return a
	}
	for clientID, want := range map[string]struct {
		state    approvalv1.State
		deciders []string
	}{
		oldStorefront: {approvalv1.StateGranted, []string{ann}}, oldKiosk: {approvalv1.StateExpired, []string{ann}},
		oldScraper: {approvalv1.StateRejected, []string{ann}}, oldBanner: {approvalv1.StateSuspended, []string{ann, bob}},
	} {
		o.eventually(func(c *assert.CollectT) { assert.Equal(c, want.state, grant(clientID).Spec.State, clientID) })
		a, deciders := grant(clientID), []string(nil)
		assert.Equal(o, "controlplane", a.Annotations[adminv1.CarriedOverAnnotation])
		for _, accepted := range a.Spec.Decisions {
			decision := &approvalv1.Decision{ObjectMeta: metav1.ObjectMeta{Namespace: a.Namespace, Name: accepted.Name}}
			o.reload(decision)
			assert.Equal(o, accepted.By, decision.Spec.By)
			assert.Equal(o, 2025, decision.Spec.At.UTC().Year())
			deciders = append(deciders, accepted.By)
		}
		assert.Equal(o, want.deciders, deciders, "nobody has approved again")
	}
	granted := grant(oldStorefront)
	assert.Equal(o, "2090-03-01T09:00:00Z", credentials.FormatTime(granted.Spec.ExpiresAt.Time))
	assert.Equal(o, approvalv1.StatePending, granted.Spec.Requested.State, "the request for more scopes still waits")
	assert.Regexp(o, oldBanner+`\S+ +Suspended \(imported\)`, o.succeeds("windlass", "approvals", "--all", "-n", o.orders, "--as", ann))

	// A team can import no grant, and take over no client.
	granted.ObjectMeta = metav1.ObjectMeta{Namespace: o.orders, Name: "mine", Annotations: granted.Annotations}
	granted.SetGroupVersionKind(approvalv1.GroupVersion.WithKind("Approval"))
	manifest, err := json.Marshal(granted)
	require.NoError(o, err)
	output, _ := o.shell(string(manifest), "kubectl", "create", "-f", "-", "--as", ann)
	assert.Contains(o, strings.ToLower(output), "forbidden")
	o.refuses("forbidden", "kubectl", "patch", "zone", "main", "-n", o.name, "--as", cleo, "--type=merge", "-p", `{"spec":{"identityProvider":{"takeOver":{"clients":["x"]}}}}`)
}
