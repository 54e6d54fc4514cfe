package kong

import (
	"cmp"
	"encoding/json"
	"strings"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
)

// The plugins that Windlass sets up. All are bundled with Kong.
const (
	jwtPlugin     = "jwt"
	aclPlugin     = "acl"
	headersPlugin = "request-transformer"
	limitPlugin   = "rate-limiting"
	fencePlugin   = "ip-restriction"
	answerPlugin  = "request-termination"
	beforePlugin  = "pre-function"
	afterPlugin   = "post-function"
)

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
	Allow            []string `json:"allow,omitempty"`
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

type limitSettings struct {
	roverv1.Limits
	LimitBy           string        `json:"limit_by"`
	Policy            string        `json:"policy"`
	FaultTolerant     bool          `json:"fault_tolerant"`
	HideClientHeaders bool          `json:"hide_client_headers"`
	Redis             redisSettings `json:"redis"`
}

type redisSettings struct {
	Host     string `json:"host,omitempty"`
	Port     int32  `json:"port"`
	Password string `json:"password,omitempty"`
	TLS      bool   `json:"ssl"`
}

type answerSettings struct {
	Status  int    `json:"status_code"`
	Message string `json:"message"`
}

type scriptSettings struct {
	Access []string `json:"access"`
}

// verifyTokens takes tokens from the Authorization header alone, so that removing it hides them all.
func verifyTokens() json.RawMessage { return readTokens([]string{"authorization"}, nil) }

// admitAnyone looks for no token, and takes every caller for the same consumer.
func admitAnyone(anonymous *foreignKey) json.RawMessage { return readTokens([]string{}, anonymous) }

func readTokens(headers []string, anonymous *foreignKey) json.RawMessage {
	return encode(jwtSettings{
		KeyClaimName: api.CallerClaim, ClaimsToVerify: []string{"exp"}, RunOnPreflight: true,
		HeaderNames: headers, URIParamNames: []string{}, CookieNames: []string{}, Anonymous: anonymous.id(),
	})
}

func allowGroups(groups ...string) json.RawMessage {
	return encode(aclSettings{Allow: groups, HideGroupsHeader: true})
}

func runScript(lua string) json.RawMessage { return encode(scriptSettings{[]string{lua}}) }

func (b blueprint) fence(restrictions roverv1.IPRestrictions, tags []string, on scope) entity {
	plugin := b.plugin(fencePlugin, encode(restrictions), tags, on)
	plugin.Protocols = []string{"http", "https", "tcp", "tls", "grpc", "grpcs"}
	return plugin
}

// limit counts in the Zone's Redis, or in each Kong node while there is none or its password is missing.
func (d *draft) limit(by string, limits roverv1.Limits, options roverv1.RateLimitOptions, tags []string, on scope) entity {
	const redisPort = 6379
	settings := limitSettings{
		Limits: limits, LimitBy: by, Policy: "local", Redis: redisSettings{Port: redisPort},
		FaultTolerant: options.FaultTolerant == nil || *options.FaultTolerant, HideClientHeaders: options.HideClientHeaders,
	}
	if redis := d.site.Zone.Spec.Redis; redis != nil {
		if password, err := d.redisPassword(); err == nil {
			settings.Policy, settings.Redis = "redis", redisSettings{strings.ToLower(redis.Host), cmp.Or(redis.Port, redisPort), password, redis.EnableTLS}
		}
	}
	plugin := d.plugin(limitPlugin, encode(settings), tags, on)
	plugin.confidential = settings.Redis.Password != ""
	return plugin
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
	case limitPlugin:
		return through[limitSettings](config)
	case fencePlugin:
		return through[roverv1.IPRestrictions](config)
	case answerPlugin:
		return through[answerSettings](config)
	case beforePlugin, afterPlugin:
		return through[scriptSettings](config)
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
