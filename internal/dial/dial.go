// Package dial connects to URLs that tenants give.
package dial

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"

	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const timeout = 10 * time.Second

// Transport returns a transport for one URL alone. It checks the URL, and then each address that the
// host turns out to have. A refusal halts.
func Transport(reach api.Reach, target *url.URL) (*http.Transport, error) {
	if err := reach.CheckURL(target.String()); err != nil {
		return nil, object.Blocked("%v", err).Halt()
	}
	transport := &http.Transport{TLSHandshakeTimeout: timeout}
	dialer := &net.Dialer{Timeout: timeout}
	transport.DialContext = dialer.DialContext
	proxy, err := http.ProxyFromEnvironment(&http.Request{URL: target})
	if proxy != nil || err != nil {
		// Behind the administrator's proxy, only the proxy learns the address.
		transport.Proxy = http.ProxyURL(proxy)
		return transport, err
	}
	dialer.ControlContext = func(_ context.Context, _, address string, _ syscall.RawConn) error {
		peer, err := netip.ParseAddrPort(address)
		if err == nil {
			err = reach.CheckPeer(target.Hostname(), peer)
		}
		if err != nil {
			return object.Blocked("%v", err).Halt()
		}
		return nil
	}
	return transport, nil
}
