package insight

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// refusing fails to read the objects of one name.
type refusing struct {
	client.Reader
	name string
	err  error
}

func (r refusing) Get(ctx context.Context, key client.ObjectKey, o client.Object, _ ...client.GetOption) error {
	if key.Name == r.name {
		return r.err
	}
	return r.Reader.Get(ctx, key, o)
}

var errForbidden = apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no right"))

func TestOnlyAnObjectsOwnApprovalIsOffered(t *testing.T) {
	ask := func(asker string) *approvalv1.Approval {
		return approval.Gate{
			Asker: object.Ref{Kind: "Cluster", Namespace: web, Name: asker}, At: common.ObjectRef{Namespace: "dev", Name: "destroy"},
			Action: "destroy", Strategy: approvalv1.StrategySimple, Terms: approvalv1.Terms{Resource: asker},
		}.Ask(nil)
	}
	edge := saying(&clusterv1.Cluster{ObjectMeta: at(web, "edge")}, approval.JudgeGate(ask("edge")))

	e, way, text := why(t, inspecting(edge, ask("edge")), edge)
	require.Equal(t, "Cluster edge > Approval destroy: Waiting", way, text)
	assert.Equal(t, "windlass approve destroy -n dev", e.Fixes[0].Command)

	e, way, text = why(t, inspecting(edge, ask("other")), edge)
	assert.Equal(t, "Cluster edge: Waiting", way, text)
	assert.Empty(t, e.Fixes)

	_, way, text = why(t, Inspector{Kube: refusing{inspecting(edge).Kube, "destroy", errForbidden}}, edge)
	assert.Equal(t, "Cluster edge > Approval destroy: Waiting", way, text)
}

func TestTheReasonForAPauseIsNoPause(t *testing.T) {
	rover, zone := &roverv1.Rover{ObjectMeta: at(web, "shop")}, &adminv1.Zone{ObjectMeta: at("dev", "main")}
	zone.Annotations = map[string]string{common.PausedAnnotation: "as long as Zone east is paused"}
	_, way, text := why(t, inspecting(saying(rover, object.PauseOn("Zone", zone).Verdict)), rover)
	assert.Equal(t, "Rover shop > Zone main: Paused", way, text)

	rover = &roverv1.Rover{ObjectMeta: at(web, "shop")}
	rover.Annotations = zone.Annotations
	_, way, text = why(t, inspecting(saying(rover, object.PauseOn("Rover", rover).Verdict)), rover)
	assert.Equal(t, "Rover shop: Paused", way, text)
}

func TestWhatCannotBeReadIsNotGuessedAt(t *testing.T) {
	for _, test := range []struct {
		message string
		err     error
		want    string
	}{
		{"waiting for Zone main to be set up", errForbidden, "Ask an administrator to look further"},
		{"waiting for Zone main to be set up", errors.New("timeout"), "Try again"},
		{"waiting for the key password of Secret main in namespace dev; create it", errForbidden, "Or, if it exists, add the key"},
		{"waiting for the key password of Secret main in namespace dev; create it", apierrors.NewNotFound(schema.GroupResource{}, ""), "Create the Secret"},
	} {
		rover := saying(&roverv1.Rover{ObjectMeta: at(web, "shop")}, object.Blocked("%s", test.message))
		e, _, text := why(t, Inspector{Kube: refusing{inspecting(rover).Kube, "main", test.err}}, rover)
		require.NotEmpty(t, e.Fixes, text)
		assert.Equal(t, test.want, e.Fixes[len(e.Fixes)-1].Advice, text)
	}
}

func TestTheSearchEndsWithTheCausesThatAreShown(t *testing.T) {
	rollout := &deliveryv1.Rollout{ObjectMeta: at("fleet", "shop")}
	progress := &rollout.Spec.Progress
	progress.Phase = deliveryv1.PhaseProgressing
	for i := range maxVisited + 1 {
		progress.Assigned = append(progress.Assigned, deliveryv1.Assignment{Target: fmt.Sprint("fleet/edge-", i)})
	}
	e, _, _ := why(t, inspecting(rollout), rollout)
	assert.Len(t, e.Tree.Causes, maxCauses)
	assert.Contains(t, e.Tree.Details, moreCauses)
	assert.Empty(t, e.Notes)
}

func TestANewLabelIsNoChangeOfTheSpec(t *testing.T) {
	rover := &roverv1.Rover{ObjectMeta: at(web, "shop")}
	rover.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "windlass", Time: new(metav1.Now()), FieldsV1: metav1.NewFieldsV1(`{"f:spec":{}}`)}}
	for generation, want := range map[int64]int{1: 1, 2: 2} {
		rover.Generation = generation
		c := &chronicle{}
		c.fromMetadata(rover)
		assert.Len(t, c.entries, want)
	}
}
