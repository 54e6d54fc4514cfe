package api

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
)

func TestANameIsJudgedByTheAddressItHas(t *testing.T) {
	own, other := &adminv1.Zone{ObjectMeta: metav1.ObjectMeta{Namespace: "dev"}}, &adminv1.Zone{ObjectMeta: metav1.ObjectMeta{Namespace: "prod"}}
	own.Spec.AllowedUpstreams, other.Spec.AllowedUpstreams = []string{"*.shop.svc", "10.1.0.0/16"}, []string{"10.2.0.0/16"}
	other.Spec.Gateway.Admin.URL = "http://10.1.0.9:8001"
	for _, c := range []struct {
		host, peer string
		allowed    bool
	}{
		{"example.com", "192.0.2.1:443", true},
		{"example.com", "10.1.0.1:443", true},
		{"hooks.shop.svc", "10.9.0.1:80", true},
		{"example.com", "10.2.0.1:443", false},
		{"example.com", "[::ffff:127.0.0.1]:443", false},
		{"hooks.shop.svc", "10.1.0.9:8001", false},
	} {
		err := ReachOf("dev", []*adminv1.Zone{own, other}).CheckPeer(c.host, netip.MustParseAddrPort(c.peer))
		assert.Equal(t, c.allowed, err == nil, "%v: %v", c, err)
	}
}
