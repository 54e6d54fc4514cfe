package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

func TestRolloutEditsRejectTheRightRevision(t *testing.T) {
	spec := &deliveryv1.RolloutSpec{Progress: deliveryv1.Progress{Candidate: "d"}}
	for _, id := range []string{"a", "b", "c", "d"} {
		spec.Progress.Revisions = append(spec.Progress.Revisions, deliveryv1.RolloutRevision{Revision: deliveryv1.Revision{ID: id}, Complete: id == "a" || id == "c"})
	}
	says := func(done string, err error) string {
		if err != nil {
			return "refused: " + err.Error()
		}
		return done
	}
	assert.Equal(t, "refused: no revision is rejected", says(forgive(spec, "")))
	assert.Contains(t, says(undo(spec, "")), "refused: revision d is being rolled out")
	assert.Contains(t, says(abort(spec, "slow")), "back to revision c")
	assert.Contains(t, says(abort(spec, "")), "refused: no revision is being rolled out")
	assert.Contains(t, says(undo(spec, "")), "back to revision a")
	assert.Contains(t, says(undo(spec, "")), "refused: there is no earlier complete revision")
	require.Equal(t, []deliveryv1.Rejection{{Revision: "d", Reason: "aborted: slow"}, {Revision: "c", Reason: "undone"}}, spec.Rejected)

	assert.Contains(t, says(forgive(spec, "b")), "refused: revision b is not rejected")
	assert.Equal(t, "no longer rejects revision c", says(forgive(spec, "")))
	assert.Equal(t, deliveryv1.PhaseComplete, outcomeOf(spec, "c"))
	assert.Equal(t, deliveryv1.PhaseRolledBack, outcomeOf(spec, "d"))
	assert.Empty(t, outcomeOf(spec, "a"))
}
