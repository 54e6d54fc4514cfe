package events

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/eventapi"
)

const (
	pageLength = 100
	pageBytes  = 4 << 20
)

// failure is a dead letter as the ledger holds it. The subject names the event, which stays in its stream.
type failure struct {
	Attempts uint64 `json:"attempts"`
	Reason   string `json:"reason"`
}

func (a *archive) bury(ctx context.Context, sequence uint64, why failure) error {
	entry, err := json.Marshal(why)
	if err == nil {
		_, err = a.js.Publish(ctx, a.names.DeadLetter(a.spec.SubscriptionID, strconv.FormatUint(sequence, 10)), entry)
	}
	return err
}

// eventOf returns the event that a subject of the ledger is about.
func eventOf(subject string) uint64 {
	sequence, _ := strconv.ParseUint(subject[strings.LastIndexByte(subject, '.')+1:], 10, 64)
	return sequence
}

// page visits dead letters, oldest first, until visit has had enough, and returns the cursor of the next page.
// A cursor holds where the ledger ended at the first page, or replaying all would chase those that fail again.
func (a *archive) page(ctx context.Context, cursor string, visit func(*jetstream.RawStreamMsg) (enough bool, _ error)) (string, error) {
	from, until := uint64(1), a.ledger.CachedInfo().State.LastSeq
	if cursor != "" {
		if _, err := fmt.Sscanf(cursor, "%d-%d", &from, &until); err != nil || from == 0 {
			return "", refuse(http.StatusBadRequest, "cursor must be the value of next in the page before")
		}
	}
	for count, enough := 0, false; from <= until; count++ {
		entry, err := a.ledger.GetMsg(ctx, from, jetstream.WithGetMsgSubject(a.names.DeadLetter(a.spec.SubscriptionID, "*")))
		if err != nil || entry.Sequence > until {
			return "", ignoreMissing(err)
		}
		if enough || count == pageLength {
			return fmt.Sprintf("%d-%d", from, until), nil
		}
		if enough, err = visit(entry); err != nil {
			return "", err
		}
		from = entry.Sequence + 1
	}
	return "", nil
}

func (s *subscription) listDeadLetters(w http.ResponseWriter, r *http.Request, _ caller) error {
	a, err := s.openArchive(r.Context())
	if err != nil {
		return err
	}
	list, size := eventapi.DeadLetters{Items: []eventapi.DeadLetter{}}, 0
	list.Next, err = a.page(r.Context(), r.URL.Query().Get("cursor"), func(entry *jetstream.RawStreamMsg) (bool, error) {
		sequence := eventOf(entry.Subject)
		visible, _, err := a.read(r.Context(), sequence)
		if visible == "" {
			return false, err
		}
		var why failure
		err = json.Unmarshal(entry.Data, &why)
		list.Items = append(list.Items, eventapi.DeadLetter{
			ID: sequence, FailedAt: entry.Time, Attempts: why.Attempts, Reason: why.Reason, Event: json.RawMessage(s.parcel(visible, sequence)),
		})
		size += len(visible)
		return size >= pageBytes, err
	})
	if err == nil {
		answer(w, http.StatusOK, "application/json", list)
	}
	return err
}

// replay queues the dead letters that the query names, or else a page of them.
func (s *subscription) replay(w http.ResponseWriter, r *http.Request, _ caller) error {
	ctx, query := r.Context(), r.URL.Query()
	ids := query["id"]
	switch {
	case s.spec.Delivery.Type == roverv1.DeliveryServerSentEvent:
		return refuse(http.StatusConflict, "this subscription is a stream; to have events again, open it with an earlier Last-Event-ID")
	case (len(ids) > 0) == (query.Get("all") == "true") || len(ids) > pageLength:
		return refuse(http.StatusBadRequest, "give either all=true, or id for each of at most %d dead letters", pageLength)
	}
	a, err := s.openArchive(ctx)
	if err != nil {
		return err
	}
	var result eventapi.Replayed
	requeue := func(entry *jetstream.RawStreamMsg) (bool, error) {
		queued, err := a.requeue(ctx, entry)
		if queued {
			result.Replayed++
		}
		return false, err
	}
	if len(ids) == 0 {
		result.Next, err = a.page(ctx, query.Get("cursor"), requeue)
	}
	named, findErr := a.find(ctx, ids)
	err = cmp.Or(err, findErr)
	for i := 0; i < len(named) && err == nil; i++ {
		_, err = requeue(named[i])
	}
	if err == nil {
		answer(w, http.StatusAccepted, "application/json", result)
	}
	return err
}

// find returns all the dead letters that ids name, or none.
func (a *archive) find(ctx context.Context, ids []string) (entries []*jetstream.RawStreamMsg, _ error) {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		if _, err := strconv.ParseUint(id, 10, 63); err != nil {
			return nil, refuse(http.StatusBadRequest, "%.40q is not the id of a dead letter, which is a number", id)
		}
		entry, err := a.ledger.GetLastMsgForSubject(ctx, a.names.DeadLetter(a.spec.SubscriptionID, id))
		if err != nil {
			return nil, cmp.Or(ignoreMissing(err), refuse(http.StatusNotFound, "this subscription has no dead letter %s", id))
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// requeue takes a dead letter off the list only after its replay is stored. It leaves one that the list does not show.
func (a *archive) requeue(ctx context.Context, entry *jetstream.RawStreamMsg) (queued bool, _ error) {
	sequence := eventOf(entry.Subject)
	if visible, _, err := a.read(ctx, sequence); visible == "" {
		return false, err
	}
	if _, err := a.js.Publish(ctx, a.names.Replay(a.spec.SubscriptionID, strconv.FormatUint(sequence, 10)), nil); err != nil {
		return false, err
	}
	// It is gone already if the event has failed again. Otherwise a failure here leaves it listed, which loses nothing.
	_ = a.ledger.DeleteMsg(ctx, entry.Sequence)
	return true, nil
}
