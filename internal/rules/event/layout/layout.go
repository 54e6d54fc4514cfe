// Package layout names what events leave in a broker and where they are served. The worker that
// provisions and the program that delivers both go by it.
//
//	publishers ──▶ stream ──▶ one consumer for each subscription
//	                 │  └───  ledger: dead letters, replays and stream positions, all as pointers into the stream
//	                 ▼
//	               the stream of another zone, with consumers and a ledger of its own
//
// An event is stored once in a zone, as it was published. Filters run whenever it is read, so no
// stored copy can outlast a change of scope.
package layout

import (
	"crypto/sha1" //nolint:gosec // The id is a name, and clients already know it in this form.
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/windlass-dev/windlass/internal/rules/names"
)

// The paths at a gateway, which are also those of the events program.
const (
	// PublishPath and PublishAlias take events.
	PublishPath  = "/horizon/events/v1"
	PublishAlias = "/horizon/publish/v1"
	// StreamPath, with /<type>/<subscription id>, gives server-sent events.
	StreamPath = "/horizon/sse/v1"
	// SubscriptionsPath, with /<type>, leads to the caller's dead letters, referenced data and signing secret.
	SubscriptionsPath = "/horizon/subscriptions/v1"
)

// StoreSecret is the Secret beside each EventStore, and the only name that the events program may read.
const StoreSecret = "windlass-event-store" //nolint:gosec // It is a name.

// The keys of StoreSecret. Only the first is required.
const (
	// SigningKey holds random bytes, from which each subscription's secret for callbacks derives.
	SigningKey = "signing-key"
	// CredentialsKey holds a NATS credentials file, with a user's JWT and seed.
	CredentialsKey = "creds"
	UserKey        = "username"
	PasswordKey    = "password"
	TokenKey       = "token"
	// AuthorityKey holds the certificates that the broker's is checked against.
	AuthorityKey = "ca.crt"
)

// MaxRetention is how long a stream keeps an event.
const MaxRetention = 7 * 24 * time.Hour

// Retention reads a subscription's eventRetentionTime.
func Retention(text string) (time.Duration, error) {
	if text == "" {
		return MaxRetention, nil
	}
	retention, err := time.ParseDuration(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 8)
		retention = time.Duration(uint8(days)) * 24 * time.Hour
	}
	if err != nil || retention < time.Second || retention > MaxRetention {
		return 0, fmt.Errorf("%q must be a time between 1s and 7d, such as 90m, 12h or 3d", text)
	}
	return retention, nil
}

// SubscriptionID identifies an application's subscription to a type. It also names the subscription's consumers.
func SubscriptionID(environment, eventType, clientID string) string {
	sum := sha1.Sum([]byte(names.Join(environment, eventType, clientID))) //nolint:gosec // See the import.
	return hex.EncodeToString(sum[:])
}

// Stream is the name of the stream that holds one type's events in one zone.
type Stream string

// StreamOf names a stream. zone is that of its EventStore. owner is the exposing application's client id,
// so that whoever exposes a type next inherits no events.
func StreamOf(installation, environment, zone, eventType, owner string) Stream {
	const maxReadable = 100
	readable := strings.ReplaceAll(environment+"_"+zone+"_"+eventType, ".", "-")
	digest := names.Digest(installation, environment, zone, eventType, owner)
	return Stream("windlass_" + readable[:min(len(readable), maxReadable)] + "_" + digest[:16])
}

// Subject is where the stream's events are published.
func (s Stream) Subject() string { return "windlass.events." + string(s) }

// Ledger is the name of the stream beside s. It keeps the last message of each subject.
func (s Stream) Ledger() string { return string(s) + "_ledger" }

// LedgerSubjects matches everything in the ledger.
func (s Stream) LedgerSubjects() string { return s.ledgerPrefix() + ">" }

// Entries matches all that the ledger holds for a subscription, which is purged when that ends.
func (s Stream) Entries(subscription string) string { return s.ledgerPrefix() + subscription + ".>" }

// DeadLetter is the subject that says that an event was given up. event is its sequence number, or * for all.
func (s Stream) DeadLetter(subscription, event string) string {
	return s.ledgerPrefix() + subscription + ".dead." + event
}

// Replay is the subject that asks for an event to be delivered again. event is its sequence number, or * for all.
func (s Stream) Replay(subscription, event string) string {
	return s.ledgerPrefix() + subscription + ".replay." + event
}

// Position is the subject that says how far a subscription's server-sent events have come.
func (s Stream) Position(subscription string) string {
	return s.ledgerPrefix() + subscription + ".position"
}

func (s Stream) ledgerPrefix() string { return "windlass.ledger." + string(s) + "." }
