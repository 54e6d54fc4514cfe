package worker

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTenantsCannotPointAtTheWorkersOwnMachineOrLink(t *testing.T) {
	allowed := []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	for address, refused := range map[string]bool{
		"192.0.2.1:443": false, "10.0.0.1:5000": false, "127.0.0.1:5000": false,
		"127.0.0.2:5000": true, "[::1]:80": true, "[::ffff:127.0.0.2]:80": true, "169.254.0.1:80": true, "0.0.0.0:80": true,
	} {
		assert.Equal(t, refused, checkAddress(address, allowed) != nil, address)
	}
}
