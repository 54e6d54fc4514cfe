package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

func TestNoRoverRefersToTheTeamsToken(t *testing.T) {
	const token = "secret/team-token/token"
	m2m := &roverv1.SubscriptionM2M{
		Basic:  &roverv1.BasicCredentials{Username: "u", Password: token},
		Client: &roverv1.OAuth2Client{ClientID: "c", ClientSecret: token, ClientKey: token, RefreshToken: token},
	}
	rover := &roverv1.Rover{ObjectMeta: metav1.ObjectMeta{Name: "app"}, Spec: roverv1.RoverSpec{
		ClientSecret:  token,
		Subscriptions: []roverv1.Subscription{{API: &roverv1.APISubscription{BasePath: "/a/v1", Security: &roverv1.SubscriptionSecurity{M2M: m2m}}}},
	}}
	refusals := ValidateRover(rover, nil, nil).Errors.ToAggregate()
	for _, name := range []string{"spec.clientSecret", "basic.password", "client.clientSecret", "client.clientKey", "client.refreshToken"} {
		assert.ErrorContains(t, refusals, name+": Invalid value: the Secret team-token")
	}
}
