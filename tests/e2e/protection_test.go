package e2e

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// The steps take one environment apart, so they run one after another.
func TestABadMergeCutsNobodyOff(t *testing.T) {
	t.Parallel()
	w := newWorld(t, func(w *world) { w.environment.Spec.DeletionProtection = "" })
	t.Cleanup(func() {
		unprotected := client.RawPatch(types.MergePatchType, []byte(`{"spec":{"deletionProtection":"None"}}`))
		assert.NoError(t, client.IgnoreNotFound(kube.Patch(context.Background(), w.environment, unprotected)))
	})
	provider, consumer := w.pair(approvalv1.StrategyAuto)
	specification, _ := w.provider(approvalv1.StrategyAuto)
	token, book := w.token(consumer), w.runbook("bad-merge.md")
	const victim = "these would lose access: shop--web/storefront to " + ordersPath
	namespace := func(name string) client.Object { return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}} }
	// advice returns the command at the end of a refusal.
	advice := func(w *world, refusal string) []string {
		command := regexp.MustCompile(`(?:kubectl annotate|windlass approve) .*`).FindString(refusal)
		require.NotEmpty(w, command, refusal)
		return strings.Fields(command)
	}
	follow := func(w *world, refusal string) {
		command := advice(w, refusal)
		w.succeeds(command[0], command[1:]...)
	}

	w.step("by default every way to lose the exposure is refused", func(w *world) {
		for _, o := range []client.Object{
			provider, specification, w.zone, w.environment, fixture.Group(w.name), fixture.Team(w.name, "orders"), fixture.Team(w.name, "web"),
			namespace(w.orders), namespace(w.name + "--main"), namespace(w.name),
		} {
			assert.ErrorContains(w, kube.Delete(w.Context(), o), victim, "%T %s", o, o.GetName())
		}
		w.reload(provider)
		w.reload(specification)
		emptied, moved := provider.DeepCopy(), specification.DeepCopy()
		emptied.Spec.Exposures, moved.Spec = nil, fixture.Specification(w.orders, "/shop/orders/v2").Spec
		assert.ErrorContains(w, kube.Update(w.Context(), emptied), victim)
		assert.ErrorContains(w, kube.Update(w.Context(), moved), victim)
		assert.Equal(w, http.StatusOK, w.call(ordersPath, token).Status)
	})

	w.step("what costs nobody else anything passes", func(w *world) {
		spare := w.addZone("spare").zone
		w.remove(spare)
		w.edit(provider, func() { provider.Spec.Exposures[0].API.Upstreams[0].URL += "/moved" })
		assert.NoError(w, kube.Delete(w.Context(), consumer, client.DryRunAll))
	})

	w.step("a confirmation covers the loss that was shown, and no later subscriber", func(w *world) {
		output, code := book.in(w).try("A refusal")
		assert.Equal(w, 1, code)
		follow(w, output)
		assert.NoError(w, kube.Delete(w.Context(), provider, client.DryRunAll))
		late := w.consumer("late")
		w.create(late)
		w.ready(late)
		assert.ErrorContains(w, kube.Delete(w.Context(), provider), "shop--web/late to "+ordersPath)

		refusal := kube.Delete(w.Context(), namespace(w.orders))
		require.Error(w, refusal)
		follow(w, refusal.Error())
		assert.NoError(w, kube.Delete(w.Context(), namespace(w.orders), client.DryRunAll))
	})

	w.step("an Approval holds a deletion, which then finishes", func(w *world) {
		book.in(w).run("Ask for an Approval instead")
		require.ErrorContains(w, kube.Delete(w.Context(), provider), "held for an Approval")
		w.replan(provider)
		assert.Contains(w, book.in(w).run("Decide"), "deleting Rover orders", "the Rover's own pass leaves the question standing")

		team := fixture.Team(w.name, "orders")
		assert.ErrorContains(w, kube.Delete(w.Context(), namespace(w.orders), client.DryRunAll), "needs an Approval", "a confirmation no longer counts")
		refusal := kube.Delete(w.Context(), team)
		require.ErrorContains(w, refusal, "shop--web/storefront")
		assert.Contains(w, book.in(w).run("Decide"), "deleting Team shop--orders")
		w.refuses("may decide there", "windlass", append(advice(w, refusal.Error())[1:], "--as", ann)...)
		assert.ErrorContains(w, kube.Delete(w.Context(), team), "held for an Approval")
		assert.Equal(w, http.StatusOK, w.call(ordersPath, token).Status)

		follow(w, refusal.Error())
		w.remove(team)
		w.gone(team, provider, namespace(w.orders))
		w.answers(http.StatusNotFound, ordersPath, token)
	})

	w.step("so does the deletion of the Environment, with all that it protects", func(w *world) {
		w.edit(w.environment, func() { w.environment.Spec.DeletionProtection = adminv1.ProtectionRefuse })
		refusal := kube.Delete(w.Context(), w.environment)
		require.ErrorContains(w, refusal, "everything of team shop--web")
		follow(w, refusal.Error())
		w.remove(w.environment)
		w.gone(w.environment, w.zone, consumer)
	})
}
