package kongstandin

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"
)

var errNoPeer = errors.New("failure to get a peer from the ring-balancer")

// peer is what the proxy has learned about a target.
type peer struct {
	down                bool
	successes, failures int
	probed              time.Time
	// credit drives the weighted round-robin, and calls the least-connections choice.
	credit, calls int
}

// balancer sends one call to the targets of an upstream.
type balancer struct {
	kong     *Kong
	upstream document
	retries  int
}

func (b balancer) RoundTrip(request *http.Request) (*http.Response, error) {
	b.probe(request.Context())
	var tried []*peer
	for {
		address, chosen := b.choose(tried)
		if chosen == nil {
			return nil, errNoPeer
		}
		attempt := request.Clone(request.Context())
		attempt.URL.Host = address
		response, err := b.kong.upstreams.RoundTrip(attempt)
		b.kong.mu.Lock()
		chosen.calls--
		chosen.learn(part(part(b.upstream, "healthchecks"), "passive"), response)
		b.kong.mu.Unlock()
		if tried = append(tried, chosen); err == nil || len(tried) > b.retries || request.Body != nil {
			return response, err
		}
	}
}

// eachTarget must be called with the lock held.
func (b balancer) eachTarget(visit func(target document, p *peer)) {
	for _, id := range b.kong.tables.children(targetKind, text(b.upstream, "id")) {
		if b.kong.peers[id] == nil {
			b.kong.peers[id] = &peer{}
		}
		visit(b.kong.tables.rows[targetKind][id], b.kong.peers[id])
	}
}

// choose picks a healthy target. Only least-connections avoids those that this call has tried.
func (b balancer) choose(tried []*peer) (address string, chosen *peer) {
	b.kong.mu.Lock()
	defer b.kong.mu.Unlock()
	var best float64
	total := 0
	b.eachTarget(func(target document, p *peer) {
		weight := number(target, "weight")
		if p.down || weight == 0 {
			return
		}
		p.credit, total = p.credit+weight, total+weight
		score := float64(p.credit)
		if text(b.upstream, "algorithm") == "least-connections" {
			if score = float64(weight) / float64(p.calls+1); slices.Contains(tried, p) {
				score = 0
			}
		}
		if chosen == nil || score > best {
			address, chosen, best = text(target, "target"), p, score
		}
	})
	if chosen != nil {
		chosen.credit, chosen.calls = chosen.credit-total, chosen.calls+1
	}
	return address, chosen
}

// probe makes the active checks that are due. Kong makes them in the background; making them as a call
// arrives leaves that call the same choice, and needs no goroutine.
func (b balancer) probe(ctx context.Context) {
	checks, now := part(part(b.upstream, "healthchecks"), "active"), b.kong.now()
	due := map[string]*peer{}
	b.kong.mu.Lock()
	b.eachTarget(func(target document, p *peer) {
		state := "healthy"
		if p.down {
			state = "unhealthy"
		}
		every := time.Duration(number(part(checks, state), "interval")) * time.Second
		if every == 0 || now.Sub(p.probed) >= every {
			if p.probed = now; every > 0 {
				due[text(target, "target")] = p
			}
		}
	})
	b.kong.mu.Unlock()
	for address, p := range due {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		var response *http.Response
		if request, err := http.NewRequestWithContext(ctx, http.MethodGet, text(checks, "type")+"://"+address+text(checks, "http_path"), nil); err == nil {
			if response, err = b.kong.upstreams.RoundTrip(request); err == nil {
				_ = response.Body.Close() // Only the status counts.
			}
		}
		cancel()
		b.kong.mu.Lock()
		p.learn(checks, response)
		b.kong.mu.Unlock()
	}
}

// learn counts an answer, or with nil a failed connection, by the active or the passive checks.
func (p *peer) learn(checks document, response *http.Response) {
	healthy, unhealthy := part(checks, "healthy"), part(checks, "unhealthy")
	lists := func(rule document) bool {
		known, _ := rule["http_statuses"].([]any)
		return slices.Contains(known, any(float64(response.StatusCode)))
	}
	limit := 0
	switch {
	case response == nil:
		limit = number(unhealthy, "tcp_failures")
	case lists(unhealthy):
		limit = number(unhealthy, "http_failures")
	case lists(healthy) && number(healthy, "successes") > 0:
		p.successes, p.failures = p.successes+1, 0
		p.down = p.down && p.successes < number(healthy, "successes")
	}
	if limit > 0 {
		p.successes, p.failures = 0, p.failures+1
		p.down = p.down || p.failures >= limit
	}
}
