package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

func TestDemoPlaysTheJobAndCanBeRepeated(t *testing.T) {
	t.Parallel()
	w := &world{T: t}
	var pushed []string
	for range 2 {
		output := w.succeeds("windlass", "dev", "demo")
		pushed = append(pushed, regexp.MustCompile(`Digest: sha256:\w+`).FindString(output))
		assert.Equal(t, []string{"HTTP 401", "HTTP 403", "HTTP 200", "HTTP 403", "HTTP 200"}, regexp.MustCompile(`HTTP \d+`).FindAllString(output, -1))
		assert.Regexp(t, `(?s)podinfo-1-0-0 .*AwaitingApproval.*canary +1\.0\.0\nprod-eu +<none>\nprod-us +<none>\n`+
			`.*is Granted.*Complete.*canary +1\.0\.0\nprod-eu +1\.0\.0\nprod-us +1\.0\.0\n.*name: bootstrap-prod-us`, output)
		assert.Regexp(t, `(?s)portal is at `+stack.PortalURL()+`\n.* password `+stack.PortalPassword()+` .*ann@example.com.*admin@example.com`, output)
	}
	assert.Equal(t, pushed[0], pushed[1], "another digest would start another rollout")
	steerDemoRollout(w)
	assert.Contains(t, w.succeeds("kubectl", "windlass", "approvals", "--all", "-n", "dev--shop--orders"), "Granted")
	assert.Contains(t, w.succeeds("kubectl", "get", "windlass", "-n", "dev--shop--orders", "--as", ann), "decision.approval.windlass.dev/signal-")
}

// steerDemoRollout goes on from where the demo ends, with a second revision.
func steerDemoRollout(w *world) {
	rollout := func(args ...string) []string {
		return append([]string{"rollout", "-n", "fleet"}, append(args, "podinfo")...)
	}
	watch := rollout("status", "--watch", "--timeout", patience.String())
	reaches := func(phase string) {
		w.eventually(func(c *assert.CollectT) {
			output, _ := w.shell("", "windlass", rollout("status")...)
			assert.Contains(c, output, phase)
		})
	}
	w.refuses("no earlier complete revision", "windlass", rollout("undo")...)
	w.succeeds("kubectl", "patch", "release", "podinfo", "-n", "fleet", "--type=merge", "-p", `{"spec":{"values":{"message":"second"}}}`)
	w.refuses("has not ended", "windlass", rollout("status", "--watch", "--timeout", "500ms")...)
	reaches("AwaitingApproval")
	w.succeeds("windlass", rollout("abort", "-m", "too early")...)
	w.refuses("was rolled back", "windlass", watch...)
	assert.Regexp(w, `Stable\n.*Rejected: aborted: too early`, w.succeeds("windlass", rollout("history")...))

	w.succeeds("windlass", rollout("pause")...)
	w.succeeds("windlass", rollout("retry")...)
	reaches("Paused")
	w.succeeds("windlass", rollout("resume")...)
	reaches("AwaitingApproval")
	_, approve, _ := strings.Cut(w.succeeds("windlass", rollout("status")...), "run: windlass ")
	w.succeeds("windlass", strings.Fields(approve)...)
	w.succeeds("windlass", watch...)
	w.succeeds("windlass", rollout("undo")...)
	w.refuses("was rolled back", "windlass", watch...)
}

func TestControlPlaneQuickstartEndsInACall(t *testing.T) {
	t.Parallel()
	dir := filepath.Join("..", "..", "..", "shared", "samples", "controlplane", "quickstart")
	if _, err := os.Stat(dir); err != nil && os.Getenv("CI") != "true" {
		t.Skip("the samples are not beside the project")
	}
	w := newWorld(t)
	apply := func(file, namespace string) string {
		data, err := os.ReadFile(filepath.Join(dir, file))
		require.NoError(t, err)
		text := strings.NewReplacer(".cp.ei.telekom.de/", ".windlass.dev/", "zone: dataplane1", "zone: "+w.zone.Name).Replace(string(data))
		text = regexp.MustCompile(`(- url: https://httpbin\S+\s+weight: 50\s+)+`).ReplaceAllLiteralString(text, "- url: "+stack.URL("echo")+"\n        ")
		output, code := w.shell(text, "kubectl", "apply", "-n", namespace, "-f", "-")
		require.Zero(t, code, output)
		return output
	}
	team := &organizationv1.Team{}
	team.Namespace, team.Name = w.name, "phoenix--firebirds"
	namespace := names.Join(w.name, team.Name)

	apply("group.yaml", w.name)
	apply("team.yaml", w.name)
	w.ready(team)
	apply("apispec.yaml", namespace)
	assert.Contains(t, apply("rover.yaml", namespace), "Warning: spec.clientSecret")

	for name, scopes := range map[string]string{"rover-echo-v1": "read write", "rover-echo-consumer": "read"} {
		rover := fixture.Rover(namespace, name, "")
		w.ready(rover)
		assert.Equal(t, "someSecret", string(w.credentials(rover).Data["client-secret"]))
		w.upstreamSees("/phoenix/echo/v1/files", w.token(rover), func(c *assert.CollectT, seen devstack.Echo) {
			assert.Equal(c, "/files", seen.Path)
			assert.Equal(c, scopes, seen.Headers["x-scopes"])
		})
	}
	w.answers(http.StatusUnauthorized, "/phoenix/echo/v1/files", "")
}
