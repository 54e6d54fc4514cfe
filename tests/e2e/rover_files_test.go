package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/roverapi"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const stockPath = "/shop/stock-levels/v1"

var stockFiles = filepath.Join("..", "..", "examples", "rover-files")

// The parts share a world, as a realm is slow to make. Each builds on the one before.
func TestRoverFilesAndREST(t *testing.T) {
	t.Parallel()
	w := newWorld(t, rotating, func(w *world) {
		w.zone.Name = "local"
		w.environment.Spec.TeamTokens = &adminv1.TeamTokens{Zone: "local", ServerURL: stack.URL("server")}
	})
	for _, part := range []struct {
		name string
		run  func(*world)
	}{
		{"a pipeline applies the example", (*world).appliesByToken},
		{"a member applies with a kubeconfig", (*world).appliesByKubeconfig},
		{"literal secrets", (*world).movesLiterals},
		{"REST", (*world).servesREST},
		{"Kubernetes tokens", (*world).asksRBAC},
		{"the original roverctl", (*world).servesRoverctl},
		{"the Control Plane's samples", (*world).takesTheSamples},
		{"a pipeline deletes the example", (*world).deletesByToken},
	} {
		t.Run(part.name, func(t *testing.T) {
			inner := *w
			inner.T = t
			part.run(&inner)
		})
	}
}

func (w *world) teamToken(namespace string) string {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: credentials.TeamSecret}}
	w.eventually(func(c *assert.CollectT) {
		assert.NoError(c, kube.Get(w.Context(), client.ObjectKeyFromObject(secret), secret))
	})
	return string(secret.Data[credentials.TokenKey])
}

// pipeline runs a program that has a team's token and no kubeconfig, and expects an exit code.
func (w *world) pipeline(code int, namespace, input string, command ...string) string {
	w.Helper()
	output, got := w.shell(input, "env", append([]string{
		"KUBECONFIG=" + os.DevNull, "ROVER_TOKEN=" + w.teamToken(namespace), "ROVER_POLL_INTERVAL=200ms",
		"ROVER_TIMEOUT_STATUS=" + patience.String(), "ROVER_TIMEOUT_SECRETROTATION=" + patience.String(),
	}, command...)...)
	require.Equal(w, code, got, output)
	return output
}

// member runs windlass as a member of the web team.
func (w *world) member(code int, input string, args ...string) string {
	w.Helper()
	output, got := w.shell(input, "windlass", append(args, "-n", w.web, "--as", cleo)...)
	require.Equal(w, code, got, output)
	return output
}

func flatRover(name, spec string) string {
	return fmt.Sprintf("apiVersion: tcp.ei.telekom.de/v1\nkind: Rover\nmetadata: {name: %s}\nspec:\n  zone: local\n  %s\n", name, spec)
}

func parsed[T any](t *testing.T, output string) (value T) {
	require.NoError(t, yaml.Unmarshal([]byte(output), &value), output)
	return value
}

