// Package eventapi is the HTTP interface of the event service: its bodies, its limits and a client.
package eventapi

import (
	"encoding/json"
	"time"
)

// The media types of one CloudEvent and of several.
const (
	EventType = "application/cloudevents+json"
	BatchType = "application/cloudevents-batch+json"
)

// The limits of publishing. In Base64 and with its attributes, an event still fits NATS's default max_payload.
const (
	MaxEventBytes  = 512 << 10
	MaxBatchBytes  = 4 << 20
	MaxBatchEvents = 1000
)

// Problem is the body of every refusal, as in RFC 9457.
type Problem struct { //nolint:errname // That is the RFC's word.
	Status int    `json:"status"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
}

func (p *Problem) Error() string { return p.Detail }

// DeadLetters is a page of them. It may be empty though another follows.
type DeadLetters struct {
	Items []DeadLetter `json:"items"`
	// Next is the cursor of the next page, if there is one.
	Next string `json:"next,omitempty"`
}

// DeadLetter is an event that a callback did not take.
type DeadLetter struct {
	// ID is the event's number in its stream.
	ID       uint64    `json:"id"`
	FailedAt time.Time `json:"failedAt"`
	Attempts uint64    `json:"attempts"`
	Reason   string    `json:"reason"`
	// Event is what a replay would deliver now.
	Event json.RawMessage `json:"event"`
}

// Replayed says how many dead letters were queued for delivery.
type Replayed struct {
	Replayed int `json:"replayed"`
	// Next is the cursor with which to go on, if more are left.
	Next string `json:"next,omitempty"`
}

// Secret is what a subscription's callbacks are signed with.
type Secret struct {
	Secret string `json:"secret"`
}
