package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/organization"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// Options say how a Control Plane's environment moves in.
type Options struct {
	// Environment may be empty if the source has only one.
	Environment string
	// TakeOver tells the Zones to use the realm and the clients that exist.
	TakeOver bool
	// Staging holds, by Zone, the address at which Windlass's routes listen until traffic is switched to them.
	Staging map[string]string
	// Unstaged puts the routes of the other Zones at their own addresses at once.
	Unstaged bool
	// Traffic, if set, imports nothing, and says whose routes get the calls to the Zones' own addresses.
	Traffic Traffic
	// Kongs holds, by Zone, the Admin API of another Kong than the Control Plane's.
	Kongs map[string]string
	// AllowedUpstreams go into each new Zone.
	AllowedUpstreams []string
	// Brokers holds, by Zone, the NATS servers that take the place of its Horizon. BrokerCredentials is a .creds file for them.
	Brokers           map[string]string
	BrokerCredentials string
	// EventService is where the gateways reach windlass-events.
	EventService string
	// Grace is how long a grant lasts that has expired and still works.
	Grace time.Duration
	Now   time.Time
}

// grantLifetime is the Control Plane's default. Its setting is no resource, so a source does not show it.
const grantLifetime = 12 * 30 * 24 * time.Hour

// notCarried says why kinds that people write stay behind.
var notCarried = map[string]string{
	"RemoteOrganization": "Windlass reaches a partner with a team token; set it up anew, and the subscriptions to it follow",
	"McpSpecification":   noAgents, "AgentSpecification": noAgents,
	"Roadmap": "Windlass has no roadmaps", "ApiChangelog": "Windlass has no changelogs",
}

const noAgents = "Windlass has no AI gateway"

// move plans the import of one environment.
type move struct {
	planner
	Options
	source *Source
	realm  string
	zones  []*adminv1.Zone
	// live has the Zones whose routes in Windlass have the traffic already.
	live map[string]bool
	// homes are the namespaces that will exist.
	homes map[string]bool
	// providers holds, by claimOf, the Rover whose exposure is in force.
	providers map[string]object.Ref
	// subscriptions are those of the Rovers that move, by the name of their Approvals.
	subscriptions map[string]subscription
	// clients holds, by Zone, the client ids that its Keycloak has.
	clients map[string][]string
}

// FromControlPlane plans the import of one environment into target, which may be nil.
func FromControlPlane(ctx context.Context, source *Source, target client.Reader, options Options) (*Plan, error) {
	v := &move{
		planner: planner{ctx: ctx, target: target}, Options: options, source: source,
		live: map[string]bool{}, homes: map[string]bool{}, providers: map[string]object.Ref{}, subscriptions: map[string]subscription{}, clients: map[string][]string{},
	}
	parts := []func() error{v.choose, v.environment, v.placeZones, v.eventConfigs, v.organization, v.rovers, v.specifications, v.grants, v.tellZones, v.leaveOut}
	if v.Traffic != "" {
		parts = []func() error{v.choose, v.switchTraffic}
	}
	for _, part := range parts {
		// After a read that failed, a part has taken for absent what may be there.
		if err := part(); err != nil || v.failure != nil {
			return nil, cmp.Or(v.failure, err)
		}
	}
	return v.finish()
}

func (v *move) leaveOut() error {
	for _, kind := range slices.Sorted(maps.Keys(notCarried)) {
		for _, m := range v.all(kind) {
			v.change(about(m), "left out: %s", notCarried[kind])
		}
	}
	return nil
}

// all returns copies, which may be edited.
func (v *move) all(kind string) []convert.Manifest {
	found := v.source.all(kind, v.Environment)
	for i := range found {
		found[i].Object = found[i].Object.DeepCopy()
	}
	return found
}

// drop removes a field, and says why if it held anything.
func (v *move) drop(m convert.Manifest, from map[string]any, why string, path ...string) {
	if value, _, _ := unstructured.NestedFieldNoCopy(from, path...); value != nil && value != "" {
		v.change(about(m), "%s is dropped: %s", strings.Join(path, "."), why)
	}
	unstructured.RemoveNestedField(from, path...)
}

// carry returns an object in Windlass's form and with its secrets, or nil if that is lost.
func (v *move) carry(m convert.Manifest) *unstructured.Unstructured {
	subject, o := about(m), m.Object
	if !v.homes[o.GetNamespace()] {
		v.lose(subject, "no Team or Zone that moves has its namespace")
		return nil
	}
	// Both name things of the other cluster, and the garbage collector would act on the owners at once.
	o.SetOwnerReferences(nil)
	o.SetFinalizers(nil)
	labels := o.GetLabels()
	maps.DeleteFunc(labels, func(key, _ string) bool { return strings.HasPrefix(key, oldDomain+"/") })
	o.SetLabels(labels)

	view := &unstructured.Unstructured{Object: maps.Clone(o.Object)}
	view.SetAPIVersion(strings.Replace(o.GetAPIVersion(), oldDomain, "windlass.dev", 1))
	for _, field := range scheme.SecretFields(view) {
		secret, err := v.source.reveal(v.ctx, o.GetNamespace(), string(field.Value))
		if err == nil && strings.HasPrefix(secret, "secret/") {
			err = errors.New("the secret starts with secret/, which Windlass would read as a reference")
		}
		if err != nil {
			v.lose(subject, "%s: %v", field.Path, err)
			return nil
		}
		field.Set(secret)
	}
	if m = convert.Convert(m); m.Object == nil {
		v.lose(subject, "%v", cmp.Or(m.Err, errors.New(strings.Join(m.Notices, "; "))))
		return nil
	}
	for _, notice := range m.Notices {
		v.change(subject, "%s", notice)
	}
	if !v.admits(subject, m, v.zones...) {
		return nil
	}
	return m.Object
}

