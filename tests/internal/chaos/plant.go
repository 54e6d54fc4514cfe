package chaos

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
)

// planted is what the checks must say of the bugs that Plant puts into the proxies.
var planted = []Finding{
	{Grant, "storefront to /stock/v1 in main, with a subscription: false"},
	{Ready, "Rover storefront at generation 2: Kong still has"},
	{Ready, "Rover warehouse at generation 2: Kong does not route /stock/v1"},
	{Twin, "Kong's services windlass.default.ENV.main.shop--orders--stock-v1 is"},
	{Orphan, "Kong's acls windlass.default.ENV.main.shop--orders--stock-v1 of ENV:main:shop--web--storefront"},
	{Finalizer, "ConfigBundle"},
	{Decision, "shop--finance--billing--cart-v1 is Pending after [], and should be Granted"},
	{Secret, "upstream"},
}

// Plant makes a run without faults, in which the proxies have bugs. It returns what that found, and what it should have found and did not.
func (r *Rig) Plant(ctx context.Context, logs string) (result Result, missed []Finding) {
	n := r.newRun(Options{Patience: 5 * time.Second, Logs: logs})
	wishes := n.script.wishes
	wishes["Rover warehouse"] = providing("warehouse", "/red", false, false, stock, shipped)
	wishes["Rover checkout"] = providing("checkout", "/red", false, false, cart)
	wishes["Rover storefront"] = storefront.asking(homeZone, nil, stock, shipped)
	wishes["Rover billing"] = billing.asking(homeZone, nil, cart)
	result = n.play(ctx, n.trip)
	// The leaked password stays in Temporal's files, where the next run would find it.
	r.secrets["upstream"] = rand.Text()
	return result, slices.DeleteFunc(slices.Clone(planted), func(want Finding) bool {
		return slices.ContainsFunc(result.Findings, func(f Finding) bool { return f.Check == want.Check && strings.Contains(f.Text, want.Text) })
	})
}

// trip waits until all works, plants the bugs, and makes the moves that run into them.
func (r *run) trip(ctx context.Context) error {
	waiting := pair{billing, cart}
	if err := insist(ctx, func() error {
		if r.subject.call(ctx, homeZone, pair{storefront, stock}, r.tokens[storefront].Load().text) != http.StatusOK {
			return errors.New("storefront gets no access")
		}
		return r.kube.Get(ctx, client.ObjectKey{Namespace: r.subject.team(providerTeam), Name: waiting.approval()}, &approvalv1.Approval{})
	}); err != nil {
		return err
	}
	r.listen(map[string]func(*http.Request, []byte) *http.Response{kong: r.brokenKong(), apiServer: r.brokenAPIServer(waiting)}) //nolint:bodyclose // These are functions, not responses.
	bundle := slices.IndexFunc(r.script.deck, func(res resource) bool { return res.name == "ConfigBundle" })
	return errors.Join(
		r.wish(ctx, "Rover storefront", storefront.asking(homeZone, nil, shipped)),
		r.wish(ctx, "Rover warehouse", providing("warehouse", "/blue", false, false, stock, shipped)),
		r.decide(ctx, waiting, approvalv1.ActionAllow),
		r.withdraw(ctx, r.script.deck[bundle]))
}

// brokenKong keeps every grant, forgets each write of a service, and once names a password in an error.
func (r *run) brokenKong() func(*http.Request, []byte) *http.Response {
	var leaked atomic.Bool
	return func(request *http.Request, sent []byte) *http.Response {
		switch path := request.URL.Path; {
		case request.Method == http.MethodDelete && strings.Contains(path, "/acls/"):
			return answer(http.StatusNoContent, "")
		case request.Method == http.MethodPut && strings.HasPrefix(path, "/services/") && bytes.Contains(sent, []byte(r.subject.name)):
			return answer(http.StatusOK, string(sent))
		case strings.Contains(request.URL.RawQuery, "warehouse") && !leaked.Swap(true):
			return answer(http.StatusInternalServerError, fmt.Sprintf(`{"message":"cannot sign in with %s"}`, r.secrets["upstream"]))
		}
		return nil
	}
}

// brokenAPIServer takes no write of the ConfigBundle's finalizers, nor of one Approval.
func (r *run) brokenAPIServer(waiting pair) func(*http.Request, []byte) *http.Response {
	return func(request *http.Request, _ []byte) *http.Response {
		path := request.URL.Path
		if writes(request) && r.subject.holds(path) && (strings.HasSuffix(path, "/configbundles/settings") || strings.HasSuffix(path, "/approvals/"+waiting.approval())) {
			return answer(http.StatusInternalServerError, `{"message":"a planted bug"}`)
		}
		return nil
	}
}
