// Package broker holds the activities that provision streams and consumers in NATS JetStream.
package broker

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/windlass-dev/windlass/activities/internal/records"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/jet"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/outside"
	"github.com/windlass-dev/windlass/internal/store"
)

// Activities keep the brokers in line with the Publishers and Subscribers.
type Activities struct{ Store *store.Store }

// broker is an open connection to the broker that one zone uses.
type broker struct {
	js   jetstream.JetStream
	spec pubsubv1.EventStoreSpec
}

// visit runs work on a zone's broker, unless the zone has no EventStore or wanted turns it down.
func (a *Activities) visit(ctx context.Context, task api.ZoneTask, wanted func(api.Site) bool, work func(*store.View, broker) error) error {
	return a.Store.With(ctx, task.Request, func(view *store.View) error {
		site := records.Site(view, task.Environment(), task.Zone)
		if site.Store == nil || !wanted(site) {
			return nil
		}
		login, at := records.BrokerLogin(view, task.Environment(), task.Zone), site.Store.Spec.Broker
		if err := view.Err(); err != nil {
			return err
		}
		js, err := jet.Connect(at.URL, at.Domain, login, nats.Name("windlass-worker"), nats.NoReconnect())
		if err != nil {
			return fmt.Errorf("connecting to %s: %w", at.URL, err)
		}
		defer js.Conn().Close()
		return work(view, broker{js, site.Store.Spec})
	})
}

// isOpen leaves a broker that is closing to its EventConfig, which clears it.
func isOpen(site api.Site) bool { return site.HasBroker() && !site.Store.Spec.Closing }

// CheckBroker makes sure that a zone's broker takes the login, and has JetStream.
func (a *Activities) CheckBroker(ctx context.Context, task api.ZoneTask) error {
	return a.visit(ctx, task, func(api.Site) bool { return true }, func(_ *store.View, b broker) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if _, err := b.js.AccountInfo(ctx); err != nil {
			return fmt.Errorf("asking %s for JetStream (domain %q): %w", b.spec.Broker.URL, b.spec.Broker.Domain, err)
		}
		return nil
	})
}

// SyncBroker makes a zone's broker hold a Rover's streams and consumers, and nothing else of the Rover's.
func (a *Activities) SyncBroker(ctx context.Context, task api.ZoneTask) error {
	return a.visit(ctx, task, isOpen, func(view *store.View, b broker) error {
		changes, err := b.compare(ctx, view, task.Ref)
		if err != nil {
			return err
		}
		return write(ctx, view, task, changes)
	})
}

// ClearBroker removes all of a zone's streams. One that never answered has none.
func (a *Activities) ClearBroker(ctx context.Context, task api.ZoneTask) error {
	closing := func(site api.Site) bool { return site.HasBroker() && site.Store.Spec.Closing }
	return a.visit(ctx, task, closing, func(view *store.View, b broker) error {
		held, err := b.streams(ctx)
		if err != nil {
			return err
		}
		return write(ctx, view, task, b.surplusStreams(held, nil, func(object.Ref) bool { return true }))
	})
}

// write is the gate that every write to a broker passes. One that fails holds up none of the others.
// A hold may stop them all: it is the Subscriber, not its consumer, that gives access.
func write(ctx context.Context, view *store.View, task api.ZoneTask, changes []change) error {
	if len(changes) == 0 {
		return nil
	}
	if err := cmp.Or(view.Hold(task.Ref, task.Zone).Err(), view.Err()); err != nil {
		return err
	}
	var failure error
	for _, c := range changes {
		attempt, cancel := context.WithTimeout(ctx, patience)
		if err := c.apply(attempt); err != nil && failure == nil {
			failure = fmt.Errorf("%s %s: %w", c.action, c.subject, err)
		}
		cancel()
	}
	return failure
}

// SweepBroker compares a zone's whole broker with the records, and returns the owners of what differs.
func (a *Activities) SweepBroker(ctx context.Context, zone object.Request) ([]object.Ref, error) {
	if err := a.Store.With(ctx, zone, func(view *store.View) error { return closeForbidden(view, zone.Ref) }); err != nil {
		return nil, err
	}
	var owners []object.Ref
	err := a.visit(ctx, api.ZoneTask{Request: zone, Zone: zone.Name}, isOpen, func(view *store.View, b broker) error {
		changes, err := b.compare(ctx, view, zone.Ref)
		for _, c := range changes {
			if err == nil && !slices.Contains(owners, c.owner) && len(owners) < api.MaxDriftOwners {
				owners, err = append(owners, c.owner), records.LeadTo(view, applicationv1.Presence{Name: zone.Name, Broker: true}, c.owner)
			}
		}
		return err
	})
	// An EventConfig runs into a broker's fault too, and reports it where people look.
	if err != nil {
		slog.WarnContext(ctx, "cannot sweep a broker", "zone", zone.String(), "error", err)
		return []object.Ref{api.EventConfigOf(zone.Namespace, zone.Name)}, nil
	}
	return owners, nil
}

// closeForbidden ends the deliveries that their Approvals have ended, so that this does not depend on
// the subscriber's Rover, which may be stuck, paused or gone.
func closeForbidden(view *store.View, zone object.Ref) error {
	for _, subscriber := range records.InZone[pubsubv1.Subscriber](view, zone, zone.Name) {
		forbidden := func(view *store.View) bool {
			basis := subscriber.Spec.Approval
			return approval.Case(store.List[approvalv1.Approval](view, basis.Namespace, approval.CaseLabel, subscriber.Labels[approval.CaseLabel])).Forbids(basis.Name)
		}
		if subscriber.Spec.Active && forbidden(view) && forbidden(view.Live()) {
			subscriber.Spec.Active = false
			if err := view.Put(subscriber); err != nil {
				return err
			}
		}
	}
	return nil
}

// Preview returns the writes that would bring a zone's broker in line with the records, and makes none.
// It is no activity, as the answer has no bound.
func Preview(ctx context.Context, a *Activities, zone object.Ref) (writes []outside.Write, err error) {
	err = a.visit(ctx, api.ZoneTask{Request: object.Request{Ref: zone}, Zone: zone.Name}, api.Site.HasBroker, func(view *store.View, b broker) error {
		changes, err := b.compare(ctx, view, zone)
		for _, c := range changes {
			kind, name, _ := strings.Cut(c.subject, " ")
			writes = append(writes, outside.Write{Action: c.action, System: "NATS", Place: zone.Namespace + "/" + zone.Name, Kind: kind, Name: name, Owner: c.owner})
		}
		return err
	})
	return writes, err
}
