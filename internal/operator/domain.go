package operator

import (
	"context"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// domain is the operator's half of a domain. Its task queue is named after it.
type domain struct {
	// kinds have workflows.
	kinds []kind
	// watches turn changes into topics.
	watches []watch
	// relays pass topics on, from what an object refers to, to what depends on the object.
	relays []relay
	// gates admit objects.
	gates []gate
	// overdue, if set, finds in the cache what a lost wake-up has left undone.
	overdue func(context.Context, client.Reader) ([]trigger, error)
	// sweeps maps the id of a Schedule to the workflow that it starts at each drift interval.
	sweeps map[string]string
	// searchAttributes are the keywords that the domain's workflows set.
	searchAttributes []string
}

func leaseName(chosen map[string]domain) string {
	return "windlass-operator-" + strings.Join(slices.Sorted(maps.Keys(chosen)), "-")
}

// topic is something that objects can depend on, such as a Secret or the state of an API.
// Every object depends on the topic that names it.
type topic string

func topicOf(what, namespace, name string) topic { return topic(what + "/" + namespace + "/" + name) }

// trigger wakes everything that depends on a topic.
type trigger struct {
	topic topic
	lane  lane
}

// habits say how the objects of one kind are woken. Each may be nil.
type habits[P object.Object] struct {
	// dependsOn lists the topics that wake an object.
	dependsOn func(P) []topic
	// lane says how soon an object's own change is due. before is nil for a new one.
	lane func(before, after P) lane
	// needsWorkflow is false for an object that is never woken by its own changes.
	needsWorkflow func(P) bool
	// unsettled, for a kind without conditions, is true while an object should have a running workflow.
	unsettled func(P) bool
	// unpaced is for a kind whose runs mostly wait for others, so that waiting for one would hold up the rest.
	unpaced bool
}

// kind is habits without the type parameter.
type kind struct {
	prototype object.Object
	habits[object.Object]
}

func reconciled[T any, P object.Pointer[T]](h habits[P]) kind {
	return kind{P(new(T)), habits[object.Object]{
		unpaced: h.unpaced,
		dependsOn: func(o object.Object) []topic {
			topics := []topic{topic(object.RefTo(scheme.Kind(o), o).String())}
			if h.dependsOn != nil {
				topics = append(topics, h.dependsOn(o.(P))...)
			}
			return topics
		},
		lane: func(before, after object.Object) lane {
			if h.lane == nil {
				return early
			}
			previous, _ := before.(P)
			return h.lane(previous, after.(P))
		},
		needsWorkflow: func(o object.Object) bool { return h.needsWorkflow == nil || h.needsWorkflow(o.(P)) },
		unsettled: func(o object.Object) bool {
			if withConditions, ok := o.(object.Reconciled); ok {
				return !object.Settled(withConditions)
			}
			return h.unsettled != nil && h.unsettled(o.(P))
		},
	}}
}

// relay is a kind whose objects, when woken, touch another topic instead of running a workflow.
type relay struct {
	kind
	to func(object.Object) topic
}

func relaying[T any, P object.Pointer[T]](from func(P) []topic, to func(P) topic) relay {
	return relay{
		kind{P(new(T)), habits[object.Object]{dependsOn: func(o object.Object) []topic { return from(o.(P)) }}},
		func(o object.Object) topic { return to(o.(P)) },
	}
}

// watch says which topics a change to an object touches. before is nil on creation, after on deletion.
type watch struct {
	kind      string
	prototype object.Object
	triggers  func(before, after object.Object) []trigger
}

func watching[T any, P object.Pointer[T]](triggers func(before, after P) []trigger) watch {
	return watch{scheme.Kind(P(new(T))), P(new(T)), func(before, after object.Object) []trigger {
		typedBefore, _ := before.(P)
		typedAfter, _ := after.(P)
		return triggers(typedBefore, typedAfter)
	}}
}

// watchingMetadata is watching for a kind whose contents the operator need not, or must not, hold.
func watchingMetadata(of object.Object, triggers func(before, after *metav1.PartialObjectMetadata) []trigger) watch {
	w := watching(triggers)
	w.kind = scheme.Kind(of)
	w.prototype.GetObjectKind().SetGroupVersionKind(scheme.GroupVersionKind(of))
	return w
}

// record watches a kind that only the worker writes. Deleting one wakes its owner, which writes it again.
func record(of object.Object) watch {
	return watchingMetadata(of, func(before, after *metav1.PartialObjectMetadata) []trigger {
		if after != nil {
			return nil
		}
		return ownerOf(before)
	})
}

func ownerOf(o metav1.Object) []trigger {
	if owner, owned := object.OwnerOf(o); owned {
		return []trigger{{topic(owner.String()), normal}}
	}
	return nil
}

// either returns whichever version of a changed object exists, the newer if both do.
func either[T any](before, after *T) *T {
	if after != nil {
		return after
	}
	return before
}

// specChanged reports whether an object came, went, was edited or began to be deleted.
func specChanged[T any, P object.Pointer[T]](before, after P) bool {
	return before == nil || after == nil || before.GetGeneration() != after.GetGeneration() || before.GetUID() != after.GetUID()
}

func whileDeleting(o object.Object, topics ...topic) []topic {
	if object.Deleting(o) {
		return topics
	}
	return nil
}

func when(condition bool, l lane, topics ...topic) []trigger {
	var triggers []trigger
	for _, t := range topics {
		if condition {
			triggers = append(triggers, trigger{t, l})
		}
	}
	return triggers
}
