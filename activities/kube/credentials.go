package kube

import (
	"context"
	"errors"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/activities/internal/records"
	"github.com/windlass-dev/windlass/api/common"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/notice"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// Credentials holds the activities that keep a Rover's credentials Secret.
type Credentials struct {
	Store *store.Store
	Now   func() time.Time
}

// holder is a Rover with its zone and its credentials Secret, which may be nil.
type holder struct {
	view   *store.View
	ref    object.Ref
	rover  *roverv1.Rover
	site   api.Site
	stored *corev1.Secret
}

// withHolder runs work unless the Rover or its zone is gone. Whatever took them away has signalled the next pass.
func withHolder[T any](ctx context.Context, s *store.Store, request object.Request, work func(holder) (T, error)) (T, error) {
	return store.Compute(ctx, s, request, func(view *store.View) (nothing T, _ error) {
		h := holder{view: view, ref: request.Ref, rover: store.Get[roverv1.Rover](view, request.Namespace, request.Name)}
		if !object.Present(h.rover) {
			return nothing, nil
		}
		if h.site = records.Site(view, request.Environment(), h.rover.Spec.Zone); h.site.Gateway == nil || h.site.Realm == nil {
			return nothing, nil
		}
		h.stored = store.Get[corev1.Secret](view, request.Namespace, names.Credentials(request.Name))
		return work(h)
	})
}

// IssueCredentials writes a Rover's credentials Secret, and stages a new secret there if one is due.
// Every secret is stored before Keycloak hears of it, so a crash in between loses nothing.
func (c *Credentials) IssueCredentials(ctx context.Context, request object.Request) (credentials.Issue, error) {
	return withHolder(ctx, c.Store, request, func(h holder) (credentials.Issue, error) {
		spec := h.rover.Spec
		wish, obstacle, err := wishFor(h.view, h.ref, spec.ClientSecret, "spec.clientSecret", h.stored)
		if obstacle != nil || err != nil {
			return credentials.Issue{Obstacle: obstacle}, err
		}
		wish.Revision, wish.NoGrace, wish.Policy = spec.SecretRotation.Revision, spec.SecretRotation.Now, credentials.PolicyOf(h.site.Zone)

		held, now := credentials.Read(h.stored), c.Now()
		keys := held.Advance(wish, now)
		if held.Next == "" && keys.Next != "" && keys.Previous != "" && !h.site.Realm.Spec.SecretRotation {
			keys = held.Age(wish.Policy, now)
			obstacle = new(object.Blocked("the secret is not rotated, as the Keycloak of Zone %s can give the old one no grace period; "+
				"ask an administrator to mend the Zone, or %s", spec.Zone, credentials.HowToSkipGrace(wish.Source)))
		}
		if keys.Expired && keys.Next == "" {
			obstacle = new(object.Blocked("the client secret expired at %s; get a new one with windlass rotate-secret, or change the one that spec.clientSecret supplies",
				keys.ExpiresAt.Format(time.RFC3339)))
		}
		return credentials.Issue{Status: keys.Status(), Staged: keys.Next != "", Obstacle: obstacle}, h.store(keys)
	})
}

// wishFor reads the field that names a client's secret. If that supplies none that Keycloak could take, the
// stored Secret is deleted, and the client goes with it: a secret ends with its source.
func wishFor(view *store.View, owner object.Ref, value common.SecretValue, field string, stored *corev1.Secret) (wish credentials.Wish, _ *object.Verdict, err error) {
	if stored != nil && !owner.Owns(stored) {
		return wish, new(object.Blocked("Secret %s/%s exists and does not belong to this %s; delete it", stored.Namespace, stored.Name, owner.Kind)), nil
	}
	if wish.Source = credentials.SourceOf(value); wish.Source == credentials.Supplied {
		if wish.Secret, err = view.Reveal(owner.Namespace, value); err == nil {
			err = credentials.CheckSupplied(wish.Secret, field)
		}
	}
	halt, halted := errors.AsType[*object.HaltError](err)
	switch {
	case !halted:
		return wish, nil, err
	case stored != nil:
		return wish, &halt.Verdict, view.Delete(stored)
	}
	return wish, &halt.Verdict, nil
}

// PromoteSecret hands out the staged secret, which Keycloak has accepted.
func (c *Credentials) PromoteSecret(ctx context.Context, request object.Request) (credentials.Issue, error) {
	return withHolder(ctx, c.Store, request, func(h holder) (credentials.Issue, error) {
		held := credentials.Read(h.stored)
		keys := held.Promote(credentials.PolicyOf(h.site.Zone), c.Now())
		issue := credentials.Issue{Status: keys.Status()}
		if held.Next == "" {
			return issue, nil
		}
		properties := h.properties(keys)
		properties["rotatedExpiresAt"] = credentials.FormatTime(keys.PreviousExpiresAt)
		if err := records.Notify(h.view, notice.New(h.ref, h.ref.Namespace, notice.SecretRotated, edition(h.stored), properties)); err != nil {
			return issue, err
		}
		return issue, h.store(keys)
	})
}

// edition names one version of a Secret. A message that is asked for before the next is written is sent once.
func edition(secret *corev1.Secret) string { return string(secret.UID) + "/" + secret.ResourceVersion }

// ReviewSecret sends the reminder that is due for a Rover's secret, and says what comes next.
func (c *Credentials) ReviewSecret(ctx context.Context, request object.Request) (credentials.Timetable, error) {
	return withHolder(ctx, c.Store, request, func(h holder) (credentials.Timetable, error) {
		if len(store.Owned[identityv1.Client](h.view, h.ref)) == 0 {
			return credentials.Timetable{}, nil
		}
		keys, now := credentials.Read(h.stored), c.Now()
		table, reminder := keys.Timetable(credentials.PolicyOf(h.site.Zone), now)
		if reminder == nil {
			return table, nil
		}
		properties := h.properties(keys)
		properties["timeUntilExpiry"], properties["thresholdBefore"] = keys.ExpiresAt.Sub(now).Round(time.Second).String(), reminder.Before.String()
		occasion := credentials.FormatTime(keys.ExpiresAt) + "/" + strconv.FormatInt(reminder.At.Unix(), 10)
		return table, records.Notify(h.view, notice.New(h.ref, h.ref.Namespace, notice.SecretExpiring, occasion, properties))
	})
}

// properties returns what every message about a secret says.
func (h holder) properties(keys credentials.Keyring) map[string]string {
	properties := map[string]string{
		"application": h.ref.Name, "team": names.Team(h.ref.Namespace), "teamEmail": "", "environment": h.ref.Environment(),
		"currentExpiresAt": credentials.FormatTime(keys.ExpiresAt),
	}
	if team := store.Get[organizationv1.Team](h.view, h.ref.Environment(), properties["team"]); team != nil {
		properties["teamEmail"] = team.Spec.Email
	}
	return properties
}

func (h holder) store(keys credentials.Keyring) error {
	return storeSecret(h.view, h.ref, h.stored, keys.Secret(h.ref.Derive(h.ref.Namespace, names.Credentials(h.ref.Name)), map[string]string{
		api.ClientIDKey:   names.ClientID(h.ref.Namespace, h.ref.Name),
		api.TokenURLKey:   h.site.TokenURL(),
		api.GatewayURLKey: h.site.Gateway.Spec.URL,
	}))
}

// storeSecret replaces the version of a Secret that was read, and no other.
func storeSecret(view *store.View, owner object.Ref, stored, next *corev1.Secret) error {
	if stored == nil {
		return view.Put(next)
	}
	next.ResourceVersion = stored.ResourceVersion
	return view.Sync(owner, []object.Object{next})
}
