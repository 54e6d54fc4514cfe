package insight

import (
	"maps"
	"slices"
	"strings"

	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/rules/config"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func (s *survey) cluster(n *Node, cluster *clusterv1.Cluster) {
	if n.State == Ready || len(n.Causes) > 0 {
		return
	}
	if target := cluster.Spec.Target; target != nil && strings.HasPrefix(n.Message, "waiting for") {
		at := delivery.Absolute(target.RenderRegistryRef, cluster.Namespace)
		registry := object.Ref{Kind: "Registry", Namespace: at.Namespace, Name: at.Name}
		if strings.Contains(n.Message, "ReferenceGrant") {
			n.add(s.ungranted(n, "Target", registry))
		}
		s.blame(n, registry)
	}
	for _, step := range cluster.Status.Steps {
		if step.State == clusterv1.StepFailed && strings.HasPrefix(n.Message, "step "+step.Name+" ") {
			// The title is the one that Temporal knows the call by.
			failed := n.part(step.Name, Failing, n.Message)
			failed.Since = step.Since.UTC()
			n.add(failed)
		}
	}
}

func (s *survey) codeInstance(n *Node, instance *codev1.CodeInstance) {
	for _, component := range instance.Status.Components {
		if component.Ready || !strings.Contains(n.Message, component.Name+" (") {
			continue
		}
		workload := about(object.Ref{Kind: component.Kind, Namespace: instance.Namespace, Name: component.Name}, Waiting)
		if workload.Message = component.Message; strings.HasPrefix(component.Message, "failed") {
			workload.State = Failing
			workload.fix(kubectl("logs", workload.Object), "See why it failed")
			workload.fix(kubectl("delete", workload.Object), "Then have it run again")
		} else {
			workload.fix(kubectl("describe", workload.Object), "See what its pods wait for")
		}
		n.add(workload)
	}
	if instance.Spec.Backup.RestoreFromBackupMode && n.State == Blocked && strings.Contains(n.Message, "restoreFromBackupMode") {
		n.State = Paused
		n.fix(kubectl("patch", n.Object, "--type=merge", "-p", `{"spec":{"backup":{"restoreFromBackupMode":false}}}`), "Once the backup is restored, start GitLab")
	}
}

func (s *survey) configBundle(n *Node, bundle *configv1.ConfigBundle) {
	if n.State != Blocked {
		return
	}
	copied := object.Ref{Kind: "ConfigMap", Namespace: bundle.Namespace, Name: config.Name(bundle)}
	if stored, err := s.read(copied); err == nil && !n.Object.Owns(stored) {
		taken := stranger(copied)
		taken.fix(edit(n.Object), "Or set the bundle's spec.configMapName")
		n.add(taken)
	}
	if author := bundle.Spec.Author.Username; bundle.Status.Refused > 0 {
		refused := n.part("rights of "+author, Denied, "Windlass writes and restarts only what the bundle's author may")
		refused.fix(shell("kubectl", "create", "rolebinding", bundle.Name, "--clusterrole=edit", "--user="+author, "-n", "NAMESPACE"),
			"The owner of each namespace gives the author the right, for example as an editor")
		refused.fix(edit(n.Object), "Or narrow spec.namespaceSelector")
		n.add(refused)
	}
}

func (s *survey) notification(n *Node, notification *notificationv1.Notification) {
	if n.State == Ready {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(notification.Status.States)) {
		namespace, name, _ := strings.Cut(key, "/")
		if state := notification.Status.States[key]; !state.Sent {
			n.add(s.failedSend(object.Ref{Kind: "NotificationChannel", Namespace: namespace, Name: name}, state, n.State))
		}
	}
}

func (s *survey) failedSend(channel object.Ref, send notificationv1.SendState, state State) *Node {
	// The title is the one that Temporal knows the call by.
	n := &Node{Title: "sending through " + channel.Name, State: state, Message: send.ErrorMessage, Since: send.Timestamp.UTC(), subject: channel}
	if strings.Contains(send.ErrorMessage, "Environment") {
		n.subject = environmentOf(channel)
	}
	if strings.HasPrefix(send.ErrorMessage, "it does not exist") {
		n.add(s.missing(channel))
	}
	if template, awaited := strings.CutPrefix(send.ErrorMessage, "waiting for NotificationTemplate "); awaited {
		name, _, _ := strings.Cut(template, ";")
		n.add(s.missing(inEnvironment(channel, "NotificationTemplate", name)))
	}
	s.findSecret(n)
	return n
}

// channel judges a NotificationChannel by the last message that it was given.
func (s *survey) channel(n *Node, o object.Object) {
	var last notificationv1.SendState
	for _, notification := range search[notificationv1.Notification](s, o.GetNamespace(), nil) {
		if send, tried := notification.Status.States[o.GetNamespace()+"/"+o.GetName()]; tried && !send.Timestamp.Before(&last.Timestamp) {
			last = send
		}
	}
	switch {
	case last.Timestamp.IsZero():
		n.Message = "no message that is still stored was sent through it"
	case last.Sent:
		n.Message = "the last message was sent at " + stamp(last.Timestamp.Time)
	default:
		n.add(s.failedSend(n.Object, last, Failing))
	}
}
