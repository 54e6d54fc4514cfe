package api

import (
	"testing"

	"github.com/stretchr/testify/assert"

	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func TestANarrowerGrantIsNotTheRecordedOne(t *testing.T) {
	calls := func(scopes ...string) object.Object {
		return &gatewayv1.ConsumeRoute{Spec: gatewayv1.ConsumeRouteSpec{Scopes: scopes}}
	}
	sees := func(scopes ...roverv1.EventScope) object.Object {
		return &pubsubv1.Subscriber{Spec: pubsubv1.SubscriberSpec{Active: true, AppliedScopes: scopes}}
	}
	whole := roverv1.EventScope{Name: "default"}
	filtered := whole
	filtered.Trigger.ResponseFilter = &roverv1.ResponseFilter{Paths: []string{"id"}}
	for name, c := range map[string]struct {
		recorded, planned object.Object
		want              bool
	}{
		"the same scopes":   {calls("read"), calls("read"), true},
		"more scopes":       {calls("read"), calls("read", "write"), true},
		"fewer scopes":      {calls("read", "write"), calls("read"), false},
		"the same filter":   {sees(filtered), sees(*filtered.DeepCopy()), true},
		"no more filters":   {sees(filtered), sees(), true},
		"a first filter":    {sees(), sees(filtered), false},
		"a tighter filter":  {sees(whole), sees(filtered), false},
		"only a held place": {sees(), &pubsubv1.Subscriber{}, false},
		"another kind":      {calls(), sees(), false},
	} {
		assert.Equal(t, c.want, StillGrants(c.planned, c.recorded), name)
	}
}
