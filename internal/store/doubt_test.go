package store

import (
	"context"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// stalled is a cache of Routes that moves only when the test has it catch up.
type stalled struct {
	cache.Informers
	informer syncedInformer
}

type syncedInformer struct{ toolscache.SharedIndexInformer }

func (syncedInformer) HasSynced() bool { return true }

func (s stalled) GetInformer(context.Context, client.Object, ...cache.InformerGetOption) (cache.Informer, error) {
	return s.informer, nil
}

func (s stalled) catchUp(t *testing.T, kube client.Client, position string) {
	var routes gatewayv1.RouteList
	require.NoError(t, kube.List(t.Context(), &routes))
	var items []any
	for i := range routes.Items {
		items = append(items, &routes.Items[i])
	}
	require.NoError(t, s.informer.GetStore().Replace(items, position))
}

func TestAWriteWithoutAReplyIsNotMissed(t *testing.T) {
	before := []object.Object{route(ours, "first", "old")}
	for name, test := range map[string]struct {
		want   []object.Object
		reply  error
		stored map[string]string
	}{
		"creation": {append([]object.Object{route(ours, "second", "new")}, before...), io.EOF, map[string]string{"first": "old", "second": "new"}},
		"update":   {[]object.Object{route(ours, "first", "new")}, apierrors.NewTimeoutError("etcd is slow", 0), map[string]string{"first": "new"}},
		"deletion": {nil, context.DeadlineExceeded, map[string]string{}},
	} {
		t.Run(name, func(t *testing.T) {
			kube := cluster().WithGlobalResourceVersionCounter().Build()
			first := clone(before[0])
			require.NoError(t, kube.Create(t.Context(), first))
			informers := stalled{informer: syncedInformer{toolscache.NewSharedIndexInformer(nil, &gatewayv1.Route{}, 0, toolscache.Indexers{})}}
			informers.catchUp(t, kube, first.GetResourceVersion())
			liveReads := 0
			lose := func(err error) error { assert.NoError(t, err); return test.reply }
			s := New(interceptor.NewClient(kube, interceptor.Funcs{
				Create: func(ctx context.Context, c client.WithWatch, o client.Object, _ ...client.CreateOption) error {
					return lose(c.Create(ctx, clone(o)))
				},
				Update: func(ctx context.Context, c client.WithWatch, o client.Object, _ ...client.UpdateOption) error {
					return lose(c.Update(ctx, clone(o)))
				},
				Delete: func(ctx context.Context, c client.WithWatch, o client.Object, _ ...client.DeleteOption) error {
					return lose(c.Delete(ctx, o))
				},
				Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, o client.Object, _ ...client.GetOption) error {
					liveReads++
					return c.Get(ctx, key, o)
				},
				List: func(ctx context.Context, c client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
					liveReads++
					return c.List(ctx, list, options...)
				},
			}), informers)
			request := object.Request{Ref: ours, Seen: object.Marks{"Route": 0}}
			read := func() map[string]string {
				upstreams := map[string]string{}
				require.NoError(t, s.With(t.Context(), request, func(view *View) error {
					for _, stored := range Owned[gatewayv1.Route](view, ours) {
						upstreams[stored.Name] = stored.Spec.HopHost
					}
					return nil
				}))
				return upstreams
			}

			require.ErrorIs(t, s.With(t.Context(), request, func(view *View) error { return view.Sync(ours, test.want, &gatewayv1.Route{}) }), test.reply)
			assert.Equal(t, test.stored, read(), "while the cache is behind")

			informers.catchUp(t, kube, "1000")
			assert.Equal(t, test.stored, read())
			liveReads = 0
			assert.Equal(t, test.stored, read())
			assert.Zero(t, liveReads, "the cache serves again")
		})
	}
}
