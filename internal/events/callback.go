package events

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/eventapi"
)

// callback is a subscriber's URL, and the connections to it.
type callback struct {
	delivery  roverv1.EventDelivery
	granted   context.Context
	timeout   time.Duration
	key       []byte
	transport transport
	// refused is set in place of transport if the zone does not allow the URL.
	refused error
}

// outcome is how a call went.
type outcome struct {
	// failure is empty if the subscriber took the event. It never quotes what the server said.
	failure    string
	retry      bool
	retryAfter time.Duration
	status     int
}

func newCallback(s *subscription, with settings) *callback {
	c := &callback{delivery: s.spec.Delivery, granted: s.granted, timeout: with.timeout, key: s.signingKey()}
	c.transport, c.refused = transportTo(c.delivery.Callback, s.zone.reach, with.concurrency)
	return c
}

func (c *callback) close() {
	if c.refused == nil {
		c.transport.close()
	}
}

// post sends an event, signed as Standard Webhooks describes.
func (c *callback) post(id, event string) outcome {
	now := strconv.FormatInt(time.Now().Unix(), 10)
	mac := hmac.New(sha256.New, c.key)
	mac.Write([]byte(id + "." + now + "." + event))
	return c.send(request{method: http.MethodPost, body: event, headers: []header{
		{"Content-Type", eventapi.EventType},
		{"Webhook-Id", id},
		{"Webhook-Timestamp", now},
		{"Webhook-Signature", "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}})
}

// probe asks only whether the server is back. Many that take events know no HEAD, or want a signature on it.
func (c *callback) probe() bool {
	method := http.MethodHead
	if c.delivery.EnforceGetHTTPRequestMethodForHealthCheck {
		method = http.MethodGet
	}
	status := c.send(request{method: method}).status
	return status == http.StatusNotImplemented || status != 0 && status < http.StatusInternalServerError && status != http.StatusTooManyRequests
}

func (c *callback) send(r request) outcome {
	if c.refused != nil {
		return outcome{failure: c.refused.Error(), retry: true}
	}
	r.deadline = time.Now().Add(c.timeout)
	answer, err := c.transport.call(c.granted, r)
	if err != nil {
		return outcome{failure: c.explain(err), retry: true}
	}
	return c.judge(answer.status, answer.retryAfter)
}

func (c *callback) explain(err error) string {
	_, network := errors.AsType[*net.OpError](err)
	_, certificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Sprintf("the callback did not answer within %s", c.timeout)
	case network || certificate:
		return err.Error()
	}
	return "the callback gave no answer in HTTP"
}

func (c *callback) judge(status int, retryAfter string) outcome {
	result := outcome{status: status}
	if status/100 == 2 {
		return result
	}
	result.failure = strings.TrimSpace(fmt.Sprintf("the callback answered %d %s", status, http.StatusText(status)))
	if chosen := c.delivery.RetryableStatusCodes; len(chosen) > 0 {
		result.retry = slices.ContainsFunc(chosen, func(code int32) bool { return int(code) == status })
	} else {
		result.retry = status >= http.StatusInternalServerError ||
			slices.Contains([]int{http.StatusUnauthorized, http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests}, status)
	}
	if seconds, err := strconv.ParseInt(retryAfter, 10, 32); err == nil {
		result.retryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(retryAfter); err == nil {
		result.retryAfter = time.Until(at)
	}
	return result
}
