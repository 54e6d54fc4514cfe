package api

import (
	"testing"

	"github.com/stretchr/testify/assert"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func TestATwinsSecretGoesOnlyToItsIssuer(t *testing.T) {
	rover := object.Ref{Kind: "Rover", Namespace: "dev--shop--web", Name: "app"}
	routes := []*gatewayv1.Route{{Spec: gatewayv1.RouteSpec{Backend: &gatewayv1.Backend{Authorization: &common.ObjectRef{Name: partnerSignIn(rover, "acme")}}}}}
	organization := &adminv1.RemoteOrganization{Spec: adminv1.RemoteOrganizationSpec{IssuerURL: "https://login.acme.example/realms/prod"}}
	standing := Standing{ClientID: "twin", TokenURL: PartnerTokenURL(organization)}
	signIns := func() []SignIn {
		return PartnerSignIns(rover, map[string]Partner{"acme": PartnerOf(organization, standing)}, routes)
	}
	assert.Len(t, signIns(), 1)
	organization.Spec.IssuerURL = "https://login.other.example/realms/prod"
	assert.Empty(t, signIns())
}
