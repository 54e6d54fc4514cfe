// Package notify holds the activities that send Notifications by mail and over HTTP.
package notify

import (
	"cmp"
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/notification"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

const (
	sendTimeout    = 30 * time.Second
	recordInterval = 200 * time.Millisecond
)

// Activities send Notifications.
type Activities struct {
	Store *store.Store

	channels bulkhead
}

// PlanNotification returns the channels that have still to take a Notification, and deletes one that is too old to keep.
func (a *Activities) PlanNotification(ctx context.Context, request object.Request) (notification.Plan, error) {
	return store.Compute(ctx, a.Store, request, func(view *store.View) (notification.Plan, error) {
		switch n := store.Get[notificationv1.Notification](view, request.Namespace, request.Name); {
		case !object.Present(n):
			return notification.Plan{}, nil
		case notification.Outlived(n, time.Now()):
			return notification.Plan{}, view.Delete(n)
		default:
			return notification.PlanFor(n, channelsOf(view, n), time.Now()), nil
		}
	})
}

// ReportNotification says how sending has ended.
func (a *Activities) ReportNotification(ctx context.Context, ref object.Ref) error {
	return a.update(ctx, ref, func(view *store.View, n *notificationv1.Notification) error {
		return view.SetStatus(n, func() { notification.Conclude(n, channelsOf(view, n), false, time.Now()) })
	})
}

// SendNotification sends through one channel, unless that has taken the message before, and records the outcome.
func (a *Activities) SendNotification(ctx context.Context, delivery notification.Delivery) error {
	send, failure := store.Compute(ctx, a.Store, object.Request{Ref: delivery.Notification}, func(view *store.View) (sender, error) {
		return prepare(view, delivery)
	})
	if failure == nil && send == nil {
		return nil
	}
	// A send that has begun is seen through and recorded, or the next attempt would repeat it.
	ctx = context.WithoutCancel(ctx)
	if failure == nil {
		sending, cancel := context.WithTimeout(ctx, sendTimeout)
		defer cancel()
		failure = a.channels.pass(delivery.Channel, func() error { return send(sending) })
	}
	if err := a.record(ctx, delivery, failure); err != nil || !taken(failure) {
		return errors.Join(failure, err)
	}
	return nil
}

// taken reports whether a send that ended with failure, which may be nil, must not be made again.
func taken(failure error) bool { return failure == nil || errors.Is(failure, errNotForAll) }

// record keeps trying for a while, since the other channels write too, and a success that is lost is sent again.
func (a *Activities) record(ctx context.Context, delivery notification.Delivery, failure error) error {
	var last error
	timeout := wait.PollUntilContextTimeout(ctx, recordInterval, sendTimeout, true, func(ctx context.Context) (bool, error) {
		last = a.update(ctx, delivery.Notification, func(view *store.View, n *notificationv1.Notification) error {
			if taken(failure) && !notification.Sent(n, delivery.Channel) {
				notification.MarkSent(n, delivery.Channel)
				if err := view.Put(n); err != nil {
					return err
				}
			}
			return view.SetSharedStatus(n, func() {
				if failure != nil {
					notification.NoteFailure(n, delivery.Channel, failure, time.Now())
				}
				notification.Conclude(n, channelsOf(view, n), true, time.Now())
			})
		})
		return last == nil, nil
	})
	return cmp.Or(last, timeout)
}

func (a *Activities) update(ctx context.Context, ref object.Ref, change func(*store.View, *notificationv1.Notification) error) error {
	return a.Store.With(ctx, object.Request{Ref: ref}, func(view *store.View) error {
		if n := store.Get[notificationv1.Notification](view, ref.Namespace, ref.Name); object.Present(n) {
			return change(view, n)
		}
		return nil
	})
}

// channelsOf returns the channels that n is for. A named one that is missing is among them.
func channelsOf(view *store.View, n *notificationv1.Notification) []common.ObjectRef {
	var refs []common.ObjectRef
	for _, ref := range n.Spec.Channels {
		if !notification.MayName(n, ref) {
			continue
		}
		if channel := store.Get[notificationv1.NotificationChannel](view, ref.Namespace, ref.Name); channel == nil || notification.Carries(channel, n) {
			refs = append(refs, ref)
		}
	}
	if len(n.Spec.Channels) > 0 {
		return refs
	}
	for _, channel := range store.List[notificationv1.NotificationChannel](view, n.Namespace, "", "") {
		if notification.Carries(channel, n) {
			refs = append(refs, common.ObjectRef{Namespace: channel.Namespace, Name: channel.Name})
		}
	}
	return refs
}

// sender sends one prepared message.
type sender func(context.Context) error

// prepare returns nil if there is nothing to send.
func prepare(view *store.View, delivery notification.Delivery) (sender, error) {
	environment := delivery.Notification.Environment()
	n := store.Get[notificationv1.Notification](view, delivery.Notification.Namespace, delivery.Notification.Name)
	if !object.Present(n) || notification.Sent(n, delivery.Channel) {
		return nil, nil
	}
	channel := store.Get[notificationv1.NotificationChannel](view, delivery.Channel.Namespace, delivery.Channel.Name)
	if channel == nil {
		return nil, object.Blocked("it does not exist; create it in namespace %s", delivery.Channel.Namespace).Halt()
	}
	channelType := notification.TypeOf(channel)
	message, err := notification.Compose(n, channelType,
		store.Get[notificationv1.NotificationTemplate](view, environment, notification.TemplateName(n.Spec.Purpose, channelType)))
	if err != nil {
		return nil, err
	}
	// Every attempt carries the same id, so a receiver can drop the repeat that a crash may cause.
	id := names.Digest(string(n.UID), channel.Namespace, channel.Name)
	if channelType == notificationv1.ChannelEmail {
		return prepareMail(view, store.Get[adminv1.Environment](view, environment, environment), channel.Spec.Email, n.Spec.Sender.Name, id, message)
	}
	return prepareRequest(view, channel, id, message.Body)
}
