package api

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Scopes end up in a Kong transformer, which runs $(…) as Lua and drops a leading colon.
var scopeWord = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:/@#=+*~-]{0,127}$`)

// Why the fields that are not about HTTP APIs are refused.
const (
	noAgents      = "MCP servers and agents need an AI gateway, which stock Kong is not; remove this, and expose them as an api"
	noPermissions = "permissions are for an outside authorization service, to which Windlass does not connect; remove the field"
)

// ValidateRover checks a Rover. zone is nil while the Rover's Zone does not exist.
func ValidateRover(rover *roverv1.Rover, zone *adminv1.Zone, allZones []*adminv1.Zone) (f object.Findings) {
	spec := rover.Spec
	f.Slug(namePath, rover.Name)
	credentials.ValidateRover(&f, rover)
	checkIPRestrictions(&f, spec)
	checkExternalIDs(&f, spec.ExternalIDs, zone)
	if spec.Permissions != nil {
		f.Refuse(specPath.Child("permissions"), noPermissions)
	}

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
			validateSubscription(&f, path.Child("api"), entry.API, zone)
		}
	}
	validateEventEntries(&f, spec, zone, allZones)
	return f
}

// checkEntry reports whether a list entry has an api to look into.
func checkEntry(f *object.Findings, path *field.Path, api, event, agentic bool) bool {
	if api && event {
		f.Refuse(path, "the entry has both an api and an event; make two entries of it")
	}
	if agentic {
		f.Refuse(path.Child("agentic"), noAgents)
	}
	if !api && !event && !agentic {
		f.Refuse(path, "the entry is empty; give it an api or an event")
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
	checkUpstreams(f, path, exposure, zone, allZones)
	checkTrustedTeams(f, path, exposure.Approval)
	checkHeaders(f, path, exposure.Transformation)
	checkRateLimit(f, path, exposure.Traffic)
	checkFailover(f, path, exposure, zone)
	checkExposureSecurity(f, path.Child("security", "m2m"), exposure.M2M(), zone, allZones)
}

func checkTrustedTeams(f *object.Findings, path *field.Path, policy roverv1.ApprovalPolicy) {
	for i, trusted := range policy.TrustedTeams {
		teamPath := path.Child("approval", "trustedTeams").Index(i)
		f.Slug(teamPath.Child("group"), strings.ToLower(trusted.Group))
		f.Slug(teamPath.Child("team"), strings.ToLower(trusted.Team))
	}
}

func validateSubscription(f *object.Findings, path *field.Path, subscription *roverv1.APISubscription, zone *adminv1.Zone) {
	if own := subscription.M2M(); subscription.Organization != "" {
		f.Slug(path.Child("organization"), subscription.Organization)
		if own.Client != nil || own.Basic != nil || subscription.FailsOver() {
			f.Refuse(path.Child("organization"), "a subscription at another installation takes scopes and header changes, but no credentials or failover; remove those")
		}
	}
	checkHeaders(f, path, subscription.Transformation)
	if subscription.FailsOver() && zone != nil && failoverPreset(zone) == nil {
		f.Refuse(path.Child("traffic", "failover"), "%s", noFailoverPreset(zone))
	}
	m2m, m2mPath := subscription.M2M(), path.Child("security", "m2m")
	checkScopes(f, m2mPath.Child("scopes"), m2m.Scopes)
	checkCredentials(f, m2mPath, m2m.Client, m2m.Basic)
}

func checkScopes(f *object.Findings, path *field.Path, scopes []string) {
	for i, scope := range scopes {
		checkScope(f, path.Index(i), scope)
	}
}

func checkScope(f *object.Findings, path *field.Path, scope string) {
	if !scopeWord.MatchString(scope) {
		f.Refuse(path, "%q must be at most 128 letters, digits and . _ : / @ # = + * ~ -, starting with a letter or digit", object.Shorten(scope, 128))
	}
}
