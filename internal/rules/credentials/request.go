package credentials

import (
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

// The reasons for which a rotation is refused.
var (
	ErrRotating      = errors.New("a rotation is in progress; wait for it, or rotate without a grace period")
	ErrNoCredentials = errors.New("the application has no secret: it gets one once it subscribes to something or exposes an event, and its Zone is ready")
	ErrSupplied      = errors.New("spec.clientSecret supplies the secret; to rotate it, change it there, or set that field to rotate. " +
		"To end the one before at once, " + HowToSkipGrace(Supplied))
)

// HowToSkipGrace says how to end an old secret at once. The command promises a new secret, so it refuses a supplied one.
func HowToSkipGrace(source Source) string {
	if source == Supplied {
		return "raise spec.secretRotation.revision, with now: true"
	}
	return "run: windlass rotate-secret --now"
}

// RequestRotation edits a Rover so that storing it asks for a new secret.
func RequestRotation(rover *roverv1.Rover, noGrace bool) error {
	switch {
	case rover.Status.Credentials == "":
		return ErrNoCredentials
	case SourceOf(rover.Spec.ClientSecret) == Supplied:
		return ErrSupplied
	case Rotating(rover) && !noGrace:
		return ErrRotating
	}
	revision := max(rover.Spec.SecretRotation.Revision, rover.Status.Secret.Revision) + 1
	rover.Spec.SecretRotation = roverv1.SecretRotation{Revision: revision, Now: noGrace}
	return nil
}

// Rotating reports whether Keycloak or the credentials Secret have yet to follow a request for a new secret.
func Rotating(rover *roverv1.Rover) bool {
	return rover.Status.Credentials != "" && rover.Status.Secret.Revision < rover.Spec.SecretRotation.Revision
}

// Status returns what may be shown of a Keyring.
func (k Keyring) Status() roverv1.SecretStatus {
	optional := func(moment time.Time) *metav1.Time {
		if moment.IsZero() {
			return nil
		}
		return &metav1.Time{Time: moment}
	}
	return roverv1.SecretStatus{Revision: k.Revision, ExpiresAt: optional(k.ExpiresAt), PreviousExpiresAt: optional(k.PreviousExpiresAt)}
}