func (w *world) appliesByToken() {
	assert.Equal(w, 3, strings.Count(w.succeeds("windlass", "validate", "-f", stockFiles), " valid\n"))
	assert.Regexp(w, `(?s)/shop-stock-levels-v1 created.*v1 ready.*/stock created.*/stock ready.*/restock created.*/restock ready\n$`,
		w.pipeline(0, w.orders, "", "windlass", "apply", "-f", stockFiles))
	restock := fixture.Rover(w.orders, "restock", "")
	w.answers(200, stockPath, w.token(restock))
	assert.Equal(w, 3, strings.Count(w.pipeline(0, w.orders, "", "windlass", "apply", "--file", stockFiles), " unchanged\n"))

	old := w.keyring(restock).Current
	info := parsed[roverapi.Info](w.T, w.pipeline(0, w.orders, "", "windlass", "get-info", "-f", stockFiles))
	require.Len(w, info.Applications, 2)
	assert.Equal(w, old, info.Applications[0].ClientSecret)
	assert.Equal(w, info.Applications[1].GatewayURL+stockPath, info.Applications[0].Subscriptions[0]["url"])

	// Under roverctl's name, -n is the application and -o a file.
	roverctl, file := filepath.Join(w.TempDir(), "roverctl"), filepath.Join(w.TempDir(), "secret.json")
	w.succeeds("sh", "-c", `ln -s "$(command -v windlass)" "$0"`, roverctl)
	w.pipeline(0, w.orders, "", roverctl, "reset-secret", "-n", "restock", "--format", "json", "-o", file)
	rotated := parsed[roverapi.SecretStatus](w.T, w.succeeds("cat", file))
	assert.Equal(w, old, rotated.Previous)
	assert.NotEqual(w, old, rotated.Current)
	assert.Equal(w, rotated, parsed[roverapi.SecretStatus](w.T, w.succeeds("windlass", "get-secret", "restock", "-n", w.orders, "--as", ann)))

	// A file that knows nothing of the rotation neither repeats nor undoes it.
	assert.Equal(w, 3, strings.Count(w.pipeline(0, w.orders, "", "windlass", "apply", "-f", stockFiles), " unchanged\n"))
	abrupt := parsed[roverapi.SecretStatus](w.T, w.succeeds("windlass", "rotate-secret", "restock", "--now", "-n", w.orders, "--as", ann, "--timeout", patience.String(), "--log-level", "error"))
	assert.Empty(w, abrupt.Previous)
	assert.NotEqual(w, rotated.Current, abrupt.Current)
	w.answers(200, stockPath, w.token(restock))

	refused := w.pipeline(1, w.orders, flatRover("bad", "exposures:\n  - basePath: /a/v1\n    upstream: http://10.0.0.1"), "windlass", "apply", "-f", "-")
	assert.Contains(w, refused, "error: standard input:8: spec.exposures[0].upstream: 10.0.0.1 is a loopback")
	assert.Contains(w, w.pipeline(1, w.orders, "", "ROVER_SERVER_URL="+stack.URL("echo"), "windlass", "get-info"), "is not from windlass-server")
	sameName := w.pipeline(1, w.orders, fixture.Document("/shop-stock/levels/v1"), "windlass", "apply", "-f", "-")
	assert.Contains(w, sameName, "describes "+stockPath)
}

func (w *world) appliesByKubeconfig() {
	apply := []string{"apply", "-f", "-", "--timeout", patience.String()}
	waiting := w.member(0, flatRover("storefront", "subscriptions: [{basePath: "+stockPath+", scops: [read]}]"), apply...)
	assert.Contains(w, waiting, "warning: standard input:6: spec.subscriptions[0].scops: this key is unknown")
	assert.Contains(w, waiting, "windlass approve")
	assert.Contains(w, waiting, "storefront awaits approval")

	stuck := w.member(1, flatRover("storefront", "subscriptions: [{basePath: "+stockPath+"}, {basePath: /nobody/v1}]"), apply...)
	assert.Regexp(w, "error: .*storefront: .*/nobody/v1", stuck)

	// What another program wrote goes too, if the file does not have it.
	written := w.consumer("by-hand")
	w.create(written)
	assert.Contains(w, w.member(0, flatRover("by-hand", ""), apply...), "by-hand configured")
	w.reload(written)
	assert.Empty(w, written.Spec.Subscriptions)
}

