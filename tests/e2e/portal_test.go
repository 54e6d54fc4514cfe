package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/server/portal"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	// markup would leave an element, and change the title, if a page took it for HTML.
	markup      = `</pre></textarea><img id=planted src=x onerror="document.title='planted'"><script>document.title='planted'</script>`
	portalEvent = "shop.order.shipped.v1"
)

var portalSections = []string{"", "applications", "catalog", "approvals", "access", "fleet", "infrastructure"}

// portalTour is one browser's way through the portal of one world.
type portalTour struct {
	browser
	w        *world
	consumer *roverv1.Rover
	// here is the query that narrows a page to the world.
	here                             string
	approvalPage, apiPage, eventPage string
}

func startPortalTour(t *testing.T) portalTour {
	b, w := startChromium(t), newWorld(t)
	specification, provider := w.provider(approvalv1.StrategySimple)
	specification.Spec.Specification = strings.Replace(specification.Spec.Specification, "title: Test", fmt.Sprintf("title: %q", markup), 1) +
		fmt.Sprintf("paths: {/items: {get: {summary: %q}}}\n", markup)
	event := fixture.EventSpecification(w.orders, portalEvent, fmt.Sprintf("title: %q", markup))
	event.Spec.Description = markup
	provider.Spec.Exposures = append(provider.Spec.Exposures, fixture.EventExposure(portalEvent, approvalv1.StrategyAuto, roverv1.EventScope{
		Name: "brief", Trigger: roverv1.EventTrigger{ResponseFilter: &roverv1.ResponseFilter{Paths: []string{"id"}}},
	}))
	consumer, draft := w.consumer("storefront", "read"), fixture.Specification(w.orders, "/shop/unannounced/v1")
	w.create(stack.EventConfig(w.name, w.zone.Name), specification, event, provider, consumer, draft, fixture.RenderRegistry(w.orders, stack.RegistryAddress()))
	w.reports(consumer, common.ReasonApprovalPending, "windlass approve")
	w.ready(provider, draft)
	return portalTour{
		browser: b, w: w, consumer: consumer, here: "?env=" + w.name, approvalPage: "Approval/" + w.orders + "/" + approvalOf(consumer),
		apiPage: "Api/" + w.name + "/" + names.API(ordersPath), eventPage: "EventType/" + w.name + "/" + names.Event(portalEvent),
	}
}

func (p portalTour) step(name string, run func(portalTour)) {
	p.Run(name, func(t *testing.T) {
		w := *p.w
		w.T, p.T, p.w = t, t, &w
		run(p)
	})
}

// The steps build on each other.
func TestPortalInABrowser(t *testing.T) {
	t.Parallel()
	p := startPortalTour(t)
	require.Contains(t, p.signIn(ann, "approvals"+p.here), "storefront", "signing in leads to the page that was asked for")
	p.step("approving by keyboard turns 403 into 200", portalTour.approve)
	p.step("markup stays text", portalTour.readMarkup)
	p.step("a forged request fails", portalTour.followForgedForms)
	p.step("changed terms are shown, and those unseen are not approved", portalTour.changeTerms)
	p.step("a rollout moves without a reload", portalTour.followRollout)
	p.step("every page works by keyboard and fits a phone", portalTour.visitEveryPage)

	assert.Regexp(t, `(?s)/shop/orders/v1.*/shop/unannounced/v1.*`+portalEvent, p.open(http.StatusOK, "catalog"+p.here))
	p.tabTo(".person button")
	require.Contains(t, p.leadsTo(http.StatusOK, chromedp.KeyEvent(kb.Enter)), "You are signed out")
	p.signIn(cleo, "catalog"+p.here)
	p.step("a second team sees nothing private", portalTour.lookAsSecondTeam)
	p.step("the catalog's snippets subscribe as they are", portalTour.applySnippets)
	p.step("a group gives its rights", portalTour.lookAsAdministrator)
}

// decisions returns those on the consumer's Approval.
func (p portalTour) decisions() []approvalv1.Decision {
	var found approvalv1.DecisionList
	require.NoError(p, kube.List(p.Context(), &found, client.InNamespace(p.w.orders)))
	return slices.DeleteFunc(found.Items, func(d approvalv1.Decision) bool { return d.Spec.Approval != approvalOf(p.consumer) })
}

