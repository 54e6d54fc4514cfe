package recovery

import (
	"crypto/rand"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/trail"
)

const provider = "prod--shop--orders"

// clusterWith has an automatic grant of each name.
func clusterWith(grants ...string) client.Client {
	objects := []client.Object{&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: metav1.NamespaceSystem, UID: "cluster"}}}
	for _, name := range grants {
		asker, at := object.Ref{Kind: "Rover", Namespace: "prod--shop--" + name, Name: name}, common.ObjectRef{Namespace: provider, Name: name}
		objects = append(objects, approval.Case{}.Ask(approval.Question{
			Asker: asker, Approval: at, CaseID: name, Action: approval.Subscribe, Strategy: approvalv1.StrategyAuto,
			Requester: approvalv1.Party{TeamName: "shop--" + name, Application: name}, Terms: approvalv1.Terms{Resource: "/orders/v1"},
		}), &gatewayv1.ConsumeRoute{ObjectMeta: asker.Derive(asker.Namespace, name), Spec: gatewayv1.ConsumeRouteSpec{Approval: at}})
	}
	return fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(objects...).Build()
}

func get(t *testing.T, cluster client.Client, name string) *approvalv1.Approval {
	a := &approvalv1.Approval{}
	require.NoError(t, cluster.Get(t.Context(), client.ObjectKey{Namespace: provider, Name: name}, a))
	return a
}

// staleBackup returns an Examiner for a backup whose grants have since met the fates that they are named after.
func staleBackup(t *testing.T) Examiner {
	location := trail.Location{Log: t.TempDir(), KeyFile: filepath.Join(t.TempDir(), "key")}
	require.NoError(t, os.WriteFile(location.KeyFile, []byte(rand.Text()+rand.Text()), 0o600))
	backup, later := clusterWith("kept", "suspended", "resumed", "deleted"), clusterWith("kept", "suspended", "resumed", "new")
	record := func(cluster client.Reader) {
		log, err := location.Open()
		require.NoError(t, err)
		require.NoError(t, trail.NewRecorder(log, cluster, cluster).Record(t.Context()))
	}
	decide := func(name string, action approvalv1.Action) {
		a, decision := get(t, later, name), &approvalv1.Decision{Spec: approvalv1.DecisionSpec{Action: action, By: "ann", At: metav1.NowMicro()}}
		decision.Name = string(action)
		require.NoError(t, approval.Decide(a, decision))
		require.NoError(t, later.Update(t.Context(), a))
		record(later)
	}
	record(backup)
	decide("suspended", approvalv1.ActionSuspend)
	decide("resumed", approvalv1.ActionSuspend)
	decide("resumed", approvalv1.ActionResume)
	return Examiner{Cluster: backup, HTTP: &http.Client{}, Audit: location}
}

func TestWhatEndedAfterTheBackupStaysEnded(t *testing.T) {
	const (
		granted, suspended, rejected = approvalv1.StateGranted, approvalv1.StateSuspended, approvalv1.StateRejected
		of                           = " Approval " + provider + "/"
	)
	for name, c := range map[string]struct {
		spec  adminv1.RestoreModeSpec
		steps []string
		// states are those of kept, suspended, resumed and deleted.
		states []approvalv1.State
	}{
		"plain": {
			steps:  []string{"revoke" + of + "deleted", "revoke" + of + "suspended", "lose" + of + "new"},
			states: []approvalv1.State{granted, suspended, granted, rejected},
		},
		"regrant": {
			spec:   adminv1.RestoreModeSpec{Regrant: true},
			steps:  []string{"regrant" + of + "deleted", "revoke" + of + "suspended", "lose" + of + "new"},
			states: []approvalv1.State{granted, suspended, granted, granted},
		},
		"without the log": {spec: adminv1.RestoreModeSpec{WithoutAuditLog: true}, states: []approvalv1.State{granted, granted, granted, granted}},
	} {
		t.Run(name, func(t *testing.T) {
			e, mode := staleBackup(t), &adminv1.RestoreMode{Spec: c.spec}
			mode.Spec.Accept = "unseen"
			status, accepted, err := e.Answer(t.Context(), mode)
			require.NoError(t, err)
			var steps []string
			for _, step := range status.Difference {
				steps = append(steps, step.Action+" "+step.Subject)
			}
			assert.Equal(t, c.steps, steps)
			assert.False(t, accepted)
			assert.Equal(t, granted, get(t, e.Cluster, "suspended").Spec.State)

			mode.Spec.Accept = status.Digest
			_, accepted, err = e.Answer(t.Context(), mode)
			require.NoError(t, err)
			assert.True(t, accepted)
			for i, grant := range []string{"kept", "suspended", "resumed", "deleted"} {
				assert.Equal(t, c.states[i], get(t, e.Cluster, grant).Spec.State, grant)
			}
		})
	}
}

func TestNothingIsAcceptedThatWasNotSeen(t *testing.T) {
	e, mode := staleBackup(t), &adminv1.RestoreMode{}
	status, _, err := e.Answer(t.Context(), mode)
	require.NoError(t, err)
	mode.Spec.Accept = status.Digest
	require.NoError(t, e.Cluster.Delete(t.Context(), get(t, e.Cluster, "kept")))
	_, accepted, err := e.Answer(t.Context(), mode)
	require.NoError(t, err)
	assert.False(t, accepted)

	e.Audit.Log = t.TempDir()
	_, _, err = e.Answer(t.Context(), mode)
	assert.ErrorIs(t, err, trail.ErrEmpty)
}

func TestDeliveriesThatHaveEndedAreClosedBeforeRestoreModeEnds(t *testing.T) {
	e, mode := staleBackup(t), &adminv1.RestoreMode{}
	for _, name := range []string{"kept", "suspended", "deleted"} {
		asker := object.Ref{Kind: "Rover", Namespace: "prod--shop--" + name, Name: name}
		require.NoError(t, e.Cluster.Create(t.Context(), &pubsubv1.Subscriber{
			ObjectMeta: asker.Derive(asker.Namespace, name), Spec: pubsubv1.SubscriberSpec{Active: true, Approval: common.ObjectRef{Namespace: provider, Name: name}},
		}))
	}
	activeAfterAnswer := func() (active []string) {
		status, _, err := e.Answer(t.Context(), mode)
		require.NoError(t, err)
		mode.Spec.Accept = status.Digest
		var all pubsubv1.SubscriberList
		require.NoError(t, e.Cluster.List(t.Context(), &all))
		for _, subscriber := range all.Items {
			if subscriber.Spec.Active {
				active = append(active, subscriber.Name)
			}
		}
		return active
	}
	assert.Len(t, activeAfterAnswer(), 3, "looking changes nothing")
	assert.Equal(t, []string{"kept"}, activeAfterAnswer())
}

func TestADecisionThatIsNotPutBackIsListed(t *testing.T) {
	e := staleBackup(t)
	a := get(t, e.Cluster, "suspended")
	a.Spec.Strategy, a.Spec.State, a.Spec.Requested.State, a.Spec.InForce = approvalv1.StrategySimple, approvalv1.StatePending, approvalv1.StatePending, nil
	require.NoError(t, e.Cluster.Update(t.Context(), a))
	status, _, err := e.Answer(t.Context(), &adminv1.RestoreMode{})
	require.NoError(t, err)
	require.NotEmpty(t, status.Difference)
	last := status.Difference[len(status.Difference)-1]
	assert.Equal(t, "rewind Approval "+provider+"/suspended", last.Action+" "+last.Subject)
	assert.Contains(t, last.Reason, "it is Pending again, without the Suspend by ann")
}
