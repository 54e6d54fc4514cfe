package events

import (
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// ackDelay is how long an acknowledgement may wait for others. If the replica is killed meanwhile, the event is delivered again.
const ackDelay = 10 * time.Millisecond

// acks tells the broker of settled events several at a time, which costs both sides far less than one by one.
type acks struct {
	mutex sync.Mutex
	due   []jetstream.Msg
}

func (a *acks) add(message jetstream.Msg) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.due = append(a.due, message); len(a.due) == 1 {
		time.AfterFunc(ackDelay, a.send)
	}
}

func (a *acks) send() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for _, message := range a.due {
		_ = message.Ack()
	}
	a.due = nil
}
