package kongstandin

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"time"
)

// call is a request on its way through the plugins.
type call struct {
	request     *http.Request
	headerCount int
	// tables is the database, where consumers and their grants are always current.
	tables *tables
	route  route
	// path is the request's, normalized, and matched the start of it that the route matched.
	path, matched string
	// consumer is the caller's id, once known.
	consumer  string
	anonymous bool
	to        destination
	// instance is the plugin that is running.
	instance document
	// answerHeaders go back to the caller, in front of the upstream's own.
	answerHeaders http.Header
	counters      map[string]*counter
	now           time.Time
}

// destination is where a call goes: a host and port, or one of the targets of an upstream.
type destination struct {
	scheme, server, path string
	upstream             document
}

var unresolved = refusal(http.StatusServiceUnavailable, "name resolution failed")

// ServeProxy serves the data path.
func (k *Kong) ServeProxy(w http.ResponseWriter, r *http.Request) {
	c := &call{
		request: r.Clone(r.Context()), headerCount: len(r.Header), tables: k.tables, path: normalize(r.URL.EscapedPath()),
		answerHeaders: w.Header(), counters: k.counters, now: k.now(),
	}
	if refused := k.admit(c); refused != nil {
		refused.send(w)
		return
	}
	proxy := httputil.ReverseProxy{
		Transport: k.upstreams,
		Rewrite:   c.forward,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			if _, unknown := errors.AsType[*net.DNSError](err); unknown {
				unresolved.send(w)
			} else if errors.Is(err, errNoPeer) {
				refusal(http.StatusServiceUnavailable, err.Error()).send(w)
			} else {
				http.Error(w, "An invalid response was received from the upstream server", http.StatusBadGateway)
			}
		},
	}
	switch {
	case c.to.upstream != nil:
		proxy.Transport = balancer{k, c.to.upstream, number(c.route.service, "retries")}
	case strings.HasSuffix(hostname(c.to.server), ".invalid"):
		unresolved.send(w)
		return
	}
	proxy.ServeHTTP(w, c.request)
}

// admit routes a call and runs its plugins.
func (k *Kong) admit(c *call) *reply {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.propagate(); k.routesStale {
		k.routes, k.routesStale = buildRoutes(k.serving), false
	}
	found := slices.ContainsFunc(k.routes, func(candidate route) (matches bool) {
		c.route = candidate
		c.matched, matches = candidate.match(c.request, c.path)
		return matches
	})
	switch {
	case !found:
		return refusal(http.StatusNotFound, "no Route matched with those values")
	case !slices.Contains(texts(c.route.entity, "protocols"), "http"):
		return refusal(http.StatusUpgradeRequired, "Please use HTTPS protocol")
	}
	service := c.route.service
	c.to = destination{
		scheme: text(service, "protocol"), server: fmt.Sprintf("%s:%v", text(service, "host"), service["port"]),
		path: c.route.upstreamPath(c.path, c.matched), upstream: k.tables.find(upstreamKind, document{"name": service["host"]}),
	}
	for _, p := range implemented {
		if c.instance = k.instanceFor(c, p.name); c.instance != nil {
			if refused := p.access(c, part(c.instance, "config")); refused != nil {
				return refused
			}
		}
	}
	if c.route.service == nil {
		return refusal(http.StatusServiceUnavailable, "no Service found with those values")
	}
	return nil
}

// instanceFor returns the most specific instance of a plugin. Only that one runs.
func (k *Kong) instanceFor(c *call, name string) document {
	routeID, serviceID := text(c.route.entity, "id"), parent(c.route.entity, "service")
	key := func(id string) any {
		if id == "" {
			return nil
		}
		return document{"id": id}
	}
	var scopes [][3]string
	if c.consumer != "" {
		scopes = [][3]string{{routeID, serviceID, c.consumer}, {routeID, "", c.consumer}, {"", serviceID, c.consumer}, {routeID, serviceID, ""}, {"", "", c.consumer}}
	}
	for _, scope := range append(scopes, [3]string{routeID, serviceID, ""}, [3]string{routeID, "", ""}, [3]string{"", serviceID, ""}, [3]string{}) {
		instance := k.serving.find(pluginKind, document{"name": name, "route": key(scope[0]), "service": key(scope[1]), "consumer": key(scope[2])})
		if flag(instance, "enabled") {
			return instance
		}
	}
	return nil
}

func (c *call) forward(p *httputil.ProxyRequest) {
	target := p.Out.URL
	target.Scheme, target.Host = c.to.scheme, c.to.server
	target.Path, _ = url.PathUnescape(c.to.path) // It came from a URL that parsed.
	target.RawPath = c.to.path
	if !flag(c.route.entity, "preserve_host") {
		p.Out.Host = ""
	}
	p.Out.Header["X-Forwarded-For"] = p.In.Header["X-Forwarded-For"]
	p.SetXForwarded()
	caller, _, _ := net.SplitHostPort(p.In.RemoteAddr)
	p.Out.Header.Set("X-Real-Ip", caller)
	p.Out.Header.Set("X-Forwarded-Host", hostname(p.In.Host))
	p.Out.Header.Set("X-Forwarded-Path", p.In.URL.EscapedPath())
	if p.Out.Header.Del("X-Forwarded-Prefix"); flag(c.route.entity, "strip_path") {
		p.Out.Header.Set("X-Forwarded-Prefix", c.matched)
	}
}
