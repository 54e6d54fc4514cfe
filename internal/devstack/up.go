package devstack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/windlass-dev/windlass/internal/devstack/tools"
)

// The stages of starting at which the API server has Windlass's manifests, and serves all its kinds.
const (
	manifests = "manifests"
	served    = "kinds"
)

// Up starts whatever is not running, and returns once the Environment dev and its Zone local are Ready.
func (s *Stack) Up(ctx context.Context, options Options) error {
	if err := s.prepare(ctx, options); err != nil {
		return err
	}
	if err := errors.Join(s.createClusterSources(), s.createAuditLog()); err != nil {
		return err
	}
	began := time.Now()
	if err := s.startParts(ctx); err != nil {
		return err
	}
	if err := s.seed(ctx); err != nil {
		return err
	}
	s.say("Environment dev and Zone local are Ready after %.1f s", time.Since(began).Seconds())
	return nil
}

// startParts starts each part once those that it needs answer, and installs the manifests on the way.
func (s *Stack) startParts(ctx context.Context) error {
	began, parts := time.Now(), s.parts()
	reached := map[string]chan struct{}{manifests: make(chan struct{}), served: make(chan struct{}), people: make(chan struct{})}
	for _, p := range parts {
		reached[p.name] = make(chan struct{})
	}
	group, starting := errgroup.WithContext(ctx)
	stage := func(name string, after []string, work func() error) {
		group.Go(func() error {
			for _, earlier := range after {
				select {
				case <-reached[earlier]:
				case <-starting.Done():
					return starting.Err()
				}
			}
			if err := work(); err != nil {
				return err
			}
			s.say("  %-20s ready after %.1f s", name, time.Since(began).Seconds())
			close(reached[name])
			return nil
		})
	}
	s.say("Starting the stack in %s", s.Dir)
	stage(manifests, []string{"apiserver"}, func() error { return s.installManifests(starting) })
	stage(served, s.kindServers(), func() error { return s.awaitKinds(starting) })
	stage(people, s.beforePeople(), func() error { return s.createPeople(starting) })
	for _, p := range parts {
		stage(p.name, p.after, func() error { return s.Start(starting, p.name) })
	}
	return group.Wait()
}

// prepare puts in place all that the parts need.
func (s *Stack) prepare(ctx context.Context, options Options) error {
	if !s.exists() {
		if err := s.create(options); err != nil {
			return err
		}
	}
	if options != (Options{}) && options != s.Options {
		return fmt.Errorf("the stack in %s was made with other flags; start over with: windlass dev down --wipe", s.Dir)
	}
	programs := []tools.Program{tools.APIServer, tools.ControllerManager, tools.Kubectl, tools.Temporal, tools.Helm}
	ownKeycloak := s.Options.KeycloakURL == ""
	if ownKeycloak {
		programs = append(programs, tools.Java)
	}
	if s.Options.Postgres {
		programs = append(programs, tools.Postgres, tools.TemporalServer, tools.TemporalSQL)
	}
	cache, err := tools.DefaultCache(s.Progress)
	if err == nil {
		s.Programs, err = cache.Find(ctx, programs, ownKeycloak)
	}
	for _, p := range s.parts() {
		if err == nil {
			err = s.reservePorts(ctx, p.ports)
		}
	}
	if err != nil {
		return err
	}
	return errors.Join(s.save(), s.issueCertificates(ctx), s.linkPrograms(), s.writeExamples(), s.writePortalSecrets())
}

// Down stops every part. With wipe, it then deletes all that the stack has stored.
func (s *Stack) Down(ctx context.Context, wipe bool) error {
	if !s.exists() {
		return nil
	}
	for _, p := range slices.Backward(s.parts()) {
		if err := s.Stop(ctx, p.name, wipe); err != nil {
			return err
		}
	}
	if wipe {
		return os.RemoveAll(s.Dir)
	}
	return nil
}
