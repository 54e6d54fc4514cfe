package events

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/prometheus/client_golang/prometheus"

	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/event/schema"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// topic is a type that takes events.
type topic struct {
	spec    pubsubv1.PublisherSpec
	zone    *zone
	subject string
	// schema compiles on first use, so that no tenant's schema holds up the records.
	schema func() (*schema.Schema, error)
	stored prometheus.Counter
}

func newTopic(spec pubsubv1.PublisherSpec, z *zone) *topic {
	return &topic{
		spec: spec, zone: z, subject: layout.Stream(spec.Stream.Name).Subject(),
		schema: sync.OnceValues(func() (*schema.Schema, error) { return schema.Compile(spec.JSONSchema) }),
		stored: published.WithLabelValues(spec.Stream.Environment, spec.Stream.EventType),
	}
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// publish stores nothing unless every event is acceptable, and answers 201 only once all are stored.
func publish(w http.ResponseWriter, r *http.Request, from caller, now *state) error {
	events, err := receive(w, r)
	if err != nil {
		return err
	}
	topics := make([]*topic, len(events))
	for i, e := range events {
		topics[i], err = now.admit(from, e)
		if problem, refused := errors.AsType[*eventapi.Problem](err); refused && len(events) > 1 {
			problem.Detail = fmt.Sprintf("event %d of the batch: %s", i+1, problem.Detail)
		}
		if err != nil {
			return err
		}
	}
	receipts := make([]jetstream.PubAckFuture, len(events))
	for i, e := range events {
		if receipts[i], err = topics[i].send(r.Context(), from, e); err != nil {
			return notStored(e, err)
		}
	}
	for i, receipt := range receipts {
		select {
		case ack := <-receipt.Ok():
			if !ack.Duplicate {
				topics[i].stored.Inc()
			}
		case err := <-receipt.Err():
			return notStored(events[i], err)
		}
	}
	w.WriteHeader(http.StatusCreated)
	return nil
}

func receive(w http.ResponseWriter, r *http.Request) ([]event, error) {
	if encoding := r.Header.Get("Content-Encoding"); encoding != "" && !strings.EqualFold(encoding, "identity") {
		return nil, refuse(http.StatusUnsupportedMediaType, "the Content-Encoding %.40q is not taken; send the event uncompressed", encoding)
	}
	what, limit := "event", int64(eventapi.MaxEventBytes)
	if mediaType(r.Header.Get("Content-Type")) == eventapi.BatchType {
		what, limit = "batch", eventapi.MaxBatchBytes
	}
	body := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(body)
	body.Reset()
	if _, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, limit)); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return nil, refuse(http.StatusRequestEntityTooLarge, "the %s is larger than the limit of %d bytes", what, limit)
		}
		return nil, refuse(http.StatusBadRequest, "reading the %s: %v", what, err)
	}
	events, err := readEvents(r.Header, body.Bytes())
	if _, refused := errors.AsType[*eventapi.Problem](err); err != nil && !refused {
		err = refuse(http.StatusBadRequest, "%v", err)
	}
	return events, err
}

// admit returns where an event goes, if the caller may publish it.
func (now *state) admit(from caller, e event) (*topic, error) {
	t := now.topics[topicKey{from.environment, e.eventType}]
	switch {
	case t == nil:
		return nil, refuse(http.StatusNotFound, "no application in %s exposes the event type %.300q", from.environment, e.eventType)
	case from.clientID != t.spec.PublisherID && !slices.Contains(t.spec.AdditionalPublisherIDs, from.clientID):
		return nil, refuse(http.StatusForbidden, "%s may not publish %s; the type's owner can add it to additionalPublisherIds", from.clientID, e.eventType)
	case t.spec.JSONSchema == "":
		return t, nil
	case e.data == "":
		return nil, refuse(http.StatusBadRequest, "%s has a schema, so the event needs data in JSON, under a JSON content type", e.eventType)
	}
	compiled, err := t.schema()
	if err != nil {
		return nil, refuse(http.StatusConflict, "the schema of %s is not usable: %v", e.eventType, err)
	}
	if err := compiled.Check(e.data); err != nil {
		return nil, refuse(http.StatusBadRequest, "the data does not match the schema of %s: %v", e.eventType, err)
	}
	return t, nil
}

func (t *topic) send(ctx context.Context, from caller, e event) (jetstream.PubAckFuture, error) {
	js, err := t.zone.broker(ctx)
	if err != nil {
		return nil, err
	}
	// The broker drops a repeat of this id. With the publisher in it, none can suppress another's events.
	id := names.Digest(t.subject, from.clientID, e.source, e.id)
	return js.PublishMsgAsync(&nats.Msg{Subject: t.subject, Header: nats.Header{jetstream.MsgIDHeader: {id}}, Data: []byte(e.text)})
}

func notStored(e event, err error) error {
	// JetStream's codes for a stream at its limit, and for an account or a server that is out of storage.
	full := []jetstream.ErrorCode{10077, 10002, 10023}
	if failure, told := errors.AsType[*jetstream.APIError](err); told && slices.Contains(full, failure.ErrorCode) {
		return refuse(http.StatusInsufficientStorage, "the broker takes no more events of %s (%s); ask an administrator", e.eventType, failure.Description)
	}
	if errors.Is(err, nats.ErrMaxPayload) {
		return refuse(http.StatusRequestEntityTooLarge, "the event, of %d bytes as stored, is larger than the broker's max_payload", len(e.text))
	}
	return err
}
