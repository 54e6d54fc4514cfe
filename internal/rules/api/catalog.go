package api

import (
	"slices"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

// ZoneToCallFrom returns a zone from which somebody with applications in some zones could subscribe to an exposure in
// the zone named home. It reports false if the visibility leaves them all out. A newcomer counts as part of the enterprise.
func ZoneToCallFrom(zones []*adminv1.Zone, visibility roverv1.Visibility, home string) (string, bool) {
	if len(zones) == 0 {
		return home, visibility != roverv1.VisibilityZone
	}
	if i := slices.IndexFunc(zones, func(zone *adminv1.Zone) bool { return visibleIn(zone, visibility, home) }); i >= 0 {
		return zones[i].Name, true
	}
	return home, false
}
