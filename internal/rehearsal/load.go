package rehearsal

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// Scope is the part of a cluster that is rehearsed.
type Scope struct {
	// Environments are those whose Zones, Teams and Rovers take part. None means all.
	Environments []string
	// Delivery adds all of delivery, which keeps to no environment.
	Delivery bool
	// Secrets is true if the reader may be asked for Secrets.
	Secrets bool
}

func (s Scope) includes(o object.Object) bool {
	return len(s.Environments) == 0 || slices.Contains(s.Environments, names.Environment(o.GetNamespace())) || isDelivery(scheme.GroupVersionKind(o))
}

func isDelivery(kind schema.GroupVersionKind) bool {
	return kind.Group == deliveryv1.GroupVersion.Group
}

func itemKind(list client.ObjectList) string { return strings.TrimSuffix(scheme.Kind(list), "List") }

// selector says which objects of a kind are needed, if any.
func (s Scope) selector(kind schema.GroupVersionKind) (_ labels.Selector, needed bool, _ error) {
	switch isSecret := kind == corev1.SchemeGroupVersion.WithKind("Secret"); {
	case !planv1.Rehearsed(kind.GroupKind()), isSecret && !s.Secrets, isDelivery(kind) && !s.Delivery:
		return nil, false, nil
	case isSecret && len(s.Environments) == 0:
		selector, err := labels.Parse(common.EnvironmentLabel)
		return selector, true, err
	case len(s.Environments) == 0, kind.Kind == "Namespace", kind.Group == adminv1.GroupVersion.Group,
		isDelivery(kind), s.Delivery && kind.Group == approvalv1.GroupVersion.Group:
		return labels.Everything(), true, nil
	}
	within, err := labels.NewRequirement(common.EnvironmentLabel, selection.In, s.Environments)
	if err != nil {
		return nil, false, err
	}
	return labels.NewSelector().Add(*within), true, nil
}

// read lists all that a scope needs.
func (s Scope) read(ctx context.Context, cluster client.Reader) ([]object.Object, error) {
	const parallelLists = 8
	var (
		mu  sync.Mutex
		all []object.Object
	)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelLists)
	for listKind := range scheme.Scheme.AllKnownTypes() {
		kind, isList := strings.CutSuffix(listKind.Kind, "List")
		if !isList {
			continue
		}
		group.Go(func() error {
			selector, needed, err := s.selector(listKind.GroupVersion().WithKind(kind))
			if !needed || err != nil {
				return err
			}
			list, err := scheme.Scheme.New(listKind)
			if err == nil {
				err = cluster.List(ctx, list.(client.ObjectList), client.MatchingLabelsSelector{Selector: selector})
			}
			// Before an upgrade, the cluster lacks the kinds that are new.
			if err != nil && !meta.IsNoMatchError(err) && !apierrors.IsNotFound(err) {
				return fmt.Errorf("listing %s objects: %w", kind, err)
			}
			mu.Lock()
			defer mu.Unlock()
			return meta.EachListItem(list, func(item runtime.Object) error {
				o := item.(object.Object)
				o.SetManagedFields(nil)
				all = append(all, o)
				return nil
			})
		})
	}
	err := group.Wait()
	return all, err
}
