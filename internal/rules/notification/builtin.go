package notification

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"text/template"

	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/notice"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

var (
	//go:embed builtin.tmpl
	builtinText string
	builtins    = template.Must(template.New("").Parse(builtinText))
)

// builtin returns Windlass's own wording for a purpose, or nil.
func builtin(purpose notificationv1.Purpose) *template.Template {
	switch parts := strings.Split(string(purpose), names.Separator); {
	case len(parts) == 4:
		return builtins.Lookup(names.Join(parts[0], parts[2], parts[3]))
	case purpose == notice.Onboarded, purpose == notice.MembersChanged, purpose == notice.TokenRotated,
		purpose == notice.SecretRotated, purpose == notice.SecretExpiring:
		return builtins.Lookup(string(purpose))
	}
	return nil
}

// composeBuiltin words a message as plain text, and puts that where the channel shows it as it is.
func composeBuiltin(n *notificationv1.Notification, channelType notificationv1.ChannelType, data properties) (Message, error) {
	wording := builtin(n.Spec.Purpose)
	if wording == nil {
		return Message{}, object.Blocked("waiting for NotificationTemplate %s; create it in namespace %s",
			TemplateName(n.Spec.Purpose, channelType), names.Environment(n.Namespace)).Halt()
	}
	var output strings.Builder
	if err := wording.Execute(&output, data); err != nil {
		return Message{}, object.Invalid("the properties do not fit the purpose: %v", err).Halt()
	}
	subject, text, _ := strings.Cut(output.String(), "\n")
	message := Message{Subject: oneLine(subject), Body: strings.TrimSpace(text) + "\n"}
	switch channelType {
	case notificationv1.ChannelMSTeams:
		message.Body = card(message)
	case notificationv1.ChannelWebhook:
		body, err := json.Marshal(struct {
			Purpose    notificationv1.Purpose `json:"purpose"`
			Sender     notificationv1.Sender  `json:"sender"`
			Subject    string                 `json:"subject"`
			Text       string                 `json:"text"`
			Properties properties             `json:"properties"`
		}{n.Spec.Purpose, n.Spec.Sender, message.Subject, message.Body, data})
		return Message{Body: string(body)}, err
	}
	return message, nil
}

// card returns an Adaptive Card of TextRuns, which unlike TextBlocks do not read Markdown.
func card(message Message) string {
	block := func(text, weight string) string {
		return fmt.Sprintf(`{"type":"RichTextBlock","inlines":[{"type":"TextRun","weight":%q,"text":"%s"}]}`, weight, escapeJSON(text))
	}
	blocks := []string{block(message.Subject, "Bolder")}
	for line := range strings.Lines(message.Body) {
		if line = strings.TrimSpace(line); line != "" {
			blocks = append(blocks, block(line, "Default"))
		}
	}
	return `{"type":"message","attachments":[{"contentType":"application/vnd.microsoft.card.adaptive","content":` +
		`{"type":"AdaptiveCard","version":"1.4","body":[` + strings.Join(blocks, ",") + `]}}]}`
}
