package kongstandin

import (
	"net"
	"net/netip"
	"regexp"
	"strings"
)

func statuses(fallback ...float64) field {
	var values []any
	for _, status := range fallback {
		values = append(values, status)
	}
	return field{fallback: values}
}

var (
	tally    = field{fallback: 0.0, check: between(0, 255)}
	interval = field{fallback: 0.0, check: between(0, 65535)}
	dnsName  = regexp.MustCompile(`^[\w.-]+$`)
)

var healthChecks = schema{
	"threshold": fixed(0.0),
	"active": {record: schema{
		"type": {fallback: "http", check: word(oneOf("http", "https"))}, "http_path": {fallback: "/", check: word()},
		"https_verify_certificate": {fallback: true, check: boolean},
		"healthy":                  {record: schema{"interval": interval, "successes": tally, "http_statuses": statuses(200, 302)}},
		"unhealthy": {record: schema{
			"interval": interval, "http_failures": tally, "tcp_failures": tally, "timeouts": tally,
			"http_statuses": statuses(429, 404, 500, 501, 502, 503, 504, 505),
		}},
		"concurrency": fixed(10.0), "headers": fixed(nil), "https_sni": fixed(nil), "timeout": fixed(1.0),
	}},
	"passive": {record: schema{
		"type": fixed("http"),
		"healthy": {record: schema{
			"successes": tally, "http_statuses": statuses(200, 201, 202, 203, 204, 205, 206, 207, 208, 226, 300, 301, 302, 303, 304, 305, 306, 307, 308),
		}},
		"unhealthy": {record: schema{"http_failures": tally, "tcp_failures": tally, "timeouts": tally, "http_statuses": statuses(429, 500, 503)}},
	}},
}

func validUpstreamName(name string) string {
	complaint := "must be a valid hostname"
	if _, err := netip.ParseAddr(name); err == nil {
		complaint = "no ip addresses allowed"
	} else if dnsName.MatchString(name) {
		return ""
	} else if regexp.MustCompile(`:\d+$`).MatchString(name) {
		complaint = "no port allowed"
	}
	return "Invalid name ('" + name + "'); " + complaint
}

var upstreamKind = &entityKind{
	name: "upstreams", singular: "upstream", key: "name", unique: [][]string{{"name"}},
	fields: withCommon(schema{
		"updated_at":   {},
		"name":         {required: true, check: word(validUpstreamName)},
		"algorithm":    {fallback: "round-robin", check: word(oneOf("round-robin", "least-connections"))},
		"healthchecks": {record: healthChecks},

		"client_certificate": fixed(nil), "host_header": fixed(nil), "slots": fixed(10000.0), "use_srv_name": fixed(false),
		"hash_on": fixed("none"), "hash_on_cookie": fixed(nil), "hash_on_cookie_path": fixed("/"), "hash_on_header": fixed(nil),
		"hash_on_query_arg": fixed(nil), "hash_on_uri_capture": fixed(nil),
		"hash_fallback": fixed("none"), "hash_fallback_header": fixed(nil), "hash_fallback_query_arg": fixed(nil), "hash_fallback_uri_capture": fixed(nil),
	}),
}

var targetKind = &entityKind{
	name: "targets", nestedName: "targets", key: "target", unique: [][]string{{"target", "upstream"}}, parents: []*entityKind{upstreamKind},
	fields: withCommon(schema{
		"updated_at": {}, "upstream": {required: true},
		"weight": {fallback: 100.0, check: between(0, 65535)},
		"target": {required: true, check: word(unless(func(target string) bool { return !strings.Contains(target, "/") },
			"Invalid target; not a valid hostname or ip address"))},
	}),
	prepare: func(target document) {
		if _, _, err := net.SplitHostPort(text(target, "target")); err != nil && target["target"] != nil {
			target["target"] = text(target, "target") + ":8000"
		}
	},
}
