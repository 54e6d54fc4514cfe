package wake

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/mock"
	"go.temporal.io/sdk/mocks"
)

func TestPacingEndsWithoutShowingTemporalADeadline(t *testing.T) {
	for allowed, waited := range map[time.Duration]time.Duration{time.Minute: patience, patience / 2: patience / 2} {
		synctest.Test(t, func(t *testing.T) {
			endless := mocks.NewWorkflowRun(t)
			endless.On("Get", mock.Anything, nil).Return(context.Canceled).Run(func(call mock.Arguments) {
				ctx, _ := call.Get(0).(context.Context)
				_, hasDeadline := ctx.Deadline()
				assert.False(t, hasDeadline)
				<-ctx.Done()
			})
			ctx, cancel := context.WithTimeout(t.Context(), allowed)
			defer cancel()
			start := time.Now()
			Pace(ctx, endless)
			assert.Equal(t, waited, time.Since(start))
		})
	}
}
