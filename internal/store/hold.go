package store

import (
	"context"
	"slices"

	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/revocation"
)

// administratorsOwn are the kinds that may be in a team's namespace although no team can pause them.
var administratorsOwn = []string{"Cluster", "CodeInstance"}

// Hold returns what keeps Windlass from writing for an object, or nil. zone is the Zone whose systems
// would be written to, or empty. The widest hold comes first.
func (v *View) Hold(ref object.Ref, zone string) *object.Hold {
	environment := ref.Environment()
	for _, on := range []object.Ref{{Kind: "Environment", Namespace: environment, Name: environment}, {Kind: "Zone", Namespace: environment, Name: zone}, ref} {
		if on.Name == "" {
			continue
		}
		if o := v.Find(on); o != nil && object.Paused(o) && !v.goesWithTeam(on, o) {
			return object.PauseOn(on.Kind, o)
		}
	}
	return nil
}

// goesWithTeam reports whether o is being deleted along with its Team, which no pause of the team's own may hold up.
func (v *View) goesWithTeam(ref object.Ref, o object.Object) bool {
	team := names.Team(ref.Namespace)
	if team == "" || !object.Deleting(o) || slices.Contains(administratorsOwn, ref.Kind) {
		return false
	}
	owner := Get[organizationv1.Team](v, ref.Environment(), team)
	return owner != nil && object.Deleting(owner)
}

// Revocations returns those of a Rover, lifted or not.
func (v *View) Revocations(rover object.Ref) revocation.History {
	return List[roverv1.Revocation](v, rover.Environment(), revocation.Label, rover.Digest())
}

// Revoked asks the API server whether a Revocation of a Rover is in force.
func (s *Store) Revoked(ctx context.Context, rover object.Ref) (bool, error) {
	return Compute(ctx, s, object.Request{Ref: rover}, func(view *View) (bool, error) { return view.Revocations(rover).InForce() != nil, nil })
}
