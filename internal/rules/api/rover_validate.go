package api

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Scopes end up in a Kong transformer, which runs $(…) as Lua and drops a leading colon.
var scopeWord = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:/@#=+*~-]{0,127}$`)

// ValidateRover checks a Rover. zone is nil while the Rover's Zone does not exist.
func ValidateRover(rover *roverv1.Rover, zone *adminv1.Zone, allZones []*adminv1.Zone) (f object.Findings) {
	spec := rover.Spec
	f.Slug(namePath, rover.Name)
	f.Secret(specPath.Child("clientSecret"), spec.ClientSecret)
	if name, _, _ := object.SecretReference(spec.ClientSecret); name == names.Credentials(rover.Name) {
		f.Refuse(specPath.Child("clientSecret"), "Windlass writes the Secret %s itself; refer to one of your own, or remove the field", name)
	}
	if spec.ClientSecret != "" && len(spec.Subscriptions) == 0 {
		f.Warn(specPath.Child("clientSecret"), "it has no effect until the Rover subscribes to something")
	}
	f.Unsupported(specPath, map[string]bool{
		"ipRestrictions": spec.IPRestrictions != nil, "externalIds": spec.ExternalIDs != nil, "permissions": spec.Permissions != nil,
	})

	exposed := basePaths{}
	for i, entry := range spec.Exposures {
		path := specPath.Child("exposures").Index(i)
		if checkEntry(&f, path, entry.API != nil, entry.Event != nil, entry.Agentic != nil) {
			exposed.add(&f, path.Child("api", "basePath"), entry.API.BasePath)
			validateExposure(&f, path.Child("api"), entry.API, zone, allZones)
		}
	}
	subscribed := basePaths{}
	for i, entry := range spec.Subscriptions {
		path := specPath.Child("subscriptions").Index(i)
		if checkEntry(&f, path, entry.API != nil, entry.Event != nil, entry.Agentic != nil) {
			subscribed.add(&f, path.Child("api", "basePath"), entry.API.BasePath)
			validateSubscription(&f, path.Child("api"), entry.API)
		}
	}
	return f
}

// checkEntry reports whether a list entry has an api to look into.
func checkEntry(f *object.Findings, path *field.Path, api, event, agentic bool) bool {
	f.Unsupported(path, map[string]bool{"event": event, "agentic": agentic})
	if !api && !event && !agentic {
		f.Refuse(path, "the entry is empty; give it an api")
	}
	return api
}

// basePaths remembers where each path of a list first stood.
type basePaths map[string]*field.Path

func (seen basePaths) add(f *object.Findings, path *field.Path, basePath string) {
	f.Check(path, CheckPath(basePath))
	if first, repeated := seen[strings.ToLower(basePath)]; repeated {
		f.Refuse(path, "%s is already at %s; remove one of them", basePath, first)
		return
	}
	seen[strings.ToLower(basePath)] = path
}

func validateExposure(f *object.Findings, path *field.Path, exposure *roverv1.APIExposure, zone *adminv1.Zone, allZones []*adminv1.Zone) {
	if count := len(exposure.Upstreams); count != 1 {
		f.Refuse(path.Child("upstreams"), "this version of Windlass supports one upstream, not %d; keep one", count)
	}
	for i, upstream := range exposure.Upstreams {
		f.Check(path.Child("upstreams").Index(i).Child("url"), CheckUpstream(upstream.URL, zone, allZones))
	}
	for i, trusted := range exposure.Approval.TrustedTeams {
		teamPath := path.Child("approval", "trustedTeams").Index(i)
		f.Slug(teamPath.Child("group"), strings.ToLower(trusted.Group))
		f.Slug(teamPath.Child("team"), strings.ToLower(trusted.Team))
	}
	f.Unsupported(path, map[string]bool{"transformation": exposure.Transformation != nil, "traffic": exposure.Traffic != nil})
	if exposure.Security != nil && exposure.Security.M2M != nil {
		m2m, m2mPath := exposure.Security.M2M, path.Child("security", "m2m")
		f.Unsupported(m2mPath, map[string]bool{"basic": m2m.Basic != nil, "externalIDP": m2m.ExternalIDP != nil, "claims": m2m.Claims != nil})
		checkScopes(f, m2mPath.Child("scopes"), m2m.Scopes)
	}
}

func validateSubscription(f *object.Findings, path *field.Path, subscription *roverv1.APISubscription) {
	f.Unsupported(path, map[string]bool{
		"organization": subscription.Organization != "", "transformation": subscription.Transformation != nil, "traffic": subscription.Traffic != nil,
	})
	if subscription.Security != nil && subscription.Security.M2M != nil {
		m2m, m2mPath := subscription.Security.M2M, path.Child("security", "m2m")
		f.Unsupported(m2mPath, map[string]bool{"client": m2m.Client != nil, "basic": m2m.Basic != nil})
		checkScopes(f, m2mPath.Child("scopes"), m2m.Scopes)
	}
}

func checkScopes(f *object.Findings, path *field.Path, scopes []string) {
	for i, scope := range scopes {
		if !scopeWord.MatchString(scope) {
			f.Refuse(path.Index(i), "%q must be at most 128 letters, digits and . _ : / @ # = + * ~ -, starting with a letter or digit", object.Shorten(scope, 128))
		}
	}
}
