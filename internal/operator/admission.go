package operator

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// cluster is what admission may consult.
type cluster struct {
	cached, live client.Reader
	// rights is for asking what a user may do, and for asking whether a deletion may pass.
	rights     client.Client
	workerUser string
	serverUser string
}

// home is the sort of namespace that a kind lives in.
type home int

const (
	environmentHome home = iota
	teamHome
	anyHome
)

// review is one request to create or update an object. previous is nil on creation.
type review[P object.Object] struct {
	cluster
	user             string
	identity         authenticationv1.UserInfo
	object, previous P
}

// checks admit one kind. Either function may be nil.
type checks[P object.Object] struct {
	home home
	// protected gives a kind without conditions the finalizer too.
	protected bool
	// leavesNothing spares a kind with conditions the finalizer.
	leavesNothing bool
	stamp         func(context.Context, review[P]) (object.Findings, error)
	validate      func(context.Context, review[P]) (object.Findings, error)
}

// gate is checks without the type parameter.
type gate struct {
	kind             string
	mutate, validate func(context.Context, cluster, admission.Request) admission.Response
}

func serveAdmission(server webhook.Server, domains map[string]domain, c cluster) {
	server.Register("/restore/mutate", &admission.Webhook{Handler: admission.HandlerFunc(c.admitRestoring)})
	server.Register("/protection/validate", &admission.Webhook{Handler: admission.HandlerFunc(c.protect)})
	for name, d := range domains {
		serve := func(verb string, pick func(gate) func(context.Context, cluster, admission.Request) admission.Response) {
			server.Register("/"+name+"/"+verb, &admission.Webhook{Handler: admission.HandlerFunc(func(ctx context.Context, request admission.Request) admission.Response {
				if i := slices.IndexFunc(d.gates, func(g gate) bool { return g.kind == request.Kind.Kind }); i >= 0 {
					return pick(d.gates[i])(ctx, c, request)
				}
				return admission.Errored(http.StatusBadRequest, fmt.Errorf("the domain %s has no kind %s", name, request.Kind.Kind))
			})})
		}
		serve("mutate", func(g gate) func(context.Context, cluster, admission.Request) admission.Response { return g.mutate })
		serve("validate", func(g gate) func(context.Context, cluster, admission.Request) admission.Response { return g.validate })
	}
}

func admitting[T any, P object.Pointer[T]](k checks[P]) gate {
	return gate{
		kind: scheme.Kind(P(new(T))),
		mutate: func(ctx context.Context, c cluster, request admission.Request) admission.Response {
			r, err := decode[T, P](c, request)
			if err != nil {
				return unreadable[T](request, err)
			}
			return mutate(ctx, k, r)
		},
		validate: func(ctx context.Context, c cluster, request admission.Request) admission.Response {
			r, err := decode[T, P](c, request)
			if err != nil {
				return admission.Errored(http.StatusBadRequest, err)
			}
			// What was admitted once can still be labelled, annotated and let go.
			if k.validate == nil || r.previous != nil && r.previous.GetGeneration() == r.object.GetGeneration() {
				return admission.Allowed("")
			}
			findings, err := k.validate(ctx, r)
			return respond(r.object, findings, err, admission.Allowed(""))
		},
	}
}

// unreadable answers for an object that could not be decoded, and so not stamped. The schema says better what is wrong,
// and the validating webhook refuses the rest. But neither sees the status, which the API server drops before them.
func unreadable[T any](request admission.Request, cause error) admission.Response {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(request.Object.Raw, &fields); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	delete(fields, "status")
	if rest, err := json.Marshal(fields); err == nil && json.Unmarshal(rest, new(T)) != nil {
		return admission.Allowed("")
	}
	return admission.Errored(http.StatusBadRequest, fmt.Errorf("the status cannot be read; leave it out: %w", cause))
}

func decode[T any, P object.Pointer[T]](c cluster, request admission.Request) (review[P], error) {
	r := review[P]{cluster: c, user: request.UserInfo.Username, identity: request.UserInfo, object: new(T)}
	if request.Operation == admissionv1.Update {
		r.previous = new(T)
		if err := json.Unmarshal(request.OldObject.Raw, r.previous); err != nil {
			return r, err
		}
	}
	err := json.Unmarshal(request.Object.Raw, r.object)
	r.object.SetNamespace(request.Namespace)
	return r, err
}

