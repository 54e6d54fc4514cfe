package main

import (
	"context"
	"fmt"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	teams         = 20
	subscriptions = 3
)

// population is as many providers as consumers, spread over the teams.
type population struct {
	name     string
	pairs    int
	upstream string
}

func teamName(i int) string  { return fmt.Sprint("team", i%teams) }
func namespace(i int) string { return names.Join(environment, fixture.GroupName, teamName(i)) }

func (p population) basePath(i int) string { return fmt.Sprintf("/%s%d/v1", p.name, i%p.pairs) }

func (p population) provider(i int) *roverv1.Rover {
	rover := fixture.Rover(namespace(i), fmt.Sprint(p.name, "-provider", i), zone)
	rover.Spec.Exposures = []roverv1.Exposure{fixture.Exposure(p.basePath(i), p.upstream, approvalv1.StrategyAuto)}
	return rover
}

// consumer subscribes to APIs that are spread over all providers.
func (p population) consumer(i int) *roverv1.Rover {
	rover := fixture.Rover(namespace(i), fmt.Sprint(p.name, "-consumer", i), zone)
	for j := range subscriptions {
		rover.Spec.Subscriptions = append(rover.Spec.Subscriptions, fixture.Subscription(p.basePath(i+1+j*(p.pairs/subscriptions))))
	}
	return rover
}

// rovers returns providers and consumers in turn.
func (p population) rovers() (all []object.Reconciled) {
	for i := range p.pairs {
		all = append(all, p.provider(i), p.consumer(i))
	}
	return all
}

// prepare makes the teams, and registers a population's APIs.
func (b *bench) prepare(ctx context.Context, p population) error {
	organization, specifications := []object.Reconciled{fixture.Group(environment)}, []object.Reconciled{}
	for i := range teams {
		organization = append(organization, fixture.Team(environment, teamName(i), "ann@example.com"))
	}
	for i := range p.pairs {
		specifications = append(specifications, fixture.Specification(namespace(i), p.basePath(i)))
	}
	for _, objects := range [][]object.Reconciled{organization, specifications} {
		if err := b.provisionAll(ctx, objects); err != nil {
			return err
		}
	}
	return b.quiet(ctx)
}
