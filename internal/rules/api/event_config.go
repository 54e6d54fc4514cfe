package api

import (
	"cmp"
	"crypto/x509"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	eventlayout "github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// EventPaths are where a gateway with events passes calls to the event service.
var EventPaths = []string{eventlayout.PublishPath, eventlayout.PublishAlias, eventlayout.StreamPath, eventlayout.SubscriptionsPath}

// EventConfigOf names the EventConfig of a zone.
func EventConfigOf(environment, zone string) object.Ref {
	return object.Ref{Kind: "EventConfig", Namespace: names.Join(environment, zone), Name: environment}
}

// ZoneOfEventConfig is the inverse of EventConfigOf.
func ZoneOfEventConfig(config object.Ref) string {
	_, zone, _ := strings.Cut(config.Namespace, names.Separator)
	return zone
}

// HasEvents reports whether a zone's applications can publish and subscribe.
func (s Site) HasEvents() bool {
	return object.Present(s.Zone) && s.Store != nil && s.Store.Spec.Routed && !s.Store.Spec.Closing
}

// HasBroker reports whether a zone has a broker of its own, in which there may be streams.
func (s Site) HasBroker() bool {
	return s.Store != nil && s.Store.Spec.Routed && s.Store.Spec.Broker.Zone == s.Store.Spec.Zone
}

// meshesWith reports whether the events that are exposed in a zone may go to another.
func (s Site) meshesWith(zone string) bool {
	return zone == s.Store.Spec.Zone || s.Store.Spec.FullMesh || slices.Contains(s.Store.Spec.MeshZones, zone)
}

const leaveHorizon = "this points at Horizon, and Windlass delivers events itself, on NATS JetStream. Events stay off until admin.url is a NATS server " +
	"(nats://host:4222), and publishEventUrl is the address of windlass-events; remove serverSendEventUrl and voyagerApiUrl"

// atHorizon recognizes an EventConfig of the Control Plane. It is stored, so that it does not hold up the
// files that come with it, but nothing connects to its addresses.
func atHorizon(config *eventv1.EventConfig) bool {
	return config.Spec.Local != nil && strings.HasPrefix(config.Spec.Local.Admin.URL, "http")
}

// ValidateEventConfig checks an EventConfig. previous is nil for a new one.
func ValidateEventConfig(config, previous *eventv1.EventConfig) (f object.Findings) {
	spec := config.Spec
	environment := cmp.Or(names.Environment(config.Namespace), config.Name)
	checkZone := func(path *field.Path, zone eventv1.ZoneRef) {
		if f.Slug(path.Child("name"), zone.Name); zone.Namespace != "" && zone.Namespace != environment {
			f.Refuse(path.Child("namespace"), "only Zones of environment %s can be named; remove the field", environment)
		}
	}
	checkZone(specPath.Child("zone"), spec.Zone)
	home := EventConfigOf(environment, spec.Zone.Name)
	if config.Namespace != "" && config.Namespace != home.Namespace {
		f.Refuse(field.NewPath("metadata", "namespace"), "the EventConfig of Zone %s belongs in namespace %s", spec.Zone.Name, home.Namespace)
	}
	if config.Name != home.Name {
		f.Refuse(namePath, "a zone has one EventConfig, with the environment's name; call it %s", home.Name)
	}

	switch {
	case (spec.Local == nil) == (spec.Proxy == nil):
		f.Refuse(specPath, "give either local, for a broker of the zone's own, or proxy, to use another zone's")
	case previous != nil && (previous.Spec.Local == nil) != (spec.Local == nil):
		f.Refuse(specPath, "a zone cannot change between local and proxy; delete the EventConfig, which deletes the zone's stored events, and create it again")
	case atHorizon(config) && (previous == nil || atHorizon(previous)):
		validateLogin(&f, specPath.Child("local", "admin"), spec.Local.Admin)
		f.Warn(specPath.Child("local", "admin", "url"), "%s", leaveHorizon)
	case spec.Local != nil:
		validateBroker(&f, specPath.Child("local"), spec.Local)
		if previous != nil && !atHorizon(previous) && (previous.Spec.Local.Admin.URL != spec.Local.Admin.URL || previous.Spec.Local.Admin.Domain != spec.Local.Admin.Domain) {
			f.Warn(specPath.Child("local", "admin"), "if this is another broker, it starts empty, and the old one keeps its streams and undelivered events")
		}
	default:
		if checkZone(specPath.Child("proxy", "targetZone"), spec.Proxy.TargetZone); spec.Proxy.TargetZone.Name == spec.Zone.Name {
			f.Refuse(specPath.Child("proxy", "targetZone", "name"), "a zone cannot use its own broker as a proxy; name another zone")
		}
	}
	if spec.Mesh != nil {
		validateMesh(&f, specPath.Child("mesh"), spec.Mesh)
	}
	return f
}

func validateMesh(f *object.Findings, path *field.Path, mesh *eventv1.Mesh) {
	for i, zone := range mesh.ZoneNames {
		f.Slug(path.Child("zoneNames").Index(i), zone)
	}
	if len(mesh.ZoneNames) > 0 && isFull(mesh) {
		f.Warn(path.Child("zoneNames"), "has no effect while fullMesh is true")
	}
	if mesh.Client != nil {
		f.Refuse(path.Child("client"), "brokers reach each other over NATS's own connections, which need no client; remove the field")
	}
}

func isFull(mesh *eventv1.Mesh) bool {
	return mesh == nil || mesh.FullMesh == nil && len(mesh.ZoneNames) == 0 || mesh.FullMesh != nil && *mesh.FullMesh
}

func validateLogin(f *object.Findings, path *field.Path, admin eventv1.BrokerAdmin) {
	f.Secret(path.Child("credentials"), admin.Credentials)
	if login := admin.Client; login != nil {
		if f.Secret(path.Child("client", "clientSecret"), login.ClientSecret); login.ClientSecret == "" {
			f.Refuse(path.Child("client", "clientSecret"), "give the NATS password or token as secret/<name>/<key>, or remove client")
		}
		if login.Realm != nil {
			f.Refuse(path.Child("client", "realm"), "the client is a NATS user, which belongs to no realm; remove the field")
		}
	}
	if admin.CACertificate != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(admin.CACertificate)) {
		f.Refuse(path.Child("caCertificate"), "this holds no certificate in PEM form")
	}
}

