package e2e

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// probe calls the orders API without pause, and returns a function that stops and says how often each status came.
func (w *world) probe(token string) func() map[int]int {
	ctx, stop := context.WithCancel(w.Context())
	address, statuses := api.Listeners(w.zone).URL+ordersPath, map[int]int{}
	var probing sync.WaitGroup
	probing.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			if response, err := fixture.Send(ctx, http.MethodGet, address, token, ""); err == nil {
				statuses[response.Status]++
			}
		}
	})
	return func() map[int]int {
		stop()
		probing.Wait()
		return statuses
	}
}

func TestARouteIsNeverOpen(t *testing.T) {
	t.Parallel()
	const lag = 1500 * time.Millisecond
	for _, c := range []struct {
		name        string
		dedicated   bool
		propagation time.Duration
		open        bool
	}{
		{"shared", false, 2 * time.Second, false},
		{"dedicated", true, 2 * time.Second, false},
		{"a Zone that understates the delay shows that the probe can tell", false, 0, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			kong := newPrivateKong(t)
			w := newWorld(t, kong.serving(c.dedicated, c.propagation))
			specification, provider := w.provider(approvalv1.StrategySimple)
			stranger := fixture.Rover(w.web, "stranger", w.zone.Name)
			stranger.Spec.Subscriptions = []roverv1.Subscription{fixture.Subscription("/elsewhere/v1")}
			w.create(specification, stranger)
			w.settles(stranger)

			for _, phase := range []struct {
				name            string
				routes, plugins time.Duration
				act             func()
			}{
				{"creation", 0, lag, func() { w.create(provider); w.ready(provider); w.answers(http.StatusUnauthorized, ordersPath, "") }},
				{"deletion", lag, 0, func() { w.remove(provider); w.gone(provider); w.answers(http.StatusNotFound, ordersPath, "") }},
			} {
				w.delayKong(phase.routes, phase.plugins)
				anonymous, unapproved := w.probe(""), w.probe(w.token(stranger))
				phase.act()
				time.Sleep(lag)
				withoutToken, withToken := anonymous(), unapproved()
				assert.Equal(t, c.open, withoutToken[http.StatusOK] > 0, "%s without a token: %v", phase.name, withoutToken)
				assert.Equal(t, c.open, withToken[http.StatusOK] > 0, "%s with a stranger's token: %v", phase.name, withToken)
				if !c.open {
					assert.Positive(t, withToken[http.StatusForbidden], "%s: the probe never met the route", phase.name)
				}
			}
		})
	}
}

func TestPathsMatchWholeSegments(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, consumer := w.pair(approvalv1.StrategyAuto)
	token := w.token(consumer)
	for path, forwarded := range map[string]string{"": "/orders", "/": "/orders/", "/42?q=1": "/orders/42?q=1"} {
		w.upstreamSees(ordersPath+path, token, func(c *assert.CollectT, seen devstack.Echo) { assert.Equal(c, forwarded, seen.Path) })
	}
	assert.Equal(t, http.StatusNotFound, w.call(ordersPath+"0", token).Status)

	tenth := fixture.Rover(w.web, "tenth", w.zone.Name)
	tenth.Spec.Exposures = []roverv1.Exposure{fixture.Exposure(ordersPath+"0", stack.URL("echo"), approvalv1.StrategyAuto)}
	w.create(fixture.Specification(w.web, ordersPath+"0"), tenth)
	w.ready(tenth)
	w.answers(http.StatusForbidden, ordersPath+"0", token)
}

func TestTheUpstreamLearnsTheCallerButNotTheToken(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, scoped := w.pair(approvalv1.StrategyAuto, "read")
	unscoped := w.consumer("unscoped")
	w.create(unscoped)
	w.ready(unscoped)

	for rover, scopes := range map[*roverv1.Rover]string{scoped: "read", unscoped: ""} {
		token := w.token(rover)
		w.hasScopes(token, scopes)
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, api.Listeners(w.zone).URL+ordersPath, nil)
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+token)
		for _, header := range []string{"X-Scopes", "X_Scopes", "X-Consumer-Username", "X_Consumer_Username", "X-Consumer_Username", "X-Consumer-Groups"} {
			request.Header.Set(header, "forged")
		}
		seen, err := fixture.Decode[devstack.Echo](fixture.Do(request))
		require.NoError(t, err)
		assert.Equal(t, w.name+":main:shop--web--"+rover.Name, seen.Headers["x-consumer-username"])
		assert.NotContains(t, fmt.Sprint(seen), token)
		assert.NotContains(t, fmt.Sprint(seen), "forged")
		assert.Equal(t, http.StatusUnauthorized, w.call(ordersPath+"?jwt="+token, "").Status)
	}
}

