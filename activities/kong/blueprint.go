package kong

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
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

// ownerOf returns the Rover that one of this zone's entities was made for.
func (b blueprint) ownerOf(e entity) (object.Ref, bool) {
	if !slices.Contains(e.Tags, b.zoneTag()) {
		return object.Ref{}, false
	}
	for _, tag := range e.Tags {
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

func (b blueprint) serviceKey(route string) *foreignKey {
	return &foreignKey{b.id("service", b.name(route))}
}

func (b blueprint) consumerKey(clientID string) *foreignKey {
	return &foreignKey{b.id("consumer", names.Caller(b.environment, b.zone, clientID))}
}

func (b blueprint) plugin(name string, config json.RawMessage, tags []string, service, consumer *foreignKey) entity {
	return entity{
		kind: plugins, ID: b.id("plugin", name, service.id(), consumer.id()), Name: name, Tags: tags, Enabled: new(true),
		Service: service, Consumer: consumer, Protocols: []string{"grpc", "grpcs", "http", "https"}, Config: config,
	}
}

// route puts the plugins on the service, where they can be in place before the route and outlast it.
// The acl comes last: under a global guard it is what opens the route, and by then the rest must hold.
func (b blueprint) route(record *gatewayv1.Route) ([]entity, error) {
	upstream, err := api.ParseEndpoint(record.Spec.Upstream)
	if err != nil {
		return nil, object.Invalid("upstream: %v", err).Halt()
	}
	if strings.Contains(upstream.Host, ":") {
		upstream.Host = "[" + upstream.Host + "]"
	}
	var paths []string
	for _, path := range record.Spec.Paths {
		// A bare prefix would let /a/v1 catch /a/v10.
		paths = append(paths, path+"/", "~"+regexp.QuoteMeta(path)+"$")
	}
	name, service, tags := b.name(record.Name), b.serviceKey(record.Name), b.tags(record)
	return []entity{
		{
			kind: services, ID: service.ID, Name: name, Tags: tags, Enabled: new(true),
			Protocol: upstream.Scheme, Host: upstream.Host, Port: upstream.Port, Path: upstream.Path,
		},
		b.plugin(jwtPlugin, verifyTokens(), tags, service, nil),
		b.plugin(headersPlugin, rewriteHeaders(nil), tags, service, nil),
		b.plugin(aclPlugin, allowGroup(name), tags, service, nil),
		{
			kind: routes, ID: b.id("route", name), Name: name, Tags: tags, Service: service,
			Protocols: []string{"http", "https"}, Hosts: record.Spec.Hostnames, Paths: paths, StripPath: true,
		},
	}, nil
}

func (b blueprint) consumer(record *gatewayv1.Consumer) []entity {
	caller, consumer, tags := names.Caller(b.environment, b.zone, record.Spec.Name), b.consumerKey(record.Spec.Name), b.tags(record)
	return []entity{
		{kind: consumers, ID: consumer.ID, Tags: tags, Username: caller},
		{kind: credentials, ID: b.id("jwt", caller), Tags: tags, Consumer: consumer, Key: caller, Algorithm: "RS256", PublicKey: record.Spec.PublicKey},
	}
}

// grant returns the consumer's membership of the route's group last, after the plugin that carries its scopes.
func (b blueprint) grant(record *gatewayv1.ConsumeRoute) []entity {
	consumer, tags := b.consumerKey(record.Spec.ConsumerName), b.tags(record)
	var entities []entity
	if scopes := record.Spec.Scopes; len(scopes) > 0 {
		entities = append(entities, b.plugin(headersPlugin, rewriteHeaders(scopes), tags, b.serviceKey(record.Spec.Route.Name), consumer))
	}
	return append(entities, entity{kind: grants, ID: b.grantID(record.Spec.ConsumerName, record.Spec.Route), Tags: tags, Consumer: consumer, Group: b.name(record.Spec.Route.Name)})
}

func (b blueprint) grantID(clientID string, route common.ObjectRef) string {
	return b.id("acl", b.name(route.Name), clientID)
}

// guard closes every route that has no acl of its own, by asking for a group that nobody has.
func (b blueprint) guard() []entity {
	tags := []string{b.installationTag(), b.guardTag()}
	return []entity{
		b.plugin(jwtPlugin, verifyTokens(), tags, nil, nil),
		b.plugin(aclPlugin, allowGroup(b.nobody()), tags, nil, nil),
	}
}

func (b blueprint) nobody() string { return "windlass." + b.installation + ".nobody" }
