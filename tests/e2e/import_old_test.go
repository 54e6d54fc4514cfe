package e2e

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// The clients of the Control Plane in internal/importer/testdata. Each one's secret is hush-<application>.
const (
	oldStorefront, oldKiosk, oldScraper = "shop--web--storefront", "shop--web--kiosk", "shop--web--scraper"
	oldBanner, oldOrders                = "shop--ads--banner", "shop--orders--orders"

	oldEventType = "shop.orders.placed.v1"
	// oldStreamRoute is the route of that type's server-sent events.
	oldStreamRoute = "sse--shop-orders-placed-v1"
)

var oldClients = []string{oldStorefront, oldKiosk, oldScraper, oldBanner, oldOrders}

// oldPlane is what Telekom's Control Plane leaves in Keycloak, Kong and its cluster. None of its programs run.
type oldPlane struct {
	*world
	kong *privateKong
}

func (o oldPlane) keycloak(method, path, body string) []byte {
	o.Helper()
	response, err := stack.KeycloakAdmin(o.Context(), method, path, body)
	require.NoError(o, err)
	require.Less(o, response.Status, 300, "%s", response.Body)
	return response.Body
}

func secretOf(clientID string) string { return "hush-" + clientID[strings.LastIndex(clientID, "-")+1:] }

// makeRealm makes the realm and the clients, and rotates the storefront's secret in the Control Plane's three steps.
func (o oldPlane) makeRealm() {
	realm := "/" + o.name
	o.keycloak(http.MethodPost, "", fmt.Sprintf(`{"realm": %q, "enabled": true}`, o.name))
	o.keycloak(http.MethodPut, realm+"/client-policies/profiles", `{"profiles": [{"name": "controlplane-secret-rotation", "executors": [{"executor": "secret-rotation",
		"configuration": {"expiration-period": 31536000, "rotated-expiration-period": 604800, "remaining-rotation-period": 86400}}]}]}`)
	o.keycloak(http.MethodPut, realm+"/client-policies/policies", `{"policies": [{"name": "controlplane-secret-rotation-policy", "enabled": true, "profiles": ["controlplane-secret-rotation"],
		"conditions": [{"condition": "client-attributes", "configuration": {"attributes": "[{\"key\":\"controlplane.secret-rotation\",\"value\":\"true\"}]"}}]}]}`)
	for _, id := range oldClients {
		secret := secretOf(id)
		if id == oldStorefront {
			secret = "hush-before"
		}
		o.keycloak(http.MethodPost, realm+"/clients", fmt.Sprintf(`{"clientId": %[1]q, "name": %[1]q, "secret": %q, "enabled": true, "fullScopeAllowed": false,
			"serviceAccountsEnabled": true, "standardFlowEnabled": false, "attributes": {"controlplane.secret-rotation": "true"},
			"protocolMappers": [{"name": "Client ID", "protocol": "openid-connect", "protocolMapper": "oidc-usersessionmodel-note-mapper",
				"config": {"user.session.note": "clientId", "claim.name": "clientId", "jsonType.label": "String", "access.token.claim": "true", "id.token.claim": "true"}}]}`, id, secret))
	}
	path := fmt.Sprint(realm, "/clients/", o.realmClients()[oldStorefront]["id"])
	o.keycloak(http.MethodPost, path+"/client-secret", "")
	rotated := o.realmClients()[oldStorefront]
	rotated["secret"] = secretOf(oldStorefront)
	body, err := json.Marshal(rotated)
	require.NoError(o, err)
	o.keycloak(http.MethodPut, path, string(body))
}

