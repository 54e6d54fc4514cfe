package devstack

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
)

const (
	seedEnvironment = "dev"
	seedZone        = "local"
	passwordSecret  = "keycloak-admin"
	seedTimeout     = 2 * time.Minute
)

// Environment returns the objects that make an environment: its namespace, Keycloak's password, and itself.
func (s *Stack) Environment(name string) (*corev1.Namespace, *corev1.Secret, *adminv1.Environment) {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}},
		&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: passwordSecret}, StringData: map[string]string{"password": s.KeycloakPassword}},
		&adminv1.Environment{
			ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: name},
			Spec: adminv1.EnvironmentSpec{
				Approvals: adminv1.ApprovalSettings{Signals: adminv1.SignalsSimple}, TemporalUI: s.temporalUI(), DeletionProtection: adminv1.ProtectionNone,
			},
		}
}

// Zone returns a Zone on the stack's Kong and Keycloak.
func (s *Stack) Zone(environment, name string) (*adminv1.Zone, error) {
	gateway, err := api.ParseEndpoint(s.GatewayURL())
	if err != nil {
		return nil, fmt.Errorf("--gateway-url: %w", err)
	}
	zone := &adminv1.Zone{
		ObjectMeta: metav1.ObjectMeta{Namespace: environment, Name: name},
		Spec: adminv1.ZoneSpec{
			Visibility:       adminv1.ZoneEnterprise,
			AllowedUpstreams: []string{"127.0.0.0/8", "::1", "localhost"},
			IdentityProvider: adminv1.IdentityProvider{
				URL:   s.KeycloakURL(),
				Admin: adminv1.IdentityProviderAdmin{ClientID: "admin-cli", UserName: s.KeycloakUser, Password: "secret/" + passwordSecret + "/password"},
			},
			Gateway: adminv1.Gateway{
				Admin: adminv1.GatewayAdmin{URL: s.KongAdminURL()}, Dedicated: s.Options.KongDedicated,
				Presets: []adminv1.GatewayPreset{{Name: "default", Default: true, URLs: []adminv1.GatewayURL{{
					Scheme: gateway.Scheme, Hostname: gateway.Host, Port: int32(gateway.Port), BasePath: cmp.Or(gateway.Path, "/"), //nolint:gosec // A port fits.
				}}}},
			},
		},
	}
	if s.Options.KongAdminURL == "" {
		// The stand-in delays nothing unless it is told to.
		zone.Spec.Gateway.Dedicated, zone.Spec.Gateway.PropagationDelay = true, &metav1.Duration{Duration: time.Second}
	}
	return zone, nil
}

// seed creates the Environment, the Zone and its EventConfig if they are missing. What the user has edited stays.
func (s *Stack) seed(ctx context.Context) error {
	kube, err := s.Client()
	if err != nil {
		return err
	}
	namespace, password, environment := s.Environment(seedEnvironment)
	environment.Spec.Notifications.SMTP = s.SMTP()
	environment.Spec.TeamTokens = &adminv1.TeamTokens{Zone: seedZone, ServerURL: s.URL("server")}
	zone, err := s.Zone(seedEnvironment, seedZone)
	if err != nil {
		return err
	}
	// Each is Ready before the next is made: the EventConfig lives in the Zone's namespace.
	for _, o := range []client.Object{namespace, password, environment, zone, s.EventConfig(seedEnvironment, seedZone)} {
		if err := kube.Create(ctx, o); err != nil && !apierrors.IsAlreadyExists(err) {
			return fmt.Errorf("creating %s %s: %w", scheme.Kind(o), o.GetName(), err)
		}
		if reported, hasConditions := o.(object.Reconciled); hasConditions {
			if err := retry(ctx, seedTimeout, func(ctx context.Context) error { return CheckReady(ctx, kube, reported) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// CheckReady reads o again, and says why it is not Ready at its current generation.
func CheckReady(ctx context.Context, kube client.Client, o object.Reconciled) error {
	if err := kube.Get(ctx, client.ObjectKeyFromObject(o), o); err != nil {
		return err
	}
	switch ready := meta.FindStatusCondition(o.CommonStatus().Conditions, common.Ready); {
	case ready == nil || ready.ObservedGeneration != o.GetGeneration():
		return fmt.Errorf("%s %s has not been reported on; see the logs of the operator and the worker", scheme.Kind(o), o.GetName())
	case ready.Status != metav1.ConditionTrue:
		return fmt.Errorf("%s %s is not Ready: %s", scheme.Kind(o), o.GetName(), ready.Message)
	}
	return nil
}
