package kube

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/activities/internal/records"
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	"github.com/windlass-dev/windlass/api/common"
	gatewayv1 "github.com/windlass-dev/windlass/api/gateway/v1"
	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// PlanZone prepares a Zone's namespace and Secret, or waits for its applications to leave.
func (a *API) PlanZone(ctx context.Context, request object.Request) (api.ZonePlan, error) {
	return store.Compute(ctx, a.Store, request, func(view *store.View) (api.ZonePlan, error) {
		plan := api.ZonePlan{Request: request}
		zone := store.Get[adminv1.Zone](view, request.Namespace, request.Name)
		if zone == nil {
			return plan, nil
		}
		plan.Generation, plan.BestEffort = zone.Generation, object.Abandoned(zone)
		if object.Deleting(zone) {
			plan.TearDown = true
			if tenants := tenantsOf(view.Live(), zone); len(tenants) > 0 && !plan.BestEffort {
				return plan, object.Because(common.ReasonSubResourceNotReady,
					"waiting for Rover %s/%s to clean up; if Kong or Keycloak is gone for good, annotate this Zone with %s=true",
					tenants[0].Namespace, tenants[0].Name, common.OrphanAnnotation).Halt()
			}
			return plan, nil
		}
		plan.SetUp = true
		// A pass without marks follows drift, which may be a route that the status has forgotten.
		plan.ManagedRoutes = len(api.ManagedRoutes(zone))+len(zone.Status.ManagedRoutes) > 0 || len(request.Seen) == 0
		if err := requireEnvironment(view, request.Ref); err != nil {
			return plan, err
		}
		if err := ensureNamespace(view, request.Ref, api.ZoneNamespace(zone), map[string]string{common.ZoneLabel: zone.Name}); err != nil {
			return plan, err
		}
		return plan, holdSecrets(view, request.Ref, api.LoginSecrets(zone))
	})
}

// tenantsOf returns the applications that may have something in a zone.
func tenantsOf(view *store.View, zone *adminv1.Zone) []*applicationv1.Application {
	return slices.DeleteFunc(store.All[applicationv1.Application](view), func(application *applicationv1.Application) bool {
		return !slices.ContainsFunc(application.Spec.Zones, func(presence applicationv1.Presence) bool { return presence.Name == zone.Name })
	})
}

// holdSecrets keeps the named Secrets, and no others, until the zone no longer needs them to clean up.
func holdSecrets(view *store.View, zone object.Ref, held []string) error {
	finalizer := "zone.windlass.dev/" + zone.Name
	for _, secret := range store.List[corev1.Secret](view, zone.Namespace, "", "") {
		needed := slices.Contains(held, secret.Name)
		if needed && object.Deleting(secret) {
			continue
		}
		if err := view.SetFinalizer(secret, finalizer, needed); err != nil {
			return err
		}
	}
	return nil
}

// withZone runs work if the Zone is still as planned. If it is not, another pass is on its way.
func (a *API) withZone(ctx context.Context, plan api.ZonePlan, work func(*store.View, api.Site) error) error {
	return a.Store.With(ctx, object.Request{Ref: plan.Request.Ref}, func(view *store.View) error {
		site := records.Site(view, plan.Request.Namespace, plan.Request.Name)
		if site.Zone == nil || site.Zone.Generation != plan.Generation {
			return nil
		}
		return work(view, site)
	})
}

// RecordGateway tells Rovers that the zone's Kong is ready for routes.
func (a *API) RecordGateway(ctx context.Context, plan api.ZonePlan) error {
	return a.withZone(ctx, plan, func(view *store.View, site api.Site) error {
		owner := plan.Request.Ref
		gateway := &gatewayv1.Gateway{ObjectMeta: owner.Derive(api.ZoneNamespace(site.Zone), owner.Name), Spec: api.Listeners(site.Zone)}
		gateway.Spec.Guarded = site.Zone.Spec.Gateway.Dedicated
		if name := api.RedisSecret(site.Zone); name != "" {
			if secret := store.Get[corev1.Secret](view, owner.Namespace, name); secret != nil {
				gateway.Spec.RedisVersion = secret.ResourceVersion
			}
		}
		return view.Sync(owner, []object.Object{gateway})
	})
}

