package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	publishingTeam, subscribingTeam = "publishing", "subscribing"
	eventRounds, eventCount         = 3, 20000
	steadyPerSecond                 = 1000
	// settling lets the pass that a resumption started come to its end.
	settling = 500 * time.Millisecond
)

// eventBench compares Windlass, from a publisher's request to a subscriber's callback, with JetStream alone.
// Publishers call the event service directly, because the stand-in says nothing about Kong's speed.
type eventBench struct {
	*bench
	bare, windlass *course
	// called is the Rover at the end of Windlass's course.
	called *roverv1.Rover
}

func (b *bench) events(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	e := &eventBench{bench: b}
	for _, stage := range []func(context.Context) error{e.layCourses, e.throughput, e.besideADeadSubscriber, e.suspensions} {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (e *eventBench) layCourses(ctx context.Context) (err error) {
	home := names.Join(environment, fixture.GroupName, publishingTeam)
	publisher := fixture.Rover(home, "publisher", zone)
	publisher.Spec.Exposures = []roverv1.Exposure{fixture.EventExposure(eventType, approvalv1.StrategyAuto)}
	if err := e.provision(ctx,
		fixture.Group(environment), fixture.Team(environment, publishingTeam, "ann@example.com"), fixture.Team(environment, subscribingTeam, "cleo@example.com"),
		fixture.EventSpecification(home, eventType, eventSchema), publisher,
	); err != nil {
		return err
	}
	tokens, err := e.signIn(ctx, publisher)
	if err != nil {
		return err
	}
	e.windlass = &course{connect: publishOverHTTP(strings.TrimPrefix(e.stack.URL("events"), "http://"), tokens)}
	callback, err := e.windlass.serveCallbacks(ctx)
	if err != nil {
		return err
	}
	if e.called, err = e.subscribe(ctx, "called", callback); err != nil {
		return err
	}
	e.bare, err = bareCourse(ctx, e.stack.NATSURL())
	return err
}

// provision makes each object, unless an earlier suite has, and waits until it is Ready.
func (e *eventBench) provision(ctx context.Context, objects ...object.Reconciled) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for _, o := range objects {
		if err := client.IgnoreAlreadyExists(e.kube.Create(ctx, o)); err != nil {
			return err
		}
		var waiting error
		if err := until(ctx, 50*time.Millisecond, func() (bool, error) {
			waiting = devstack.CheckReady(ctx, e.kube, o)
			return waiting == nil, nil
		}); err != nil {
			return errors.Join(err, waiting)
		}
	}
	return nil
}

func (e *eventBench) subscribe(ctx context.Context, name, callback string) (*roverv1.Rover, error) {
	rover := fixture.Rover(names.Join(environment, fixture.GroupName, subscribingTeam), name, zone)
	rover.Spec.Subscriptions = []roverv1.Subscription{fixture.EventSubscription(eventType, callback)}
	return rover, e.provision(ctx, rover)
}

func (e *eventBench) signIn(ctx context.Context, rover *roverv1.Rover) (oauth2.TokenSource, error) {
	var secret corev1.Secret
	if err := e.kube.Get(ctx, client.ObjectKey{Namespace: rover.Namespace, Name: names.Credentials(rover.Name)}, &secret); err != nil {
		return nil, err
	}
	login := clientcredentials.Config{
		ClientID: string(secret.Data[api.ClientIDKey]), ClientSecret: string(secret.Data[api.ClientSecretKey]), TokenURL: string(secret.Data[api.TokenURLKey]),
	}
	// A publisher keeps its token for a whole round.
	tokens := oauth2.ReuseTokenSourceWithExpiry(nil, login.TokenSource(ctx), roundLimit)
	_, err := tokens.Token()
	return tokens, err
}

func (e *eventBench) throughput(ctx context.Context) error {
	for _, shape := range []struct {
		figure                  string
		count, batch, perSecond int
	}{
		{"Events, one a request", eventCount, 1, 0},
		{"Events, 16 a request", eventCount, 16, 0},
		{"Events, steadily", 2 * steadyPerSecond, 1, steadyPerSecond},
	} {
		if err := e.compare(ctx, shape.figure, shape.count, shape.batch, shape.perSecond); err != nil {
			return err
		}
	}
	return nil
}

// compare lets the courses take turns, so that a change in the machine's speed meets both.
func (e *eventBench) compare(ctx context.Context, figure string, count, batch, perSecond int) error {
	var rounds [2][]figures
	for range eventRounds {
		for i, c := range []*course{e.bare, e.windlass} {
			measured, err := c.run(ctx, count, batch, perSecond)
			if err != nil {
				return fmt.Errorf("%s: %w", figure, err)
			}
			rounds[i] = append(rounds[i], measured)
		}
	}
	middle := func(of []figures) figures {
		slices.SortFunc(of, func(a, b figures) int { return cmp.Compare(a.perSecond, b.perSecond) })
		return of[len(of)/2]
	}
	bare, windlass := middle(rounds[0]), middle(rounds[1])
	e.report(figure, windlass.quantities()...)
	e.report("  bare JetStream", bare.quantities()...)
	if perSecond == 0 {
		e.report("  share of bare JetStream", number(windlass.perSecond/bare.perSecond, ""))
	}
	return nil
}

func (e *eventBench) besideADeadSubscriber(ctx context.Context) error {
	// Nobody accepts the connections, so each call lasts until its timeout.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	dead, err := e.subscribe(ctx, "dead", "http://"+listener.Addr().String())
	if err != nil {
		return err
	}
	if err := e.compare(ctx, "Events, one a request, with a dead subscriber", eventCount, 1, 0); err != nil {
		return err
	}
	return e.kube.Delete(ctx, dead)
}

// suspensions times, while events flow, from a Decision until the last callback, and until an open stream has ended.
func (e *eventBench) suspensions(ctx context.Context) error {
	const rounds = 5
	streaming, err := e.subscribe(ctx, "streaming", "")
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, roundLimit)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	measured := make(chan struct{})
	group.Go(func() error { return e.windlass.trickle(ctx, measured) })
	group.Go(func() error {
		defer close(measured)
		for _, subject := range []struct {
			figure string
			rover  *roverv1.Rover
			stop   func(context.Context, *roverv1.Rover) (time.Duration, error)
		}{{"Suspension, until the last callback", e.called, e.stopCallbacks}, {"Suspension, until an open stream ends", streaming, e.stopStream}} {
			var samples []time.Duration
			for range rounds {
				took, err := subject.stop(ctx, subject.rover)
				if err == nil {
					err = e.decide(ctx, subject.rover, approvalv1.ActionResume)
				}
				if err != nil {
					return fmt.Errorf("%s: %w", subject.figure, err)
				}
				samples = append(samples, took)
			}
			e.report(subject.figure, spread(samples)...)
		}
		return nil
	})
	return group.Wait()
}

