package importer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// KongOptions say where the drafts go.
type KongOptions struct {
	// Namespace is a team's. Email, if set, is that of the Team to draft.
	Namespace, Email string
	Zone             string
	// Tag, if set, picks the services and consumers of this team.
	Tag string
}

// draft plans the Rovers for one Kong.
type draft struct {
	planner
	KongOptions
	kong   *Kong
	rovers map[string]*roverv1.Rover
	// drafted holds the Rovers by service and consumer.
	drafted map[*kongEntity]*roverv1.Rover
	// claims says which entity has a name or a base path.
	claims map[string]*kongEntity
	// groups holds each consumer's ACL groups, and plugins those on a route, a service or, under nil, neither.
	groups  map[*kongEntity][]string
	plugins map[*kongEntity][]*kongEntity
	// blocked are the consumers that request-termination shuts out, whatever their groups, and subscribers those with a Rover.
	blocked, subscribers map[*kongEntity]bool
}

// FromKong drafts a Rover for each service and each consumer, an ApiSpecification for each path, and a
// subscription for each way through an ACL. target may be nil.
func FromKong(ctx context.Context, kong *Kong, target client.Reader, options KongOptions) (*Plan, error) {
	d := &draft{
		planner: planner{ctx: ctx, target: target}, KongOptions: options, kong: kong,
		rovers: map[string]*roverv1.Rover{}, claims: map[string]*kongEntity{}, groups: map[*kongEntity][]string{}, plugins: map[*kongEntity][]*kongEntity{},
		drafted: map[*kongEntity]*roverv1.Rover{}, blocked: map[*kongEntity]bool{}, subscribers: map[*kongEntity]bool{},
	}
	if d.Tag != "" && !slices.ContainsFunc(slices.Concat(kong.Services, kong.Consumers), d.chosen) {
		return nil, fmt.Errorf("no service or consumer has the tag %q; a decK file that was dumped with --select-tag needs no --tag", d.Tag)
	}
	for _, acl := range kong.ACLs {
		d.groups[acl.Consumer.to] = append(d.groups[acl.Consumer.to], acl.Group)
	}
	for _, plugin := range kong.Plugins {
		switch on := cmp.Or(plugin.Route.to, plugin.Service.to); {
		case plugin.off() || byWindlass(plugin):
		case plugin.ConsumerGroup.key != "":
			d.change("consumer group "+plugin.ConsumerGroup.key, "the plugin %s is dropped", plugin.Name)
		default:
			d.plugins[on] = append(d.plugins[on], plugin)
			d.blocked[plugin.Consumer.to] = d.blocked[plugin.Consumer.to] || plugin.Name == "request-termination"
		}
	}
	// Kong lists by id, and which of two rivals wins should not depend on that.
	byLabel := func(a, b *kongEntity) int { return cmp.Compare(a.label(), b.label()) }
	for _, route := range slices.SortedStableFunc(slices.Values(kong.Routes), byLabel) {
		if !byWindlass(route) {
			d.route(route)
		}
	}
	d.restrictCallers()
	zones := d.home()
	for _, name := range slices.Sorted(maps.Keys(d.rovers)) {
		d.addRover(d.rovers[name], zones)
	}
	d.change("Credentials", "Kong's keys, passwords and JWT secrets are not read; each caller gets a client id and a secret, and sends tokens from Keycloak")
	return d.finish()
}

func byWindlass(e *kongEntity) bool {
	return slices.ContainsFunc(e.Tags, func(tag string) bool { return strings.HasPrefix(tag, "windlass:") })
}

func (d *draft) chosen(e *kongEntity) bool {
	return !byWindlass(e) && (d.Tag == "" || slices.Contains(e.Tags, d.Tag))
}

// home plans the Group and the Team if they are missing, and returns the Zone if it is known.
func (d *draft) home() (zones []*adminv1.Zone) {
	environment, name := names.Environment(d.Namespace), names.Team(d.Namespace)
	group, team, _ := strings.Cut(name, names.Separator)
	if d.Email != "" {
		d.addDraft("Group "+group, &organizationv1.Group{
			ObjectMeta: metav1.ObjectMeta{Namespace: environment, Name: group}, Spec: organizationv1.GroupSpec{DisplayName: group},
		}, "")
		d.addDraft("Team "+name, &organizationv1.Team{
			ObjectMeta: metav1.ObjectMeta{Namespace: environment, Name: name},
			Spec:       organizationv1.TeamSpec{Group: group, Name: team, Email: d.Email, Members: []organizationv1.Member{{Name: d.Email, Email: d.Email}}},
		}, "")
	} else if d.target != nil && stored[organizationv1.Team](&d.planner, environment, name) == nil {
		d.lose("Team "+name, "it does not exist in %s; with --email, it is drafted too", environment)
	}
	if zone := stored[adminv1.Zone](&d.planner, environment, d.Zone); zone != nil {
		return []*adminv1.Zone{zone}
	} else if d.target != nil {
		d.lose("Zone "+d.Zone, "it does not exist in %s; create it first", environment)
	}
	return nil
}

