package kongstandin

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

var algorithms = []string{"HS256", "HS384", "HS512", "RS256", "RS384", "RS512", "ES256", "ES384", "ES512", "PS256", "PS384", "PS512", "EdDSA"}

var jwtPlugin = plugin{
	name: "jwt",
	config: schema{
		"key_claim_name":   {fallback: "iss", check: word()},
		"claims_to_verify": {check: words(oneOf("exp", "nbf"))},
		"uri_param_names":  {fallback: list("jwt"), check: words()},
		"header_names":     {fallback: list("authorization"), check: words()},
		"anonymous":        {check: word()},

		"cookie_names": fixed(list()), "realm": fixed(nil), "maximum_expiration": fixed(0.0),
		"run_on_preflight": fixed(true), "secret_is_base64": fixed(false),
	},
	access: authenticate,
}

func authenticate(c *call, config document) *reply {
	refused, anonymous := verify(c, config), text(config, "anonymous")
	switch {
	case refused == nil || anonymous == "":
		return refused
	case c.tables.rows[consumerKind][anonymous] == nil:
		return refusal(http.StatusInternalServerError, "An unexpected error occurred")
	}
	c.identify(anonymous, "")
	c.request.Header.Set("X-Anonymous-Consumer", "true")
	return nil
}

func verify(c *call, config document) *reply {
	tokens := findTokens(c.request, config)
	if len(tokens) == 0 {
		return &reply{status: http.StatusUnauthorized, body: document{"message": "Unauthorized"}, challenge: "Bearer"}
	}
	if len(tokens) > 1 {
		return badToken("message", "Multiple tokens provided")
	}
	segments := strings.Split(tokens[0], ".")
	var header, claims document
	if len(segments) != 3 || !decodeSegment(segments[0], &header) || !decodeSegment(segments[1], &claims) {
		return badToken("message", "Bad token; invalid JSON")
	}
	if !slices.Contains(algorithms, text(header, "alg")) {
		return badToken("message", "Bad token; invalid alg")
	}

	claimName := text(config, "key_claim_name")
	claim := claims[claimName]
	if claim == nil {
		claim = header[claimName]
	}
	key, isText := claim.(string)
	credential := c.tables.find(credentialKind, document{"key": key})
	switch {
	case claim == nil:
		return badToken("message", "No mandatory '"+claimName+"' in claims")
	case !isText:
		return refusal(http.StatusInternalServerError, "An unexpected error occurred")
	case credential == nil:
		return badToken("message", "No credentials found for given '"+claimName+"'")
	case text(header, "alg") != text(credential, "algorithm"):
		return badToken("message", "Invalid algorithm")
	case !signedWith(credential, segments):
		return badToken("message", "Invalid signature")
	}
	if refused := checkTimes(claims, texts(config, "claims_to_verify")); refused != nil {
		return refused
	}
	c.identify(parent(credential, "consumer"), key)
	return nil
}

func (c *call) identify(id, key string) {
	c.consumer, c.anonymous = id, key == ""
	consumer := c.tables.rows[consumerKind][c.consumer]
	for name, value := range map[string]string{
		"X-Consumer-Id": c.consumer, "X-Consumer-Username": text(consumer, "username"),
		"X-Consumer-Custom-Id": text(consumer, "custom_id"), "X-Credential-Identifier": key, "X-Anonymous-Consumer": "",
	} {
		if c.request.Header.Del(name); value != "" {
			c.request.Header.Set(name, value)
		}
	}
}

func badToken(subject, complaint string) *reply {
	return &reply{status: http.StatusUnauthorized, body: document{subject: complaint}, challenge: `Bearer error="invalid_token"`}
}

func findTokens(request *http.Request, config document) []string {
	var tokens []string
	for _, name := range texts(config, "uri_param_names") {
		tokens = append(tokens, request.URL.Query()[name]...)
	}
	for _, name := range texts(config, "header_names") {
		if scheme, token, _ := strings.Cut(request.Header.Get(name), " "); scheme == "Bearer" || scheme == "bearer" {
			tokens = append(tokens, strings.TrimSpace(token))
		}
	}
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

func decodeSegment(segment string, into *document) bool {
	data, err := base64.RawURLEncoding.DecodeString(segment)
	return err == nil && json.Unmarshal(data, into) == nil
}

func signedWith(credential document, segments []string) bool {
	signature, err := base64.RawURLEncoding.DecodeString(segments[2])
	if err != nil {
		return false
	}
	algorithm, signed := text(credential, "algorithm"), segments[0]+"."+segments[1]
	if strings.HasPrefix(algorithm, "HS") {
		return jwt.GetSigningMethod(algorithm).Verify(signed, signature, []byte(text(credential, "secret"))) == nil
	}
	block, _ := pem.Decode([]byte(text(credential, "rsa_public_key")))
	key, err := x509.ParsePKIXPublicKey(block.Bytes)
	return err == nil && jwt.GetSigningMethod(algorithm).Verify(signed, signature, key) == nil
}

func checkTimes(claims document, names []string) *reply {
	now := float64(time.Now().Unix())
	for _, name := range names {
		switch moment, isNumber := claims[name].(float64); {
		case !isNumber:
			return badToken(name, "must be a number")
		case name == "exp" && moment <= now:
			return badToken(name, "token expired")
		case name == "nbf" && moment > now:
			return badToken(name, "token not valid yet")
		}
	}
	return nil
}
