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
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// SyncClient makes a zone's realm hold the client of a Rover or a Team, or not, as the records say.
// A client whose Secret is gone goes too.
func (a *Activities) SyncClient(ctx context.Context, task api.ZoneTask) error {
	var r *realm
	var want *gocloak.Client
	namespace, clientID := credentials.Holder(task.Ref)
	var hold *object.Hold
	elsewhere := false
	err := a.Store.With(ctx, task.Request, func(view *store.View) (err error) {
		if r, err = findRealm(view, task.Environment(), task.Zone); !r.recorded() {
			return nil
		}
		if err != nil {
			// The Zone's password is not this owner's to wait for: no watch would wake it.
			return errors.New("the Zone has no password for Keycloak: " + err.Error())
		}
		hold = view.Hold(task.Ref, task.Zone)
		record := r.recordOf(view, task.Ref)
		if elsewhere = record != nil && record.Labels[common.ZoneLabel] != task.Zone; record == nil || elsewhere {
			return nil
		}
		secret := store.Get[corev1.Secret](view, namespace, record.Spec.SecretName)
		if keys := credentials.Read(secret); keys.Current != "" && task.Owns(secret) {
			want, err = a.describe(r, record, accessFor(keys, r))
		}
		return err
	})
	if !r.recorded() || elsewhere || err != nil {
		return err
	}
	return a.writeClient(ctx, task, r, hold, func(s session) error { return a.syncClient(ctx, s, r, clientID, want) })
}

// recordOf returns the record that an owner's client in this realm follows, or nil. Zones on one Keycloak
// share the realm, so it may be another zone's.
func (r *realm) recordOf(view *store.View, owner object.Ref) *identityv1.Client {
	for _, record := range store.Owned[identityv1.Client](view, owner) {
		provider := r.site.Provider
		if zone := record.Labels[common.ZoneLabel]; zone != r.site.Zone.Name {
			provider = records.Site(view, owner.Environment(), zone).Provider
		}
		if record.Spec.SecretName != "" && provider != nil && api.SameServer(provider.Spec.AdminURL, r.admin.url) {
			return record
		}
	}
	return nil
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
			return a.refuseForeign(ctx, s, r, want)
		} else if err != nil {
			return err
		}
	}
	if matches(have, want) {
		return nil
	}
	return updateClient(ctx, s, r, want)
}

func updateClient(ctx context.Context, s session, r *realm, want *gocloak.Client) error {
	if accessOf(want).expires != "" {
		// Had someone removed the policy, this write would silently end the old secret.
		if err := ensurePolicy(ctx, s, r); err != nil {
			return err
		}
	}
	return s.UpdateClient(ctx, s.token, r.name, *want)
}

func (a *Activities) clientUUID(r *realm, clientID string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("windlass.dev/"+a.Installation+"/client/"+r.name+"/"+clientID)).String()
}

// describe returns a confidential client that can do nothing but get tokens for itself.
func (a *Activities) describe(r *realm, record *identityv1.Client, given access) (*gocloak.Client, error) {
	if len(r.site.Realm.Spec.Keys) == 0 {
		// The next sweep has the Zone record them.
		return nil, errors.New("the Zone has yet to record the signing keys of its realm")
	}
	// The claim and the algorithm change in one write, so each token names the key that signed it.
	zone, clientID, key := r.site.Zone, record.Spec.ClientID, r.site.Realm.Spec.Keys[0]
	owner, _ := object.OwnerOf(record)
	var mappers []gocloak.ProtocolMapperRepresentation
	consumer := clientID
	if owner.Kind == "Team" {
		// To Kong all teams are one consumer. The REST server tells them apart.
		consumer = credentials.TeamUser
		mappers = append(mappers, claim("env", zone.Namespace), claim("clientId", clientID),
			mapper("audience", "oidc-audience-mapper", map[string]string{"included.custom.audience": credentials.Audience}))
	}
	history := r.historyOf(owner)
	given.enabled = given.enabled && history.InForce() == nil
	mappers = append(mappers, claim(api.CallerClaim, names.Caller(zone.Namespace, zone.Name, consumer)+key.Suffix+history.ClaimSuffix()))
	client := &gocloak.Client{
		ID: new(a.clientUUID(r, clientID)), ClientID: &clientID, Protocol: new("openid-connect"), ClientAuthenticatorType: new("client-secret"),
		ServiceAccountsEnabled: new(true), PublicClient: new(false), FullScopeAllowed: new(false),
		StandardFlowEnabled: new(false), ImplicitFlowEnabled: new(false), DirectAccessGrantsEnabled: new(false),
		DefaultClientScopes: &[]string{"basic"}, OptionalClientScopes: &[]string{},
		Attributes:      &map[string]string{installationMark: a.Installation, zoneMark: zone.Name, ownerMark: owner.String(), algorithmAttribute: key.Algorithm},
		ProtocolMappers: &mappers,
	}
	given.applyTo(client)
	return client, nil
}

func claim(name, value string) gocloak.ProtocolMapperRepresentation {
	return mapper(name, "oidc-hardcoded-claim-mapper", map[string]string{
		"claim.name": name, "claim.value": value, "jsonType.label": "String", "userinfo.token.claim": "false",
	})
}

// mapper writes into access tokens only: Kong cannot tell an ID token from one.
func mapper(name, kind string, config map[string]string) gocloak.ProtocolMapperRepresentation {
	config["access.token.claim"], config["id.token.claim"] = "true", "false"
	return gocloak.ProtocolMapperRepresentation{Name: &name, Protocol: new("openid-connect"), ProtocolMapper: &kind, Config: &config}
}

// matches reports whether have has everything that describe sets and that bears on access.
func matches(have, want *gocloak.Client) bool {
	settings := func(c *gocloak.Client) string {
		return fmt.Sprintln(gocloak.PString(c.ClientID), gocloak.PString(c.Secret), gocloak.PString(c.ClientAuthenticatorType),
			gocloak.PBool(c.Enabled), gocloak.PBool(c.ServiceAccountsEnabled), gocloak.PBool(c.PublicClient),
			gocloak.PBool(c.StandardFlowEnabled), gocloak.PBool(c.ImplicitFlowEnabled), gocloak.PBool(c.DirectAccessGrantsEnabled))
	}
	lacks := func(wanted gocloak.ProtocolMapperRepresentation) bool {
		return have.ProtocolMappers == nil || !slices.ContainsFunc(*have.ProtocolMappers, func(held gocloak.ProtocolMapperRepresentation) bool {
			return gocloak.PString(held.ProtocolMapper) == *wanted.ProtocolMapper && includes(held.Config, *wanted.Config)
		})
	}
	return settings(have) == settings(want) && includes(have.Attributes, *want.Attributes) && !slices.ContainsFunc(*want.ProtocolMappers, lacks)
}

func includes(have *map[string]string, want map[string]string) bool {
	for key, value := range want {
		if have == nil || (*have)[key] != value {
			return false
		}
	}
	return true
}
