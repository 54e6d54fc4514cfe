package kube

import (
	"context"
	"crypto/rand"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/activities/internal/records"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// maxSecretLength is the size of Keycloak's column.
const maxSecretLength = 255

// IssueCredentials writes a Rover's credentials Secret. The secret is stored there before Keycloak
// hears of it, so a crash in between loses nothing.
func (a *API) IssueCredentials(ctx context.Context, task api.ZoneTask) error {
	return a.Store.With(ctx, task.Request, func(view *store.View) error {
		rover := store.Get[roverv1.Rover](view, task.Namespace, task.Name)
		site := records.Site(view, task.Environment(), task.Zone)
		if !object.Present(rover) || site.Gateway == nil || site.Realm == nil {
			return nil // Whatever took them away has signalled the next pass.
		}
		secret, err := view.Reveal(rover.Namespace, rover.Spec.ClientSecret)
		if err != nil {
			return err
		}
		if len(secret) > maxSecretLength || strings.HasPrefix(secret, "${") {
			return object.Blocked("Keycloak takes a client secret of at most %d bytes that does not start with ${; change the one in spec.clientSecret", maxSecretLength).Halt()
		}
		credentials := &corev1.Secret{ObjectMeta: task.Derive(rover.Namespace, names.Credentials(rover.Name)), Type: corev1.SecretTypeOpaque}
		stored := store.Get[corev1.Secret](view, credentials.Namespace, credentials.Name)
		if secret == "" && stored != nil {
			secret = string(stored.Data[api.ClientSecretKey])
		}
		if secret == "" {
			secret = rand.Text()
		}
		credentials.Data = map[string][]byte{
			api.ClientIDKey:     []byte(names.ClientID(rover.Namespace, rover.Name)),
			api.ClientSecretKey: []byte(secret),
			api.TokenURLKey:     []byte(site.Realm.Spec.IssuerURL + "/protocol/openid-connect/token"),
			api.GatewayURLKey:   []byte(site.Gateway.Spec.URL),
		}
		if stored == nil {
			return view.Put(credentials)
		}
		return view.Sync(task.Ref, []object.Object{credentials})
	})
}
