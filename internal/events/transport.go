package events

import (
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/windlass-dev/windlass/internal/dial"
	"github.com/windlass-dev/windlass/internal/rules/api"
)

const (
	userAgent = "windlass-events"
	// maxAnswerBytes bounds an answer's headers, and what is read of its body to keep the connection.
	maxAnswerBytes   = 64 << 10
	callbackIdleTime = time.Minute
)

// transport calls one URL. It follows no redirect, and sends a request again if a kept connection turns out to be closed.
type transport interface {
	// call must get the same ctx each time, since a connection outlasts the call that opened it.
	call(ctx context.Context, r request) (reply, error)
	close()
}

type request struct {
	method, body string
	headers      []header
	deadline     time.Time
}

type header struct{ name, value string }

// reply is all that counts of an answer.
type reply struct {
	status     int
	retryAfter string
}

func replyOf(response *http.Response) reply {
	return reply{response.StatusCode, response.Header.Get("Retry-After")}
}

// transportTo fails if the zone does not allow the address.
func transportTo(address string, reach api.Reach, concurrency int) (transport, error) {
	target, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	checked, err := dial.Transport(reach, target)
	if err != nil {
		return nil, err
	}
	if checked.Proxy != nil {
		checked.MaxIdleConnsPerHost, checked.IdleConnTimeout = concurrency, callbackIdleTime
		checked.DisableCompression, checked.MaxResponseHeaderBytes = true, maxAnswerBytes
		return proxied{address, checked}, nil
	}
	d := &direct{target: target, dial: checked.DialContext}
	if target.Scheme == "https" {
		d.tls = &tls.Config{ServerName: target.Hostname(), MinVersion: tls.VersionTLS12}
	}
	return d, nil
}

// proxied goes through the administrator's proxy.
type proxied struct {
	address string
	through *http.Transport
}

func (p proxied) call(ctx context.Context, r request) (reply, error) {
	ctx, cancel := context.WithDeadline(ctx, r.deadline)
	defer cancel()
	sent, err := http.NewRequestWithContext(ctx, r.method, p.address, strings.NewReader(r.body))
	if err != nil {
		return reply{}, err
	}
	// The key without a value is not sent. It tells net/http that it may repeat a POST.
	sent.Header = http.Header{"User-Agent": {userAgent}, "Idempotency-Key": nil}
	for _, h := range r.headers {
		sent.Header.Set(h.name, h.value)
	}
	response, err := p.through.RoundTrip(sent)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswerBytes)
	return replyOf(response), nil
}

func (p proxied) close() { p.through.CloseIdleConnections() }
