package portal

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache/informertest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

func offered(path string, visibility roverv1.Visibility, document string) []client.Object {
	name := names.API(path)
	objects := []client.Object{
		&apiv1.Api{ObjectMeta: at("dev", name), Spec: apiv1.ApiSpec{
			BasePath: path, Team: "shop--orders", Active: true, Specification: common.ObjectRef{Namespace: orders, Name: name},
		}},
		&roverv1.ApiSpecification{ObjectMeta: at(orders, name), Spec: roverv1.ApiSpecificationSpec{Specification: document}},
	}
	if visibility == "" {
		return objects
	}
	return append(objects, &apiv1.ApiExposure{ObjectMeta: at(orders, name), Spec: apiv1.ApiExposureSpec{Zone: "core", Visibility: visibility}})
}

func asking(strategy approvalv1.Strategy, terms approvalv1.Terms) *approvalv1.Approval {
	return approval.Case{}.Ask(approval.Question{
		Asker: refTo("Rover", web, "storefront"), Approval: common.ObjectRef{Namespace: orders, Name: "asked"}, Action: approval.Subscribe,
		Requester: approvalv1.Party{TeamName: "shop--web", Application: "storefront"}, Strategy: strategy, Terms: terms,
	})
}

func TestEveryPageKeepsMarkupAsTextAndToItsOwnTeam(t *testing.T) {
	const markup = `"'><planted>`
	rover := &roverv1.Rover{ObjectMeta: at(orders, "private"), Spec: roverv1.RoverSpec{Zone: markup}}
	rover.Status.APISubscriptions = []roverv1.EntryStatus{{BasePath: markup, Message: markup, URL: markup}}
	target := &deliveryv1.Target{ObjectMeta: at(orders, "private")}
	target.Status.Releases = []deliveryv1.TargetRelease{{UniqueName: markup, Version: markup, Health: markup, Message: markup}}
	cluster := &clusterv1.Cluster{ObjectMeta: at(orders, "private")}
	cluster.Status.Steps = []clusterv1.StepStatus{{Name: markup, Message: markup}}
	instance := &codev1.CodeInstance{ObjectMeta: at(orders, "private")}
	instance.Status.URL, instance.Status.Components = "javascript:alert(1)", []codev1.Component{{Name: markup}}
	private := []client.Object{
		rover, target, cluster, instance, asking(approvalv1.StrategySimple, approvalv1.Terms{Resource: markup, Scopes: []string{markup}}),
		&deliveryv1.Rollout{ObjectMeta: at(orders, "private"), Spec: deliveryv1.RolloutSpec{Progress: deliveryv1.Progress{Message: markup}}},
	}
	var objectPages []string
	for _, o := range private {
		if reported, hasConditions := o.(object.Reconciled); hasConditions {
			object.Blocked("%s", markup).Apply(reported)
		}
		objectPages = append(objectPages, link(object.RefTo(scheme.Kind(o), o)))
	}
	w := newWorld(t, append(append(private, offered("/a/v1", roverv1.VisibilityWorld, fmt.Sprintf("info: {title: %q}", markup))...),
		&eventv1.EventType{ObjectMeta: at("dev", "a.v1"), Spec: eventv1.EventTypeSpec{
			Type: markup, Description: markup, JSONSchema: markup, Specification: common.ObjectRef{Namespace: orders},
		}},
		&roverv1.Revocation{ObjectMeta: at("dev", "r"), Spec: roverv1.RevocationSpec{Order: roverv1.Order{Reason: markup}}},
		&roverv1.Rover{ObjectMeta: at(orders, markup)}, &corev1.Secret{ObjectMeta: at(orders, "private")})...)

	var sections []string
	for _, s := range (frame{}).Sections() {
		sections = append(sections, s.Path)
		assert.NotRegexp(t, `private|asked`, w.page(cleo, s.Path))
	}
	query := url.QueryEscape(markup)
	for _, page := range append(append(sections, objectPages...), "Api/dev/a-v1", "EventType/dev/a.v1", "fleet?q="+query, "access?team="+query, "access?env="+query) {
		html := w.page(ann, page)
		assert.Contains(t, html, "&lt;planted&gt;", page)
		assert.NotRegexp(t, `<planted|href="javascript`, html, page)
	}
	for _, page := range objectPages {
		assert.Equal(t, http.StatusForbidden, w.send(cleo, page, "").Code, page)
	}
	assert.Equal(t, http.StatusForbidden, w.send(admin, "Secret/"+orders+"/private", "").Code)
	assert.Equal(t, "attachment; filename=a-v1.yaml", w.send(cleo, "Api/dev/a-v1?download", "").Header().Get("Content-Disposition"))
	for _, page := range []string{"nothing", "Nothing/dev/a", "Rover/dev/a%2Fb", "Rover/" + orders + "/absent"} {
		assert.Equal(t, http.StatusNotFound, w.send(ann, page, "").Code, page)
	}
}

