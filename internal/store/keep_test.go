package store

import (
	"context"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func TestAnOlderWorkerKeepsWhatANewerOneRemembered(t *testing.T) {
	// The fake client would drop the unknown field itself, so the patch is also applied to this.
	stored := []byte(`{"spec":{"state":"Granted","withdrawn":true,"fromTheFuture":1}}`)
	known := &approvalv1.Approval{ObjectMeta: ours.Derive(ours.Namespace, "a"), Spec: approvalv1.ApprovalSpec{State: approvalv1.StateGranted, Withdrawn: true}}
	kube := cluster(known).WithInterceptorFuncs(interceptor.Funcs{
		Patch: func(ctx context.Context, kube client.WithWatch, o client.Object, patch client.Patch, _ ...client.PatchOption) error {
			data, err := patch.Data(o)
			require.NoError(t, err)
			if err := kube.Patch(ctx, o, patch); err != nil {
				return err
			}
			stored, err = jsonpatch.MergePatch(stored, data)
			return err
		},
	}).Build()
	require.NoError(t, New(kube, nil).With(t.Context(), object.Request{Ref: ours}, func(view *View) error {
		next := Get[approvalv1.Approval](view, ours.Namespace, "a")
		late := next.DeepCopy()
		next.Spec.State, next.Spec.Withdrawn = approvalv1.StateSuspended, false
		require.NoError(t, view.Put(next))
		assert.True(t, apierrors.IsConflict(view.Put(late)), "an edit of an older version is still refused")
		return nil
	}))
	assert.JSONEq(t, `{"metadata":{"resourceVersion":"999"},"spec":{"state":"Suspended","fromTheFuture":1}}`, string(stored))
}
