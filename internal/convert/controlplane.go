package convert

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/source"
)

const (
	controlPlaneName   = "Telekom's Control Plane"
	controlPlaneDomain = "cp.ei.telekom.de"

	noSuchFeature = "Windlass has no AI gateway, authorization service, roadmaps or changelogs"
)

var (
	written  = kind{adjust: refuseManagedSecrets}
	derived  = kind{omit: "Windlass derives its own from the Rovers, Zones and Teams"}
	decided  = kind{omit: "decisions are not carried over; windlass import does that, or the provider decides again"}
	unneeded = kind{refuse: noSuchFeature}
)

// controlPlaneKinds has the kinds of each domain.
var controlPlaneKinds = map[string]map[string]kind{
	"admin":        {"Environment": {adjust: adjustEnvironment}, "Zone": {adjust: adjustZone}, "RemoteOrganization": written},
	"organization": {"Group": written, "Team": written},
	"rover": {
		"Rover": {adjust: adjustRover},
		"ApiSpecification": {adjust: adjustSpecification, idle: map[string]string{
			"hash": "the document itself is stored", "lint": "Windlass calls no outside linter",
		}},
		"EventSpecification": written, "McpSpecification": unneeded, "AgentSpecification": unneeded, "Roadmap": unneeded, "ApiChangelog": unneeded,
	},
	"application":  {"Application": derived},
	"api":          {"ApiCategory": written, "Api": derived, "ApiExposure": derived, "ApiSubscription": derived, "RemoteApiSubscription": derived},
	"approval":     {"Approval": decided, "ApprovalRequest": decided, "ApprovalExpiration": decided},
	"notification": {"NotificationChannel": written, "NotificationTemplate": written, "Notification": written},
	"gateway":      {"Gateway": derived, "Route": derived, "Consumer": derived, "ConsumeRoute": derived},
	"identity":     {"IdentityProvider": derived, "Realm": derived, "Client": derived},
	"event":        {"EventConfig": {adjust: adjustEventConfig}, "EventType": derived, "EventExposure": derived, "EventSubscription": derived},
	"pubsub":       {"EventStore": derived, "Publisher": derived, "Subscriber": derived},
}

func controlPlane() (domains []origin) {
	for _, domain := range slices.Sorted(maps.Keys(controlPlaneKinds)) {
		domains = append(domains, origin{
			project:  controlPlaneName,
			from:     schema.GroupVersion{Group: domain + "." + controlPlaneDomain, Version: "v1"},
			to:       schema.GroupVersion{Group: domain + ".windlass.dev", Version: "v1"},
			prefixes: []string{controlPlaneDomain},
			labels:   map[string]string{controlPlaneDomain + "/environment": common.EnvironmentLabel},
			kinds:    controlPlaneKinds[domain],
		})
	}
	return domains
}

var managedSecret = regexp.MustCompile(`^\$<[^<>]*:[^<>]*>$`)

// refuseManagedSecrets keeps a reference to the Secret Manager from being taken for the secret itself.
func refuseManagedSecrets(m *Manifest, _ origin) {
	var problems source.Problems
	for _, field := range scheme.SecretFields(m.Object) {
		if managedSecret.MatchString(string(field.Value)) {
			problems = append(problems, m.Locate(field.Path.String(), "this refers to the Secret Manager, which Windlass cannot read; write the secret itself, or secret/<name>/<key>"))
		}
	}
	if len(problems) > 0 {
		m.Err = problems
	}
}

func adjustEnvironment(m *Manifest, _ origin) {
	if m.Object.Object["spec"] == nil {
		m.Object.Object["spec"] = map[string]any{}
	}
}

func adjustSpecification(m *Manifest, _ origin) {
	if text, _ := child(m.Object.Object, "spec")["specification"].(string); text != "" && !strings.ContainsAny(text, ":{") {
		m.Err = source.Problems{m.Locate(specificationPath, "this is the id of a file in the File Manager, which Windlass cannot read; put the OpenAPI document here, or apply that by itself")}
	}
}

// move puts the value of an older form's field where the present form has it, unless that is taken.
func (m *Manifest) move(parent map[string]any, old string, value any, to ...string) {
	if _, taken, _ := unstructured.NestedFieldNoCopy(parent, to...); parent[old] != nil && (taken || unstructured.SetNestedField(parent, value, to...) != nil) {
		m.notice("%s is dropped: %s replaces it", old, strings.Join(to, "."))
	}
	delete(parent, old)
}

// adjustRover brings the older forms up to date.
func adjustRover(m *Manifest, from origin) {
	spec := child(m.Object.Object, "spec")
	for _, entry := range slices.Concat(children(spec, "exposures"), children(spec, "subscriptions")) {
		fields := child(entry, "api")
		m.move(fields, "upstream", []any{map[string]any{"url": fields["upstream"]}}, "upstreams")
		m.move(fields, "oauth2Scopes", fields["oauth2Scopes"], "security", "m2m", "scopes")
		if strategy, isWord := fields["approval"].(string); isWord {
			fields["approval"] = map[string]any{"strategy": strategy}
		}
		provider := child(child(child(fields, "security"), "m2m"), "externalIDP")
		for _, field := range []string{"grantType", "tokenRequest"} {
			if word, isWord := provider[field].(string); isWord {
				provider[field] = cmp.Or(olderWords[strings.ToLower(word)], strings.ToLower(word))
			}
		}
	}
	refuseManagedSecrets(m, from)
}

var olderWords = map[string]string{"header": string(roverv1.ClientSecretBasic), "body": string(roverv1.ClientSecretPost)}

// adjustZone brings the older form up to date, which had one gateway URL and only team APIs as managed routes.
func adjustZone(m *Manifest, from origin) {
	spec := child(m.Object.Object, "spec")
	gateway := child(spec, "gateway")
	if address, err := api.ParseEndpoint(fmt.Sprint(gateway["url"])); err == nil {
		listener := map[string]any{"scheme": address.Scheme, "hostname": address.Host, "basePath": cmp.Or(address.Path, "/")}
		if address.Port != map[string]int{"http": 80, "https": 443}[address.Scheme] {
			listener["port"] = int64(address.Port)
		}
		m.move(gateway, "url", []any{map[string]any{"name": "default", "default": true, "urls": []any{listener}}}, "presets")
	}
	if _, set := gateway["circuitBreaker"]; set {
		delete(gateway, "circuitBreaker")
		m.notice("spec.gateway.circuitBreaker is dropped: each exposure turns on its own")
	}
	routes := []any{}
	for _, route := range children(child(spec, "teamApis"), "apis") {
		route["type"] = "TeamAPI"
		routes = append(routes, route)
	}
	m.move(spec, "teamApis", routes, "managedRoutes", "routes")
	refuseManagedSecrets(m, from)
}
