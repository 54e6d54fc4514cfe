package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/devstack/mailbox"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

func withMail(w *world) { w.environment.Spec.Notifications.SMTP = stack.SMTP() }

// mailSaying returns the environment's mail for an address whose subject holds some words.
func (w *world) mailSaying(address, subject string) []mailbox.Letter {
	letters, err := stack.Mail(address)
	assert.NoError(w, err)
	return slices.DeleteFunc(letters, func(letter mailbox.Letter) bool {
		return !strings.Contains(letter.Subject, w.name) || !strings.Contains(letter.Subject, subject)
	})
}

// mailTo waits for such a mail.
func (w *world) mailTo(address, subject string) mailbox.Letter {
	w.Helper()
	w.eventually(func(c *assert.CollectT) {
		assert.NotEmpty(c, w.mailSaying(address, subject), "%s: %s", address, subject)
	})
	return w.mailSaying(address, subject)[0]
}

// receiver is a server that notes each request by path. It fails those for /dead until that is revived.
type receiver struct {
	url      string
	mu       sync.Mutex
	revived  bool
	requests map[string][]received
}

type received struct {
	http.Header
	body string
}

func newReceiver(t *testing.T) *receiver {
	r := &receiver{requests: map[string][]received{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		defer r.mu.Unlock()
		switch path := request.URL.Path; {
		case path == "/token":
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"access_token":"issued"}`)
		case path == "/dead" && !r.revived:
			w.WriteHeader(http.StatusBadGateway)
		default:
			r.requests[path] = append(r.requests[path], received{request.Header, string(body)})
		}
	}))
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

func (r *receiver) got(path string) []received {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests[path])
}

func TestAGrantOverTimeAndWhoHearsOfIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, withMail)
	assert.Contains(t, w.mailTo(cleo, "Team web can start").Body, w.web)
	hooks := newReceiver(t)
	channel := func(name string, spec notificationv1.NotificationChannelSpec) *notificationv1.NotificationChannel {
		return &notificationv1.NotificationChannel{ObjectMeta: metav1.ObjectMeta{Namespace: w.orders, Name: name}, Spec: spec}
	}
	w.create(
		&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.orders, Name: "hooks"}, StringData: map[string]string{
			"signing": "whsec_" + base64.StdEncoding.EncodeToString([]byte("key")), "dead": hooks.url + "/dead?sig=hush",
		}},
		channel("signed", notificationv1.NotificationChannelSpec{Webhook: &notificationv1.Webhook{
			URL: hooks.url + "/signed", SigningSecret: "secret/hooks/signing",
			Authentication: &notificationv1.Authentication{OAuth2: &notificationv1.OAuth2{TokenURL: hooks.url + "/token", ClientID: "c", ClientSecret: "secret/hooks/signing"}},
		}}),
		channel("teams", notificationv1.NotificationChannelSpec{MSTeams: &notificationv1.MSTeams{WebhookURL: "secret/hooks/dead"}}),
		channel("deaf", notificationv1.NotificationChannelSpec{
			Webhook: &notificationv1.Webhook{URL: hooks.url + "/deaf"}, Ignore: []notificationv1.Purpose{"approvalrequest--subscribe--created--decider"},
		}),
	)

	// While one channel is dead, the others get the request, once, and provisioning goes on.
	_, consumer := w.pair(approvalv1.StrategySimple)
	command := regexp.MustCompile(`windlass approve .*`).FindString(w.mailTo(ann, "storefront asks to subscribe").Body)
	var all notificationv1.NotificationList
	require.NoError(t, kube.List(t.Context(), &all, client.InNamespace(w.orders)))
	request := &all.Items[slices.IndexFunc(all.Items, func(n notificationv1.Notification) bool { return strings.Contains(n.Name, "--created--") })]
	w.reports(request, common.ReasonError, "answered 502 Bad Gateway; retrying")
	assert.NotContains(t, w.succeeds("kubectl", "get", "notifications", "-n", w.orders, "-o", "yaml", "--as", ann), "hush")
	hooks.mu.Lock()
	hooks.revived = true
	hooks.mu.Unlock()
	w.ready(request)
	require.Len(t, hooks.got("/signed"), 1)
	assert.Empty(t, hooks.got("/deaf"))
	assert.Contains(t, hooks.got("/dead")[0].body, command)
	signed, mac := hooks.got("/signed")[0], hmac.New(sha256.New, []byte("key"))
	mac.Write([]byte(signed.Get("Webhook-Id") + "." + signed.Get("Webhook-Timestamp") + "." + signed.body))
	assert.Equal(t, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)), signed.Get("Webhook-Signature"))
	assert.Equal(t, "Bearer issued", signed.Get("Authorization"))

	// The command in the mail decides, and the grant then runs out.
	seconds := func(count time.Duration) *metav1.Duration { return &metav1.Duration{Duration: count * time.Second} }
	w.edit(w.environment, func() {
		w.environment.Spec.Approvals.ExpireAfter = seconds(15)
		w.environment.Spec.Approvals.Reminders = []adminv1.NotificationThreshold{{Before: *seconds(12)}}
		w.environment.Spec.Approvals.PendingTimeout = seconds(2)
	})
	w.ready(w.environment)
	w.refuses("at least 1m", "kubectl", "patch", "environment", w.name, "-n", w.name, "--type=merge", "-p",
		`{"spec":{"approvals":{"reminders":[{"before":"1h","repeat":"1ms"}]}}}`)
	token, late := w.token(consumer), w.consumer("late")
	w.succeeds("windlass", append(strings.Fields(command)[1:], "--as", ann)...)
	w.create(late)
	assert.Contains(t, w.mailTo(cleo, "Your request for "+ordersPath+" is Granted").Body, "by a decision of "+ann)
	w.reports(late, common.ReasonAccessDenied, "did not answer in time")
	w.mailTo(cleo, "is about to expire")
	w.reports(consumer, common.ReasonAccessDenied, "the grant expired at")
	w.answers(http.StatusForbidden, ordersPath, token)
	assert.Contains(t, w.mailTo(bob, "is Expired").Body, command)

	w.edit(w.environment, func() { w.environment.Spec.Approvals.ExpireAfter = seconds(3600) })
	w.ready(w.environment)
	w.decide("approve", bob, consumer)
	w.answers(http.StatusOK, ordersPath, token)
	assert.Len(t, w.mailSaying(ann, "storefront asks to subscribe"), 1)

	team := fixture.Team(w.name, "web")
	w.edit(team, func() { team.Spec.Members[0].Email = bob })
	w.mailTo(bob, "members of team web have changed")
}

func TestANotificationWaitsForWhatItLacks(t *testing.T) {
	t.Parallel()
	w := sketchWorld(t)
	withMail(w)
	const hostile = "<i>\"x\"</i>\r\nBcc: eve@example.com"
	properties, err := json.Marshal(map[string]string{"what": hostile, "where": w.name})
	require.NoError(t, err)
	in := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: w.name, Name: name} }
	n := &notificationv1.Notification{ObjectMeta: in("outage"), Spec: notificationv1.NotificationSpec{
		Purpose: "outage", Sender: notificationv1.Sender{Type: "User", Name: "Ann"}, Properties: &runtime.RawExtension{Raw: properties},
		Channels: []common.ObjectRef{{Namespace: w.name, Name: "ops"}},
	}}
	w.create(w.environment, n)
	w.reports(n, common.ReasonPreconditionNotMet, "channel ops: it does not exist")
	w.create(&notificationv1.NotificationChannel{ObjectMeta: in("ops"), Spec: notificationv1.NotificationChannelSpec{Email: &notificationv1.Email{Recipients: []string{ann}}}})
	w.reports(n, common.ReasonPreconditionNotMet, "waiting for NotificationTemplate outage--mail")
	w.create(&notificationv1.NotificationTemplate{ObjectMeta: in("outage--mail"), Spec: notificationv1.NotificationTemplateSpec{
		Purpose: "outage", ChannelType: notificationv1.ChannelEmail, SubjectTemplate: "{{.where}}: {{.what}}", Template: "<p>{{.what}}</p>",
	}})
	w.ready(n)
	letter := w.mailTo(ann, `<i>"x"</i> Bcc: eve@example.com`)
	assert.Contains(t, letter.Body, "<p>&lt;i&gt;&#34;x&#34;&lt;/i&gt;")
	assert.Contains(t, w.succeeds("windlass", "dev", "mail", "--to", ann), letter.File)

	// A backup keeps annotations, and drops the status.
	restored := &notificationv1.Notification{ObjectMeta: in("outage"), Spec: n.Spec}
	restored.Annotations = n.Annotations
	w.remove(n)
	w.create(restored)
	w.ready(restored)
	assert.Len(t, w.mailSaying(ann, "Bcc"), 1)

	// Without a Zone that admits loopback, a URL is refused when it is written or, behind a reference, when it is used.
	hooks := newReceiver(t)
	hidden := &notificationv1.NotificationChannel{ObjectMeta: in("hidden"), Spec: notificationv1.NotificationChannelSpec{Webhook: &notificationv1.Webhook{URL: hooks.url}}}
	assert.ErrorContains(t, kube.Create(t.Context(), hidden), "is a loopback")
	hidden.Spec.Webhook.URL = "secret/hook/url"
	w.create(hidden, &corev1.Secret{ObjectMeta: in("hook"), StringData: map[string]string{"url": hooks.url + "/in"}})
	w.edit(restored, func() { restored.Spec.Purpose, restored.Spec.Channels[0].Name = "onboarded", "hidden" })
	w.reports(restored, common.ReasonPreconditionNotMet, "is a loopback")
	assert.Empty(t, hooks.got("/in"))
}
