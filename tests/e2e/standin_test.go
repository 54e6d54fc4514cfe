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
	down, hung   atomic.Bool
}

// newPrivateKong must come before the world that uses it, so that it outlasts the world's clean-up.
func newPrivateKong(t *testing.T) *privateKong {
	kong, k := kongstandin.New(http.DefaultTransport), &privateKong{}
	k.proxy = httptest.NewServer(http.HandlerFunc(kong.ServeProxy))
	k.admin = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for k.hung.Load() && r.Context().Err() == nil {
			time.Sleep(tick)
		}
		if k.down.Load() || r.Context().Err() != nil {
			panic(http.ErrAbortHandler)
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
