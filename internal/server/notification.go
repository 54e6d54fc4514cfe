package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// notificationError is a refusal that the sender may read.
type notificationError struct {
	status int
	reason string
}

func (e *notificationError) Error() string { return e.reason }

// errUnsignedNotification is the one answer to a stranger, who thus cannot tell which Targets exist.
var errUnsignedNotification = &notificationError{http.StatusUnauthorized, "X-Signature does not match the token of a Target's notificationSecretRef"}

// routeNotifications takes what Flux's generic-hmac provider sends. It needs nothing but Kubernetes.
func (b backend) routeNotifications(mux *http.ServeMux) {
	mux.HandleFunc("POST /flux/{namespace}/{name}", func(w http.ResponseWriter, r *http.Request) {
		err := b.takeNotification(r)
		if refusal, refused := errors.AsType[*notificationError](err); refused {
			http.Error(w, refusal.reason, refusal.status)
			return
		}
		if err != nil {
			slog.ErrorContext(r.Context(), "cannot store a notification", "error", err)
			http.Error(w, "the notification cannot be stored now; send it again", http.StatusServiceUnavailable)
			return
		}
		w.WriteHeader(http.StatusNoContent)
	})
}

func (b backend) takeNotification(r *http.Request) error {
	body, err := io.ReadAll(r.Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return &notificationError{http.StatusRequestEntityTooLarge, "a notification is at most 1 MiB"}
	}
	if err != nil {
		return &notificationError{http.StatusBadRequest, "the body ended early"}
	}
	namespace, name := r.PathValue("namespace"), r.PathValue("name")
	encoded, isSHA256 := strings.CutPrefix(r.Header.Get("X-Signature"), "sha256=")
	signature, err := hex.DecodeString(encoded)
	if !isSHA256 || err != nil || len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) > 0 {
		return errUnsignedNotification
	}
	return b.store.With(r.Context(), object.Request{}, func(view *store.View) error {
		view = view.Everywhere()
		target := store.Get[deliveryv1.Target](view, namespace, name)
		token := notificationToken(view, target)
		expected := hmac.New(sha256.New, []byte(token))
		expected.Write(body)
		if !hmac.Equal(signature, expected.Sum(nil)) || token == "" {
			return errUnsignedNotification
		}
		return recordNotification(view, target, body)
	})
}

// notificationToken returns the key that target's notifications are signed with, or nothing.
func notificationToken(view *store.View, target *deliveryv1.Target) string {
	if !object.Present(target) || target.Spec.Feedback == nil || target.Spec.Feedback.NotificationSecretRef == nil {
		return ""
	}
	secret := store.Get[corev1.Secret](view, target.Namespace, target.Spec.Feedback.NotificationSecretRef.Name)
	if secret == nil {
		return ""
	}
	// Flux trims its copy too.
	return strings.TrimSpace(string(secret.Data["token"]))
}

func recordNotification(view *store.View, target *deliveryv1.Target, body []byte) error {
	var event delivery.FluxEvent
	if json.Unmarshal(body, &event) != nil || event.Timestamp.IsZero() {
		return &notificationError{http.StatusBadRequest, "the body is not a Flux event with a timestamp"}
	}
	seen, relevant := event.Observation(time.Now())
	if !relevant {
		return nil
	}
	report := store.Get[deliveryv1.DeploymentReport](view, target.Namespace, target.Name)
	if report == nil {
		report = &deliveryv1.DeploymentReport{ObjectMeta: object.RefTo("Target", target).Derive(target.Namespace, target.Name)}
	}
	releases, err := delivery.RecordObservation(target, report.Spec.Releases, seen)
	if err != nil {
		return &notificationError{http.StatusUnprocessableEntity, err.Error()}
	}
	next := deliveryv1.DeploymentReportSpec{Releases: releases}
	if equality.Semantic.DeepEqual(report.Spec, next) {
		return nil
	}
	report.Spec = next
	return view.Put(report)
}
