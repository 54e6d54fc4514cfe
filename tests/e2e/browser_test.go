package e2e

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var screenshots = flag.String("screenshots", "", "folder to save the portal's pages to")

// browser is a tab of headless Chromium, driven for one test.
type browser struct {
	*testing.T
	tab context.Context
}

// startChromium returns a browser that can reach nothing but loopback.
func startChromium(t *testing.T) browser {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("chromium is not on PATH")
	}
	require.NoError(t, err)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.StartTimeout(patience), chromedp.WindowSize(1280, 800),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
	)...)
	t.Cleanup(stop)
	tab, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	require.NoError(t, chromedp.Do(tab))
	return browser{t, tab}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	inTab(b, chromedp.Steps(steps...))
}

func inTab[T any](b browser, action chromedp.Action[T]) T {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	require.NoError(b, err)
	return result
}

// leadsTo runs a step that loads a page, and checks that page's status.
func (b browser) leadsTo(status int, step chromedp.Action[chromedp.Void]) string {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, step)
	require.NoError(b, err)
	text := b.text()
	require.EqualValues(b, status, response.Status, "%s: %s", response.URL, text)
	return text
}

// open loads a page of the portal, and returns its text.
func (b browser) open(status int, page string) string {
	b.Helper()
	return b.leadsTo(status, chromedp.Navigate(stack.PortalURL()+page))
}

func (b browser) text() string {
	b.Helper()
	return inTab(b, chromedp.Evaluate[string](`document.body.innerText`))
}

func (b browser) holds(expression string) bool {
	b.Helper()
	return inTab(b, chromedp.Evaluate[bool](expression))
}

// shows loads a page until it has a text.
func (b browser) shows(page, text string) {
	b.Helper()
	b.awaitText(regexp.QuoteMeta(text), func() string { return b.open(http.StatusOK, page) })
}

// comesToShow waits, without loading the page again, until its text matches a pattern. It returns the match.
func (b browser) comesToShow(pattern string) string {
	b.Helper()
	return b.awaitText(pattern, b.text)
}

func (b browser) awaitText(pattern string, read func() string) string {
	b.Helper()
	wanted := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(patience); ; time.Sleep(tick) {
		seen := read()
		if found := wanted.FindString(seen); found != "" {
			return found
		}
		require.True(b, time.Now().Before(deadline), "the page does not come to show %s:\n%s", pattern, seen)
	}
}

// missedByKeyboard presses Tab once for each control of a page that has just loaded. It returns those that
// did not get the focus, did not show it, or have no name.
func (b browser) missedByKeyboard() []string {
	b.Helper()
	controls := inTab(b, chromedp.Evaluate[int](`
		window.missed = new Set([...document.querySelectorAll("a[href], button, input, select, textarea, [tabindex='0']")].filter(e => e.checkVisibility()));
		addEventListener("keyup", ({target}) => {
			const named = (target.ariaLabel ?? target.labels?.[0]?.textContent ?? target.textContent).trim();
			if (named && getComputedStyle(target).outlineStyle !== "none") missed.delete(target);
		});
		missed.size`))
	require.NotZero(b, controls)
	b.do(chromedp.KeyEvent(strings.Repeat(kb.Tab, controls)))
	return inTab(b, chromedp.Evaluate[[]string](`[...missed].map(e => e.outerHTML)`))
}

// tabTo presses Tab until an element has the focus, which must then be marked.
func (b browser) tabTo(selector string) {
	b.Helper()
	for range 60 {
		if b.do(chromedp.KeyEvent(kb.Tab)); b.holds(fmt.Sprintf(`document.activeElement.matches(%q)`, selector)) {
			assert.True(b, b.holds(`getComputedStyle(document.activeElement).outlineStyle !== "none"`), "the focus on %s does not show", selector)
			return
		}
	}
	require.Fail(b, "the keyboard does not reach "+selector, b.text())
}

// signIn asks for a page, and fills in the form at Keycloak that this leads to.
func (b browser) signIn(user, page string) string {
	b.Helper()
	b.open(http.StatusOK, page)
	require.Contains(b, inTab(b, chromedp.Location()), stack.KeycloakURL())
	b.do(chromedp.SendKeys(chromedp.CSS("#username"), user), chromedp.SendKeys(chromedp.CSS("#password"), stack.PortalPassword()))
	return b.leadsTo(http.StatusOK, chromedp.KeyEvent(kb.Enter))
}

func (b browser) save(name string) {
	if *screenshots != "" {
		file := filepath.Join(*screenshots, strings.NewReplacer("/", "-", "?", "-").Replace(name)+".png")
		require.NoError(b, os.WriteFile(file, inTab(b, chromedp.FullScreenshot(100)), 0o600))
	}
}
