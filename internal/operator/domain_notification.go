package operator

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/notification"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

var notificationDomain = domain{
	kinds: []kind{reconciled(habits[*notificationv1.Notification]{
		dependsOn: notificationTopics, needsWorkflow: notification.Open, unpaced: true,
		lane: func(_, _ *notificationv1.Notification) lane { return normal },
	})},
	watches: []watch{
		environmentWatch,
		watchingMetadata(&adminv1.Zone{}, settingsTriggers),
		watchingMetadata(&notificationv1.NotificationChannel{}, settingsTriggers),
		watchingMetadata(&notificationv1.NotificationTemplate{}, settingsTriggers),
		watchingMetadata(&corev1.Secret{}, settingsTriggers),
	},
	overdue: outlivedNotifications,
	gates: []gate{
		admitting(checks[*notificationv1.Notification]{
			home: anyHome, leavesNothing: true,
			stamp: func(_ context.Context, r review[*notificationv1.Notification]) (object.Findings, error) {
				if r.previous == nil {
					notification.Date(r.object, time.Now())
				}
				return object.Findings{}, nil
			},
			validate: func(_ context.Context, r review[*notificationv1.Notification]) (object.Findings, error) {
				return notification.ValidateNotification(r.object), nil
			},
		}),
		admitting(checks[*notificationv1.NotificationTemplate]{
			validate: func(_ context.Context, r review[*notificationv1.NotificationTemplate]) (object.Findings, error) {
				return notification.ValidateTemplate(r.object), nil
			},
		}),
		admitting(checks[*notificationv1.NotificationChannel]{home: anyHome, validate: validateChannel}),
	},
}

// sendingTopic is touched by whatever in a namespace could let a message through that is stuck.
const sendingTopic = "sending"

func notificationTopics(n *notificationv1.Notification) []topic {
	if !notification.Open(n) {
		return nil
	}
	environment := names.Environment(n.Namespace)
	topics := []topic{environmentTopic(environment), topicOf(sendingTopic, environment, ""), topicOf(sendingTopic, n.Namespace, "")}
	for _, channel := range n.Spec.Channels {
		topics = append(topics, topicOf(sendingTopic, channel.Namespace, ""))
	}
	return topics
}

func settingsTriggers(before, after *metav1.PartialObjectMetadata) []trigger {
	changed := either(before, after)
	// A Secret has no generation.
	return when(specChanged(before, after) || changed.Generation == 0, background, topicOf(sendingTopic, changed.Namespace, ""))
}

func outlivedNotifications(ctx context.Context, cached client.Reader) ([]trigger, error) {
	var all notificationv1.NotificationList
	err := cached.List(ctx, &all, client.UnsafeDisableDeepCopy)
	var triggers []trigger
	for _, n := range pointers(all.Items) {
		triggers = append(triggers, when(notification.Outlived(n, time.Now()), background, topicOf(notification.Kind, n.Namespace, n.Name))...)
	}
	return triggers, err
}

func validateChannel(ctx context.Context, r review[*notificationv1.NotificationChannel]) (object.Findings, error) {
	var all adminv1.ZoneList
	err := r.live.List(ctx, &all)
	return notification.ValidateChannel(r.object, api.ReachOf(names.Environment(r.object.Namespace), pointers(all.Items))), err
}