// choose settles on the environment, and checks that it has the Zones that the options name.
func (v *move) choose() error {
	environments := v.all("Environment")
	if len(environments) != 1 {
		var known []string
		for _, m := range v.source.all("Environment", "") {
			known = append(known, m.Object.GetName())
		}
		if len(known) == 0 {
			return fmt.Errorf("the source has no Environment of admin.%s/v1", oldDomain)
		}
		return fmt.Errorf("choose one of the source's environments with --environment: %s", printable(strings.Join(known, ", ")))
	}
	v.Environment = environments[0].Object.GetNamespace()
	for _, byZone := range []map[string]string{v.Staging, v.Kongs, v.Brokers} {
		for _, name := range slices.Sorted(maps.Keys(byZone)) {
			if _, found := v.source.objects[object.Ref{Kind: "Zone", Namespace: v.Environment, Name: name}]; !found {
				return fmt.Errorf("the source has no Zone %q in %s", name, printable(v.Environment))
			}
		}
	}
	return nil
}

func (v *move) environment() error {
	m := v.all("Environment")[0]
	subject := about(m)
	v.homes[v.Environment] = true
	o := v.carry(m)
	if o == nil {
		return fmt.Errorf("%s: %s", v.Losses[0].About, v.Losses[0].Text)
	}
	v.realm = organization.RealmName(typed[adminv1.Environment](o))
	// Without a lifetime, Windlass would take the dates off the grants.
	expiring := len(v.all("ApprovalExpiration")) > 0 || slices.ContainsFunc(v.all("Approval"), func(m convert.Manifest) bool {
		expiresAt, _, _ := unstructured.NestedFieldNoCopy(m.Object.Object, "status", "expiresAt")
		return expiresAt != nil
	})
	detail := "realm " + v.realm
	if expiring {
		detail += fmt.Sprintf("; a renewed grant lasts %.0f days", grantLifetime.Hours()/24)
		if err := unstructured.SetNestedField(o.Object, grantLifetime.String(), "spec", "approvals", "expireAfter"); err != nil {
			return err
		}
	}
	switch existing := stored[adminv1.Environment](&v.planner, v.Environment, v.Environment); {
	case existing == nil:
	case organization.RealmName(existing) != v.realm:
		return fmt.Errorf("the Environment %s exists with the realm %s, and callers get their tokens from %s; delete it first", v.Environment, organization.RealmName(existing), v.realm)
	case expiring && existing.Spec.Approvals.ExpireAfter == nil:
		v.lose(subject, "it exists without spec.approvals.expireAfter, so no grant would expire; set that")
	}
	v.add(namespace(v.Environment), "")
	v.add(o, detail)
	return nil
}

// mayMake reports whether a Team or a Zone will get its namespace.
func (v *move) mayMake(subject string, owner *unstructured.Unstructured) bool {
	name := names.Join(v.Environment, owner.GetName())
	if existing := stored[corev1.Namespace](&v.planner, "", name); existing != nil && !object.RefTo(owner.GetKind(), owner).Owns(existing) {
		v.lose(subject, "the namespace %s exists, and Windlass did not make it; import into another cluster than the Control Plane's", name)
		return false
	}
	return true
}

func (v *move) organization() error {
	teams := v.all("Team")
	for _, m := range teams {
		unstructured.RemoveNestedField(m.Object.Object, "spec", "secret")
		unstructured.RemoveNestedField(m.Object.Object, "spec", "teamToken")
		subject := about(m)
		if o := v.carry(m); o != nil && v.mayMake(subject, o) {
			v.homes[names.Join(v.Environment, o.GetName())] = true
			v.add(o, "")
		}
	}
	if len(teams) > 0 {
		v.change("Team tokens", "they name the Control Plane's server and its realm for teams; spec.teamTokens of the Environment issues new ones")
	}
	for _, m := range slices.Concat(v.all("Group"), v.all("ApiCategory"), v.all("NotificationTemplate"), v.all("NotificationChannel")) {
		if m.Object.GetKind() == "NotificationChannel" && m.Object.GetName() == names.Join(names.Team(m.Object.GetNamespace()), "mail") {
			continue // Each Team makes this one itself, there and here.
		}
		v.drop(m, m.Object.Object, "Windlass runs no linter", "spec", "linting")
		if o := v.carry(m); o != nil {
			v.add(o, "")
		}
	}
	return nil
}

// entries returns the objects in a list.
func entries(parent map[string]any, path ...string) (found []map[string]any) {
	value, _, _ := unstructured.NestedFieldNoCopy(parent, path...)
	items, _ := value.([]any)
	for _, item := range items {
		if fields, isObject := item.(map[string]any); isObject {
			found = append(found, fields)
		}
	}
	return found
}

// keepEntries removes the objects from a list for which keep is false. Anything else is left for the schema to refuse.
func keepEntries(parent map[string]any, keep func(map[string]any) bool, path ...string) {
	value, _, _ := unstructured.NestedFieldNoCopy(parent, path...)
	items, isList := value.([]any)
	items = slices.DeleteFunc(items, func(item any) bool {
		fields, isObject := item.(map[string]any)
		return isObject && !keep(fields)
	})
	if len(items) > 0 {
		_ = unstructured.SetNestedSlice(parent, items, path...) // The list was just found there.
	} else if isList {
		unstructured.RemoveNestedField(parent, path...)
	}
}

func text(parent map[string]any, path ...string) string {
	value, _, _ := unstructured.NestedString(parent, path...)
	return value
}

func day(moment time.Time) string { return moment.UTC().Format(time.DateOnly) }
