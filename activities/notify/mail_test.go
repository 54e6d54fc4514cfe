package notify

import (
	"crypto/tls"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/wneessen/go-mail"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/internal/rules/notification"
)

// login is the session of a server that takes one password, and hands on each mail.
type login struct{ received chan<- string }

func (login) AuthMechanisms() []string             { return []string{sasl.Plain} }
func (login) Mail(string, *smtp.MailOptions) error { return nil }
func (login) Reset()                               {}
func (login) Logout() error                        { return nil }

// Rcpt answers an address such as 550@example.com with that code.
func (login) Rcpt(to string, _ *smtp.RcptOptions) error {
	if code, _ := strconv.Atoi(strings.TrimSuffix(to, "@example.com")); code != 0 {
		return &smtp.SMTPError{Code: code, Message: "no such mailbox"}
	}
	return nil
}

func (login) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, _, password string) error {
		if password != "right" {
			return errors.New("wrong password")
		}
		return nil
	}), nil
}

func (l login) Data(content io.Reader) error {
	data, err := io.ReadAll(content)
	l.received <- string(data)
	return err
}

// serveMail starts a server, and returns a client for it and the mail that it takes.
func serveMail(t *testing.T, settings adminv1.SMTP, password string, offered *tls.Config) (*mail.Client, <-chan string) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	settings.Host, settings.Port = "127.0.0.1", listener.Addr().(*net.TCPAddr).Port
	if settings.Security == adminv1.MailTLS {
		listener = tls.NewListener(listener, offered)
	}
	received := make(chan string, 1)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return login{received}, nil }))
	server.TLSConfig = offered
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	client, err := mail.NewClient(settings.Host, mailOptions(&settings, password)...)
	require.NoError(t, err)
	return client, received
}

func TestADeadAddressDoesNotSilenceTheOthers(t *testing.T) {
	for recipients, sent := range map[string]bool{
		"550@example.com bob@example.com": true,
		"450@example.com bob@example.com": false,
		"550@example.com":                 false,
	} {
		client, received := serveMail(t, adminv1.SMTP{Security: adminv1.MailPlain}, "", nil)
		letter, err := compose("Windlass", "windlass@example.com", strings.Fields(recipients), "id", notification.Message{Body: "hello"})
		require.NoError(t, err)
		err = post(t.Context(), client, letter)
		require.ErrorContains(t, err, strings.Fields(recipients)[0])
		assert.Equal(t, sent, taken(err), recipients)
		assert.Equal(t, sent, len(received) == 1, recipients)
	}
}

func TestMailGoesOutEncryptedOrNotAtAll(t *testing.T) {
	web := httptest.NewTLSServer(nil) // It has a certificate for loopback.
	defer web.Close()
	ca := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw}))
	encrypted := &tls.Config{Certificates: web.TLS.Certificates}
	for name, c := range map[string]struct {
		security              adminv1.MailSecurity
		offered               *tls.Config
		ca, password, refusal string
	}{
		"StartTLS":       {adminv1.MailStartTLS, encrypted, ca, "right", ""},
		"TLS":            {adminv1.MailTLS, encrypted, ca, "right", ""},
		"no StartTLS":    {adminv1.MailStartTLS, nil, ca, "right", "STARTTLS"},
		"unknown CA":     {adminv1.MailStartTLS, encrypted, "", "right", "certificate"},
		"wrong password": {adminv1.MailStartTLS, encrypted, ca, "other", "wrong password"},
	} {
		t.Run(name, func(t *testing.T) {
			client, received := serveMail(t, adminv1.SMTP{Security: c.security, CA: c.ca, Username: "windlass"}, c.password, c.offered)
			const injected = "\r\nBcc: eve@example.com"
			letter, err := compose("Ann\""+injected, "windlass@example.com", []string{"bob@example.com"}, "id", notification.Message{
				Subject: "Grüße" + injected, Body: "hello", Attachments: []notification.File{{Name: "a.ics" + injected, ContentType: "text/calendar", Content: "x"}},
			})
			require.NoError(t, err)
			if err = post(t.Context(), client, letter); c.refusal != "" {
				assert.ErrorContains(t, err, c.refusal)
				assert.Empty(t, received)
				return
			}
			require.NoError(t, err)
			text := <-received
			assert.Contains(t, text, "Message-ID: <id@example.com>")
			assert.NotContains(t, text, "\nBcc:")
		})
	}
}
