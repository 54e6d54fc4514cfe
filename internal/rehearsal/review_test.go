package rehearsal

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func TestNoDeletionIsRehearsedPastTheDeadline(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r, namespace := of(nil, Scope{}), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "prod"}}
	err := Reviewer{}.rehearse(ctx, r, standIns{r.memory, refSet{}}, namespace, true, &planv1.Plan{})
	require.ErrorIs(t, err, context.Canceled)
}

func TestAReviewIsRefusedForWhatNoDryRunWouldGive(t *testing.T) {
	b := newBench(t)
	b.home = "dev--shop--web"
	refusal := func(spec planv1.PlanReviewSpec, more string) error {
		_, err := b.reviewer().Review(t.Context(), b.spec(spec, []string{rover("web", "front", "east", more)}))
		return err
	}
	assert.ErrorContains(t, refusal(planv1.PlanReviewSpec{Secrets: []planv1.SecretKeys{{Namespace: "dev", Name: "admin"}}}, ""), "you may not get Secret/dev/admin")
	assert.NoError(t, refusal(planv1.PlanReviewSpec{Secrets: []planv1.SecretKeys{{Namespace: b.home, Name: "own"}}}, ""))
	assert.ErrorContains(t, refusal(applying, "subscriptions: ["+strings.Repeat("{api: {basePath: /a/v1}}, ", 1001)+"]"), "spec.subscriptions has 1001 items; the limit is")
	assert.ErrorContains(t, refusal(applying, subscribing(strings.Repeat("a", 200))), "spec.subscriptions[0].api.basePath has 204 characters; the limit is 200")
}

func TestAFailureNamesOnlyWhatTheAskerMayRead(t *testing.T) {
	b := newBench(t)
	b.home = "dev--shop--web"
	reviewer := b.reviewer()
	failureOf := func(namespace string) error {
		reviewer.Protect = func(context.Context, client.Reader, object.Object, object.Object) (string, error) {
			return "", &passError{object.Ref{Kind: "Rover", Namespace: namespace, Name: "one"}, errors.New("the cause")}
		}
		_, err := reviewer.Review(t.Context(), b.spec(applying, []string{specification("web", "web")}))
		return err
	}
	assert.EqualError(t, failureOf(b.home), "planning Rover/dev--shop--web/one: the cause")
	assert.ErrorIs(t, failureOf("dev--shop--orders"), errElsewhere)
}

func TestAReleaseThatChangesHandsShowsEachTeamItsOwnVersion(t *testing.T) {
	boundBy := func(namespace, version string) picture {
		p := picture{facts: map[string]fact{}}
		p.note(planv1.Effect{Type: planv1.Release, Name: "shop", To: version}, nil,
			object.Ref{Kind: "Target", Namespace: "fleet", Name: "edge"}, object.Ref{Kind: "ReleaseBinding", Namespace: namespace, Name: "shop"})
		return p
	}
	for home, wanted := range map[string]string{"old": "remove 1.0.0>", "new": "add >2.0.0", "fleet": "change 1.0.0>2.0.0"} {
		var plan planv1.Plan
		b := &bench{T: t, cluster: of(nil, Scope{}), home: home}
		require.NoError(t, b.reviewer().compare(t.Context(), boundBy("old", "1.0.0"), boundBy("new", "2.0.0"), "", &plan))
		require.Len(t, plan.Effects, 1, home)
		assert.Equal(t, wanted, string(plan.Effects[0].Action)+" "+plan.Effects[0].From+">"+plan.Effects[0].To)
	}
}
