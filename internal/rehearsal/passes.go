package rehearsal

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/windlass-dev/windlass/activities/kube"
	"github.com/windlass-dev/windlass/activities/upstream"
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/organization"
	"github.com/windlass-dev/windlass/internal/store"
)

// pass is what a kind's workflow does in Kubernetes. None needs to ask for another: whatever makes a
// report do so is a write that wakes the object anyway.
type pass struct {
	kind string
	run  passFunc
}

type passFunc func(context.Context, object.Request) error

// allPasses puts each kind after those that it mostly depends on, which only saves rounds.
// Decisions count under any hold, and a held Rover still loses grants. Rollouts take hours, and are left to finishRollouts.
func (r *Rehearsal) allPasses() []pass {
	teams, apis, fleet := &kube.Organization{Store: r.Store}, &kube.API{Store: r.Store}, &kube.Delivery{Store: r.Store}
	return []pass{
		{"Environment", r.unlessHeld(teams.SettleEnvironment)},
		{"Group", r.unlessHeld(teams.SettleGroup)},
		{"Zone", r.unlessHeld(r.zone)},
		{"EventConfig", r.unlessHeld(r.eventConfig)},
		{"Team", r.unlessHeld(r.team)},
		{"EventSpecification", r.unlessHeld((&kube.Events{Store: r.Store}).SettleEventSpecification)},
		{"ApiSpecification", r.unlessHeld(apis.SettleSpecification)},
		{"Approval", r.approval},
		{"Rover", r.rover},
		{"Release", r.unlessHeld(fleet.SettleRelease)},
		{"Profile", r.unlessHeld(fleet.SettleProfile)},
		{"Target", r.unlessHeld(r.target)},
		{"ComponentVersion", r.unlessHeld(fleet.ReleaseUnused)},
		{"Component", r.unlessHeld(fleet.ReleaseUnused)},
		{"Registry", r.unlessHeld(fleet.ReleaseUnused)},
	}
}

func (r *Rehearsal) approval(ctx context.Context, request object.Request) error {
	_, err := (&kube.Approvals{Store: r.Store}).ApplyDecisions(ctx, request)
	return err
}

func (r *Rehearsal) team(ctx context.Context, request object.Request) error {
	teams := &kube.Organization{Store: r.Store}
	plan, err := teams.SettleTeam(ctx, request)
	if err != nil || len(plan.Zones) == 0 {
		return err
	}
	_, err = teams.ReportTeam(ctx, plan)
	return err
}

func (r *Rehearsal) zone(ctx context.Context, request object.Request) error {
	apis := &kube.API{Store: r.Store}
	plan, err := apis.PlanZone(ctx, request)
	switch {
	case err != nil || plan.TearDown && r.KeepZones:
		return err
	case !plan.SetUp:
		return apis.ReleaseZone(ctx, request)
	}
	facts, err := r.Realm(ctx, plan)
	if err != nil {
		return err
	}
	return cmp.Or(apis.RecordGateway(ctx, plan), apis.RecordRealm(ctx, facts), apis.ReportZone(ctx, plan))
}

// Guess returns what a Zone's Keycloak last said or, for a new Zone, what any would.
func (r *Rehearsal) Guess(ctx context.Context, plan api.ZonePlan) (api.RealmFacts, error) {
	ref := plan.Request.Ref
	return store.Compute(ctx, r.Store, plan.Request, func(view *store.View) (api.RealmFacts, error) {
		zone := store.Get[adminv1.Zone](view, ref.Namespace, ref.Name)
		facts := api.RealmFacts{
			Plan: plan, Name: organization.RealmName(store.Get[adminv1.Environment](view, ref.Namespace, ref.Namespace)), AdminURL: api.KeycloakURL(zone),
			Keys: []identityv1.SigningKey{{Algorithm: "RS256", PublicKey: "yet to be made"}}, SecretRotation: credentials.PolicyOf(zone) != nil,
		}
		facts.IssuerURL = zone.Spec.IdentityProvider.URL + "/realms/" + facts.Name
		realm, provider := store.Get[identityv1.Realm](view, api.ZoneNamespace(zone), ref.Name), store.Get[identityv1.IdentityProvider](view, api.ZoneNamespace(zone), ref.Name)
		if realm != nil && provider != nil {
			facts.Name, facts.AdminURL, facts.IssuerURL, facts.Keys = realm.Spec.Name, provider.Spec.AdminURL, realm.Spec.IssuerURL, realm.Spec.Keys
		}
		return facts, nil
	})
}

func (r *Rehearsal) rover(ctx context.Context, request object.Request) error {
	apis := &kube.API{Store: r.Store}
	itinerary, err := apis.PlanRover(ctx, request)
	if err := cmp.Or(err, r.hold(ctx, request.Ref, "")); err != nil {
		return err
	}
	outcome := api.RoverOutcome{Request: request, Generation: itinerary.Generation}
	if itinerary.SignsIn {
		// A review fetches no token, so the client is never used.
		signIns, err := (&upstream.Activities{Store: r.Store, HTTP: &http.Client{}}).ReviewSignIns(ctx, request)
		if err != nil {
			return err
		}
		outcome.FailedSignIns = signIns.Failed
	}
	if i := slices.IndexFunc(itinerary.Stops, func(stop api.Stop) bool { return stop.Credentials }); i >= 0 {
		issue, err := r.keepSecret(ctx, request, itinerary.Stops[i].Zone)
		if err != nil {
			return err
		}
		outcome.Obstacle, outcome.Secret = issue.Obstacle, &issue.Status
	}
	for _, stop := range itinerary.Stops {
		if err := r.heldIn(ctx, request.Ref, stop.Zone); err != nil {
			return err
		}
	}
	_, err = apis.ReportRover(ctx, outcome)
	return err
}

// keepSecret hands a new secret out once the home zone's Keycloak has it, which a pause prevents.
func (r *Rehearsal) keepSecret(ctx context.Context, request object.Request, home string) (credentials.Issue, error) {
	secrets := &kube.Credentials{Store: r.Store, Now: time.Now}
	issue, err := secrets.IssueCredentials(ctx, request)
	if err != nil || !issue.Staged {
		return issue, err
	}
	if err := r.hold(ctx, request.Ref, home); err != nil {
		return issue, err
	}
	promoted, err := secrets.PromoteSecret(ctx, request)
	issue.Status = promoted.Status
	return issue, err
}

func (r *Rehearsal) target(ctx context.Context, request object.Request) error {
	if err := kube.RecordAsPublished(ctx, r.Store, request); err != nil {
		return err
	}
	_, err := (&kube.Delivery{Store: r.Store}).ReportTarget(ctx, delivery.TargetTask{Request: request, Retired: true})
	return err
}
