package kube

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/activities/internal/records"
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/notice"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// planToken writes a Team's token, and records where its client should be. A Client record stays, without its
// Secret, until the client is gone. team is nil if it is to have no token.
func planToken(view *store.View, ref object.Ref, team *organizationv1.Team) (plan credentials.TeamPlan, err error) {
	var settings *adminv1.TeamTokens
	if environment := store.Get[adminv1.Environment](view, ref.Namespace, ref.Namespace); environment != nil && team != nil {
		settings = environment.Spec.TeamTokens
	}
	clients, home := store.Owned[identityv1.Client](view, ref), ""
	if settings == nil && len(clients) == 0 {
		return plan, nil
	}
	namespace, _ := credentials.Holder(ref)
	stored := store.Get[corev1.Secret](view, namespace, credentials.TeamSecret)
	if settings != nil {
		site := records.Site(view, ref.Namespace, settings.Zone)
		if object.Present(site.Zone) && site.Realm != nil && site.Gateway != nil {
			home = settings.Zone
			plan.Obstacle, err = issueToken(view, team, site, cmp.Or(settings.ServerURL, site.Gateway.Spec.URL), stored, len(clients) > 0)
		} else {
			plan.Obstacle = new(object.Blocked("waiting for Zone %s, which issues the team's token, to be set up; see: kubectl get zones -n %s", settings.Zone, ref.Namespace))
		}
	} else if stored != nil && ref.Owns(stored) {
		err = view.Delete(stored)
	}
	if err != nil {
		return plan, err
	}

	var wanted []object.Object
	if home != "" {
		wanted, plan.Zones = append(wanted, teamClient(ref, home, credentials.TeamSecret)), []string{home}
	}
	for _, client := range clients {
		if zone := client.Labels[common.ZoneLabel]; zone != home {
			client.Spec.SecretName = ""
			wanted, plan.Zones = append(wanted, client), append(plan.Zones, zone)
		}
	}
	err = view.Sync(ref, wanted)
	plan.Request = object.Request{Ref: ref, Seen: view.Marks()}
	return plan, err
}

func teamClient(team object.Ref, zone, secret string) *identityv1.Client {
	_, clientID := credentials.Holder(team)
	client := &identityv1.Client{
		ObjectMeta: team.Derive(names.Join(team.Namespace, zone), clientID),
		Spec:       identityv1.ClientSpec{ClientID: clientID, SecretName: secret},
	}
	client.Labels[common.ZoneLabel] = zone
	return client
}

// recordStrayClients gives a record to each team's client that has outlived its own. A Team looks
// only where it has a record, so without one its old token would work for ever.
func recordStrayClients(view *store.View, zone string, drifted []object.Ref) error {
	for _, owner := range drifted {
		if owner.Kind == "Team" && len(records.InZone[identityv1.Client](view, owner, zone)) == 0 {
			if err := view.Put(teamClient(owner, zone, "")); err != nil {
				return err
			}
		}
	}
	return nil
}

// issueToken has nothing to stage: a team's old token gets no grace period. known is true if the team has had one.
func issueToken(view *store.View, team *organizationv1.Team, site api.Site, serverURL string, stored *corev1.Secret, known bool) (*object.Verdict, error) {
	ref, now := object.RefTo("Team", team), time.Now()
	wish, obstacle, err := wishFor(view, ref, team.Spec.Secret, "spec.secret", stored)
	if obstacle != nil || err != nil {
		return obstacle, err
	}
	wish.Revision = team.Spec.TokenRevision
	keys := credentials.Read(stored).Advance(wish, now).Promote(nil, now)

	namespace, clientID := credentials.Holder(ref)
	token := credentials.TeamToken{
		Namespace: namespace, ClientID: clientID, ClientSecret: keys.Current, Environment: ref.Namespace,
		GeneratedAt: now.Unix(), ServerURL: serverURL, TokenURL: site.TokenURL(),
	}
	occasion := strconv.FormatInt(now.Unix(), 10)
	if stored != nil {
		occasion = edition(stored)
		if held, err := credentials.ParseTeamToken(string(stored.Data[credentials.TokenKey])); err == nil && held.ClientSecret == keys.Current {
			token.GeneratedAt, known = held.GeneratedAt, false
		}
	}
	if known {
		properties := map[string]string{"environment": ref.Namespace, "group": team.Spec.Group, "team": team.Spec.Name}
		if err := records.Notify(view, notice.New(ref, namespace, notice.TokenRotated, occasion, properties)); err != nil {
			return nil, err
		}
	}
	return nil, storeSecret(view, ref, stored, keys.Secret(ref.Derive(namespace, credentials.TeamSecret), map[string]string{
		credentials.TokenKey: token.Encode(), api.ClientIDKey: clientID, api.TokenURLKey: token.TokenURL,
	}))
}

// ReportTeam forgets the clients that are gone, and reports on a Team whose Keycloak has followed its plan.
// It asks for another pass if the Team has moved on, or is now free to be deleted.
func (o *Organization) ReportTeam(ctx context.Context, plan credentials.TeamPlan) (again bool, _ error) {
	ref := plan.Request.Ref
	return store.Compute(ctx, o.Store, plan.Request, func(view *store.View) (bool, error) {
		gone := slices.DeleteFunc(store.Owned[identityv1.Client](view, ref), func(client *identityv1.Client) bool { return client.Spec.SecretName != "" })
		if err := view.Delete(object.Objects(gone)...); err != nil {
			return false, err
		}
		team := store.Get[organizationv1.Team](view, ref.Namespace, ref.Name)
		if !object.Present(team) || team.Generation != plan.Generation {
			return true, nil
		}
		return false, concludeTeam(view, team, plan.Obstacle)
	})
}
