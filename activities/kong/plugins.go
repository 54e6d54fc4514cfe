package kong

import (
	"encoding/json"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/api"
)

// The plugins that guard a route.
const (
	jwtPlugin     = "jwt"
	aclPlugin     = "acl"
	headersPlugin = "request-transformer"
)

const scopesHeader = "x-scopes"

type jwtSettings struct {
	KeyClaimName   string   `json:"key_claim_name"`
	ClaimsToVerify []string `json:"claims_to_verify"`
	HeaderNames    []string `json:"header_names"`
	URIParamNames  []string `json:"uri_param_names"`
	CookieNames    []string `json:"cookie_names"`
	RunOnPreflight bool     `json:"run_on_preflight"`
	SecretIsBase64 bool     `json:"secret_is_base64"`
	Anonymous      string   `json:"anonymous,omitempty"`
}

type aclSettings struct {
	Allow            []string `json:"allow"`
	Deny             []string `json:"deny,omitempty"`
	HideGroupsHeader bool     `json:"hide_groups_header"`
}

type headersSettings struct {
	Remove  headerList `json:"remove"`
	Add     headerList `json:"add"`
	Rename  headerList `json:"rename"`
	Replace headerList `json:"replace"`
	Append  headerList `json:"append"`
}

type headerList struct {
	Headers []string `json:"headers,omitempty"`
}

// verifyTokens takes tokens from the Authorization header alone, so that removing it hides them all.
func verifyTokens() json.RawMessage {
	return encode(jwtSettings{
		KeyClaimName: api.CallerClaim, ClaimsToVerify: []string{"exp"}, RunOnPreflight: true,
		HeaderNames: []string{"authorization"}, URIParamNames: []string{}, CookieNames: []string{},
	})
}

func allowGroup(group string) json.RawMessage {
	return encode(aclSettings{Allow: []string{group}, HideGroupsHeader: true})
}

// rewriteHeaders keeps the caller's token from the upstream, which could replay it, and drops headers
// by which a caller could pose as the gateway. Many servers read an underscore as a dash.
func rewriteHeaders(scopes []string) json.RawMessage {
	settings := headersSettings{Remove: headerList{[]string{"authorization", scopesHeader, "x-consumer-groups"}}}
	for _, name := range []string{scopesHeader, "x-consumer-groups", "x-consumer-username", "x-consumer-id", "x-credential-identifier"} {
		settings.Remove.Headers = append(settings.Remove.Headers, spellings(name)[1:]...)
	}
	if len(scopes) > 0 {
		settings.Add.Headers = []string{scopesHeader + ":" + strings.Join(scopes, " ")}
	}
	return encode(settings)
}

// spellings returns name, and then name with any of its dashes as underscores.
func spellings(name string) []string {
	first, rest, found := strings.Cut(name, "-")
	if !found {
		return []string{name}
	}
	var all []string
	for _, ending := range spellings(rest) {
		all = append(all, first+"-"+ending, first+"_"+ending)
	}
	return all
}

// knownSettings cuts a plugin's configuration down to the settings that Windlass makes.
func knownSettings(plugin string, config json.RawMessage) json.RawMessage {
	switch plugin {
	case jwtPlugin:
		return through[jwtSettings](config)
	case aclPlugin:
		return through[aclSettings](config)
	case headersPlugin:
		return through[headersSettings](config)
	default:
		return config
	}
}

func through[Settings any](config json.RawMessage) json.RawMessage {
	var settings Settings
	if json.Unmarshal(config, &settings) != nil {
		return config
	}
	return encode(settings)
}
