package rehearsal

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// zonedKinds are the records that stand for something in a zone's Kong, Keycloak or broker.
var zonedKinds = []string{"Route", "Consumer", "ConsumeRoute", "Client", "Publisher", "Subscriber"}

// Unpause ends every pause in the copy, so that the writes that wait behind one are rehearsed too.
func (r *Rehearsal) Unpause() {
	for ref, o := range r.memory.objects {
		if object.Paused(o) {
			free := clone(o)
			delete(free.GetAnnotations(), common.PausedAnnotation)
			r.memory.set(ref, free)
		}
	}
}

// hold returns the halt that a pause puts on an object's writes, or nil. zone may be empty.
func (r *Rehearsal) hold(ctx context.Context, ref object.Ref, zone string) error {
	return r.Store.With(ctx, object.Request{Ref: ref}, func(view *store.View) error { return view.Hold(ref, zone).Err() })
}

// unlessHeld keeps a pass from starting under a hold, as the worker does.
func (r *Rehearsal) unlessHeld(run passFunc) passFunc {
	return func(ctx context.Context, request object.Request) error {
		if err := r.hold(ctx, request.Ref, ""); err != nil {
			return err
		}
		return run(ctx, request)
	}
}

// heldIn returns the halt that an owner runs into in a paused zone, which it does only if a write is due there.
func (r *Rehearsal) heldIn(ctx context.Context, owner object.Ref, zone string) error {
	if halt := r.hold(ctx, owner, zone); halt != nil && r.due(owner, zone) {
		return halt
	}
	return nil
}

// due reports whether an owner's records in a zone have moved on from those that were loaded, or had already.
func (r *Rehearsal) due(owner object.Ref, zone string) bool {
	if loaded, isReconciled := r.loaded[owner].(object.Reconciled); isReconciled && readiness(loaded).Reason == string(common.ReasonPaused) {
		return true
	}
	for _, objects := range []map[object.Ref]object.Object{r.loaded, r.memory.objects} {
		for ref, record := range objects {
			if !slices.Contains(zonedKinds, ref.Kind) || record.GetLabels()[common.ZoneLabel] != zone || !owner.Owns(record) {
				continue
			}
			if before, after := r.loaded[ref], r.memory.objects[ref]; !sameSpec(before, after) && (!r.passesHolds(before, after) || hasPlugin(before)) {
				return true
			}
		}
	}
	return false
}

// passesHolds reports whether a record's change takes effect whatever is paused: the end of a grant, and
// any change of a Publisher or Subscriber that stays, since the event service goes by those records themselves.
func (r *Rehearsal) passesHolds(before, after object.Object) bool {
	if grant, isGrant := before.(*gatewayv1.ConsumeRoute); isGrant {
		return after == nil && r.forbidden(grant.Spec.Approval)
	}
	return before != nil && after != nil && slices.Contains([]string{"Publisher", "Subscriber"}, refOf(before).Kind)
}

// hasPlugin reports whether a record is a grant of which more is in Kong than the membership that no pause keeps.
func hasPlugin(record object.Object) bool {
	grant, isGrant := record.(*gatewayv1.ConsumeRoute)
	return isGrant && (len(grant.Spec.Scopes)+len(grant.Spec.Headers.Add)+len(grant.Spec.Headers.Remove) > 0 || grant.Spec.Authorization != nil)
}

func sameSpec(a, b object.Object) bool {
	return a != nil && b != nil && equality.Semantic.DeepEqual(field(a, "Spec").Interface(), field(b, "Spec").Interface())
}

// forbidden reports whether an Approval has ended the access that rests on it.
func (r *Rehearsal) forbidden(basis common.ObjectRef) bool {
	own := find[approvalv1.Approval](r, basis.Namespace, basis.Name)
	if own == nil {
		return false
	}
	var siblings approval.Case
	for ref := range r.memory.filed[labelTopic(approval.Kind, approval.CaseLabel, own.Labels[approval.CaseLabel])] {
		if ref.Namespace == own.Namespace {
			siblings = append(siblings, r.memory.objects[ref].(*approvalv1.Approval))
		}
	}
	return siblings.Forbids(own.Name)
}

// pausedZones returns the Zones to whose systems nothing is written.
func (r *Rehearsal) pausedZones(ctx context.Context) refSet {
	paused := refSet{}
	for _, zone := range All[adminv1.Zone](r) {
		if ref := refOf(zone); r.hold(ctx, ref, "") != nil {
			paused[ref] = true
		}
	}
	return paused
}

// standing returns the rehearsal as the outside systems would have it. Records move on in a paused zone,
// but its systems stay with those that were loaded.
func (r *Rehearsal) standing(paused refSet) *Rehearsal {
	if len(paused) == 0 {
		return r
	}
	either := maps.Clone(r.loaded)
	maps.Copy(either, r.memory.objects)
	var objects []object.Object
	for ref, o := range either {
		stands := r.memory.objects[ref]
		if paused[ref] && r.loaded[ref] != nil || slices.Contains(zonedKinds, ref.Kind) && paused[zoneOf(o)] {
			stands = r.heldBack(r.loaded[ref], stands)
		}
		if stands != nil {
			objects = append(objects, stands)
		}
	}
	return of(objects, r.scope)
}

// heldBack returns what is left of a change in a paused zone. Any of the three may be nil.
func (r *Rehearsal) heldBack(before, after object.Object) object.Object {
	if r.passesHolds(before, after) {
		return after
	}
	switch before := before.(type) {
	case *adminv1.Zone:
		// Its managed routes have no record, so they stay by way of its spec.
		zone := clone(after).(*adminv1.Zone)
		zone.Spec = before.Spec
		return zone
	case *pubsubv1.Subscriber:
		return nil
	case *pubsubv1.Publisher:
		// The stream stays, and takes nothing.
		closed := before.DeepCopy()
		closed.Spec.Active = false
		return closed
	}
	return before
}

func zoneOf(record object.Object) object.Ref {
	return object.Ref{Kind: "Zone", Namespace: refOf(record).Environment(), Name: record.GetLabels()[common.ZoneLabel]}
}
