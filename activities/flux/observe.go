// Package flux installs Flux on clusters, and asks what it has made of the charts that were published for them.
package flux

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

const parallelClusters = 64

// Activities reads clusters.
type Activities struct {
	Store *store.Store
	// Transport makes every connection, so its dialer decides which addresses a kubeconfig may name.
	Transport *http.Transport
}

// ObserveClusters writes the DeploymentReport of each surveyed Target that has a kubeconfig.
// A cluster that cannot be asked is a problem in its report, not an error.
func (a *Activities) ObserveClusters(ctx context.Context, survey delivery.Survey) error {
	// Any cache will do: a write from a stale report is refused, and the next survey is never far.
	request := object.Request{Seen: object.Marks{"Target": 0}}
	targets, err := store.Compute(ctx, a.Store, request, func(view *store.View) ([]*deliveryv1.Target, error) {
		return surveyed(view.Everywhere(), survey), nil
	})
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(parallelClusters)
	for _, target := range targets {
		if !object.Present(target) || target.Spec.Feedback == nil || target.Spec.Feedback.KubeconfigSecretRef == nil {
			continue
		}
		group.Go(func() error {
			return a.Store.With(ctx, request, func(view *store.View) error { return a.observe(ctx, view.Everywhere(), target) })
		})
	}
	return group.Wait()
}

func surveyed(view *store.View, survey delivery.Survey) []*deliveryv1.Target {
	if len(survey.Targets) == 0 {
		return store.All[deliveryv1.Target](view)
	}
	var targets []*deliveryv1.Target
	for _, ref := range survey.Targets {
		targets = append(targets, store.Get[deliveryv1.Target](view, ref.Namespace, ref.Name))
	}
	return targets
}

// observe reads the report before the cluster, so that of two surveys the slower cannot put back an older answer.
func (a *Activities) observe(ctx context.Context, view *store.View, target *deliveryv1.Target) error {
	report := store.Get[deliveryv1.DeploymentReport](view, target.Namespace, target.Name)
	if report == nil {
		report = &deliveryv1.DeploymentReport{ObjectMeta: object.RefTo("Target", target).Derive(target.Namespace, target.Name)}
	}
	releases, err := a.ask(ctx, view, target)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	next := deliveryv1.DeploymentReportSpec{Releases: releases}
	if err != nil {
		next = deliveryv1.DeploymentReportSpec{Releases: report.Spec.Releases, Problem: object.Shorten(err.Error(), maxProblem)}
	}
	if report.ResourceVersion != "" && equality.Semantic.DeepEqual(report.Spec, next) {
		return nil
	}
	report.Spec = next
	return view.Put(report)
}

func (a *Activities) ask(ctx context.Context, view *store.View, target *deliveryv1.Target) ([]deliveryv1.Observation, error) {
	name := target.Spec.Feedback.KubeconfigSecretRef.Name
	kubeconfig, err := kubeconfigIn(store.Get[corev1.Secret](view, target.Namespace, name))
	var remote *cluster
	if err == nil {
		remote, err = connect(kubeconfig, a.Transport)
	}
	if err != nil {
		return nil, fmt.Errorf("the Secret %s: %w", name, err)
	}
	defer remote.transport.CloseIdleConnections()
	return remote.applications(ctx)
}

func kubeconfigIn(secret *corev1.Secret) ([]byte, error) {
	if secret == nil {
		return nil, errors.New("it does not exist; create it with the key kubeconfig")
	}
	for _, key := range []string{"kubeconfig", "value"} {
		if data := secret.Data[key]; len(data) > 0 {
			return data, nil
		}
	}
	return nil, errors.New("it has neither the key kubeconfig nor value")
}
