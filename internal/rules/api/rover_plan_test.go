package api

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// testWorld has a Rover that exposes /own/v1 and subscribes to another team's /their/v1.
func testWorld() World {
	zone := testZone("dev", "main", "/")
	team := func(name string) *organizationv1.Team {
		return &organizationv1.Team{ObjectMeta: metav1.ObjectMeta{Name: name}}
	}
	api := func(name, team string) *apiv1.Api {
		return &apiv1.Api{
			ObjectMeta: metav1.ObjectMeta{Name: name + "-v1"},
			Spec:       apiv1.ApiSpec{BasePath: "/" + name + "/v1", Team: team, Active: true, OAuth2Scopes: []string{"read"}},
		}
	}
	return World{
		Ref: object.Ref{Kind: "Rover", Namespace: "dev--shop--web", Name: "app"},
		Rover: &roverv1.Rover{Spec: roverv1.RoverSpec{
			Zone:          "main",
			Exposures:     []roverv1.Exposure{{API: &roverv1.APIExposure{BasePath: "/own/v1", Upstreams: []roverv1.Upstream{{URL: "https://app.example.com"}}}}},
			Subscriptions: []roverv1.Subscription{{API: &roverv1.APISubscription{BasePath: "/their/v1"}}},
		}},
		Team:     team("shop--web"),
		Site:     Site{zone, &gatewayv1.Gateway{Spec: Listeners(zone)}, &identityv1.IdentityProvider{}, &identityv1.Realm{}, nil},
		AllZones: []*adminv1.Zone{zone},
		Offers: map[string]Offer{
			"own-v1": {API: api("own", "shop--web")},
			"their-v1": {API: api("their", "shop--orders"), Provider: team("shop--orders"), Exposure: &apiv1.ApiExposure{Spec: apiv1.ApiExposureSpec{
				Zone: "main", Routed: true, Visibility: roverv1.VisibilityEnterprise, Approval: apiv1.ExposureApproval{Strategy: approvalv1.StrategyAuto},
			}}},
		},
	}
}

func TestWhateverWithdrawsAPreconditionWithdrawsTheAccess(t *testing.T) {
	const blocked, everything, noGrant, noRoute = common.ReasonPreconditionNotMet, "Route ConsumeRoute Client Consumer", "Route Client Consumer", "ConsumeRoute Client Consumer"
	theirs := func(w *World) *apiv1.ApiExposureSpec { return &w.Offers["their-v1"].Exposure.Spec }
	for name, c := range map[string]struct {
		change func(*World)
		reason common.Reason
		intent string
	}{
		"nothing":                 {func(*World) {}, common.ReasonProvisioned, everything},
		"the Rover is deleted":    {func(w *World) { w.Rover.DeletionTimestamp = &metav1.Time{} }, common.ReasonProvisioning, ""},
		"the Team is gone":        {func(w *World) { w.Team = nil }, blocked, ""},
		"the Zone is deleted":     {func(w *World) { w.Site.Zone.DeletionTimestamp = &metav1.Time{} }, blocked, ""},
		"the realm is not made":   {func(w *World) { w.Site.Realm = nil }, blocked, ""},
		"their API is gone":       {func(w *World) { delete(w.Offers, "their-v1") }, blocked, noGrant},
		"their route is gone":     {func(w *World) { theirs(w).Routed = false }, blocked, noGrant},
		"they have no route here": {func(w *World) { theirs(w).Zone = "other" }, common.ReasonSubResourceNotReady, noGrant},
		"they want approval":      {func(w *World) { theirs(w).Approval.Strategy = approvalv1.StrategySimple }, common.ReasonApprovalPending, noGrant},
		"the zone faces the net":  {func(w *World) { w.Site.Zone.Spec.Visibility = adminv1.ZoneWorld }, common.ReasonAccessDenied, noGrant},
		"the path is in capitals": {func(w *World) { w.Rover.Spec.Subscriptions[0].API.BasePath = "/Their/v1" }, blocked, noGrant},
		"we call our own new API": {func(w *World) { w.Rover.Spec.Subscriptions[0].API.BasePath = "/own/v1" }, common.ReasonProvisioning, noGrant},
		"our API is theirs":       {func(w *World) { w.Offers["own-v1"].API.Spec.Team = "shop--orders" }, blocked, noRoute},
		"our claim is not active": {func(w *World) { w.Offers["own-v1"].API.Spec.Active = false }, blocked, noRoute},
		"our path is a prefix of another environment": {
			func(w *World) { w.AllZones = append(w.AllZones, testZone("prod", "main", "/own")) }, common.ReasonValidationFailed, noRoute,
		},
	} {
		t.Run(name, func(t *testing.T) {
			world := testWorld()
			c.change(&world)
			plan := PlanRover(world, nil)
			var kinds []string
			for _, record := range plan.Intent {
				kinds = append(kinds, strings.TrimPrefix(fmt.Sprintf("%T", record), "*v1."))
			}
			assert.Equal(t, c.intent, strings.Join(kinds, " "))
			assert.Equal(t, c.reason, plan.Verdict.Reason, plan.Verdict.Message)
		})
	}
}

func TestAZoneIsForgottenOnlyAfterTheVisit(t *testing.T) {
	world := testWorld()
	old, current := applicationv1.Presence{Name: "old", Client: true}, applicationv1.Presence{Name: "main", Client: true}
	world.Application = &applicationv1.Application{Spec: applicationv1.ApplicationSpec{Zones: []applicationv1.Presence{old}}}
	zonesAfter := func(plan RoverPlan) []applicationv1.Presence {
		return plan.Outcome[len(plan.Outcome)-1].(*applicationv1.Application).Spec.Zones
	}
	plan := PlanRover(world, nil)
	assert.Equal(t, []applicationv1.Presence{old, current}, plan.Application.Spec.Zones)
	assert.Equal(t, []applicationv1.Presence{current}, zonesAfter(plan))

	hindered := PlanRover(world, new(object.Blocked("no password")))
	assert.Equal(t, []applicationv1.Presence{old, current}, zonesAfter(hindered))
	assert.False(t, hindered.Verdict.OK())
}
