package api

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// The keys of an application's credentials Secret.
const (
	ClientIDKey     = "client-id"
	ClientSecretKey = credentials.CurrentKey
	TokenURLKey     = "token-url"
	GatewayURLKey   = "gateway-url"
)

// CallerClaim is the claim in an access token that tells Kong who is calling.
const CallerClaim = "windlass_consumer"

const tokenPath = "/protocol/openid-connect/token"

// TokenURL returns where the zone's clients get their tokens.
func (s Site) TokenURL() string { return s.Realm.Spec.IssuerURL + tokenPath }

// AdminTokenURL returns where Windlass gets its tokens for Kong's Admin API.
func (s Site) AdminTokenURL() string {
	keycloak := strings.TrimRight(s.Zone.Spec.IdentityProvider.URL, "/")
	if s.Realm != nil {
		// This one has the /auth prefix if the server does.
		keycloak = strings.TrimSuffix(s.Realm.Spec.IssuerURL, "/realms/"+s.Realm.Spec.Name)
	}
	return cmp.Or(s.Zone.Spec.Gateway.Admin.TokenURL, keycloak+"/realms/rover"+tokenPath)
}

// LoginSecrets returns the Secrets without which a Zone cannot reach Kong or Keycloak, not even to clean up.
func LoginSecrets(zone *adminv1.Zone) []string {
	admin := zone.Spec.Gateway.Admin
	values := []common.SecretValue{zone.Spec.IdentityProvider.Admin.Password, admin.ClientSecret}
	if admin.Header != nil {
		values = append(values, admin.Header.Value)
	}
	var secrets []string
	for _, value := range values {
		if name, _, isReference := object.SecretReference(value); isReference {
			secrets = append(secrets, name)
		}
	}
	return secrets
}

func validateAdminLogin(f *object.Findings, path *field.Path, admin adminv1.GatewayAdmin) {
	f.Secret(path.Child("clientSecret"), admin.ClientSecret)
	if admin.TokenURL != "" {
		checkURL(f, path.Child("tokenUrl"), admin.TokenURL)
	}
	if (admin.ClientID != "") != (admin.ClientSecret != "") || admin.TokenURL != "" && admin.ClientID == "" {
		f.Refuse(path, "a token for the Admin API takes both clientId and clientSecret, of a client that you have made; give both, or neither and no tokenUrl")
	}
	if header := admin.Header; header != nil {
		f.Secret(path.Child("header", "value"), header.Value)
		if header.Value == "" {
			f.Refuse(path.Child("header", "value"), "give the value as secret/<name>/<key>")
		}
		if admin.ClientID != "" && strings.EqualFold(header.Name, "Authorization") {
			f.Refuse(path.Child("header", "name"), "the token of clientId goes into that header; remove one of the two")
		}
	}
}
