package attempts

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAConditionKeepsTheFailure(t *testing.T) {
	for _, failure := range []Failure{{"writing to Kong", "no answer: EOF", 1}, {"publishing", "it said:\nbusy; retrying after 3 attempts", 17}} {
		parsed, ok := Parse(failure.Verdict().Ready(1).Message)
		assert.True(t, ok)
		assert.Equal(t, failure, parsed)
	}
	long, _ := Parse(Failure{"publishing", strings.Repeat("x", 5000), 9}.Verdict().Ready(1).Message)
	assert.Equal(t, 9, long.Count)
}