func (p portalTour) approve() {
	token := p.w.token(p.consumer)
	p.w.answers(http.StatusForbidden, ordersPath, token)
	p.tabTo("textarea")
	p.do(chromedp.KeyEvent(markup))
	p.tabTo("button.Allow")
	assert.Contains(p, p.leadsTo(http.StatusOK, chromedp.KeyEvent(kb.Enter)), "Your decision")
	p.save("approved")
	p.w.answers(http.StatusOK, ordersPath, token)
	made := p.decisions()
	require.Len(p, made, 1)
	assert.Equal(p, ann, made[0].Spec.By)
	assert.False(p, made[0].Spec.Unverified)
	assert.Equal(p, markup, made[0].Spec.Comment)
	p.shows("access"+p.here, "1 grant")
}

// readMarkup finds it in a comment, an API's name and specification, an event's description and schema, and a link.
func (p portalTour) readMarkup() {
	for _, page := range []string{p.approvalPage, p.apiPage, p.eventPage, "access?team=" + url.QueryEscape(markup)} {
		assert.Contains(p, p.open(http.StatusOK, page), markup)
		assert.True(p, p.holds(`!document.getElementById("planted") && document.title !== "planted" && document.scripts.length === 1`), page)
	}
}

func (p portalTour) followForgedForms() {
	other := httptest.NewServer(http.HandlerFunc(func(page http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(page, `<!doctype html><form method="post" action="%s/act"><button name="move" value="Suspend 1">Win</button></form>`, stack.PortalURL()+p.approvalPage)
	}))
	defer other.Close()
	// Another port of the same host is the harder case: the browser sends the cookie along.
	for _, site := range []string{other.URL, strings.Replace(other.URL, "127.0.0.1", "localhost", 1)} {
		p.leadsTo(http.StatusOK, chromedp.Navigate(site))
		assert.Contains(p, p.leadsTo(http.StatusForbidden, chromedp.Click(chromedp.CSS("button"))), "Another site sent this")
	}
	p.save("forged")
	assert.Len(p, p.decisions(), 1)
}

func (p portalTour) changeTerms() {
	ask := func(scopes ...string) {
		p.w.edit(p.consumer, func() {
			p.consumer.Spec.Subscriptions = []roverv1.Subscription{fixture.Subscription(ordersPath, scopes...)}
		})
		p.w.reports(p.consumer, common.ReasonApprovalPending, "windlass approve")
	}
	ask("write")
	p.shows("approvals"+p.here, "This is revision 2")
	assert.Equal(p, []string{"removed: read", "added: write"}, inTab(p.browser, chromedp.Evaluate[[]string](`[...document.querySelectorAll("del, ins")].map(e => e.textContent)`)))
	ask("read", "write")
	assert.Contains(p, p.leadsTo(http.StatusConflict, chromedp.Click(chromedp.CSS("button.Allow"))), "the terms have changed")
	p.save("unseen-terms")
	assert.Contains(p, p.leadsTo(http.StatusOK, chromedp.Click(chromedp.CSS(".notice a"))), "This is revision 3")
}

func (p portalTour) followRollout() {
	release, target := fixture.ChartRelease(p.w.orders, "podinfo"), fixture.PullTarget(p.w.orders, "edge-berlin")
	profile := fixture.ProfileOf(release)
	profile.Spec.Rollout = &deliveryv1.RolloutPolicy{Stages: []deliveryv1.Stage{{Name: "all", Approval: approvalv1.StrategySimple}}}
	assert.NotContains(p, p.open(http.StatusOK, "fleet"+p.here), target.Name)
	p.holds(`window.sameDocument = true`)
	p.w.create(fixture.ChartVersion(p.w.orders, release.Name), release, target, profile)
	approve := strings.Fields(p.comesToShow(`windlass approve \S+ -n [\w-]+`))
	p.save("rollout")
	p.w.succeeds(approve[0], approve[1:]...)
	p.comesToShow(`(?s)Complete:.*edge-berlin.*1\.0\.0`)
	assert.True(p, p.holds(`window.sameDocument === true`))
}

func (p portalTour) visitEveryPage() {
	pages := append(slices.Clone(portalSections), p.apiPage, p.eventPage, p.approvalPage, "Rover/"+p.w.orders+"/orders", "Target/"+p.w.orders+"/edge-berlin",
		"Rollout/"+p.w.orders+"/podinfo")
	for _, page := range pages {
		p.open(http.StatusOK, page+p.here)
		p.save("desktop-" + page)
		assert.Empty(p, p.missedByKeyboard(), page)
		p.do(chromedp.EmulateViewport(360, 740))
		assert.True(p, p.holds(`document.documentElement.scrollWidth <= 360 && document.styleSheets[0].cssRules.length > 0`), page)
		p.save("phone-" + page)
		p.do(chromedp.EmulateViewport(1280, 800))
	}
}

