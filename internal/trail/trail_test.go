package trail

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/audit"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

const key = "0123456789abcdef0123456789abcdef"

func newLocation(t *testing.T) Location {
	l := Location{Log: t.TempDir(), KeyFile: filepath.Join(t.TempDir(), "key")}
	require.NoError(t, os.WriteFile(l.KeyFile, []byte(key), 0o600))
	return l
}

func open(t *testing.T, l Location) *Log {
	log, err := l.Open()
	require.NoError(t, err)
	return log
}

func newCluster(id types.UID, objects ...client.Object) client.Client {
	system := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: metav1.NamespaceSystem, UID: id}}
	return fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(append(objects, system)...).Build()
}

func newGrant() (*approvalv1.Approval, *gatewayv1.ConsumeRoute) {
	asker, at := object.Ref{Kind: "Rover", Namespace: "prod--shop--web", Name: "till"}, common.ObjectRef{Namespace: "prod--shop--orders", Name: "till"}
	a := approval.Case{}.Ask(approval.Question{
		Asker: asker, Approval: at, Action: approval.Subscribe, Strategy: approvalv1.StrategyAuto,
		Requester: approvalv1.Party{TeamName: "shop--web", Application: "till"}, Terms: approvalv1.Terms{Resource: "/orders/v1"},
	})
	return a, &gatewayv1.ConsumeRoute{ObjectMeta: asker.Derive(asker.Namespace, "till"), Spec: gatewayv1.ConsumeRouteSpec{Approval: at, Scopes: []string{"a b", "c"}}}
}

// direct returns a Recorder whose cache is never behind.
func direct(log *Log, cluster client.Reader) *Recorder { return NewRecorder(log, cluster, cluster) }

// recording returns a function that has a new Recorder make a pass, and tells what that has added.
func recording(t *testing.T, l Location) func(client.Reader) []string {
	reader := open(t, l)
	return func(cluster client.Reader) (added []string) {
		require.NoError(t, direct(open(t, l), cluster).Record(t.Context()))
		require.NoError(t, reader.Follow(t.Context(), func(r audit.Record) { added = append(added, r.Type+" "+r.Action+" "+r.Result) }))
		return added
	}
}

func TestEachChangeIsRecordedOnce(t *testing.T) {
	l, ctx := newLocation(t), t.Context()
	a, route := newGrant()
	rollout := &deliveryv1.Rollout{ObjectMeta: metav1.ObjectMeta{Namespace: "fleet", Name: "shop"}}
	rollout.Spec.Progress.Phase = deliveryv1.PhaseSoaking
	cluster, record := newCluster("one", a, route, rollout), recording(t, l)
	assert.Equal(t, []string{"cluster started success", "grant granted success", "rollout Soaking success"}, record(cluster))
	granted := time.Now()

	// The log masks this reason, and must still know it again.
	order := &roverv1.Revocation{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "leak"}}
	order.Spec = roverv1.RevocationSpec{Team: "shop--web", Application: "till", Order: roverv1.Order{By: "ann", Reason: "seen at https://a:b@example.com"}}
	require.NoError(t, cluster.Create(ctx, order))
	assert.Equal(t, []string{"revocation revoked success", "grant ended revoked"}, record(cluster))
	assert.Empty(t, record(cluster))

	order.Spec.Lifted = &roverv1.Order{By: "bob", At: metav1.NowMicro()}
	require.NoError(t, cluster.Update(ctx, order))
	assert.Equal(t, []string{"revocation lifted success", "grant granted success"}, record(cluster))

	require.NoError(t, approval.Decide(a, &approvalv1.Decision{Spec: approvalv1.DecisionSpec{Action: approvalv1.ActionSuspend, By: "ann", At: metav1.NowMicro()}}))
	require.NoError(t, cluster.Update(ctx, a))
	require.NoError(t, cluster.Delete(ctx, rollout))
	assert.Equal(t, []string{"decision Suspend success", "grant ended suspended", "rollout ended deleted"}, record(cluster))
	assert.Empty(t, record(cluster))

	then, err := Access(ctx, open(t, l), "prod", granted)
	require.NoError(t, err)
	require.Len(t, then.Grants, 1)
	assert.Equal(t, route.Spec.Scopes, then.Grants[0].Scopes)
	_, err = Access(ctx, open(t, l), "prd", granted)
	assert.ErrorContains(t, err, "no grant in an environment prd")

	state := NewState()
	require.NoError(t, open(t, l).Follow(ctx, state.Add))
	assert.Empty(t, state.Grants(time.Now()))
	assert.Equal(t, "ann", state.Against(nameOf(a)).Spec.By)
	assert.Equal(t, "bob", state.Revocations()[0].Spec.Lifted.By)
}

