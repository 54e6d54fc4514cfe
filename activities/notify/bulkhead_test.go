package notify

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/windlass-dev/windlass/api/common"
)

func TestOnlyAChannelThatHangsIsChoked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var b bulkhead
		dead, other := common.ObjectRef{Namespace: "a", Name: "dead"}, common.ObjectRef{Namespace: "a", Name: "other"}
		answer, prompt := make(chan error), func() error { return nil }
		for range 2 * maxSlowSends {
			go func() { assert.NoError(t, b.pass(dead, func() error { return <-answer })) }()
		}
		synctest.Wait()
		assert.NoError(t, b.pass(dead, prompt), "a burst is no fault")

		time.Sleep(2 * slowSend)
		assert.ErrorIs(t, b.pass(dead, prompt), errChoked)
		assert.NoError(t, b.pass(other, prompt))

		close(answer)
		synctest.Wait()
		assert.NoError(t, b.pass(dead, prompt))
		assert.Empty(t, b.began)
	})
}
