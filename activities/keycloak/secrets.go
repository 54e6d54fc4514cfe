package keycloak

import (
	"cmp"
	"strconv"

	"github.com/Nerzal/gocloak/v13"

	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// The attributes in which Keycloak keeps a client's second secret and both expiry times, in Unix seconds.
// It drops them from a client that no rotation policy covers. An empty one is the same as none.
const (
	expiresAttribute         = "client.secret.expiration.time"
	previousAttribute        = "client.secret.rotated"
	previousExpiresAttribute = "client.secret.rotated.expiration.time"
	// Keycloak only asks that this one be there.
	previousCreatedAttribute = "client.secret.rotated.creation.time"
)

// access is what decides who gets a token as a client.
//
// Keycloak's own way to rotate takes three calls, and repeating them loses the old secret. Windlass writes
// all of this in one, which can be repeated.
type access struct {
	enabled                                    bool
	secret, expires, previous, previousExpires string
}

// accessFor returns the access that a keyring gives in a realm.
func accessFor(keys credentials.Keyring, r *realm) access {
	given := access{enabled: !keys.Expired, secret: keys.Newest()}
	// Under the policy, Keycloak would replace an expired secret with one of its own.
	if keys.Expired || keys.ExpiresAt.IsZero() || !r.site.Realm.Spec.SecretRotation {
		return given
	}
	given.expires = strconv.FormatInt(keys.ExpiresAt.Unix(), 10)
	if keys.Previous != "" {
		given.previous, given.previousExpires = keys.Previous, strconv.FormatInt(cmp.Or(keys.PreviousExpiresAt, keys.ExpiresAt).Unix(), 10)
	}
	return given
}

// accessOf returns the access that a client of Windlass's gives.
func accessOf(client *gocloak.Client) access {
	attributes := *client.Attributes
	return access{
		enabled: gocloak.PBool(client.Enabled), secret: gocloak.PString(client.Secret), expires: attributes[expiresAttribute],
		previous: attributes[previousAttribute], previousExpires: attributes[previousExpiresAttribute],
	}
}

func (a access) applyTo(client *gocloak.Client) {
	client.Enabled, client.Secret = &a.enabled, &a.secret
	attributes := *client.Attributes
	attributes[expiresAttribute], attributes[previousAttribute] = a.expires, a.previous
	attributes[previousExpiresAttribute], attributes[previousCreatedAttribute] = a.previousExpires, a.previousExpires
	attributes[rotationMark] = strconv.FormatBool(a.expires != "")
	attributes[digestMark] = names.Digest(strconv.FormatBool(a.enabled), a.secret, a.expires, a.previous, a.previousExpires)
}
