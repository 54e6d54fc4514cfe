// Package keystore keeps a cluster's age and SSH keys on this machine, and replaces them.
package keystore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"filippo.io/age"
	"github.com/zalando/go-keyring"

	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/cluster/repository"
	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

const keyringService = "windlass"

// ErrNoKey says that a cluster has never had an age key on this machine.
var ErrNoKey = errors.New("has no age key")

// Store is one cluster's keys. Whoever changes them holds the cluster's lock.
type Store struct {
	cluster workspace.Cluster
	config  *cluster.Config
}

// For returns a cluster's store.
func For(c workspace.Cluster, config *cluster.Config) Store { return Store{c, config} }

// Keys returns the keys that the cluster's files are encrypted for, and the identities that Flux needs.
func (s Store) Keys() (sopsfile.Keys, error) {
	state, err := s.load()
	return state.fluxKeys(), err
}

// AllKeys is like Keys, with every identity that the cluster has had, so that files from Git's history open too.
func (s Store) AllKeys() (sopsfile.Keys, error) {
	state, err := s.load()
	return state.keys(), err
}

// Entries returns the registry, oldest key first.
func (s Store) Entries() ([]Entry, error) {
	state, err := s.load()
	return state.entries, err
}

// EnsureAge makes the cluster's age key if it has none, and reports whether it did. A key that came from elsewhere
// is entered in the registry.
func (s Store) EnsureAge() (created bool, err error) {
	state, err := s.load()
	if created = errors.Is(err, ErrNoKey); created {
		files, err := repository.EncryptedFiles(s.cluster.Tree(s.config), s.config)
		if err != nil {
			return false, err
		}
		if len(files) > 0 {
			return false, fmt.Errorf("%s is encrypted, and a new key would not open it; put the cluster's key at %s, or restore a backup",
				files[0].Path, s.cluster.AgeKey(s.config))
		}
		if _, err := s.addIdentity(&state, ""); err != nil {
			return false, err
		}
	} else if err != nil || state.registered {
		return false, err
	}
	return created, s.saveRegistry(state)
}

// addIdentity stores a new identity, and adds its entry to state. Identities are never removed, so no order of
// later steps can lose one.
func (s Store) addIdentity(state *state, replaces string) (Entry, error) {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return Entry{}, err
	}
	entry := newEntry(Age, identity.Recipient().String(), time.Now())
	entry.RotatedFrom = replaces
	state.identities, state.entries = append(state.identities, identity), append(state.entries, entry)
	return entry, s.saveIdentities(*state)
}

// saveIdentities moves no key from a file into the keyring, where its owner would not look for it.
func (s Store) saveIdentities(state state) error {
	text := sopsfile.Keys{Identities: state.identities}.Text()
	if _, err := os.Stat(s.cluster.AgeKey(s.config)); errors.Is(err, fs.ErrNotExist) && s.mayUseKeyring() {
		// A keyring that would not be read may hold keys that state lacks.
		_, err := keyring.Get(keyringService, s.account())
		if (state.inKeyring || errors.Is(err, keyring.ErrNotFound)) && keyring.Set(keyringService, s.account(), text) == nil {
			return nil
		}
	}
	return atomicfile.Write(s.cluster.AgeKey(s.config), []byte(text), 0o600)
}

// Import adds the identities of an age key file to those at hand.
func (s Store) Import(text string) error {
	imported, err := sopsfile.NewKeys(text)
	if err != nil {
		return err
	}
	held, err := s.loadIdentities()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, identity := range imported.Identities {
		if !slices.ContainsFunc(held.identities, func(other *age.X25519Identity) bool { return other.String() == identity.String() }) {
			held.identities = append(held.identities, identity)
		}
	}
	return s.saveIdentities(held)
}

func (s Store) account() string { return s.cluster.String() + "-age-key" }

// mayUseKeyring is false for a cluster whose file says where its key is.
func (s Store) mayUseKeyring() bool {
	return os.Getenv("WINDLASS_KEYRING") != "off" && s.config.Secrets.SOPS.AgeKeyFile == ""
}

// Place says where the identities are.
func (s Store) Place() string {
	if state, _ := s.loadIdentities(); state.inKeyring {
		return fmt.Sprintf("the keyring (service %s, account %s)", keyringService, s.account())
	}
	return s.cluster.AgeKey(s.config)
}

// state is the identities and the registry.
type state struct {
	identities []*age.X25519Identity
	entries    []Entry
	// registered is false if the entries were made up for keys that have no registry.
	inKeyring, registered bool
}

// loadIdentities prefers the file, which is where they go when the keyring refuses them.
func (s Store) loadIdentities() (loaded state, err error) {
	place := s.cluster.AgeKey(s.config)
	text, err := workspace.ReadText(place)
	if errors.Is(err, fs.ErrNotExist) && s.mayUseKeyring() {
		if stored, keyringErr := keyring.Get(keyringService, s.account()); keyringErr == nil {
			place, text, err, loaded.inKeyring = "the keyring", []byte(stored), nil, true
		}
	}
	if err != nil {
		return loaded, err
	}
	keys, err := sopsfile.NewKeys(string(text))
	if loaded.identities = keys.Identities; err != nil {
		return loaded, fmt.Errorf("%s: %w", place, err)
	}
	return loaded, nil
}

func (s Store) load() (state, error) {
	loaded, err := s.loadIdentities()
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(s.registryFile()); err == nil {
			return loaded, fmt.Errorf("the age key of %s is neither at %s nor in the keyring; unlock the keyring, or restore a backup", s.cluster, s.cluster.AgeKey(s.config))
		}
		return loaded, fmt.Errorf(`%s %w; "windlass secrets keys generate" makes one`, s.cluster, ErrNoKey)
	} else if err != nil {
		return loaded, err
	}
	loaded.entries, err = s.readRegistry(loaded.keys())
	if loaded.registered = err == nil; !errors.Is(err, fs.ErrNotExist) {
		return loaded, err
	}
	since := time.Now()
	if info, err := os.Stat(s.cluster.AgeKey(s.config)); err == nil {
		since = info.ModTime()
	}
	for _, identity := range loaded.identities {
		loaded.entries = append(loaded.entries, newEntry(Age, identity.Recipient().String(), since))
	}
	return loaded, nil
}

func (s state) keys() sopsfile.Keys {
	keys := sopsfile.Keys{Identities: s.identities}
	for _, entry := range s.entries {
		if entry.Type == Age && entry.Status == Active {
			keys.Recipients = append(keys.Recipients, entry.PublicKey)
		} else if entry.Type == Age {
			keys.Retired = append(keys.Retired, entry.PublicKey)
		}
	}
	return keys
}

// fluxKeys has the active identities and those that they replaced, since Flux reads the old files until the new
// ones are pushed.
func (s state) fluxKeys() sopsfile.Keys {
	keys := s.keys()
	keys.Identities = slices.DeleteFunc(slices.Clone(s.identities), func(identity *age.X25519Identity) bool {
		public := identity.Recipient().String()
		return !slices.ContainsFunc(s.entries, func(e Entry) bool { return e.Status == Active && (e.PublicKey == public || e.RotatedFrom == public) })
	})
	return keys
}

// own returns the cluster's active age keys, as opposed to people's, oldest first.
func (s state) own() (own []*Entry) {
	for i, entry := range s.entries {
		if entry.Type == Age && entry.Status == Active && entry.User == "" {
			own = append(own, &s.entries[i])
		}
	}
	return own
}
