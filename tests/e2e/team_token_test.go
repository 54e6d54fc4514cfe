package e2e

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

func (w *world) signInWith(token credentials.TeamToken) (string, error) {
	return fixture.Token(w.Context(), token.TokenURL, url.Values{"grant_type": {"client_credentials"}, "client_id": {token.ClientID}, "client_secret": {token.ClientSecret}})
}

// nextTeamToken waits until the web team has a token that works, and the one before no longer does.
func (w *world) nextTeamToken(before credentials.TeamToken) (token credentials.TeamToken) {
	w.Helper()
	w.eventually(func(c *assert.CollectT) {
		var secret corev1.Secret
		require.NoError(c, kube.Get(w.Context(), client.ObjectKey{Namespace: w.web, Name: credentials.TeamSecret}, &secret))
		var err error
		token, err = credentials.ParseTeamToken(string(secret.Data[credentials.TokenKey]))
		require.NoError(c, err)
		require.NotEqual(c, before.ClientSecret, token.ClientSecret)
		_, err = w.signInWith(token)
		assert.NoError(c, err)
	})
	_, err := w.signInWith(before)
	assert.Error(w, err)
	return token
}

// The two parts share a world, as each realm is slow to make.
func TestWhatATeamMayDo(t *testing.T) {
	t.Parallel()
	w := newWorld(t, withMail, func(w *world) {
		w.environment.Spec.TeamTokens = &adminv1.TeamTokens{Zone: "main", ServerURL: stack.URL("server")}
	})
	w.followsCategories()
	w.signsInByToken()
}

func (w *world) signsInByToken() {
	team := fixture.Team(w.name, "web")
	token := w.nextTeamToken(credentials.TeamToken{})
	assert.Equal(w, []string{w.web, w.name, stack.URL("server")}, []string{token.Namespace, token.Environment, token.ServerURL})
	access, err := w.signInWith(token)
	require.NoError(w, err)
	payload, err := base64.RawURLEncoding.DecodeString(strings.Split(access, ".")[1])
	require.NoError(w, err)
	type claims struct{ Aud, Env, ClientID string }
	var got claims
	require.NoError(w, json.Unmarshal(payload, &got))
	assert.Equal(w, claims{credentials.Audience, w.name, "shop--web--team-user"}, got)
	assert.Contains(w, []int{http.StatusUnauthorized, http.StatusForbidden}, w.call(ordersPath, access).Status, "a team is no application")
	assert.ErrorContains(w, kube.Create(w.Context(), w.consumer(credentials.TeamUser)), "the team's own client")
	assert.Empty(w, w.mailSaying(cleo, "token"))

	w.edit(team, func() { team.Spec.Secret = "rotate" })
	token = w.nextTeamToken(token)
	w.mailTo(cleo, "token")
	w.edit(team, func() { team.Spec.Description = "The word is still there." })
	w.ready(team)
	assert.Equal(w, token, w.nextTeamToken(credentials.TeamToken{}))
	w.edit(team, func() { team.Spec.TokenRevision++ })
	token = w.nextTeamToken(token)
	w.succeeds("kubectl", "delete", "secret", credentials.TeamSecret, "-n", w.web, "--as", cleo)
	token = w.nextTeamToken(token)

	const wideScope = "tardis:admin:all"
	scopeID := uuid.NewString()
	w.inKeycloak(http.MethodPost, "/client-scopes", `{"id": "`+scopeID+`", "name": "`+wideScope+`", "protocol": "openid-connect"}`)
	w.inKeycloak(http.MethodPut, "/default-optional-client-scopes/"+scopeID, "")
	for _, held := range w.clients() {
		if held.ClientID == token.ClientID {
			w.inKeycloak(http.MethodDelete, "/clients/"+held.ID, "")
		}
	}
	assert.Equal(w, token, w.nextTeamToken(credentials.TeamToken{}), "the sweep puts the client back")
	_, err = fixture.Token(w.Context(), token.TokenURL, url.Values{
		"grant_type": {"client_credentials"}, "client_id": {token.ClientID}, "client_secret": {token.ClientSecret}, "scope": {wideScope},
	})
	assert.ErrorContains(w, err, "invalid_scope", "a team gets no scope that the realm offers to new clients")

	w.remove(team)
	w.eventually(func(c *assert.CollectT) {
		_, err := w.signInWith(token)
		assert.ErrorContains(c, err, "invalid_client")
	})
	w.edit(w.environment, func() { w.environment.Spec.TeamTokens = nil })
	w.gone(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.orders, Name: credentials.TeamSecret}})
	w.eventually(func(c *assert.CollectT) { assert.Empty(c, w.clients()) })
}

func (w *world) followsCategories() {
	_, consumer := w.pair(approvalv1.StrategyAuto)
	token := w.token(consumer)
	orders := fixture.Team(w.name, "orders")
	w.edit(orders, func() { orders.Spec.Category = "Infrastructure" })
	w.succeeds("kubectl", "apply", "-n", w.name, "-f", "../../examples/categories")
	category := &apiv1.ApiCategory{ObjectMeta: metav1.ObjectMeta{Namespace: w.name, Name: "other"}}
	w.edit(category, func() { category.Spec.AllowTeams.Categories = []string{"Infrastructure"} })
	w.reports(consumer, common.ReasonAccessDenied, "is for Infrastructure teams")
	w.answers(http.StatusForbidden, ordersPath, token)

	elsewhere := fixture.Specification(w.orders, "/bank/loans/v1")
	w.create(elsewhere)
	w.reports(elsewhere, common.ReasonPreconditionNotMet, "move the API under /shop")
	assert.NotContains(w, w.succeeds("kubectl", "get", "apis,apicategories", "-n", w.name, "--as", cleo), "loans")

	w.edit(category, func() { category.Spec.Active = false })
	w.answers(http.StatusNotFound, ordersPath, token)
	w.edit(category, func() {
		category.Spec = apiv1.ApiCategorySpec{LabelValue: "other", Active: true, MustHaveGroupPrefix: new(false)}
	})
	w.ready(elsewhere, consumer)
	w.answers(http.StatusOK, ordersPath, token)
}