func TestACacheThatIsBehindUndoesNoRecord(t *testing.T) {
	granted, route := newGrant()
	suspended := granted.DeepCopy()
	require.NoError(t, approval.Decide(suspended, &approvalv1.Decision{Spec: approvalv1.DecisionSpec{Action: approvalv1.ActionSuspend, By: "ann", At: metav1.NowMicro()}}))
	order := &roverv1.Revocation{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "leak"}, Spec: roverv1.RevocationSpec{Team: "shop--web", Application: "till"}}
	empty, allowed, stopped, revoked := newCluster("one"), newCluster("one", granted, route), newCluster("one", suspended), newCluster("one", granted, route, order)
	// A suspension covers the team's other applications too.
	sibling, siblingRoute := granted.DeepCopy(), route.DeepCopy()
	sibling.Name, sibling.Spec.Requester.Application, siblingRoute.Name, siblingRoute.Spec.Approval.Name = "app", "app", "app", "app"
	bothStopped, siblingAllowed := newCluster("one", suspended, sibling), newCluster("one", granted, sibling, siblingRoute)

	for name, c := range map[string]struct {
		recorded []client.Reader
		cache    client.Reader
	}{
		"before a grant":                        {[]client.Reader{allowed}, empty},
		"before a grant's end":                  {[]client.Reader{allowed, empty}, allowed},
		"before a grant that was never written": {[]client.Reader{stopped}, allowed},
		"before a sibling's suspension":         {[]client.Reader{bothStopped}, siblingAllowed},
		"before a Revocation":                   {[]client.Reader{revoked}, allowed},
	} {
		l := newLocation(t)
		record := recording(t, l)
		for _, cluster := range c.recorded {
			record(cluster)
		}
		live := c.recorded[len(c.recorded)-1]
		require.NoError(t, NewRecorder(open(t, l), live, c.cache).Record(t.Context()))
		assert.Empty(t, record(live), name)
	}
}

func TestNewGrantsComeFromTheCache(t *testing.T) {
	l := newLocation(t)
	a, route := newGrant()
	require.NoError(t, NewRecorder(open(t, l), newCluster("one"), newCluster("one", a, route)).Record(t.Context()))
	access, err := Access(t.Context(), open(t, l), "prod", time.Now())
	require.NoError(t, err)
	assert.Len(t, access.Grants, 1)
}

func TestOnlyARestoreHandsTheLogToAnotherCluster(t *testing.T) {
	l := newLocation(t)
	a, route := newGrant()
	old, record := newCluster("old", a, route), recording(t, l)
	record(old)
	assert.ErrorIs(t, direct(open(t, l), newCluster("new")).Record(t.Context()), errForeign)

	mode := &adminv1.RestoreMode{ObjectMeta: metav1.ObjectMeta{Name: adminv1.RestoreModeName, UID: "first"}}
	assert.Empty(t, record(newCluster("new", mode)))
	mode.Status.EndedAt, a.CreationTimestamp = new(metav1.Now()), metav1.Now()
	assert.Equal(t, []string{"cluster restored success"}, record(newCluster("new", mode, a, route)))
	assert.ErrorIs(t, direct(open(t, l), old).Record(t.Context()), errForeign)
}

