package v1

import "github.com/windlass-dev/windlass/api/common"

// BasicCredentials are a user name and a password.
type BasicCredentials struct {
	// Username is the user's name.
	// +kubebuilder:validation:MaxLength=256
	Username string `json:"username"`
	// Password is the user's password, as secret/<name>/<key>.
	Password common.SecretValue `json:"password"`
}

// ExternalIDP is an OAuth2 server whose tokens the upstream wants. Windlass fetches them and keeps them fresh.
type ExternalIDP struct {
	// TokenEndpoint is the URL that issues tokens.
	// +kubebuilder:validation:MaxLength=1024
	TokenEndpoint string `json:"tokenEndpoint"`
	// GrantType is how a token is asked for. Without it, that is password if there are basic credentials,
	// refresh_token if the client has one, and otherwise client_credentials.
	// +optional
	GrantType GrantType `json:"grantType,omitempty"`
	// TokenRequest says whether the client's secret goes in the Authorization header or in the body.
	// +kubebuilder:default=client_secret_basic
	// +optional
	TokenRequest TokenRequest `json:"tokenRequest,omitempty"`
	// Client is used for subscribers that bring no credentials of their own.
	// +optional
	Client *OAuth2Client `json:"client,omitempty"`
	// Basic is the user of the password grant, for subscribers that bring no credentials of their own.
	// +optional
	Basic *BasicCredentials `json:"basic,omitempty"`
}

// GrantType is an OAuth2 grant. authorization_code needs a person at a browser, and is refused.
// +kubebuilder:validation:Enum=client_credentials;authorization_code;password;refresh_token
type GrantType string

// The grant types.
const (
	GrantClientCredentials GrantType = "client_credentials"
	GrantAuthorizationCode GrantType = "authorization_code"
	GrantPassword          GrantType = "password"
	GrantRefreshToken      GrantType = "refresh_token"
)

// TokenRequest is how a client sends its secret.
// +kubebuilder:validation:Enum=client_secret_basic;client_secret_post
type TokenRequest string

// The ways to send a client's secret.
const (
	ClientSecretBasic TokenRequest = "client_secret_basic"
	ClientSecretPost  TokenRequest = "client_secret_post"
)

// OAuth2Client is a client of an ExternalIDP. It has either a secret or a key.
type OAuth2Client struct {
	// ClientID names the client.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	ClientID string `json:"clientId,omitempty"`
	// ClientSecret is its secret, as secret/<name>/<key>.
	// +optional
	ClientSecret common.SecretValue `json:"clientSecret,omitempty"`
	// ClientKey is a PEM private key that signs client assertions, as secret/<name>/<key>.
	// +optional
	ClientKey common.SecretValue `json:"clientKey,omitempty"`
	// RefreshToken is for the refresh_token grant, as secret/<name>/<key>.
	// +optional
	RefreshToken common.SecretValue `json:"refreshToken,omitempty"`
}

// Claims shape a token that the gateway would sign for the upstream. Stock Kong signs none, so they are refused.
type Claims struct {
	// Aud is the token's audience.
	// +optional
	Aud *Claim `json:"aud,omitempty"`
}

// Claim has either a value or a source.
type Claim struct {
	// Value is the claim's text.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Value string `json:"value,omitempty"`
	// ValueFrom names where the text comes from.
	// +kubebuilder:validation:Enum=ProviderClientId;ConsumerClientId;BasePath
	// +optional
	ValueFrom string `json:"valueFrom,omitempty"`
}