func TestNothingIsShownWhileRBACCannotBeAsked(t *testing.T) {
	w := newWorld(t, &roverv1.Rover{ObjectMeta: at(orders, "private")})
	w.rbacFails.Store(true)
	for _, s := range (frame{}).Sections() {
		assert.Equal(t, http.StatusServiceUnavailable, w.send(ann, s.Path, "").Code, s.Path)
	}
}

func TestTheCatalogShowsWhatAPersonCouldSubscribeTo(t *testing.T) {
	for zone, want := range map[string][]string{
		"":     {"/enterprise/v1", "/world/v1"},
		"edge": {"/world/v1"},
		"side": {"/enterprise/v1", "/world/v1"},
		"core": {"/enterprise/v1", "/world/v1", "/zone/v1"},
	} {
		var objects []client.Object
		for name, visibility := range map[string]adminv1.ZoneVisibility{"edge": adminv1.ZoneWorld, "side": adminv1.ZoneEnterprise, "core": adminv1.ZoneEnterprise} {
			objects = append(objects, &adminv1.Zone{ObjectMeta: at("dev", name), Spec: adminv1.ZoneSpec{Visibility: visibility}})
		}
		if zone != "" {
			objects = append(objects, &roverv1.Rover{ObjectMeta: at(web, "storefront"), Spec: roverv1.RoverSpec{Zone: zone}})
		}
		all := map[string]roverv1.Visibility{"/draft/v1": "", "/enterprise/v1": "Enterprise", "/world/v1": "World", "/zone/v1": "Zone"}
		for path, visibility := range all {
			objects = append(objects, offered(path, visibility, "")...)
		}
		w, paths := newWorld(t, objects...), regexp.MustCompile(`/[a-z]+/v1`)
		assert.Equal(t, want, paths.FindAllString(w.page(cleo, "catalog"), -1), zone)
		assert.Len(t, paths.FindAllString(w.page(ann, "catalog"), -1), len(all), "its own team sees all")
		assert.Empty(t, paths.FindAllString(w.page(person{"eve", []string{"prod--a--b"}}, "catalog"), -1), "another environment sees none")
		for path := range all {
			for _, query := range []string{"", "?download", "?env=other"} {
				shown := w.send(cleo, "Api/dev/"+names.API(path)+query, "").Code == http.StatusOK
				assert.Equal(t, strings.Contains(fmt.Sprint(want), path), shown, "%s from zone %s", path+query, zone)
			}
		}
	}
}