func (w *world) movesLiterals() {
	rover := &roverv1.Rover{ObjectMeta: metav1.ObjectMeta{Namespace: w.web, Name: "till"}}
	stash := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.web, Name: "till-rover-secrets"}}
	file := func(secret, basePath string) string {
		return flatRover("till", fmt.Sprintf("clientSecret: %s\n  subscriptions: [{basePath: %s}]", secret, basePath))
	}
	holds := func(key, secret string) string {
		stash.Data = nil
		w.reload(stash)
		w.reload(rover)
		assert.Equal(w, map[string][]byte{key: []byte(secret)}, stash.Data)
		assert.EqualValues(w, "secret/till-rover-secrets/"+key, rover.Spec.ClientSecret)
		return stash.ResourceVersion
	}
	w.member(0, file("first", stockPath), "apply", "-f", "-", "--dry-run")
	w.gone(stash)
	assert.NotContains(w, w.member(0, file("first", stockPath), "apply", "-f", "-", "--wait=false"), "warning")
	version := holds("clientSecret-1", "first")
	w.member(1, file("refused", "no-slash"), "apply", "-f", "-")
	assert.Contains(w, w.member(0, file("first", stockPath), "apply", "-f", "-", "--wait=false"), "unchanged")
	assert.Equal(w, version, holds("clientSecret-1", "first"))

	w.pipeline(0, w.web, file("second", stockPath), "windlass", "apply", "-f", "-")
	holds("clientSecret-2", "second")
	assert.Equal(w, "second", w.keyring(rover).Current)
	w.pipeline(0, w.web, file("second", stockPath), "windlass", "delete", "-f", "-")
	w.gone(stash)

	channel := `{apiVersion: notification.cp.ei.telekom.de/v1, kind: NotificationChannel, metadata: {name: chat}, spec: {msTeams: {webhookUrl: "` + stack.URL("echo") + `/hook"}}}`
	w.member(0, channel, "apply", "-f", "-")
	assert.Equal(w, "secret/chat-notificationchannel-secrets/webhookUrl-1",
		w.succeeds("kubectl", "get", "notificationchannel", "chat", "-n", w.web, "-o", "jsonpath={.spec.msTeams.webhookUrl}"))
	w.member(0, channel, "delete", "-f", "-")
}

// servesRoverctl needs a build of github.com/telekom/controlplane/rover-ctl.
func (w *world) servesRoverctl() {
	roverctl := os.Getenv("WINDLASS_TEST_ROVERCTL")
	if roverctl == "" {
		w.Skip("WINDLASS_TEST_ROVERCTL does not name the original roverctl")
	}
	dir := w.TempDir()
	const basePath = "/shop/gift-cards/v1"
	require.NoError(w, os.WriteFile(filepath.Join(dir, "api.yaml"), []byte(fixture.Document(basePath)), 0o600))
	require.NoError(w, os.WriteFile(filepath.Join(dir, "rover.yaml"), []byte(flatRover("gifts",
		"exposures:\n  - basePath: "+basePath+"\n    upstream: ${WINDLASS_ECHO_URL}\n  subscriptions:\n  - basePath: "+basePath)), 0o600))
	run := func(args ...string) string {
		return w.pipeline(0, w.web, "", append([]string{roverctl}, args...)...)
	}
	assert.Equal(w, 2, strings.Count(run("apply", "-f", dir), "Successfully applied"))
	gifts := fixture.Rover(w.web, "gifts", "")
	w.answers(200, basePath, w.token(gifts))

	old := w.keyring(gifts).Current
	assert.Contains(w, run("get-info", "-n", "gifts"), "irisClientSecret: "+old)
	assert.Contains(w, run("get-info"), "name: storefront")
	assert.Contains(w, run("resource", "get", "--kind", "Rover", "--api-version", "tcp.ei.telekom.de/v1", "--name", "gifts"), "approval: SIMPLE")
	assert.Contains(w, run("resource", "list", "--kind", "ApiSpecification", "--api-version", "tcp.ei.telekom.de/v1"), "name: shop-gift-cards-v1")
	assert.Contains(w, run("rotate-secret", "-n", "gifts"), "rotatedClientSecret: "+old)
	assert.Contains(w, run("get-secret", "-n", "gifts"), "clientSecret: "+w.keyring(gifts).Current)
	run("delete", "-f", dir)
	assert.NotContains(w, w.succeeds("kubectl", "get", "rovers,apispecs", "-n", w.web), "gift")
}

func (w *world) deletesByToken() {
	assert.Equal(w, 3, strings.Count(w.pipeline(0, w.orders, "", "windlass", "delete", "-f", stockFiles), " deleted\n"))
	assert.Contains(w, w.succeeds("kubectl", "get", "rovers,apispecs", "-n", w.orders), "No resources found")
}
