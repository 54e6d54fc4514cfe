package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/oauth2"
	"golang.org/x/sync/errgroup"

	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/jet"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
)

const (
	eventType   = "shop.order.placed.v1"
	eventSchema = `{"type": "object", "required": ["order", "total"], "properties": {"order": {"type": "string"}, "total": {"type": "number"}}}`
	eventBytes  = 1024
	// An event begins with its id, which is its number in this many digits.
	idPrefix, idDigits = `{"id":"`, 12
	// inFlight is how many events the publishers have unacknowledged at once, one by one or in batches.
	inFlight        = 32
	roundLimit      = 2 * time.Minute
	trickleInterval = 10 * time.Millisecond
)

var eventRest = func() string {
	const start, end = `","specversion":"1.0","source":"/bench","type":"` + eventType + `","data":{"order":"A-1","total":12.5,"note":"`, `"}}`
	return start + strings.Repeat("x", eventBytes-len(idPrefix)-idDigits-len(start)-len(end)) + end
}()

func appendEvent(to []byte, number int) []byte {
	return append(fmt.Appendf(to, "%s%0*d", idPrefix, idDigits, number), eventRest...)
}

// load is one round of events, and how long each took from being sent to being received.
type load struct {
	first int
	began time.Time
	// sent and arrived count from began.
	sent, arrived []atomic.Int64
	missing       atomic.Int64
	complete      chan struct{}
}

// figures are those of one round.
type figures struct {
	perSecond float64
	p50, p99  time.Duration
}

func (f figures) quantities() []quantity {
	return []quantity{number(f.perSecond, "a second"), seconds(f.p50).as("p50"), seconds(f.p99).as("p99")}
}

// course is a way from publishers to one subscriber.
type course struct {
	// connect returns a publisher, which sends the events with these numbers and waits until they are stored.
	connect func(ctx context.Context) (publish func(first, count int) error, _ error)
	current atomic.Pointer[load]
	// used counts the numbers that have been given to events.
	used int
	// latest is when an event last arrived, in Unix nanoseconds.
	latest atomic.Int64
}

func (c *course) receive(event []byte) {
	now, l := time.Now(), c.current.Load()
	c.latest.Store(now.UnixNano())
	number, err := strconv.Atoi(string(event[len(idPrefix):][:idDigits]))
	if err != nil || number < l.first || number >= l.first+len(l.arrived) {
		return
	}
	if l.arrived[number-l.first].CompareAndSwap(0, int64(now.Sub(l.began))) && l.missing.Add(-1) == 0 {
		close(l.complete)
	}
}

// run sends as fast as it can if perSecond is zero. It ends when the last event has arrived, so one that is lost fails it.
func (c *course) run(ctx context.Context, count, batch, perSecond int) (figures, error) {
	ctx, cancel := context.WithTimeout(ctx, roundLimit)
	defer cancel()
	l := &load{
		first: c.used, began: time.Now(),
		sent: make([]atomic.Int64, count), arrived: make([]atomic.Int64, count), complete: make(chan struct{}),
	}
	l.missing.Store(int64(count))
	c.used += count
	c.current.Store(l)
	var next atomic.Int64
	var publishers errgroup.Group
	for range inFlight / batch {
		publishers.Go(func() error {
			publish, err := c.connect(ctx)
			for err == nil {
				at := int(next.Add(int64(batch))) - batch
				if at >= count {
					break
				}
				if perSecond > 0 {
					time.Sleep(time.Duration(at)*time.Second/time.Duration(perSecond) - time.Since(l.began))
				}
				size := min(batch, count-at)
				for i := range size {
					l.sent[at+i].Store(int64(time.Since(l.began)))
				}
				err = publish(l.first+at, size)
			}
			return err
		})
	}
	if err := publishers.Wait(); err != nil {
		return figures{}, err
	}
	select {
	case <-l.complete:
	case <-ctx.Done():
		return figures{}, fmt.Errorf("%d of %d events did not arrive", l.missing.Load(), count)
	}
	took, delays := time.Since(l.began), make([]time.Duration, count)
	for i := range delays {
		delays[i] = time.Duration(l.arrived[i].Load() - l.sent[i].Load())
	}
	slices.Sort(delays)
	return figures{float64(count) / took.Seconds(), delays[count/2], delays[count*99/100]}, nil
}

