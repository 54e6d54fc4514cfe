package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const maxSamples = 21

// sample reports the time from act, on one consumer after another, until that consumer reports a reason.
func (b *bench) sample(ctx context.Context, figure string, reason common.Reason, act func(i int, consumer *roverv1.Rover) error) error {
	var samples []time.Duration
	for i := range maxSamples {
		consumer := b.first.consumer(i)
		if err := b.kube.Get(ctx, client.ObjectKeyFromObject(consumer), consumer); err != nil {
			return err
		}
		took, err := b.timeUntil(ctx, consumer, reason, func() error { return act(i, consumer) })
		if err != nil {
			return err
		}
		samples = append(samples, took)
		time.Sleep(100 * time.Millisecond)
	}
	b.report(figure, spread(samples)...)
	return nil
}

func (b *bench) oneMoreSubscription(ctx context.Context) error {
	return b.sample(ctx, "One more subscription", common.ReasonProvisioned, func(i int, consumer *roverv1.Rover) error {
		consumer.Spec.Subscriptions = append(consumer.Spec.Subscriptions, fixture.Subscription(b.first.basePath(i+2)))
		return b.kube.Update(ctx, consumer)
	})
}

func (b *bench) suspension(ctx context.Context) error {
	return b.sample(ctx, "Suspension", common.ReasonAccessDenied, func(_ int, consumer *roverv1.Rover) error {
		return b.suspend(ctx, consumer)
	})
}

// suspend ends a consumer's first subscription.
func (b *bench) suspend(ctx context.Context, consumer *roverv1.Rover) error {
	approval := consumer.Status.APISubscriptions[0].Approval
	decision := &approvalv1.Decision{Spec: approvalv1.DecisionSpec{Approval: approval.Name, Action: approvalv1.ActionSuspend}}
	decision.Namespace, decision.GenerateName = approval.Namespace, "suspend-"
	return b.kube.Create(ctx, decision)
}

func (b *bench) outage(ctx context.Context) error {
	if err := b.stack.Stop(ctx, "kong", false); err != nil {
		return err
	}
	late := b.first.consumer(b.first.pairs - 1)
	late.Name = "late"
	named, err := b.timeUntil(ctx, late, common.ReasonError, func() error { return b.kube.Create(ctx, late) })
	if err != nil {
		return err
	}
	b.report("Kong down, until the Rover names the cause", seconds(named))
	recovered, err := b.timeUntil(ctx, late, common.ReasonProvisioned, func() error { return b.stack.Start(ctx, "kong") })
	b.report("Kong back, until the Rover is Ready", seconds(recovered))
	return err
}

// drift times two repairs in a row. The second begins just after a sweep, which is the worst case.
func (b *bench) drift(ctx context.Context) error {
	var took time.Duration
	for range 2 {
		damaged, err := b.damage(ctx)
		if err != nil {
			return err
		}
		began := time.Now()
		for _, isBack := range damaged {
			if err := until(ctx, 500*time.Millisecond, isBack); err != nil {
				return err
			}
		}
		took = time.Since(began)
	}
	b.report("Deleted grant, route and client, until back", seconds(took))
	return nil
}

// damage deletes three things by hand, and returns a check for each.
func (b *bench) damage(ctx context.Context) ([]func() (bool, error), error) {
	consumer := b.first.consumer(b.first.pairs - 1)
	grants, grantsErr := b.grants(ctx)
	routes, routesErr := fixture.KongList(ctx, b.stack.KongAdminURL(), "routes", environment, zone)
	clients, clientsErr := fixture.Decode[[]struct{ ID string }](b.stack.KeycloakAdmin(ctx, http.MethodGet,
		"/"+environment+"/clients?clientId="+names.ClientID(consumer.Namespace, consumer.Name), ""))
	if err := errors.Join(grantsErr, routesErr, clientsErr); err != nil {
		return nil, err
	}
	routes = slices.DeleteFunc(routes, func(route fixture.KongEntity) bool { return strings.Contains(route.Name, "events~") })
	kong := func(ctx context.Context, method, path, _ string) (fixture.Response, error) {
		return fixture.Send(ctx, method, b.stack.KongAdminURL()+path, "", "")
	}
	var checks []func() (bool, error)
	for _, victim := range []struct {
		call func(context.Context, string, string, string) (fixture.Response, error)
		path string
	}{{kong, "/acls/" + grants[0].ID}, {kong, "/routes/" + routes[0].ID}, {b.stack.KeycloakAdmin, "/" + environment + "/clients/" + clients[0].ID}} {
		if response, err := victim.call(ctx, http.MethodDelete, victim.path, ""); err != nil || response.Status != http.StatusNoContent {
			return nil, errors.Join(fmt.Errorf("deleting %s: status %d", victim.path, response.Status), err)
		}
		checks = append(checks, func() (bool, error) {
			response, err := victim.call(ctx, http.MethodGet, victim.path, "")
			return response.Status == http.StatusOK, err
		})
	}
	return checks, nil
}
