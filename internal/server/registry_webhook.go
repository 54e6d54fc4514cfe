package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
	"github.com/windlass-dev/windlass/internal/wake"
)

func (b backend) routeRegistryWebhooks(mux *http.ServeMux) {
	mux.HandleFunc("POST /webhook/{namespace}/{path...}", func(w http.ResponseWriter, r *http.Request) {
		status, err := b.takeRegistryEvent(r)
		switch {
		case status == http.StatusServiceUnavailable:
			slog.Warn("cannot take a registry's event", "error", err)
			http.Error(w, "the event was not stored; send it again", status)
		case err != nil:
			http.Error(w, err.Error(), status)
		default:
			w.WriteHeader(status)
		}
	})
}

// takeRegistryEvent accepts an event only once Temporal has stored it.
func (b backend) takeRegistryEvent(r *http.Request) (status int, _ error) {
	_, token, isBasic := r.BasicAuth()
	if !isBasic {
		token = strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	}
	registries, err := b.registriesOpenTo(r.Context(), r.PathValue("namespace"), r.PathValue("path"), token)
	if err != nil {
		return http.StatusServiceUnavailable, err
	}
	if len(registries) == 0 {
		// One answer for both, so that a stranger does not learn which paths exist.
		return http.StatusUnauthorized, errors.New("no Registry has this webhook path and token")
	}
	body, err := io.ReadAll(r.Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return http.StatusRequestEntityTooLarge, discovery.TooLarge("the body", maxBodyBytes)
	} else if err != nil {
		return http.StatusBadRequest, err
	}
	status = http.StatusNoContent
	for _, registry := range registries {
		asks, err := discovery.Asks(registry.Spec, r.Header.Get("Ce-Type"), body)
		if err != nil {
			return http.StatusBadRequest, err
		}
		for _, ask := range asks {
			if _, err := wake.Ask(r.Context(), b.temporal, wake.TaskQueue(discovery.Domain), object.RefTo("Registry", registry), discovery.ScanSignal, ask); err != nil {
				return http.StatusServiceUnavailable, err
			}
			status = http.StatusAccepted
		}
	}
	return status, nil
}

func (b backend) registriesOpenTo(ctx context.Context, namespace, path, token string) ([]*deliveryv1.Registry, error) {
	if token == "" || path == "" || len(validation.IsDNS1123Label(namespace)) > 0 {
		return nil, nil
	}
	presented := sha256.Sum256([]byte(token))
	return store.Compute(ctx, b.store, object.Request{Ref: object.Ref{Namespace: namespace}}, func(view *store.View) (open []*deliveryv1.Registry, _ error) {
		for _, registry := range store.List[deliveryv1.Registry](view, namespace, "", "") {
			if registry.Spec.WebhookPath != path || registry.Spec.WebhookSecretRef == nil || object.Deleting(registry) {
				continue
			}
			secret, err := view.Reveal(namespace, discovery.WebhookToken(registry.Spec))
			if expected := sha256.Sum256([]byte(secret)); err == nil && subtle.ConstantTimeCompare(expected[:], presented[:]) == 1 {
				open = append(open, registry)
			}
		}
		return open, nil
	})
}
