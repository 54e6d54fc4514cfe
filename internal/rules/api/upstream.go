package api

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
)

// PoolDomain ends the names that only Kong resolves, to the targets of a balancer.
const PoolDomain = ".windlass.invalid"

// Endpoint is an http or https URL taken apart.
type Endpoint struct {
	Scheme string
	Host   string
	Port   int
	Path   string
}

var (
	hostName = regexp.MustCompile(`^([a-z0-9_]([a-z0-9_-]*[a-z0-9])?\.)*[a-z0-9_]([a-z0-9_-]*[a-z0-9])?$`)
	// Resolvers read 2130706433, 0x7f.1 and 0177.0.0.1 as addresses.
	numericEnding = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)
	// Clusters take pod and service addresses from this range, as they do from the private ones.
	sharedAddressSpace = netip.MustParsePrefix("100.64.0.0/10")
)

// ParseEndpoint reads a URL. Its errors do not repeat the URL, which may hold a password.
func ParseEndpoint(text string) (Endpoint, error) {
	parsed, err := url.Parse(text)
	switch {
	case err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "":
		return Endpoint{}, errors.New("must be an http or https URL, such as https://orders.example.com/api")
	case parsed.User != nil:
		return Endpoint{}, errors.New("the URL holds a user name or password; remove it")
	case strings.ContainsAny(text, "?#"):
		return Endpoint{}, errors.New("the URL has a query or fragment; end it with the path")
	case strings.ContainsAny(parsed.EscapedPath(), "[]"):
		return Endpoint{}, errors.New("the URL's path has square brackets; escape them as %5B and %5D")
	case strings.Contains(parsed.Path, "//"):
		return Endpoint{}, errors.New("the URL's path has two slashes in a row; remove one")
	}
	endpoint := Endpoint{Scheme: parsed.Scheme, Host: strings.TrimSuffix(strings.ToLower(parsed.Hostname()), "."), Port: 80, Path: parsed.EscapedPath()}
	if parsed.Scheme == "https" {
		endpoint.Port = 443
	}
	if parsed.Port() != "" {
		if endpoint.Port, err = strconv.Atoi(parsed.Port()); err != nil || endpoint.Port < 1 || endpoint.Port > 65535 {
			return Endpoint{}, errors.New("the URL's port must be between 1 and 65535")
		}
	}
	if address, err := netip.ParseAddr(endpoint.Host); err == nil && address.Zone() == "" {
		endpoint.Host = address.Unmap().String()
	} else if !hostName.MatchString(endpoint.Host) || numericEnding.MatchString(endpoint.Host) {
		return Endpoint{}, errors.New("the URL's host must be a DNS name in ASCII, or an address in its usual form")
	}
	return endpoint, nil
}

// server identifies what listens at e, taking all names of the local machine for one.
func (e Endpoint) server() string {
	host := e.Host
	address, _ := netip.ParseAddr(host)
	if address.IsLoopback() || address.IsUnspecified() || host == "localhost" || strings.HasSuffix(host, ".localhost") {
		host = "localhost"
	}
	host = strings.TrimSuffix(strings.TrimSuffix(host, ".cluster.local"), ".svc")
	return net.JoinHostPort(host, strconv.Itoa(e.Port))
}

// SameServer reports whether two URLs plainly lead to one place.
func SameServer(a, b string) bool {
	first, firstErr := ParseEndpoint(a)
	second, secondErr := ParseEndpoint(b)
	return firstErr == nil && secondErr == nil && first.server() == second.server() &&
		strings.TrimRight(first.Path, "/") == strings.TrimRight(second.Path, "/")
}

// internal reports whether e means something only from where the gateway runs.
func (e Endpoint) internal() bool {
	if address, err := netip.ParseAddr(e.Host); err == nil {
		return !address.IsGlobalUnicast() || address.IsPrivate() || sharedAddressSpace.Contains(address)
	}
	dotted := e.Host + "."
	return !strings.Contains(e.Host, ".") || strings.Contains(dotted, ".svc.") || e.Host == "kubernetes.default" ||
		e.Host == "metadata.google.internal" || strings.HasSuffix(dotted, ".localhost.") || strings.HasSuffix(dotted, ".cluster.local.")
}

// admittedBy reports whether an entry of allowedUpstreams covers e.
func (e Endpoint) admittedBy(entry string) bool {
	address, _ := netip.ParseAddr(e.Host)
	if network, err := netip.ParsePrefix(entry); err == nil {
		return network.Contains(address)
	}
	if single, err := netip.ParseAddr(entry); err == nil {
		return single == address
	}
	entry = strings.ToLower(entry)
	if domain, isPattern := strings.CutPrefix(entry, "*."); isPattern {
		return strings.HasSuffix(e.Host, "."+domain)
	}
	return e.Host == entry
}

func checkAllowedUpstream(entry string) error {
	_, prefixErr := netip.ParsePrefix(entry)
	_, addressErr := netip.ParseAddr(entry)
	if prefixErr != nil && addressErr != nil && !hostName.MatchString(strings.TrimPrefix(strings.ToLower(entry), "*.")) {
		return fmt.Errorf("%q must be a host name, a pattern such as *.shop.svc, an address or a CIDR range, without a scheme or port", entry)
	}
	return nil
}

// CheckUpstream refuses an upstream that a tenant of zone may not send traffic to.
// While the zone is nil, only what no zone could allow is refused.
func CheckUpstream(text string, zone *adminv1.Zone, allZones []*adminv1.Zone) error {
	upstream, err := ParseEndpoint(text)
	if err != nil {
		return err
	}
	if strings.HasSuffix(upstream.Host, PoolDomain) {
		return errors.New("the gateway keeps that domain for itself; give the address of your service")
	}
	for _, other := range allZones {
		for _, reserved := range []string{other.Spec.Gateway.Admin.URL, other.Spec.IdentityProvider.URL, other.Spec.IdentityProvider.Admin.URL} {
			if endpoint, err := ParseEndpoint(reserved); err == nil && endpoint.server() == upstream.server() {
				return errors.New("the URL leads to the platform's own Kong or Keycloak; give the address of your service")
			}
		}
	}
	if zone != nil && upstream.internal() && !slices.ContainsFunc(zone.Spec.AllowedUpstreams, upstream.admittedBy) {
		return fmt.Errorf("%s is a loopback, link-local, private or cluster-internal host; use another, or ask an administrator to add it to spec.allowedUpstreams of Zone %s",
			upstream.Host, zone.Name)
	}
	return nil
}
