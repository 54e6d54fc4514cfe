package eventapi

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/event/layout"
)

const (
	maxProblemBytes = 16 << 10
	// maxLineBytes holds an event of the largest size, even if all of it had to be escaped.
	maxLineBytes = 8 * MaxEventBytes
)

// Client calls the event service as one application.
type Client struct {
	// HTTP adds the application's token.
	HTTP *http.Client
	// URL is the gateway's.
	URL string
}

// Publish sends events in as few batches as the limits allow, and returns how many are known to be stored.
func (c Client) Publish(ctx context.Context, events []json.RawMessage) (stored int, _ error) {
	for stored < len(events) {
		body, count := []byte{'['}, 0
		for _, event := range events[stored:min(len(events), stored+MaxBatchEvents)] {
			if count > 0 && len(body)+len(event) >= MaxBatchBytes {
				break
			}
			body, count = append(append(body, event...), ','), count+1
		}
		body[len(body)-1] = ']'
		response, err := c.send(ctx, http.MethodPost, layout.PublishPath, http.Header{"Content-Type": {BatchType}}, body)
		if err != nil {
			return stored, err
		}
		_ = response.Body.Close()
		stored += count
	}
	return stored, nil
}

// ErrStreamEnded says that a stream was open and has ended. Opening it again with the last id loses nothing.
var ErrStreamEnded = errors.New("the stream ended")

// Stream hands each event to receive until that returns an error. It starts after lastID if that is set, and keeps it up to date.
func (c Client) Stream(ctx context.Context, eventType, subscriptionID string, lastID *string, receive func(event string) error) error {
	header := http.Header{"Accept": {"text/event-stream"}}
	if *lastID != "" {
		header.Set("Last-Event-ID", *lastID)
	}
	response, err := c.send(ctx, http.MethodGet, layout.StreamPath+"/"+url.PathEscape(eventType)+"/"+subscriptionID, header, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, maxLineBytes)
	for id, event := *lastID, ""; lines.Scan(); {
		switch field, value, _ := strings.Cut(lines.Text(), ": "); {
		case field == "id":
			id = value
		case field == "data":
			event = value
		case lines.Text() == "":
			// Only a blank line shows that the event came whole.
			if *lastID = id; event != "" {
				err = receive(event)
			}
			if event = ""; err != nil {
				return err
			}
		}
	}
	return ErrStreamEnded
}

// DeadLetters returns all those of the subscription to a type.
func (c Client) DeadLetters(ctx context.Context, eventType string) ([]DeadLetter, error) {
	all := []DeadLetter{}
	for cursor := ""; ; {
		page, err := ask[DeadLetters](ctx, c, http.MethodGet, eventType, "/dead-letters?cursor="+url.QueryEscape(cursor))
		if all, cursor = append(all, page.Items...), page.Next; err != nil || cursor == "" {
			return all, err
		}
	}
}

// Replay has dead letters delivered again: those with the ids, or without any, all.
func (c Client) Replay(ctx context.Context, eventType string, ids ...string) (replayed int, _ error) {
	query := url.Values{"id": ids}
	if len(ids) == 0 {
		query.Set("all", "true")
	}
	for {
		result, err := ask[Replayed](ctx, c, http.MethodPost, eventType, "/dead-letters/replay?"+query.Encode())
		if replayed += result.Replayed; err != nil || result.Next == "" {
			return replayed, err
		}
		query.Set("cursor", result.Next)
	}
}

// Secret returns what the callbacks of the subscription to a type are signed with.
func (c Client) Secret(ctx context.Context, eventType string) (string, error) {
	answer, err := ask[Secret](ctx, c, http.MethodGet, eventType, "/secret")
	return answer.Secret, err
}

func ask[Answer any](ctx context.Context, c Client, method, eventType, path string) (answer Answer, _ error) {
	response, err := c.send(ctx, method, layout.SubscriptionsPath+"/"+url.PathEscape(eventType)+path, http.Header{}, nil)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return answer, fmt.Errorf("reading the answer of %s: %w", c.URL, err)
	}
	return answer, nil
}

// send returns a *Problem for every answer but a success.
func (c Client) send(ctx context.Context, method, path string, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := c.HTTP.Do(request)
	if err != nil || response.StatusCode/100 == 2 {
		return response, err
	}
	defer response.Body.Close()
	var problem Problem
	_ = json.NewDecoder(io.LimitReader(response.Body, maxProblemBytes)).Decode(&problem) // Kong's own answers have another form.
	hint := ""
	if response.StatusCode == http.StatusNotFound {
		hint = "; does the zone have an EventConfig?"
	}
	problem.Status, problem.Detail = response.StatusCode, cmp.Or(problem.Detail, "the gateway answered "+response.Status+hint)
	return nil, &problem
}
