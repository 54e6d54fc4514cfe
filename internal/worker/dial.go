package worker

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"
)

// tenantTransport returns a transport for addresses that tenants give. It looks at each address as it
// connects, after names and redirects, and refuses the worker's own machine and link unless allowed.
func tenantTransport(allowed []string) (*http.Transport, error) {
	var networks []netip.Prefix
	for _, text := range allowed {
		network, err := netip.ParsePrefix(text)
		if err != nil {
			return nil, fmt.Errorf("--allowed-networks: %q is not a CIDR range", text)
		}
		networks = append(networks, network)
	}
	dialer := &net.Dialer{Timeout: 10 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
		return checkAddress(address, networks)
	}}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = dialer.DialContext
	return transport, nil
}

func checkAddress(address string, allowed []netip.Prefix) error {
	peer, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	host := peer.Addr().Unmap()
	if host.IsGlobalUnicast() || slices.ContainsFunc(allowed, func(network netip.Prefix) bool { return network.Contains(host) }) {
		return nil
	}
	return fmt.Errorf("%s is a loopback or link-local address, and not in the worker's --allowed-networks", host)
}