func (d *draft) addDraft(subject string, o object.Object, detail string, zones ...*adminv1.Zone) bool {
	m := convert.Manifest{Object: untyped(o)}
	admitted := d.admits(subject, m, zones...)
	if admitted {
		d.add(m.Object, detail)
	}
	return admitted
}

func (d *draft) addRover(rover *roverv1.Rover, zones []*adminv1.Zone) {
	if !d.addDraft("Rover "+rover.Name, rover, describeRover(rover), zones...) {
		return
	}
	exposed, _ := api.BasePaths(rover)
	for _, basePath := range exposed {
		version := versioned.FindStringSubmatch(basePath)[1] + ".0.0"
		d.addDraft("ApiSpecification for "+basePath, &roverv1.ApiSpecification{
			ObjectMeta: metav1.ObjectMeta{Namespace: d.Namespace, Name: names.Specification(basePath)},
			Spec:       roverv1.ApiSpecificationSpec{Specification: outline(rover.Name, basePath, version)},
		}, basePath)
	}
}

var (
	versioned = regexp.MustCompile(`/v([0-9]+)$`)
	accents   = regexp.MustCompile(`\p{Mn}`)
	notInSlug = regexp.MustCompile(`[^a-z0-9]+`)
)

// claim gives a name to the first entity that asks for it, and returns that one.
func (d *draft) claim(name string, e *kongEntity) *kongEntity {
	d.claims[name] = cmp.Or(d.claims[name], e)
	return d.claims[name]
}

// rover returns the Rover of a service or a consumer. One of each may share it, but two consumers would share their access.
func (d *draft) rover(kind string, e *kongEntity) *roverv1.Rover {
	if rover := d.drafted[e]; rover != nil {
		return rover
	}
	plain := accents.ReplaceAllString(norm.NFKD.String(e.label()), "")
	name := strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(plain), "-"), "-")
	if !names.IsSlug(name) || len(name) > 63 || d.claim(kind+"/"+name, e) != e {
		name = strings.TrimLeft(strings.TrimRight(name[:min(len(name), 54)], "-")+"-"+names.Digest(kind, e.label())[:8], "-")
	}
	if d.rovers[name] == nil {
		d.rovers[name] = &roverv1.Rover{ObjectMeta: metav1.ObjectMeta{Namespace: d.Namespace, Name: name}, Spec: roverv1.RoverSpec{Zone: d.Zone}}
	}
	if name != e.label() {
		d.change(kind+" "+e.label(), "its Rover is called %s", name)
	}
	d.drafted[e] = d.rovers[name]
	return d.rovers[name]
}

// obstacle says why no exposure can stand for a route without letting through more than it does.
func obstacle(route *kongEntity, plugins map[string]*kongEntity) string {
	switch service := route.Service.to; {
	case service == nil || service.off():
		return "it has no service that is enabled"
	case len(route.Paths) == 0 || route.Expression != "":
		return "it has no path"
	case len(route.Methods)+len(route.Headers)+len(route.SNIs) > 0:
		return "it matches on methods, headers or SNIs, and an exposure takes every call below its path"
	case plugins["request-termination"] != nil:
		return "the plugin request-termination answers for it"
	}
	return ""
}

