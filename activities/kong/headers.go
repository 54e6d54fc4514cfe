package kong

import (
	"cmp"
	"slices"
	"strings"

	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
)

const scopesHeader = "x-scopes"

// strictHeaders refuses the two kinds of call in which a caller has a say in the headers for the upstream:
// Kong's plugins see only 100 headers, and Kong deletes those named in Connection after the plugins ran.
const strictHeaders = `local headers, truncated = ngx.req.get_headers()
local named = tostring(headers.connection or ""):lower():gsub("keep%-alive", ""):gsub("close", ""):gsub("upgrade", ""):gsub("http2%-settings", ""):gsub("%f[%w]te%f[%W]", "")
if truncated or named:find("[^, ]") then
  return kong.response.exit(400, { message = "too many headers, or Connection names a header" })
end`

// rewrite returns the transformer of a backend for one subscriber, or with an empty grant for all others.
// Kong runs only the most specific one, so each is complete. It keeps the caller's token from the upstream,
// which could replay it, and drops the headers by which a caller could pose as the gateway.
func (d *draft) rewrite(backend *gatewayv1.Backend, grant gatewayv1.ConsumeRouteSpec, tags []string, on scope) entity {
	remove := slices.Concat([]string{"authorization", hopHeader}, spellings(scopesHeader), spellings("x-consumer-groups"))
	for _, setByKong := range []string{"x-consumer-username", "x-consumer-id", "x-credential-identifier"} {
		remove = append(remove, spellings(setByKong)[1:]...)
	}
	var add []string
	if len(grant.Scopes) > 0 {
		add = append(add, scopesHeader+":"+strings.Join(grant.Scopes, " "))
	} else if !d.site.Guarded() && !d.site.Zone.Spec.Gateway.StrictHeaders {
		// Past the 100th header nothing is removed, but what is added still overwrites.
		add = append(add, scopesHeader+": ")
	}
	// A subscriber's own credentials never fall back on the provider's.
	authorization := string(d.secret(cmp.Or(grant.Authorization, backend.Authorization), api.AuthorizationKey))
	if api.CheckHeaderValue(authorization) == nil {
		add = append(add, "authorization:"+authorization)
	}

	// The provider's changes come first, so that a subscriber cannot add what the provider removes or sets.
	for _, changes := range [][]string{backend.Headers.Add, backend.Headers.Remove, grant.Headers.Add, grant.Headers.Remove} {
		for _, change := range changes {
			name, value := api.SplitHeader(change)
			if !slices.Contains(remove, api.HeaderKey(name)) {
				if remove = slices.Concat(remove, spellings(api.HeaderKey(name)), []string{strings.ToLower(name)}); api.CheckHeaderValue(value) == nil {
					add = append(add, strings.ToLower(name)+":"+value)
				}
			}
		}
	}
	slices.Sort(remove)
	plugin := d.plugin(headersPlugin, encode(headersSettings{Remove: headerList{slices.Compact(remove)}, Add: headerList{add}}), tags, on)
	plugin.confidential = authorization != ""
	return plugin
}

// spellings returns name, and then name with any of its dashes as underscores, which many servers read
// as dashes. Of a name with many dashes it returns only the two pure forms.
func spellings(name string) []string {
	const maxDashes = 4
	first, rest, found := strings.Cut(name, "-")
	switch {
	case !found:
		return []string{name}
	case strings.Count(name, "-") > maxDashes:
		return []string{name, strings.ReplaceAll(name, "-", "_")}
	}
	var all []string
	for _, ending := range spellings(rest) {
		all = append(all, first+"-"+ending, first+"_"+ending)
	}
	return all
}
