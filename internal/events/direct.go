package events

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"sync"
	"time"
)

// briefPause is less than the time for which any server keeps an idle connection.
const briefPause = 100 * time.Millisecond

// direct speaks HTTP/1.1 to one URL, on its caller's goroutine. http.Transport hands each call to one
// goroutine for writing and to another for reading, which costs more than the call itself.
type direct struct {
	target *url.URL
	// dial refuses the addresses that the zone does not allow.
	dial func(ctx context.Context, network, address string) (net.Conn, error)
	// tls is nil for plain HTTP.
	tls *tls.Config

	mutex sync.Mutex
	// idle has the line that was used last at its end, so that the others can expire.
	idle []*line
}

func (d *direct) call(ctx context.Context, r request) (reply, error) {
	text := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(text)
	text.Reset()
	d.write(text, r)
	if kept := d.take(); kept != nil {
		// A failure may mean only that the server has closed it meanwhile.
		if answer, err := d.callOn(ctx, kept, r, text.Bytes()); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
			return answer, err
		}
	}
	fresh, err := d.open(ctx, r.deadline)
	if err != nil {
		return reply{}, err
	}
	return d.callOn(ctx, fresh, r, text.Bytes())
}

// write has nothing to escape: a parsed URL holds no control character, and no header is a tenant's text.
func (d *direct) write(to *bytes.Buffer, r request) {
	put := func(parts ...string) {
		for _, part := range parts {
			to.WriteString(part)
		}
	}
	put(r.method, " ", d.target.RequestURI(), " HTTP/1.1\r\nHost: ", d.target.Host, "\r\nUser-Agent: ", userAgent, "\r\n")
	for _, h := range r.headers {
		put(h.name, ": ", h.value, "\r\n")
	}
	if r.body != "" {
		put("Content-Length: ", strconv.Itoa(len(r.body)), "\r\n")
	}
	put("\r\n", r.body)
}

// callOn keeps the line only if nothing is left on it that could be taken for the next answer.
func (d *direct) callOn(ctx context.Context, l *line, r request, text []byte) (reply, error) {
	if err := cmp.Or(ctx.Err(), l.SetDeadline(r.deadline)); err != nil {
		l.hangUp()
		return reply{}, err
	}
	// A server may refuse a request, and hang up, before it has read all of it.
	_, unsent := l.Write(text)
	answer, reusable, err := l.read(r.method)
	if reusable && unsent == nil {
		d.keep(l)
	} else {
		l.hangUp()
	}
	if err != nil {
		return reply{}, cmp.Or(unsent, err)
	}
	return answer, nil
}

// open returns a line that is cut when ctx ends.
func (d *direct) open(ctx context.Context, deadline time.Time) (*line, error) {
	dialing, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	port := "80"
	if d.tls != nil {
		port = "443"
	}
	socket, err := d.dial(dialing, "tcp", net.JoinHostPort(d.target.Hostname(), cmp.Or(d.target.Port(), port)))
	if err != nil {
		return nil, err
	}
	// Unlike TLS, the socket closes without waiting for the server.
	unhook := context.AfterFunc(ctx, func() { _ = socket.Close() })
	l := &line{Conn: socket, hangUp: func() {
		unhook()
		_ = socket.Close()
	}}
	if d.tls != nil {
		l.Conn = tls.Client(socket, d.tls) // The first write shakes hands.
	}
	l.allowance.R, l.answers = l.Conn, bufio.NewReader(&l.allowance)
	return l, nil
}

func (d *direct) keep(l *line) {
	l.used, l.expiry = time.Now(), time.AfterFunc(callbackIdleTime, l.hangUp)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.idle = append(d.idle, l)
}

// take returns an idle line that is fit for a call, or nil.
func (d *direct) take() *line {
	for l := d.pop(); l != nil; l = d.pop() {
		if l.quiet() {
			return l
		}
		l.hangUp()
	}
	return nil
}

func (d *direct) pop() *line {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if len(d.idle) == 0 {
		return nil
	}
	last := d.idle[len(d.idle)-1]
	d.idle = d.idle[:len(d.idle)-1]
	last.expiry.Stop()
	return last
}

func (d *direct) close() {
	for l := d.pop(); l != nil; l = d.pop() {
		l.hangUp()
	}
}

// line is a connection to the server.
type line struct {
	net.Conn
	hangUp func()
	// answers reads through allowance, which each call renews.
	answers   *bufio.Reader
	allowance io.LimitedReader
	// While it is idle, used is the end of its last call, and expiry is set to hang up.
	used   time.Time
	expiry *time.Timer
}

func (l *line) read(method string) (_ reply, reusable bool, _ error) {
	l.allowance.N = maxAnswerBytes
	for {
		response, err := http.ReadResponse(l.answers, &http.Request{Method: method}) //nolint:bodyclose // It is read to its end, or the line is closed.
		if err != nil {
			return reply{}, false, err
		}
		if final := response.StatusCode >= http.StatusOK; final || response.StatusCode == http.StatusSwitchingProtocols {
			_, unread := io.Copy(io.Discard, response.Body)
			return replyOf(response), final && unread == nil && !response.Close && l.answers.Buffered() == 0, nil
		}
	}
}

// quiet reports whether the line is open, and the server has sent nothing since its last answer.
// Some send an error as they close an idle connection, which is not about the next event.
func (l *line) quiet() bool {
	if time.Since(l.used) < briefPause {
		return true
	}
	_ = l.SetReadDeadline(time.Now().Add(time.Millisecond)) // It fails only if the read will.
	_, err := l.answers.Peek(1)
	return errors.Is(err, os.ErrDeadlineExceeded)
}
