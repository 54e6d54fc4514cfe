// Package stores holds the activity that checks a CodeInstance's PostgreSQL, Redis and S3.
// It sends no credentials, and repeats nothing that a server says.
package stores

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/windlass-dev/windlass/activities/internal/records"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/internal/rules/code"
	"github.com/windlass-dev/windlass/internal/store"
)

const (
	answerTimeout = 5 * time.Second
	// sslRequest is the message that a PostgreSQL client may open with. The server answers S or N.
	sslRequest = "\x00\x00\x00\x08\x04\xd2\x16\x2f"
)

// Activities dial the addresses that tenants give.
type Activities struct {
	Store *store.Store
	// Transport refuses addresses that tenants may not make Windlass dial.
	Transport *http.Transport
}

// CheckStores returns an error that names each store that does not answer in its protocol.
func (a *Activities) CheckStores(ctx context.Context, task code.Task) error {
	return records.WithInstance(ctx, a.Store, task, func(_ *store.View, instance *codev1.CodeInstance) error {
		return a.check(ctx, code.StoresOf(instance))
	})
}

func (a *Activities) check(ctx context.Context, stores code.Stores) error {
	failures := []error{a.postgres(ctx, stores), a.redis(ctx, stores.Redis)}
	for _, endpoint := range stores.S3 {
		failures = append(failures, a.s3(ctx, endpoint))
	}
	return errors.Join(failures...)
}

func (a *Activities) postgres(ctx context.Context, stores code.Stores) error {
	switch answer, err := a.greet(ctx, stores.Postgres, sslRequest); {
	case err != nil:
		return fmt.Errorf("no answer from PostgreSQL: %w", err)
	case answer != 'S' && answer != 'N':
		return fmt.Errorf("%s does not answer as PostgreSQL", stores.Postgres)
	case answer == 'N' && stores.PostgresTLS:
		return fmt.Errorf("PostgreSQL at %s has no TLS, which the spec requires", stores.Postgres)
	}
	return nil
}

func (a *Activities) redis(ctx context.Context, addresses []string) (failure error) {
	for _, address := range addresses {
		// A server that wants a password says so in an error reply.
		switch answer, err := a.greet(ctx, address, "PING\r\n"); {
		case err != nil:
			failure = fmt.Errorf("no answer from Redis: %w", err)
		case answer != '+' && answer != '-':
			failure = fmt.Errorf("%s does not answer as Redis", address)
		default:
			return nil
		}
	}
	return failure
}

// greet sends a greeting, and returns the first byte of the answer.
func (a *Activities) greet(ctx context.Context, address, greeting string) (byte, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	connection, err := a.Transport.DialContext(ctx, "tcp", address)
	if err != nil {
		return 0, err
	}
	context.AfterFunc(ctx, func() { _ = connection.Close() })
	var answer [1]byte
	if _, err = io.WriteString(connection, greeting); err == nil {
		_, err = io.ReadFull(connection, answer[:])
	}
	if err != nil {
		// The error would name the local port, and so change the status at every attempt.
		return 0, fmt.Errorf("%s takes the connection, but stays silent", address)
	}
	return answer[0], nil
}

func (a *Activities) s3(ctx context.Context, endpoint *url.URL) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, endpoint.String(), nil)
	if err != nil {
		return err
	}
	response, err := a.Transport.RoundTrip(request)
	if err == nil {
		return response.Body.Close()
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		// GitLab has the spec's own authorities, which the worker has not.
		return nil
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return fmt.Errorf("no answer from S3: %w", err)
	}
	return fmt.Errorf("%s does not answer as S3", endpoint)
}
