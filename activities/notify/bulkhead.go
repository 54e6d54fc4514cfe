package notify

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/windlass-dev/windlass/api/common"
)

// A channel is choked while maxSlowSends have each waited for longer than slowSend.
const (
	maxSlowSends = 4
	slowSend     = time.Second
)

var errChoked = errors.New("it has not answered earlier messages yet")

// bulkhead keeps a channel that hangs from taking the worker. Each send that waits holds one of the
// activity slots that all teams share, and sends Temporal two heartbeats a second.
type bulkhead struct {
	mu sync.Mutex
	// began holds the start of each send that is under way, oldest first.
	began map[common.ObjectRef][]time.Time
}

// pass calls send, unless the channel is choked.
func (b *bulkhead) pass(channel common.ObjectRef, send func() error) error {
	began, entered := b.enter(channel)
	if !entered {
		return errChoked
	}
	defer b.leave(channel, began)
	return send()
}

func (b *bulkhead) enter(channel common.ObjectRef) (now time.Time, entered bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now, others := time.Now(), b.began[channel]
	if len(others) >= maxSlowSends && now.Sub(others[maxSlowSends-1]) > slowSend {
		return now, false
	}
	if b.began == nil {
		b.began = map[common.ObjectRef][]time.Time{}
	}
	b.began[channel] = append(others, now)
	return now, true
}

func (b *bulkhead) leave(channel common.ObjectRef, began time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.began[channel], began.Equal)
	if b.began[channel] = slices.Delete(b.began[channel], i, i+1); len(b.began[channel]) == 0 {
		delete(b.began, channel)
	}
}
