package kongstandin

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

func parseNetwork(entry string) (netip.Prefix, error) {
	if address, err := netip.ParseAddr(entry); err == nil {
		return address.Prefix(address.BitLen())
	}
	return netip.ParsePrefix(entry)
}

var networks = field{check: words(unless(func(entry string) bool { _, err := parseNetwork(entry); return err == nil }, "invalid ip or cidr range: '{}'"))}

var ipRestrictionPlugin = plugin{
	name: "ip-restriction", perConsumer: true,
	protocols: list("http", "https", "tcp", "tls", "grpc", "grpcs"),
	config:    schema{"allow": networks, "deny": networks, "message": fixed(nil), "status": fixed(nil)},
	refine: func(config, violations document, _ *[]string) {
		if len(texts(config, "allow"))+len(texts(config, "deny")) == 0 {
			violations[wholeEntity] = list("at least one of these fields must be non-empty: 'config.allow', 'config.deny'")
		}
	},
	access: func(c *call, config document) *reply {
		peer, _ := netip.ParseAddrPort(c.request.RemoteAddr)
		within := func(name string) bool {
			return slices.ContainsFunc(texts(config, name), func(entry string) bool {
				network, _ := parseNetwork(entry) // It parsed when it was stored.
				return network.Contains(peer.Addr())
			})
		}
		if within("deny") || len(texts(config, "allow")) > 0 && !within("allow") {
			return refusal(http.StatusForbidden, "IP address not allowed: "+peer.Addr().String())
		}
		return nil
	},
}

var terminationPlugin = plugin{
	name: "request-termination", perConsumer: true,
	config: schema{
		"status_code": {fallback: 503.0, check: between(100, 599)}, "message": {check: word()},
		"body": fixed(nil), "content_type": fixed(nil), "echo": fixed(false), "trigger": fixed(nil),
	},
	access: func(_ *call, config document) *reply {
		return refusal(number(config, "status_code"), text(config, "message"))
	},
}

// window is a stretch of the clock in which calls are counted.
type window struct {
	name   string
	length time.Duration
}

var windows = []window{{"second", time.Second}, {"minute", time.Minute}, {"hour", time.Hour}}

// counter holds the calls of one window.
type counter struct {
	start time.Time
	calls int
}

var redisFields = schema{
	"host": {check: word()}, "port": {fallback: 6379.0, check: between(0, 65535)}, "password": {check: word()},
	"ssl": {fallback: false, check: boolean}, "ssl_verify": {fallback: false, check: boolean}, "server_name": {check: word()},
	"database": fixed(0.0), "timeout": fixed(2000.0), "username": fixed(nil),
}

// rateLimitPlugin takes the redis policy but counts in memory, which for one node comes to the same.
var rateLimitPlugin = plugin{
	name: "rate-limiting", perConsumer: true,
	config: schema{
		"second": {check: positive}, "minute": {check: positive}, "hour": {check: positive},
		"limit_by":       {fallback: "consumer", check: word(oneOf("consumer", "service"))},
		"policy":         {fallback: "local", check: word(oneOf("local", "redis"))},
		"redis":          {record: redisFields},
		"fault_tolerant": {fallback: true, check: boolean}, "hide_client_headers": {fallback: false, check: boolean},

		"day": fixed(nil), "month": fixed(nil), "year": fixed(nil), "header_name": fixed(nil), "path": fixed(nil),
		"error_code": fixed(429.0), "error_message": fixed("API rate limit exceeded"), "sync_rate": fixed(-1.0),
	},
	refine: refineRateLimit,
	access: limitRate,
}

func positive(value any) any {
	if amount, _ := value.(float64); amount <= 0 {
		return "value must be greater than 0"
	}
	return nil
}

func refineRateLimit(config, violations document, _ *[]string) {
	// Kong answers with the older spelling of these too.
	for name, value := range maps.Clone(part(config, "redis")) {
		config["redis_"+name] = value
	}
	limited := slices.DeleteFunc(slices.Clone(windows), func(w window) bool { return config[w.name] == nil })
	if len(limited) == 0 {
		violations[wholeEntity] = list("at least one of these fields must be non-empty: 'config.second', 'config.minute', 'config.hour', 'config.day', 'config.month', 'config.year'")
	}
	for i := 1; i < len(limited); i++ {
		if short, long := limited[i-1].name, limited[i].name; number(config, long) < number(config, short) {
			violations["config"] = fmt.Sprintf("The limit for %s(%.1f) cannot be lower than the limit for %s(%.1f)", long, config[long], short, config[short])
		}
	}
	if text(config, "policy") == "redis" && config["redis_host"] == nil {
		violations[wholeEntity] = list("failed conditional validation given value of field 'config.policy'")
		violations["config"] = document{"redis": document{"host": "required field missing"}}
	}
}

func limitRate(c *call, config document) *reply {
	subject := c.consumer
	if text(config, "limit_by") == "service" {
		subject = ""
	}
	var counters []*counter
	var refused *reply
	headers, fewest := map[string]int{}, -1
	for _, w := range windows {
		limit, start := number(config, w.name), c.now.Truncate(w.length)
		if limit == 0 {
			continue
		}
		key := strings.Join([]string{parent(c.instance, "route"), parent(c.instance, "service"), subject, w.name}, ":")
		if held := c.counters[key]; held == nil || !held.start.Equal(start) {
			c.counters[key] = &counter{start: start}
		}
		counters = append(counters, c.counters[key])
		left, reset := limit-c.counters[key].calls, int(start.Add(w.length).Unix()-c.now.Unix())
		remaining := max(left-1, 0)
		headers["X-RateLimit-Limit-"+w.name], headers["X-RateLimit-Remaining-"+w.name] = limit, remaining
		if fewest < 0 || remaining <= fewest {
			fewest, headers["RateLimit-Limit"], headers["RateLimit-Remaining"], headers["RateLimit-Reset"] = remaining, limit, remaining, reset
		}
		if left <= 0 {
			refused, headers["Retry-After"] = cmp.Or(refused, refusal(http.StatusTooManyRequests, text(config, "error_message"))), reset
		}
	}
	for name, value := range headers {
		if !flag(config, "hide_client_headers") {
			c.answerHeaders.Set(name, strconv.Itoa(value))
		}
	}
	for _, counted := range counters {
		if refused == nil {
			counted.calls++
		}
	}
	return refused
}
