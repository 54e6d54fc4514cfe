package keycloak

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"sync"
	"time"
)

const (
	// writePatience bounds how long a write without an answer holds up those after it.
	writePatience = 30 * time.Second
	// wholeRealm is the subject of writes that concern no one client.
	wholeRealm = ""
)

// inOrder sends the requests about one client or realm. Keycloak carries out a write even if its sender has given up,
// so an old deletion could undo what the next attempt has made. Here a write outlives its sender, and later requests wait for its answer.
type inOrder struct {
	next    http.RoundTripper
	subject string
	// unanswered has a channel for each subject with a write under way, which is closed at its end.
	unanswered *sync.Map
}

// about is like as, for work that writes the client or the realm that subject names.
func (a *Activities) about(ctx context.Context, r *realm, subject string, work func(session) error) error {
	ordered := inOrder{cmp.Or(a.HTTP.Transport, http.DefaultTransport), r.keyOf(subject), &a.unanswered}
	return a.as(ctx, r.admin, func(s session) error {
		s.GoCloak = a.connect(r.admin.url)
		s.RestyClient().SetTransport(ordered)
		return work(s)
	})
}

func (r *realm) keyOf(subject string) string { return r.admin.url + " " + r.name + " " + subject }

// afterAbandoned runs then in the background, once a write that outlives its sender has ended. It reports whether there is one.
func (a *Activities) afterAbandoned(ctx context.Context, r *realm, subject string, then func(context.Context)) bool {
	answered, busy := a.unanswered.Load(r.keyOf(subject))
	if !busy || ctx.Err() == nil {
		return false
	}
	go func() {
		<-answered.(chan struct{})
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writePatience)
		defer cancel()
		then(ctx)
	}()
	return true
}

func (t inOrder) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, answered := request.Context(), make(chan struct{})
	for {
		earlier, busy := t.unanswered.Load(t.subject)
		if !busy && request.Method == http.MethodGet {
			return t.next.RoundTrip(request)
		}
		if !busy {
			if earlier, busy = t.unanswered.LoadOrStore(t.subject, answered); !busy {
				break
			}
		}
		if err := await(ctx, earlier.(chan struct{})); err != nil {
			return nil, err
		}
	}
	var response *http.Response
	var failure error
	go func() {
		defer close(answered)
		defer t.unanswered.Delete(t.subject)
		response, failure = t.finish(request) //nolint:bodyclose // finish has closed it.
	}()
	if err := await(ctx, answered); err != nil {
		return nil, err
	}
	return response, failure
}

// finish makes a write that its sender cannot cancel, unless that has given up already.
func (t inOrder) finish(request *http.Request) (*http.Response, error) {
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(request.Context()), writePatience)
	defer cancel()
	response, err := t.next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