func (p portalTour) lookAsSecondTeam() {
	for _, page := range portalSections {
		assert.NotRegexp(p, `unannounced|edge-berlin|podinfo|onerror`, p.open(http.StatusOK, page+p.here), page)
		assert.False(p, p.holds(fmt.Sprintf(`!!document.querySelector('a[href*="/%s/"], form.moves')`, p.w.orders)), page)
		p.save("second-" + page)
	}
	for _, page := range []string{p.approvalPage, "Rover/" + p.w.orders + "/orders", "Rover/" + p.w.orders + "/absent", "Secret/" + p.w.web + "/storefront-credentials"} {
		p.open(http.StatusForbidden, page)
	}
	p.open(http.StatusNotFound, "Api/"+p.w.name+"/shop-unannounced-v1?download")
	assert.Contains(p, p.open(http.StatusOK, "Rover/"+p.w.web+"/storefront"), "windlass approve", "its own application says why it waits")
	p.save("second-why")
	assert.Equal(p, []int{http.StatusOK}, inTab(p.browser, chromedp.Evaluate[[]int](
		`Promise.all([...document.querySelectorAll("main a[href^='/']")].map(async a => (await fetch(a.href)).status))`, chromedp.EvalAwaitPromise)),
		"it links to the catalog, and not to the other team's Approval")
	assert.Equal(p, http.StatusForbidden, inTab(p.browser, chromedp.Evaluate[int](fmt.Sprintf(
		`fetch(%q, {method: "POST", body: new URLSearchParams({move: "Allow 3"})}).then(answer => answer.status)`, stack.PortalURL()+p.approvalPage+"/act"),
		chromedp.EvalAwaitPromise)))
	assert.Len(p, p.decisions(), 1)
}

func (p portalTour) applySnippets() {
	assert.Regexp(p, `(?s)`+ordersPath+`.*`+portalEvent, p.open(http.StatusOK, "catalog"+p.here))
	for page, reason := range map[string]common.Reason{p.apiPage: common.ReasonApprovalPending, p.eventPage: common.ReasonProvisioned} {
		p.open(http.StatusOK, page)
		snippet := inTab(p.browser, chromedp.Text(chromedp.CSS("#subscribe pre code")))
		output, code := p.w.shell(snippet, "windlass", "apply", "--as", cleo, "-f", "-")
		require.Zero(p, code, "%s\n%s", snippet, output)
		p.w.reports(fixture.Rover(p.w.web, "my-application", ""), reason, "")
	}
}

func (p portalTour) lookAsAdministrator() {
	admin, err := stack.SignIn(p.Context(), "admin@example.com")
	require.NoError(p, err)
	page, err := fixture.Fetch(p.Context(), admin, stack.PortalURL()+"infrastructure"+p.here)
	require.NoError(p, err)
	assert.Contains(p, page, "/portal/Zone/"+p.w.name+"/main")
}

func TestPortalIsTurnedOnAsTheManualSays(t *testing.T) {
	t.Parallel()
	w := &world{T: t, name: "unused"}
	manual, mounts := w.runbook("portal.md"), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(manual.dir, "client-secret"), []byte("from-keycloak\n"), 0o600))
	manual.run("Turning it on")
	secret := &corev1.Secret{}
	secret.Namespace, secret.Name = "windlass-system", "windlass-portal"
	w.reload(secret)
	w.remove(secret)
	require.NoError(t, os.Mkdir(filepath.Join(mounts, "portal"), 0o700))
	for file, data := range secret.Data {
		require.NoError(t, os.WriteFile(filepath.Join(mounts, "portal", file), data, 0o600))
	}

	pod := chartPods(t, map[string]any{"portal": map[string]any{
		"url": "https://windlass.example.com", "issuer": "https://login.example.com/realms/people", "usernamePrefix": "oidc:", "groupsPrefix": "oidc:",
	}})["server"]
	assert.True(t, slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Secret != nil && v.Secret.SecretName == secret.Name }))
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	settings := portal.Declare(flags)
	for _, arg := range pod.Containers[0].Args {
		if strings.HasPrefix(arg, "--portal-") {
			require.NoError(t, flags.Parse([]string{strings.Replace(arg, "/etc/windlass", mounts, 1)}))
		}
	}
	flags.VisitAll(func(flag *pflag.Flag) { assert.True(t, flag.Changed, "no value sets --%s", flag.Name) })
	_, err := portal.New(settings, portal.Sources{})
	assert.NoError(t, err)
}
