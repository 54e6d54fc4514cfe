package object

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

func TestEachVerdictReplacesTheLast(t *testing.T) {
	rover := &roverv1.Rover{}
	for _, step := range []struct {
		verdict    Verdict
		conditions []string
		settled    bool
	}{
		{Because(common.ReasonError, ""), []string{"Ready False Error", "Processing True Error"}, false},
		{Invalid(""), []string{"Ready False ValidationFailed", "Processing False Blocked", "Stalled True ValidationFailed"}, true},
		{Blocked(""), []string{"Ready False PreconditionNotMet", "Processing False Blocked"}, true},
		{Provisioned(""), []string{"Ready True Provisioned", "Processing False Done"}, true},
	} {
		rover.Generation++
		assert.False(t, Settled(rover), "a new generation has not been seen")
		step.verdict.Apply(rover)
		var conditions []string
		for _, c := range rover.Status.Conditions {
			conditions = append(conditions, c.Type+" "+string(c.Status)+" "+c.Reason)
			assert.Equal(t, rover.Generation, c.ObservedGeneration)
		}
		assert.Equal(t, step.conditions, conditions)
		assert.Equal(t, step.settled, Settled(rover))
	}
}

func TestMarksMerge(t *testing.T) {
	assert.Equal(t, Marks{"A": 5, "B": 7, "C": 1}, Marks{"A": 5, "B": 2}.Merge(Marks{"B": 7, "C": 1}))
	assert.Empty(t, Marks{"A": 5}.Merge(nil), "a demand for live reads is the strongest")
}
