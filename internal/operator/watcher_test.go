package operator

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func TestMarksCoverADeletionThatTheWatchMissed(t *testing.T) {
	w, objects := newWatcher(nil, nil, newQueue(1)), toolscache.NewStore(toolscache.MetaNamespaceKeyFunc)
	require.NoError(t, objects.Replace(nil, "9"))
	lastSeen := &approvalv1.Approval{ObjectMeta: metav1.ObjectMeta{ResourceVersion: "5"}}
	w.handler(watching(approvalTriggers), objects).OnDelete(toolscache.DeletedFinalStateUnknown{Obj: lastSeen})
	assert.Equal(t, object.Marks{"Approval": 9}, w.marks(), "a cache at 5 still has the Approval")
}

func TestANudgeIsDroppedOnceItsObjectHasSettled(t *testing.T) {
	rover, objects := &roverv1.Rover{ObjectMeta: metav1.ObjectMeta{Namespace: "dev--shop--web", Name: "till", Generation: 1}}, toolscache.NewIndexer(toolscache.MetaNamespaceKeyFunc, nil)
	require.NoError(t, objects.Add(rover))
	w := &watcher{kinds: []watchedKind{{kind: reconciled(habits[*roverv1.Rover]{}), name: "Rover", objects: objects}}}
	nudge := wakeup{ref: object.RefTo("Rover", rover)}
	assert.False(t, w.obsolete(nudge))

	object.Because(common.ReasonProvisioned, "ready").Apply(rover)
	assert.True(t, w.obsolete(nudge))
	assert.False(t, w.obsolete(wakeup{ref: nudge.ref, change: &object.Change{}}), "a change is always delivered")
}
