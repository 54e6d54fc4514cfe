package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/internal/roverapi"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// restCaller sends requests with one token, and holds each answer to the published OpenAPI document.
type restCaller struct {
	*world
	header   http.Header
	document *jsonschema.Compiler
}

func (w *world) callerWith(token string) restCaller {
	return restCaller{w, http.Header{"Authorization": {"Bearer " + token}}, jsonschema.NewCompiler()}
}

func (w *world) callerOf(namespace string) restCaller {
	team, err := credentials.ParseTeamToken(w.teamToken(namespace))
	require.NoError(w, err)
	token, err := w.signInWith(team)
	require.NoError(w, err)
	return w.callerWith(token)
}

// expects takes a method and a path as the document has it, such as "GET /rovers/{id}", and returns the answer's body.
func (c restCaller) expects(status int, operation, id, body string) string {
	c.Helper()
	method, path, _ := strings.Cut(operation, " ")
	request, err := http.NewRequestWithContext(c.Context(), method, stack.URL("server")+roverapi.Root+strings.Replace(path, "{id}", id, 1), strings.NewReader(body))
	require.NoError(c, err)
	request.Header = c.header
	response, err := fixture.Do(request)
	require.NoError(c, err)
	require.Equal(c, status, response.Status, "%s: %s", operation, response.Body)
	if status == http.StatusNoContent {
		return ""
	}
	described := strconv.Itoa(status) + "/content/application~1json"
	if status >= http.StatusBadRequest {
		described = "default/content/application~1problem+json"
	}
	path, _, _ = strings.Cut(path, "?")
	schema, err := c.document.Compile(fmt.Sprintf("%s#/paths/%s/%s/responses/%s/schema",
		filepath.Join("..", "..", "docs", "schemas", "openapi.json"), strings.ReplaceAll(path, "/", "~1"), strings.ToLower(method), described))
	require.NoError(c, err)
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(response.Body))
	require.NoError(c, err)
	assert.NoError(c, schema.Validate(value), operation)
	return string(response.Body)
}

func (w *world) servesREST() {
	const restock, api = "shop--orders--restock", "shop--orders--shop-stock-levels-v1"
	orders, web := w.callerOf(w.orders), w.callerOf(w.web)
	rover := fixture.Rover(w.orders, "restock", "")
	w.reload(rover)
	generation := rover.Generation

	for path, id := range map[string]string{"/rovers/{id}": restock, "/apispecifications/{id}": api} {
		stored := orders.expects(200, "GET "+path, id, "")
		assert.Contains(w, orders.expects(200, "GET "+path+"/status", id, ""), `"overallStatus":"complete"`)
		assert.NotContains(w, orders.expects(202, "PUT "+path+"?dryRun=true", id, stored), `"field"`)
		for _, operation := range []string{"GET " + path, "GET " + path + "/status", "PUT " + path, "DELETE " + path} {
			web.expects(403, operation, id, stored)
		}
	}
	for _, operation := range []string{"GET /rovers/{id}/info", "GET /rovers/{id}/secret/status"} {
		assert.Contains(w, orders.expects(200, operation, restock, ""), w.keyring(rover).Current)
		web.expects(403, operation, restock, "")
	}
	web.expects(403, "PATCH /rovers/{id}/secret", restock, "")
	for _, operation := range []string{"GET /rovers", "GET /apispecifications", "GET /rovers/info", "GET /resources"} {
		assert.Contains(w, orders.expects(200, operation, "", ""), "orders")
		assert.NotRegexp(w, `"name":"(restock|stock|shop-stock-levels-v1)"`, web.expects(200, operation, "", ""))
	}
	w.callerWith(w.token(rover)).expects(401, "GET /rovers/{id}", restock, "")
	w.reload(rover)
	assert.Equal(w, generation, rover.Generation)

	assert.Contains(w, orders.expects(400, "PATCH /rovers/{id}/secret", "shop--orders--stock", ""), "has no secret")
	orders.expects(202, "PATCH /rovers/{id}/secret", restock, "")
	assert.Contains(w, web.expects(400, "PUT /rovers/{id}", "shop--web--new", `{"zone": "local", "subscriptions": [{"basePath": "v1"}]}`),
		`"field":"subscriptions[0].basePath"`)
	assert.Contains(w, web.expects(202, "PUT /rovers/{id}", "shop--web--new", `{"zone": "local", "color": "red"}`), `"field":"color"`)
	web.expects(204, "DELETE /rovers/{id}", "shop--web--new", "")
	web.expects(404, "DELETE /rovers/{id}", "shop--web--never", "")

	const clicked = "shop--web--shop-clicked-v1"
	web.expects(202, "PUT /eventspecifications/{id}", clicked, `{"type": "shop.clicked.v1", "version": "1.0.0", "specification": {"type": "object"}}`)
	stored := web.expects(200, "GET /eventspecifications/{id}", clicked, "")
	assert.Contains(w, web.expects(202, "PUT /eventspecifications/{id}?dryRun=true", clicked, stored), `"unchanged"`)
	assert.Contains(w, web.expects(200, "GET /eventspecifications", "", ""), "shop.clicked.v1")
	assert.Contains(w, web.expects(400, "PUT /eventspecifications/{id}", clicked, `{"type": "shop.clicked.v1", "version": "2"}`), `"field":"type"`)
	orders.expects(403, "GET /eventspecifications/{id}", clicked, "")
	web.expects(204, "DELETE /eventspecifications/{id}", clicked, "")
}

func (w *world) asksRBAC() {
	w.create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: w.web, Name: "robot"}})
	w.succeeds("kubectl", "create", "role", "rovers", "-n", w.web, "--resource=rovers", "--verb=get,list,create,patch")
	w.succeeds("kubectl", "create", "rolebinding", "rovers", "-n", w.web, "--role=rovers", "--serviceaccount="+w.web+":robot")
	robot := w.callerWith(strings.TrimSpace(w.succeeds("kubectl", "create", "token", "robot", "-n", w.web)))
	robot.expects(401, "GET /rovers/{id}", "shop--web--storefront", "")
	robot.header.Set("X-Environment", w.name)

	assert.Contains(w, robot.expects(200, "GET /rovers?prefix="+w.web+"--", "", ""), "storefront")
	robot.expects(202, "PUT /rovers/{id}", "shop--web--robots", `{"zone": "local"}`)
	assert.Contains(w, robot.expects(403, "PUT /rovers/{id}", "shop--web--robots", `{"zone": "local", "clientSecret": "mine"}`), "may not get secrets")
	assert.Contains(w, robot.expects(403, "GET /rovers/{id}/info", "shop--web--storefront", ""), "may not get secrets")
	robot.expects(403, "DELETE /rovers/{id}", "shop--web--robots", "")
	robot.expects(403, "GET /rovers/{id}", "shop--orders--stock", "")
	robot.expects(403, "GET /rovers", "", "")
}
