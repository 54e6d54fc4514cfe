package chaos

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/windlass-dev/windlass/internal/process"
)

// maxArmed keeps faults from piling up before a system that nobody calls.
const maxArmed = 4

var errCut = errors.New("a fault has cut the connection")

// listener is told what passes a proxy. Each function may be nil.
type listener struct {
	// struck is called when a fault hits its first request.
	struck func(f fault, request string)
	// wrote is called for each write that the system accepted, before its sender hears of that.
	wrote func(r *http.Request, sent, answer []byte)
	// bug may answer in the system's place.
	bug func(r *http.Request, sent []byte) *http.Response
}

// proxy stands between Windlass and one system, and lets armed faults strike the requests.
type proxy struct {
	*httptest.Server
	upstream http.RoundTripper

	mu           sync.Mutex
	listener     listener
	armed        []*armedFault
	stalledUntil time.Time
}

type armedFault struct {
	fault
	hits int
}

// newProxy returns a proxy that has yet to be started.
func newProxy(address string, upstream http.RoundTripper) (*proxy, error) {
	target, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	p, silent := &proxy{upstream: upstream}, log.New(io.Discard, "", 0)
	p.Server = httptest.NewUnstartedServer(&httputil.ReverseProxy{
		Transport: p, ErrorLog: silent,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Del("Accept-Encoding")
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	})
	p.Config.ErrorLog = silent
	return p, nil
}

// stop does not wait for open watches.
func (p *proxy) stop() { _ = p.Config.Close() }

func (p *proxy) listen(l listener) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.listener = l
}

// arm has a fault wait for its requests, and reports whether there was room for it.
func (p *proxy) arm(f fault) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.armed) == maxArmed {
		return false
	}
	p.armed = append(p.armed, &armedFault{fault: f})
	return true
}

func (p *proxy) disarm() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.armed = nil
}

// draw returns the oldest armed fault of the given sorts that a request is subject to.
func (p *proxy) draw(r *http.Request, sorts ...sort) (fault, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.armed, func(f *armedFault) bool { return slices.Contains(sorts, f.sort) && (writes(r) || !f.writesOnly) })
	if i < 0 {
		return fault{}, false
	}
	f := p.armed[i]
	if f.hits++; f.hits == 1 && p.listener.struck != nil {
		p.listener.struck(f.fault, r.Method+" "+r.URL.Path)
	}
	if f.hits == f.requests {
		p.armed = slices.Delete(p.armed, i, i+1)
	}
	if f.sort == hang {
		p.stalledUntil = time.Now().Add(f.lasts)
	}
	return f.fault, true
}

func writes(r *http.Request) bool { return r.Method != http.MethodGet && r.Method != http.MethodHead }

// RoundTrip passes one request on, or not. One whose sender has given up during a hang is dropped.
func (p *proxy) RoundTrip(r *http.Request) (*http.Response, error) {
	p.mu.Lock()
	l := p.listener
	p.mu.Unlock()
	// A server notices that the sender has gone only once it has read the body.
	sent, err := buffer(&r.Body)
	if err != nil {
		return nil, err
	}
	if l.bug != nil {
		if response := l.bug(r, sent); response != nil {
			return response, nil
		}
	}
	switch f, struck := p.draw(r, hang, failure); {
	case !struck:
	case f.sort == hang:
		if process.Sleep(r.Context(), f.lasts); r.Context().Err() != nil {
			return nil, errCut
		}
	case f.status == 0:
		return nil, errCut
	default:
		return answer(f.status, fmt.Sprintf(`{"message":"fault %d"}`, f.number)), nil
	}

	response, err := p.upstream.RoundTrip(r)
	switch {
	case err != nil:
		return nil, err
	case r.URL.Query().Get("watch") == "true":
		response.Body = &stalling{response.Body, r.Context(), p}
	case writes(r) && response.StatusCode < http.StatusMultipleChoices:
		reply, err := buffer(&response.Body)
		if err != nil {
			return nil, err
		}
		if l.wrote != nil {
			l.wrote(r, sent, reply)
		}
		if _, struck := p.draw(r, lostReply); struck {
			return nil, errCut
		}
	}
	return response, nil
}

// buffer reads a body, which may be nil, and leaves a copy in its place.
func buffer(body *io.ReadCloser) ([]byte, error) {
	if *body == nil {
		return nil, nil
	}
	defer (*body).Close()
	data, err := io.ReadAll(*body)
	*body = io.NopCloser(bytes.NewReader(data))
	return data, err
}

func answer(status int, body string) *http.Response {
	return &http.Response{
		StatusCode: status, Header: http.Header{"Content-Type": {"application/json"}},
		Body: io.NopCloser(bytes.NewBufferString(body)), ContentLength: int64(len(body)),
	}
}

// stalling is a watch that hangs with the rest of its server, so that the caches behind it fall behind.
type stalling struct {
	io.ReadCloser
	ctx   context.Context
	proxy *proxy
}

func (s *stalling) Read(into []byte) (int, error) {
	n, err := s.ReadCloser.Read(into)
	s.proxy.mu.Lock()
	left := time.Until(s.proxy.stalledUntil)
	s.proxy.mu.Unlock()
	if left > 0 {
		process.Sleep(s.ctx, left)
	}
	return n, err
}
