package kongstandin

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// plugin is one of the plugins that the stand-in implements.
type plugin struct {
	name string
	// perConsumer is false for a plugin that runs before, or decides, who the consumer is.
	perConsumer bool
	// protocols, if set, replaces the usual default.
	protocols []any
	config    schema
	refine    func(config, violations document, unimplemented *[]string)
	// access lets a call go on by returning nil.
	access func(c *call, config document) *reply
}

// implemented is in the order in which Kong runs them.
var implemented = []plugin{
	preFunctionPlugin, jwtPlugin, ipRestrictionPlugin, aclPlugin, rateLimitPlugin, transformerPlugin, terminationPlugin, postFunctionPlugin,
}

func refinePlugin(entity, violations document, unimplemented *[]string) {
	if violations["name"] != nil {
		return
	}
	i := slices.IndexFunc(implemented, func(p plugin) bool { return p.name == text(entity, "name") })
	if i < 0 {
		*unimplemented = append(*unimplemented, "the plugin "+text(entity, "name"))
		return
	}
	p := implemented[i]
	protocols := list("grpc", "grpcs", "http", "https")
	if p.protocols != nil {
		protocols = p.protocols
	}
	if given := entity["protocols"]; given != nil && fmt.Sprint(given) != fmt.Sprint(protocols) {
		*unimplemented = append(*unimplemented, "the field protocols")
	}
	entity["protocols"] = protocols
	config, inner := p.config.fill(part(entity, "config"), unimplemented)
	entity["config"] = config
	if !p.perConsumer && entity["consumer"] != nil {
		violations["consumer"] = "value must be null"
	}
	if len(inner) > 0 {
		violations["config"] = inner
	} else if p.refine != nil {
		p.refine(config, violations, unimplemented)
	}
}

var aclPlugin = plugin{
	name: "acl",
	config: schema{
		"allow": {check: words()}, "deny": {check: words()},
		"hide_groups_header": {fallback: false, check: boolean}, "always_use_authenticated_groups": fixed(false),
	},
	refine: func(config, violations document, _ *[]string) {
		const fields = " of these fields must be non-empty: 'config.allow', 'config.deny'"
		switch allows, denies := len(texts(config, "allow")) > 0, len(texts(config, "deny")) > 0; {
		case allows && denies:
			violations[wholeEntity] = list("exactly one" + fields)
		case !allows && !denies:
			violations[wholeEntity] = list("exactly one"+fields, "at least one"+fields)
		}
	},
	access: func(c *call, config document) *reply {
		if c.consumer == "" {
			return refusal(http.StatusUnauthorized, "Unauthorized")
		}
		groups := c.tables.groupsOf(c.consumer)
		within := func(name string) bool {
			return slices.ContainsFunc(texts(config, name), func(group string) bool { return slices.Contains(groups, group) })
		}
		if c.anonymous && len(texts(config, "allow")) > 0 && !within("allow") {
			return refusal(http.StatusUnauthorized, "Unauthorized")
		}
		if within("deny") || len(texts(config, "allow")) > 0 && !within("allow") {
			return refusal(http.StatusForbidden, "You cannot consume this service")
		}
		if !flag(config, "hide_groups_header") {
			c.request.Header.Set("X-Consumer-Groups", strings.Join(groups, ", "))
		}
		return nil
	},
}

// maxHeadersSeen is how many request headers Kong's plugins get to see.
const maxHeadersSeen = 100

var headerName = regexp.MustCompile(`^[\w-]+$`)

func validHeaderPair(pair string) string {
	name, _, hasValue := strings.Cut(pair, ":")
	switch {
	case !hasValue:
		return "invalid value: " + pair
	case !headerName.MatchString(name):
		return "'" + name + "' is not a valid header"
	}
	return ""
}

func transformation(headers field) field {
	return field{record: schema{"headers": headers, "body": fixed(list()), "querystring": fixed(list())}}
}

var transformerPlugin = plugin{
	name: "request-transformer", perConsumer: true,
	config: schema{
		"remove": transformation(field{fallback: list(), check: words()}),
		"add":    transformation(field{fallback: list(), check: words(validHeaderPair)}),
		"append": transformation(fixed(list())), "rename": transformation(fixed(list())), "http_method": fixed(nil),
		"replace": {record: schema{"headers": fixed(list()), "body": fixed(list()), "querystring": fixed(list()), "uri": fixed(nil)}},
	},
	refine: func(config, _ document, unimplemented *[]string) {
		if added := strings.Join(texts(part(config, "add"), "headers"), " "); strings.Contains(added, "$(") || strings.ContainsAny(added, "\x00\r\n") {
			*unimplemented = append(*unimplemented, "templates and control characters in headers")
		}
	},
	access: func(c *call, config document) *reply {
		// Go does not keep the order of headers, so past the limit any of them counts as unseen.
		headers, blind := c.request.Header, c.headerCount > maxHeadersSeen
		for _, name := range texts(part(config, "remove"), "headers") {
			if !blind {
				headers.Del(name)
			}
		}
		for _, pair := range texts(part(config, "add"), "headers") {
			if name, value, _ := strings.Cut(pair, ":"); blind || headers.Get(name) == "" {
				headers.Set(name, value)
			}
		}
		return nil
	},
}
