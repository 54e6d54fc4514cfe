package e2e

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/tests/internal/chaos"
)

// A short run of "make chaos". It kills the worker and the operator and wipes Temporal, so it is not parallel.
func TestChaos(t *testing.T) {
	rig, err := chaos.Attach(t.Context(), stack, "testdata/charts/gitlab")
	t.Cleanup(func() {
		assert.NoError(t, rig.Detach(context.Background()))
		assert.NoError(t, rig.Close())
	})
	require.NoError(t, err)
	result := rig.Run(t.Context(), chaos.Options{Seed: 2, Faults: 12, Pace: 500 * time.Millisecond, Patience: patience})
	t.Log(result)
	assert.Empty(t, result.Findings)
	assert.Positive(t, result.Decisions)
}
