package kong

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

const maxWeight = 65535

// share is one of the places that calls are spread over.
type share struct {
	api.Endpoint
	weight int
}

// pool returns a Kong upstream, and then its targets. A service uses it by taking its name as the host.
func (b blueprint) pool(service string, tags []string, strategy roverv1.BalancingStrategy, checks *healthChecks, shares []share) []entity {
	pool := entity{kind: pools, ID: b.id("upstream", service), Name: names.Digest(service) + api.PoolDomain, Tags: tags, Algorithm: "round-robin", Checks: checks}
	if strategy == roverv1.LeastConnections {
		pool.Algorithm = "least-connections"
	}
	entities := []entity{pool}
	for _, s := range shares {
		if address, err := netip.ParseAddr(s.Host); err == nil {
			s.Host = address.StringExpanded() // Kong stores an IPv6 address in full.
		}
		if i := slices.IndexFunc(entities, func(e entity) bool { return e.Target == s.Address() }); i >= 0 {
			entities[i].Weight += s.weight
			continue
		}
		entities = append(entities, entity{
			kind: targets, ID: b.id("target", service, s.Address()), Tags: tags, Pool: &foreignKey{pool.ID}, Target: s.Address(), Weight: s.weight,
		})
	}
	return entities
}

type healthChecks struct {
	Active struct {
		Type              string       `json:"type"`
		Path              string       `json:"http_path"`
		VerifyCertificate bool         `json:"https_verify_certificate"`
		Healthy           whileHealthy `json:"healthy"`
		Unhealthy         whileFailing `json:"unhealthy"`
	} `json:"active"`
	Passive struct {
		Healthy   successes `json:"healthy"`
		Unhealthy failures  `json:"unhealthy"`
	} `json:"passive"`
}

type successes struct {
	Count int `json:"successes"`
}

type failures struct {
	HTTP     int `json:"http_failures"`
	TCP      int `json:"tcp_failures"`
	Timeouts int `json:"timeouts"`
}

type whileHealthy struct {
	successes
	Seconds  float64 `json:"interval"`
	Statuses []int   `json:"http_statuses"`
}

type whileFailing struct {
	failures
	Seconds  float64 `json:"interval"`
	Statuses []int   `json:"http_statuses"`
}

// noChecks leaves certificates unverified, as Kong does when it sends the calls themselves.
func noChecks() *healthChecks {
	var checks healthChecks
	checks.Active.Type, checks.Active.Path = "http", "/"
	checks.Active.Healthy.Statuses = []int{http.StatusOK, http.StatusFound}
	checks.Active.Unhealthy.Statuses = []int{429, 404, 500, 501, 502, 503, 504, 505}
	return &checks
}

// circuitBreaker watches the calls themselves. As a target that gets no calls could never recover that
// way, Kong also asks it while it is out, and takes any answer that shows a working server.
func circuitBreaker(upstream api.Endpoint) *healthChecks {
	checks := noChecks()
	checks.Passive.Healthy, checks.Passive.Unhealthy = successes{30}, failures{10, 10, 10}
	checks.Active.Type, checks.Active.Path = upstream.Scheme, cmp.Or(upstream.Path, "/")
	checks.Active.Healthy = whileHealthy{successes: successes{3}, Statuses: []int{200, 204, 301, 302, 303, 307, 308, 400, 401, 403, 404, 405}}
	checks.Active.Unhealthy = whileFailing{failures{1, 1, 1}, 1, []int{429, 500, 501, 502, 503, 504, 505}}
	return checks
}

// zoneChecks asks each gateway every second.
func zoneChecks(scheme, path string) *healthChecks {
	checks := noChecks()
	checks.Active.Type, checks.Active.Path = scheme, path
	checks.Active.Healthy.Seconds, checks.Active.Healthy.successes = 1, successes{1}
	checks.Active.Unhealthy.Seconds, checks.Active.Unhealthy.failures = 1, failures{1, 1, 1}
	return checks
}

// pickedPath is the path of a service whose upstream pickByWeight chooses. The script cuts it off again.
const pickedPath = "/_"

// pickByWeight returns a script for upstreams that differ in scheme or path, which a pool's targets cannot.
// Hosts and escaped paths hold no quote, backslash or line break, so they stay text.
func pickByWeight(shares []share) string {
	total := 0
	for _, s := range shares {
		total += s.weight
	}
	var urls []string
	summed, given := 0, 0
	for i, s := range shares {
		// The weights become whole percentages, of at least 1 each.
		summed += s.weight
		upTo := min(max((100*summed+total/2)/total, given+1), 100-(len(shares)-1-i))
		path := fmt.Sprintf("%q", strings.TrimSuffix(s.Path, "/"))
		if path == `""` {
			path = `ngx.var.upstream_uri == "` + pickedPath + `" and "/" or ""`
		}
		host := strings.TrimSuffix(s.Address(), fmt.Sprintf(":%d", s.Port))
		urls, given = append(urls, fmt.Sprintf("{ %d, %q, %q, %d, %s }", upTo-given, s.Scheme, host, s.Port, path)), upTo
	}
	return "local urls = { " + strings.Join(urls, ", ") + ` }
local pick = math.random(100)
for _, u in ipairs(urls) do
  pick = pick - u[1]
  if pick <= 0 then
    kong.service.request.set_scheme(u[2])
    kong.service.set_target(u[3], u[4])
    kong.service.request.set_header("Host", u[3] .. ":" .. u[4])
    ngx.var.upstream_uri = u[5] .. ngx.var.upstream_uri:sub(3)
    return
  end
end`
}
