package notification

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/notice"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const (
	mail, chat, callback = notificationv1.ChannelEmail, notificationv1.ChannelMSTeams, notificationv1.ChannelWebhook

	hostile = "\"},<b>{{.x}}\r\nBcc: eve@example.com;"
)

func saying(purpose notificationv1.Purpose) *notificationv1.Notification {
	return notice.New(object.Ref{}, "dev", purpose, "", map[string]string{"x": hostile, "team": hostile, "at": "2030-01-02T04:04:05+01:00", "state_new": "Granted"})
}

func TestValuesStayText(t *testing.T) {
	for _, c := range []struct {
		channel        notificationv1.ChannelType
		template, want string
	}{
		{mail, "plain {{.x}}{{.absent}}", "plain " + hostile},
		{mail, "<p>{{.x}}</p>", "<p>&#34;},&lt;b&gt;{{.x}}\r\nBcc: eve@example.com;</p>"},
		{mail, `<a href="https://example.com/?q={{.x | trunc 4}}">a</a>`, `<a href="https://example.com/?q=%22%7d%2c%3c">a</a>`},
		{chat, `{"text":"{{if .x}}{{.x | trunc 4}}{{end}}"}`, `{"text":"\"},\u003c"}`},
		{callback, `{{define "d"}}{{.}}{{end}}{{$y := trunc 1 .x}}["{{template "d" $y}}",{{toJson $y}},{{$y | quote}}]`, `["\"","\"","\""]`},
	} {
		message, err := Compose(saying("p"), c.channel, &notificationv1.NotificationTemplate{Spec: notificationv1.NotificationTemplateSpec{
			ChannelType: c.channel, Template: c.template, SubjectTemplate: "{{.x}}",
			Attachments: []notificationv1.Attachment{{ContentType: "text/calendar; charset=utf-8", Template: "{{icsTime .at}}:{{.x}}"}},
		}})
		require.NoError(t, err, c.template)
		assert.Equal(t, c.want, message.Body)
		assert.Equal(t, `"},<b>{{.x}} Bcc: eve@example.com;`, message.Subject)
		assert.Equal(t, `20300102T030405Z:"}\,<b>{{.x}}\nBcc: eve@example.com\;`, message.Attachments[0].Content)
	}
}

func TestWholeNumbersKeepTheirDigits(t *testing.T) {
	n := notice.New(object.Ref{}, "dev", notice.Onboarded, "", json.RawMessage(`{"order": 12345678, "id": 9007199254740993}`))
	message, err := Compose(n, mail, &notificationv1.NotificationTemplate{Spec: notificationv1.NotificationTemplateSpec{
		ChannelType: mail, Template: "{{.order}}{{if gt .order 1}} {{.id}}{{end}}",
	}})
	require.NoError(t, err)
	assert.Equal(t, "12345678 9007199254740993", message.Body)
	message, err = Compose(n, callback, nil)
	require.NoError(t, err)
	assert.Contains(t, message.Body, `"id":9007199254740993`)
}

func TestAnXMLAttachmentKeepsItsDeclaration(t *testing.T) {
	message, err := Compose(saying("p"), mail, &notificationv1.NotificationTemplate{Spec: notificationv1.NotificationTemplateSpec{
		ChannelType: mail, Attachments: []notificationv1.Attachment{{ContentType: "application/xml", Template: `<?xml version="1.0"?><team>{{trunc 6 .x}}</team>`}},
	}})
	require.NoError(t, err)
	assert.Equal(t, `<?xml version="1.0"?><team>&#34;},&lt;b&gt;</team>`, message.Attachments[0].Content)
}

func TestEveryPurposeHasAWordingForEveryChannel(t *testing.T) {
	for _, purpose := range []notificationv1.Purpose{
		notice.Onboarded, notice.MembersChanged, notice.TokenRotated, notice.SecretRotated, notice.SecretExpiring,
		"approvalrequest--subscribe--created--decider", "approvalrequest--roll-out--updated--decider", "approvalrequest--subscribe--updated--requester",
		"approval--subscribe--updated--decider", "approval--subscribe--updated--requester",
		"approvalexpiration--subscribe--reminder--decider", "approvalexpiration--subscribe--reminder--requester",
	} {
		for _, channel := range []notificationv1.ChannelType{mail, chat, callback} {
			message, err := Compose(saying(purpose), channel, nil)
			require.NoError(t, err, purpose)
			assert.NotContains(t, message.Subject, "\n")
			assert.Equal(t, channel != mail, json.Valid([]byte(message.Body)), message.Body)
		}
	}
	_, err := Compose(saying("outcome"), chat, nil)
	assert.ErrorContains(t, err, "waiting for NotificationTemplate outcome--chat")
}

