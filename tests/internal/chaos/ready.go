package chaos

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// verdictTimeout is less than the second that a step's first attempt has.
const verdictTimeout = 700 * time.Millisecond

// statusWritten judges an object as the API server returns it from a write of its status. Until this returns,
// the object's workflow cannot go on and change anything. ctx ends if it stops waiting.
func (r *run) statusWritten(ctx context.Context, stored []byte) {
	var head metav1.PartialObjectMetadata
	if json.Unmarshal(stored, &head) != nil || !r.subject.holds(head.Namespace) {
		return
	}
	empty, _ := scheme.New(head.Kind)
	o, hasConditions := empty.(object.Reconciled)
	if !hasConditions || json.Unmarshal(stored, o) != nil {
		return
	}
	r.trace("%s %s says %s", head.Kind, head.Name, describe(o))
	ctx, cancel := context.WithTimeout(ctx, verdictTimeout)
	defer cancel()
	if rover, isRover := o.(*roverv1.Rover); isRover && object.Settled(rover) {
		var approvals approvalv1.ApprovalList
		if r.kube.List(ctx, &approvals, client.InNamespace(r.subject.team(providerTeam))) == nil && ctx.Err() == nil {
			r.ledger.reported(rover, pointers(approvals.Items))
		}
	}
	lies, err := r.subject.lies(ctx, o)
	if errors.Is(err, errNoClaim) {
		return
	}
	if err = errors.Join(err, ctx.Err()); err != nil {
		r.trace("%s %s cannot be checked: %v", head.Kind, head.Name, err)
		r.count(func(t *Tally) { t.Unchecked++ })
		return
	}
	r.count(func(t *Tally) { t.Verdicts[head.Kind]++ })
	for _, lie := range lies {
		r.find(Ready, "%s %s at generation %d: %s", head.Kind, head.Name, head.Generation, lie)
	}
}

func pointers[T any](items []T) (all []*T) {
	for i := range items {
		all = append(all, &items[i])
	}
	return all
}

func describe(o object.Reconciled) string {
	ready := meta.FindStatusCondition(o.CommonStatus().Conditions, common.Ready)
	if ready == nil {
		return "nothing"
	}
	return fmt.Sprintf("%s at generation %d of %d: %s", ready.Reason, ready.ObservedGeneration, o.GetGeneration(), ready.Message)
}

var errNoClaim = errors.New("the object claims nothing of an outside system")

// lies returns what the outside systems lack, or have too much, for an object that says it is Ready.
func (s *side) lies(ctx context.Context, o object.Reconciled) ([]string, error) {
	ready := meta.FindStatusCondition(o.CommonStatus().Conditions, common.Ready)
	if ready == nil || ready.Status != metav1.ConditionTrue || ready.ObservedGeneration != o.GetGeneration() || object.Deleting(o) {
		return nil, errNoClaim
	}
	switch o := o.(type) {
	case *roverv1.Rover:
		return s.roverLies(ctx, o)
	case *deliveryv1.Target:
		repository := delivery.BootstrapRepository(o.Namespace, o.Name)
		tags, err := s.tags(ctx, repository)
		if len(tags) == 0 {
			return targetLies(o, "", nil), err
		}
		installed, err := s.bootstrap(ctx, repository, tags[len(tags)-1])
		return targetLies(o, tags[len(tags)-1], installed), err
	case *configv1.ConfigBundle:
		var own, copies corev1.ConfigMapList
		err := errors.Join(s.kube.List(ctx, &own, client.InNamespace(s.fleet())), s.kube.List(ctx, &copies, client.InNamespace(s.copies())))
		return bundleLies(o, append(own.Items, copies.Items...)), err
	case *codev1.CodeInstance:
		var backups batchv1.CronJobList
		err := s.kube.List(ctx, &backups, client.InNamespace(s.fleet()))
		return instanceLies(o, backups.Items), err
	case *clusterv1.Cluster:
		files, err := s.committed(ctx)
		return clusterLies(o, files, s.remote.objects()), err
	}
	return nil, errNoClaim
}

func (s *side) roverLies(ctx context.Context, rover *roverv1.Rover) ([]string, error) {
	entities, err := s.inKong(ctx, "windlass-rover:"+rover.Namespace+":"+rover.Name, "services", "routes", "acls")
	if err != nil {
		return nil, err
	}
	streams, err := s.streams(ctx)
	if err != nil {
		return nil, err
	}
	clients, err := s.clients(ctx, names.ClientID(rover.Namespace, rover.Name))
	if clients == nil {
		return []string{"Keycloak has no realm"}, err
	}
	given, err := s.credentials(ctx, rover.Namespace, rover.Name)
	lies := slices.Concat(gatewayLies(rover, entities), brokerLies(rover, streams), clientLies(rover, *clients, string(given[api.ClientSecretKey])))
	return lies, client.IgnoreNotFound(err)
}

