package api

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	eventlayout "github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// register remembers the input behind each name.
type register map[string]string

func (r register) enter(t *testing.T, name string, input ...string) {
	t.Helper()
	joined := strings.Join(input, " ")
	if earlier, taken := r[name]; taken && earlier != joined {
		t.Fatalf("%q and %q both give %s", earlier, joined, name)
	}
	r[name] = joined
}

// draw joins a few pieces until the result is legal. So few pieces make near misses common.
func draw(random *rand.Rand, legal func(string) bool, start, end string, pieces ...string) string {
	for {
		text := start
		for range 1 + random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		if text += end; legal(text) {
			return text
		}
	}
}

func TestDistinctInputsNeverShareAName(t *testing.T) {
	random, long := rand.New(rand.NewPCG(1, 2)), strings.Repeat("a", 39)
	slug := func() string { return draw(random, names.IsSlug, "", "", "a", "a", "b", "-") }
	claims, approvals, callers, streams, others := register{}, register{}, register{}, register{}, register{}
	for range 20_000 {
		environment, zone, group, team, application := slug(), slug(), slug(), slug(), slug()
		rover := object.Ref{Kind: "Rover", Namespace: names.Join(environment, group, team), Name: application}
		clientID := names.ClientID(rover.Namespace, rover.Name)
		path := draw(random, func(path string) bool { return CheckPath(path) == nil }, "/", "/v1", "a", "B", "/", "-", "_", ".", "~", long)
		eventType := draw(random, func(text string) bool { return checkEventType(text) == nil }, "", ".v1", "a", "b", ".", "v1", long)

		// Paths that differ only in case are one claim.
		for name, subject := range map[string]string{names.API(path): strings.ToLower(path), names.Event(eventType): eventType} {
			claims.enter(t, name, subject)
			approvals.enter(t, ApprovalName(rover, name), group, team, application, subject)
			require.Empty(t, validation.IsDNS1123Subdomain(ApprovalName(rover, name)), subject)
			routeTeam, routeAPI, ok := SplitRouteName(names.Join(group, team, name))
			require.True(t, ok && routeTeam == names.Team(rover.Namespace) && routeAPI == name, subject)
		}
		callers.enter(t, names.Caller(environment, zone, clientID), environment, zone, group, team, application)
		streams.enter(t, string(eventlayout.StreamOf("default", environment, zone, eventType, clientID)), environment, zone, eventType, clientID)
		streams.enter(t, eventlayout.SubscriptionID(environment, eventType, clientID), environment, eventType, clientID)
		others.enter(t, "workflow "+rover.WorkflowID(), rover.String())
		others.enter(t, "owner "+rover.Digest(), rover.String())
		others.enter(t, "namespace "+rover.Namespace, environment, group, team)
		others.enter(t, "namespace "+ZoneNamespace(testZone(environment, zone, "/")), environment, zone)
		others.enter(t, "case "+approval.CaseID(names.Team(rover.Namespace), names.API(path)), group, team, strings.ToLower(path))
		others.enter(t, "specification "+names.EventSpecification(eventType), eventType)
		others.enter(t, "twin "+TwinID("default", rover, &adminv1.RemoteOrganization{Spec: adminv1.RemoteOrganizationSpec{ID: zone}}), rover.String(), zone)
		for use, secret := range map[string]func(object.Ref, string) string{
			"exposure": exposureSignIn, "subscription": subscriptionSignIn, "sign-in": partnerSignIn, "standing": PartnerSecret,
		} {
			others.enter(t, "secret "+secret(rover, zone), use, rover.String(), zone)
		}
		require.Equal(t, environment, rover.Environment())
	}
	assert.Greater(t, len(claims), 2000, "too few distinct inputs to prove anything")
}

