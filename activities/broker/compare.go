package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/windlass-dev/windlass/activities/internal/records"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/jet"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/outside"
	"github.com/windlass-dev/windlass/internal/store"
)

// patience is how long a broker may take to answer one request.
const patience = 10 * time.Second

// The metadata that marks a stream or a consumer as Windlass's.
const (
	zoneMark  = "windlass.dev/zone"
	ownerMark = "windlass.dev/owner"
	typeMark  = "windlass.dev/event-type"
	// firstMark is on both of a subscription's consumers, so that either can say where the other began.
	firstMark = "windlass.dev/first-event"
)

// change is one write that would bring a broker in line.
type change struct {
	owner  object.Ref
	action outside.Action
	// subject is "stream" or "consumer", and a name.
	subject string
	apply   func(context.Context) error
}

func (b broker) zoneID() string {
	return b.spec.Installation + ":" + b.spec.Environment + ":" + b.spec.Zone
}

func (b broker) marks(record object.Object, eventType string) (object.Ref, map[string]string) {
	owner, _ := object.OwnerOf(record)
	return owner, map[string]string{zoneMark: b.zoneID(), ownerMark: owner.String(), typeMark: eventType}
}

// ownerOf returns the Rover that one of this zone's streams or consumers was made for.
func (b broker) ownerOf(metadata map[string]string) (object.Ref, bool) {
	owner, named := object.ParseRef(metadata[ownerMark])
	return owner, named && metadata[zoneMark] == b.zoneID() && owner.Kind == "Rover" && owner.Environment() == b.spec.Environment
}

// sameMarks passes over the metadata of others, such as the server's own.
func sameMarks(held, wanted map[string]string) bool {
	return held[ownerMark] == wanted[ownerMark] && held[typeMark] == wanted[typeMark]
}

func foreign(owner object.Ref, subject string) change {
	return change{owner, outside.Create, subject, func(context.Context) error {
		return object.Blocked("the broker has a %s that Windlass did not make; an administrator removes it", subject).Halt()
	}}
}

// compare returns the writes that are due for a Rover, or for all if whose is the Zone. Removals come first.
func (b broker) compare(ctx context.Context, view *store.View, whose object.Ref) ([]change, error) {
	covers := func(owner object.Ref) bool { return whose.Kind == "Zone" || owner == whose }
	held, err := b.streams(ctx)
	if err != nil {
		return nil, err
	}
	readers, err := b.consumers(ctx, held, whose)
	if err != nil {
		return nil, err
	}
	// A record is written before what it stands for, so reading it later takes nothing new for surplus.
	publishers := records.InZone[pubsubv1.Publisher](view, whose, b.spec.Zone)
	subscribers := records.InZone[pubsubv1.Subscriber](view, whose, b.spec.Zone)
	changes := slices.Concat(b.surplusConsumers(readers, subscribers, covers), b.surplusStreams(held, publishers, covers))
	for _, publisher := range publishers {
		changes = append(changes, b.publisherChanges(view, publisher, held)...)
	}
	for _, subscriber := range subscribers {
		changes = append(changes, b.subscriberChanges(subscriber, held[subscriber.Spec.Stream.Name], readers)...)
	}
	return changes, view.Err()
}

// streams returns all that the account has, by their names.
func (b broker) streams(ctx context.Context) (map[string]*jetstream.StreamInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	held, list := map[string]*jetstream.StreamInfo{}, b.js.ListStreams(ctx)
	for info := range list.Info() {
		held[info.Config.Name] = info
	}
	if err := cmp.Or(list.Err(), ctx.Err()); err != nil {
		return nil, fmt.Errorf("listing streams: %w", err)
	}
	return held, nil
}

func (b broker) surplusStreams(held map[string]*jetstream.StreamInfo, publishers []*pubsubv1.Publisher, covers func(object.Ref) bool) (changes []change) {
	wanted := map[string]bool{}
	for _, publisher := range publishers {
		stream := layout.Stream(publisher.Spec.Stream.Name)
		wanted[string(stream)], wanted[stream.Ledger()] = true, true
	}
	for _, name := range slices.Sorted(maps.Keys(held)) {
		if owner, ours := b.ownerOf(held[name].Config.Metadata); ours && covers(owner) && !wanted[name] {
			changes = append(changes, change{owner, outside.Delete, "stream " + name, func(ctx context.Context) error { return unlessGone(b.js.DeleteStream(ctx, name)) }})
		}
	}
	return changes
}

func unlessGone(err error) error {
	if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound) {
		return nil
	}
	return err
}

