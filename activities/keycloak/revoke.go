package keycloak

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/Nerzal/gocloak/v13"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/revocation"
	"github.com/windlass-dev/windlass/internal/store"
)

// DisableClient keeps a zone's realm from issuing tokens to a Rover, whatever is paused.
func (a *Activities) DisableClient(ctx context.Context, task api.ZoneTask) error {
	var r *realm
	err := a.Store.With(ctx, task.Request, func(view *store.View) (err error) {
		if r, err = findRealm(view, task.Environment(), task.Zone); !r.recorded() {
			return nil
		}
		return err
	})
	if !r.recorded() || err != nil {
		return err
	}
	_, clientID := credentials.Holder(task.Ref)
	return a.as(ctx, r.admin, func(s session) error {
		found, err := s.GetClients(ctx, s.token, r.name, gocloak.GetClientsParams{ClientID: &clientID})
		if err != nil || len(found) == 0 || !gocloak.PBool(found[0].Enabled) {
			return ignoreAbsent(err)
		}
		have := found[0]
		if *have.ID != a.clientUUID(r, clientID) && !a.marks(have.Attributes) {
			return errors.New("the client in Keycloak is not this Windlass's; disable it there")
		}
		// Sending the whole client back could undo a rotation that is under way.
		return ignoreAbsent(s.UpdateClient(ctx, s.token, r.name, gocloak.Client{
			ID: have.ID, ClientID: have.ClientID, Enabled: new(false), ServiceAccountsEnabled: have.ServiceAccountsEnabled,
		}))
	})
}

// historyOf returns the Revocations of a client's owner.
func (r *realm) historyOf(owner object.Ref) revocation.History {
	return slices.DeleteFunc(slices.Clone(r.revocations), func(order *roverv1.Revocation) bool { return revocation.Subject(order) != owner })
}

// writeClient runs a client's writes, or under a hold only finds out whether any is due. Afterwards it asks
// the source for a Revocation, which the writes would have undone if it came while they were on their way.
func (a *Activities) writeClient(ctx context.Context, task api.ZoneTask, r *realm, hold *object.Hold, write func(session) error) error {
	_, clientID := credentials.Holder(task.Ref)
	failure := a.about(ctx, r, clientID, func(s session) error {
		if hold == nil {
			return write(s)
		}
		gate := &readOnly{next: s.RestyClient().GetClient().Transport}
		s.RestyClient().SetTransport(gate)
		if err := write(s); !gate.refused {
			return err
		}
		return hold.Err()
	})
	// If that late check fails, the next attempt or the revoker's next round makes up for it.
	if a.afterAbandoned(ctx, r, clientID, func(ctx context.Context) { _ = a.disableIfRevoked(ctx, task) }) {
		return cmp.Or(failure, ctx.Err())
	}
	return cmp.Or(failure, a.disableIfRevoked(ctx, task))
}

func (a *Activities) disableIfRevoked(ctx context.Context, task api.ZoneTask) error {
	if revoked, err := a.Store.Revoked(ctx, task.Ref); !revoked {
		return err
	}
	return a.DisableClient(ctx, task)
}

// readOnly lets no write through, and remembers whether one was tried.
type readOnly struct {
	next    http.RoundTripper
	refused bool
}

func (t *readOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet {
		return t.next.RoundTrip(request)
	}
	t.refused = true
	return nil, errors.New("writes are held")
}
