package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/internal/devstack/kongstandin"
)

// privateKong is a stand-in for one test, which may delay it or take it down without harming the others.
type privateKong struct {
	admin, proxy *httptest.Server
	// down and hung are of the Admin API, and dark is of the proxy.
	down, hung, dark atomic.Bool
	// hops counts the calls that other gateways have passed on, and writes those that change something.
	hops, writes atomic.Int32
	deletes      atomic.Int32
}

// newPrivateKong must come before the world that uses it, so that it outlasts the world's clean-up.
func newPrivateKong(t *testing.T) *privateKong {
	kong, k := kongstandin.New(http.DefaultTransport), &privateKong{}
	k.proxy = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if k.dark.Load() {
			panic(http.ErrAbortHandler)
		}
		if r.Header.Get("X-Windlass-Hop") != "" {
			k.hops.Add(1)
		}
		kong.ServeProxy(w, r)
	}))
	k.admin = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for k.hung.Load() && r.Context().Err() == nil {
			time.Sleep(tick)
		}
		if k.down.Load() || r.Context().Err() != nil {
			panic(http.ErrAbortHandler)
		}
		if r.Method != http.MethodGet {
			k.writes.Add(1)
		}
		if r.Method == http.MethodDelete {
			k.deletes.Add(1)
		}
		kong.ServeAdmin(w, r)
	}))
	t.Cleanup(k.admin.Close)
	t.Cleanup(k.proxy.Close)
	return k
}

// serving points a world's Zone at the stand-in.
func (k *privateKong) serving(dedicated bool, propagation time.Duration) func(*world) {
	return func(w *world) {
		gateway := &w.zone.Spec.Gateway
		gateway.Admin.URL, gateway.Dedicated, gateway.PropagationDelay = k.admin.URL, dedicated, &metav1.Duration{Duration: propagation}
		address := &gateway.Presets[0].URLs[0]
		address.Scheme, address.Hostname, address.Port = "http", "127.0.0.1", int32(k.proxy.Listener.Addr().(*net.TCPAddr).Port)
	}
}

func (w *world) delayKong(routes, plugins time.Duration) {
	w.kongAdmin(http.MethodPut, kongstandin.DelaysPath, fmt.Sprintf(`{"routesMs":%d,"pluginsMs":%d}`, routes.Milliseconds(), plugins.Milliseconds()))
}
