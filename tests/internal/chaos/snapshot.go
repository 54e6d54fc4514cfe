package chaos

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// things holds how each thing is set up. Several may have one name, once digests are masked.
type things map[string][]string

// snapshot is all that a side has, in terms that do not depend on which side it is.
type snapshot struct {
	side   *side
	things things
	// found is what is wrong with it even without a twin.
	found findings
	// busy is true while an object is being worked on, or deleted.
	busy bool

	reconciled []object.Reconciled
	approvals  approval.Case
	decisions  []*approvalv1.Decision
	secrets    []*corev1.Secret
	// shelved names the streams and consumers of interrupted entries. They are kept on purpose, but only if the entry ever worked.
	shelved []string
	passed  []pair
}

// digests are made of the side's name, or of keys.
var digests = regexp.MustCompile(`[0-9a-f]{7,}`)

func (s *snapshot) add(name, format string, args ...any) {
	mask := func(text string) string {
		return digests.ReplaceAllString(strings.ReplaceAll(text, s.side.name, "ENV"), "#")
	}
	name = mask(name)
	s.things[name] = append(s.things[name], mask(fmt.Sprintf(format, args...)))
	slices.Sort(s.things[name])
}

func (s *snapshot) has(kind, namespace, name string) bool {
	return slices.ContainsFunc(s.reconciled, func(o object.Reconciled) bool {
		return scheme.Kind(o) == kind && o.GetNamespace() == namespace && o.GetName() == name
	})
}

// inventory returns every object that Windlass or a CodeInstance's chart may have made.
func (r *Rig) inventory(ctx context.Context) (all []client.Object, _ error) {
	lists := []runtime.Object{
		&corev1.SecretList{}, &corev1.ConfigMapList{}, &appsv1.DeploymentList{}, &appsv1.StatefulSetList{}, &batchv1.JobList{}, &batchv1.CronJobList{},
	}
	for kind := range scheme.Scheme.AllKnownTypes() {
		if strings.HasSuffix(kind.Group, ".windlass.dev") && strings.HasSuffix(kind.Kind, "List") {
			list, _ := scheme.Scheme.New(kind) // It is known.
			lists = append(lists, list)
		}
	}
	for _, list := range lists {
		if err := r.kube.List(ctx, list.(client.ObjectList)); err != nil {
			return nil, err
		}
		items, err := meta.ExtractList(list)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			all = append(all, item.(client.Object))
		}
	}
	return all, nil
}

// inKubernetes starts a snapshot with the side's share of an inventory.
func (s *side) inKubernetes(inventory []client.Object) *snapshot {
	shot := &snapshot{side: s, things: things{}}
	var own []client.Object
	for _, o := range inventory {
		if s.holds(o.GetNamespace() + o.GetAnnotations()[common.OwnerAnnotation]) {
			own = append(own, o)
		}
	}
	for _, o := range own {
		if !shot.shelve(o, own) {
			shot.addObject(o)
		}
	}
	for _, secret := range shot.secrets {
		owner, owned := object.OwnerOf(secret)
		switch name := secret.Namespace + "/" + secret.Name; {
		case secret.Labels["owner"] == "helm":
			shot.things["Helm release "+secret.Labels["name"]] = []string{""}
		case !owned:
		case !shot.has(owner.Kind, owner.Namespace, owner.Name):
			shot.found.add(Orphan, "Secret %s of %s", name, owner)
		// A Zone's key, and a Rover's credentials, stay after their last use.
		case owner.Kind != "Zone" && secret.Name != names.Credentials(owner.Name):
			shot.add("Secret "+name, "%s", slices.Sorted(maps.Keys(secret.Data)))
		}
	}
	return shot
}

// shelve reports whether o is the closed record of a type of event that its Rover still names.
func (s *snapshot) shelve(o client.Object, all []client.Object) bool {
	var eventType string
	var kept []string
	switch o := o.(type) {
	case *eventv1.EventExposure:
		if !o.Spec.Active {
			eventType = o.Spec.EventType
		}
	case *pubsubv1.Publisher:
		if name := o.Spec.Stream.Name; !o.Spec.Active {
			eventType, kept = o.Spec.Stream.EventType, []string{name, layout.Stream(name).Ledger()}
		}
	case *pubsubv1.Subscriber:
		if !o.Spec.Active {
			eventType, kept = o.Spec.Stream.EventType, []string{o.Spec.SubscriptionID}
		}
	}
	named := eventType != "" && slices.ContainsFunc(all, func(other client.Object) bool {
		rover, isRover := other.(*roverv1.Rover)
		return isRover && object.RefTo("Rover", rover).Owns(o) && slices.Contains(slices.Concat(api.EventTypes(rover)), eventType)
	})
	if named {
		s.shelved = append(s.shelved, kept...)
	}
	return named
}

