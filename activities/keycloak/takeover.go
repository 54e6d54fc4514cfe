package keycloak

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/Nerzal/gocloak/v13"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// A realm that is taken over gets no mark, so nothing here can take it for Windlass's own and delete it.
// A client gets the usual marks, and this one, which holds what it had before.
const takenOverMark = "windlass.dev/taken-over"

const (
	markPrefix = "windlass.dev/"
	// formerRotationMark puts a client under the rotation policy of Telekom's Control Plane, which would set expiry times of its own.
	formerRotationMark = "controlplane.secret-rotation"
)

// former is what taking a client over changes, apart from adding marks and a mapper.
type former struct {
	PasswordGrant bool              `json:"passwordGrant"`
	Attributes    map[string]string `json:"attributes"`
}

// takeOvers returns what the Zones on the same Keycloak as zone have been told to take over.
func takeOvers(view *store.View, zone *adminv1.Zone) (all []*adminv1.TakeOver) {
	for _, other := range store.All[adminv1.Zone](view) {
		told := other.Spec.IdentityProvider.TakeOver
		if told != nil && other.Namespace == zone.Namespace && api.SameServer(api.KeycloakURL(other), api.KeycloakURL(zone)) {
			all = append(all, told)
		}
	}
	return all
}

func (r *realm) mayUseRealm() bool {
	return slices.ContainsFunc(r.takeOvers, func(told *adminv1.TakeOver) bool { return told.Realm == r.name })
}

func (r *realm) mayUseClient(clientID string) bool {
	return slices.ContainsFunc(r.takeOvers, func(told *adminv1.TakeOver) bool { return slices.Contains(told.Clients, clientID) })
}

func (r *realm) takenOver() bool { return r.recorded() && r.site.Realm.Spec.TakenOver }

// handedBack reports whether the realm was taken over, and may be used no longer.
func (r *realm) handedBack() bool { return r.takenOver() && !r.mayUseRealm() }

// useForeignRealm halts unless Windlass has been told to use a realm that is not its own.
func useForeignRealm(ctx context.Context, s session, r *realm) error {
	if r.mayUseRealm() {
		return nil
	}
	if r.takenOver() {
		if err := removePolicy(ctx, s, r); err != nil {
			return err
		}
	}
	return object.Blocked("Keycloak has a realm %s that this Windlass did not make; to use it, name it in spec.identityProvider.takeOver.realm. "+
		"Otherwise remove it, or use an Environment with another spec.realmName", r.name).Halt()
}

// syncClient is putClient, for a realm in which a client of that name may be somebody else's.
func (a *Activities) syncClient(ctx context.Context, s session, r *realm, clientID string, want *gocloak.Client) error {
	if want != nil && r.handedBack() {
		if err := a.syncClient(ctx, s, r, clientID, nil); err != nil {
			return err
		}
		return object.Blocked("the realm %s has been handed back; an administrator sees more in Zone %s", r.name, r.site.Zone.Name).Halt()
	}
	id := a.clientUUID(r, clientID)
	if want != nil && !r.mayUseClient(clientID) {
		return a.putClient(ctx, s, r, id, want)
	}
	have, err := foreignClient(ctx, s, r, clientID, id)
	switch {
	case err != nil:
		return err
	case have == nil:
		return a.putClient(ctx, s, r, id, want)
	case want == nil:
		return a.handBack(ctx, s, r, have)
	case !a.marks(have.Attributes):
		if why := unfit(have, want, time.Now()); why != "" {
			return object.Blocked("Keycloak's client %s is not taken over, as %s", clientID, why).Halt()
		}
	case matches(have, want):
		return nil
	}
	return updateClient(ctx, s, r, takeOver(have, want))
}

// refuseForeign halts at a client that Windlass may not use, and hands it back if it once could.
func (a *Activities) refuseForeign(ctx context.Context, s session, r *realm, want *gocloak.Client) error {
	if err := a.syncClient(ctx, s, r, *want.ClientID, nil); err != nil {
		return err
	}
	return object.Blocked("Keycloak has a client %s that this Windlass did not make; an administrator must remove it, "+
		"or list it in spec.identityProvider.takeOver.clients of Zone %s", *want.ClientID, r.site.Zone.Name).Halt()
}

// foreignClient returns the client of a name, unless there is none or it has the id that Windlass gives.
func foreignClient(ctx context.Context, s session, r *realm, clientID, ownID string) (*gocloak.Client, error) {
	found, err := s.GetClients(ctx, s.token, r.name, gocloak.GetClientsParams{ClientID: &clientID})
	if err != nil || len(found) == 0 || *found[0].ID == ownID {
		return nil, ignoreAbsent(err)
	}
	if found[0].Attributes == nil {
		found[0].Attributes = &map[string]string{}
	}
	return found[0], nil
}

