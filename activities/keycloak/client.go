package keycloak

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/Nerzal/gocloak/v13"
	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/activities/internal/records"
	"github.com/windlass-dev/windlass/api/common"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// SyncClient makes a zone's realm hold a Rover's client, or not, as the records say.
func (a *Activities) SyncClient(ctx context.Context, task api.ZoneTask) error {
	var r *realm
	var want *gocloak.Client
	moved := false
	err := a.Store.With(ctx, task.Request, func(view *store.View) (err error) {
		if r, err = findRealm(view, task.Environment(), task.Zone); !r.recorded() {
			return nil
		}
		if err != nil {
			// The Zone's password is not this Rover's to wait for: no watch would wake it.
			return errors.New("the Zone has no password for Keycloak: " + err.Error())
		}
		for _, record := range store.Owned[identityv1.Client](view, task.Ref) {
			zone := record.Labels[common.ZoneLabel]
			if zone != task.Zone {
				// Two zones on one Keycloak share the realm, and the client is now the other zone's to write.
				other := records.Site(view, task.Environment(), zone).Provider
				moved = other != nil && api.SameServer(other.Spec.AdminURL, r.admin.url)
				continue
			}
			secret := store.Get[corev1.Secret](view, record.Namespace, record.Spec.SecretName)
			if secret == nil || len(secret.Data[api.ClientSecretKey]) == 0 {
				return fmt.Errorf("the Secret %s has gone missing", record.Spec.SecretName)
			}
			want = a.describe(r, record, string(secret.Data[api.ClientSecretKey]))
		}
		return nil
	})
	if !r.recorded() || moved || err != nil {
		return err
	}
	return a.as(ctx, r.admin, func(s session) error {
		return a.putClient(ctx, s, r, a.clientUUID(r, names.ClientID(task.Namespace, task.Name)), want)
	})
}

// putClient makes the client with the given id equal to want, or deletes it if want is nil.
func (a *Activities) putClient(ctx context.Context, s session, r *realm, id string, want *gocloak.Client) error {
	have, err := s.GetClient(ctx, s.token, r.name, id)
	absent := status(err) == http.StatusNotFound
	switch {
	case err != nil && !absent:
		return err
	case want == nil && absent:
		return nil
	case want == nil:
		return ignoreAbsent(s.DeleteClient(ctx, s.token, r.name, id))
	case absent:
		if _, err = s.CreateClient(ctx, s.token, r.name, *want); status(err) != http.StatusConflict {
			return err
		}
		// An earlier attempt that gave up waiting may have got there first.
		if have, err = s.GetClient(ctx, s.token, r.name, id); status(err) == http.StatusNotFound {
			return object.Blocked("Keycloak has a client %s that this Windlass did not make; an administrator must remove it", *want.ClientID).Halt()
		} else if err != nil {
			return err
		}
	}
	if matches(have, want) {
		return nil
	}
	return s.UpdateClient(ctx, s.token, r.name, *want)
}

func (a *Activities) clientUUID(r *realm, clientID string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("windlass.dev/"+a.Installation+"/client/"+r.name+"/"+clientID)).String()
}

// describe returns a confidential client that can do nothing but get tokens for itself.
func (a *Activities) describe(r *realm, record *identityv1.Client, secret string) *gocloak.Client {
	zone := r.site.Zone
	return &gocloak.Client{
		ID: new(a.clientUUID(r, record.Spec.ClientID)), ClientID: &record.Spec.ClientID, Protocol: new("openid-connect"),
		Secret: &secret, ClientAuthenticatorType: new("client-secret"),
		Enabled: new(true), ServiceAccountsEnabled: new(true), PublicClient: new(false), FullScopeAllowed: new(false),
		StandardFlowEnabled: new(false), ImplicitFlowEnabled: new(false), DirectAccessGrantsEnabled: new(false),
		DefaultClientScopes: &[]string{"basic"}, OptionalClientScopes: &[]string{},
		Attributes: &map[string]string{
			installationMark: a.Installation, zoneMark: zone.Name, ownerMark: record.Annotations[common.OwnerAnnotation], digestMark: names.Digest(secret),
		},
		ProtocolMappers: &[]gocloak.ProtocolMapperRepresentation{{
			Name: new(api.CallerClaim), Protocol: new("openid-connect"), ProtocolMapper: new("oidc-hardcoded-claim-mapper"),
			Config: &map[string]string{
				"claim.name": api.CallerClaim, "claim.value": names.Caller(zone.Namespace, zone.Name, record.Spec.ClientID), "jsonType.label": "String",
				// Kong cannot tell an ID token from an access token, so only the latter has the claim.
				"access.token.claim": "true", "id.token.claim": "false", "userinfo.token.claim": "false",
			},
		}},
	}
}

// matches reports whether have has everything that describe sets and that bears on access.
func matches(have, want *gocloak.Client) bool {
	settings := func(c *gocloak.Client) string {
		return fmt.Sprintln(gocloak.PString(c.ClientID), gocloak.PString(c.Secret), gocloak.PString(c.ClientAuthenticatorType),
			gocloak.PBool(c.Enabled), gocloak.PBool(c.ServiceAccountsEnabled), gocloak.PBool(c.PublicClient),
			gocloak.PBool(c.StandardFlowEnabled), gocloak.PBool(c.ImplicitFlowEnabled), gocloak.PBool(c.DirectAccessGrantsEnabled))
	}
	mapper := (*want.ProtocolMappers)[0]
	return settings(have) == settings(want) && includes(have.Attributes, *want.Attributes) && have.ProtocolMappers != nil &&
		slices.ContainsFunc(*have.ProtocolMappers, func(held gocloak.ProtocolMapperRepresentation) bool {
			return gocloak.PString(held.ProtocolMapper) == *mapper.ProtocolMapper && includes(held.Config, *mapper.Config)
		})
}

func includes(have *map[string]string, want map[string]string) bool {
	for key, value := range want {
		if have == nil || (*have)[key] != value {
			return false
		}
	}
	return true
}
