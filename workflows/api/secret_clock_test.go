package api

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/activities/wakeup"
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

const day = 24 * time.Hour

func days(count time.Duration) *metav1.Duration { return &metav1.Duration{Duration: count * day} }

// runClock runs a secret's clock on the real activities for 100 days, and returns what happened on which day.
func runClock(t *testing.T, policy adminv1.SecretRotation, keycloakRotates bool) (diary []string) {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env, start := suite.NewTestWorkflowEnvironment(), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	env.SetStartTime(start)
	note := func(event string) { diary = append(diary, fmt.Sprintf("%d %s", env.Now().Sub(start)/day, event)) }

	rover := object.Request{Ref: object.Ref{Kind: "Rover", Namespace: "dev--shop--web", Name: "app"}}
	inZone := metav1.ObjectMeta{Namespace: "dev--main", Name: "main"}
	cluster := fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(
		&adminv1.Zone{
			ObjectMeta: metav1.ObjectMeta{Namespace: "dev", Name: "main"},
			Spec:       adminv1.ZoneSpec{IdentityProvider: adminv1.IdentityProvider{SecretRotation: &policy}},
		},
		&gatewayv1.Gateway{ObjectMeta: inZone},
		&identityv1.Realm{ObjectMeta: inZone, Spec: identityv1.RealmSpec{SecretRotation: keycloakRotates}},
		&roverv1.Rover{ObjectMeta: metav1.ObjectMeta{Namespace: rover.Namespace, Name: rover.Name}, Spec: roverv1.RoverSpec{Zone: "main"}},
		&identityv1.Client{ObjectMeta: rover.Derive(rover.Namespace, "client")},
		&notificationv1.NotificationChannel{ObjectMeta: metav1.ObjectMeta{Namespace: rover.Namespace, Name: "mail"}},
	).WithInterceptorFuncs(interceptor.Funcs{
		Create: func(ctx context.Context, c client.WithWatch, o client.Object, options ...client.CreateOption) error {
			if n, ok := o.(*notificationv1.Notification); ok {
				var properties struct{ ThresholdBefore string }
				assert.NoError(t, json.Unmarshal(n.Spec.Properties.Raw, &properties))
				note(string(n.Spec.Purpose) + " " + properties.ThresholdBefore)
			}
			return c.Create(ctx, o, options...)
		},
		Update: func(ctx context.Context, c client.WithWatch, o client.Object, options ...client.UpdateOption) error {
			table, _ := credentials.Read(o.(*corev1.Secret)).Timetable(&policy, env.Now())
			note(string(table.Phase))
			return c.Update(ctx, o, options...)
		},
	}).Build()

	activities := &kube.Credentials{Store: store.New(cluster, nil), Now: env.Now}
	_, err := activities.IssueCredentials(t.Context(), rover)
	require.NoError(t, err)
	env.RegisterActivity(activities)
	// This plays the Rover's pass, without Keycloak.
	env.RegisterActivityWithOptions(func(ctx context.Context, call wakeup.Call) error {
		issue, err := activities.IssueCredentials(ctx, object.Request{Ref: call.Ref})
		if issue.Staged {
			_, err = activities.PromoteSecret(ctx, rover)
		} else if issue.Obstacle != nil {
			note("blocked")
		}
		env.SignalWorkflow(object.ChangedSignal, object.Change{})
		return err
	}, activity.RegisterOptions{Name: "Wake"})
	env.RegisterDelayedCallback(func() {
		note("still open")
		env.CancelWorkflow()
	}, 100*day)
	env.ExecuteWorkflow(runSecretClock, object.Ref{Kind: credentials.ClockKind, Namespace: rover.Namespace, Name: rover.Name})
	return diary
}

func TestASecretOverTime(t *testing.T) {
	manual := adminv1.SecretRotation{Enabled: true, GracePeriod: *days(2), ExpirationPeriod: *days(60)}
	reminding, automatic := manual, manual
	reminding.NotificationThresholds = []adminv1.NotificationThreshold{{Before: *days(20), Repeat: days(7)}, {Before: *days(2), Repeat: days(1)}}
	automatic.AutoRotateBefore = days(20)

	assert.Equal(t, []string{
		"40 secret-rotation-expiring 480h0m0s", "47 secret-rotation-expiring 480h0m0s", "54 secret-rotation-expiring 480h0m0s",
		"58 secret-rotation-expiring 48h0m0s", "59 secret-rotation-expiring 48h0m0s", "60 Expired", "60 blocked",
	}, runClock(t, reminding, true))

	assert.Equal(t, []string{
		"40 Rotating", "40 secret-rotation-completed ", "40 Grace", "42 Valid",
		"80 Rotating", "80 secret-rotation-completed ", "80 Grace", "82 Valid", "100 still open",
	}, runClock(t, automatic, true))

	assert.Equal(t, []string{"40 blocked", "60 Rotating", "60 secret-rotation-completed ", "60 Valid"},
		runClock(t, automatic, false)[:4], "a secret that can get no grace period is used to its end")
}
