package kongstandin

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (r *replay) proxy(entry recording) {
	// A call is beyond the stand-in's part if a route for its first path segment lacks something.
	first := regexp.MustCompile(`^/[^/?]*`).FindString(entry.Request.Path)
	if entry.Request.Headers["Accept"] != "" || slices.ContainsFunc(r.recordedRoutes, func(route document) bool {
		return strings.HasPrefix(texts(route, "paths")[0]+"/", first+"/") && (r.unfaithful[text(route, "id")] || r.unfaithful[parent(route, "service")])
	}) {
		return
	}
	r.compared++
	if entry.Repeat > 0 {
		r.tally(entry)
		return
	}
	response := r.send(entry)
	// Which target answers one call varies.
	for try := 0; strings.Contains(entry.Name, "sent to a target") && try < 3 && !strings.Contains(response.Body.String(), `"upstream":"b"`); try++ {
		response = r.send(entry)
	}
	if !assert.Equal(r.t, entry.Response.Status, response.Code, "%s: %s", entry.Name, response.Body) {
		return
	}
	for _, name := range []string{"www-authenticate", "ratelimit-limit", "ratelimit-remaining", "x-ratelimit-limit-hour", "x-ratelimit-remaining-hour"} {
		assert.Equal(r.t, entry.Response.Headers[name], strings.Join(response.Header().Values(name), ", "), "%s: %s", entry.Name, name)
	}
	assert.Equal(r.t, entry.Response.Headers["retry-after"] != "", response.Header().Get("Retry-After") != "", entry.Name)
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

func (r *replay) send(entry recording) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(r.t.Context(), entry.Request.Method, entry.Request.Path, nil)
	request.RemoteAddr, request.Host = cmp.Or(entry.Request.From, "127.0.0.1")+":1", "127.0.0.1:18000"
	for name, value := range entry.Request.Headers {
		if name == "Host" {
			request.Host = value
		} else {
			request.Header.Set(name, value)
		}
	}
	response := httptest.NewRecorder()
	r.kong.ServeProxy(response, request)
	return response
}

// tally repeats a call. The counts of a balancer vary by one or two, and those of a script are random.
func (r *replay) tally(entry recording) {
	counted := map[string]int{}
	for range entry.Repeat {
		response := r.send(entry)
		var body document
		outcome := strconv.Itoa(response.Code) + " "
		if json.Unmarshal(response.Body.Bytes(), &body) != nil {
			outcome += strings.TrimSpace(response.Body.String())
		}
		outcome += text(body, "message") + text(body, "upstream")
		if detailed := outcome + " " + text(part(body, "headers"), "host") + " " + text(body, "path"); entry.Response.Tally[detailed] > 0 {
			outcome = detailed
		}
		counted[outcome]++
	}
	for outcome := range counted {
		assert.Contains(r.t, entry.Response.Tally, outcome, entry.Name)
	}
	for outcome, recorded := range entry.Response.Tally {
		leeway := 2.0
		if strings.Contains(entry.Name, "post-function") {
			leeway = 2.5 * math.Sqrt(float64(entry.Repeat))
		} else if strings.Contains(outcome, "429") {
			leeway = 0
		}
		assert.InDelta(r.t, recorded, counted[outcome], leeway, "%s: %s", entry.Name, outcome)
	}
}

// recordedUpstreams answers as the recorded Kong's upstreams did, without a network.
type recordedUpstreams struct {
	kong  *Kong
	flaky int
}

func (u *recordedUpstreams) RoundTrip(request *http.Request) (*http.Response, error) {
	response := httptest.NewRecorder()
	if request.URL.Port() == "18000" {
		hop := request.Clone(request.Context())
		hop.RemoteAddr, hop.Host = "127.0.0.1:1", request.URL.Host
		u.kong.ServeProxy(response, hop)
		return response.Result(), nil
	}
	if strings.HasSuffix(request.URL.Hostname(), ".pool") {
		return nil, &net.DNSError{IsNotFound: true}
	}
	name, listening := map[string]string{"18081": "a", "18082": "b", "18083": "sick", "18084": "flaky"}[request.URL.Port()]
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
	response.WriteHeader(cmp.Or(map[string]int{"sick": http.StatusServiceUnavailable, "flaky": u.flaky}[name], http.StatusOK))
	err := json.NewEncoder(response).Encode(document{"upstream": name, "method": request.Method, "path": request.URL.RequestURI(), "headers": headers})
	return response.Result(), err
}
