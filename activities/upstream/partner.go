package upstream

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/activities/internal/records"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// A partner sends no news, so it is asked: often while it is working, and seldom once all is granted.
const pollWorking, pollBlocked, pollGranted = 2 * time.Second, 15 * time.Second, time.Minute

// SyncPartner makes another installation hold a Rover's twin, or not, and records how the twin stands.
// Renewed says that this has changed.
func (a *Activities) SyncPartner(ctx context.Context, task api.PartnerTask) (api.SignInOutcome, error) {
	return store.Compute(ctx, a.Store, task.Request, func(view *store.View) (outcome api.SignInOutcome, _ error) {
		rover, secretName := store.Get[roverv1.Rover](view, task.Namespace, task.Name), api.PartnerSecret(task.Ref, task.Organization)
		partner, known := records.Partners(view, task.Ref, task.Organization)[task.Organization]
		if !known || !task.Wanted || rover == nil {
			if stored := store.Get[corev1.Secret](view, task.Environment(), secretName); stored != nil {
				if err := view.Delete(stored); err != nil {
					return outcome, err
				}
			}
			if !known {
				return outcome, nil
			}
		}
		t, err := a.signInAt(ctx, view, task.Ref, partner.Organization)
		if err != nil {
			return outcome, err
		}
		if !task.Wanted || rover == nil {
			if err := t.call(ctx, http.MethodDelete, "", nil, nil); !errors.Is(err, errNoTwin) {
				return outcome, err
			}
			return outcome, nil
		}

		standing, clientSecret, err := t.converge(ctx, partner, api.RemoteSubscriptions(rover, task.Organization))
		if err != nil {
			return outcome, err
		}
		encoded, err := json.Marshal(standing)
		if err != nil {
			return outcome, err
		}
		secret := &corev1.Secret{
			ObjectMeta: task.Derive(task.Environment(), secretName), Type: corev1.SecretTypeOpaque,
			Data: map[string][]byte{api.StandingKey: encoded, api.ClientSecretKey: []byte(clientSecret)},
		}
		secret.Labels[api.PartnerLabel] = task.Organization
		outcome.Renewed, outcome.Next = !view.Diff(task.Ref, []object.Object{secret}).Empty(), time.Now().Add(pollInterval(standing))
		return outcome, view.Sync(task.Ref, []object.Object{secret})
	})
}

func pollInterval(standing api.Standing) time.Duration {
	interval := pollGranted
	for _, verdict := range standing.Verdicts {
		if verdict.Reason == common.ReasonSubResourceNotReady {
			return pollWorking
		} else if !verdict.OK() {
			interval = pollBlocked
		}
	}
	return interval
}

// converge writes the twin if it is missing or differs, and reads how it stands.
func (t twin) converge(ctx context.Context, partner api.Partner, subscriptions []*roverv1.APISubscription) (_ api.Standing, clientSecret string, _ error) {
	organization := partner.Organization.Spec
	spec := twinSpec{Zone: cmp.Or(organization.RemoteZone, organization.Zone.Name)}
	for _, subscription := range subscriptions {
		entry := twinSubscription{BasePath: subscription.BasePath}
		entry.Security.OAuth2.Scopes = subscription.Scopes()
		spec.Subscriptions = append(spec.Subscriptions, entry)
	}
	tokenURL := api.PartnerTokenURL(partner.Organization)
	standing := api.Standing{Sent: names.Digest(fmt.Sprintf("%q", spec)), TokenURL: tokenURL, Verdicts: map[string]object.Verdict{}}

	application, err := t.read(ctx)
	samePath := func(a, b twinSubscription) bool { return a.BasePath == b.BasePath }
	differs := standing.Sent != partner.Standing.Sent || application.Zone != spec.Zone || !slices.EqualFunc(application.Subscriptions, spec.Subscriptions, samePath)
	if errors.Is(err, errNoTwin) || err == nil && differs {
		if err = t.call(ctx, http.MethodPut, "", spec, nil); err == nil {
			application, err = t.read(ctx)
		}
	}
	if err != nil {
		return standing, "", err
	}
	for _, entry := range spec.Subscriptions {
		standing.Verdicts[entry.BasePath] = application.judge(entry.BasePath)
		if application.TokenURL != "" && application.TokenURL != tokenURL {
			standing.Verdicts[entry.BasePath] = object.Blocked("its Zone %s has another Keycloak than issuerUrl names; an administrator sets spec.remoteZone of the RemoteOrganization", spec.Zone)
		}
	}
	if application.TokenURL == tokenURL {
		standing.ClientID, standing.GatewayURL, clientSecret = application.ClientID, application.GatewayURL, application.ClientSecret
	}
	return standing, clientSecret, nil
}

// judge takes from the partner only the reasons that say who must act.
func (a twinApplication) judge(basePath string) object.Verdict {
	const maxMessage = 500
	for _, note := range slices.Concat(a.Errors, a.Warnings) {
		if note.Context != basePath && note.Context != "" {
			continue
		}
		if note.Cause != common.ReasonApprovalPending && note.Cause != common.ReasonAccessDenied {
			note.Cause = common.ReasonPreconditionNotMet
		}
		return object.Because(note.Cause, "%s", object.Shorten(note.Message, maxMessage))
	}
	granted := slices.ContainsFunc(a.Subscriptions, func(entry twinSubscription) bool { return entry.BasePath == basePath && entry.URL != "" })
	if granted && a.ClientSecret != "" && (a.Status == "complete" || a.Status == "blocked") {
		return object.Provisioned("granted")
	}
	return object.Because(common.ReasonSubResourceNotReady, "it is working on the subscription")
}
