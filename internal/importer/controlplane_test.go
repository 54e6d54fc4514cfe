package importer

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/scheme"
)

var usual = Options{
	TakeOver: true, Staging: map[string]string{"main": "https://next.example.com"}, Grace: 48 * time.Hour, Now: time.Date(2080, 1, 1, 0, 0, 0, 0, time.UTC),
	Brokers: map[string]string{"main": "tls://nats.example.com:4222"}, BrokerCredentials: "hush-nats", EventService: "http://events.example.com",
}

// sample returns a file of testdata, after replacing pairs of text that must be in it.
func sample(t *testing.T, name string, edits ...string) string {
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	for pair := range slices.Chunk(edits, 2) {
		require.Contains(t, string(data), pair[0])
	}
	return strings.NewReplacer(edits...).Replace(string(data))
}

func stdin(text string) convert.Input {
	return convert.Input{Paths: []string{"-"}, Stdin: strings.NewReader(text)}
}

func tryMove(t *testing.T, dump string, options Options, existing ...client.Object) (*Plan, error) {
	source, err := ReadDump(stdin(dump))
	if err != nil {
		return nil, err
	}
	return FromControlPlane(t.Context(), source, fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(existing...).Build(), options)
}

func planMove(t *testing.T, edits ...string) *Plan {
	plan, err := tryMove(t, sample(t, "controlplane.yaml", edits...), usual)
	require.NoError(t, err)
	return plan
}

func find(plan *Plan, kind, name string) int {
	return slices.IndexFunc(plan.Steps, func(s Step) bool { return s.Kind == kind && s.Name == name })
}

func planned[T any](t *testing.T, plan *Plan, kind, name string) *T {
	i := find(plan, kind, name)
	require.GreaterOrEqual(t, i, 0, "no %s %s in %v", kind, name, plan.Losses)
	return typed[T](plan.Steps[i].object)
}

func grantOf(t *testing.T, plan *Plan, application string) *approvalv1.Approval {
	return planned[approvalv1.Approval](t, plan, "Approval", "shop--"+application+"--shop-orders-v1")
}

func history(a *approvalv1.Approval) (moves []string) {
	for _, decision := range a.Spec.Decisions {
		moves = append(moves, fmt.Sprint(decision.Action, " ", decision.By))
	}
	return moves
}

func TestAControlPlaneMovesIn(t *testing.T) {
	plan := planMove(t)
	assert.Empty(t, plan.Losses)
	printed, err := json.Marshal(plan)
	require.NoError(t, err)
	assert.NotContains(t, string(printed), "hush")

	assert.Equal(t, credentials.Keyring{
		Current: "hush-storefront", Previous: "hush-before", Source: credentials.Generated,
		ExpiresAt: time.Date(2090, 6, 1, 0, 0, 0, 0, time.UTC), PreviousExpiresAt: time.Date(2090, 1, 8, 0, 0, 0, 0, time.UTC),
	}, credentials.Read(planned[corev1.Secret](t, plan, "Secret", "storefront-credentials")))
	assert.Empty(t, planned[roverv1.Rover](t, plan, "Rover", "storefront").Spec.ClientSecret, "it can still be rotated")
	assert.Equal(t, grantLifetime, planned[adminv1.Environment](t, plan, "Environment", "prod").Spec.Approvals.ExpireAfter.Duration)

	zone := planned[adminv1.Zone](t, plan, "Zone", "main")
	assert.EqualValues(t, "hush-keycloak", zone.Spec.IdentityProvider.Admin.Password)
	assert.Equal(t, "next.example.com", zone.Spec.Gateway.Presets[0].URLs[0].Hostname)
	assert.Equal(t, &adminv1.TakeOver{Realm: "prod", Clients: []string{"shop--ads--banner", "shop--orders--orders", "shop--web--kiosk", "shop--web--scraper", "shop--web--storefront"}},
		typed[adminv1.Zone](plan.Steps[find(plan, "Zone", "main")+1].object).Spec.IdentityProvider.TakeOver)

	firstRover := find(plan, "Rover", "orders")
	for i, step := range plan.Steps {
		assert.Equal(t, step.Kind == "Rover", i >= firstRover, "%s %s: Rovers come last, and providers first of them", step.Kind, step.Name)
	}
}

