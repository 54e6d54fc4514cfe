package credentials

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// maxSecretLength is the size of Keycloak's column.
	maxSecretLength = 255
	// maxLifetime keeps expiry times within the 32 bits in which Keycloak holds them.
	maxLifetime = 5 * 365 * 24 * time.Hour
)

// holdable reports whether Keycloak can hold a secret as it is, and will not look it up in its vault.
func holdable(secret string) bool {
	return len(secret) <= maxSecretLength && !strings.HasPrefix(secret, "${") && utf8.ValidString(secret) && !strings.ContainsFunc(secret, unicode.IsControl)
}

// CheckSupplied halts at a secret that Keycloak cannot hold.
func CheckSupplied(secret, field string) error {
	if !holdable(secret) {
		return object.Blocked("Keycloak takes a secret of at most %d bytes that is one line of text and does not start with ${; change the one in %s", maxSecretLength, field).Halt()
	}
	return nil
}

// ValidateSecret checks a secret field of a Rover. Whoever has a team's token can write Rovers, and
// could otherwise have each token that replaces it sent to an upstream.
func ValidateSecret(f *object.Findings, path *field.Path, value common.SecretValue) {
	f.Secret(path, value)
	if name, _, _ := object.SecretReference(value); name == TeamSecret {
		f.Refuse(path, "the Secret %s holds the team's token, which no Rover may use; refer to one of your own", name)
	}
}

// NeedsClient reports whether an application calls a gateway, as a subscriber or to publish events.
func NeedsClient(spec roverv1.RoverSpec) bool {
	return len(spec.Subscriptions) > 0 || slices.ContainsFunc(spec.Exposures, func(entry roverv1.Exposure) bool { return entry.Event != nil })
}

// ValidateRover checks what a Rover says of its secret.
func ValidateRover(f *object.Findings, rover *roverv1.Rover) {
	spec, path := rover.Spec, field.NewPath("spec", "clientSecret")
	if rover.Name == TeamUser {
		f.Refuse(field.NewPath("metadata", "name"), "%s is the name of the team's own client; choose another", TeamUser)
	}
	if !IsRotate(spec.ClientSecret) {
		ValidateSecret(f, path, spec.ClientSecret)
	}
	if name, _, _ := object.SecretReference(spec.ClientSecret); name == names.Credentials(rover.Name) {
		f.Refuse(path, "Windlass writes the Secret %s itself; refer to one of your own, or remove the field", name)
	}
	if spec.ClientSecret != "" && !NeedsClient(spec) {
		f.Warn(path, "it has no effect until the Rover subscribes to something or exposes an event")
	}
	if spec.SecretRotation.Now && spec.SecretRotation.Revision == 0 {
		f.Refuse(field.NewPath("spec", "secretRotation", "now"), "it goes with a revision; give one")
	}
}

// CarryRotation keeps a Rover's revision from falling, so that a file applied just after a request for a
// rotation does not take it back. It refuses a request that could not be met.
func CarryRotation(rover, previous *roverv1.Rover) (f object.Findings) {
	switch asked := rover.Spec.SecretRotation; {
	case previous == nil:
	case asked.Revision < previous.Spec.SecretRotation.Revision:
		rover.Spec.SecretRotation = previous.Spec.SecretRotation
	case asked.Revision > previous.Spec.SecretRotation.Revision && !asked.Now && SourceOf(rover.Spec.ClientSecret) == Supplied:
		f.Check(field.NewPath("spec", "secretRotation", "revision"), ErrSupplied)
	}
	return f
}

// CarryTokenRevision keeps a Team's revision from falling, so that applying an older and a newer file in turn
// replaces no token. It refuses a higher one that would replace none either.
func CarryTokenRevision(team, previous *organizationv1.Team) (f object.Findings) {
	switch {
	case previous == nil:
	case team.Spec.TokenRevision < previous.Spec.TokenRevision:
		team.Spec.TokenRevision = previous.Spec.TokenRevision
	case team.Spec.TokenRevision > previous.Spec.TokenRevision && SourceOf(team.Spec.Secret) == Supplied && team.Spec.Secret == previous.Spec.Secret:
		f.Refuse(field.NewPath("spec", "tokenRevision"), "spec.secret supplies the token's secret; to replace the token, change it there, or set that field to rotate")
	}
	return f
}

// ValidatePolicy checks a Zone's secretRotation.
func ValidatePolicy(f *object.Findings, path *field.Path, policy *adminv1.SecretRotation) {
	if policy == nil || !policy.Enabled {
		return
	}
	lifetime := policy.ExpirationPeriod.Duration
	if lifetime < time.Second || lifetime > maxLifetime {
		f.Refuse(path.Child("expirationPeriod"), "must be between 1s and %.0fh", maxLifetime.Hours())
		return
	}
	withinLifetime := func(path *field.Path, period time.Duration) {
		if period < time.Second || period >= lifetime {
			f.Refuse(path, "must be at least 1s, and shorter than the expirationPeriod of %s", lifetime)
		}
	}
	withinLifetime(path.Child("gracePeriod"), policy.GracePeriod.Duration)
	if before := policy.AutoRotateBefore; before != nil {
		withinLifetime(path.Child("autoRotateBefore"), before.Duration)
		if before.Duration+policy.GracePeriod.Duration > lifetime {
			f.Refuse(path.Child("autoRotateBefore"), "each rotation would cut the grace period of the one before short; make it at most %s", lifetime-policy.GracePeriod.Duration)
		}
	}
	for i, threshold := range policy.NotificationThresholds {
		thresholdPath := path.Child("notificationThresholds").Index(i)
		withinLifetime(thresholdPath.Child("before"), threshold.Before.Duration)
		if threshold.Repeat != nil {
			withinLifetime(thresholdPath.Child("repeat"), threshold.Repeat.Duration)
		}
	}
}
