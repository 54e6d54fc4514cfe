package notify

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/windlass-dev/windlass/activities/internal/outbound"
	"github.com/windlass-dev/windlass/api/common"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// request is a message for a webhook or for Teams, with its secrets revealed.
type request struct {
	method, url, id, body, signingSecret string
	headers                              http.Header
	login                                *clientcredentials.Config
	client                               *http.Client
}

func prepareRequest(view *store.View, channel *notificationv1.NotificationChannel, id, body string) (sender, error) {
	webhook := channel.Spec.Webhook
	if teams := channel.Spec.MSTeams; teams != nil {
		webhook = &notificationv1.Webhook{URL: string(teams.WebhookURL), Authentication: teams.Authentication}
	}
	var missing error
	reveal := func(value common.SecretValue) string {
		text, err := view.Reveal(channel.Namespace, value)
		missing = cmp.Or(missing, err)
		return text
	}
	r := request{
		method: cmp.Or(webhook.Method, http.MethodPost), url: reveal(common.SecretValue(webhook.URL)), id: id, body: body,
		signingSecret: reveal(webhook.SigningSecret), headers: http.Header{"Content-Type": {"application/json"}},
		client: outbound.Client(view, channel.Namespace),
	}
	for name, value := range webhook.Headers {
		r.headers.Set(name, reveal(common.SecretValue(value)))
	}
	if webhook.Authentication != nil && webhook.Authentication.OAuth2 != nil {
		login := webhook.Authentication.OAuth2
		r.login = &clientcredentials.Config{TokenURL: login.TokenURL, ClientID: login.ClientID, ClientSecret: reveal(login.ClientSecret), Scopes: login.Scopes}
	}
	return r.send, missing
}

// send keeps URLs and answers out of its errors: either may hold a secret.
func (r request) send(ctx context.Context) error {
	outgoing, err := http.NewRequestWithContext(ctx, r.method, r.url, strings.NewReader(r.body))
	if err != nil {
		return object.Blocked("its URL is malformed").Halt()
	}
	outgoing.Header = r.headers
	r.sign(outgoing.Header, time.Now())
	if r.login != nil {
		token, err := r.login.Token(context.WithValue(ctx, oauth2.HTTPClient, r.client))
		if refusal, refused := errors.AsType[*oauth2.RetrieveError](err); refused {
			return fmt.Errorf("its token endpoint answered %d", refusal.Response.StatusCode)
		}
		if err != nil {
			return fmt.Errorf("getting a token: %w", withoutURL(err))
		}
		token.SetAuthHeader(outgoing)
	}
	response, err := r.client.Do(outgoing)
	if err != nil {
		return withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s answered %d %s", outgoing.URL.Host, response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}

// sign follows Standard Webhooks, whose secrets are base64 after the prefix whsec_. Any other is taken as it is.
func (r request) sign(headers http.Header, now time.Time) {
	timestamp := strconv.FormatInt(now.Unix(), 10)
	headers.Set("Webhook-Id", r.id)
	headers.Set("Webhook-Timestamp", timestamp)
	if r.signingSecret == "" {
		return
	}
	key := []byte(r.signingSecret)
	if encoded, prefixed := strings.CutPrefix(r.signingSecret, "whsec_"); prefixed {
		if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			key = decoded
		}
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(r.id + "." + timestamp + "." + r.body))
	headers.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
}

func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}
