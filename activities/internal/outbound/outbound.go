// Package outbound makes HTTP requests to URLs that tenants give.
package outbound

import (
	"net/http"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/dial"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/store"
)

// Client returns a client for the tenant of a namespace. It checks each URL, and then the address that
// the host turns out to have. It follows no redirect. A refusal halts.
func Client(view *store.View, namespace string) *http.Client {
	return &http.Client{
		Transport:     guard{api.ReachOf(names.Environment(namespace), store.All[adminv1.Zone](view.Everywhere()))},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

type guard struct{ reach api.Reach }

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	transport, err := dial.Transport(g.reach, request.URL)
	if err != nil {
		return nil, err
	}
	// No connection is kept, since the next tenant may be allowed less.
	transport.DisableKeepAlives = true
	return transport.RoundTrip(request)
}
