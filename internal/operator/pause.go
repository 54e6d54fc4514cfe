package operator

import (
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

// steered reports whether an annotation has changed that a workflow obeys. Those leave the generation alone.
func steered(before, after object.Object) bool {
	return object.Abandoned(before) != object.Abandoned(after) || object.Paused(before) != object.Paused(after) ||
		before.GetAnnotations()[common.PausedAnnotation] != after.GetAnnotations()[common.PausedAnnotation]
}

// pauseWatch wakes everything in an Environment whose pause comes or goes.
func (w *watcher) pauseWatch() watch {
	return watching(func(before, after *adminv1.Environment) []trigger {
		if before == nil || after == nil && !object.Paused(before) || after != nil && !steered(before, after) {
			return nil
		}
		change := &object.Change{Cause: object.RefTo(scheme.Kind(before), before).String()}
		w.each(func(k watchedKind, o object.Object) {
			if ref := object.RefTo(k.name, o); ref.Environment() == before.Name && k.needsWorkflow(o) {
				w.queue.add(wakeup{ref, k.taskQueue, spot{normal, ref.Namespace}, change})
			}
		})
		return nil
	})
}
