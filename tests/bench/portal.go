package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	listed = 1000
	viewer = "cleo@example.com"
	// rightsForgotten is longer than the portal remembers what RBAC has said.
	rightsForgotten = 11 * time.Second
)

// portal times the two longest lists, for a person who is in every team that they are spread over.
// It stops the worker and the operator, and writes the statuses itself, so it must come last.
func (b *bench) portal(ctx context.Context) error {
	if err := client.IgnoreAlreadyExists(b.kube.Create(ctx, fixture.Group(environment))); err != nil {
		return err
	}
	var homes []string
	for i := range teams {
		team := fixture.Team(environment, fmt.Sprint("listed", i), viewer)
		if err := b.kube.Create(ctx, team); err != nil {
			return err
		}
		if err := until(ctx, 20*time.Millisecond, func() (bool, error) { return devstack.CheckReady(ctx, b.kube, team) == nil, nil }); err != nil {
			return err
		}
		homes = append(homes, names.Join(environment, team.Name))
	}
	if err := b.stack.Stop(ctx, "worker", false); err != nil {
		return err
	}
	if err := b.fillLists(ctx, homes); err != nil {
		return err
	}
	// It would go on starting workflows that no worker takes.
	if err := b.stack.Stop(ctx, "operator", false); err != nil {
		return err
	}
	browser, err := b.stack.SignIn(ctx, viewer)
	if err != nil {
		return err
	}
	if err := b.timePage(ctx, browser, "applications", "Rover"); err != nil {
		return err
	}
	return b.timePage(ctx, browser, "fleet", "Target")
}

func (b *bench) fillLists(ctx context.Context, homes []string) error {
	var group errgroup.Group
	group.SetLimit(senders)
	store := func(o object.Reconciled, describe func()) {
		group.Go(func() error {
			if err := b.kube.Create(ctx, o); err != nil {
				return err
			}
			describe()
			object.Provisioned("everything is in place").Apply(o)
			return b.kube.Status().Update(ctx, o)
		})
	}
	for i := range listed {
		name, home := fmt.Sprint("listed", i), homes[i%len(homes)]
		rover, target := fixture.Rover(home, name, zone), fixture.PullTarget(home, name)
		rover.Spec.Exposures = []roverv1.Exposure{fixture.Exposure("/"+name+"/v1", b.stack.URL("echo"), approvalv1.StrategyAuto)}
		for j := range subscriptions {
			rover.Spec.Subscriptions = append(rover.Spec.Subscriptions, fixture.Subscription(fmt.Sprintf("/listed%d/v1", (i+j+1)%listed)))
		}
		store(rover, func() {})
		store(target, func() {
			for j := range fleetReleases {
				target.Status.Releases = append(target.Status.Releases, deliveryv1.TargetRelease{
					UniqueName: fmt.Sprint("app", j), Revision: fmt.Sprint("revision", j, i%2), Version: fmt.Sprintf("1.%d.%d", j, i%2), Health: deliveryv1.Healthy,
				})
			}
		})
	}
	return group.Wait()
}

func (b *bench) timePage(ctx context.Context, browser *http.Client, page, kind string) error {
	const rounds, coldRounds = 20, 3
	var first time.Duration
	var warm, cold []time.Duration
	for round := range 1 + rounds + coldRounds {
		if round > rounds {
			time.Sleep(rightsForgotten)
		}
		began := time.Now()
		html, err := fixture.Fetch(ctx, browser, b.stack.PortalURL()+page)
		took := time.Since(began)
		if err != nil {
			return err
		}
		if rows := strings.Count(html, `href="/portal/`+kind+`/`); rows != listed {
			return fmt.Errorf("the page %s lists %d of %d %ss", page, rows, listed, kind)
		}
		switch {
		case round == 0:
			first = took
		case round <= rounds:
			warm = append(warm, took)
		default:
			cold = append(cold, took)
		}
	}
	b.report(fmt.Sprintf("A portal page of %d %ss", listed, kind),
		append(spread(warm), seconds(median(cold)).as("asking RBAC anew"), seconds(first).as("the server's first"))...)
	return nil
}
