package compat

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// eachDerived calls visit with the fixtures of a kind whose owner is of another given kind.
func eachDerived[T any](t *testing.T, kind, ownerKind string, visit func(o *T, owner object.Ref)) {
	visited := 0
	for _, stored := range load(t, "resources/"+kind+".yaml") {
		if owner, _ := object.OwnerOf(stored); owner.Kind == ownerKind {
			typed := new(T)
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, typed))
			assert.Equal(t, stored.GetLabels()[common.OwnerLabel], owner.Digest())
			visit(typed, owner)
			visited++
		}
	}
	assert.Positive(t, visited, "no %s belongs to a %s", kind, ownerKind)
}

// Under another name, an upgrade would leave behind a grant's Decisions, a stream's events or a Target's release.
func TestStoredObjectsAreStillFoundByTheirNames(t *testing.T) {
	eachDerived(t, "approval", "Rover", func(a *approvalv1.Approval, rover object.Ref) {
		if a.Spec.Action != approval.Subscribe {
			return
		}
		resource := a.Spec.Requested.Terms.Resource
		name := names.Event(resource)
		if strings.HasPrefix(resource, "/") {
			name = names.API(resource)
		}
		assert.Equal(t, a.Name, api.ApprovalName(rover, name))
		assert.Equal(t, a.Labels[approval.CaseLabel], approval.CaseID(names.Team(rover.Namespace), name))
	})
	eachDerived(t, "publisher", "Rover", func(p *pubsubv1.Publisher, _ object.Ref) {
		s := p.Spec.Stream
		assert.EqualValues(t, s.Name, layout.StreamOf("default", s.Environment, s.Zone, s.EventType, s.Team))
	})
	eachDerived(t, "subscriber", "Rover", func(s *pubsubv1.Subscriber, rover object.Ref) {
		assert.Equal(t, s.Spec.SubscriptionID, layout.SubscriptionID(rover.Environment(), s.Spec.Stream.EventType, names.ClientID(rover.Namespace, rover.Name)))
	})
	eachDerived(t, "releasebinding", "Profile", func(b *deliveryv1.ReleaseBinding, profile object.Ref) {
		target := &deliveryv1.Target{}
		target.Namespace, target.Name = cmp.Or(b.Spec.TargetRef.Namespace, b.Namespace), b.Spec.TargetRef.Name
		assert.Equal(t, b.Name, delivery.BindingName(profile.Name, target))
	})
}