func TestDecisions(t *testing.T) {
	const act = "Approval/" + orders + "/asked/act?from=approvals"
	w := newWorld(t, asking(approvalv1.StrategyFourEyes, approvalv1.Terms{Resource: "/a/v1"}))
	bob, allow := person{"bob@example.com", ann.Groups}, "move=Allow+1&comment=fine%0D%0Aby+me"
	require.Contains(t, w.page(ann, "approvals"), `value="Allow 1"`)

	assert.Equal(t, http.StatusUnauthorized, w.send(person{}, act, allow).Code)
	assert.Equal(t, http.StatusForbidden, w.send(cleo, act, allow).Code)
	assert.Equal(t, http.StatusForbidden, w.send(ann, act, allow, "Sec-Fetch-Site", "same-site").Code)
	assert.Equal(t, http.StatusForbidden, w.send(ann, act, allow, "Origin", "https://other.example.com").Code)
	for _, form := range []string{"move=Allow", "move=Grant+1", allow + strings.Repeat("x", maxFormBytes)} {
		assert.Equal(t, http.StatusBadRequest, w.send(ann, act, form).Code)
	}
	w.rbacRefuses.Store(true)
	assert.Equal(t, http.StatusForbidden, w.send(ann, act, allow).Code, "a remembered answer is not enough to decide")
	w.rbacRefuses.Store(false)

	after := w.page(ann, w.send(ann, act, allow+"&by=somebody", "Origin", address).Header().Get("Location"))
	assert.Contains(t, after, "asked is Semigranted")
	assert.Contains(t, after, "Nothing waits for you")
	assert.Contains(t, w.page(bob, "approvals"), "ann@example.com has agreed")
	var made approvalv1.DecisionList
	require.NoError(t, w.kube.List(t.Context(), &made))
	require.Len(t, made.Items, 1)
	assert.Equal(t, approvalv1.DecisionSpec{Approval: "asked", Action: "Allow", Revision: 1, By: ann.Name, Comment: "fine\nby me"}, made.Items[0].Spec)

	assert.Contains(t, w.page(ann, w.send(ann, act, allow).Header().Get("Location")), "FourEyes needs a second person")
	assert.Contains(t, w.page(bob, w.send(bob, act, allow).Header().Get("Location")), "asked is Granted")
	moves := regexp.MustCompile(`name="move" value="([^"]+)"`).FindAllString(w.page(bob, "Approval/"+orders+"/asked"), -1)
	assert.Equal(t, []string{`name="move" value="Deny 1"`, `name="move" value="Suspend 1"`}, moves)
}

func TestTheFleetIsPagedAndSentAgainOnlyWhenItChanges(t *testing.T) {
	var targets []client.Object
	for i := range pageSize + 1 {
		target := &deliveryv1.Target{ObjectMeta: at(orders, fmt.Sprintf("t%04d", i))}
		target.Status.Releases = []deliveryv1.TargetRelease{{UniqueName: fmt.Sprint("app", i%(maxColumns+2)), Version: "1.0.0"}}
		targets = append(targets, target)
	}
	w := newWorld(t, targets...)
	first := w.page(ann, "fleet")
	assert.Equal(t, pageSize, strings.Count(first, "/portal/Target/"))
	assert.Contains(t, first, "2 more Releases")
	assert.Equal(t, 1, strings.Count(w.page(ann, "fleet?page=99"), "/portal/Target/"))

	version := regexp.MustCompile(`data-version="(\w+)"`).FindStringSubmatch(first)[1]
	assert.Equal(t, http.StatusNoContent, w.send(ann, "fleet", "", versionHeader, version).Code)
	require.NoError(t, w.kube.Update(t.Context(), targets[0]))
	assert.Equal(t, http.StatusOK, w.send(ann, "fleet", "", versionHeader, version).Code)
}

func TestTheOverviewNamesEachOfAPersonsOwnTroubles(t *testing.T) {
	target := &deliveryv1.Target{ObjectMeta: at(orders, "edge")}
	target.Status.Releases = []deliveryv1.TargetRelease{{UniqueName: "loki", Version: "6.1.0", Health: deliveryv1.Failed}}
	object.Provisioned("published").Apply(target)
	own, foreign := &adminv1.Environment{ObjectMeta: at("dev", "dev")}, &adminv1.Environment{ObjectMeta: at("prod", "prod")}
	object.Blocked("own trouble").Apply(own)
	object.Blocked("foreign trouble").Apply(foreign)
	page := newWorld(t, target, own, foreign).page(ann, "")
	assert.Contains(t, page, "loki 6.1.0 has failed on its cluster<")
	assert.Contains(t, page, "own trouble")
	assert.NotContains(t, page, "foreign trouble")
}

