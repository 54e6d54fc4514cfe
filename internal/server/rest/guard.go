package rest

import (
	"context"
	"net/http"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// caller is who has sent a request.
type caller struct {
	name, environment string
	// home is the namespace of the token's own team.
	home   string
	grants []grant
	// user is set for a Kubernetes token. Its grant is then only a ceiling, below which RBAC decides.
	user *authenticationv1.UserInfo
}

// grant is one scope. Its reach is <env>, <env>--<group> or <env>--<group>--<team>.
type grant struct {
	reach               string
	writes, seesSecrets bool
}

func within(namespace, reach string) bool {
	return strings.HasPrefix(namespace+names.Separator, reach+names.Separator)
}

// rightsIn unites the grants that cover a namespace. Their reach is empty if none does.
func (c caller) rightsIn(namespace string) (united grant) {
	for _, g := range c.grants {
		if within(namespace, g.reach) {
			united = grant{namespace, united.writes || g.writes, united.seesSecrets || g.seesSecrets}
		}
	}
	return united
}

func (c caller) widestReach() string {
	return slices.MinFunc(c.grants, func(a, b grant) int { return len(a.reach) - len(b.reach) }).reach
}

// guard is Kubernetes as one request may use it. Each call is authorized on its own, so no handler can forget to.
type guard struct {
	caller
	live client.Client
	// allowed has the answers of the SubjectAccessReviews so far.
	allowed []authorizationv1.ResourceAttributes
}

// checkScope judges by the token alone, so its answer does not tell what exists.
func (g *guard) checkScope(reach string, writing bool) error {
	switch rights := g.rightsIn(reach); {
	case rights.reach == "":
		return refusal(http.StatusForbidden, "the token does not cover %s", reach)
	case writing && !rights.writes:
		return refusal(http.StatusForbidden, "the token may only read")
	}
	return nil
}

func (g *guard) authorize(ctx context.Context, verb string, o runtime.Object, key client.ObjectKey) error {
	if err := g.checkScope(key.Namespace, verb != "get" && verb != "list"); err != nil {
		return err
	}
	return g.askRBAC(ctx, verb, o, key)
}

func (g *guard) askRBAC(ctx context.Context, verb string, o runtime.Object, key client.ObjectKey) error {
	kind := o.GetObjectKind().GroupVersionKind()
	if kind.Empty() {
		kind = scheme.GroupVersionKind(o)
	}
	wanted := authorizationv1.ResourceAttributes{
		Verb: verb, Group: kind.Group, Resource: strings.ToLower(strings.TrimSuffix(kind.Kind, "List")) + "s", Namespace: key.Namespace, Name: key.Name,
	}
	if g.user == nil || slices.Contains(g.allowed, wanted) {
		return nil
	}
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: g.user.Username, UID: g.user.UID, Groups: g.user.Groups, Extra: map[string]authorizationv1.ExtraValue{}, ResourceAttributes: new(wanted),
	}}
	for name, values := range g.user.Extra {
		review.Spec.Extra[name] = authorizationv1.ExtraValue(values)
	}
	if err := g.live.Create(ctx, review); err != nil {
		return err
	}
	if !review.Status.Allowed {
		where := "in " + key.Namespace
		if key.Namespace == "" {
			where = "in all namespaces; give a team as prefix"
		}
		return refusal(http.StatusForbidden, "%s may not %s %s %s", g.user.Username, verb, wanted.Resource, where)
	}
	g.allowed = append(g.allowed, wanted)
	return nil
}

// index lists the objects of a kind within a reach, without their specs.
func (g *guard) index(ctx context.Context, kind, reach string) ([]metav1.PartialObjectMetadata, error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(roverv1.GroupVersion.WithKind(kind + "List"))
	namespace := ""
	if names.Team(reach) != "" {
		namespace = reach
	}
	if err := g.checkScope(reach, false); err != nil {
		return nil, err
	}
	if err := g.askRBAC(ctx, "list", &list, client.ObjectKey{Namespace: namespace}); err != nil {
		return nil, err
	}
	err := g.live.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabels{common.EnvironmentLabel: g.environment})
	return slices.DeleteFunc(list.Items, func(o metav1.PartialObjectMetadata) bool { return !within(o.Namespace, reach) }), err
}

func (g *guard) Get(ctx context.Context, key client.ObjectKey, o client.Object, options ...client.GetOption) error {
	if err := g.authorize(ctx, "get", o, key); err != nil {
		return err
	}
	return g.live.Get(ctx, key, o, options...)
}

func (g *guard) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	if err := g.authorize(ctx, "list", list, client.ObjectKey{Namespace: new(client.ListOptions).ApplyOptions(options).Namespace}); err != nil {
		return err
	}
	return g.live.List(ctx, list, options...)
}

func (g *guard) Create(ctx context.Context, o client.Object, options ...client.CreateOption) error {
	if err := g.authorize(ctx, "create", o, client.ObjectKey{Namespace: o.GetNamespace()}); err != nil {
		return err
	}
	return g.live.Create(ctx, o, options...)
}

func (g *guard) Update(ctx context.Context, o client.Object, options ...client.UpdateOption) error {
	if err := g.authorize(ctx, "update", o, client.ObjectKeyFromObject(o)); err != nil {
		return err
	}
	return g.live.Update(ctx, o, options...)
}

// Patch also needs the right to create if it is a server-side apply, which may do that.
func (g *guard) Patch(ctx context.Context, o client.Object, patch client.Patch, options ...client.PatchOption) error {
	verbs := []string{"patch"}
	if patch.Type() == types.ApplyPatchType {
		verbs = append(verbs, "create")
	}
	for _, verb := range verbs {
		if err := g.authorize(ctx, verb, o, client.ObjectKeyFromObject(o)); err != nil {
			return err
		}
	}
	return g.live.Patch(ctx, o, patch, options...)
}

func (g *guard) Delete(ctx context.Context, o client.Object, options ...client.DeleteOption) error {
	if err := g.authorize(ctx, "delete", o, client.ObjectKeyFromObject(o)); err != nil {
		return err
	}
	return g.live.Delete(ctx, o, options...)
}
