package keystore

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"filippo.io/age"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/cluster/repository"
	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// newStore returns a store with a key in a mock keyring, and three encrypted files.
func newStore(t *testing.T, keyringFailure error) Store {
	t.Setenv("WINDLASS_KEYRING", "")
	keyring.MockInitWithError(keyringFailure)
	w, err := workspace.Open(t.TempDir())
	require.NoError(t, err)
	place, err := w.At("acme", "demo")
	require.NoError(t, err)
	cfg := &cluster.Config{}
	cfg.Meta.Name, cfg.GitOps.Repository.Path = "demo", "clusters/demo"
	s := For(place, cfg)
	created, err := s.EnsureAge()
	require.NoError(t, err)
	require.True(t, created)
	keys, err := s.Keys()
	require.NoError(t, err)
	for name, content := range map[string]string{"a.yaml": "a: b", "b.json": `{"a": "b"}`, "c.bin": "\x00\xff"} {
		data, err := repository.Encrypt(place.Tree(cfg), cfg, keys, name, []byte(content))
		require.NoError(t, err)
		require.NoError(t, atomicfile.Write(filepath.Join(place.Tree(cfg), "applications/overlays/demo", name), data, 0o600))
	}
	return s
}

func (s Store) opens(t *testing.T, keys sopsfile.Keys) (opened int) {
	files, err := repository.EncryptedFiles(s.cluster.Tree(s.config), s.config)
	require.NoError(t, err)
	for _, file := range files {
		if file.Decrypt(keys) == nil {
			opened++
		}
	}
	return opened
}

func TestTheKeyGoesToTheKeyringOrElseToAFile(t *testing.T) {
	s := newStore(t, nil)
	assert.NoFileExists(t, s.cluster.AgeKey(s.config))
	stored, err := keyring.Get("windlass", "acme/demo-age-key")
	require.NoError(t, err)
	assert.Contains(t, stored, "AGE-SECRET-KEY-1")

	keyring.MockInitWithError(errors.New("locked"))
	_, err = s.EnsureAge()
	assert.ErrorContains(t, err, "unlock the keyring")

	s = newStore(t, errors.New("there is no keyring"))
	info, err := os.Stat(s.cluster.AgeKey(s.config))
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode().Perm())
}

func TestAChangeStoppedAfterAnyStepLeavesEveryFileOpenToTheStoreAndToFlux(t *testing.T) {
	start, complete := func(r Rekeyer, _ string) error { return r.Start() }, func(r Rekeyer, _ string) error { return r.Complete() }
	emergency := func(r Rekeyer, old string) error { return r.Revoke(Revocation{Key: old, Emergency: true}) }
	for name, changes := range map[string][]func(Rekeyer, string) error{"rotation": {start, complete}, "emergency": {emergency}} {
		for stopAt, stopped := 1, true; stopped; stopAt++ {
			s := newStore(t, nil)
			old, err := s.Keys()
			require.NoError(t, err)
			flux, steps := old, 0
			step := func(string) {
				if steps++; steps == stopAt {
					panic("killed")
				}
			}
			r := Rekeyer{s, func(keys sopsfile.Keys) error { flux = keys; step(""); return nil }, step}
			for _, change := range changes {
				if didPanic(func() { require.NoError(t, change(r, old.Recipients[0])) }) {
					held, err := s.AllKeys()
					require.NoError(t, err)
					require.Equal(t, 3, s.opens(t, held), "%s, step %d", name, stopAt)
					require.Equal(t, 3, s.opens(t, flux), "%s, step %d", name, stopAt)
					// It refuses only if nothing was left to do.
					_ = change(r, old.Recipients[0])
				}
			}
			now, err := s.Keys()
			require.NoError(t, err)
			require.Len(t, now.Recipients, 1, "%s, step %d", name, stopAt)
			now.Identities = slices.Clone(now.Identities[len(now.Identities)-1:])
			assert.Equal(t, []int{0, 3, 3}, []int{s.opens(t, old), s.opens(t, now), s.opens(t, flux)}, "%s, step %d", name, stopAt)
			if stopped = steps >= stopAt; !stopped {
				assert.GreaterOrEqual(t, steps, 7, "the key, the registry, Flux, three files and .sops.yaml")
			}
		}
	}
}

func didPanic(f func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	f()
	return false
}

func TestNoFileChangesIfOneIsDamagedOrFluxCannotBeReached(t *testing.T) {
	s := newStore(t, nil)
	file := filepath.Join(s.cluster.Tree(s.config), "applications/overlays/demo/a.yaml")
	before, err := os.ReadFile(file)
	require.NoError(t, err)
	r := Rekeyer{s, func(sopsfile.Keys) error { return errors.New("unreachable") }, func(string) {}}

	require.NoError(t, os.WriteFile(file, append([]byte("added: by hand\n"), before...), 0o600))
	assert.ErrorContains(t, r.Start(), "a.yaml: the file was changed after it was encrypted")
	entries, err := s.Entries()
	require.NoError(t, err)
	assert.Len(t, entries, 1)

	require.NoError(t, os.WriteFile(file, before, 0o600))
	assert.ErrorContains(t, r.Start(), "unreachable")
	after, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, before, after)
}

func TestExpiry(t *testing.T) {
	created := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for days, want := range map[int][2]string{75: {Valid, Valid}, 76: {Expiring, Valid}, 90: {Expired, Valid}, 166: {Expired, Expiring}, 180: {Expired, Expired}} {
		now := created.AddDate(0, 0, days)
		assert.Equal(t, want, [2]string{newEntry(Age, "", created).Condition(now, 14), newEntry(SSH, "", created).Condition(now, 14)}, "day %d", days)
	}
}

func TestAnEmergencyReplacesTheKeyAfterAnOrdinaryRevocationWasStopped(t *testing.T) {
	s := newStore(t, nil)
	old, err := s.Keys()
	require.NoError(t, err)
	ann, err := age.GenerateX25519Identity()
	require.NoError(t, err)
	r := Rekeyer{s, func(sopsfile.Keys) error { return nil }, func(string) {}}
	require.NoError(t, r.Grant("ann", ann.Recipient().String()))
	killed := Rekeyer{s, r.GiveFlux, func(string) { panic("killed") }}
	require.Panics(t, func() { _ = killed.Revoke(Revocation{User: "ann"}) })

	require.NoError(t, r.Revoke(Revocation{User: "ann", Emergency: true}))
	assert.Zero(t, s.opens(t, old))
}