// realmClients returns the applications' clients by client id, with their mappers in order.
func (o oldPlane) realmClients() map[string]map[string]any {
	var list []map[string]any
	require.NoError(o, json.Unmarshal(o.keycloak(http.MethodGet, "/"+o.name+"/clients?search=true&clientId=--", ""), &list))
	clients := map[string]map[string]any{}
	for _, held := range list {
		mappers, _ := held["protocolMappers"].([]any)
		slices.SortFunc(mappers, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		clients[held["clientId"].(string)] = held
	}
	return clients
}

// realmState is all that a hand-back must leave as it was. It lacks the times of secrets, apart from the ends of the storefront's.
func (o oldPlane) realmState() map[string]any {
	state := map[string]any{}
	for id, held := range o.realmClients() {
		maps.DeleteFunc(held["attributes"].(map[string]any), func(name string, _ any) bool {
			return strings.HasSuffix(name, ".creation.time") || id != oldStorefront && strings.HasSuffix(name, ".expiration.time")
		})
		state[id] = held
	}
	var realm map[string]any
	require.NoError(o, json.Unmarshal(o.keycloak(http.MethodGet, "/"+o.name, ""), &realm))
	state["realm"], state["key"] = realm, o.publicKey()
	return state
}

func (o oldPlane) publicKey() string {
	realm, err := fixture.Decode[struct {
		Key string `json:"public_key"`
	}](fixture.Send(o.Context(), http.MethodGet, stack.KeycloakURL()+"/realms/"+o.name, "", ""))
	require.NoError(o, err)
	der, err := base64.StdEncoding.DecodeString(realm.Key)
	require.NoError(o, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))
}

// makeRoutes gives Kong the old routes, which all lead to /old. The stock jwt plugin stands in for jwt-keycloak.
func (o oldPlane) makeRoutes() {
	for name, path := range map[string]string{"shop-orders-v1": ordersPath, "publish": layout.PublishPath, oldStreamRoute: layout.StreamPath + "/" + oldEventType} {
		o.route(name, path, "/old", "env--"+o.name, oldStorefront, oldKiosk, oldOrders)
		o.kongAdmin(http.MethodPost, "/routes/"+name+"/plugins", `{"name": "jwt", "config": {"key_claim_name": "azp", "claims_to_verify": ["exp"]}}`)
	}
	key := o.publicKey()
	for _, id := range oldClients {
		o.consumerInGroup(id, "env--"+o.name)
		o.kongAdmin(http.MethodPost, "/consumers/"+id+"/jwt", fmt.Sprintf(`{"key": %q, "algorithm": "RS256", "rsa_public_key": %q}`, id, key))
	}
}

func (o oldPlane) route(name, path, upstreamPath, tag string, allowed ...string) {
	o.kongAdmin(http.MethodPut, "/services/"+name, fmt.Sprintf(`{"url": %q, "tags": [%q]}`, stack.URL("echo")+upstreamPath, tag))
	o.kongAdmin(http.MethodPost, "/services/"+name+"/routes", fmt.Sprintf(`{"name": %q, "hosts": ["127.0.0.1"], "paths": [%q], "tags": [%q]}`, name, path, tag))
	o.kongAdmin(http.MethodPost, "/routes/"+name+"/plugins", fmt.Sprintf(`{"name": "acl", "config": {"allow": ["%s"]}}`, strings.Join(allowed, `", "`)))
}

func (o oldPlane) consumerInGroup(name, tag string) {
	o.kongAdmin(http.MethodPut, "/consumers/"+name, fmt.Sprintf(`{"custom_id": %q, "tags": [%q]}`, name, tag))
	o.kongAdmin(http.MethodPost, "/consumers/"+name+"/acls", fmt.Sprintf(`{"group": %q}`, name))
}