func (b broker) publisherChanges(view *store.View, publisher *pubsubv1.Publisher, held map[string]*jetstream.StreamInfo) (changes []change) {
	stream, settings := layout.Stream(publisher.Spec.Stream.Name), b.spec.Broker
	events, domain := jet.Stream(stream), settings.Domain
	if source := publisher.Spec.Source; source != nil {
		external := ""
		if origin := records.Site(view, source.Environment, source.Zone).Store; origin == nil {
			return nil // Its deletion has signalled the next pass.
		} else if origin.Spec.Broker.Domain != domain {
			domain, external = origin.Spec.Broker.Domain, origin.Spec.Broker.Domain
		}
		events = jet.Copy(stream, layout.Stream(source.Name), external, 0)
	}
	events.MaxBytes, events.Duplicates = settings.MaxBytes, min(events.Duplicates, settings.Retention.Duration)
	events.FirstSeq = firstOfStream(view, publisher, held[events.Name])

	owner, marks := b.marks(publisher, publisher.Spec.Stream.EventType)
	for _, wanted := range []jetstream.StreamConfig{jet.Ledger(stream), events} {
		wanted.MaxAge, wanted.Replicas, wanted.Metadata = settings.Retention.Duration, int(settings.Replicas), marks
		current, subject := held[wanted.Name], "stream "+wanted.Name
		switch {
		case current == nil:
			changes = append(changes, change{owner, outside.Create, subject, func(ctx context.Context) error { return b.putStream(ctx, wanted, domain, b.js.CreateStream) }})
		case current.Config.Metadata[zoneMark] != b.zoneID():
			changes = append(changes, foreign(owner, subject))
		case !sameStream(current.Config, wanted):
			if sameSources(current.Config, wanted) {
				wanted.Sources = current.Config.Sources
			}
			changes = append(changes, change{owner, outside.Change, subject, func(ctx context.Context) error { return b.putStream(ctx, wanted, domain, b.js.UpdateStream) }})
		}
	}
	return changes
}

// firstOfStream makes a stream that replaces a lost one count on from the clock. Dead letters, Last-Event-IDs
// and copies still hold the old one's numbers, and would take new events for those that they have had.
func firstOfStream(view *store.View, publisher *pubsubv1.Publisher, current *jetstream.StreamInfo) uint64 {
	if current != nil {
		return current.Config.FirstSeq
	}
	exposure := store.Get[eventv1.EventExposure](view, publisher.Namespace, names.Event(publisher.Spec.Stream.EventType))
	if exposure == nil || !slices.Contains(exposure.Spec.Brokers, publisher.Spec.Stream.Zone) {
		return 0
	}
	return uint64(time.Now().UnixMicro())
}

func sameStream(held, wanted jetstream.StreamConfig) bool {
	// The server says -1 for no limit.
	sameLimit := func(a, b int64) bool { return max(a, 0) == max(b, 0) }
	return slices.Equal(held.Subjects, wanted.Subjects) && held.MaxAge == wanted.MaxAge && held.Replicas == wanted.Replicas && held.Discard == wanted.Discard &&
		sameLimit(held.MaxBytes, wanted.MaxBytes) && sameLimit(held.MaxMsgs, wanted.MaxMsgs) && sameLimit(held.MaxMsgsPerSubject, wanted.MaxMsgsPerSubject) &&
		(wanted.Duplicates == 0 || held.Duplicates == wanted.Duplicates) && held.RePublish == nil && sameSources(held, wanted) && sameMarks(held.Metadata, wanted.Metadata)
}

func sameSources(held, wanted jetstream.StreamConfig) bool {
	return slices.EqualFunc(held.Sources, wanted.Sources, func(a, b *jetstream.StreamSource) bool {
		none := &jetstream.ExternalStream{}
		return a.Name == b.Name && a.FilterSubject == b.FilterSubject && *cmp.Or(a.External, none) == *cmp.Or(b.External, none)
	})
}

// putStream starts a new source at the origin's next event. It asks the origin by the way that the events
// will take, so a copy is not made while the two brokers are not connected.
func (b broker) putStream(ctx context.Context, config jetstream.StreamConfig, domain string, put func(context.Context, jetstream.StreamConfig) (jetstream.Stream, error)) (err error) {
	if len(config.Sources) > 0 && config.Sources[0].OptStartSeq == 0 {
		origin, source := b.js, config.Sources[0]
		if source.External != nil {
			origin, err = jetstream.NewWithDomain(b.js.Conn(), domain)
		}
		if err == nil {
			source.OptStartSeq, err = nextIn(ctx, origin, source.Name)
		}
		if err != nil {
			return fmt.Errorf("its origin cannot be reached from this broker, in the JetStream domain %q: %w", domain, err)
		}
	}
	_, err = put(ctx, config)
	return err
}

// nextIn returns the sequence number that a stream's next event will have.
func nextIn(ctx context.Context, js jetstream.JetStream, name string) (uint64, error) {
	stream, err := js.Stream(ctx, name)
	if err != nil {
		return 0, err
	}
	return stream.CachedInfo().State.LastSeq + 1, nil
}
