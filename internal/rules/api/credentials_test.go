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

func TestAPublishersSecretAndAddressesHaveAnEffect(t *testing.T) {
	rover := &roverv1.Rover{ObjectMeta: metav1.ObjectMeta{Name: "app"}, Spec: roverv1.RoverSpec{
		ClientSecret: "secret/own/key", IPRestrictions: &roverv1.IPRestrictions{Allow: []string{"192.0.2.0/24"}},
	}}
	assert.Len(t, ValidateRover(rover, nil, nil).Warnings, 2)
	rover.Spec.Exposures = []roverv1.Exposure{{Event: &roverv1.EventExposure{EventType: "shop.placed.v1"}}}
	assert.Empty(t, ValidateRover(rover, nil, nil).Warnings)
}