func validateBroker(f *object.Findings, path *field.Path, local *eventv1.LocalBroker) {
	f.Check(path.Child("admin", "url"), checkBrokerURL(local.Admin.URL))
	validateLogin(f, path.Child("admin"), local.Admin)
	checkService := func(name, address string) {
		endpoint, err := ParseEndpoint(address)
		if f.Check(path.Child(name), err); strings.Trim(endpoint.Path, "/") != "" {
			f.Refuse(path.Child(name), "Windlass's own event service takes the place of Horizon; give its address without a path, such as http://windlass-events.windlass-system.svc")
		}
	}
	checkService("publishEventUrl", local.PublishEventURL)
	if local.ServerSendEventURL != "" {
		checkService("serverSendEventUrl", local.ServerSendEventURL)
	}
	if local.VoyagerAPIURL != "" {
		checkService("voyagerApiUrl", local.VoyagerAPIURL)
	}
}

// checkBrokerURL does not repeat the URL, which may hold a password.
func checkBrokerURL(text string) error {
	for server := range strings.SplitSeq(text, ",") {
		switch parsed, err := url.Parse(strings.TrimSpace(server)); {
		case err != nil || parsed.Scheme != "nats" && parsed.Scheme != "tls" || parsed.Hostname() == "" || strings.Trim(parsed.Path, "/")+parsed.RawQuery != "":
			return errors.New("must be nats://host:port or tls://host:port, or several with commas between them")
		case parsed.User != nil:
			return errors.New("the URL holds a user name or password; put them in client")
		}
	}
	return nil
}

// BrokerLogin returns, by their keys in the store's Secret, the values with which a broker is reached.
func BrokerLogin(config *eventv1.EventConfig) map[string]common.SecretValue {
	login := map[string]common.SecretValue{}
	if config.Spec.Local == nil {
		return login
	}
	admin := config.Spec.Local.Admin
	login[eventlayout.CredentialsKey], login[eventlayout.AuthorityKey] = admin.Credentials, common.SecretValue(admin.CACertificate)
	if user := admin.Client; user != nil && user.ClientID == "" {
		login[eventlayout.TokenKey] = user.ClientSecret
	} else if user != nil {
		login[eventlayout.UserKey], login[eventlayout.PasswordKey] = common.SecretValue(user.ClientID), user.ClientSecret
	}
	maps.DeleteFunc(login, func(_ string, value common.SecretValue) bool { return value == "" })
	return login
}