func TestDamageShows(t *testing.T) {
	const second = "00000000000000000003.jsonl"
	for saying, damage := range map[string]func([]byte) []byte{
		"the line was changed": func(data []byte) []byte { return bytes.Replace(data, []byte("ann"), []byte("bob"), 1) },
		"lines were removed":   func(data []byte) []byte { return data[bytes.IndexByte(data, '\n')+1:] },
		"should come next":     func(data []byte) []byte { return data[:bytes.IndexByte(data, '\n')+1] },
		"it is empty":          func([]byte) []byte { return nil },
	} {
		l := newLocation(t)
		log, path := open(t, l), filepath.Join(l.Log, second)
		for range 3 {
			require.NoError(t, log.Append(t.Context(), audit.Event{Actor: "ann"}, audit.Event{Actor: "ann"}))
			require.NoError(t, log.Follow(t.Context(), func(audit.Record) {}))
		}
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, os.Remove(path))
		require.NoError(t, os.WriteFile(path, damage(data), 0o600))
		_, err = Access(t.Context(), open(t, l), "", time.Now())
		assert.ErrorContains(t, err, saying)
	}
}

func TestUnderAnotherKeyTheLogWaitsForTheFirst(t *testing.T) {
	l := newLocation(t)
	a, route := newGrant()
	record := recording(t, l)
	record(newCluster("one", a, route))

	changed := Location{Log: l.Log, KeyFile: filepath.Join(t.TempDir(), "key")}
	require.NoError(t, os.WriteFile(changed.KeyFile, []byte(strings.ToUpper(key)), 0o600))
	assert.ErrorContains(t, direct(open(t, changed), newCluster("one")).Record(t.Context()), "put back the key that the log began with")
	assert.Equal(t, []string{"grant ended deleted"}, record(newCluster("one")))
}

func TestLocations(t *testing.T) {
	l := newLocation(t)
	require.NoError(t, os.WriteFile(l.KeyFile, []byte("\ufeff"+key+"\r\n"), 0o600))
	assert.Equal(t, key, string(open(t, l).chain.Key))
	for _, address := range []string{"s3://", "https://example.com/log", "s3://me:hunter2@bucket", "s3://bucket?key=hunter2", "s3://bucket?endpoint=example.com"} {
		_, err := Location{Log: address, KeyFile: l.KeyFile}.Open()
		assert.ErrorIs(t, err, errAddress, address)
	}
	assert.ErrorIs(t, open(t, Location{Log: filepath.Join(l.Log, "unmounted"), KeyFile: l.KeyFile}).Follow(t.Context(), nil), os.ErrNotExist)
	require.NoError(t, os.WriteFile(l.KeyFile, []byte(strings.Repeat(" ", 40)+"short"), 0o600))
	_, err := l.Open()
	assert.ErrorContains(t, err, "it has 5 characters, and needs 32")
}

// lenient is a store that takes a second write for a name.
type lenient struct{ folder }

func (l lenient) create(ctx context.Context, name string, data []byte) error {
	if err := l.folder.create(ctx, name, data); !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

func TestAStoreThatOverwritesKeepsFailing(t *testing.T) {
	l := newLocation(t)
	log := open(t, l)
	log.shelf = lenient{folder(l.Log)}
	recorder := direct(log, newCluster("one"))
	assert.ErrorIs(t, recorder.Record(t.Context()), errOverwrites)
	assert.ErrorIs(t, recorder.Record(t.Context()), errOverwrites, "a pass without news must not end the alert")
}

func TestARevocationOutlastsItsEnvironmentUntilThatIsMadeAnew(t *testing.T) {
	state, deleted := NewState(), time.Now()
	order := &roverv1.Revocation{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "leak"}}
	order.Spec.Lifted = &roverv1.Order{By: "bob", At: metav1.NowMicro()}
	e := revocationFact(order)
	state.Add(audit.Record{Event: e})
	e.Action, e.Actor, e.Time = ended, itself, deleted
	state.Add(audit.Record{Event: e})

	grant := func(environment string, since time.Time) {
		state.Add(audit.Record{Event: grantFact(insight.Grant{Environment: environment, Since: since})})
	}
	grant("prod", deleted.Add(-time.Hour))
	grant("test", deleted.Add(time.Hour))
	require.Len(t, state.Revocations(), 1)
	assert.Equal(t, "bob", state.Revocations()[0].Spec.Lifted.By)
	grant("prod", deleted.Add(time.Hour))
	assert.Empty(t, state.Revocations())
}