// route drafts an exposure for each path of a route, and the subscriptions to it.
func (d *draft) route(route *kongEntity) {
	service, subject := route.Service.to, "route "+route.label()
	// The routes of other teams matter only for what this team's consumers call.
	ours, notes := d.chosen(cmp.Or(service, route)), d
	if !ours {
		notes = &draft{}
	}
	plugins := d.pluginsOn(route, nil)
	if why := obstacle(route, plugins); why != "" {
		notes.lose(subject, "%s", why)
		return
	}
	callers := d.callers(notes, subject, plugins)
	if len(route.Hosts) > 0 {
		notes.change(subject, "it listens at the Zone's addresses instead of %s", strings.Join(route.Hosts, ", "))
	}
	if route.PreserveHost != nil && *route.PreserveHost {
		notes.change(subject, "preserve_host is dropped, so the upstream gets its own name as the Host")
	}
	if service.ClientCertificate.key != "" {
		notes.change("service "+service.label(), "its client certificate is dropped")
	}
	for _, path := range route.Paths {
		path = strings.TrimSuffix(path, "/")
		basePath := path
		if !versioned.MatchString(path) {
			basePath += "/v1"
		}
		if err := api.CheckPath(path); err != nil {
			notes.lose(subject, "an exposure takes a plain path: %v", err)
			continue
		}
		if first := d.claim(names.Specification(basePath), route); first != route {
			notes.lose(subject, "route %s has the base path %s, or one that gives the same name", first.label(), basePath)
			continue
		}
		if basePath != path {
			notes.change(subject, "%s becomes %s, as a base path ends in a version", path, basePath)
		}
		d.offer(route, path, basePath, ours, callers)
	}
}

func (d *draft) offer(route *kongEntity, path, basePath string, ours bool, callers []*kongEntity) {
	for _, consumer := range callers {
		rover := d.rover("consumer", consumer)
		d.subscribers[consumer] = true
		if _, subscribed := api.BasePaths(rover); !slices.Contains(subscribed, basePath) {
			rover.Spec.Subscriptions = append(rover.Spec.Subscriptions, roverv1.Subscription{API: &roverv1.APISubscription{BasePath: basePath}})
		}
	}
	if !ours {
		return
	}
	provider := d.rover("service", route.Service.to)
	if exposed, _ := api.BasePaths(provider); slices.Contains(exposed, basePath) {
		return
	}
	if route.StripPath == nil || *route.StripPath {
		path = ""
	}
	exposure := &roverv1.APIExposure{BasePath: basePath, Visibility: roverv1.VisibilityZone, Approval: roverv1.ApprovalPolicy{Strategy: approvalv1.StrategySimple}}
	d.upstreams(exposure, route.Service.to, path)
	d.shape(exposure, route, callers)
	provider.Spec.Exposures = append(provider.Spec.Exposures, roverv1.Exposure{API: exposure})
}

// upstreams points an exposure at a service's address, or at the targets behind it. kept is the path that Kong passes on.
func (d *draft) upstreams(exposure *roverv1.APIExposure, service *kongEntity, kept string) {
	to := api.Endpoint{Scheme: cmp.Or(service.Protocol, "http"), Host: service.Host, Port: cmp.Or(service.Port, 80), Path: service.Path}
	if service.URL != "" {
		var err error
		if to, err = api.ParseEndpoint(service.URL); err != nil {
			exposure.Upstreams = []roverv1.Upstream{{URL: service.URL}} // Checking the Rover says what is wrong, without the URL.
			return
		}
		to.Path = cmp.Or(to.Path, service.Path)
	}
	if kept != "" {
		to.Path = strings.TrimSuffix(to.Path, "/") + kept
	}
	var heaviest int32
	for _, target := range d.kong.Targets {
		pool, weight := target.Upstream.to, *cmp.Or(target.Weight, new(int32(100)))
		if pool == nil || pool.Name != to.Host || weight <= 0 {
			continue
		}
		address := target.Target
		if _, _, err := net.SplitHostPort(address); err != nil {
			address += ":8000"
		}
		exposure.Upstreams, heaviest = append(exposure.Upstreams, roverv1.Upstream{URL: to.Scheme + "://" + address + to.Path, Weight: weight}), max(heaviest, weight)
		if pool.Algorithm == "least-connections" {
			exposure.Traffic = &roverv1.Traffic{LoadBalancing: &roverv1.LoadBalancing{Strategy: roverv1.LeastConnections}}
		}
	}
	slices.SortFunc(exposure.Upstreams, func(a, b roverv1.Upstream) int { return cmp.Compare(a.URL, b.URL) })
	for i, upstream := range exposure.Upstreams {
		exposure.Upstreams[i].Weight = max(1, int32(int64(upstream.Weight)*100/int64(max(heaviest, 100)))) //nolint:gosec // It is at most 100.
	}
	if len(exposure.Upstreams) == 0 {
		host := net.JoinHostPort(strings.Trim(to.Host, "[]"), strconv.Itoa(to.Port))
		host = strings.TrimSuffix(host, map[string]string{"http": ":80", "https": ":443"}[to.Scheme])
		exposure.Upstreams = []roverv1.Upstream{{URL: to.Scheme + "://" + host + to.Path}}
	}
}