// mutate patches only what it changed, so that fields the Go types would add or drop stay as they were sent.
func mutate[P object.Object](ctx context.Context, k checks[P], r review[P]) admission.Response {
	original := r.object.DeepCopyObject()
	findings, err := place(ctx, r.cluster, r.object, k.home)
	if err == nil && r.creates() {
		err = stampRestored(ctx, r.cluster, r.object)
	}
	_, hasConditions := object.Object(r.object).(object.Reconciled)
	if (hasConditions && !k.leavesNothing || k.protected) && !object.Deleting(r.object) && !slices.Contains(r.object.GetFinalizers(), common.Finalizer) {
		r.object.SetFinalizers(append(r.object.GetFinalizers(), common.Finalizer))
	}
	if err == nil && len(findings.Errors) == 0 && k.stamp != nil {
		findings, err = k.stamp(ctx, r)
	}
	if err != nil || equality.Semantic.DeepEqual(original, r.object) {
		return respond(r.object, findings, err, admission.Allowed(""))
	}
	before, err := json.Marshal(original)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	after, err := json.Marshal(r.object)
	return respond(r.object, findings, err, admission.PatchResponseFromRaw(before, after))
}

// place derives the environment label from the namespace, and refuses an object that cannot live there.
func place(ctx context.Context, c cluster, o object.Object, wanted home) (f object.Findings, _ error) {
	namespace, namespacePath := o.GetNamespace(), field.NewPath("metadata", "namespace")
	switch {
	case wanted == environmentHome && strings.Contains(namespace, names.Separator):
		f.Refuse(namespacePath, "%s is not an environment's own namespace; apply this with -n %s", namespace, names.Environment(namespace))
	case wanted == teamHome:
		isTeams, err := madeForTeam(ctx, c, namespace)
		if err != nil {
			return f, err
		}
		if !isTeams {
			f.Refuse(namespacePath, "%s is not a team's namespace; apply this in <environment>--<group>--<team>, as listed by: kubectl get teams -n <environment>", namespace)
		}
	}
	environment := names.Environment(namespace)
	if given, set := o.GetLabels()[common.EnvironmentLabel]; set && given != environment {
		f.Refuse(field.NewPath("metadata", "labels").Key(common.EnvironmentLabel), "the namespace %s is in environment %s, not %s; remove the label", namespace, environment, given)
	}
	setLabel(o, common.EnvironmentLabel, environment)
	return f, nil
}

func madeForTeam(ctx context.Context, c cluster, name string) (bool, error) {
	team := object.Ref{Kind: "Team", Namespace: names.Environment(name), Name: names.Team(name)}
	namespace := &metav1.PartialObjectMetadata{}
	namespace.SetGroupVersionKind(scheme.GroupVersionKind(&corev1.Namespace{}))
	if c.cached.Get(ctx, client.ObjectKey{Name: name}, namespace) == nil && team.Owns(namespace) {
		return true, nil
	}
	err := c.live.Get(ctx, client.ObjectKey{Name: name}, namespace)
	return err == nil && team.Owns(namespace), client.IgnoreNotFound(err)
}

func setLabel(o object.Object, key, value string) {
	labels := o.GetLabels()
	if labels == nil {
		labels = map[string]string{}
	}
	labels[key] = value
	o.SetLabels(labels)
}

func respond(o object.Object, findings object.Findings, err error, allowed admission.Response) admission.Response {
	const maxErrors = 20
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	if len(findings.Errors) == 0 {
		return allowed.WithWarnings(findings.Warnings...)
	}
	refusal := apierrors.NewInvalid(scheme.GroupVersionKind(o).GroupKind(), o.GetName(), findings.Errors[:min(len(findings.Errors), maxErrors)])
	return admission.Response{AdmissionResponse: admissionv1.AdmissionResponse{Result: new(refusal.Status())}}
}

// pointers turns a list's items into what the rules take.
func pointers[T any](items []T) []*T {
	result := make([]*T, len(items))
	for i := range items {
		result[i] = &items[i]
	}
	return result
}