// worldOf has a Rover that exposes and subscribes to an API and a type of event of its own team.
func worldOf(rover object.Ref, zone, path, eventType string) World {
	w, team := testWorld(), names.Team(rover.Namespace)
	w.Ref, w.Team.Name, w.Site.Zone.Name, w.Site.Store = rover, team, zone, testStore(zone, zone)
	w.Rover.Spec = roverv1.RoverSpec{
		Zone: zone,
		Exposures: []roverv1.Exposure{
			{API: &roverv1.APIExposure{BasePath: path, Upstreams: []roverv1.Upstream{{URL: "https://app.example.com"}}}},
			{Event: &roverv1.EventExposure{EventType: eventType}},
		},
		Subscriptions: []roverv1.Subscription{
			{API: &roverv1.APISubscription{BasePath: path}},
			{Event: &roverv1.EventSubscription{EventType: eventType, Delivery: roverv1.EventDelivery{Callback: "https://app.example.com"}}},
		},
	}
	auto := apiv1.ExposureApproval{Strategy: approvalv1.StrategyAuto}
	w.Offers = map[string]Offer{names.API(path): {
		Provider: w.Team,
		API:      &apiv1.Api{ObjectMeta: rover.Derive("dev", names.API(path)), Spec: apiv1.ApiSpec{BasePath: path, Team: team, Active: true}},
		Exposure: &apiv1.ApiExposure{
			ObjectMeta: rover.Derive(rover.Namespace, names.API(path)), Spec: apiv1.ApiExposureSpec{Zone: zone, Routed: true, Approval: auto},
		},
	}}
	w.Events.Offers = map[string]EventOffer{eventType: {
		Provider: w.Team,
		Type: &eventv1.EventType{
			ObjectMeta: rover.Derive("dev", names.Event(eventType)),
			Spec:       eventv1.EventTypeSpec{Type: eventType, Team: team, Specification: common.ObjectRef{Namespace: rover.Namespace}},
		},
		Exposure: &eventv1.EventExposure{
			ObjectMeta: rover.Derive(rover.Namespace, names.Event(eventType)),
			Spec:       eventv1.EventExposureSpec{Zone: zone, Active: true, Brokers: []string{zone}, Approval: auto},
		},
	}}
	return w
}

func TestRecordsShareANameOnlyIfTheyStandForTheSame(t *testing.T) {
	random, long := rand.New(rand.NewPCG(3, 4)), strings.Repeat("a", 39)
	slug := func() string { return draw(random, names.IsSlug, "", "", "a", "a", "-") }
	records, kinds := register{}, map[string]bool{}
	for range 3000 {
		zone, team, application := slug(), names.Join(slug(), slug()), slug()
		path := draw(random, func(path string) bool { return CheckPath(path) == nil }, "/", "/v1", "a", "/", "-", ".", long)
		eventType := draw(random, func(text string) bool { return checkEventType(text) == nil }, "", ".v1", "a", ".", long)
		standsFor := map[string][]string{
			"Application": {application}, "Client": {application, zone}, "Consumer": {application, zone},
			"ApiExposure": {path}, "Route": {zone, path}, "ApiSubscription": {application, path}, "ConsumeRoute": {application, zone, path},
			"EventExposure": {eventType}, "Publisher": {zone, eventType}, "EventSubscription": {application, eventType}, "Subscriber": {application, eventType},
		}
		plan := PlanRover(worldOf(object.Ref{Kind: "Rover", Namespace: names.Join("dev", team), Name: application}, zone, path, eventType), nil)
		for _, record := range slices.Concat(plan.Claims, plan.Intent, plan.Outcome) {
			kind := strings.TrimPrefix(fmt.Sprintf("%T", record), "*v1.")
			if asked, isApproval := record.(*approvalv1.Approval); isApproval {
				standsFor[kind] = []string{application, asked.Spec.Requested.Terms.Resource}
			}
			require.Contains(t, standsFor, kind)
			require.Empty(t, validation.IsDNS1123Subdomain(record.GetName()), record.GetName())
			records.enter(t, object.RefTo(kind, record).String(), append([]string{team}, standsFor[kind]...)...)
			kinds[kind] = true
		}
	}
	assert.Len(t, kinds, 12, "the plans must have every kind of record")
}
