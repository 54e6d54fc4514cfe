package chaos

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

func TestASeedFixesItsFaultsAndKillsEveryPart(t *testing.T) {
	parts := []string{keycloak, temporal, "etcd", apiServer, kong, "nats", registry, operator, worker}
	faults := schedule(1, 200, parts)
	assert.Equal(t, faults, schedule(1, 200, parts))
	assert.NotEqual(t, faults, schedule(2, 200, parts))
	for _, part := range parts {
		assert.True(t, slices.ContainsFunc(faults[:200], func(f fault) bool { return f.part == part && f.sort == kill }), part)
	}
	assert.True(t, slices.ContainsFunc(schedule(1, 5, parts)[:5], func(f fault) bool { return f.sort == wipe }))
	assert.True(t, schedule(1, 1, parts)[0].endsProcess())
}

func TestWhatEachFaultDoesToAWrite(t *testing.T) {
	for name, c := range map[string]struct {
		fault         fault
		status, taken int
	}{
		"an error":            {fault{sort: failure, status: http.StatusServiceUnavailable}, http.StatusServiceUnavailable, 0},
		"a cut":               {fault{sort: failure}, 0, 0},
		"a lost reply":        {fault{sort: lostReply}, 0, 1},
		"a short hang":        {fault{sort: hang, lasts: time.Millisecond}, http.StatusOK, 1},
		"a hang past waiting": {fault{sort: hang, lasts: time.Hour}, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			var taken, struck atomic.Int32
			system := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				if writes(r) {
					taken.Add(1)
				}
			}))
			defer system.Close()
			p, err := newProxy(system.URL, http.DefaultTransport)
			require.NoError(t, err)
			p.Start()
			defer p.Close()
			impatient, giveUp := context.WithCancel(t.Context())
			defer giveUp()
			p.listen(listener{struck: func(f fault, _ string) {
				if struck.Add(1); f.lasts == time.Hour {
					giveUp()
				}
			}})
			c.fault.requests, c.fault.writesOnly = 1, true
			require.True(t, p.arm(c.fault))
			send := func(ctx context.Context, method string) int {
				response, _ := fixture.Send(ctx, method, p.URL, "", "{}")
				return response.Status
			}

			assert.Equal(t, http.StatusOK, send(t.Context(), http.MethodGet))
			assert.Equal(t, c.status, send(impatient, http.MethodPost))
			assert.Equal(t, http.StatusOK, send(t.Context(), http.MethodPost), "the fault is spent")
			assert.EqualValues(t, c.taken+1, taken.Load())
			assert.EqualValues(t, 1, struck.Load())
		})
	}
}
