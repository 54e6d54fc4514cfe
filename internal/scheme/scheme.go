// Package scheme knows every kind that Windlass reads or writes.
package scheme

import (
	"fmt"
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	notificationv1 "github.com/windlass-dev/windlass/api/notification/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Scheme holds Windlass's kinds and the built-in ones it uses. No two of them share a name.
var Scheme = runtime.NewScheme()

func init() {
	builder := runtime.NewSchemeBuilder(
		corev1.AddToScheme, rbacv1.AddToScheme, authenticationv1.AddToScheme, authorizationv1.AddToScheme,
		appsv1.AddToScheme, batchv1.AddToScheme, storagev1.AddToScheme, configv1.AddToScheme, codev1.AddToScheme,
		adminv1.AddToScheme, organizationv1.AddToScheme, approvalv1.AddToScheme, roverv1.AddToScheme,
		apiv1.AddToScheme, applicationv1.AddToScheme, gatewayv1.AddToScheme, identityv1.AddToScheme,
		clusterv1.AddToScheme, coordinationv1.AddToScheme,
		deliveryv1.AddToScheme, notificationv1.AddToScheme, eventv1.AddToScheme, pubsubv1.AddToScheme,
	)
	utilruntime.Must(builder.AddToScheme(Scheme))
}

// Kind returns o's kind.
func Kind(o runtime.Object) string { return reflect.TypeOf(o).Elem().Name() }

// GroupVersionKind returns o's full kind. It panics for a type outside the Scheme.
func GroupVersionKind(o runtime.Object) schema.GroupVersionKind {
	kinds, _, err := Scheme.ObjectKinds(o)
	utilruntime.Must(err)
	return kinds[0]
}

// New returns an empty object of the named kind.
func New(kind string) (object.Object, error) {
	for known, goType := range Scheme.AllKnownTypes() {
		if known.Kind != kind {
			continue
		}
		if o, ok := reflect.New(goType).Interface().(object.Object); ok {
			return o, nil
		}
	}
	return nil, fmt.Errorf("unknown kind %q", kind)
}
