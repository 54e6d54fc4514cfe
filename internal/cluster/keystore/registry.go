package keystore

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
)

// Type is a kind of key.
type Type string

// The kinds of key.
const (
	Age Type = "age"
	SSH Type = "ssh"
)

// Status says whether a key is in use.
type Status string

// The statuses. An archived key was replaced in the ordinary way.
const (
	Active   Status = "active"
	Archived Status = "archived"
	Revoked  Status = "revoked"
)

const day = 24 * time.Hour

var lifetimes = map[Type]time.Duration{Age: 90 * day, SSH: 180 * day}

// Entry is what the registry knows of a key. It holds no private key.
type Entry struct {
	Type      Type      `json:"key_type"`
	PublicKey string    `json:"public_key"`
	Status    Status    `json:"status"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
	// User is whose key it is. The cluster's own have none.
	User string `json:"user_email,omitempty"`
	// RotatedFrom is the public key that this one replaces.
	RotatedFrom   string    `json:"rotated_from,omitempty"`
	RevokedAt     time.Time `json:"revoked_at,omitzero"`
	RevokedBy     string    `json:"revoked_by,omitempty"`
	RevokedReason string    `json:"revoked_reason,omitempty"`
}

func newEntry(kind Type, public string, created time.Time) Entry {
	created = created.UTC().Truncate(time.Second)
	return Entry{Type: kind, PublicKey: public, Status: Active, CreatedAt: created, ExpiresAt: created.Add(lifetimes[kind])}
}

// The conditions of an active key.
const (
	Valid    = "valid"
	Expiring = "expiring"
	Expired  = "expired"
)

// Condition is Valid, Expiring or Expired for an active key, and otherwise its status.
func (e Entry) Condition(now time.Time, warnDays int) string {
	switch {
	case e.Status != Active:
		return string(e.Status)
	case !now.Before(e.ExpiresAt):
		return Expired
	case !now.AddDate(0, 0, warnDays).Before(e.ExpiresAt):
		return Expiring
	}
	return Valid
}

const registryVersion = 1

type registry struct {
	Version int     `json:"version"`
	Keys    []Entry `json:"keys"`
}

// RegistryName is the registry's file in a cluster's key folder. It is encrypted for the cluster's own keys.
const RegistryName = "key-registry.yaml"

func (s Store) registryFile() string { return filepath.Join(s.cluster.KeyDir(), RegistryName) }

// ImportRegistry adds a saved registry to the one at hand, so that no age key that was retired since is used again.
// The saved identities must be imported first.
func (s Store) ImportRegistry(data []byte) error {
	state, err := s.load()
	if err != nil || !state.registered {
		// There is no registry, or none that can be read.
		return atomicfile.Write(s.registryFile(), data, 0o600)
	}
	saved, err := s.decodeRegistry(data, state.keys())
	if err != nil {
		return err
	}
	order := []Status{Active, Archived, Revoked}
	for _, held := range state.entries {
		i := slices.IndexFunc(saved, func(e Entry) bool { return e.PublicKey == held.PublicKey })
		switch {
		case held.Type != Age: // The SSH key is the saved one again.
		case i < 0:
			saved = append(saved, held)
		case slices.Index(order, held.Status) > slices.Index(order, saved[i].Status):
			saved[i] = held
		}
	}
	if state.entries = saved; len(state.own()) == 0 {
		return fmt.Errorf("%s and the saved registry have each retired the other's key; move it away to use the saved one", s.registryFile())
	}
	return s.saveRegistry(state)
}

func (s Store) readRegistry(keys sopsfile.Keys) ([]Entry, error) {
	data, err := os.ReadFile(s.registryFile())
	if err != nil {
		return nil, err
	}
	return s.decodeRegistry(data, keys)
}

func (s Store) decodeRegistry(data []byte, keys sopsfile.Keys) ([]Entry, error) {
	var stored registry
	file, err := sopsfile.Open(s.registryFile(), data, keys)
	if err == nil {
		data, err = file.Text()
	}
	if err == nil {
		err = yaml.Unmarshal(data, &stored)
	}
	if err == nil && stored.Version != registryVersion {
		err = fmt.Errorf("it has version %d, and this program reads version %d", stored.Version, registryVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.registryFile(), err)
	}
	return stored.Keys, nil
}

func (s Store) saveRegistry(state state) error {
	data, err := yaml.Marshal(registry{registryVersion, state.entries})
	if err != nil {
		return err
	}
	file, err := sopsfile.Plain(s.registryFile(), data, "")
	if err != nil {
		return err
	}
	var recipients []string
	for _, entry := range state.own() {
		recipients = append(recipients, entry.PublicKey)
	}
	if data, err = file.Encrypt(recipients); err != nil {
		return err
	}
	return atomicfile.Write(s.registryFile(), data, 0o600)
}
