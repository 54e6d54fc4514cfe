package notification

import (
	"maps"
	"mime"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/windlass-dev/windlass/api/common"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/event/schema"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const maxPropertiesBytes = 32 << 10

var specPath = field.NewPath("spec")

// ValidateNotification checks a Notification.
func ValidateNotification(n *notificationv1.Notification) (f object.Findings) {
	if _, err := propertiesOf(n); err != nil || n.Spec.Properties != nil && len(n.Spec.Properties.Raw) > maxPropertiesBytes {
		f.Refuse(specPath.Child("properties"), "must be a mapping of at most %d KiB", maxPropertiesBytes>>10)
	}
	for i, channel := range n.Spec.Channels {
		if !MayName(n, channel) {
			f.Refuse(specPath.Child("channels").Index(i).Child("namespace"), "a Notification in %s cannot use the channels of %s; name one in %s",
				n.Namespace, channel.Namespace, n.Namespace)
		}
	}
	return f
}

// MayName reports whether n may go through a channel: one beside it or, from an environment's own namespace, any in the environment.
func MayName(n *notificationv1.Notification, channel common.ObjectRef) bool {
	return channel.Namespace == n.Namespace || names.Environment(channel.Namespace) == n.Namespace
}

// ValidateTemplate checks a NotificationTemplate.
func ValidateTemplate(t *notificationv1.NotificationTemplate) (f object.Findings) {
	spec := t.Spec
	if name := TemplateName(spec.Purpose, spec.ChannelType); t.Name != name {
		f.Refuse(field.NewPath("metadata", "name"), "a template is found by its purpose and channel type; name this one %s", name)
	}
	f.Check(specPath.Child("template"), bodyTemplate(spec).Check())
	f.Check(specPath.Child("subjectTemplate"), templateFor("text/plain", spec.SubjectTemplate).Check())
	if spec.ChannelType != notificationv1.ChannelEmail && spec.SubjectTemplate != "" {
		f.Warn(specPath.Child("subjectTemplate"), "has no effect: only a mail has a subject")
	}
	if spec.Schema != "" {
		_, err := schema.Compile(spec.Schema)
		f.Check(specPath.Child("schema"), err)
	}
	for i, attachment := range spec.Attachments {
		path := specPath.Child("attachments").Index(i)
		if spec.ChannelType != notificationv1.ChannelEmail {
			f.Refuse(path, "only a mail has attachments")
		}
		_, _, err := mime.ParseMediaType(attachment.ContentType)
		f.Check(path.Child("contentType"), err)
		f.Check(path.Child("template"), templateFor(attachment.ContentType, attachment.Template).Check())
	}
	return f
}

var (
	headerName     = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)
	reservedHeader = regexp.MustCompile(`(?i)^(host|content-length|transfer-encoding|connection|webhook-(id|timestamp|signature))$`)
	secretHeader   = regexp.MustCompile(`(?i)authorization|token|secret|key`)
)

// ValidateChannel checks a NotificationChannel. A URL behind a reference is checked when it is used.
func ValidateChannel(channel *notificationv1.NotificationChannel, reach api.Reach) (f object.Findings) {
	checkURL := func(path *field.Path, text string) {
		if _, _, isReference := object.SecretReference(common.SecretValue(text)); !isReference {
			f.Check(path, reach.CheckURL(text))
		}
	}
	checkAuthentication := func(path *field.Path, authentication *notificationv1.Authentication) {
		if path = path.Child("authentication", "oauth2"); authentication != nil && authentication.OAuth2 != nil {
			f.Check(path.Child("tokenUrl"), reach.CheckURL(authentication.OAuth2.TokenURL))
			f.Secret(path.Child("clientSecret"), authentication.OAuth2.ClientSecret)
		}
	}
	if email := channel.Spec.Email; email != nil {
		checkEmail(&f, specPath.Child("email"), email, channel.Namespace)
	}
	if teams, path := channel.Spec.MSTeams, specPath.Child("msTeams"); teams != nil {
		f.Secret(path.Child("webhookUrl"), teams.WebhookURL)
		checkURL(path.Child("webhookUrl"), string(teams.WebhookURL))
		checkAuthentication(path, teams.Authentication)
	}
	if webhook, path := channel.Spec.Webhook, specPath.Child("webhook"); webhook != nil {
		checkURL(path.Child("url"), webhook.URL)
		checkAuthentication(path, webhook.Authentication)
		f.Secret(path.Child("signingSecret"), webhook.SigningSecret)
		if webhook.SigningSecret == "" {
			f.Warn(path.Child("signingSecret"), "without it, requests are not signed")
		}
		checkHeaders(&f, path.Child("headers"), webhook.Headers)
	}
	return f
}

func checkEmail(f *object.Findings, path *field.Path, email *notificationv1.Email, namespace string) {
	for i, recipient := range email.Recipients {
		f.Address(path.Child("recipients").Index(i), recipient)
	}
	if email.From != "" {
		f.Address(path.Child("from"), email.From)
		if namespace != names.Environment(namespace) {
			f.Refuse(path.Child("from"), "only a channel in the environment's own namespace may choose the sender; remove the field")
		}
	}
	if email.Authentication != nil && email.Authentication.OAuth2 != nil {
		f.Refuse(path.Child("authentication", "oauth2"), "mail goes through the Environment's spec.notifications.smtp, which holds the login; remove the field")
	}
}

func checkHeaders(f *object.Findings, parent *field.Path, headers map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		switch path, value := parent.Key(name), headers[name]; {
		case !headerName.MatchString(name):
			f.Refuse(path, "a header's name has only letters, digits, dashes and underscores")
		case reservedHeader.MatchString(name):
			f.Refuse(path, "Windlass sets this header; remove it")
		case strings.ContainsAny(value, "\r\n\x00"):
			f.Refuse(path, "a header's value is one line")
		case secretHeader.MatchString(name):
			f.Secret(path, common.SecretValue(value))
		}
	}
}