func TestGrantsKeepTheirState(t *testing.T) {
	plan := planMove(t)
	storefront, kiosk, scraper, banner := grantOf(t, plan, "web--storefront"), grantOf(t, plan, "web--kiosk"), grantOf(t, plan, "web--scraper"), grantOf(t, plan, "ads--banner")
	web := approval.Case{storefront, kiosk, scraper}
	assert.Equal(t, "prod--shop--orders", storefront.Namespace)
	assert.Equal(t, Origin, storefront.Annotations[adminv1.CarriedOverAnnotation])
	assert.Equal(t, []string{"read"}, web.Permits(storefront).Scopes)
	assert.Equal(t, approvalv1.Request{State: pending, Revision: approvalv1.Revision{
		Number: 2, Terms: approvalv1.Terms{Resource: "/shop/orders/v1", Scopes: []string{"read", "write"}},
	}}, storefront.Spec.Requested)
	assert.Equal(t, "2090-03-01", day(storefront.Spec.ExpiresAt.Time))
	assert.NotNil(t, web.Permits(kiosk), "an expiry took no access away there")
	assert.Equal(t, "2080-01-03", day(kiosk.Spec.ExpiresAt.Time))
	assert.Nil(t, web.Permits(scraper))
	assert.Equal(t, []string{"Deny ann@example.com"}, history(scraper))
	assert.Equal(t, suspended, banner.Spec.State)
	assert.Equal(t, []string{"Allow ann@example.com", "Suspend bob@example.com"}, history(banner))
	assert.Equal(t, []approvalv1.Action{approvalv1.ActionResume}, approval.Possible(banner))
	assert.Equal(t, "too many calls", planned[approvalv1.Decision](t, plan, "Decision", banner.Spec.Decisions[1].Name).Spec.Comment)
	for _, a := range []*approvalv1.Approval{storefront, kiosk, scraper, banner} {
		assert.Empty(t, approval.ClockOf(nil, usual.Now).Announce(a), "nobody is told old news")
	}
}

func TestNoAccessComesOfAnImport(t *testing.T) {
	const route = "\n---\n{apiVersion: gateway.cp.ei.telekom.de/v1, kind: ConsumeRoute, metadata: {namespace: prod--shop--web, name: main--storefront--shop-orders-v1}}"
	for name, edits := range map[string][]string{
		"expired while suspended":     {`"2025-01-01T09:00:00Z", resultingState: Granted`, `"2025-01-01T09:00:00Z", resultingState: Suspended`},
		"the status says so":          {"lastState: Expired", "lastState: Suspended"},
		"the gateway has no way in":   {"spec: {}", "spec: {}" + route},
		"suspended beside a grant":    {"state: Expired", "state: Suspended"},
		"rejected without a decision": {"state: Expired", "state: Rejected"},
	} {
		t.Run(name, func(t *testing.T) {
			plan := planMove(t, edits...)
			storefront, kiosk := grantOf(t, plan, "web--storefront"), grantOf(t, plan, "web--kiosk")
			web := approval.Case{storefront, kiosk}
			assert.NotNil(t, web.Permits(storefront), "the team's other application goes on")
			assert.Nil(t, web.Permits(kiosk))
			again := web.Ask(approval.Question{
				Approval: common.ObjectRef{Name: kiosk.Name}, Strategy: approvalv1.StrategyAuto, Terms: approvalv1.Terms{Resource: "/shop/orders/v1", Scopes: []string{"write"}},
			})
			assert.Nil(t, web.Permits(again), "asking anew gains nothing, even under Auto")
		})
	}
}

func TestABasePathKeepsItsProvider(t *testing.T) {
	const rivals = `
---
{apiVersion: rover.cp.ei.telekom.de/v1, kind: Rover, metadata: {namespace: prod--shop--ads, name: copy},
  spec: {zone: main, exposures: [{api: {basePath: /shop/orders/v1, upstreams: [{url: "https://ads.example.com"}]}}]}}
---
{apiVersion: rover.cp.ei.telekom.de/v1, kind: ApiSpecification, metadata: {namespace: prod--shop--ads, name: copy},
  spec: {specification: id, basepath: /shop/orders/v1, version: 1.0.0}}
---
{apiVersion: api.cp.ei.telekom.de/v1, kind: ApiExposure, metadata: {namespace: prod--shop--orders, name: orders--shop-orders-v1},
  spec: {apiBasePath: /shop/orders/v1}, status: {active: true}}
---
{openapi: 3.0.3, info: {title: The real one, version: 1.4.0}, servers: [{url: /shop/orders/v1}]}`
	plan := planMove(t, "spec: {}", "spec: {}"+rivals)
	assert.Empty(t, plan.Losses)
	assert.Empty(t, planned[roverv1.Rover](t, plan, "Rover", "copy").Spec.Exposures)
	assert.Len(t, planned[roverv1.Rover](t, plan, "Rover", "orders").Spec.Exposures, 2)
	assert.Equal(t, -1, find(plan, "ApiSpecification", "copy"))
	assert.Contains(t, planned[roverv1.ApiSpecification](t, plan, "ApiSpecification", "shop-orders-v1").Spec.Specification, "The real one")
}