func (s *snapshot) addObject(o client.Object) {
	name := scheme.Kind(o) + " " + o.GetNamespace() + "/" + o.GetName()
	if object.Deleting(o) {
		s.busy = true
		s.found.add(Finalizer, "%s has %s", name, o.GetFinalizers())
	}
	switch o := o.(type) {
	case *approvalv1.Approval:
		s.approvals = append(s.approvals, o)
	case *approvalv1.Decision:
		s.decisions = append(s.decisions, o)
	case *corev1.Secret:
		s.secrets = append(s.secrets, o)
	case *deliveryv1.RenderTask, *notificationv1.Notification:
		// They are the record of the way, not of where it has led.
	case *pubsubv1.Subscriber:
		s.add(name, "active: %t, %v", o.Spec.Active, o.Spec.AppliedScopes)
	case *pubsubv1.Publisher:
		s.add(name, "active: %t", o.Spec.Active)
	case *corev1.ConfigMap:
		s.add(name, "%v, immutable: %t", o.Data, o.Immutable != nil && *o.Immutable)
	case *batchv1.CronJob:
		s.add(name, "%s", o.Spec.Schedule)
	case object.Reconciled:
		s.reconciled = append(s.reconciled, o)
		ready := meta.FindStatusCondition(o.CommonStatus().Conditions, common.Ready)
		if ready != nil {
			s.add(name, "%s", ready.Reason)
		}
		if !object.Settled(o) {
			s.busy = true
			s.found.add(Twin, "%s does not come to rest, and says %s", name, describe(o))
		}
	default:
		s.add(name, "")
	}
}

