// Package jet puts the layout of events into JetStream's terms, and connects to a broker.
package jet

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/windlass-dev/windlass/internal/rules/event/layout"
)

const (
	// AckWait is how long the events that a killed replica held stay out of the others' reach.
	AckWait = 10 * time.Second
	// duplicateWindow is how long a publisher may repeat an event without its being stored twice.
	duplicateWindow = 2 * time.Minute
	// maxUnsettled bounds a subscription's events that are under way or wait for another attempt.
	maxUnsettled = 4096
)

// Connect signs in to a broker with the content of layout.StoreSecret. domain is its JetStream domain, if it has one.
func Connect(url, domain string, secret map[string][]byte, options ...nats.Option) (jetstream.JetStream, error) {
	options = append(options, nats.UserInfo(string(secret[layout.UserKey]), string(secret[layout.PasswordKey])), nats.Token(string(secret[layout.TokenKey])))
	if credentials := secret[layout.CredentialsKey]; len(credentials) > 0 {
		options = append(options, nats.UserCredentialBytes(credentials))
	}
	if certificates := secret[layout.AuthorityKey]; len(certificates) > 0 {
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM(certificates) {
			return nil, errors.New(layout.AuthorityKey + " holds no certificate in PEM form")
		}
		options = append(options, nats.Secure(&tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}))
	}
	connection, err := nats.Connect(url, options...)
	if err != nil {
		return nil, err
	}
	if domain != "" {
		return jetstream.NewWithDomain(connection, domain)
	}
	return jetstream.New(connection)
}

// Stream configures the stream that publishers write to. Given a MaxBytes, it refuses new events when
// it is full, since those that it holds were acknowledged.
func Stream(stream layout.Stream) jetstream.StreamConfig {
	return jetstream.StreamConfig{
		Name: string(stream), Subjects: []string{stream.Subject()},
		Storage: jetstream.FileStorage, MaxAge: layout.MaxRetention, Discard: jetstream.DiscardNew, Duplicates: duplicateWindow,
	}
}

// Copy configures a stream that takes the events of another zone's, from the sequence number first on.
// That is the origin's next when the copy is made, and never changes. domain is the origin's JetStream
// domain if it is in another broker.
func Copy(stream, origin layout.Stream, domain string, first uint64) jetstream.StreamConfig {
	config := Stream(stream)
	config.Sources = []*jetstream.StreamSource{{Name: string(origin), OptStartSeq: first}}
	if domain != "" {
		config.Sources[0].External = &jetstream.ExternalStream{APIPrefix: "$JS." + domain + ".API"}
	}
	return config
}

// Ledger configures the stream beside each Stream and Copy.
func Ledger(stream layout.Stream) jetstream.StreamConfig {
	return jetstream.StreamConfig{
		Name: stream.Ledger(), Subjects: []string{stream.LedgerSubjects()},
		Storage: jetstream.FileStorage, MaxAge: layout.MaxRetention, MaxMsgsPerSubject: 1,
	}
}

// Consumer configures a subscription's consumer of the stream, whatever the type of delivery. first is the
// stream's next sequence number when the consumer is made, and never changes: the subscriber can read nothing before it.
func Consumer(subscription string, first uint64) jetstream.ConsumerConfig {
	config := durable(subscription)
	config.DeliverPolicy, config.OptStartSeq = jetstream.DeliverByStartSequencePolicy, first
	return config
}

// Replays configures a subscription's consumer of the ledger.
func Replays(stream layout.Stream, subscription string) jetstream.ConsumerConfig {
	config := durable(subscription)
	config.FilterSubject = stream.Replay(subscription, "*")
	return config
}

func durable(name string) jetstream.ConsumerConfig {
	return jetstream.ConsumerConfig{Durable: name, AckPolicy: jetstream.AckExplicitPolicy, AckWait: AckWait, MaxDeliver: -1, MaxAckPending: maxUnsettled}
}