func TestLossesAreNamed(t *testing.T) {
	for saying, edits := range map[string][]string{
		"the source has no Secret prod--shop--web/elsewhere": {"web:kiosk:clientSecret", "web:elsewhere:clientSecret"},
		"does not hold other":                                {"web:kiosk:clientSecret", "web:kiosk:other"},
		"in another namespace, prod--shop--ads":              {"web:kiosk:clientSecret", "ads:banner:clientSecret"},
		"does not have five parts":                           {"shop--web:kiosk:clientSecret", "kiosk"},
		"add it to spec.allowedUpstreams":                    {"orders.example.com/orders", "10.0.0.7/orders"},
		"the source has no Approval for /shop/orders/v1":     {"kind: ApprovalRequest", "kind: ApprovalExpiration"},
		"no Team or Zone that moves has its namespace":       {"name: ads\n", "name: Ads\n"},
		"spec.identityProvider.admin.password: th":           {`{"main/admin`, `{"other/admin`},
	} {
		plan := planMove(t, edits...)
		assert.Contains(t, fmt.Sprint(plan.Losses), saying)
		assert.NotContains(t, fmt.Sprint(plan.Losses), "hush")
	}
	assert.Equal(t, -1, find(planMove(t, "web:kiosk:clientSecret", "web:kiosk:other"), "Rover", "kiosk"), "it would get a new secret")

	dump, unstaged := sample(t, "controlplane.yaml"), usual
	unstaged.Staging = nil
	plan, err := tryMove(t, dump, unstaged)
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(plan.Losses), "give --staging main=URL")
	assert.Equal(t, -1, find(plan, "Zone", "main"))

	plan, err = tryMove(t, dump, usual, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "prod--shop--web"}},
		&adminv1.Environment{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "prod"}},
		&approvalv1.Approval{ObjectMeta: metav1.ObjectMeta{Namespace: "prod--shop--orders", Name: "shop--ads--banner--shop-orders-v1"}})
	require.NoError(t, err)
	for _, saying := range []string{"import into another cluster", "no grant would expire", "it is Suspended, but Windlass has made"} {
		assert.Contains(t, fmt.Sprint(plan.Losses), saying)
	}
	assert.Equal(t, -1, find(plan, "Decision", "shop--ads--banner--shop-orders-v1--imported--1"), "that Approval would act on the old Allow")
}

func TestADumpThatMayHideASuspensionIsRefused(t *testing.T) {
	for saying, edits := range map[string][]string{
		"line ":                      {"state: Suspended", "state: [Suspended"},
		`has the state "suspended"`:  {"state: Suspended", "state: suspended"},
		"in the wrong case":          {"kind: Approval\n", "kind: approval\n"},
		`"Approval." is none of`:     {"kind: Approval\n", "kind: Approval.\n"},
		"spec.state must be text":    {"state: Suspended", "state: [Suspended]"},
		"only v1 is read":            {"approval.cp.ei.telekom.de/v1", "approval.cp.ei.telekom.de/v2"},
		"metadata.namespace must be": {"  namespace: prod--shop--ads\n", ""},
		"has another version of":     {"name: apisubscription--kiosk--", "name: apisubscription--storefront--"},
		"which application asks":     {"properties: {basePath", "properties: {path"},
		"has no Environment":         {"kind: Environment", "kind: Other"},
	} {
		_, err := tryMove(t, sample(t, "controlplane.yaml", edits...), usual)
		assert.ErrorContains(t, err, saying)
	}
}

func TestDumpsAsPeopleSaveThem(t *testing.T) {
	dump := sample(t, "controlplane.yaml")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(dump, "\n", "\r\n"))
	require.NoError(t, err)
	var items []map[string]any
	verbatim := stdin(dump)
	verbatim.Verbatim = true
	for _, m := range slices.Backward(verbatim.Read()) {
		items = append(items, m.Object.Object)
	}
	list, err := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": items})
	require.NoError(t, err)
	for name, text := range map[string]string{"from PowerShell": utf16, "a List in another order": string(list), "twice": dump + dump} {
		plan, err := tryMove(t, text, usual)
		require.NoError(t, err, name)
		assert.Equal(t, planMove(t), plan, name)
	}
}

func TestAnImportGoesOnWhereItStopped(t *testing.T) {
	whole := planMove(t).Steps
	for stop := range whole {
		var written []client.Object
		for _, step := range whole[:stop] {
			if step.Action == Create {
				written = append(written, step.object.DeepCopy())
			}
		}
		plan, err := tryMove(t, sample(t, "controlplane.yaml"), usual, written...)
		require.NoError(t, err)
		require.Empty(t, plan.Losses)
		require.Len(t, plan.Steps, len(whole))
		for i, step := range plan.Steps {
			assert.Equal(t, i < stop && whole[i].Action == Create, step.Action == Keep, "after %d steps: %v", stop, step)
		}
	}
}
