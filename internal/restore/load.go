package restore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const parallelWrites = 8

// ErrClosed is the error for what needs restore mode.
var ErrClosed = errors.New("restore mode is off; run: windlass restore begin")

// Loaded is what became of a backup's objects.
type Loaded struct {
	// Kept counts those that existed. They are newer than the backup, and stay as they are.
	Created, Kept int
	Refused       []error
}

// Load creates the objects that the cluster lacks. They may come in any order: what is refused for want of another,
// such as its namespace, is tried again for as long as a round creates something.
func Load(ctx context.Context, cluster client.Client, objects []unstructured.Unstructured) (loaded Loaded, _ error) {
	// Most objects need no more than their namespace, so this saves a round.
	waiting := slices.Clone(objects)
	isNamespace := func(o unstructured.Unstructured) bool { return o.GroupVersionKind() == namespaceKind }
	round := slices.DeleteFunc(slices.Clone(waiting), func(o unstructured.Unstructured) bool { return !isNamespace(o) })
	waiting = slices.DeleteFunc(waiting, isNamespace)
	for first := true; ; first = false {
		if open, err := Open(ctx, cluster); !open {
			return loaded, cmp.Or(err, ErrClosed)
		}
		before := loaded.Created
		loaded.Refused = nil
		for i, err := range createAll(ctx, cluster, round) {
			switch o := round[i]; {
			case err == nil:
				loaded.Created++
			case apierrors.IsAlreadyExists(err):
				loaded.Kept++
			default:
				waiting, loaded.Refused = append(waiting, o), append(loaded.Refused, fmt.Errorf("%s %s/%s: %w", o.GetKind(), o.GetNamespace(), o.GetName(), err))
			}
		}
		if len(waiting) == 0 || !first && loaded.Created == before {
			return loaded, nil
		}
		round, waiting = waiting, nil
	}
}

func createAll(ctx context.Context, cluster client.Client, objects []unstructured.Unstructured) []error {
	var group errgroup.Group
	group.SetLimit(parallelWrites)
	outcomes := make([]error, len(objects))
	for i := range objects {
		group.Go(func() error {
			// A field that this version does not know must not be lost in silence.
			outcomes[i] = cluster.Create(ctx, objects[i].DeepCopy(), client.FieldValidation(metav1.FieldValidationStrict))
			return nil
		})
	}
	_ = group.Wait()
	return outcomes
}