// trickle publishes a few events, which belong to no round, until done is closed.
func (c *course) trickle(ctx context.Context, done <-chan struct{}) error {
	publish, err := c.connect(ctx)
	for ; err == nil; c.used++ {
		select {
		case <-done:
			return nil
		case <-time.After(trickleInterval):
			err = publish(c.used, 1)
		}
	}
	return err
}

// bareCourse is JetStream alone, with the stream and the consumer configured as Windlass's are: on file,
// de-duplicated, and each event acknowledged on the way in and on the way out.
func bareCourse(ctx context.Context, url string) (*course, error) {
	const stream = layout.Stream("bare")
	js, err := jet.Connect(url, "", nil)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, js.Conn().Close)
	c := &course{connect: func(ctx context.Context) (func(int, int) error, error) {
		return func(first, count int) (err error) {
			receipts := make([]jetstream.PubAckFuture, count)
			for i := range receipts {
				message := &nats.Msg{Subject: stream.Subject(), Header: nats.Header{jetstream.MsgIDHeader: {strconv.Itoa(first + i)}}, Data: appendEvent(nil, first+i)}
				if receipts[i], err = js.PublishMsgAsync(message); err != nil {
					return err
				}
			}
			for _, receipt := range receipts {
				select {
				case <-receipt.Ok():
				case err := <-receipt.Err():
					return err
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			return nil
		}, nil
	}}
	if _, err := js.CreateStream(ctx, jet.Stream(stream)); err != nil {
		return nil, err
	}
	consumer, err := js.CreateConsumer(ctx, string(stream), jet.Consumer("bare", 1))
	if err == nil {
		_, err = consumer.Consume(func(message jetstream.Msg) {
			c.receive(message.Data())
			_ = message.Ack()
		})
	}
	return c, err
}

// The two ends of Windlass's course share the machine with what they measure. Like a load generator, they
// spend as little of it as they can: plain HTTP/1.1 on kept connections, without net/http's client and server.

// publishOverHTTP returns a course's connect.
func publishOverHTTP(address string, tokens oauth2.TokenSource) func(context.Context) (func(int, int) error, error) {
	return func(ctx context.Context) (func(int, int) error, error) {
		token, err := tokens.Token()
		if err != nil {
			return nil, err
		}
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = connection.Close() })
		answers := bufio.NewReader(connection)
		const created = "HTTP/1.1 201"
		var body, request []byte
		return func(first, count int) error {
			contentType := eventapi.EventType
			if body = appendEvent(body[:0], first); count > 1 {
				contentType, body = eventapi.BatchType, slices.Insert(body, 0, '[')
				for i := 1; i < count; i++ {
					body = appendEvent(append(body, ','), first+i)
				}
				body = append(body, ']')
			}
			request = fmt.Appendf(request[:0], "POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s",
				layout.PublishPath, address, token.AccessToken, contentType, len(body), body)
			if _, err := connection.Write(request); err != nil {
				return err
			}
			if start, _ := answers.Peek(len(created)); string(start) == created {
				return skipHead(answers)
			}
			response, err := http.ReadResponse(answers, nil)
			if err != nil {
				return err
			}
			defer response.Body.Close()
			said, _ := io.ReadAll(response.Body)
			return errors.New(response.Status + ": " + string(said))
		}, nil
	}
}

// serveCallbacks takes a course's events until ctx ends, and returns the URL at which it does.
func (c *course) serveCallbacks(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			go c.answerCallbacks(connection)
		}
	}()
	return "http://" + listener.Addr().String(), nil
}

// answerCallbacks counts only an event that arrives exactly as it was sent.
func (c *course) answerCallbacks(connection net.Conn) {
	defer connection.Close()
	event := make([]byte, eventBytes)
	for requests := bufio.NewReader(connection); skipHead(requests) == nil; {
		if _, err := io.ReadFull(requests, event); err != nil || string(event[len(idPrefix)+idDigits:]) != eventRest {
			return
		}
		c.receive(event)
		if _, err := io.WriteString(connection, "HTTP/1.1 204 No Content\r\n\r\n"); err != nil {
			return
		}
	}
}

// skipHead reads up to the blank line that ends the head of a request or a response.
func skipHead(from *bufio.Reader) error {
	for {
		if line, err := from.ReadSlice('\n'); err != nil || string(line) == "\r\n" {
			return err
		}
	}
}
