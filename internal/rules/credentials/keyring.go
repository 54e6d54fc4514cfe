// Package credentials holds the rules for the secrets of applications and teams.
package credentials

import (
	"cmp"
	"crypto/rand"
	"strings"
	"time"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
)

// Source says where a client's secret comes from.
type Source string

// The sources. Rotate is Generated, for a spec that holds the word "rotate" and has had its rotation.
const (
	Generated Source = "generated"
	Supplied  Source = "supplied"
	Rotate    Source = "rotate"
)

// IsRotate reports whether a spec field asks for a new secret, rather than giving one.
func IsRotate(value common.SecretValue) bool { return strings.EqualFold(string(value), string(Rotate)) }

// SourceOf returns the source that a spec field names.
func SourceOf(value common.SecretValue) Source {
	switch {
	case value == "":
		return Generated
	case IsRotate(value):
		return Rotate
	}
	return Supplied
}

// Keyring is a client's secrets and how far their rotation has come. It is stored in one Secret, so each
// step of a rotation is one write, and Keycloak is told nothing that is not stored.
//
// A rotation stages Next, has Keycloak accept it, and only then promotes it to Current. The grace period
// starts with that, so no crash or outage uses it up.
type Keyring struct {
	// Current is the secret to use. Previous works beside it, and Next is on its way to Keycloak.
	Current, Previous, Next string
	// ExpiresAt is zero for a secret that never expires. PreviousExpiresAt is zero while Next is set.
	ExpiresAt, PreviousExpiresAt time.Time
	Expired                      bool

	// Source and Revision are those of the last Wish, so that the same wish rotates only once.
	Source   Source
	Revision int64
}

// Wish is what a spec and its Zone ask of a Keyring.
type Wish struct {
	Source Source
	// Secret is the one that is Supplied.
	Secret string
	// Revision asks for a rotation by rising, and NoGrace ends the old secret with it.
	Revision int64
	NoGrace  bool
	// Policy is nil where secrets have neither a grace period nor an expiry.
	Policy *adminv1.SecretRotation
}

// PolicyOf returns the rotation policy that is in force in a zone, or nil.
func PolicyOf(zone *adminv1.Zone) *adminv1.SecretRotation {
	if zone == nil || zone.Spec.IdentityProvider.SecretRotation == nil || !zone.Spec.IdentityProvider.SecretRotation.Enabled {
		return nil
	}
	return zone.Spec.IdentityProvider.SecretRotation
}

// Newest returns the secret that Keycloak should hold as the client's own.
func (k Keyring) Newest() string { return cmp.Or(k.Next, k.Current) }

// Advance returns the keyring as the wish and the time leave it. Advancing that again changes nothing.
func (k Keyring) Advance(wish Wish, now time.Time) Keyring {
	k = k.Age(wish.Policy, now)
	asked := wish.Revision > k.Revision
	told := wish.Source == Rotate && k.Source != Rotate
	renewAt := k.RenewAt(wish.Policy)
	switch {
	case k.Current == "":
		k = Keyring{Current: cmp.Or(wish.Secret, rand.Text())}
	case wish.Source == Supplied:
		if wish.Secret != k.Newest() {
			k = k.stage(wish.Secret)
		}
	case asked, told, !renewAt.IsZero() && !now.Before(renewAt):
		k = k.stage(rand.Text())
	case k.Source == Supplied:
		// The spec has withdrawn its secret.
		k = k.stage(rand.Text())
		k.Previous = ""
	}
	if asked && wish.NoGrace {
		k.Previous = ""
	}
	k.Source, k.Revision = wish.Source, wish.Revision
	return k.Age(wish.Policy, now)
}

// stage starts a rotation. One that overtakes another keeps its Previous: that is what callers still use.
func (k Keyring) stage(secret string) Keyring {
	previous := k.Current
	if k.Next != "" {
		previous = k.Previous
	}
	if k.Expired || previous == secret {
		previous = ""
	}
	return Keyring{Current: k.Current, Previous: previous, Next: secret, Revision: k.Revision}
}

// Promote ends a rotation whose secret Keycloak has accepted, and starts the clocks.
func (k Keyring) Promote(policy *adminv1.SecretRotation, now time.Time) Keyring {
	if k.Next == "" {
		return k
	}
	k.Current, k.Next, k.ExpiresAt = k.Next, "", time.Time{}
	return k.Age(policy, now)
}

// Age sets the times that are missing, brings forward those that the policy does not allow, and acts on
// those that have come. So a new policy gives old secrets a whole period.
func (k Keyring) Age(policy *adminv1.SecretRotation, now time.Time) Keyring {
	if policy == nil {
		return Keyring{Current: k.Current, Next: k.Next, Source: k.Source, Revision: k.Revision}
	}
	within := func(stored time.Time, period time.Duration) time.Time {
		if limit := now.Add(period).UTC().Truncate(time.Second); stored.IsZero() || stored.After(limit) {
			return limit
		}
		return stored
	}
	k.ExpiresAt = within(k.ExpiresAt, policy.ExpirationPeriod.Duration)
	k.Expired = !now.Before(k.ExpiresAt)
	if k.Next == "" {
		k.PreviousExpiresAt = within(k.PreviousExpiresAt, policy.GracePeriod.Duration)
		if k.Previous == "" || !now.Before(k.PreviousExpiresAt) {
			k.Previous, k.PreviousExpiresAt = "", time.Time{}
		}
	}
	return k
}

// RenewAt returns when the secret is rotated unasked, or zero if it never is.
func (k Keyring) RenewAt(policy *adminv1.SecretRotation) time.Time {
	if policy == nil || policy.AutoRotateBefore == nil || k.Source == Supplied || k.Next != "" || k.ExpiresAt.IsZero() {
		return time.Time{}
	}
	return k.ExpiresAt.Add(-policy.AutoRotateBefore.Duration)
}
