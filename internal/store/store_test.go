package store

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

var (
	ours    = object.Ref{Kind: "Rover", Namespace: "dev--shop--web", Name: "app"}
	theirs  = object.Ref{Kind: "Rover", Namespace: "dev--shop--orders", Name: "app"}
	distant = object.Ref{Kind: "Rover", Namespace: "dev2--shop--web", Name: "app"}
)

func route(owner object.Ref, name, upstream string) *gatewayv1.Route {
	return &gatewayv1.Route{ObjectMeta: owner.Derive(owner.Environment()+"--main", name), Spec: gatewayv1.RouteSpec{HopHost: upstream}}
}

func cluster(objects ...client.Object) *fake.ClientBuilder {
	return fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(objects...)
}

func TestSyncTouchesOnlyWhatDiffersAndIsOurs(t *testing.T) {
	labelled := route(ours, "changed", "old")
	labelled.Labels["backup"] = "nightly"
	s := New(cluster(route(ours, "same", "x"), labelled, route(ours, "surplus", "x"), route(theirs, "taken", "theirs")).Build(), nil)
	require.NoError(t, s.With(t.Context(), object.Request{Ref: ours}, func(view *View) error {
		version := Get[gatewayv1.Route](view, "dev--main", "same").ResourceVersion
		want := []object.Object{route(ours, "same", "x"), route(ours, "changed", "new"), route(ours, "added", "x"), route(ours, "taken", "ours")}
		assert.ErrorContains(t, view.Sync(ours, want, &gatewayv1.Route{}), "Route dev--main/taken exists and does not belong")

		upstreams := map[string]string{}
		for _, stored := range All[gatewayv1.Route](view) {
			upstreams[stored.Name] = stored.Spec.HopHost
		}
		assert.Equal(t, map[string]string{"same": "x", "changed": "new", "added": "x", "taken": "theirs"}, upstreams)
		assert.Equal(t, version, Get[gatewayv1.Route](view, "dev--main", "same").ResourceVersion)
		assert.Equal(t, "nightly", Get[gatewayv1.Route](view, "dev--main", "changed").Labels["backup"])
		return nil
	}))
}

func TestAViewStaysInItsEnvironment(t *testing.T) {
	s := New(cluster(route(distant, "far", "x")).Build(), nil)
	request := object.Request{Ref: ours}
	assert.ErrorContains(t, s.With(t.Context(), request, func(view *View) error {
		assert.Empty(t, Owned[gatewayv1.Route](view, distant))
		assert.Len(t, Owned[gatewayv1.Route](view.Everywhere(), distant), 1)
		assert.ErrorContains(t, view.Put(route(distant, "new", "x")), "outside environment dev")
		assert.Nil(t, Get[gatewayv1.Route](view, "dev2--main", "far"))
		return nil
	}), "outside environment dev")
}

func TestAFailedReadIsNotAnAbsence(t *testing.T) {
	unavailable := errors.New("unavailable")
	kube := cluster(route(ours, "kept", "x")).WithInterceptorFuncs(interceptor.Funcs{
		Get: func(context.Context, client.WithWatch, client.ObjectKey, client.Object, ...client.GetOption) error {
			return unavailable
		},
	}).Build()
	assert.ErrorIs(t, New(kube, nil).With(t.Context(), object.Request{Ref: ours}, func(view *View) error {
		surplus := object.Objects(Owned[gatewayv1.Route](view, ours))
		assert.Nil(t, Get[gatewayv1.Gateway](view, "dev--main", "main"))
		_ = view.Delete(surplus...)
		return nil
	}), unavailable)
	var routes gatewayv1.RouteList
	require.NoError(t, kube.List(t.Context(), &routes))
	assert.Len(t, routes.Items, 1)
}