// RecordRealm tells Rovers that the zone's Keycloak is ready for clients.
func (a *API) RecordRealm(ctx context.Context, facts api.RealmFacts) error {
	return a.withZone(ctx, facts.Plan, func(view *store.View, site api.Site) error {
		owner, namespace := facts.Plan.Request.Ref, api.ZoneNamespace(site.Zone)
		return view.Sync(owner, []object.Object{
			&identityv1.IdentityProvider{
				ObjectMeta: owner.Derive(namespace, owner.Name),
				Spec:       identityv1.IdentityProviderSpec{AdminURL: facts.AdminURL},
			},
			&identityv1.Realm{
				ObjectMeta: owner.Derive(namespace, owner.Name),
				Spec:       identityv1.RealmSpec{Name: facts.Name, IssuerURL: facts.IssuerURL, Keys: facts.Keys, SecretRotation: facts.SecretRotation, TakenOver: facts.TakenOver},
			},
		})
	})
}

// ReportZone marks a Zone as ready.
func (a *API) ReportZone(ctx context.Context, plan api.ZonePlan) error {
	return a.withZone(ctx, plan, func(view *store.View, site api.Site) error {
		zone := site.Zone
		if site.Gateway == nil || site.Realm == nil {
			return nil // Their deletion has signalled the next pass.
		}
		verdict := object.Provisioned("Kong and Keycloak are ready")
		if credentials.PolicyOf(zone) != nil && !site.Realm.Spec.SecretRotation {
			verdict = object.Blocked("Keycloak lacks the feature client-secret-rotation, so no secret can have a grace period; build it with " +
				"--features=client-secret-rotation, or turn spec.identityProvider.secretRotation off. All else works")
		}
		if redis := zone.Spec.Redis; redis != nil {
			if _, err := view.Reveal(zone.Namespace, redis.Password); err != nil {
				verdict = object.Blocked("%v. Until then each Kong node counts calls by itself, without Redis", err)
			}
		}
		if !api.TakesTeamTokens(zone, store.Get[adminv1.Environment](view, zone.Namespace, zone.Namespace)) {
			verdict = object.Blocked("TeamAPI routes take only team tokens that this Zone issues; set spec.teamTokens.zone of the Environment to %s. All else works", zone.Name)
		}
		return view.SetStatus(zone, func() {
			zone.Status.ManagedRoutes = nil
			for _, route := range api.ManagedRoutes(zone) {
				zone.Status.ManagedRoutes = append(zone.Status.ManagedRoutes, site.Gateway.Spec.URL+route.Path)
			}
			zone.Status.Namespace, zone.Status.RealmName = api.ZoneNamespace(zone), site.Realm.Spec.Name
			zone.Status.Links = adminv1.ZoneLinks{GatewayURL: site.Gateway.Spec.URL, GatewayIssuer: site.Realm.Spec.IssuerURL}
			verdict.Apply(zone)
		})
	})
}

// ReleaseZone removes what Kubernetes holds of a Zone, once its outside objects are gone.
func (a *API) ReleaseZone(ctx context.Context, request object.Request) error {
	return a.Store.With(ctx, object.Request{Ref: request.Ref}, func(view *store.View) error {
		zone := store.Get[adminv1.Zone](view, request.Namespace, request.Name)
		if object.Present(zone) {
			return nil
		}
		if err := view.Sync(request.Ref, nil, &gatewayv1.Gateway{}, &identityv1.Realm{}, &identityv1.IdentityProvider{}); err != nil {
			return err
		}
		if _, err := removeNamespace(view, request.Ref, names.Join(request.Namespace, request.Name)); err != nil {
			return err
		}
		if err := holdSecrets(view, request.Ref, nil); err != nil || zone == nil {
			return err
		}
		return view.Release(zone)
	})
}