func TestATemplateThatCannotWorkSaysWhy(t *testing.T) {
	for cause, spec := range map[string]notificationv1.NotificationTemplateSpec{
		`function "env" not defined`:   {ChannelType: mail, Template: `{{env "HOME"}}`},
		"more steps or memory":         {ChannelType: mail, Template: `<p>{{range 1000000000}}{{end}}</p>`},
		"valid JSON":                   {ChannelType: chat, Template: `{"text": {{.x}} }`},
		"schema: missing property 'y'": {ChannelType: mail, Template: "a", Schema: `{"allOf":[{"required":["y"]}]}`},
		"only to its own parts":        {ChannelType: mail, Template: "a", Schema: `{"$ref":"file:///schema.json"}`},
	} {
		_, err := Compose(saying("p"), spec.ChannelType, &notificationv1.NotificationTemplate{Spec: spec})
		assert.ErrorContains(t, err, cause)
	}
}

func TestChannelsAreChecked(t *testing.T) {
	zone := &adminv1.Zone{ObjectMeta: metav1.ObjectMeta{Namespace: "dev", Name: "main"}}
	zone.Spec.AllowedUpstreams, zone.Spec.Gateway.Admin.URL = []string{"*.shop.svc"}, "http://kong.shop.svc:8001"
	hook := func(url string, headers map[string]string) notificationv1.NotificationChannelSpec {
		return notificationv1.NotificationChannelSpec{Webhook: &notificationv1.Webhook{URL: url, Headers: headers}}
	}
	for refusal, spec := range map[string]notificationv1.NotificationChannelSpec{
		"":                         hook("http://hooks.shop.svc/in?key=1", nil),
		"allowedUpstreams of Zone": hook("http://hooks.bank.svc", nil),
		"platform's own Kong":      hook("http://kong.shop.svc:8001/services", nil),
		"one line":                 hook("https://example.com", map[string]string{"X-A": "a\r\nX-B: b"}),
		"Windlass sets":            hook("https://example.com", map[string]string{"Webhook-Signature": "a"}),
		"not an e-mail address":    {Email: &notificationv1.Email{Recipients: []string{"ann@example.com\nBcc: eve@example.com"}}},
		"may choose the sender":    {Email: &notificationv1.Email{From: "boss@example.com"}},
	} {
		channel := &notificationv1.NotificationChannel{ObjectMeta: metav1.ObjectMeta{Namespace: "dev--shop--web"}, Spec: spec}
		if err := ValidateChannel(channel, api.ReachOf("dev", []*adminv1.Zone{zone})).Errors.ToAggregate(); refusal == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, refusal)
		}
	}
}

func TestANotificationStaysInItsOwnNamespaces(t *testing.T) {
	for _, c := range []struct {
		from, to string
		allowed  bool
	}{{"dev", "dev--a--b", true}, {"dev--a--b", "dev--a--b", true}, {"dev--a--b", "dev--a--c", false}, {"dev--a--b", "dev", false}, {"dev", "prod", false}} {
		n := saying("p")
		n.Namespace, n.Spec.Channels = c.from, []common.ObjectRef{{Namespace: c.to, Name: "c"}}
		assert.Equal(t, c.allowed, len(ValidateNotification(n).Errors) == 0, c)
	}
}

func TestAnOldMessageIsGivenUpEvenAfterARestore(t *testing.T) {
	n, now, channels := saying("p"), time.Now(), []common.ObjectRef{{Namespace: "dev", Name: "c"}}
	Date(n, now)
	Conclude(n, channels, false, now)
	assert.Equal(t, channels, PlanFor(n, channels, now).Channels)
	assert.True(t, Open(n))

	restored := now.Add(Patience)
	n.CreationTimestamp = metav1.NewTime(restored)
	Date(n, restored)
	Conclude(n, channels, false, restored)
	assert.Empty(t, PlanFor(n, channels, restored).Channels)
	assert.False(t, Open(n))
}