// PlanStore returns a zone's EventStore as it should be recorded, which may be nil, and whether the zone
// can have events. target is the zone that a proxy names.
func PlanStore(config *eventv1.EventConfig, installation string, site, target Site, allZones []*adminv1.Zone) (*pubsubv1.EventStore, object.Verdict) {
	owner, zone := object.RefTo("EventConfig", config), config.Spec.Zone.Name
	if atHorizon(config) {
		return site.Store, object.Invalid("spec.local.admin.url: %s", leaveHorizon)
	}
	if !site.Ready() {
		return site.Store, object.Blocked("waiting for Zone %s to be set up; see why with: kubectl get zone %s -n %s", zone, zone, owner.Environment())
	}
	for _, managed := range ManagedRoutes(site.Zone) {
		if takesEventPath(managed.Path) {
			return Closed(site.Store), object.Blocked("the Zone's managed route %s is on a path that events need; remove it", managed.Name)
		}
	}
	spec := pubsubv1.EventStoreSpec{
		Installation: installation, Environment: owner.Environment(), Zone: zone, Routed: site.Store != nil && site.Store.Spec.Routed,
		IssuerURL: site.Realm.Spec.IssuerURL, Keys: site.Realm.Spec.Keys, GatewayURL: site.Gateway.Spec.URL,
		AllowedCallbacks: site.Zone.Spec.AllowedUpstreams, ReservedURLs: reservedURLs(allZones), FullMesh: isFull(config.Spec.Mesh),
	}
	if !spec.FullMesh {
		spec.MeshZones = sortedSet(config.Spec.Mesh.ZoneNames)
	}
	switch local := config.Spec.Local; {
	case local != nil:
		spec.Broker = pubsubv1.Broker{
			Zone: zone, URL: local.Admin.URL, Domain: local.Admin.Domain, MaxBytes: local.MaxBytes, Replicas: max(local.Replicas, 1),
			Retention: *cmp.Or(local.Retention, &metav1.Duration{Duration: eventlayout.MaxRetention}),
		}
		spec.Service = pubsubv1.Service{
			PublishURL: local.PublishEventURL, StreamURL: cmp.Or(local.ServerSendEventURL, local.PublishEventURL), RedeliveryURL: cmp.Or(local.VoyagerAPIURL, local.PublishEventURL),
		}
	case target.HasEvents() && target.HasBroker():
		spec.Broker, spec.Service = target.Store.Spec.Broker, target.Store.Spec.Service
	default:
		return Closed(site.Store), object.Blocked("waiting for Zone %s to have a ready EventConfig with local", config.Spec.Proxy.TargetZone.Name)
	}
	record := &pubsubv1.EventStore{ObjectMeta: owner.Derive(owner.Namespace, zone), Spec: spec}
	// Only this record and its Secret lead to the streams, so both outlast the deletion of their namespace.
	record.Labels[common.ZoneLabel], record.Finalizers = zone, []string{common.Finalizer}
	return record, object.Provisioned("events are on, in the broker of Zone %s", spec.Broker.Zone)
}

// Closed returns an EventStore, which may be nil, as it is once nothing more is to be made in its zone.
func Closed(recorded *pubsubv1.EventStore) *pubsubv1.EventStore {
	closed := recorded.DeepCopy()
	if closed != nil {
		closed.Spec.Closing = true
	}
	return closed
}

func takesEventPath(path string) bool {
	return slices.ContainsFunc(EventPaths, func(kept string) bool { return within(path, kept) || within(kept, path) })
}

func reservedURLs(allZones []*adminv1.Zone) []string {
	var reserved []string
	for _, zone := range allZones {
		reserved = append(reserved, zone.Spec.Gateway.Admin.URL, zone.Spec.IdentityProvider.URL, KeycloakURL(zone))
	}
	return sortedSet(reserved)
}

// EventPlan says what one pass over an EventConfig does. It stands in histories.
type EventPlan struct {
	Request    object.Request `json:"request"`
	Generation int64          `json:"generation"`
	// Verdict is what to report once the pass is done. Unless it is OK, the pass only closes routes.
	Verdict    object.Verdict `json:"verdict"`
	TearDown   bool           `json:"tearDown,omitempty"`
	BestEffort bool           `json:"bestEffort,omitempty"`
}

// Task returns the pass's task for the zone's Kong and broker.
func (p EventPlan) Task() ZoneTask {
	return ZoneTask{Request: p.Request, Zone: ZoneOfEventConfig(p.Request.Ref)}
}
