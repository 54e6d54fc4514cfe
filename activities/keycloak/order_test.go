package keycloak

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheNextAttemptWaitsForAWriteThatWasGivenUp(t *testing.T) {
	first, giveUp := context.WithCancel(t.Context())
	carryOut := make(chan struct{})
	var deleted atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.Method == http.MethodDelete:
			giveUp()
			<-carryOut
			deleted.Store(true)
		case deleted.Load():
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write([]byte(`{"access_token":"token","expires_in":600}`))
	}))
	defer server.Close()
	a, r := &Activities{HTTP: server.Client()}, &realm{name: "dev", admin: login{url: server.URL}}
	read := func(ctx context.Context, id string) error {
		return a.about(ctx, r, id, func(s session) error {
			_, err := s.GetClient(ctx, s.token, r.name, id)
			return err
		})
	}

	require.ErrorContains(t, a.about(first, r, "shop", func(s session) error { return s.DeleteClient(first, s.token, r.name, "shop") }), "canceled")
	assert.NoError(t, read(t.Context(), "another"), "other clients do not wait")
	impatient, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	assert.ErrorContains(t, read(impatient, "shop"), "deadline exceeded", "it must not find the client that is about to go")
	afterwards := make(chan bool)
	require.True(t, a.afterAbandoned(first, r, "shop", func(ctx context.Context) { afterwards <- deleted.Load() && ctx.Err() == nil }))
	close(carryOut)
	assert.True(t, <-afterwards, "the check for a Revocation comes after the write, with time of its own")
	assert.ErrorContains(t, read(t.Context(), "shop"), "404")
}
