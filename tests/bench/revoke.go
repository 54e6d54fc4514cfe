package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	leakyPath  = "/leaky/v1"
	leakyTeam  = "leaky"
	leakyGroup = "leaks"
)

// revoke times "windlass revoke" with Temporal stopped, from the start of the program until the gateway
// refuses a token that it took just before.
func (b *bench) revoke(ctx context.Context) (err error) {
	consumers, err := b.leakyRovers(ctx)
	if err != nil {
		return err
	}
	if err := b.stack.Stop(ctx, "temporal", true); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.stack.Start(ctx, "temporal")) }()
	var refused, confirmed []time.Duration
	for _, consumer := range consumers {
		untilRefused, untilConfirmed, err := b.timeRevocation(ctx, consumer)
		if err != nil {
			return err
		}
		refused, confirmed = append(refused, untilRefused), append(confirmed, untilConfirmed)
	}
	b.report("Revoked without Temporal, token refused", spread(refused)...)
	b.report("Revoked without Temporal, all confirmed", spread(confirmed)...)
	return nil
}

func (b *bench) leakyRovers(ctx context.Context) (consumers []*roverv1.Rover, _ error) {
	group, team := fixture.Group(environment), fixture.Team(environment, leakyTeam, "ann@example.com")
	group.Name, team.Spec.Group, team.Name = leakyGroup, leakyGroup, names.Join(leakyGroup, leakyTeam)
	home := names.Join(environment, team.Name)
	provider := fixture.Rover(home, "provider", zone)
	provider.Spec.Exposures = []roverv1.Exposure{fixture.Exposure(leakyPath, b.stack.URL("echo"), approvalv1.StrategyAuto)}
	objects := []object.Reconciled{group, team, fixture.Specification(home, leakyPath), provider}
	for i := range maxSamples {
		consumer := fixture.Rover(home, fmt.Sprint("consumer", i), zone)
		consumer.Spec.Subscriptions = []roverv1.Subscription{fixture.Subscription(leakyPath)}
		consumers, objects = append(consumers, consumer), append(objects, consumer)
	}
	for _, o := range objects {
		if err := b.kube.Create(ctx, o); err != nil {
			return nil, err
		}
		if err := until(ctx, 20*time.Millisecond, func() (bool, error) { return devstack.CheckReady(ctx, b.kube, o) == nil, nil }); err != nil {
			return nil, err
		}
	}
	return consumers, nil
}

func (b *bench) timeRevocation(ctx context.Context, consumer *roverv1.Rover) (refused, confirmed time.Duration, _ error) {
	var secret corev1.Secret
	if err := b.kube.Get(ctx, client.ObjectKey{Namespace: consumer.Namespace, Name: names.Credentials(consumer.Name)}, &secret); err != nil {
		return 0, 0, err
	}
	token, err := fixture.Token(ctx, string(secret.Data[api.TokenURLKey]), url.Values{
		"grant_type": {"client_credentials"}, "client_id": {string(secret.Data[api.ClientIDKey])}, "client_secret": {string(secret.Data[api.ClientSecretKey])},
	})
	if err != nil {
		return 0, 0, err
	}
	answers := func(status int) error {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		return until(ctx, 5*time.Millisecond, func() (bool, error) {
			response, err := fixture.Send(ctx, http.MethodGet, string(secret.Data[api.GatewayURLKey])+leakyPath, token, "")
			return response.Status == status, err
		})
	}
	if err := answers(http.StatusOK); err != nil {
		return 0, 0, err
	}
	began, command := time.Now(), b.stack.Command(ctx, "windlass", "revoke", consumer.Name, "-n", consumer.Namespace)
	if err := command.Start(); err != nil {
		return 0, 0, err
	}
	err = answers(http.StatusUnauthorized)
	refused = time.Since(began)
	err = errors.Join(err, command.Wait())
	return refused, time.Since(began), err
}
