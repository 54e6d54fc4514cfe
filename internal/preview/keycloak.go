package preview

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/activities/keycloak"
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	"github.com/windlass-dev/windlass/internal/rehearsal"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/outside"
)

// recorder lets reads and logins through to Keycloak. It notes every other call, and answers it itself.
// So the activities that write can run as they are, one at a time.
type recorder struct {
	next        http.RoundTripper
	zone, owner object.Ref
	writes      []outside.Write
}

func (r *recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodGet || strings.HasSuffix(request.URL.Path, "/protocol/openid-connect/token") {
		return r.next.RoundTrip(request)
	}
	write := outside.Write{Action: outside.Change, System: "Keycloak", Place: r.zone.Namespace + "/" + r.zone.Name, Kind: "realm", Name: r.zone.Namespace, Owner: r.zone}
	// The path goes on with the realm, a collection, an id, and a part of that object.
	_, below, _ := strings.Cut(request.URL.Path, "/admin/realms")
	path := strings.FieldsFunc(below, func(c rune) bool { return c == '/' })
	if len(path) > 0 {
		write.Name = path[0]
	}
	ofClient := len(path) > 1 && path[1] == "clients"
	if ofClient {
		if write.Kind, write.Name, write.Owner = "client", path[len(path)-1], r.owner; r.owner != r.zone {
			_, write.Name = credentials.Holder(r.owner)
		}
	}
	switch whole := len(path) <= 1 || ofClient && len(path) <= 3; {
	case whole && request.Method == http.MethodPost:
		write.Action = outside.Create
	case whole && request.Method == http.MethodDelete:
		write.Action = outside.Delete
	}
	r.writes = append(r.writes, write)
	var err error
	if request.Body != nil {
		err = request.Body.Close()
	}
	return &http.Response{StatusCode: http.StatusNoContent, Header: http.Header{}, Body: http.NoBody, Request: request}, err
}

// realms previews the zones' Keycloaks.
type realms struct {
	stage      *rehearsal.Rehearsal
	activities *keycloak.Activities
	recorder   recorder
	known      map[object.Ref]answer
}

// answer is what a Keycloak said about a zone's realm.
type answer struct {
	facts  api.RealmFacts
	err    error
	absent bool
}

// ensure asks each Keycloak once. Where it has no answer, planning goes on with a guess.
func (r *realms) ensure(ctx context.Context, plan api.ZonePlan) (api.RealmFacts, error) {
	zone := plan.Request.Ref
	said, asked := r.known[zone]
	if !asked {
		r.recorder.zone, r.recorder.owner = zone, zone
		said.facts, said.err = r.activities.EnsureRealm(ctx, plan)
		said.absent = slices.ContainsFunc(r.recorder.writes, func(w outside.Write) bool { return w.Owner == zone && w.Action == outside.Create })
		r.known[zone] = said
	}
	if said.err != nil && !halted(said.err) {
		return r.stage.Guess(ctx, plan)
	}
	return said.facts, said.err
}

// compare records the writes to a zone's clients. The sweep finds those that should go, but reads no
// Secret, so each client that should be there is looked at too.
func (r *realms) compare(ctx context.Context, zone *adminv1.Zone) (err error) {
	request := object.Request{Ref: object.RefTo("Zone", zone)}
	r.recorder.zone, r.recorder.owner = request.Ref, request.Ref
	var owners []object.Ref
	switch said := r.known[request.Ref]; {
	case said.absent:
	case said.err != nil:
		return said.err
	default:
		if owners, err = r.activities.SweepRealm(ctx, request); err != nil {
			return err
		}
	}
	for _, record := range rehearsal.All[identityv1.Client](r.stage) {
		if owner, _ := object.OwnerOf(record); owner.Environment() == zone.Namespace && record.Labels[common.ZoneLabel] == zone.Name {
			owners = append(owners, owner)
		}
	}
	for _, owner := range slices.DeleteFunc(owners, func(owner object.Ref) bool { return owner == request.Ref || owner.Environment() != zone.Namespace }) {
		r.recorder.owner = owner
		if err := r.activities.SyncClient(ctx, api.ZoneTask{Request: object.Request{Ref: owner}, Zone: zone.Name}); err != nil && !halted(err) {
			return err
		}
	}
	if r.recorder.owner = request.Ref; object.Deleting(zone) {
		return r.activities.RemoveRealm(ctx, api.ZonePlan{Request: request})
	}
	return nil
}

func halted(err error) bool {
	var halt *object.HaltError
	return errors.As(err, &halt)
}
