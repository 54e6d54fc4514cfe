package events

import (
	"context"
	"net"
	"runtime"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

// maxGathered is how many bytes may wait. A write beyond it waits for the broker.
const maxGathered = 64 << 10

// gatheringDialer makes the connections to a broker.
type gatheringDialer struct{}

func (gatheringDialer) Dial(network, address string) (net.Conn, error) {
	connection, err := (&net.Dialer{Timeout: nats.DefaultTimeout}).DialContext(context.Background(), network, address)
	if err != nil {
		return nil, err
	}
	return &gathering{Conn: connection}, nil
}

// gathering sends the writes of all goroutines that are ready to run in one piece. The NATS client alone
// makes a system call for nearly every event and acknowledgement, and each of those wakes the broker.
// As with any socket, a write that has returned may yet be lost; only the broker's answer counts.
type gathering struct {
	net.Conn
	mutex   sync.Mutex
	waiting []byte
	err     error
}

func (g *gathering) Write(data []byte) (int, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	first := len(g.waiting) == 0
	if g.waiting = append(g.waiting, data...); len(g.waiting) > maxGathered {
		g.send()
	} else if first {
		go g.sendInTurn()
	}
	if g.err != nil {
		return 0, g.err
	}
	return len(data), nil
}

// sendInTurn lets the others go first. If there are none, it loses no time.
func (g *gathering) sendInTurn() {
	runtime.Gosched()
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.send()
}

func (g *gathering) send() {
	if len(g.waiting) > 0 && g.err == nil {
		_ = g.SetWriteDeadline(time.Now().Add(brokerTimeout)) // It fails only if the write will.
		if _, g.err = g.Conn.Write(g.waiting); g.err != nil {
			_ = g.Close() // The client's reader notices, and connects again.
		}
	}
	g.waiting = g.waiting[:0]
}
