package stores

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/windlass-dev/windlass/internal/rules/code"
)

// answering returns Activities whose connections lead to pipes that answer by address. The others are refused.
func answering(answers map[string]string) *Activities {
	return &Activities{Transport: &http.Transport{DialContext: func(_ context.Context, _, address string) (net.Conn, error) {
		answer, known := answers[address]
		if !known {
			return nil, &net.OpError{Op: "dial", Err: errors.New("the guard refuses " + address)}
		}
		near, far := net.Pipe()
		go func() {
			_, _ = far.Read(make([]byte, 1024))
			_, _ = far.Write([]byte(answer))
			_ = far.Close()
		}()
		return near, nil
	}}}
}

func TestCheck(t *testing.T) {
	stores := code.Stores{Postgres: "db:1", PostgresTLS: true, Redis: []string{"down:1", "redis:1"}, S3: []*url.URL{{Scheme: "http", Host: "s3:1"}}}
	assert.NoError(t, answering(map[string]string{"db:1": "S", "redis:1": "+PONG", "s3:1": "HTTP/1.1 403 Forbidden\r\n\r\n"}).check(t.Context(), stores))

	err := answering(nil).check(t.Context(), stores)
	for _, address := range []string{"db:1", "redis:1", "s3:1"} {
		assert.ErrorContains(t, err, "the guard refuses "+address)
	}
	assert.EqualError(t, answering(map[string]string{"db:1": "N", "redis:1": "a banner", "s3:1": "a banner\r\n"}).check(t.Context(), stores),
		"PostgreSQL at db:1 has no TLS, which the spec requires\nredis:1 does not answer as Redis\nhttp://s3:1 does not answer as S3")
}

func TestS3MayHaveAnAuthorityOfItsOwn(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	assert.NoError(t, (&Activities{Transport: &http.Transport{}}).s3(t.Context(), &url.URL{Scheme: "https", Host: server.Listener.Addr().String()}))
}
