package revocation

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

func TestNoFileForgesOrTakesBackAnOrder(t *testing.T) {
	monday, friday := metav1.NewMicroTime(time.Unix(1000, 0)), metav1.NewMicroTime(time.Unix(5000, 0))
	file := &roverv1.Revocation{Spec: roverv1.RevocationSpec{Team: "shop--web", Application: "app", Order: roverv1.Order{Reason: "leak", By: "forged"}}}
	made := file.DeepCopy()
	assert.Empty(t, Stamp(made, nil, "cleo", monday).Errors)
	assert.Equal(t, roverv1.Order{Reason: "leak", By: "cleo", At: monday}, made.Spec.Order)

	lifted := file.DeepCopy()
	lifted.Spec.Lifted = &roverv1.Order{By: "forged"}
	assert.NotEmpty(t, Stamp(lifted.DeepCopy(), nil, "cleo", monday).Errors)
	assert.Empty(t, Stamp(lifted, made, "admin", friday).Errors)
	assert.Equal(t, &roverv1.Order{By: "admin", At: friday}, lifted.Spec.Lifted)

	again := file.DeepCopy()
	assert.Empty(t, Stamp(again, lifted, "flux", metav1.NowMicro()).Errors)
	assert.Equal(t, lifted, again)
	again.Spec.Application = "other"
	assert.NotEmpty(t, Stamp(again, lifted, "admin", friday).Errors)

	assert.True(t, History{lifted}.Voids(monday.Time))
	assert.False(t, History{lifted}.Voids(friday.Time))
	assert.True(t, History{lifted, made}.Voids(friday.Time))
	second := lifted.DeepCopy()
	second.Name = "second"
	assert.NotEqual(t, History{lifted}.ClaimSuffix(), History{lifted, second}.ClaimSuffix())
	assert.Equal(t, History{second, lifted}.ClaimSuffix(), History{lifted, made, second}.ClaimSuffix())
}

func TestATeamTokenIsNotRevoked(t *testing.T) {
	order := &roverv1.Revocation{Spec: roverv1.RevocationSpec{Team: "shop--web", Application: "team-user"}}
	assert.ErrorContains(t, Stamp(order, nil, "cleo", metav1.NowMicro()).Errors.ToAggregate(), "rotate the team token")
}

func TestAReasonCannotSteerATerminal(t *testing.T) {
	order := &roverv1.Revocation{Spec: roverv1.RevocationSpec{Order: roverv1.Order{Reason: "Schlüssel\n\x1b[2J", By: "cleo"}}}
	assert.Contains(t, Verdict(order).Message, `revoked by cleo (Schlüssel\n\x1b[2J); `)
}
