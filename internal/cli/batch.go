package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

const defaultTimeout = time.Minute

// batch takes manifests to the control plane one by one.
type batch struct {
	files
	wait    bool
	timeout time.Duration
}

func (b *batch) bindWaiting(command *cobra.Command, until string) {
	command.Flags().BoolVar(&b.wait, "wait", true, "wait until "+until)
	command.Flags().Duration("timeout", defaultTimeout, "time to wait for that (also ROVER_TIMEOUT_STATUS)")
}

func isNamespace(o *unstructured.Unstructured) bool {
	return o.GetKind() == "Namespace" && o.GetAPIVersion() == "v1"
}

func isDelivery(o *unstructured.Unstructured) bool {
	return o.GroupVersionKind().Group == deliveryv1.GroupVersion.Group
}

func isTarget(o *unstructured.Unstructured) bool { return isDelivery(o) && o.GetKind() == "Target" }

// isAwaited picks the kinds of the API platform. A rollout takes hours, and has a command of its own.
func isAwaited(o *unstructured.Unstructured) bool {
	return slices.Contains([]string{adminv1.GroupVersion.Group, eventv1.GroupVersion.Group, organizationv1.GroupVersion.Group, roverv1.GroupVersion.Group}, o.GroupVersionKind().Group)
}

// stages is the order of applying. Each needs what stands before it, and a Target publishes at once whatever is bound to it.
var stages = []string{"Namespace", "other", "Environment", "Group", "Zone", "RemoteOrganization", "Team", "other, in a derived namespace", "ApiSpecification", "EventSpecification", "provider", "Rover", "Target"}

func (b *batch) stage(m convert.Manifest) int {
	o, name := m.Object, "other"
	switch exposures, _, _ := unstructured.NestedFieldNoCopy(o.Object, "spec", "exposures"); {
	case isAwaited(o) && exposures != nil:
		name = "provider"
	case isNamespace(o) || isTarget(o) || isAwaited(o) && slices.Contains(stages, o.GetKind()):
		name = o.GetKind()
	case strings.Contains(cmp.Or(o.GetNamespace(), b.namespace), names.Separator):
		name = "other, in a derived namespace"
	}
	return slices.Index(stages, name)
}

// begin connects, and returns the manifests in the order of applying.
func (b *batch) begin(ctx context.Context) (manifests []convert.Manifest, err error) {
	if b.timeout, err = b.duration("timeout", "ROVER_TIMEOUT_STATUS", defaultTimeout); err != nil {
		return nil, err
	}
	if manifests, err = b.read(); err != nil || len(manifests) == 0 || b.stopped() {
		return nil, err
	}
	err = b.connect(ctx)
	slices.SortStableFunc(manifests, func(x, y convert.Manifest) int { return b.stage(x) - b.stage(y) })
	return manifests, err
}

// report prints what became of a manifest. It returns the error only if all others would meet it too.
func (b *batch) report(m convert.Manifest, result string, err error) error {
	if _, unreachable := errors.AsType[*url.Error](err); unreachable || apierrors.IsUnauthorized(err) || errors.Is(err, context.Canceled) {
		return fmt.Errorf("stopped at %s: %w", m.Place, err)
	}
	if err != nil {
		b.fail(m, err)
		return nil
	}
	return b.tell(m.Object, result)
}