func gatewayLies(rover *roverv1.Rover, entities []kongEntity) (lies []string) {
	// Names end in .<zone>.<group>--<team>--<API>, and those of the ways between zones go on with a tilde.
	holds := func(kind, basePath, upstream string) bool {
		return slices.ContainsFunc(entities, func(e kongEntity) bool {
			return e.Kind == kind && strings.Contains(e.label(), "."+rover.Spec.Zone+".") && strings.HasSuffix(e.label(), "--"+names.API(basePath)) &&
				(kind != "services" || e.Path != "" && strings.HasSuffix(upstream, e.Path))
		})
	}
	exposed, subscribed := api.BasePaths(rover)
	for _, exposure := range rover.Spec.Exposures {
		if e := exposure.API; e != nil && (!holds("routes", e.BasePath, "") || !holds("services", e.BasePath, e.Upstreams[0].URL)) {
			lies = append(lies, "Kong does not route "+e.BasePath+" to "+e.Upstreams[0].URL)
		}
	}
	for _, basePath := range subscribed {
		if !holds("acls", basePath, "") {
			lies = append(lies, "Kong has no grant of "+basePath)
		}
	}
	for _, e := range entities {
		wanted, checked := map[string][]string{"routes": exposed, "acls": subscribed}[e.Kind]
		if checked && !slices.ContainsFunc(wanted, func(basePath string) bool { return strings.Contains(e.label(), "--"+names.API(basePath)) }) {
			lies = append(lies, "Kong still has "+e.label()+" among its "+e.Kind)
		}
	}
	return lies
}

func brokerLies(rover *roverv1.Rover, streams []stream) (lies []string) {
	for _, o := range offers {
		if o.isAPI() {
			continue
		}
		i := slices.IndexFunc(streams, func(s stream) bool {
			return s.Metadata["windlass.dev/event-type"] == o.resource && !strings.HasSuffix(s.Name, layout.Stream("").Ledger())
		})
		exposes := slices.ContainsFunc(rover.Spec.Exposures, func(e roverv1.Exposure) bool { return e.Event != nil && e.Event.EventType == o.resource })
		if o.provider == rover.Name && exposes != (i >= 0) {
			lies = append(lies, fmt.Sprintf("%s is exposed: %t, and has a stream: %t", o.resource, exposes, i >= 0))
		}
		// A stream is its provider's, who may have deleted it just now.
		id := layout.SubscriptionID(names.Environment(rover.Namespace), o.resource, names.ClientID(rover.Namespace, rover.Name))
		if i >= 0 && slices.Contains(streams[i].consumers, id) != o.askedBy(rover) {
			lies = append(lies, fmt.Sprintf("%s is subscribed to: %t, and the broker has it otherwise", o.resource, o.askedBy(rover)))
		}
	}
	return lies
}

func clientLies(rover *roverv1.Rover, clients []keycloakClient, secret string) []string {
	needed := len(rover.Spec.Subscriptions) > 0 || slices.ContainsFunc(rover.Spec.Exposures, func(e roverv1.Exposure) bool { return e.Event != nil })
	switch {
	case needed != (len(clients) > 0):
		return []string{fmt.Sprintf("it needs a client: %t, and Keycloak has %d", needed, len(clients))}
	case needed && (!clients[0].Enabled || clients[0].Secret != secret):
		return []string{"Keycloak does not take its secret"}
	}
	return nil
}

func targetLies(target *deliveryv1.Target, highestTag string, installed []installation) (lies []string) {
	if highestTag != target.Status.BootstrapTag {
		return []string{fmt.Sprintf("its chart is %q, and its cluster would follow %q", target.Status.BootstrapTag, highestTag)}
	}
	var claimed, held []string
	for _, release := range target.Status.Releases {
		claimed = append(claimed, release.UniqueName+" at "+release.Revision)
	}
	for _, entry := range installed {
		if !strings.Contains(string(entry.Values), string(target.Spec.Userdata.Raw)) {
			lies = append(lies, fmt.Sprintf("%s gets %s, not %s", entry.Suffix, entry.Values, target.Spec.Userdata.Raw))
		}
		for _, unit := range entry.release {
			held = append(held, entry.Suffix+" at "+unit.Annotations[delivery.EventAnnotationPrefix+delivery.RevisionKey])
		}
	}
	if !slices.Equal(claimed, held) {
		lies = append(lies, fmt.Sprintf("it has %q, and the registry %q", claimed, held))
	}
	return lies
}

func bundleLies(bundle *configv1.ConfigBundle, configMaps []corev1.ConfigMap) (lies []string) {
	wanted := 1
	if bundle.Spec.NamespaceSelector != nil {
		wanted++
	}
	if len(configMaps) != wanted {
		lies = append(lies, fmt.Sprintf("there are %d ConfigMaps, not %d", len(configMaps), wanted))
	}
	for _, held := range configMaps {
		if held.Name != bundle.Spec.ConfigMapName || !maps.Equal(held.Data, bundle.Spec.Data) {
			lies = append(lies, fmt.Sprintf("ConfigMap %s holds %v", held.Name, held.Data))
		}
	}
	return lies
}

func instanceLies(instance *codev1.CodeInstance, backups []batchv1.CronJob) []string {
	held := ""
	for _, job := range backups {
		held += job.Spec.Schedule
	}
	if wanted := instance.Spec.Backup.CronSchedule; held != wanted {
		return []string{fmt.Sprintf("backups are at %q, not %q", held, wanted)}
	}
	return nil
}

func clusterLies(cluster *clusterv1.Cluster, files, applied map[string]string) (lies []string) {
	has := func(in map[string]string, part string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(in)), func(name string) bool { return strings.Contains(name, part) })
	}
	enabled := strings.Contains(string(cluster.Spec.Config.Raw), `"enabled":true`)
	if len(files) == 0 || enabled != has(files, "/services/"+clusterService+"/") {
		lies = append(lies, fmt.Sprintf("%s is enabled: %t, and the repository's %d files have it otherwise", clusterService, enabled, len(files)))
	}
	if !has(applied, "/secrets/sops-age") || !has(applied, "/gitrepositories/") {
		lies = append(lies, "Flux lacks its keys or its repository")
	}
	return lies
}
