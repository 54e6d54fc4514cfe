package api

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

var (
	namePath = field.NewPath("metadata", "name")
	specPath = field.NewPath("spec")

	majorVersion = regexp.MustCompile(`^[0-9]+`)
)

// Describe returns the claim that an ApiSpecification stands for, or nil and what is wrong with it.
func Describe(specification *roverv1.ApiSpecification) (*apiv1.Api, object.Findings) {
	const maxScopes, maxWord = 500, 63
	var f object.Findings
	spec, textPath := specification.Spec, specPath.Child("specification")
	if spec.Hash != "" {
		f.Refuse(specPath.Child("hash"), "it belongs to a stored file, and Windlass keeps the document in spec.specification; remove the field")
	}
	if spec.Lint != nil {
		f.Refuse(specPath.Child("lint"), "Windlass runs no linter, so it has no use for a linter's result; remove the field")
	}

	doc, err := parseDocument(spec.Specification)
	basePath := ""
	if err == nil {
		basePath, err = doc.basePath()
	}
	if err != nil {
		f.Check(textPath, err)
		return nil, f
	}
	version := string(doc.Info.Version)
	switch major := majorVersion.FindString(version); {
	case major == "" || len(version) > maxWord:
		f.Refuse(textPath, "info.version must start with a digit and have at most %d characters, such as 1.0.0", maxWord)
	case !strings.HasSuffix(basePath, "/v"+major):
		f.Refuse(textPath, "info.version is %s, so the base path %s must end in /v%s", version, basePath, major)
	}
	if spec.BasePath != "" && spec.BasePath != basePath {
		f.Refuse(specPath.Child("basepath"), "the document says %s; write that, or remove the field", basePath)
	}
	if spec.Version != "" && spec.Version != version {
		f.Refuse(specPath.Child("version"), "the document says %s; write that, or remove the field", version)
	}
	if len(doc.Info.Category) > maxWord {
		f.Refuse(textPath, "info.x-api-category is longer than %d characters", maxWord)
	}
	scopes := doc.scopes()
	if len(spec.Scopes) > 0 {
		scopes = sortedSet(spec.Scopes)
	}
	if len(scopes) > maxScopes {
		f.Refuse(textPath, "the API declares %d scopes; the limit is %d", len(scopes), maxScopes)
	}
	if len(f.Errors) > 0 {
		return nil, f
	}

	owner := object.RefTo("ApiSpecification", specification)
	claim := &apiv1.Api{
		ObjectMeta: owner.Derive(owner.Environment(), names.API(basePath)),
		Spec: apiv1.ApiSpec{
			BasePath: basePath, Version: version, OAuth2Scopes: scopes,
			Category:      cmp.Or(spec.Category, string(doc.Info.Category), "other"),
			XVendor:       spec.XVendor || doc.Info.Vendor == "true",
			Team:          names.Team(owner.Namespace),
			Specification: common.ObjectRef{Namespace: owner.Namespace, Name: owner.Name},
		},
	}
	claim.Labels[PathRootLabel] = PathRoot(basePath)
	return claim, f
}

// Rival returns the claim among others that stands in claim's way, or nil. Of two nested claims that are
// both still inactive, the one with the lower name goes first.
func Rival(claim *apiv1.Api, others []*apiv1.Api) *apiv1.Api {
	var contender *apiv1.Api
	for _, other := range others {
		ours, theirs := claim.Spec, other.Spec
		nested := theirs.Team != ours.Team && (within(ours.BasePath, theirs.BasePath) || within(theirs.BasePath, ours.BasePath))
		switch {
		case theirs.Specification == ours.Specification:
		case other.Name == claim.Name, nested && (theirs.Active || other.Name < claim.Name):
			return other
		case nested:
			contender = other
		}
	}
	return contender
}

// YieldsTo reports whether claim must give way to its rival, rather than wait for the rival to give way.
func YieldsTo(claim, rival *apiv1.Api) bool { return rival.Spec.Active || rival.Name <= claim.Name }

// Outclaimed is the verdict on a claim that has a rival.
func Outclaimed(claim, rival *apiv1.Api) object.Verdict {
	if rival.Name == claim.Name {
		return object.Blocked("%s belongs to ApiSpecification %s of team %s; choose another base path, or wait until that one is deleted",
			rival.Spec.BasePath, rival.Spec.Specification.Name, rival.Spec.Team)
	}
	return object.Blocked("%s and %s of team %s are nested; choose another base path, or wait until theirs is deleted",
		claim.Spec.BasePath, rival.Spec.BasePath, rival.Spec.Team)
}

func sortedSet(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
