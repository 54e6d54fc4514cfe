package rehearsal

import (
	"cmp"
	"context"

	"github.com/windlass-dev/windlass/activities/kube"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

func (r *Rehearsal) eventConfig(ctx context.Context, request object.Request) error {
	// Without its routes, a paused zone's events are not opened.
	if err := r.hold(ctx, request.Ref, api.ZoneOfEventConfig(request.Ref)); err != nil {
		if record := find[pubsubv1.EventStore](r, request.Namespace, api.ZoneOfEventConfig(request.Ref)); record == nil || !record.Spec.Routed {
			return err
		}
	}
	events := &kube.Events{Store: r.Store, Installation: r.Installation}
	for _, record := range All[pubsubv1.EventStore](r) {
		events.Installation = cmp.Or(events.Installation, record.Spec.Installation)
	}
	plan, err := events.PlanEventConfig(ctx, request)
	switch {
	case err != nil || plan.TearDown && r.KeepZones:
		return err
	case plan.TearDown:
		return events.ReleaseEventConfig(ctx, request)
	}
	return events.ReportEventConfig(ctx, plan)
}
