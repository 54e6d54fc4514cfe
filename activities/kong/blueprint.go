package kong

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/uuid"

	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const ownerTagPrefix = "windlass-rover:"

// blueprint turns one zone's records into Kong entities.
type blueprint struct{ installation, environment, zone string }

func (b blueprint) installationTag() string { return "windlass:" + b.installation }
func (b blueprint) guardTag() string        { return "windlass-guard:" + b.installation }
func (b blueprint) zoneTag() string {
	return "windlass-zone:" + b.installation + ":" + b.environment + ":" + b.zone
}

func ownerTag(rover object.Ref) string { return ownerTagPrefix + rover.Namespace + ":" + rover.Name }

// ownerOf returns the Rover that one of this zone's entities was made for, or else the Zone or its EventConfig.
func (b blueprint) ownerOf(e entity) (object.Ref, bool) {
	if !slices.Contains(e.Tags, b.zoneTag()) {
		return object.Ref{}, false
	}
	for _, tag := range e.Tags {
		if tag == managedTag {
			return object.Ref{Kind: "Zone", Namespace: b.environment, Name: b.zone}, true
		}
		if tag == eventsTag {
			return api.EventConfigOf(b.environment, b.zone), true
		}
		if rest, isOwner := strings.CutPrefix(tag, ownerTagPrefix); isOwner {
			namespace, name, _ := strings.Cut(rest, ":")
			valid := names.Environment(namespace) == b.environment && names.Team(namespace) != "" && names.IsSlug(name)
			return object.Ref{Kind: "Rover", Namespace: namespace, Name: name}, valid
		}
	}
	return object.Ref{}, false
}

func (b blueprint) tags(record object.Object) []string {
	owner, _ := object.OwnerOf(record)
	return []string{b.installationTag(), b.zoneTag(), ownerTag(owner)}
}

func (b blueprint) id(parts ...string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("windlass.dev/"+b.installation+"/"+strings.Join(parts, "/"))).String()
}

// name is shared by a Route's service, its route and the group that may call it.
func (b blueprint) name(route string) string {
	return strings.Join([]string{"windlass", b.installation, b.environment, b.zone, route}, ".")
}

func (b blueprint) serviceKey(name string) *foreignKey { return &foreignKey{b.id("service", name)} }
func (b blueprint) routeKey(name string) *foreignKey   { return &foreignKey{b.id("route", name)} }

func (b blueprint) consumerKey(homeZone, clientID string) *foreignKey {
	return &foreignKey{b.id("consumer", names.Caller(b.environment, homeZone, clientID))}
}

// scope says which calls a plugin runs for. The empty one is global.
type scope struct{ service, route, consumer *foreignKey }

func (b blueprint) plugin(name string, config json.RawMessage, tags []string, on scope) entity {
	return entity{
		kind: plugins, ID: b.id("plugin", name, on.service.id()+on.route.id(), on.consumer.id()), Name: name, Tags: tags, Enabled: new(true),
		Service: on.service, Route: on.route, Consumer: on.consumer, Protocols: []string{"grpc", "grpcs", "http", "https"}, Config: config,
	}
}

func (b blueprint) consumer(spec gatewayv1.ConsumerSpec, tags []string) []entity {
	consumer := b.consumerKey(spec.HomeZone, spec.Name)
	entities := []entity{{kind: consumers, ID: consumer.ID, Tags: tags, Username: names.Caller(b.environment, spec.HomeZone, spec.Name)}}
	for _, issuer := range spec.Issuers {
		for _, key := range issuer.Keys {
			claim := names.Caller(b.environment, issuer.Zone, spec.Name) + key.Suffix
			entities = append(entities, entity{
				kind: credentials, ID: b.id("jwt", claim), Tags: tags, Consumer: consumer, Key: claim, Algorithm: key.Algorithm, PublicKey: key.PublicKey,
			})
		}
	}
	if restrictions := spec.IPRestrictions; len(restrictions.Allow)+len(restrictions.Deny) > 0 {
		entities = append(entities, b.fence(restrictions, tags, scope{consumer: consumer}))
	}
	return entities
}

// grant returns the consumer's memberships last, after the plugins that shape its calls.
func (d *draft) grant(record *gatewayv1.ConsumeRoute, route *gatewayv1.Route) []entity {
	spec, name, tags := record.Spec, d.name(route.Name), d.tags(record)
	consumer := d.consumerKey(spec.HomeZone, spec.ConsumerName)
	var entities []entity
	var ownCredentials string
	served := route.Spec.Backend != nil && (spec.Hop || route.Spec.Type == gatewayv1.RoutePrimary)
	if served && (len(spec.Scopes)+len(spec.Headers.Add)+len(spec.Headers.Remove) > 0 || spec.Authorization != nil) {
		rewrite := d.rewrite(route.Spec.Backend, spec, tags, scope{service: d.serviceKey(name), consumer: consumer})
		entities = append(entities, rewrite)
		// Until a worker has this plugin it runs the service's own, which sends the provider's credentials.
		if spec.Authorization != nil && route.Spec.Backend.Authorization != nil {
			ownCredentials = rewrite.ID
		}
	}
	if limits := route.Spec.ConsumerLimits; spec.Entry && limits != nil {
		for _, override := range limits.Overrides {
			if override.Consumer == spec.ConsumerName {
				entities = append(entities, d.limit("consumer", override.Limits, roverv1.RateLimitOptions{}, tags, scope{route: d.routeKey(name), consumer: consumer}))
			}
		}
	}
	for _, group := range d.groups(spec) {
		membership := d.membership(consumer, group, tags)
		membership.after = ownCredentials
		entities = append(entities, membership)
	}
	return entities
}

func (b blueprint) groups(grant gatewayv1.ConsumeRouteSpec) []string {
	var groups []string
	if grant.Entry {
		groups = append(groups, b.name(grant.Route.Name))
	}
	if grant.Hop {
		groups = append(groups, b.name(grant.Route.Name)+hopSuffix)
	}
	return groups
}

func (b blueprint) membership(consumer *foreignKey, group string, tags []string) entity {
	return entity{kind: grants, ID: b.id("acl", group, consumer.ID), Tags: tags, Consumer: consumer, Group: group}
}

// guard closes every route that has no acl of its own, by asking for a group that nobody has.
func (b blueprint) guard() []entity {
	tags := []string{b.installationTag(), b.guardTag()}
	return []entity{
		b.plugin(beforePlugin, runScript(strictHeaders), tags, scope{}),
		b.plugin(jwtPlugin, verifyTokens(), tags, scope{}),
		b.plugin(aclPlugin, allowGroups(b.nobody()), tags, scope{}),
	}
}

func (b blueprint) nobody() string { return "windlass." + b.installation + ".nobody" }
