package kube

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/windlass-dev/windlass/activities/internal/records"
	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// Events holds the Kubernetes activities for EventSpecifications and EventConfigs.
type Events struct {
	Store *store.Store
	// Installation goes into each EventStore, and from there onto what is made in its broker.
	Installation string
}

// SettleEventSpecification claims an EventSpecification's type, or gives it up. Creating the EventType settles any race.
func (e *Events) SettleEventSpecification(ctx context.Context, request object.Request) error {
	return e.Store.With(ctx, request, func(view *store.View) error {
		keep := func(claims ...object.Object) error { return view.Sync(request.Ref, claims, &eventv1.EventType{}) }
		specification := store.Get[roverv1.EventSpecification](view, request.Namespace, request.Name)
		if !object.Present(specification) {
			if err := keep(); err != nil || specification == nil {
				return err
			}
			return view.Release(specification)
		}
		claim, findings := api.DescribeEvent(specification)
		if claim == nil {
			return object.Invalid("%v", findings.Errors.ToAggregate()).Halt()
		}
		if held := store.Get[eventv1.EventType](view, claim.Namespace, claim.Name); held != nil && !request.Owns(held) {
			return cmp.Or(keep(), api.EventTypeTaken(held).Halt())
		}
		if err := keep(claim); err != nil {
			return err
		}
		return view.Conclude(specification, object.Provisioned("%s belongs to team %s", claim.Spec.Type, claim.Spec.Team))
	})
}

// PlanEventConfig records a zone's EventStore and the Secret beside it.
func (e *Events) PlanEventConfig(ctx context.Context, request object.Request) (api.EventPlan, error) {
	return store.Compute(ctx, e.Store, request, func(view *store.View) (plan api.EventPlan, _ error) {
		config := store.Get[eventv1.EventConfig](view, request.Namespace, request.Name)
		site := records.Site(view, request.Environment(), api.ZoneOfEventConfig(request.Ref))
		record := api.Closed(site.Store)
		if object.Present(config) {
			var target api.Site
			if proxy := config.Spec.Proxy; proxy != nil {
				target = records.Site(view, request.Environment(), proxy.TargetZone.Name)
			}
			plan.Generation = config.Generation
			record, plan.Verdict = api.PlanStore(config, e.Installation, site, target, store.All[adminv1.Zone](view.Everywhere()))
		} else {
			plan.TearDown, plan.BestEffort = true, config == nil || object.Abandoned(config) || site.Zone == nil || object.Abandoned(site.Zone)
		}
		if plan.Verdict.OK() {
			// A login that has gone missing leaves the last one in use, and must not hold up a narrower mesh or new keys.
			err := recordLogin(view, config, record)
			if missing, halted := errors.AsType[*object.HaltError](err); halted {
				plan.Verdict = missing.Verdict
			} else if err != nil {
				return plan, err
			}
		}
		var err error
		if record != nil {
			err = view.Sync(request.Ref, []object.Object{record})
		}
		plan.Request = object.Request{Ref: request.Ref, Seen: view.Marks()}
		return plan, err
	})
}

// recordLogin gathers what the event service needs in the one Secret that it may read.
func recordLogin(view *store.View, config *eventv1.EventConfig, record *pubsubv1.EventStore) error {
	owner := object.RefTo("EventConfig", config)
	secret := &corev1.Secret{ObjectMeta: owner.Derive(owner.Namespace, layout.StoreSecret), Type: corev1.SecretTypeOpaque, Data: map[string][]byte{}}
	if config.Spec.Proxy != nil {
		maps.Copy(secret.Data, records.BrokerLogin(view, owner.Environment(), record.Spec.Broker.Zone))
	}
	for key, value := range api.BrokerLogin(config) {
		revealed, err := view.Reveal(owner.Namespace, value)
		if err != nil {
			return err
		}
		secret.Data[key] = []byte(revealed)
	}
	key := records.BrokerLogin(view, owner.Environment(), record.Spec.Zone)[layout.SigningKey]
	if len(key) == 0 {
		key = []byte(rand.Text() + rand.Text())
	}
	secret.Data[layout.SigningKey], secret.Finalizers = key, []string{common.Finalizer}
	return view.Sync(owner, []object.Object{secret})
}

// ReportEventConfig opens a zone's events to Rovers, or says what is in the way.
func (e *Events) ReportEventConfig(ctx context.Context, plan api.EventPlan) error {
	ref := plan.Request.Ref
	return e.Store.With(ctx, plan.Request, func(view *store.View) error {
		config := store.Get[eventv1.EventConfig](view, ref.Namespace, ref.Name)
		record := store.Get[pubsubv1.EventStore](view, ref.Namespace, plan.Task().Zone)
		if !object.Present(config) || config.Generation != plan.Generation || plan.Verdict.OK() && record == nil {
			return nil // Another pass is on its way.
		}
		if plan.Verdict.OK() && !record.Spec.Routed {
			record.Spec.Routed = true
			if err := view.Put(record); err != nil {
				return err
			}
		}
		return view.SetStatus(config, func() {
			config.Status = eventv1.EventConfigStatus{Status: config.Status.Status}
			if record != nil && record.Spec.Routed && !record.Spec.Closing {
				config.Status.PublishURL, config.Status.VoyagerURL = record.Spec.GatewayURL+layout.PublishPath, record.Spec.GatewayURL+layout.SubscriptionsPath
				config.Status.EventStore = &common.ObjectRef{Namespace: record.Namespace, Name: record.Name}
			}
			plan.Verdict.Apply(config)
		})
	})
}

// ReleaseEventConfig removes what Kubernetes holds of an EventConfig, once its routes and streams are gone.
func (e *Events) ReleaseEventConfig(ctx context.Context, request object.Request) error {
	return e.Store.With(ctx, request, func(view *store.View) error {
		config := store.Get[eventv1.EventConfig](view, request.Namespace, request.Name)
		if object.Present(config) {
			return nil
		}
		held := object.Objects(store.Owned[pubsubv1.EventStore](view, request.Ref))
		if secret := store.Get[corev1.Secret](view, request.Namespace, layout.StoreSecret); secret != nil && request.Owns(secret) {
			held = append(held, secret)
		}
		for _, o := range held {
			if err := view.Release(o); err != nil {
				return err
			}
		}
		if err := view.Delete(held...); err != nil {
			return err
		}
		if config == nil {
			return nil
		}
		return view.Release(config)
	})
}

// ListBrokerZones returns the Zones that have a broker to sweep.
func (e *Events) ListBrokerZones(ctx context.Context) ([]object.Ref, error) {
	return store.Compute(ctx, e.Store, object.Request{}, func(view *store.View) (zones []object.Ref, _ error) {
		for _, record := range store.All[pubsubv1.EventStore](view.Everywhere()) {
			if (api.Site{Store: record}).HasBroker() {
				zones = append(zones, object.Ref{Kind: "Zone", Namespace: record.Spec.Environment, Name: record.Spec.Zone})
			}
		}
		return zones, nil
	})
}
