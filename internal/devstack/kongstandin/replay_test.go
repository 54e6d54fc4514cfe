package kongstandin

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type recording struct {
	Name    string
	On      string
	Request struct {
		Method, Path string
		Headers      map[string]string
		Body         json.RawMessage
	}
	Response struct {
		Status  int
		Headers map[string]string
		Body    any
	}
}

func TestRecordings(t *testing.T) {
	// The counts keep an entry from dropping out of the replay unnoticed.
	for file, inPart := range map[string]int{"admin-api.json": 363, "proxy.json": 202, "recipes.json": 114} {
		t.Run(file, func(t *testing.T) {
			data, err := os.ReadFile(filepath.Join("testdata", file))
			require.NoError(t, err)
			var recordings []recording
			require.NoError(t, json.Unmarshal(data, &recordings))

			r := replay{t: t, kong: New(recordedUpstreams{}), known: data, absent: map[string]bool{}, unfaithful: map[string]bool{}, chosen: map[string]string{}}
			for _, entry := range recordings {
				switch entry.On {
				case "proxy":
					r.proxy(entry)
				case "admin", "":
					r.admin(entry)
				}
			}
			assert.Equal(t, inPart, r.compared, "entries compared, of %d", len(recordings))
		})
	}
}

type replay struct {
	t     *testing.T
	kong  *Kong
	known []byte
	// absent holds the ids and names of entities that Kong stored and the stand-in refused.
	absent map[string]bool
	// unfaithful holds the ids of routes and services that lack a plugin or upstream for that reason.
	unfaithful map[string]bool
	// recordedRoutes are all routes that Kong stored, refused ones too.
	recordedRoutes []document
	// chosen maps ids that the stand-in chose to those that Kong did.
	chosen   map[string]string
	compared int
}

var (
	pathInPart    = regexp.MustCompile(`^/(services|routes|consumers|acls|jwts|plugins)([/?]|$)`)
	pathOutside   = regexp.MustCompile(`^/plugins/enabled|^/jwts/.+/consumer$`)
	fieldsOutside = regexp.MustCompile(`"(tls_verify|anonymous)":["t]|"path_handling":"v1"|"headers":\{|\$\(|\\u0000|"(rename|replace|append)":|"querystring":`)
)

// outside says, from the request alone, whether an Admin API call is beyond the stand-in's part.
func outside(entry recording, body []byte) bool {
	var plugin struct{ Name string }
	_ = json.Unmarshal(body, &plugin)
	path := entry.Request.Path
	foreignPlugin := strings.Contains(path, "/plugins") && plugin.Name != "" && !slices.Contains([]string{"jwt", "acl", "request-transformer"}, plugin.Name)
	return !pathInPart.MatchString(path) || pathOutside.MatchString(path) || foreignPlugin || fieldsOutside.Match(body)
}