func TestWhatWaitsForAnotherObjectIsListedAsWaiting(t *testing.T) {
	rover := &roverv1.Rover{ObjectMeta: at(orders, "shop")}
	object.Because(common.ReasonSubResourceNotReady, "waiting for a route").Apply(rover)
	assert.Equal(t, insight.Waiting, standingOf(rover).State)
}

func TestATargetWhoseClusterIsSilentIsListedAsFailing(t *testing.T) {
	target := &deliveryv1.Target{ObjectMeta: at(orders, "edge")}
	target.Spec.Feedback = &deliveryv1.Feedback{KubeconfigSecretRef: &deliveryv1.LocalRef{Name: "edge"}}
	silence := &deliveryv1.DeploymentReport{Spec: deliveryv1.DeploymentReportSpec{Problem: "no answer"}}
	delivery.Describe(target, delivery.TargetPlan{Verdict: object.Provisioned("published")}, nil, silence)
	assert.Equal(t, insight.Failing, standingOf(target).State)
	assert.Equal(t, "no answer", standingOf(target).Message)
}

func TestAnEventSchemaShowsTheCharactersThatWereWritten(t *testing.T) {
	w := newWorld(t, &eventv1.EventType{ObjectMeta: at("dev", "a.v1"), Spec: eventv1.EventTypeSpec{
		JSONSchema: `{"title":"\u003cb\u003e \u0026 \\u003c"}`, Specification: common.ObjectRef{Namespace: orders},
	}})
	assert.Contains(t, w.page(ann, "EventType/dev/a.v1"), `&lt;b&gt; &amp; \\u003c`)
	assert.Contains(t, w.page(ann, "EventType/dev/a.v1?download"), `"<b> & \\u003c"`)
}

func TestWarmStartsEveryWatch(t *testing.T) {
	informers := &informertest.FakeInformers{Scheme: scheme.Scheme}
	Warm(t.Context(), informers)
	assert.Len(t, informers.InformersByGVK, len(watched))
}

func TestALargeGraphFoldsAndLosesNoGrant(t *testing.T) {
	for teams, want := range map[int]string{4: "team3", 40: "25 more"} {
		var grants []insight.Grant
		for i := range 1000 {
			grants = append(grants, insight.Grant{Team: fmt.Sprint("team", i%teams), Application: fmt.Sprint("app", i), Resource: fmt.Sprint("/api", i%3)})
		}
		g := (&visit{query: url.Values{}}).draw(grants)
		assert.Len(t, g.Callers, min(teams, maxNodes))
		assert.Equal(t, want, g.Callers[len(g.Callers)-1].Title)
		assert.Len(t, g.Resources, 3)
		drawn := 0
		for _, caller := range g.Callers {
			drawn += caller.grants
		}
		assert.Equal(t, len(grants), drawn)
	}
}

func TestOutline(t *testing.T) {
	want := outline{Title: "Orders 😀", Operations: []operation{{"GET", "/a", "Read"}}}
	assert.Equal(t, want, outlineOf("\ufeffinfo: {title: Orders 😀}\r\npaths:\r\n  /a:\r\n    parameters: [x]\r\n    get: {description: Read}\r\n"))
	assert.Equal(t, want, outlineOf("{\n\t\"info\": {\"title\": \"Orders \\ud83d\\ude00\"}, \"paths\": {\"\\/a\": {\"get\": {\"summary\": \"Read\"}}}}"))
	for _, text := range []string{"", "{", "[1]", "paths: [1]", "paths: &a {/a: *a}"} {
		assert.Zero(t, outlineOf(text), text)
	}
	assert.True(t, outlineOf("paths:\n"+strings.Repeat("  /a: {get: {}}\n", maxOperations+1)).Cut)
}