func (e *eventBench) decide(ctx context.Context, rover *roverv1.Rover, action approvalv1.Action) error {
	approval := rover.Status.EventSubscriptions[0].Approval
	decision := &approvalv1.Decision{Spec: approvalv1.DecisionSpec{Approval: approval.Name, Action: action}}
	decision.Namespace, decision.GenerateName = approval.Namespace, "bench-"
	return e.kube.Create(ctx, decision)
}

func (e *eventBench) stopCallbacks(ctx context.Context, rover *roverv1.Rover) (time.Duration, error) {
	const silence = 2 * time.Second
	latest := func() time.Time { return time.Unix(0, e.windlass.latest.Load()) }
	resumed := time.Now()
	if err := until(ctx, trickleInterval, func() (bool, error) { return latest().After(resumed), nil }); err != nil {
		return 0, err
	}
	time.Sleep(settling)
	began := time.Now()
	if err := e.decide(ctx, rover, approvalv1.ActionSuspend); err != nil {
		return 0, err
	}
	err := until(ctx, 100*time.Millisecond, func() (bool, error) { return time.Since(latest()) > silence, nil })
	return latest().Sub(began), err
}

func (e *eventBench) stopStream(ctx context.Context, rover *roverv1.Rover) (time.Duration, error) {
	tokens, err := e.signIn(ctx, rover)
	if err != nil {
		return 0, err
	}
	reader := eventapi.Client{URL: e.stack.GatewayURL(), HTTP: oauth2.NewClient(ctx, tokens)}
	var began time.Time
	err = until(ctx, 50*time.Millisecond, func() (bool, error) {
		opened := time.Now()
		err := reader.Stream(ctx, eventType, rover.Status.EventSubscriptions[0].SubscriptionID, new(string), func(string) error {
			if !began.IsZero() || time.Since(opened) < settling {
				return nil
			}
			began = time.Now()
			return e.decide(ctx, rover, approvalv1.ActionSuspend)
		})
		if problem, refused := errors.AsType[*eventapi.Problem](err); refused && problem.Status == http.StatusForbidden {
			return false, nil // The last round's suspension still holds.
		}
		if errors.Is(err, eventapi.ErrStreamEnded) {
			return !began.IsZero(), nil
		}
		return false, err
	})
	return time.Since(began), err
}
