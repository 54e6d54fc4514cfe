package notify

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	netmail "net/mail"
	"net/textproto"
	"strings"

	"github.com/wneessen/go-mail"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/rules/notification"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

func prepareMail(view *store.View, environment *adminv1.Environment, channel *notificationv1.Email, senderName, id string, message notification.Message) (sender, error) {
	if environment == nil || environment.Spec.Notifications.SMTP == nil {
		return nil, object.Blocked("the Environment has no mail server; an administrator can set spec.notifications.smtp").Halt()
	}
	server := environment.Spec.Notifications.SMTP
	password, err := view.Reveal(environment.Namespace, server.Password)
	if err != nil {
		return nil, err
	}
	client, err := mail.NewClient(server.Host, mailOptions(server, password)...)
	if err != nil {
		return nil, object.Blocked("the Environment's mail server: %v", err).Halt()
	}
	letter, err := compose(senderName, cmp.Or(channel.From, server.From), channel.Recipients, id, message)
	if err != nil {
		return nil, object.Blocked("%v", err).Halt()
	}
	return func(ctx context.Context) error { return post(ctx, client, letter) }, nil
}

var errNotForAll = errors.New("the mail went to the other recipients")

// post hands a letter to the server. The library's own way sends to nobody if one address is refused, so
// that one member who has left would silence a team.
func post(ctx context.Context, client *mail.Client, letter *mail.Msg) error {
	from, senderErr := letter.GetSender(false)
	recipients, recipientsErr := letter.GetRecipients()
	if err := errors.Join(senderErr, recipientsErr); err != nil {
		return err
	}
	session, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return err
	}
	defer func() {
		// Once the server has the mail, a failure to say goodbye does not matter.
		if session.Quit() != nil {
			_ = session.Close()
		}
	}()
	if err := errors.Join(session.UpdateDeadline(sendTimeout), session.Mail(from)); err != nil {
		return fmt.Errorf("the sender %s: %w", from, err)
	}
	var refusals []string
	for _, recipient := range recipients {
		const permanent = 500
		err := session.Rcpt(recipient)
		if reply, answered := errors.AsType[*textproto.Error](err); answered && reply.Code >= permanent {
			refusals = append(refusals, fmt.Sprintf("%s (%v)", recipient, err))
		} else if err != nil {
			return fmt.Errorf("the recipient %s: %w", recipient, err)
		}
	}
	refused := strings.Join(refusals, ", ")
	if len(refusals) == len(recipients) {
		return fmt.Errorf("the mail server refuses %s", refused)
	}
	body, err := session.Data()
	if err == nil {
		_, err = letter.WriteTo(body)
	}
	if err == nil {
		err = body.Close()
	}
	if err == nil && refused != "" {
		return fmt.Errorf("%w, but the mail server refuses %s", errNotForAll, refused)
	}
	return err
}

func mailOptions(server *adminv1.SMTP, password string) []mail.Option {
	config := &tls.Config{ServerName: server.Host, MinVersion: tls.VersionTLS12}
	if server.CA != "" {
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM([]byte(server.CA))
	}
	options, port := []mail.Option{mail.WithTLSConfig(config)}, mail.DefaultPortTLS
	switch server.Security {
	case adminv1.MailTLS:
		options, port = append(options, mail.WithSSL()), mail.DefaultPortSSL
	case adminv1.MailPlain:
		options = append(options, mail.WithTLSPolicy(mail.NoTLS))
	}
	if server.Username != "" {
		options = append(options, mail.WithSMTPAuth(mail.SMTPAuthAutoDiscover), mail.WithUsername(server.Username), mail.WithPassword(password))
	}
	return append(options, mail.WithPort(cmp.Or(server.Port, port)))
}

func compose(senderName, from string, recipients []string, id string, message notification.Message) (*mail.Msg, error) {
	letter, bodyType := mail.NewMsg(mail.WithNoDefaultUserAgent()), mail.TypeTextPlain
	if message.HTML {
		bodyType = mail.TypeTextHTML
	}
	_, domain, _ := strings.Cut(from, "@")
	letter.SetMessageIDWithValue(id + "@" + domain)
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.Subject(message.Subject)
	letter.SetBodyString(bodyType, message.Body)
	err := errors.Join(letter.From((&netmail.Address{Name: senderName, Address: from}).String()), letter.To(recipients...))
	for _, file := range message.Attachments {
		err = errors.Join(err, letter.AttachReader(file.Name, strings.NewReader(file.Content), mail.WithFileContentType(mail.ContentType(file.ContentType))))
	}
	return letter, err
}
