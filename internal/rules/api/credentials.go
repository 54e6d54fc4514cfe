package api

// The keys of an application's credentials Secret.
const (
	ClientIDKey     = "client-id"
	ClientSecretKey = "client-secret"
	TokenURLKey     = "token-url"
	GatewayURLKey   = "gateway-url"
)

// CallerClaim is the claim in an access token that tells Kong who is calling.
const CallerClaim = "windlass_consumer"
