// Package revocation holds the rules for blocking an application.
package revocation

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Label on a Revocation holds the Digest of its Subject. Admission sets it.
const Label = "windlass.dev/revoked"

// Subject returns the Rover that a Revocation names.
func Subject(r *roverv1.Revocation) object.Ref {
	return object.Ref{Kind: "Rover", Namespace: names.Join(r.Namespace, r.Spec.Team), Name: r.Spec.Application}
}

// Stamp writes down who gave the order that is new in r, and keeps what was written before, so that
// applying an old file takes nothing back. previous is nil for a new Revocation.
func Stamp(r, previous *roverv1.Revocation, user string, now metav1.MicroTime) (f object.Findings) {
	spec, path := &r.Spec, field.NewPath("spec")
	if previous == nil {
		if spec.By, spec.At = user, now; spec.Lifted != nil {
			f.Refuse(path.Child("lifted"), "a new Revocation cannot be lifted already")
		}
		// Every zone would confirm, and the token would go on working.
		if spec.Application == credentials.TeamUser {
			f.Refuse(path.Child("application"), "%s is the team's own client, which no Revocation blocks; rotate the team token instead", credentials.TeamUser)
		}
		return f
	}
	if Subject(r) != Subject(previous) || spec.Reason != previous.Spec.Reason {
		f.Refuse(path, "a Revocation can be lifted, but not changed; create another one")
	}
	switch spec.Order = previous.Spec.Order; {
	case previous.Spec.Lifted != nil:
		spec.Lifted = previous.Spec.Lifted
	case spec.Lifted != nil:
		spec.Lifted.By, spec.Lifted.At = user, now
	}
	return f
}

// History is all the Revocations of one application.
type History []*roverv1.Revocation

// InForce returns a Revocation that has not been lifted, or nil.
func (h History) InForce() *roverv1.Revocation {
	if i := slices.IndexFunc(h, func(r *roverv1.Revocation) bool { return r.Spec.Lifted == nil }); i >= 0 {
		return h[i]
	}
	return nil
}

// Voids reports whether a token is refused. It is for those who check tokens themselves; issuedAt counts
// in whole seconds, so a token of the very second of a lift passes.
func (h History) Voids(issuedAt time.Time) bool {
	return slices.ContainsFunc(h, func(r *roverv1.Revocation) bool {
		return r.Spec.Lifted == nil || issuedAt.Unix() < r.Spec.Lifted.At.Unix()
	})
}

// ClaimSuffix ends the claim by which Kong finds the application's key. Each lift changes it, so that
// no token from before comes back to life.
func (h History) ClaimSuffix() string {
	var lifted []string
	for _, r := range h {
		if r.Spec.Lifted != nil {
			lifted = append(lifted, r.Name)
		}
	}
	if len(lifted) == 0 {
		return ""
	}
	slices.Sort(lifted)
	return "#" + names.Digest(lifted...)[:8]
}

const saying = "revoked by "

// Shows reports whether the message of a Rover's condition is a Verdict.
func Shows(message string) bool { return strings.HasPrefix(message, saying) }

// Verdict is what the Rover of a revoked application says.
func Verdict(r *roverv1.Revocation) object.Verdict {
	return object.Because(common.ReasonAccessDenied, saying+"%s%s; an administrator can end that with: windlass revoke %s -n %s --lift",
		r.Spec.By, object.Aside(r.Spec.Reason), r.Spec.Application, Subject(r).Namespace)
}

// Confirm returns the verdict on a Revocation in force, given what its zones have confirmed.
func Confirm(zones []roverv1.ZoneBlock) object.Verdict {
	for _, zone := range zones {
		if !zone.Gateway || !zone.IdentityProvider {
			return object.Because(common.ReasonError, "Zone %s: %s; retrying", zone.Name, zone.Message)
		}
	}
	return object.Provisioned("blocked in every zone")
}
