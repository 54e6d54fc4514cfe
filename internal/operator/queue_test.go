package operator

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// changeBy is the wake-up of a named object, for a cause in a team's namespace.
func changeBy(team, name string, l lane) wakeup {
	return wakeup{ref: object.Ref{Name: name}, spot: spot{l, team}, change: &object.Change{Cause: team}}
}

func takeNames(q *queue, count int) (names []string) {
	for range count {
		next, _ := q.take(background)
		names = append(names, next.ref.Name)
	}
	return names
}

func TestRevocationsGoFirstAndTeamsTakeTurns(t *testing.T) {
	q := newQueue(10)
	for _, name := range []string{"a1", "a2", "a3", "a4", "a1"} {
		q.add(changeBy("a", name, normal))
	}
	q.add(wakeup{ref: object.Ref{Name: "c1"}, spot: spot{background, "c"}})
	q.add(changeBy("b", "b1", normal))
	q.add(changeBy("a", "a3", urgent))
	q.add(wakeup{ref: object.Ref{Name: "a3"}, spot: spot{background, "a"}})

	var order []string
	for len(q.waiting) > 0 {
		next, _ := q.take(background)
		order = append(order, next.ref.Name)
		assert.Equal(t, next.ref.Name != "c1", next.change != nil, "a nudge must not swallow a signal")
		q.release(next)
	}
	assert.Equal(t, []string{"a3", "a1", "b1", "a2", "a4", "c1"}, order)

	q.close()
	_, open := q.take(background)
	assert.False(t, open)
}

func TestAnObjectThatKeepsChangingHoldsOneTaker(t *testing.T) {
	q := newQueue(10)
	q.add(changeBy("a", "hot", urgent))
	hot, _ := q.take(background)
	for range 1000 {
		q.add(changeBy("a", "hot", urgent))
	}
	q.add(changeBy("b", "b1", normal))
	assert.Equal(t, []string{"b1"}, takeNames(q, 1))

	_, found := q.sequel(hot.ref)
	assert.True(t, found)
	_, found = q.sequel(hot.ref)
	assert.False(t, found, "the edits make one signal")

	q.add(changeBy("a", "hot", urgent))
	q.add(changeBy("b", "b2", normal))
	q.release(hot)
	assert.Equal(t, []string{"hot", "b2"}, takeNames(q, 2), "the last edit is not lost")
	assert.Empty(t, q.waiting)
}

func TestATeamWithItsShareGivesWay(t *testing.T) {
	q := newQueue(2)
	for i := range 1000 {
		q.add(changeBy("provider", fmt.Sprint("subscriber", i), urgent))
	}
	q.add(changeBy("idle", "resynced", background))
	require.Equal(t, []string{"subscriber0", "subscriber1", "subscriber2"}, takeNames(q, 3), "nobody else needs the takers")

	q.add(changeBy("b", "new", normal))
	q.add(changeBy("c", "subscriber999", early))
	assert.Equal(t, []string{"subscriber999", "new", "subscriber3"}, takeNames(q, 3))

	q.add(changeBy("b", "newer", normal))
	for _, name := range []string{"subscriber0", "subscriber1", "subscriber2"} {
		q.release(changeBy("provider", name, urgent))
	}
	assert.Equal(t, []string{"subscriber4", "newer"}, takeNames(q, 2))
}

func TestARevocationPassesTheSubscribersThatItsTeamHasWoken(t *testing.T) {
	exposure := &apiv1.ApiExposure{Spec: apiv1.ApiExposureSpec{Routed: true}}
	events := &eventv1.EventExposure{Spec: eventv1.EventExposureSpec{Active: true}}
	claim := &apiv1.Api{Spec: apiv1.ApiSpec{Active: true}}
	exposing := &roverv1.Rover{Spec: roverv1.RoverSpec{Exposures: []roverv1.Exposure{{API: &roverv1.APIExposure{}}}}}

	for edit, triggers := range map[string][]trigger{
		"an API's exposure":   exposureTriggers(exposure, exposure),
		"an event's exposure": eventExposureTriggers(events, events),
		"a specification":     claimTriggers(claim, claim),
	} {
		q := newQueue(10)
		q.add(changeBy("other", "new", early))
		for i := range 1000 {
			q.add(changeBy("provider", fmt.Sprint("subscriber", i), triggers[0].lane))
		}
		q.add(changeBy("provider", "approval", approvalDomain.watches[0].triggers(nil, &approvalv1.Decision{})[0].lane))
		q.add(changeBy("provider", "subscriber999", approvalTriggers(&approvalv1.Approval{}, nil)[0].lane))
		q.add(changeBy("provider", "withdrawing", roverLane(exposing, &roverv1.Rover{})))
		assert.Equal(t, []string{"approval", "subscriber999", "withdrawing", "subscriber0"}, takeNames(q, 4), edit)
	}
}