func TestOfTwoTeamsClaimingAPathExactlyOneWins(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for round := range 6 {
		path := fmt.Sprintf("/race%d/v1", round)
		rivalPath := []string{path, path + "/nested/v1", "/RACE" + path[len("/race"):]}[round%3]
		claims := []*roverv1.ApiSpecification{fixture.Specification(w.orders, path), fixture.Specification(w.web, rivalPath)}
		var racing sync.WaitGroup
		for _, claim := range claims {
			racing.Go(func() { assert.NoError(t, kube.Create(t.Context(), claim)) })
		}
		racing.Wait()
		w.settles(claims[0])
		w.settles(claims[1])
		winner, loser := claims[0], claims[1]
		if !meta.IsStatusConditionTrue(winner.Status.Conditions, common.Ready) {
			winner, loser = loser, winner
		}
		w.ready(winner)
		w.reports(loser, common.ReasonPreconditionNotMet, "choose another base path")
		w.remove(winner)
		w.ready(loser)
	}

	specification, provider := w.provider(approvalv1.StrategyAuto)
	thief := fixture.Rover(w.web, "thief", w.zone.Name)
	thief.Spec.Exposures = provider.Spec.Exposures
	twin := fixture.Rover(w.orders, "twin", w.zone.Name)
	twin.Spec.Exposures = provider.Spec.Exposures
	w.create(specification, thief, provider)
	w.reports(thief, common.ReasonPreconditionNotMet, "a team may expose only its own")
	w.ready(provider)
	w.create(twin)
	w.reports(twin, common.ReasonPreconditionNotMet, "Rover orders already exposes the API")
	w.remove(provider)
	w.ready(twin)
	w.answers(http.StatusUnauthorized, ordersPath, "")
}

func TestNarrowingRemovesAccess(t *testing.T) {
	t.Parallel()
	w := newWorld(t, func(w *world) { w.zone.Spec.Visibility = adminv1.ZoneWorld })
	specification, provider := w.provider(approvalv1.StrategyAuto)
	provider.Spec.Exposures[0].API.Visibility = roverv1.VisibilityWorld
	consumer := w.consumer("storefront", "write")
	w.create(specification, provider, consumer)
	w.ready(consumer)
	token := w.token(consumer)

	for _, narrowing := range []struct {
		reason        common.Reason
		saying        string
		narrow, widen func()
	}{
		{
			common.ReasonAccessDenied, "visibility is Enterprise",
			func() {
				w.edit(provider, func() { provider.Spec.Exposures[0].API.Visibility = roverv1.VisibilityEnterprise })
			},
			func() {
				w.edit(provider, func() { provider.Spec.Exposures[0].API.Visibility = roverv1.VisibilityZone })
			},
		},
		{
			common.ReasonPreconditionNotMet, "does not declare the scopes write",
			func() {
				w.edit(specification, func() { specification.Spec.Specification = fixture.Document(ordersPath, "read") })
			},
			func() {
				w.edit(specification, func() { specification.Spec.Specification = fixture.Document(ordersPath, "write") })
			},
		},
		{
			common.ReasonPreconditionNotMet, "to expose the API",
			func() { w.edit(w.zone, func() { w.zone.Spec.AllowedUpstreams = nil }) },
			func() { w.edit(w.zone, func() { w.zone.Spec.AllowedUpstreams = []string{"127.0.0.1"} }) },
		},
	} {
		w.answers(http.StatusOK, ordersPath, token)
		narrowing.narrow()
		w.reports(consumer, narrowing.reason, narrowing.saying)
		assert.Empty(t, w.inKong("acls"))
		assert.NotEqual(t, http.StatusOK, w.call(ordersPath, token).Status)
		narrowing.widen()
		w.ready(consumer)
	}
}

func TestATokenOpensOnlyItsOwnEnvironment(t *testing.T) {
	t.Parallel()
	here, there := newWorld(t), newWorld(t)
	_, consumer := here.pair(approvalv1.StrategyAuto)
	there.pair(approvalv1.StrategyAuto)
	here.answers(http.StatusOK, ordersPath, here.token(consumer))
	there.answers(http.StatusForbidden, ordersPath, here.token(consumer))
}