// addOutside completes a snapshot.
func (s *snapshot) addOutside(ctx context.Context) error {
	for _, add := range []func(context.Context) error{s.addKong, s.addKeycloak, s.addBroker, s.addCharts, s.addCluster, s.addCalls} {
		if err := add(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *snapshot) addKong(ctx context.Context) error {
	var entities []kongEntity
	for _, zone := range []string{homeZone, otherZone} {
		found, err := s.side.inKong(ctx, "windlass-zone:default:"+s.side.name+":"+zone, "services", "routes", "plugins", "consumers", "jwts", "acls", "upstreams")
		if err != nil {
			return err
		}
		entities = append(entities, found...)
	}
	labels := map[string]string{}
	for _, e := range entities {
		labels[e.ID] = " of " + e.label()
	}
	for _, e := range entities {
		s.add("Kong's "+e.Kind+" "+e.label()+labels[e.Service.ID]+labels[e.Route.ID]+labels[e.Consumer.ID]+labels[e.Upstream.ID],
			"%s %s %d %s %s %d %t %s %s %v %s %s", e.Protocol, e.Host, e.Port, e.Path, e.Algorithm, e.Weight, e.Enabled, e.Hosts, e.Paths, e.Headers, e.Config, e.Tags)
	}
	return nil
}

func (s *snapshot) addKeycloak(ctx context.Context) error {
	clients, err := s.side.clients(ctx, names.Separator)
	if clients == nil {
		return err
	}
	s.add("Keycloak's realm", "")
	for _, held := range *clients {
		handedOut := slices.ContainsFunc(s.secrets, func(secret *corev1.Secret) bool {
			return string(secret.Data[api.ClientIDKey]) == held.ClientID && string(secret.Data[api.ClientSecretKey]) == held.Secret
		})
		var claims []string
		for _, mapper := range held.ProtocolMappers {
			claims = append(claims, mapper.Config["claim.value"])
		}
		slices.Sort(claims)
		s.add("Keycloak's client "+held.ClientID, "enabled: %t, secret handed out: %t, zone %s, claims %s", held.Enabled, handedOut, held.Attributes["windlass.dev/zone"], claims)
	}
	return nil
}

func (s *snapshot) addBroker(ctx context.Context) error {
	streams, err := s.side.streams(ctx)
	for _, held := range streams {
		if !slices.Contains(s.shelved, held.Name) {
			s.add("stream "+held.Name, "%s %s", held.Subjects, held.MaxAge)
		}
		for _, id := range held.consumers {
			if slices.Contains(s.shelved, id) {
				continue
			}
			if i := slices.IndexFunc(pairs(), func(p pair) bool { return s.side.subscriptionID(p) == id }); i >= 0 {
				id = pairs()[i].consumer.name
			}
			s.add("consumer "+id+" of stream "+held.Name, "")
		}
	}
	return err
}

// addCharts adds what each cluster would install. Older charts differ between the sides, but none may be there that is not kept on purpose.
func (s *snapshot) addCharts(ctx context.Context) error {
	fleet, named := s.side.fleet(), map[string]bool{}
	for _, target := range targets {
		repository := delivery.BootstrapRepository(fleet, target)
		tags, err := s.side.tags(ctx, repository)
		if err != nil {
			return err
		}
		if len(tags) > keepRevisions || len(tags) > 0 && !s.has("Target", fleet, target) {
			s.found.add(Orphan, "the registry has %s of %s", tags, repository)
		}
		for i, tag := range tags {
			installed, err := s.side.bootstrap(ctx, repository, tag)
			if err != nil {
				return err
			}
			for _, entry := range installed {
				if named[entry.repository+":"+entry.Source.Ref.Tag] = true; i == len(tags)-1 {
					s.add("the chart of "+entry.Suffix+" on "+target, "%s %s", entry.Values, delivery.Encode(entry.release))
				}
			}
		}
	}
	for _, release := range releases {
		repository := fleet + "/" + fleet + "/release-" + release
		tags, err := s.side.tags(ctx, repository)
		if err != nil {
			return err
		}
		for _, tag := range tags {
			if !named[repository+":"+tag] {
				s.found.add(Orphan, "%s %s:%s", unnamedChart, repository, tag)
			}
		}
	}
	return nil
}

const unnamedChart = "no bootstrap chart names"

// addCluster adds nothing for a Cluster that is gone, as that leaves its repository and its cluster as they are.
func (s *snapshot) addCluster(ctx context.Context) error {
	if !s.has("Cluster", s.side.fleet(), clusterName) {
		return nil
	}
	files, err := s.side.committed(ctx)
	for name, content := range files {
		if strings.Contains(content, "ENC[") {
			content = "encrypted"
		}
		s.add("the repository's "+name, "%s", content)
	}
	for path, content := range s.side.remote.objects() {
		s.add("the cluster's "+path, "%s", content)
	}
	return err
}

func (s *snapshot) addCalls(ctx context.Context) error {
	for _, c := range consumers {
		bearer, err := s.side.signIn(ctx, c, token{})
		if err != nil {
			continue // Then the twin's must fail too.
		}
		for _, p := range slices.DeleteFunc(pairs(), func(p pair) bool { return p.consumer != c }) {
			for _, zone := range c.zones() {
				status := s.side.call(ctx, zone, p, bearer.text)
				if s.add("a call of "+p.String()+" in "+zone, "%d", status); status == http.StatusOK {
					s.passed = append(s.passed, p)
				}
			}
		}
	}
	return ctx.Err()
}

// differences holds what the faults have left against what the twin has.
func differences(left, twin things) (found findings) {
	for _, name := range slices.Sorted(maps.Keys(left)) {
		switch have, want := left[name], twin[name]; {
		case len(have) > len(want):
			found.add(Orphan, "%s: there are %d, and the twin has %d", name, len(have), len(want))
		case !slices.Equal(have, want):
			a, b := contrast(fmt.Sprint(have), fmt.Sprint(want))
			found.add(Twin, "%s is %q, and the twin's %q", name, a, b)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(twin)) {
		if len(left[name]) == 0 {
			found.add(Twin, "%s is missing", name)
		}
	}
	return found
}

// contrast cuts two texts down to where they begin to differ.
func contrast(a, b string) (string, string) {
	const before, shown = 60, 200
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	from := max(0, same-before)
	return object.Shorten(a[from:], shown), object.Shorten(b[from:], shown)
}
