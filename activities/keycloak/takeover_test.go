package keycloak

import (
	"testing"
	"time"

	"github.com/Nerzal/gocloak/v13"
	"github.com/stretchr/testify/assert"
)

func TestATakeOverLocksNobodyOutAndLetsNobodyIn(t *testing.T) {
	client := func() *gocloak.Client {
		return &gocloak.Client{
			Enabled: new(true), ServiceAccountsEnabled: new(true), ClientAuthenticatorType: new("client-secret"), Secret: new("now"), Attributes: &map[string]string{},
		}
	}
	with := func(attributes map[string]string) func(*gocloak.Client) {
		return func(c *gocloak.Client) { c.Attributes = &attributes }
	}
	for saying, change := range map[string]func(*gocloak.Client){
		"":                        with(map[string]string{previousAttribute: "before", previousExpiresAttribute: "999", expiresAttribute: "1001"}),
		"end its previous secret": with(map[string]string{previousAttribute: "before", previousExpiresAttribute: "1001"}),
		"has expired":             with(map[string]string{expiresAttribute: "999"}),
		"another Windlass":        with(map[string]string{installationMark: "other"}),
		"change its secret":       func(c *gocloak.Client) { c.Secret = new("other") },
		"is disabled":             func(c *gocloak.Client) { c.Enabled = new(false) },
		"people sign in":          func(c *gocloak.Client) { c.StandardFlowEnabled = new(true) },
		"with a secret":           func(c *gocloak.Client) { c.ClientAuthenticatorType = new("client-jwt") },
	} {
		have := client()
		change(have)
		why := unfit(have, client(), time.Unix(1000, 0))
		assert.Contains(t, why, saying)
		assert.Equal(t, saying == "", why == "", why)
	}
}
