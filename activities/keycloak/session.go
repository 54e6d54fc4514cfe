package keycloak

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/Nerzal/gocloak/v13"

	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// login is an administrator's way into one Keycloak.
type login struct{ url, clientID, userName, password string }

func (l login) key() string { return names.Digest(l.url, l.clientID, l.userName, l.password) }

// session is a login that has succeeded.
type session struct {
	*gocloak.GoCloak
	token   string
	renewAt time.Time
}

func (a *Activities) connect(url string) *gocloak.GoCloak {
	client := gocloak.NewClient(url)
	client.RestyClient().SetTransport(a.HTTP.Transport).SetTimeout(a.HTTP.Timeout).SetDisableWarn(true)
	return client
}

// as runs work with an administrator's token. Keycloak hashes the password at each login, which is
// slow on purpose, so tokens are kept and shared.
func (a *Activities) as(ctx context.Context, admin login, work func(session) error) error {
	current, err := a.session(ctx, admin)
	if err != nil {
		return err
	}
	err = work(current)
	if code := status(err); code == http.StatusUnauthorized || code == http.StatusForbidden {
		// Keycloak has restarted, or the token is older than the realm.
		a.sessions.Delete(admin.key())
		if current, err = a.session(ctx, admin); err != nil {
			return err
		}
		err = work(current)
	}
	return explain(err)
}

func (a *Activities) session(ctx context.Context, admin login) (session, error) {
	if kept, ok := a.sessions.Load(admin.key()); ok && time.Now().Before(kept.(session).renewAt) {
		return kept.(session), nil
	}
	// The login outlives an impatient caller, or under load no attempt would ever finish one.
	result := a.logins.DoChan(admin.key(), func() (any, error) { return a.logIn(context.WithoutCancel(ctx), admin) })
	select {
	case <-ctx.Done():
		return session{}, ctx.Err()
	case outcome := <-result:
		return outcome.Val.(session), outcome.Err
	}
}

func (a *Activities) logIn(ctx context.Context, admin login) (session, error) {
	client, started := a.connect(admin.url), time.Now()
	token, err := client.GetToken(ctx, "master", gocloak.TokenOptions{
		GrantType: new("password"), ClientID: &admin.clientID, Username: &admin.userName, Password: &admin.password,
	})
	if code := status(err); code == http.StatusUnauthorized || code == http.StatusBadRequest {
		return session{}, errors.New("the administrator's login was refused by Keycloak; check spec.identityProvider.admin of the Zone")
	}
	if err != nil {
		return session{}, explain(err)
	}
	fresh := session{GoCloak: client, token: token.AccessToken, renewAt: started.Add(time.Duration(token.ExpiresIn) * time.Second * 9 / 10)}
	a.sessions.Store(admin.key(), fresh)
	return fresh, nil
}

// status returns the HTTP status behind an error, or 0.
func status(err error) int {
	if failure, ok := errors.AsType[*gocloak.APIError](err); ok {
		return failure.Code
	}
	return 0
}

func explain(err error) error {
	failure, ok := errors.AsType[*gocloak.APIError](err)
	switch {
	case !ok:
		return err
	case failure.Code == 0:
		// What comes before the cause is only the library's account of the request.
		cause := failure.Message[strings.LastIndex(failure.Message, `": `)+1:]
		return fmt.Errorf("no answer from Keycloak: %s", strings.TrimPrefix(cause, ": "))
	default:
		return fmt.Errorf("the answer from Keycloak was %s", object.Shorten(failure.Message, 300))
	}
}
