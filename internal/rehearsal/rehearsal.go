// Package rehearsal runs the workflows' own activities on a copy of the cluster in memory, until nothing moves.
// It leaves out the steps that call outside systems, and takes it that those would succeed.
package rehearsal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// maxRounds is far more than the longest chain of causes, which is the deletion of an Environment.
const maxRounds = 100

// passError is the failure of one object's pass.
type passError struct {
	ref   object.Ref
	cause error
}

func (e *passError) Error() string { return fmt.Sprintf("planning %s: %v", e.ref, e.cause) }
func (e *passError) Unwrap() error { return e.cause }

// Rehearsal is a cluster in memory.
type Rehearsal struct {
	// Store reads and writes the copy.
	Store *store.Store
	// Realm finds out what a Zone's Keycloak would say. It starts out as Guess.
	Realm func(context.Context, api.ZonePlan) (api.RealmFacts, error)
	// KeepZones stops a Zone's deletion before its records go, so that its systems can still be found.
	KeepZones bool
	// Installation is the worker's. Without it, that of any EventStore is taken.
	Installation string

	scope  Scope
	memory *memory
	// loaded are the objects as the outside systems have them, which is as they were before the first pass.
	loaded map[object.Ref]object.Object
	passes []pass
}

// Load copies a part of a cluster, and wakes all of it.
func Load(ctx context.Context, cluster client.Reader, scope Scope) (*Rehearsal, error) {
	objects, err := scope.read(ctx, cluster)
	if err != nil {
		return nil, err
	}
	r := of(objects, scope)
	if scope.Secrets {
		r.memory.secrets = cluster
	}
	return r, nil
}

func of(objects []object.Object, scope Scope) *Rehearsal {
	r := &Rehearsal{scope: scope, memory: newMemory(nil)}
	r.Store, r.Realm = store.New(uncopied{r.memory}, nil), r.Guess
	r.passes = r.allPasses()
	for _, o := range objects {
		ref := refOf(o)
		if r.memory.set(ref, o); !scope.includes(o) {
			continue
		}
		r.memory.awake[ref] = true
		// An owner that has vanished is woken too, to clean up.
		if owner, owned := object.OwnerOf(o); owned && slices.Contains([]string{"Application", "Client", "RenderTask"}, ref.Kind) {
			r.memory.awake[owner] = true
		}
	}
	r.loaded = maps.Clone(r.memory.objects)
	return r
}

// Client gets, lists, creates and updates objects of the copy, and does nothing else.
func (r *Rehearsal) Client() client.Client { return r.memory }

// All returns the objects of a kind as they now stand, in no order. They must not be changed.
func All[T any, P object.Pointer[T]](r *Rehearsal) []P {
	var all []P
	for ref := range r.memory.filed[refOf(P(new(T))).Kind] {
		all = append(all, r.memory.objects[ref].(P))
	}
	return all
}

// Settle makes passes over the objects that are awake, and over those that this wakes, until none is.
func (r *Rehearsal) Settle(ctx context.Context) error {
	for round := 0; ; round++ {
		moved := false
		for _, p := range r.passes {
			for _, ref := range r.awake(p.kind) {
				if moved = true; round == maxRounds {
					return &passError{ref, errors.New("it does not come to rest")}
				}
				if err := r.run(ctx, ref, p.run); err != nil {
					return err
				}
			}
		}
		if !moved {
			clear(r.memory.awake) // What is left has no workflow.
			return nil
		}
	}
}

func (r *Rehearsal) awake(kind string) []object.Ref {
	refs := slices.DeleteFunc(slices.Collect(maps.Keys(r.memory.awake)), func(ref object.Ref) bool { return ref.Kind != kind })
	slices.SortFunc(refs, func(a, b object.Ref) int {
		return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Name, b.Name))
	})
	return refs
}

// run is one pass as the shared loop makes it: a halt goes onto the object.
func (r *Rehearsal) run(ctx context.Context, ref object.Ref, pass passFunc) error {
	delete(r.memory.awake, ref)
	r.memory.running = ref
	defer func() { r.memory.running = object.Ref{} }()
	err := ctx.Err()
	if err == nil {
		err = pass(ctx, object.Request{Ref: ref})
	}
	if halt, halted := errors.AsType[*object.HaltError](err); halted {
		err = (&kube.Status{Store: r.Store}).ReportVerdict(ctx, object.Report{Ref: ref, Verdict: halt.Verdict})
	}
	if err != nil {
		return &passError{ref, err}
	}
	return nil
}
