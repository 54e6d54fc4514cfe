package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/jet"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/outside"
)

// place names a consumer.
type place struct{ stream, consumer string }

func (p place) String() string { return "consumer " + p.consumer + " of stream " + p.stream }

// consumers returns those of the zone's streams: all if whose is the Zone, and else the ones with that Rover's names.
func (b broker) consumers(ctx context.Context, held map[string]*jetstream.StreamInfo, whose object.Ref) (map[place]jetstream.ConsumerConfig, error) {
	found := map[place]jetstream.ConsumerConfig{}
	for name, info := range held {
		if _, ours := b.ownerOf(info.Config.Metadata); !ours || info.State.Consumers == 0 {
			continue
		}
		if err := unlessGone(b.readConsumers(ctx, info.Config, whose, found)); err != nil {
			return nil, fmt.Errorf("reading the consumers of stream %s: %w", name, err)
		}
	}
	return found, nil
}

func (b broker) readConsumers(ctx context.Context, of jetstream.StreamConfig, whose object.Ref, into map[place]jetstream.ConsumerConfig) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if whose.Kind != "Zone" {
		id := layout.SubscriptionID(b.spec.Environment, of.Metadata[typeMark], names.ClientID(whose.Namespace, whose.Name))
		consumer, err := b.js.Consumer(ctx, of.Name, id)
		if err == nil {
			into[place{of.Name, id}] = consumer.CachedInfo().Config
		}
		return err
	}
	stream, err := b.js.Stream(ctx, of.Name)
	if err != nil {
		return err
	}
	list := stream.ListConsumers(ctx)
	for info := range list.Info() {
		into[place{of.Name, info.Name}] = info.Config
	}
	return cmp.Or(list.Err(), ctx.Err())
}

func (b broker) surplusConsumers(held map[place]jetstream.ConsumerConfig, subscribers []*pubsubv1.Subscriber, covers func(object.Ref) bool) (changes []change) {
	wanted := map[place]bool{}
	for _, subscriber := range subscribers {
		stream, id := layout.Stream(subscriber.Spec.Stream.Name), subscriber.Spec.SubscriptionID
		wanted[place{string(stream), id}], wanted[place{stream.Ledger(), id}] = true, true
	}
	for _, at := range slices.SortedFunc(maps.Keys(held), func(a, b place) int { return strings.Compare(a.String(), b.String()) }) {
		if owner, ours := b.ownerOf(held[at].Metadata); ours && covers(owner) && !wanted[at] {
			changes = append(changes, change{owner, outside.Delete, at.String(), func(ctx context.Context) error { return unlessGone(b.removeConsumer(ctx, at)) }})
		}
	}
	return changes
}

// removeConsumer takes a subscription's entries out of a ledger first, as only its consumer leads to them.
func (b broker) removeConsumer(ctx context.Context, at place) error {
	if events, isLedger := strings.CutSuffix(at.stream, layout.Stream("").Ledger()); isLedger {
		ledger, err := b.js.Stream(ctx, at.stream)
		if err == nil {
			err = ledger.Purge(ctx, jetstream.WithPurgeSubject(layout.Stream(events).Entries(at.consumer)))
		}
		if err != nil {
			return err
		}
	}
	return b.js.DeleteConsumer(ctx, at.stream, at.consumer)
}

// subscriberChanges takes the subscriber's stream as events, which is nil if the broker lacks it.
func (b broker) subscriberChanges(subscriber *pubsubv1.Subscriber, events *jetstream.StreamInfo, held map[place]jetstream.ConsumerConfig) []change {
	stream, id := layout.Stream(subscriber.Spec.Stream.Name), subscriber.Spec.SubscriptionID
	reader, replayer := place{string(stream), id}, place{stream.Ledger(), id}
	owner, marks := b.marks(subscriber, subscriber.Spec.Stream.EventType)
	switch {
	case events == nil && !subscriber.Spec.Active:
		return nil // There is no place to keep.
	case events == nil:
		return []change{{owner, outside.Create, reader.String(), func(context.Context) error {
			return errors.New("the stream is missing, until the exposing Rover has put it back")
		}}}
	}
	first, err := strconv.ParseUint(cmp.Or(held[reader].Metadata[firstMark], held[replayer].Metadata[firstMark]), 10, 64)
	if err != nil {
		first = firstOfSubscription(subscriber, events)
	}
	marks[firstMark] = strconv.FormatUint(first, 10)

	due := func(at place, wanted jetstream.ConsumerConfig) []change {
		wanted.Metadata = marks
		write := func(action outside.Action, put func(context.Context, string, jetstream.ConsumerConfig) (jetstream.Consumer, error)) []change {
			return []change{{owner, action, at.String(), func(ctx context.Context) error {
				_, err := put(ctx, at.stream, wanted)
				return err
			}}}
		}
		switch current, exists := held[at]; {
		case !exists:
			return write(outside.Create, b.js.CreateConsumer)
		case current.Metadata[zoneMark] != b.zoneID():
			return []change{foreign(owner, at.String())}
		case !sameConsumer(current, wanted):
			wanted.OptStartSeq = current.OptStartSeq
			return write(outside.Change, b.js.UpdateConsumer)
		}
		return nil
	}
	return append(due(replayer, jet.Replays(stream, id)), due(reader, jet.Consumer(id, first))...)
}

// firstOfSubscription starts a subscription at the next event: what was published before the grant is not
// for it. All of a stream is, if that has replaced a lost one since.
func firstOfSubscription(subscriber *pubsubv1.Subscriber, events *jetstream.StreamInfo) uint64 {
	grantedBy := subscriber.CreationTimestamp.Add(time.Second) // Kubernetes rounds down.
	if events.Config.FirstSeq > 0 && events.Created.After(grantedBy) {
		return events.Config.FirstSeq
	}
	return events.State.LastSeq + 1
}

func sameConsumer(held, wanted jetstream.ConsumerConfig) bool {
	return held.AckWait == wanted.AckWait && held.MaxDeliver == wanted.MaxDeliver && held.MaxAckPending == wanted.MaxAckPending &&
		held.FilterSubject == wanted.FilterSubject && held.InactiveThreshold == wanted.InactiveThreshold && sameMarks(held.Metadata, wanted.Metadata)
}