// unfit says why taking a client over would lock out somebody who gets tokens now, or let in somebody who does not.
func unfit(have, want *gocloak.Client, now time.Time) string {
	held, wanted := accessOf(have), accessOf(want)
	graceEnds, _ := strconv.ParseInt(held.previousExpires, 10, 64)
	expires, _ := strconv.ParseInt(held.expires, 10, 64)
	switch {
	case (*have.Attributes)[installationMark] != "":
		return "another Windlass has it"
	case gocloak.PBool(have.PublicClient) || !gocloak.PBool(have.ServiceAccountsEnabled) || gocloak.PString(have.ClientAuthenticatorType) != *want.ClientAuthenticatorType:
		return "it does not get tokens for itself with a secret"
	case gocloak.PBool(have.StandardFlowEnabled) || gocloak.PBool(have.ImplicitFlowEnabled):
		return "people sign in through it, and their tokens would pass for the application's; turn its standard and implicit flows off"
	case held.secret != wanted.secret:
		return "that would change its secret; give the one that it has in spec.clientSecret"
	case held.previous != "" && graceEnds > now.Unix() && held.previous != wanted.previous:
		return "that would end its previous secret, which works until " + time.Unix(graceEnds, 0).UTC().Format(time.RFC3339) + "; wait, or invalidate that in Keycloak"
	case wanted.enabled && (!held.enabled || expires > 0 && expires < now.Unix()):
		return "it is disabled, or its secret has expired; mend that in Keycloak first"
	}
	return ""
}

// takeOver returns have with what want says of access. Its scopes, mappers and other settings stay, so its tokens only gain a claim.
func takeOver(have, want *gocloak.Client) *gocloak.Client {
	attributes := maps.Clone(*have.Attributes)
	if attributes[takenOverMark] == "" {
		saved, _ := json.Marshal(former{gocloak.PBool(have.DirectAccessGrantsEnabled), map[string]string{ // Text always encodes.
			algorithmAttribute: attributes[algorithmAttribute], formerRotationMark: attributes[formerRotationMark],
		}})
		attributes[takenOverMark] = string(saved)
	}
	attributes[formerRotationMark] = ""
	maps.Copy(attributes, *want.Attributes)

	client := withMappers(have, *want.ProtocolMappers...)
	client.Attributes, client.Enabled, client.Secret, client.ClientAuthenticatorType = &attributes, want.Enabled, want.Secret, want.ClientAuthenticatorType
	client.ServiceAccountsEnabled, client.PublicClient = want.ServiceAccountsEnabled, want.PublicClient
	client.StandardFlowEnabled, client.ImplicitFlowEnabled, client.DirectAccessGrantsEnabled = want.StandardFlowEnabled, want.ImplicitFlowEnabled, want.DirectAccessGrantsEnabled
	return client
}

// handBack undoes takeOver in one write. The secrets stay, as callers have them, and a disabled client stays so.
func (a *Activities) handBack(ctx context.Context, s session, r *realm, have *gocloak.Client) error {
	if !a.marks(have.Attributes) {
		return nil
	}
	var before former
	_ = json.Unmarshal([]byte((*have.Attributes)[takenOverMark]), &before) // If somebody has spoilt it, the rest is still to be undone.
	attributes := maps.Clone(*have.Attributes)
	for name := range attributes {
		if strings.HasPrefix(name, markPrefix) {
			attributes[name] = ""
		}
	}
	maps.Copy(attributes, before.Attributes)
	client := withMappers(have)
	client.Attributes, client.DirectAccessGrantsEnabled = &attributes, &before.PasswordGrant
	return ignoreAbsent(s.UpdateClient(ctx, s.token, r.name, *client))
}

// withMappers returns a copy of a foreign client that has the given mappers of Windlass's, and no other of them.
func withMappers(have *gocloak.Client, own ...gocloak.ProtocolMapperRepresentation) *gocloak.Client {
	client, mappers := *have, []gocloak.ProtocolMapperRepresentation{}
	if have.ProtocolMappers != nil {
		mappers = slices.DeleteFunc(append(mappers, *have.ProtocolMappers...), func(held gocloak.ProtocolMapperRepresentation) bool {
			return strings.HasPrefix(gocloak.PString(held.Name), markPrefix)
		})
	}
	for _, added := range own {
		added.Name = new(markPrefix + *added.Name)
		mappers = append(mappers, added)
	}
	client.ProtocolMappers = &mappers
	return &client
}

// removeClient deletes a marked client that Windlass made, and hands back any other.
func (a *Activities) removeClient(ctx context.Context, s session, r *realm, client *gocloak.Client) error {
	if (*client.Attributes)[takenOverMark] != "" {
		return a.handBack(ctx, s, r, client)
	}
	return ignoreAbsent(s.DeleteClient(ctx, s.token, r.name, *client.ID))
}

// hostsGuests reports whether Windlass's own realm holds a client that it was told to take over, and must not delete with the realm.
func (a *Activities) hostsGuests(ctx context.Context, s session, r *realm) (bool, error) {
	for _, told := range r.takeOvers {
		for _, clientID := range told.Clients {
			if guest, err := foreignClient(ctx, s, r, clientID, a.clientUUID(r, clientID)); guest != nil || err != nil {
				return true, err
			}
		}
	}
	return false, nil
}
