package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/internal/devstack"
)

func TestTheLastOfManyEditsCounts(t *testing.T) {
	t.Parallel()
	const edits = 50
	w := newWorld(t)
	provider, consumer := w.pair(approvalv1.StrategyAuto)
	for i := range edits {
		patch := fmt.Appendf(nil, `[{"op":"replace","path":"/spec/exposures/0/api/upstreams/0/url","value":"%s/edit%d"}]`, stack.URL("echo"), i+1)
		require.NoError(t, kube.Patch(t.Context(), provider, client.RawPatch(types.JSONPatchType, patch)))
	}
	w.ready(provider, consumer)
	w.upstreamSees(ordersPath, w.token(consumer), func(c *assert.CollectT, seen devstack.Echo) {
		assert.Equal(c, fmt.Sprint("/edit", edits), seen.Path)
	})
}
