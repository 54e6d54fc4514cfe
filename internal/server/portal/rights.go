package portal

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

const (
	// answerLifetime is how long a person can go on reading after losing the right to.
	answerLifetime    = 10 * time.Second
	rememberedAnswers = 100_000
	parallelReviews   = 16
	windlassGroups    = ".windlass.dev"
)

// rights asks Kubernetes what one person may do.
type rights struct {
	person
	live    client.Client
	answers *cache.LRUExpireCache
}

// deed is something that RBAC allows or not. An empty namespace or name stands for all.
type deed struct {
	verb            string
	resource        schema.GroupResource
	namespace, name string
}

// ask never uses an earlier answer.
func (r rights) ask(ctx context.Context, d deed) (bool, error) {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: r.Name, Groups: append(slices.Clone(r.Groups), "system:authenticated"),
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Verb: d.verb, Group: d.resource.Group, Resource: d.resource.Resource, Namespace: d.namespace, Name: d.name,
		},
	}}
	if err := r.live.Create(ctx, review); err != nil {
		return false, fmt.Errorf("asking for the rights of %s: %w", r.Name, err)
	}
	return review.Status.Allowed, nil
}

// may tries the widest question first, whose answer serves for the most others.
func (r rights) may(ctx context.Context, d deed) (bool, error) {
	type question struct {
		person string
		deed
	}
	who := names.Digest(append([]string{r.Name}, r.Groups...)...)
	for _, wider := range slices.Compact([]deed{{d.verb, d.resource, "", ""}, {d.verb, d.resource, d.namespace, ""}, d}) {
		stored, _ := r.answers.Get(question{who, wider})
		allowed, known := stored.(bool)
		if !known {
			var err error
			if allowed, err = r.ask(ctx, wider); err != nil {
				return false, err
			}
			r.answers.Add(question{who, wider}, allowed, answerLifetime)
		}
		if allowed {
			return true, nil
		}
	}
	return false, nil
}

// resourceOf knows only the kinds that the portal shows. The server may read Secrets, but never for a person.
func (r rights) resourceOf(o runtime.Object) (schema.GroupResource, error) {
	kind, err := r.live.GroupVersionKindFor(o)
	if err != nil {
		return schema.GroupResource{}, err
	}
	kind.Kind = strings.TrimSuffix(kind.Kind, "List")
	if !strings.HasSuffix(kind.Group, windlassGroups) && kind.Kind != "Event" {
		return schema.GroupResource{}, apierrors.NewForbidden(schema.GroupResource{Resource: kind.Kind}, "", fmt.Errorf("the portal reads no %s", kind.Kind))
	}
	mapping, err := r.live.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return schema.GroupResource{}, err
	}
	return mapping.Resource.GroupResource(), nil
}

// require returns a Forbidden error unless the person may read that of o's kind. It does not tell what exists.
func (r rights) require(ctx context.Context, verb string, o runtime.Object, key client.ObjectKey) error {
	resource, err := r.resourceOf(o)
	if err != nil {
		return err
	}
	allowed, err := r.may(ctx, deed{verb, resource, key.Namespace, key.Name})
	if err == nil && !allowed {
		err = apierrors.NewForbidden(resource, key.Name, fmt.Errorf("%s may not %s them in namespace %s", r.Name, verb, key.Namespace))
	}
	return err
}

// listable returns those of the namespaces in which the person may list a resource.
func (r rights) listable(ctx context.Context, resource schema.GroupResource, namespaces sets.Set[string]) (sets.Set[string], error) {
	if everywhere, err := r.may(ctx, deed{verb: "list", resource: resource}); everywhere || err != nil {
		return namespaces, err
	}
	asked := namespaces.UnsortedList()
	allowed := make([]bool, len(asked))
	var group errgroup.Group
	group.SetLimit(parallelReviews)
	for i, namespace := range asked {
		group.Go(func() (err error) {
			allowed[i], err = r.may(ctx, deed{verb: "list", resource: resource, namespace: namespace})
			return err
		})
	}
	err, open := group.Wait(), sets.New[string]()
	for i, namespace := range asked {
		if allowed[i] {
			open.Insert(namespace)
		}
	}
	return open, err
}

// reader is Kubernetes as a person may read it. Each call is authorized on its own, so no page can forget to.
type reader struct {
	rights
	source client.Reader
}

func (r reader) Get(ctx context.Context, key client.ObjectKey, o client.Object, options ...client.GetOption) error {
	if err := r.require(ctx, "get", o, key); err != nil {
		return err
	}
	return r.source.Get(ctx, key, o, options...)
}

func (r reader) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	if err := r.require(ctx, "list", list, client.ObjectKey{Namespace: new(client.ListOptions).ApplyOptions(options).Namespace}); err != nil {
		return err
	}
	return r.source.List(ctx, list, options...)
}

// gather returns the wanted objects of all the namespaces in which the person may list their kind, without copying them.
// A namespace that holds nothing wanted costs no review.
func gather[T any, P object.Pointer[T]](ctx context.Context, r reader, wanted func(P) bool) ([]P, error) {
	kind := scheme.GroupVersionKind(P(new(T)))
	all, err := scheme.Scheme.New(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err != nil {
		return nil, err
	}
	resource, err := r.resourceOf(all)
	if err == nil {
		err = r.source.List(ctx, all.(client.ObjectList), client.UnsafeDisableDeepCopy)
	}
	if err != nil {
		return nil, err
	}
	var found []P
	namespaces := sets.New[string]()
	if err := meta.EachListItem(all, func(item runtime.Object) error {
		if o := item.(P); wanted(o) {
			found = append(found, o)
			namespaces.Insert(o.GetNamespace())
		}
		return nil
	}); err != nil {
		return nil, err
	}
	open, err := r.listable(ctx, resource, namespaces)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(found, func(o P) bool { return !open.Has(o.GetNamespace()) }), nil
}
