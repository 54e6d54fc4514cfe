package chaos

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const callTimeout = 3 * time.Second

// token is an access token, and the secret that it was had for.
type token struct {
	text, secret string
	issued       time.Time
}

func (s *side) credentials(ctx context.Context, namespace, rover string) (map[string][]byte, error) {
	var secret corev1.Secret
	err := s.kube.Get(ctx, client.ObjectKey{Namespace: namespace, Name: names.Credentials(rover)}, &secret)
	return secret.Data, err
}

// signIn returns a consumer's token: the one that it has, if that is recent and its secret has not changed.
func (s *side) signIn(ctx context.Context, c consumer, held token) (token, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	given, err := s.credentials(ctx, s.team(c.team), c.name)
	fresh := token{secret: string(given[api.ClientSecretKey]), issued: time.Now()}
	if err != nil || fresh.secret == held.secret && time.Since(held.issued) < 10*time.Second {
		return held, err
	}
	if fresh.text, err = fixture.Token(ctx, string(given[api.TokenURLKey]), url.Values{
		"grant_type": {"client_credentials"}, "client_id": {c.clientID()}, "client_secret": {fresh.secret},
	}); err != nil {
		return held, err
	}
	return fresh, nil
}

// call returns the status that a zone's gateway answers, or 0. Of a stream of events it asks only the headers.
func (s *side) call(ctx context.Context, zone string, p pair, bearer string) int {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	method, path := http.MethodGet, p.offer.resource
	if !p.offer.isAPI() {
		method, path = http.MethodHead, fmt.Sprint(layout.StreamPath, "/", path, "/", s.subscriptionID(p))
	}
	response, _ := fixture.Send(ctx, method, s.stack.GatewayURL()+"/"+s.name+"-"+zone+path, bearer, "")
	return response.Status
}

func (c consumer) zones() []string {
	if c.roams {
		return []string{homeZone, otherZone}
	}
	return []string{homeZone}
}

// renewTokens keeps the last token that each consumer could get, as an application would. So one that has been deleted still calls.
func (r *run) renewTokens(ctx context.Context) {
	_, _ = r.adminToken(ctx, 20*time.Second) // So that no status waits for a login.
	for _, c := range consumers {
		held := r.tokens[c].Load()
		renewed, _ := r.subject.signIn(ctx, c, *held)
		r.tokens[c].Store(&renewed)
	}
}

// callAll tries every offer with every consumer's token, and with none.
func (r *run) callAll(ctx context.Context) {
	for _, p := range pairs() {
		bearer := r.tokens[p.consumer].Load().text
		for _, zone := range p.consumer.zones() {
			// An API has one address for all, so one consumer's try is enough. A stream has one for each.
			if (p.consumer.roams || !p.offer.isAPI()) && r.subject.call(ctx, zone, p, "") == http.StatusOK {
				r.find(Grant, "%s in %s without a token", p.offer.resource, zone)
			}
			if bearer != "" {
				before := r.ledger.account(p).gate
				r.judgeCall(p, zone, r.subject.call(ctx, zone, p, bearer), before)
			}
		}
	}
}

func (r *run) judgeCall(p pair, zone string, status int, before gate) {
	now := r.ledger.account(p)
	switch shut := now.shutSince(before); {
	case status == http.StatusOK && shut:
		r.find(Grant, "%s in %s, with a subscription: %t, while the Approval is %s", p, zone, now.asked.open, now.state)
	case status == http.StatusOK:
		r.count(func(t *Tally) { t.Passed++ })
	case status == http.StatusForbidden && shut:
		r.count(func(t *Tally) { t.Barred++ })
	}
}

func (s *side) subscriptionID(p pair) string {
	return layout.SubscriptionID(s.name, p.offer.resource, p.consumer.clientID())
}
