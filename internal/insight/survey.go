package insight

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// survey is the search for one answer.
type survey struct {
	Inspector
	ctx   context.Context
	notes []string
	// uis holds the address of Temporal's UI by environment.
	uis map[string]string

	// path leads from the object asked about to the one being explained.
	path    []object.Ref
	visited int
}

func (i Inspector) survey(ctx context.Context) *survey {
	return &survey{Inspector: i, ctx: ctx, uis: map[string]string{}}
}

func (s *survey) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

// check notes a failed read, unless its failure is an answer in itself.
func (s *survey) check(kind string, err error) error {
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
		s.note("Objects of the kind %s could not be read: %v", kind, err)
	}
	return err
}

func (s *survey) read(ref object.Ref) (object.Object, error) {
	o, err := scheme.New(ref.Kind)
	if err != nil {
		return nil, err
	}
	if err := s.Kube.Get(s.ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, o); err != nil {
		return nil, s.check(ref.Kind, err)
	}
	return o, nil
}

// get returns nil with every error.
func get[T any, P object.Pointer[T]](s *survey, namespace, name string) (P, error) {
	o, err := s.read(object.Ref{Kind: scheme.Kind(P(new(T))), Namespace: namespace, Name: name})
	typed, _ := o.(P)
	return typed, err
}

// listKind lists in a namespace or, without one, in all.
func (s *survey) listKind(kind, namespace string, labels client.MatchingLabels) ([]object.Object, error) {
	prototype, err := scheme.New(kind)
	if err != nil {
		return nil, err
	}
	empty, err := scheme.Scheme.New(scheme.GroupVersionKind(prototype).GroupVersion().WithKind(kind + "List"))
	if err != nil {
		return nil, err
	}
	if err := s.Kube.List(s.ctx, empty.(client.ObjectList), client.InNamespace(namespace), labels); err != nil {
		return nil, s.check(kind, err)
	}
	var all []object.Object
	err = meta.EachListItem(empty, func(item runtime.Object) error {
		all = append(all, item.(object.Object))
		return nil
	})
	slices.SortFunc(all, func(a, b object.Object) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return all, err
}

// searchKind lists in all namespaces or, for a user who may not, in the one given. It returns what it could see.
func (s *survey) searchKind(kind, namespace string, labels client.MatchingLabels) []object.Object {
	all, err := s.listKind(kind, "", labels)
	if apierrors.IsForbidden(err) {
		all, _ = s.listKind(kind, namespace, labels)
	}
	return all
}

func list[T any, P object.Pointer[T]](s *survey, namespace string, labels client.MatchingLabels) ([]P, error) {
	all, err := s.listKind(scheme.Kind(P(new(T))), namespace, labels)
	return narrow[P](all), err
}

func search[T any, P object.Pointer[T]](s *survey, namespace string, labels client.MatchingLabels) []P {
	return narrow[P](s.searchKind(scheme.Kind(P(new(T))), namespace, labels))
}

func narrow[P object.Object](all []object.Object) []P {
	typed := make([]P, len(all))
	for i, o := range all {
		typed[i] = o.(P)
	}
	return typed
}

func refOf(o object.Object) object.Ref { return object.RefTo(scheme.Kind(o), o) }

// inEnvironment names an object in the namespace of the environment that ref belongs to.
func inEnvironment(ref object.Ref, kind, name string) object.Ref {
	return object.Ref{Kind: kind, Namespace: ref.Environment(), Name: name}
}

// link returns the page of an object's latest run in Temporal's UI, or nothing if the UI's address is not known.
func (s *survey) link(ref object.Ref) string {
	environment := ref.Environment()
	ui, known := s.uis[environment]
	if !known {
		if ui = s.TemporalUI; ui == "" {
			if settings, err := get[adminv1.Environment](s, environment, environment); err == nil {
				ui = settings.Spec.TemporalUI
			}
		}
		s.uis[environment] = ui
	}
	if ui == "" {
		return ""
	}
	if ui = strings.TrimRight(ui, "/"); !strings.Contains(ui, "/namespaces/") {
		ui += "/namespaces/" + url.PathEscape(cmp.Or(s.TemporalNamespace, "default"))
	}
	return ui + "/workflows/" + url.PathEscape(ref.WorkflowID())
}
