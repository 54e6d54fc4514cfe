package insight

import (
	"regexp"
	"strings"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

var (
	awaitedPartner  = regexp.MustCompile(`^waiting for a RemoteOrganization with the id ([-a-z0-9]+);`)
	narrowMesh      = regexp.MustCompile(`^the mesh of Zone ([-a-z0-9]+), where the type is exposed, leaves out Zone ([-a-z0-9]+);`)
	narrowExposure  = regexp.MustCompile(`^(the (?:API|event type)'s visibility is \w+, which leaves out Zone [-a-z0-9]+); ask team ([-a-z0-9]+) to widen it$`)
	closedCategory  = regexp.MustCompile(`^(?:team [-a-z0-9]+ may not offer APIs of the category (.+); choose another|the category (.+) is for .+ teams, and team)`)
	unknownCategory = regexp.MustCompile(`^the API's category (".*") has no active ApiCategory;`)
)

// findRule adds the setting of somebody else's that rules out what n asks for, and reports whether there is one.
func (s *survey) findRule(n *Node) bool {
	environment, known := n.subject.Environment(), len(n.Causes)
	apply := func(namespace string) string { return shell("windlass", "apply", "-n", namespace, "-f", "FILE") }
	if found := awaitedPartner.FindStringSubmatch(n.Message); found != nil {
		absent := n.part("RemoteOrganization with the id "+found[1], Missing, "without one, that installation cannot be reached")
		absent.fix(apply(environment), "An administrator creates it")
		n.add(referredTo(absent, n.subject))
	}
	if found := narrowMesh.FindStringSubmatch(n.Message); found != nil {
		mesh := about(api.EventConfigOf(environment, found[1]), Denied)
		mesh.Message = "its mesh leaves out Zone " + found[2]
		mesh.fix(edit(mesh.Object), "An administrator adds %s to spec.mesh.zoneNames", found[2])
		n.add(mesh)
	}
	if found := narrowExposure.FindStringSubmatch(n.Message); found != nil {
		exposure := n.part("exposure of team "+found[2], Denied, found[1])
		exposure.fix(apply(names.Join(environment, found[2])), "Ask team %s to widen the exposure's visibility", found[2])
		exposure.fix(edit(n.subject), "Or move Rover %s to another zone", n.subject.Name)
		n.add(exposure)
	}
	if found := closedCategory.FindStringSubmatch(n.Message); found != nil {
		n.add(s.category(n, found[1]+found[2]))
	}
	if found := unknownCategory.FindStringSubmatch(n.Message); found != nil {
		absent := n.part("ApiCategory for "+found[1], Missing, "none that is active has this labelValue")
		absent.fix(apply(environment), "An administrator creates or activates it, unless the provider changes info.x-api-category")
		n.add(absent)
	}
	return len(n.Causes) > known
}

// category returns the ApiCategory of a label, which is closed to n's team, or nil.
func (s *survey) category(n *Node, label string) *Node {
	all, _ := list[apiv1.ApiCategory](s, n.subject.Environment(), nil)
	for _, category := range all {
		if strings.EqualFold(category.Spec.LabelValue, label) {
			closed := about(refOf(category), Denied)
			closed.Message = "its allowTeams leaves out team " + names.Team(n.subject.Namespace)
			closed.fix(edit(closed.Object), "Ask an administrator to admit the team")
			return closed
		}
	}
	return nil
}
