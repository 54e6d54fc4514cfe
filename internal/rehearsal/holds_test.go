package rehearsal

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
)

func paused(manifest string) string {
	return strings.Replace(manifest, "metadata: {", "metadata: {annotations: {windlass.dev/paused: upkeep}, ", 1)
}

func reasons(plan planv1.Plan) (lines []string) {
	for _, verdict := range plan.NotReady {
		lines = append(lines, verdict.Object[strings.LastIndex(verdict.Object, "/")+1:]+" "+verdict.Reason)
	}
	return lines
}

var (
	applying   = planv1.PlanReviewSpec{}
	front      = rover("web", "front", "east", subscribing("orders"))
	frontsLoss = []planv1.Loss{{Subscriber: "Rover/dev--shop--web/front", Resource: "/orders/v1"}}
	suspension = manifest("Decision", "dev--shop--orders", "stop", "approval: shop--web--front--orders-v1, action: Suspend")
	revoking   = manifest("Revocation", "dev", "leak", "team: shop--web, application: front")
)

func subscribed(t *testing.T) *bench {
	b := newBench(t)
	b.apply(applying, rover("orders", "orders", "east", exposing("orders", "Auto")), front)
	return b
}

func TestAPausedRoverShowsItsChangeOnceItGoesOn(t *testing.T) {
	b, moved := subscribed(t), rover("web", "front", "west", subscribing("orders"))
	b.apply(applying, paused(front))

	plan := b.plan(applying, paused(strings.Replace(front, "zone:", "secretRotation: {revision: 1, now: true}, zone:", 1)))
	assert.Empty(t, told(plan))
	assert.Equal(t, []string{"front Paused"}, reasons(plan))
	assert.Empty(t, told(b.plan(applying, front)), "its client is not new, although a plan reads no Secret")
	assert.Contains(t, told(b.plan(applying, moved)), "add client shop--web--front front west")
}

func TestAPausedZoneKeepsWhatItHas(t *testing.T) {
	b := subscribed(t)
	b.apply(applying, paused(zone("east")))

	for name, change := range map[string]string{"app": rover("app", "app", "east", subscribing("orders")), "orders": rover("orders", "orders", "east", "")} {
		plan := b.plan(applying, change)
		assert.Empty(t, told(plan), name)
		assert.Empty(t, plan.LosingAccess, name)
		assert.Contains(t, reasons(plan), name+" Paused")
	}
	assert.Equal(t, []string{"add route /app/v1 app west"}, told(b.plan(applying, rover("app", "app", "west", exposing("app", "Auto")))))
	assert.Equal(t, []string{"Zone/dev/east"}, b.plan(applying, zone("east")).Resumed)
}

func TestNoPauseKeepsAccessThatHasBeenEnded(t *testing.T) {
	for name, held := range map[string]string{"Rover": front, "Zone": zone("east"), "Environment": manifest("Environment", "dev", "dev", "")} {
		t.Run(name, func(t *testing.T) {
			b := subscribed(t)
			b.apply(applying, paused(held))

			plan := b.plan(applying, suspension)
			assert.Equal(t, []string{"remove grant /orders/v1 front east"}, told(plan))
			assert.Equal(t, frontsLoss, plan.LosingAccess)

			plan = b.plan(applying, revoking)
			require.Equal(t, []string{"change client shop--web--front front east"}, told(plan))
			assert.Equal(t, []string{"revoked"}, plan.Effects[0].Fields)
			assert.Equal(t, frontsLoss, plan.LosingAccess)
		})
	}
}

func TestUnpauseRehearsesWhatWaits(t *testing.T) {
	b := newBench(t)
	b.apply(applying, paused(rover("orders", "orders", "east", exposing("orders", "Auto"))))
	copied, err := Load(t.Context(), b.cluster.memory, Scope{Secrets: true})
	require.NoError(t, err)
	require.NoError(t, copied.Settle(t.Context()))
	assert.Empty(t, copied.picture(t.Context(), nil).facts)

	copied.Unpause()
	require.NoError(t, copied.Settle(t.Context()))
	assert.Len(t, copied.picture(t.Context(), nil).facts, 1)
}

func TestAPausedRoverKeepsNoScopeThatItsProviderTakesBack(t *testing.T) {
	b, offer := newBench(t), exposing("orders", "Auto")
	b.apply(applying, rover("orders", "orders", "east", strings.Replace(offer, "approval:", "security: {m2m: {scopes: [read]}}, approval:", 1)), front, paused(front))
	assert.Equal(t, frontsLoss, b.plan(applying, rover("orders", "orders", "east", offer)).LosingAccess)
}
