// Package kube holds the activities that read and write Kubernetes: planning, recording and reporting.
package kube

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/store"
)

// Status holds the activity that every domain's workflows use.
type Status struct{ Store *store.Store }

// ReportVerdict says on an object why its run has stopped, or is taking long.
func (s *Status) ReportVerdict(ctx context.Context, report object.Report) error {
	return s.Store.With(ctx, object.Request{Ref: report.Ref}, func(view *store.View) error {
		if o, hasConditions := view.Find(report.Ref).(object.Reconciled); hasConditions {
			return view.Conclude(o, report.Verdict)
		}
		return nil
	})
}

// warn puts a warning Event on o, once for each occasion however often it is called.
func warn(view *store.View, o object.Object, occasion, reason, message string) error {
	const maxMessage = 1000
	kind, now := scheme.GroupVersionKind(o), metav1.Now()
	name := "windlass." + names.Digest(string(o.GetUID()), occasion)
	if store.Get[corev1.Event](view, o.GetNamespace(), name) != nil {
		return nil
	}
	err := view.Put(&corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: o.GetNamespace(), Name: name},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: o.GetNamespace(), Name: o.GetName(), UID: o.GetUID(),
		},
		Type: corev1.EventTypeWarning, Reason: reason, Message: object.Shorten(message, maxMessage),
		Source: corev1.EventSource{Component: "windlass"}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
	})
	if apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return nil
	}
	return err
}
