// Package preview says what this version of Windlass would write to outside systems for the resources as they are.
package preview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/activities/broker"
	"github.com/windlass-dev/windlass/activities/keycloak"
	"github.com/windlass-dev/windlass/activities/kong"
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	"github.com/windlass-dev/windlass/internal/rehearsal"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/outside"
)

// Uncovered tells the reader of a preview what it leaves out.
const Uncovered = "Writes for Clusters, CodeInstances and ConfigBundles are not compared."

// Writes plans every object in memory, and compares the outcome with Kong, Keycloak and the records of
// published charts. It writes nothing, and needs the worker's rights. Without environments it covers all.
// Writes that wait behind a pause are among them.
// If a system cannot be read, the error says which, and the writes to the others are still returned.
func Writes(ctx context.Context, cluster client.Reader, httpClient *http.Client, installation string, environments ...string) ([]outside.Write, error) {
	stage, err := rehearsal.Load(ctx, cluster, rehearsal.Scope{Environments: environments, Delivery: true, Secrets: true})
	if err != nil {
		return nil, err
	}
	writes, unread, err := Staged(ctx, stage, httpClient, installation, environments...)
	for _, zone := range slices.Sorted(maps.Keys(unread)) {
		err = errors.Join(err, fmt.Errorf("in Zone %s: %w", zone, unread[zone]))
	}
	return writes, err
}

// Staged is Writes for a rehearsal that has not been settled. unread says, by <namespace>/<name>, why a Zone's systems could not be read.
func Staged(ctx context.Context, stage *rehearsal.Rehearsal, httpClient *http.Client, installation string, environments ...string) (_ []outside.Write, unread map[string]error, _ error) {
	realms := &realms{stage: stage, known: map[object.Ref]answer{}, recorder: recorder{next: cmp.Or(httpClient.Transport, http.DefaultTransport)}}
	realms.activities = &keycloak.Activities{Store: stage.Store, HTTP: &http.Client{Transport: &realms.recorder, Timeout: httpClient.Timeout}, Installation: installation}
	stage.Realm, stage.KeepZones, stage.Installation = realms.ensure, true, installation
	stage.Unpause()
	secrets, charts := byName(rehearsal.All[corev1.Secret](stage)), byName(rehearsal.All[deliveryv1.RenderTask](stage))
	if err := stage.Settle(ctx); err != nil {
		return nil, nil, err
	}

	covered := func(namespace string) bool {
		return len(environments) == 0 || slices.Contains(environments, names.Environment(namespace))
	}
	writes := slices.DeleteFunc(slices.Concat(secretWrites(secrets, stage), chartWrites(charts, stage)), func(w outside.Write) bool { return !covered(w.Owner.Namespace) })
	gateways, zones := &kong.Activities{Store: stage.Store, HTTP: httpClient, Installation: installation}, byName(rehearsal.All[adminv1.Zone](stage))
	unread = map[string]error{}
	for _, name := range slices.Sorted(maps.Keys(zones)) {
		if zone := zones[name]; covered(zone.Namespace) {
			found, err := kong.Preview(ctx, gateways, object.RefTo("Zone", zone))
			streams, brokerErr := broker.Preview(ctx, &broker.Activities{Store: stage.Store}, object.RefTo("Zone", zone))
			if err = errors.Join(err, brokerErr, realms.compare(ctx, zone)); err != nil {
				unread[name] = err
			}
			writes = slices.Concat(writes, found, streams)
		}
	}
	return outside.Sorted(append(writes, realms.recorder.writes...)), unread, nil
}

func byName[P object.Object](objects []P) map[string]P {
	index := make(map[string]P, len(objects))
	for _, o := range objects {
		index[o.GetNamespace()+"/"+o.GetName()] = o
	}
	return index
}

// secretWrites returns the client secrets that would be made or replaced. Their holders would have to fetch them.
func secretWrites(before map[string]*corev1.Secret, stage *rehearsal.Rehearsal) (writes []outside.Write) {
	holders := map[object.Ref]string{}
	for _, record := range rehearsal.All[identityv1.Client](stage) {
		if owner, _ := object.OwnerOf(record); record.Spec.SecretName != "" {
			holders[owner] = record.Spec.SecretName
		}
	}
	for name, secret := range byName(rehearsal.All[corev1.Secret](stage)) {
		owner, _ := object.OwnerOf(secret)
		write := outside.Write{Action: outside.Create, System: "Kubernetes", Place: secret.Namespace, Kind: "Secret", Name: secret.Name, Owner: owner}
		if before[name] != nil {
			write.Action = outside.Change
		}
		if holders[owner] == secret.Name && (before[name] == nil || !rehearsal.SameSecret(before[name], secret)) {
			writes = append(writes, write)
		}
	}
	return writes
}

// chartWrites goes by the records, as publishing does.
func chartWrites(before map[string]*deliveryv1.RenderTask, stage *rehearsal.Rehearsal) (writes []outside.Write) {
	note := func(action outside.Action, record *deliveryv1.RenderTask, name string) {
		owner, _ := object.OwnerOf(record)
		writes = append(writes, outside.Write{
			Action: action, System: "registry", Place: record.Spec.Registry.Namespace + "/" + record.Spec.Registry.Name,
			Kind: string(record.Spec.Type) + " chart", Name: name, Owner: cmp.Or(owner, object.RefTo("RenderTask", record)),
		})
	}
	after := byName(rehearsal.All[deliveryv1.RenderTask](stage))
	for name, record := range after {
		switch earlier := before[name]; {
		case earlier == nil && record.Spec.Type == deliveryv1.RenderRelease:
			note(outside.Create, record, record.Spec.Repository+":"+record.Spec.Tag)
		case earlier == nil:
			note(outside.Create, record, record.Spec.Repository)
		case earlier.Spec.Content != record.Spec.Content:
			note(outside.Change, record, record.Spec.Repository)
		}
	}
	for name, record := range before {
		if after[name] == nil {
			note(outside.Delete, record, record.Spec.Repository)
		}
	}
	return writes
}
