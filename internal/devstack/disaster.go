package devstack

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
)

// AuditLog is the folder of the audit log.
func (s *Stack) AuditLog() string { return s.path("data", "audit") }

// AuditKeyFile holds the key that signs it.
func (s *Stack) AuditKeyFile() string { return s.path("pki", "audit.key") }

func (s *Stack) createAuditLog() error {
	if err := os.MkdirAll(s.AuditLog(), 0o700); err != nil || fileExists(s.AuditKeyFile()) {
		return err
	}
	return os.WriteFile(s.AuditKeyFile(), []byte(rand.Text()+rand.Text()), 0o600)
}

// LoseCluster replaces the API server and Temporal with empty ones, and installs Windlass anew. What is outside
// the cluster goes on: Kong, Keycloak, the broker, the registry and the audit log.
func (s *Stack) LoseCluster(ctx context.Context) error {
	if err := s.mustExist(); err != nil {
		return err
	}
	if s.Options.TemporalAddress != "" {
		return errors.New("this stack was given a Temporal, which is not its to empty")
	}
	outside := []string{"keycloak", "kong", "nats", "echo", "registry", "mailbox"}
	for _, name := range slices.Backward(s.PartNames()) {
		if slices.Contains(outside, name) {
			continue
		}
		if err := s.Stop(ctx, name, true); err != nil {
			return err
		}
		if err := os.RemoveAll(s.path("data", name)); err != nil {
			return err
		}
	}
	return s.startParts(ctx)
}