func (r *replay) admin(entry recording) {
	var compact bytes.Buffer
	require.NoError(r.t, json.Compact(&compact, entry.Request.Body))
	body := compact.Bytes()
	var literal string
	if json.Unmarshal(body, &literal) == nil {
		body = []byte(literal)
	}
	recorded, _ := entry.Response.Body.(document)
	if recorded["paths"] != nil {
		r.recordedRoutes = append(r.recordedRoutes, recorded)
	}
	if host := text(recorded, "host"); r.absent[host] || recorded["port"] == 18000.0 || strings.HasSuffix(host, ".pool") {
		r.unfaithful[text(recorded, "id")] = true
	}
	dependsOnAbsent := slices.ContainsFunc(slices.Collect(maps.Keys(r.absent)), func(name string) bool {
		return strings.HasSuffix(entry.Request.Path, "/"+name) || strings.Contains(string(body), `"id":"`+name+`"`) || strings.Contains(string(body), `"instance_name":"`+name+`"`)
	})
	if dependsOnAbsent {
		r.noteAbsent(recorded)
		return
	}

	request := httptest.NewRequestWithContext(r.t.Context(), entry.Request.Method, entry.Request.Path, bytes.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response := httptest.NewRecorder()
	r.kong.ServeAdmin(response, request)
	if outside(entry, body) {
		if entry.Response.Status != http.StatusNotFound || response.Code != http.StatusNotFound {
			assert.Equal(r.t, http.StatusNotImplemented, response.Code, "%s: must be refused", entry.Name)
		}
		r.noteAbsent(recorded)
		return
	}
	r.compared++
	var answered document
	_ = json.Unmarshal(response.Body.Bytes(), &answered)
	if assert.Equal(r.t, entry.Response.Status, response.Code, "%s: %s", entry.Name, response.Body) {
		if id := text(answered, "id"); id != "" && !bytes.Contains(r.known, []byte(id)) {
			r.chosen[id] = text(recorded, "id")
		}
		assert.Equal(r.t, r.comparable(entry, recorded), r.comparable(entry, answered), entry.Name)
	}
}

func (r *replay) noteAbsent(recorded document) {
	if text(recorded, "id") == "" {
		return
	}
	r.absent[text(recorded, "id")], r.unfaithful[text(recorded, "id")] = true, true
	if recorded["slots"] != nil {
		r.absent[text(recorded, "name")] = true
	}
	if name := text(recorded, "instance_name"); name != "" {
		r.absent[name] = true
	}
	if id := parent(recorded, "route"); id != "" {
		r.unfaithful[id] = true
	}
}

// comparable takes out of an answer what differs from run to run, and the wording of Kong's libraries.
func (r *replay) comparable(entry recording, answer document) document {
	answer = maps.Clone(answer)
	for _, varying := range []string{"created_at", "updated_at", "request_id", "secret", "next"} {
		delete(answer, varying)
	}
	if id, chosen := r.chosen[text(answer, "id")]; chosen {
		answer["id"] = id
	}
	if strings.Contains(entry.Name, "generated key") {
		delete(answer, "key")
	}
	if answer["code"] == 2.0 {
		assert.Contains(r.t, answer["message"], "schema violation")
		delete(answer, "message")
		if strings.Contains(entry.Name, "broken regex") || strings.Contains(entry.Name, "lookahead") {
			delete(answer, "fields")
		}
	}
	if rows, isList := answer["data"].([]any); isList {
		kept := map[string]document{}
		for _, row := range rows {
			if row := r.comparable(entry, row.(document)); !r.absent[text(row, "id")] {
				kept[text(row, "id")] = row
			}
		}
		answer["data"] = kept
	}
	return answer
}

func (r *replay) proxy(entry recording) {
	// A call is beyond the stand-in's part if a route for its first path segment lacks something.
	first := regexp.MustCompile(`^/[^/?]*`).FindString(entry.Request.Path)
	if entry.Request.Headers["Accept"] != "" || slices.ContainsFunc(r.recordedRoutes, func(route document) bool {
		return strings.HasPrefix(texts(route, "paths")[0]+"/", first+"/") && (r.unfaithful[text(route, "id")] || r.unfaithful[parent(route, "service")])
	}) {
		return
	}
	r.compared++
	request := httptest.NewRequestWithContext(r.t.Context(), entry.Request.Method, entry.Request.Path, nil)
	request.RemoteAddr, request.Host = "127.0.0.1:1", "127.0.0.1:18000"
	for name, value := range entry.Request.Headers {
		if name == "Host" {
			request.Host = value
		} else {
			request.Header.Set(name, value)
		}
	}
	response := httptest.NewRecorder()
	r.kong.ServeProxy(response, request)
	if !assert.Equal(r.t, entry.Response.Status, response.Code, "%s: %s", entry.Name, response.Body) {
		return
	}
	assert.Equal(r.t, entry.Response.Headers["www-authenticate"], response.Header().Get("WWW-Authenticate"), entry.Name)
	recorded, isJSON := entry.Response.Body.(document)
	if !isJSON {
		assert.True(r.t, strings.HasPrefix(entry.Response.Body.(string), response.Body.String()), entry.Name)
		return
	}
	var answered document
	require.NoError(r.t, json.Unmarshal(response.Body.Bytes(), &answered), entry.Name)
	for _, body := range []document{recorded, answered} {
		delete(body, "request_id")
		for _, incidental := range []string{"accept-encoding", "connection", "content-length", "user-agent", "via", "x-forwarded-port", "x-kong-request-id"} {
			delete(part(body, "headers"), incidental)
		}
	}
	if part(recorded, "headers")["authorization"] == "(as sent)" {
		part(recorded, "headers")["authorization"] = entry.Request.Headers["Authorization"]
	}
	assert.Equal(r.t, recorded, answered, entry.Name)
}

// recordedUpstreams answers as the recorded Kong's upstreams did, without a network.
type recordedUpstreams struct{}

func (recordedUpstreams) RoundTrip(request *http.Request) (*http.Response, error) {
	name, listening := map[string]string{"18081": "a", "18082": "b"}[request.URL.Port()]
	if !listening {
		return nil, errors.New("connection refused")
	}
	headers := map[string]string{"host": request.URL.Host}
	if request.Host != "" {
		headers["host"] = request.Host
	}
	for header, values := range request.Header {
		headers[strings.ToLower(header)] = strings.Join(values, ", ")
	}
	response := httptest.NewRecorder()
	err := json.NewEncoder(response).Encode(document{"upstream": name, "method": request.Method, "path": request.URL.RequestURI(), "headers": headers})
	return response.Result(), err
}
