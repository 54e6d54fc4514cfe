package operator

import (
	"context"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/revocation"
)

// The worker blocks an application by a watch of its own. The Rover's workflow says so, and carries out a lift.
var (
	revocationGate  = admitting(checks[*roverv1.Revocation]{leavesNothing: true, stamp: stampRevocation, validate: validateRevocation})
	revocationWatch = watching(func(before, after *roverv1.Revocation) []trigger {
		return when(specChanged(before, after), urgent, topic(revocation.Subject(either(before, after)).String()))
	})
)

// stampRevocation writes down who revoked or lifted, and when.
func stampRevocation(ctx context.Context, r review[*roverv1.Revocation]) (object.Findings, error) {
	setLabel(r.object, revocation.Label, revocation.Subject(r.object).Digest())
	if carried, err := r.carriedOver(ctx); carried && r.object.Spec.By != "" || err != nil {
		return object.Findings{}, err
	}
	return revocation.Stamp(r.object, r.previous, r.user, metav1.NewMicroTime(time.Now())), nil
}

// validateRevocation lets those revoke who may edit the Rover, or lift. RBAC alone says who may lift.
func validateRevocation(ctx context.Context, r review[*roverv1.Revocation]) (f object.Findings, _ error) {
	if r.previous != nil {
		return f, nil
	}
	// A restore puts back what others have ordered.
	if carried, err := r.carriedOver(ctx); carried || err != nil {
		return f, err
	}
	rover, path := revocation.Subject(r.object), field.NewPath("spec", "application")
	allowed, err := r.may(ctx, authorizationv1.ResourceAttributes{
		Verb: "update", Group: roverv1.GroupVersion.Group, Resource: "revocations", Namespace: r.object.Namespace,
	})
	if allowed || err != nil {
		return f, err
	}
	allowed, err = r.may(ctx, authorizationv1.ResourceAttributes{
		Verb: "update", Group: roverv1.GroupVersion.Group, Resource: "rovers", Namespace: rover.Namespace, Name: rover.Name,
	})
	if !allowed {
		f.Refuse(path, "only team %s and administrators may revoke %s; to end its access to your own API, suspend its Approval, which you find with: windlass approvals --all", names.Team(rover.Namespace), rover.Name)
		return f, err
	}
	// A team cannot take a Revocation back, so it must not be able to pile them up.
	var earlier roverv1.RevocationList
	err = r.live.List(ctx, &earlier, client.InNamespace(r.object.Namespace), client.MatchingLabels{revocation.Label: rover.Digest()})
	if standing := revocation.History(pointers(earlier.Items)).InForce(); standing != nil {
		f.Refuse(path, "the Revocation %s blocks it already", standing.Name)
	}
	return f, err
}
