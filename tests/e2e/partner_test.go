package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/wake"
)

// Another environment plays the other installation. It is reached only through REST, its realm and its gateway.
func TestASubscriptionAtAnotherInstallation(t *testing.T) {
	t.Parallel()
	theirKong := newPrivateKong(t)
	theirs := newWorld(t, theirKong.serving(true, 0), func(w *world) { w.environment.Spec.TeamTokens = &adminv1.TeamTokens{Zone: "main"} })
	ours := newWorld(t)
	ours.ready(ours.addZone("edge").zone)
	specification, provider := theirs.provider(approvalv1.StrategySimple)
	theirs.create(specification, provider)
	theirs.ready(provider)

	consumer := ours.consumer("storefront", "read")
	consumer.Spec.Subscriptions[0].API.Organization = "acme"
	ours.create(consumer)
	ours.reports(consumer, common.ReasonPreconditionNotMet, "RemoteOrganization with the id acme")
	team := theirs.nextTeamToken(credentials.TeamToken{})
	organization := &adminv1.RemoteOrganization{Spec: adminv1.RemoteOrganizationSpec{
		ID: "acme", URL: stack.URL("server"), IssuerURL: strings.TrimSuffix(team.TokenURL, "/protocol/openid-connect/token"),
		ClientID: team.ClientID, ClientSecret: common.SecretValue(team.ClientSecret),
		Zone: common.ObjectRef{Namespace: ours.name, Name: "edge"}, RemoteZone: "main",
	}}
	organization.Namespace, organization.Name = ours.name, "acme"
	ours.create(organization)
	ours.reports(consumer, common.ReasonApprovalPending, "at organization acme: waiting for team shop--orders")
	c := caller{ours, consumer.Status.APISubscriptions[0].URL, ours.token(consumer), "127.0.0.1"}
	c.gets(http.StatusForbidden)

	var twins roverv1.RoverList
	require.NoError(t, kube.List(t.Context(), &twins, client.InNamespace(theirs.web)))
	require.Len(t, twins.Items, 1)
	twin := &twins.Items[0]
	decide := func(verb string, reason common.Reason) {
		theirs.decide(verb, ann, twin)
		theirs.reports(twin, reason, "")
		// This spares the wait for the next poll.
		_, err := wake.Signal(t.Context(), temporal, wake.TaskQueue("api"), object.RefTo("Rover", consumer), object.Change{})
		require.NoError(t, err)
		ours.reports(consumer, reason, "")
	}
	decide("approve", common.ReasonProvisioned)
	seen := c.headersSeen(nil)
	assert.Equal(t, theirs.name+":main:shop--web--"+twin.Name, seen["x-consumer-username"])
	assert.Equal(t, "read", seen["x-scopes"])
	ours.keepsSecret([]string{team.ClientSecret, string(theirs.credentials(twin).Data["client-secret"])}, consumer)

	decide("suspend", common.ReasonAccessDenied)
	assert.Equal(t, http.StatusForbidden, c.send(nil).Status)
	assert.EqualValues(t, 1, twin.Generation, "polling must not rewrite the twin")

	ours.edit(organization, func() { organization.Spec.Zone.Name = "main" })
	decide("resume", common.ReasonProvisioned)
	c.gets(http.StatusOK)

	ours.remove(consumer)
	ours.gone(consumer, twin)
	assert.Empty(t, ours.kongCounts())
}
