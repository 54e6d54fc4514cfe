package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"

	"github.com/Nerzal/gocloak/v13"
	"golang.org/x/oauth2"
)

// keycloak returns a client of the Admin API that renews its own token, so its methods need none.
func (b *bench) keycloak(ctx context.Context) (*gocloak.GoCloak, error) {
	login := oauth2.Config{ClientID: "admin-cli", Endpoint: oauth2.Endpoint{
		TokenURL: b.stack.KeycloakURL() + "/realms/master/protocol/openid-connect/token", AuthStyle: oauth2.AuthStyleInParams,
	}}
	token, err := login.PasswordCredentialsToken(ctx, b.stack.KeycloakUser, b.stack.KeycloakPassword)
	if err != nil {
		return nil, err
	}
	admin := gocloak.NewClient(b.stack.KeycloakURL())
	admin.RestyClient().SetDisableWarn(true).SetTransport(&oauth2.Transport{Source: login.TokenSource(ctx, token), Base: &http.Transport{MaxIdleConnsPerHost: senders}})
	return admin, nil
}

// newRealm returns a client that may work in the realm, which takes a token that is younger than it.
func (b *bench) newRealm(ctx context.Context, name string) (*gocloak.GoCloak, error) {
	admin, err := b.keycloak(ctx)
	if err == nil {
		_, err = admin.CreateRealm(ctx, "", gocloak.RealmRepresentation{Realm: &name, Enabled: new(true)})
	}
	if err != nil {
		return nil, err
	}
	return b.keycloak(ctx)
}

// warmKeycloak has the JVM compile its code before the clock runs, as it has in any Keycloak that is in use.
func (b *bench) warmKeycloak(ctx context.Context) error {
	const realm, clients = "warm-up", 300
	admin, err := b.newRealm(ctx, realm)
	if err != nil {
		return err
	}
	return inParallel(make([]struct{}, clients), func(struct{}) error {
		id, err := admin.CreateClient(ctx, "", realm, gocloak.Client{
			ClientID: new(rand.Text()), Secret: new(rand.Text()), ServiceAccountsEnabled: new(true), DefaultClientScopes: &[]string{"basic"}, OptionalClientScopes: &[]string{},
			Attributes:      &map[string]string{"purpose": realm},
			ProtocolMappers: &[]gocloak.ProtocolMapperRepresentation{{Name: new(realm), Protocol: new("openid-connect"), ProtocolMapper: new("oidc-hardcoded-claim-mapper")}},
		})
		if err == nil {
			_, err = admin.GetClient(ctx, "", realm, id)
		}
		return err
	})
}

// keycloakWrites has Keycloak note each write to the environment's realm from now on, and returns what counts them.
func (b *bench) keycloakWrites(ctx context.Context) (func() (int, error), error) {
	admin, err := b.keycloak(ctx)
	if err != nil {
		return nil, err
	}
	// The second of these writes is noted, which shows that one of Windlass's would be.
	for range 2 {
		if err := admin.UpdateRealm(ctx, "", gocloak.RealmRepresentation{Realm: new(environment), AdminEventsEnabled: new(true)}); err != nil {
			return nil, err
		}
	}
	return func() (int, error) {
		var events []struct{ ResourceType string }
		response, err := admin.RestyClient().R().SetContext(ctx).SetResult(&events).Get(b.stack.KeycloakURL() + "/admin/realms/" + environment + "/admin-events?max=10000")
		if err == nil && len(events) == 0 {
			err = fmt.Errorf("the benchmark's own write is not among Keycloak's admin events: %s", response.Status())
		}
		return len(events) - 1, err
	}, nil
}
