package events

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
)

func callbackTo(t *testing.T, url string) (*callback, *direct) {
	reach := api.ReachOfStore(&pubsubv1.EventStore{Spec: pubsubv1.EventStoreSpec{AllowedCallbacks: []string{"127.0.0.1"}}})
	to, err := transportTo(url, reach, 1)
	require.NoError(t, err)
	t.Cleanup(to.close)
	return &callback{delivery: roverv1.EventDelivery{Callback: url}, granted: context.Background(), timeout: patience, transport: to}, to.(*direct)
}

// scripted serves connections one after another, and has answer reply to each request until it returns false.
func scripted(t *testing.T, answer func(net.Conn) (again bool)) (url string, connections *atomic.Int32) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	connections = new(atomic.Int32)
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			connections.Add(1)
			for requests, again := bufio.NewReader(connection), true; again; {
				request, err := http.ReadRequest(requests)
				if err != nil {
					break
				}
				_, _ = io.Copy(io.Discard, request.Body)
				again = answer(connection)
			}
			_ = connection.Close()
		}
	}()
	return "http://" + listener.Addr().String(), connections
}

func TestAConnectionIsKeptOnlyAfterAWholeAnswer(t *testing.T) {
	const ok = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"
	large := strings.Repeat("x", maxAnswerBytes)
	for name, c := range map[string]struct {
		answer              string
		hangsUp             bool
		status, connections int
	}{
		"plain":             {ok, false, 200, 1},
		"chunked":           {"HTTP/1.1 202 Accepted\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n", false, 202, 1},
		"after a hint":      {"HTTP/1.1 100 Continue\r\n\r\n" + ok, false, 200, 1},
		"closed unsaid":     {ok, true, 200, 2},
		"closed as said":    {"HTTP/1.0 200 OK\r\n\r\nok", true, 200, 2},
		"two answers":       {"HTTP/1.1 503 Busy\r\nContent-Length: 0\r\n\r\n" + ok, false, 503, 2},
		"an endless body":   {"HTTP/1.1 200 OK\r\nContent-Length: 999999999\r\n\r\n" + large, false, 200, 2},
		"an endless header": {"HTTP/1.1 200 OK\r\nA: " + large, false, 0, 2},
		"another protocol":  {"HTTP/1.1 101 Switching Protocols\r\n\r\n", false, 101, 2},
		"not HTTP":          {"220 mail.example.com\r\n", false, 0, 2},
		"nothing":           {"", true, 0, 2},
	} {
		url, connections := scripted(t, func(to net.Conn) bool {
			_, _ = io.WriteString(to, c.answer)
			return !c.hangsUp
		})
		callback, _ := callbackTo(t, url)
		for range 2 {
			assert.Equal(t, c.status, callback.post("1", "{}").status, name)
		}
		assert.EqualValues(t, c.connections, connections.Load(), name)
	}
}

func TestAServersFarewellIsNotTakenForAnAnswer(t *testing.T) {
	idle, gone := make(chan struct{}), make(chan struct{}, 2)
	url, _ := scripted(t, func(to net.Conn) bool {
		_, _ = io.WriteString(to, "HTTP/1.1 204 No Content\r\n\r\n")
		<-idle
		_, _ = io.WriteString(to, "HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\n")
		gone <- struct{}{}
		return false
	})
	callback, _ := callbackTo(t, url)
	assert.Empty(t, callback.post("1", "{}").failure)
	close(idle)
	<-gone
	time.Sleep(briefPause)
	assert.Empty(t, callback.post("2", "{}").failure)
}

func TestACallOverTLSChecksTheCertificateAndEndsInTime(t *testing.T) {
	callers := make(chan string, 3)
	server := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		callers <- r.RemoteAddr
		if body, _ := io.ReadAll(r.Body); string(body) == "slow" {
			<-r.Context().Done()
		}
	}))
	defer server.Close()
	callback, transport := callbackTo(t, server.URL)
	assert.Contains(t, callback.post("1", "{}").failure, "certificate")

	transport.tls.RootCAs = server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	require.Empty(t, callback.post("1", "{}").failure)
	time.Sleep(briefPause)
	require.Empty(t, callback.post("2", "{}").failure)
	first, second := <-callers, <-callers
	assert.Equal(t, first, second, "the connection outlasts a pause")

	callback.timeout = 10 * time.Millisecond
	assert.Equal(t, "the callback did not answer within 10ms", callback.post("3", "slow").failure)
}

func TestBothTransportsSendTheSameRequest(t *testing.T) {
	got := make(chan string, 2)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got <- fmt.Sprintln(r.Method, r.Host, r.URL.RequestURI(), r.Header, string(body))
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	defer server.Close()
	address := server.URL + "/caf%C3%A9?key=a%20b"
	_, straight := callbackTo(t, address)
	// The server stands in for the proxy too.
	through := &http.Transport{Proxy: http.ProxyURL(straight.target), DisableCompression: true}
	defer through.CloseIdleConnections()
	for _, r := range []request{{method: http.MethodPost, body: `"größer"`, headers: []header{{"Webhook-Id", "1"}}}, {method: http.MethodHead}} {
		r.deadline = time.Now().Add(patience)
		for _, way := range []transport{straight, proxied{address, through}} {
			answer, err := way.call(t.Context(), r)
			require.NoError(t, err)
			assert.Equal(t, reply{http.StatusTooManyRequests, "7"}, answer)
		}
		first, second := <-got, <-got
		assert.Equal(t, second, first)
	}
}
