// Package keycloak holds the activities that write to Keycloak's Admin API.
package keycloak

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/Nerzal/gocloak/v13"
	"golang.org/x/sync/singleflight"

	"github.com/windlass-dev/windlass/activities/internal/records"
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/organization"
	"github.com/windlass-dev/windlass/internal/store"
)

// The attributes that mark realms and clients.
const (
	installationMark = "windlass.dev/installation"
	zoneMark         = "windlass.dev/zone"
	ownerMark        = "windlass.dev/owner"
	// rotationMark puts a client under the realm's rotation policy.
	rotationMark = "windlass.dev/rotation"
	// digestMark holds a digest of the client's access, so that a sweep sees a changed one without reading any Secret.
	digestMark = "windlass.dev/digest"
)

const legacyPrefix = "/auth"

// Activities keep Keycloak in line with the records.
type Activities struct {
	Store *store.Store
	HTTP  *http.Client
	// Installation marks every realm and client, and sets this Windlass apart from others on the same Keycloak.
	Installation string

	sessions, unanswered sync.Map
	logins               singleflight.Group
}

// realm is one zone's realm, and the way in.
type realm struct {
	name  string
	site  api.Site
	admin login
	// takeOvers say what Windlass may use although it did not make it.
	takeOvers []*adminv1.TakeOver
	// revocations are all those of the environment.
	revocations []*roverv1.Revocation
}

// findRealm returns a zone's realm, or nil if the Zone is gone. Its name is empty if nothing says what it is.
func findRealm(view *store.View, environment, zone string) (*realm, error) {
	site := records.Site(view, environment, zone)
	if site.Zone == nil {
		return nil, nil
	}
	admin := site.Zone.Spec.IdentityProvider.Admin
	password, err := view.Reveal(environment, admin.Password)
	found := &realm{site: site, admin: login{api.KeycloakURL(site.Zone), admin.ClientID, admin.UserName, password}, takeOvers: takeOvers(view, site.Zone)}
	found.revocations = store.List[roverv1.Revocation](view, environment, "", "")
	if site.Provider != nil {
		found.admin.url = site.Provider.Spec.AdminURL
	}
	if site.Realm != nil {
		found.name = site.Realm.Spec.Name
	} else if owner := store.Get[adminv1.Environment](view, environment, environment); owner != nil {
		found.name = organization.RealmName(owner)
	}
	return found, err
}

func (r *realm) recorded() bool { return r != nil && r.site.Provider != nil && r.site.Realm != nil }

func (a *Activities) marks(attributes *map[string]string) bool {
	return attributes != nil && (*attributes)[installationMark] == a.Installation
}

// EnsureRealm makes a Zone's realm, and returns what applications and Kong must know about it.
func (a *Activities) EnsureRealm(ctx context.Context, plan api.ZonePlan) (api.RealmFacts, error) {
	facts := api.RealmFacts{Plan: plan}
	r, err := store.Compute(ctx, a.Store, plan.Request, func(view *store.View) (*realm, error) {
		return findRealm(view, plan.Request.Namespace, plan.Request.Name)
	})
	if r == nil || err != nil {
		return facts, err
	}
	if r.admin.url, err = a.locate(ctx, api.KeycloakURL(r.site.Zone)); err != nil {
		return facts, err
	}
	err = a.about(ctx, r, wholeRealm, func(s session) error {
		existing, err := s.GetRealm(ctx, s.token, r.name)
		switch {
		case status(err) == http.StatusNotFound:
			_, err = s.CreateRealm(ctx, s.token, gocloak.RealmRepresentation{
				Realm: &r.name, Enabled: new(true), Attributes: &map[string]string{installationMark: a.Installation},
			})
		case err == nil && !a.marks(existing.Attributes):
			facts.TakenOver, err = true, useForeignRealm(ctx, s, r)
		}
		if err == nil {
			facts.Keys, err = signingKeys(ctx, s, r)
		}
		if err == nil && credentials.PolicyOf(r.site.Zone) != nil {
			facts.SecretRotation, err = allowRotation(ctx, s, r)
		}
		return err
	})
	if err != nil {
		return facts, err
	}
	publicURL := strings.TrimRight(r.site.Zone.Spec.IdentityProvider.URL, "/")
	if strings.HasSuffix(r.admin.url, legacyPrefix) && !strings.HasSuffix(publicURL, legacyPrefix) {
		publicURL += legacyPrefix
	}
	facts.Name, facts.AdminURL, facts.IssuerURL = r.name, r.admin.url, publicURL+"/realms/"+r.name
	return facts, nil
}

// locate returns the base URL at which Keycloak answers.
func (a *Activities) locate(ctx context.Context, url string) (string, error) {
	for _, candidate := range []string{url, url + legacyPrefix} {
		if _, err := a.connect(candidate).GetIssuer(ctx, "master"); status(err) != http.StatusNotFound {
			return candidate, explain(err)
		}
	}
	return "", fmt.Errorf("there is no Keycloak at %s, with or without %s; check spec.identityProvider of the Zone", url, legacyPrefix)
}

// RemoveRealm deletes a Zone's realm, or only the Zone's clients if another Zone has the same realm or it was taken over.
func (a *Activities) RemoveRealm(ctx context.Context, plan api.ZonePlan) error {
	zone, shared := plan.Request.Ref, false
	var r *realm
	err := a.Store.With(ctx, object.Request{Ref: zone}, func(view *store.View) (err error) {
		if r, err = findRealm(view, zone.Namespace, zone.Name); r == nil {
			return err
		}
		shared = slices.ContainsFunc(store.All[identityv1.IdentityProvider](view), func(other *identityv1.IdentityProvider) bool {
			return other.Name != zone.Name && api.SameServer(other.Spec.AdminURL, r.admin.url) &&
				object.Present(store.Get[adminv1.Zone](view, zone.Namespace, other.Name))
		})
		return err
	})
	if r == nil {
		return err
	}
	if err == nil && r.name != "" {
		err = a.about(ctx, r, wholeRealm, func(s session) error { return a.removeFrom(ctx, s, r, shared) })
	}
	if !r.recorded() {
		return nil // This Keycloak never let Windlass in, perhaps for a wrong address, so no Rover has used it.
	}
	return err
}

func (a *Activities) removeFrom(ctx context.Context, s session, r *realm, shared bool) error {
	existing, err := s.GetRealm(ctx, s.token, r.name)
	if err != nil || !a.marks(existing.Attributes) && !r.takenOver() {
		return ignoreAbsent(err)
	}
	if !shared && a.marks(existing.Attributes) {
		if guests, err := a.hostsGuests(ctx, s, r); err != nil {
			return err
		} else if !guests {
			return ignoreAbsent(s.DeleteRealm(ctx, s.token, r.name))
		}
	}
	clients, err := a.listClients(ctx, s, r)
	if err != nil {
		return err
	}
	for _, client := range clients {
		if err := a.removeClient(ctx, s, r, client); err != nil {
			return err
		}
	}
	if shared {
		return nil
	}
	return removePolicy(ctx, s, r)
}

func ignoreAbsent(err error) error {
	if status(err) == http.StatusNotFound {
		return nil
	}
	return err
}
