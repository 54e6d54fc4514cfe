// Package notification holds the rules for wording messages and choosing their channels.
package notification

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	htmltemplate "html/template"
	"mime"
	"regexp"
	"strings"
	"text/template"
	"time"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/rules/event/schema"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/sandbox"
)

const maxPartBytes = 256 << 10

// Message is a Notification in words, for one channel.
type Message struct {
	Subject, Body string
	HTML          bool
	Attachments   []File
}

// File is an attachment.
type File struct{ Name, ContentType, Content string }

// properties are whatever JSON a Notification's author gave.
type properties map[string]any

// propertiesOf keeps whole numbers whole. As floats, a template would print 12345678 as 1.2345678e+07.
func propertiesOf(n *notificationv1.Notification) (data properties, err error) {
	data = properties{}
	if n.Spec.Properties != nil && len(n.Spec.Properties.Raw) > 0 {
		err = utiljson.Unmarshal(n.Spec.Properties.Raw, &data)
	}
	return data, err
}

var suffixes = map[notificationv1.ChannelType]string{
	notificationv1.ChannelEmail: "mail", notificationv1.ChannelMSTeams: "chat", notificationv1.ChannelWebhook: "callback",
}

// TemplateName returns the name of the NotificationTemplate for a purpose and a type of channel.
func TemplateName(purpose notificationv1.Purpose, channelType notificationv1.ChannelType) string {
	return names.Join(strings.ToLower(string(purpose)), suffixes[channelType])
}

// Compose words n for a type of channel, by custom or, if that is nil, as Windlass does. Its errors halt.
func Compose(n *notificationv1.Notification, channelType notificationv1.ChannelType, custom *notificationv1.NotificationTemplate) (Message, error) {
	data, err := propertiesOf(n)
	if err != nil {
		return Message{}, object.Invalid("spec.properties: %v", err).Halt()
	}
	if custom == nil {
		return composeBuiltin(n, channelType, data)
	}
	message, err := composeCustom(custom.Spec, data)
	if err != nil {
		return Message{}, object.Blocked("NotificationTemplate %s: %v", custom.Name, err).Halt()
	}
	return message, nil
}

func composeCustom(spec notificationv1.NotificationTemplateSpec, data properties) (Message, error) {
	if err := meets(data, spec.Schema); err != nil {
		return Message{}, fmt.Errorf("the properties do not meet its schema: %w", err)
	}
	var failures []error
	run := func(t sandbox.Template) string {
		text, err := sandbox.Run(t, data)
		failures = append(failures, err)
		return text
	}
	body := bodyTemplate(spec)
	message := Message{
		Subject: cmp.Or(oneLine(run(templateFor("text/plain", spec.SubjectTemplate))), string(spec.Purpose)), Body: run(body), HTML: body.HTML,
	}
	for _, attachment := range spec.Attachments {
		message.Attachments = append(message.Attachments, File{attachment.Filename, attachment.ContentType, run(templateFor(attachment.ContentType, attachment.Template))})
	}
	if err := errors.Join(failures...); err != nil {
		return Message{}, err
	}
	if spec.ChannelType != notificationv1.ChannelEmail && !json.Valid([]byte(message.Body)) {
		return Message{}, errors.New("it does not give valid JSON")
	}
	return message, nil
}

func meets(data properties, text string) error {
	if text == "" {
		return nil
	}
	compiled, err := schema.Compile(text)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	return compiled.Check(string(encoded))
}

var markup = regexp.MustCompile(`(?i)</[a-z][a-z0-9]*>|<br\s*/?>`)

func bodyTemplate(spec notificationv1.NotificationTemplateSpec) sandbox.Template {
	switch {
	case spec.ChannelType != notificationv1.ChannelEmail:
		return templateFor("application/json", spec.Template)
	case markup.MatchString(spec.Template):
		return templateFor("text/html", spec.Template)
	}
	return templateFor("text/plain", spec.Template)
}

// templateFor returns a template whose values stay text in the given format.
func templateFor(contentType, text string) sandbox.Template {
	t := sandbox.Template{Text: strings.TrimPrefix(text, "\ufeff"), MaxBytes: maxPartBytes, Functions: template.FuncMap{"icsTime": icsTime, "date": formatDate}}
	switch mediaType, _, _ := mime.ParseMediaType(contentType); {
	case strings.HasSuffix(mediaType, "html"), strings.HasSuffix(mediaType, "xml"):
		// The HTML escaper knows no XML declaration, and would write it as text.
		t.HTML, t.Text = true, strings.Replace(t.Text, "<?xml ", "{{xmlOpening}} ", 1)
		t.Functions["xmlOpening"] = func() htmltemplate.HTML { return "<?xml" }
	case strings.HasSuffix(mediaType, "json"):
		t.Escape = escapeJSON
	case mediaType == "text/calendar":
		t.Escape = strings.NewReplacer(`\`, `\\`, ";", `\;`, ",", `\,`, "\r", "", "\n", `\n`).Replace
	default:
		t.Escape = func(text string) string { return text }
	}
	return t
}

// escapeJSON returns text as it stands between a JSON string's quotes.
func escapeJSON(text string) string {
	quoted, _ := json.Marshal(text) // Every string can be encoded.
	return string(quoted[1 : len(quoted)-1])
}

func icsTime(moment string) (string, error) { return formatDate("20060102T150405Z", moment) }

// formatDate stands in for Sprig's date, which goes by the worker's time zone and takes no text.
func formatDate(layout, moment string) (string, error) {
	parsed, err := time.Parse(time.RFC3339, moment)
	return parsed.UTC().Format(layout), err
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
