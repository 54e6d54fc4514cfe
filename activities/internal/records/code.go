package records

import (
	"context"

	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/internal/rules/code"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// WithInstance runs work on a task's CodeInstance, on live reads, unless the instance has changed since.
// The signal of that change then starts another pass.
func WithInstance(ctx context.Context, s *store.Store, task code.Task, work func(*store.View, *codev1.CodeInstance) error) error {
	return s.With(ctx, object.Request{Ref: task.Ref}, func(view *store.View) error {
		instance := store.Get[codev1.CodeInstance](view, task.Ref.Namespace, task.Ref.Name)
		if instance == nil || instance.Generation != task.Generation || object.Deleting(instance) != task.Leaving {
			return nil
		}
		return work(view, instance)
	})
}
