package api

import (
	"slices"
	"strings"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	"github.com/windlass-dev/windlass/api/common"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const everyTeam = "*"

// Categories are an environment's ApiCategories. Without any, every team may do everything.
type Categories []*apiv1.ApiCategory

// MayOffer says whether a team may register and expose an API.
func (all Categories) MayOffer(team *organizationv1.Team, api *apiv1.Api) object.Verdict {
	category, verdict := all.open(team, api)
	if category == nil {
		return verdict
	}
	root, _, _ := strings.Cut(strings.TrimPrefix(api.Spec.BasePath, "/"), "/")
	switch prefixed := category.Spec.MustHaveGroupPrefix; {
	case !allows(category.Spec.AllowTeams.Names, team.Name):
		return object.Because(common.ReasonAccessDenied, "team %s may not offer APIs of the category %s; choose another, or ask an administrator to add the team to ApiCategory %s",
			team.Name, category.Spec.LabelValue, category.Name)
	case (prefixed == nil || *prefixed) && root != team.Spec.Group:
		return object.Blocked("in the category %s a base path starts with the team's group; move the API under /%s", category.Spec.LabelValue, team.Spec.Group)
	}
	return verdict
}

// MayUse says whether a team may subscribe to an API.
func (all Categories) MayUse(team *organizationv1.Team, api *apiv1.Api) object.Verdict {
	_, verdict := all.open(team, api)
	return verdict
}

// open returns an API's category if it is open to teams of this one's sort.
func (all Categories) open(team *organizationv1.Team, api *apiv1.Api) (*apiv1.ApiCategory, object.Verdict) {
	if len(all) == 0 {
		return nil, object.Provisioned("")
	}
	i := slices.IndexFunc(all, func(category *apiv1.ApiCategory) bool {
		return category.Spec.Active && strings.EqualFold(category.Spec.LabelValue, api.Spec.Category)
	})
	if i < 0 {
		return nil, object.Blocked("the API's category %q has no active ApiCategory; info.x-api-category must name one of: kubectl get apicategories -n %s",
			api.Spec.Category, api.Namespace)
	}
	if sorts := all[i].Spec.AllowTeams.Categories; !allows(sorts, team.Spec.Category) {
		return nil, object.Because(common.ReasonAccessDenied, "the category %s is for %s teams, and team %s is not one",
			all[i].Spec.LabelValue, strings.Join(sorts, " and "), team.Name)
	}
	return all[i], object.Provisioned("")
}

func allows(list []string, entry string) bool {
	return len(list) == 0 || slices.Contains(list, everyTeam) || slices.Contains(list, entry)
}

// ValidateCategory checks an ApiCategory against those of its environment.
func ValidateCategory(category *apiv1.ApiCategory, all Categories) (f object.Findings) {
	spec := category.Spec
	for _, other := range all {
		if other.Name != category.Name && strings.EqualFold(other.Spec.LabelValue, spec.LabelValue) {
			f.Refuse(specPath.Child("labelValue"), "ApiCategory %s has the same; edit that one", other.Name)
		}
	}
	if len(all) == 0 {
		f.Warn(specPath, "this is the environment's first ApiCategory, so every API of another category loses its route until that has one too")
	}
	for i, name := range spec.AllowTeams.Names {
		if group, team, _ := strings.Cut(name, names.Separator); name != everyTeam && (!names.IsSlug(group) || !names.IsSlug(team)) {
			f.Refuse(specPath.Child("allowTeams", "names").Index(i), "%q must be <group>--<team>, or *", name)
		}
	}
	if spec.Linting != nil && spec.Linting.Mode != "None" {
		f.Refuse(specPath.Child("linting"), "Windlass runs no linter, so no document would be checked; set mode to None, or remove the field")
	}
	return f
}
