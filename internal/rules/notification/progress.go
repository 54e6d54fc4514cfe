package notification

import (
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	// Kind is the kind of a Notification, and the type of its workflow.
	Kind = "Notification"
	// Patience is how long a message is worth sending.
	Patience = 24 * time.Hour
	// retention is how long Windlass keeps its own Notifications.
	retention = 60 * 24 * time.Hour
	// madeAnnotation holds the time of a Notification's first creation, which a restore would forget.
	madeAnnotation = "notification.windlass.dev/made"
	givenUp        = "given up after a day"
)

// Plan is what is left to do for a Notification.
type Plan struct {
	Channels []common.ObjectRef `json:"channels,omitempty"`
	// TimeLeft is what remains of Patience.
	TimeLeft time.Duration `json:"timeLeft,omitempty"`
}

// Delivery is one Notification on its way through one channel.
type Delivery struct {
	Notification object.Ref       `json:"notification"`
	Channel      common.ObjectRef `json:"channel"`
}

// TypeOf returns a channel's type.
func TypeOf(channel *notificationv1.NotificationChannel) notificationv1.ChannelType {
	switch {
	case channel.Spec.MSTeams != nil:
		return notificationv1.ChannelMSTeams
	case channel.Spec.Webhook != nil:
		return notificationv1.ChannelWebhook
	}
	return notificationv1.ChannelEmail
}

// Carries reports whether a channel takes n. A channel made after n does not, or it would get all old messages.
func Carries(channel *notificationv1.NotificationChannel, n *notificationv1.Notification) bool {
	named := slices.Contains(n.Spec.Channels, common.ObjectRef{Namespace: channel.Namespace, Name: channel.Name})
	return (named || !n.CreationTimestamp.Before(&channel.CreationTimestamp)) && !slices.Contains(channel.Spec.Ignore, n.Spec.Purpose)
}

func key(channel common.ObjectRef) string { return channel.Namespace + "/" + channel.Name }

func sentKeys(n *notificationv1.Notification) []string {
	return strings.FieldsFunc(n.Annotations[notificationv1.SentAnnotation], func(r rune) bool { return r == ',' })
}

// Sent reports whether a channel has taken n.
func Sent(n *notificationv1.Notification, channel common.ObjectRef) bool {
	return slices.Contains(sentKeys(n), key(channel))
}

// MarkSent records that a channel has taken n.
func MarkSent(n *notificationv1.Notification, channel common.ObjectRef) {
	if !Sent(n, channel) {
		metav1.SetMetaDataAnnotation(&n.ObjectMeta, notificationv1.SentAnnotation, strings.Join(append(sentKeys(n), key(channel)), ","))
	}
}

// Date notes on a new Notification when it was made, unless it says so already.
func Date(n *notificationv1.Notification, now time.Time) {
	if n.Annotations[madeAnnotation] == "" {
		metav1.SetMetaDataAnnotation(&n.ObjectMeta, madeAnnotation, now.UTC().Format(time.RFC3339))
	}
}

func made(n *notificationv1.Notification) time.Time {
	if noted, err := time.Parse(time.RFC3339, n.Annotations[madeAnnotation]); err == nil {
		return noted
	}
	return n.CreationTimestamp.Time
}

// Open reports whether some channel may still have to take n.
func Open(n *notificationv1.Notification) bool {
	ready := meta.FindStatusCondition(n.Status.Conditions, common.Ready)
	return ready == nil || ready.ObservedGeneration != n.Generation || ready.Status != metav1.ConditionTrue && !strings.HasPrefix(ready.Message, givenUp)
}

// Outlived reports whether n is one of Windlass's own, and old enough to be deleted.
func Outlived(n *notificationv1.Notification, now time.Time) bool {
	_, own := object.OwnerOf(n)
	return own && now.Sub(made(n)) > retention
}

// PlanFor returns those of n's channels that have not taken it, while there is time.
func PlanFor(n *notificationv1.Notification, channels []common.ObjectRef, now time.Time) Plan {
	left := made(n).Add(Patience).Sub(now)
	if left < time.Second {
		return Plan{}
	}
	return Plan{slices.DeleteFunc(slices.Clone(channels), func(channel common.ObjectRef) bool { return Sent(n, channel) }), left}
}

// NoteFailure puts into n's status why a channel did not take it, or not for everybody.
func NoteFailure(n *notificationv1.Notification, channel common.ObjectRef, cause error, now time.Time) {
	const maxCause = 500
	if message := object.Shorten(cause.Error(), maxCause); n.Status.States[key(channel)].ErrorMessage != message {
		setState(n, key(channel), notificationv1.SendState{Sent: Sent(n, channel), Timestamp: metav1.NewTime(now), ErrorMessage: message})
	}
}

func setState(n *notificationv1.Notification, channel string, state notificationv1.SendState) {
	if n.Status.States == nil {
		n.Status.States = map[string]notificationv1.SendState{}
	}
	n.Status.States[channel] = state
}

// Conclude brings n's status in line with what was sent. While trying is true, some channel is still being tried.
func Conclude(n *notificationv1.Notification, channels []common.ObjectRef, trying bool, now time.Time) {
	sent, wanted := sentKeys(n), map[string]bool{}
	for _, channel := range sent {
		if !n.Status.States[channel].Sent {
			setState(n, channel, notificationv1.SendState{Sent: true, Timestamp: metav1.NewTime(now)})
		}
	}
	var causes []string
	for _, channel := range channels {
		if wanted[key(channel)] = true; !Sent(n, channel) {
			cause := n.Status.States[key(channel)].ErrorMessage
			if cause == "" {
				cause = "no answer"
			}
			causes = append(causes, "channel "+channel.Name+": "+cause)
		}
	}
	maps.DeleteFunc(n.Status.States, func(channel string, state notificationv1.SendState) bool { return !state.Sent && !wanted[channel] })

	verdict, open := object.Provisioned("sent to %s", strings.Join(sent, ", ")), strings.Join(causes, "; ")
	switch {
	case len(causes) == 0 && len(sent) == 0:
		verdict = object.Provisioned("no channel carries this purpose, so nothing was sent")
	case len(causes) == 0:
	case trying:
		verdict = object.Because(common.ReasonError, "%s; retrying", open)
	case len(PlanFor(n, channels, now).Channels) == 0:
		verdict = object.Blocked("%s: %s", givenUp, open)
	default:
		verdict = object.Blocked("%s", open)
	}
	verdict.Apply(n)
}