// makeCluster starts an API server with the Control Plane's resources, and returns the path of its kubeconfig.
func (o oldPlane) makeCluster() string {
	cluster, err := stack.StartCluster(o.Context(), o.TempDir())
	require.NoError(o, err)
	o.Cleanup(cluster.Stop)

	attributes := o.realmClients()[oldStorefront]["attributes"].(map[string]any)
	moment := func(attribute string) string {
		seconds, err := strconv.ParseInt(fmt.Sprint(attributes[attribute]), 10, 64)
		require.NoError(o, err, attribute)
		return time.Unix(seconds, 0).UTC().Format(time.RFC3339)
	}
	proxy, err := url.Parse(o.kong.proxy.URL)
	require.NoError(o, err)
	text, err := os.ReadFile("../../internal/importer/testdata/controlplane.yaml")
	require.NoError(o, err)
	dump := strings.NewReplacer(
		"prod", o.name, "https://login.example.com", stack.KeycloakURL(), "keycloak-admin", stack.KeycloakUser, "hush-keycloak", stack.KeycloakPassword,
		"https://orders.example.com", stack.URL("echo"), "scheme: https, hostname: api.example.com", "scheme: http, hostname: 127.0.0.1, port: "+proxy.Port(),
		// The delay is Windlass's own field, and spares the test the wait for a real Kong's workers.
		`"https://kong.example.com"}`, strconv.Quote(o.kong.admin.URL)+"}\n    propagationDelay: 0s",
		"2090-06-01T00:00:00Z", moment("client.secret.expiration.time"), "2090-01-08T00:00:00Z", moment("client.secret.rotated.expiration.time"),
	).Replace(string(text))

	manifests := convert.Input{Paths: []string{"-"}, Stdin: strings.NewReader(dump), Verbatim: true}.Read()
	for _, m := range manifests {
		require.NoError(o, m.Err)
		require.NoError(o, client.IgnoreAlreadyExists(cluster.Create(o.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: m.Object.GetNamespace()}})))
		if kind := m.Object.GroupVersionKind(); kind.Group != "" {
			definition := &unstructured.Unstructured{}
			require.NoError(o, yaml.Unmarshal(fmt.Appendf(nil, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]ss.%[2]s},
  spec: {group: %[2]s, scope: Namespaced, names: {plural: %[1]ss, kind: %[3]s}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, strings.ToLower(kind.Kind), kind.Group, kind.Kind), definition))
			require.NoError(o, client.IgnoreAlreadyExists(cluster.Create(o.Context(), definition)))
		}
	}
	// Side by side, since the API server holds up the first objects of a new kind for seconds.
	var creating errgroup.Group
	for _, m := range manifests {
		creating.Go(func() error {
			return retry.OnError(wait.Backoff{Steps: int(patience / tick), Duration: tick}, meta.IsNoMatchError, func() error { return cluster.Create(o.Context(), m.Object) })
		})
	}
	require.NoError(o, creating.Wait())

	own, err := stack.Config()
	require.NoError(o, err)
	kubeconfig := filepath.Join(o.TempDir(), "old")
	flattened := o.succeeds("kubectl", "config", "view", "--raw", "--flatten", "--minify")
	require.Contains(o, flattened, own.Host)
	require.NoError(o, os.WriteFile(kubeconfig, []byte(strings.Replace(flattened, own.Host, cluster.URL(), 1)), 0o600))
	return kubeconfig
}

// signIn gets a token as callers did before the move.
func (o oldPlane) signIn(ctx context.Context, clientID, secret string) (string, error) {
	return fixture.Token(ctx, stack.KeycloakURL()+"/realms/"+o.name+"/protocol/openid-connect/token",
		url.Values{"grant_type": {"client_credentials"}, "client_id": {clientID}, "client_secret": {secret}})
}

// keepCalling has three callers sign in and call the gateway's own address, in turn, until the returned function
// is called. Each answer must be the one from before the move. That function returns the number of rounds.
func (o oldPlane) keepCalling() func() int {
	ctx, stop := context.WithCancel(o.Context())
	done := make(chan int, 1)
	go func() {
		rounds := 0
		for ; ctx.Err() == nil; rounds++ {
			for _, caller := range []struct {
				id, secret string
				status     int
			}{{oldStorefront, secretOf(oldStorefront), http.StatusOK}, {oldStorefront, "hush-before", http.StatusOK}, {oldBanner, secretOf(oldBanner), http.StatusForbidden}} {
				var response fixture.Response
				token, err := o.signIn(ctx, caller.id, caller.secret)
				if err == nil {
					response, err = fixture.Send(ctx, http.MethodGet, o.kong.proxy.URL+ordersPath, token, "")
				}
				if ctx.Err() == nil && !assert.Equal(o, caller.status, response.Status, "%s with %s: %v %s", caller.id, caller.secret, err, response.Body) {
					stop()
				}
				time.Sleep(tick) // This paces the callers, and waits for nothing.
			}
		}
		done <- rounds
	}()
	end := sync.OnceValue(func() int { stop(); return <-done })
	o.Cleanup(func() { end() })
	return end
}
