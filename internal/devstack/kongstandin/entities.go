package kongstandin

import (
	"cmp"
	"crypto/rand"
	"encoding/pem"
	"maps"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// entityKind is one of Kong's tables.
type entityKind struct {
	name string
	// singular is the name of a foreign key to it, and nestedName its name below a parent.
	singular, nestedName string
	// key is the field by which a path can name an entity instead of by id.
	key string
	// unique lists the sets of fields that no two entities share.
	unique  [][]string
	parents []*entityKind
	fields  schema
	// prepare may rewrite the input. refine adds the violations that span fields.
	prepare func(document)
	refine  func(filled, violations document, unimplemented *[]string)
}

var (
	uuidForm  = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	validName = unless(regexp.MustCompile(`^([\w.~-]|[^\x00-\x7f])+$`).MatchString,
		"invalid value '{}': the only accepted ascii characters are alphanumerics or ., -, _, and ~")
	validTag = unless(regexp.MustCompile(`^[^,/\x00-\x1f\x7f]+$`).MatchString,
		"invalid tag '{}': expected printable ascii (except `,` and `/`) or valid utf-8 sequences")
	noEmptySegment = unless(func(path string) bool { return !strings.Contains(path, "//") }, "must not have empty segments")
	timeout        = field{fallback: 60000.0, check: between(1, 2147483646)}
)

func withCommon(fields schema) schema {
	maps.Copy(fields, schema{
		"id":         {check: word(unless(uuidForm.MatchString, "expected a valid UUID"))},
		"tags":       {check: words(validTag)},
		"created_at": {},
	})
	return fields
}

var serviceKind = &entityKind{
	name: "services", singular: "service", key: "name", unique: [][]string{{"name"}},
	fields: withCommon(schema{
		"updated_at": {},
		"name":       {check: word(validName)},
		"protocol":   {fallback: "http", check: word(oneOf("grpc", "grpcs", "http", "https", "tcp", "tls", "tls_passthrough", "udp"))},
		"host":       {required: true, check: word(unless(regexp.MustCompile(`^([^:]+|\[.+\])$`).MatchString, "must not have a port"))},
		"port":       {fallback: 80.0, check: between(0, 65535)},
		"path":       {check: word(unless(regexp.MustCompile(`^/`).MatchString, "should start with: /"), noEmptySegment)},
		"enabled":    {fallback: true, check: boolean},
		"retries":    {fallback: 5.0, check: between(0, 32767)},

		"connect_timeout": timeout, "read_timeout": timeout, "write_timeout": timeout,
		"ca_certificates": fixed(nil), "client_certificate": fixed(nil), "tls_verify": fixed(nil), "tls_verify_depth": fixed(nil),
	}),
	prepare: expandURL,
	refine: func(service, violations document, unimplemented *[]string) {
		if violations["protocol"] == nil && !strings.HasPrefix(text(service, "protocol"), "http") {
			*unimplemented = append(*unimplemented, "protocols other than http and https")
		}
	},
}

func expandURL(service document) {
	address, err := url.Parse(text(service, "url"))
	if _, given := service["url"]; !given || err != nil {
		return
	}
	delete(service, "url")
	if address.Path != "" {
		service["path"] = address.Path
	}
	if address.Host != "" {
		port, _ := strconv.ParseFloat(cmp.Or(address.Port(), map[string]string{"https": "443"}[address.Scheme], "80"), 64)
		service["protocol"], service["host"], service["port"] = address.Scheme, address.Hostname(), port
	}
}

var routeKind = &entityKind{
	name: "routes", singular: "route", nestedName: "routes", key: "name", unique: [][]string{{"name"}}, parents: []*entityKind{serviceKind},
	fields: withCommon(schema{
		"updated_at": {}, "service": {},
		"name":      {check: word(validName)},
		"protocols": {fallback: list("http", "https"), check: words(oneOf("http", "https"))},
		"methods":   {check: words(unless(regexp.MustCompile(`^[A-Z]+$`).MatchString, "invalid value: {}"))},
		"hosts": {check: words(unless(regexp.MustCompile(`^(\*\.)?[^*]+(\.\*)?$`).MatchString,
			"invalid wildcard: must be placed at leftmost or rightmost label"))},
		"paths": {check: words(
			unless(regexp.MustCompile(`^~?/`).MatchString, "should start with: / (fixed path) or ~/ (regex path)"), noEmptySegment,
			unless(func(path string) bool { _, err := compilePath(path); return err == nil }, "invalid regex: '{}'"))},
		"strip_path":    {fallback: true, check: boolean},
		"preserve_host": {fallback: false, check: boolean},
		"headers":       {},

		"snis": fixed(nil), "sources": fixed(nil), "destinations": fixed(nil),
		"https_redirect_status_code": fixed(426.0), "path_handling": fixed("v0"), "regex_priority": fixed(0.0),
		"request_buffering": fixed(true),
		// Server-sent events are passed on as they come either way.
		"response_buffering": {fallback: true, check: boolean},
	}),
	refine: func(route, violations document, unimplemented *[]string) {
		hosts := texts(route, "hosts")
		if len(texts(route, "paths"))+len(texts(route, "methods"))+len(hosts)+len(part(route, "headers")) == 0 {
			violations[wholeEntity] = list("must set one of 'methods', 'hosts', 'headers', 'paths', 'snis' when 'protocols' is 'https'")
		}
		if part(route, "headers")["host"] != nil {
			violations["headers"] = "cannot contain 'host' header, which must be specified in the 'hosts' attribute"
		}
		if violations["hosts"] == nil && strings.Contains(strings.Join(hosts, ""), "*") {
			*unimplemented = append(*unimplemented, "wildcard hosts")
		}
	},
}

var consumerKind = &entityKind{
	name: "consumers", singular: "consumer", key: "username", unique: [][]string{{"username"}, {"custom_id"}},
	fields: withCommon(schema{"updated_at": {}, "username": {check: word()}, "custom_id": {check: word()}}),
	refine: func(consumer, violations document, _ *[]string) {
		if consumer["username"] == nil && consumer["custom_id"] == nil {
			violations[wholeEntity] = list("at least one of these fields must be non-empty: 'custom_id', 'username'")
		}
	},
}

var aclKind = &entityKind{
	name: "acls", nestedName: "acls", key: "group", unique: [][]string{{"consumer", "group"}}, parents: []*entityKind{consumerKind},
	fields: withCommon(schema{"consumer": {required: true}, "group": {required: true, check: word()}}),
}

var credentialKind = &entityKind{
	name: "jwts", nestedName: "jwt", key: "key", unique: [][]string{{"key"}}, parents: []*entityKind{consumerKind},
	fields: withCommon(schema{
		"consumer": {required: true}, "key": {check: word()}, "secret": {check: word()}, "rsa_public_key": {check: word()},
		"algorithm": {fallback: "HS256", check: word(oneOf(algorithms...))},
	}),
	prepare: func(credential document) {
		for _, name := range []string{"key", "secret"} {
			if credential[name] == nil {
				credential[name] = rand.Text()
			}
		}
	},
	refine: func(credential, violations document, _ *[]string) {
		if violations["algorithm"] != nil || strings.HasPrefix(text(credential, "algorithm"), "HS") {
			return
		}
		if block, _ := pem.Decode([]byte(text(credential, "rsa_public_key"))); block != nil {
			return
		}
		violations[wholeEntity], violations["rsa_public_key"] = list("failed conditional validation given value of field 'algorithm'"), "invalid key"
		if credential["rsa_public_key"] == nil {
			violations["rsa_public_key"] = "required field missing"
		}
	},
}

var pluginKind = &entityKind{
	name: "plugins", nestedName: "plugins", key: "instance_name",
	unique:  [][]string{{"instance_name"}, {"consumer", "name", "route", "service"}},
	parents: []*entityKind{serviceKind, routeKind, consumerKind},
	fields: withCommon(schema{
		"updated_at": {}, "service": {}, "route": {}, "consumer": {}, "config": {},
		"name": {required: true, check: word()}, "instance_name": {check: word(validName)},
		"enabled":   {fallback: true, check: boolean},
		"protocols": {},
	}),
	refine: refinePlugin,
}

var entityKinds = []*entityKind{serviceKind, routeKind, consumerKind, aclKind, credentialKind, pluginKind, upstreamKind, targetKind}

// wholeEntity is where Kong lists the violations that belong to no one field.
const wholeEntity = "@entity"
