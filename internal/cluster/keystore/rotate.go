package keystore

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"filippo.io/age"

	"github.com/windlass-dev/windlass/internal/cluster/repository"
	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
)

// Rekeyer changes who can decrypt a cluster's files. Each step is one atomic write, and a key is stored and given to
// Flux before any file depends on it. So a change can be killed at any point, and running it again finishes it.
type Rekeyer struct {
	Store
	// GiveFlux puts the identities into the cluster.
	GiveFlux func(sopsfile.Keys) error
	// Done is told of each step.
	Done func(step string)
}

// ErrInProgress refuses a second rotation before the first is complete.
var ErrInProgress = errors.New("a rotation is in progress; commit and push, then finish it with --complete")

// Start begins a rotation: there is a new key, and files are encrypted for both.
func (r Rekeyer) Start() error {
	state, err := r.load()
	if err != nil {
		return err
	}
	own := state.own()
	if rotating(own) {
		pending, err := r.prepare(state.keys())
		if err == nil {
			err = r.finish(state)
		}
		// With files left to do, this was no second start but the rest of the first.
		if err == nil && pending.Files() == 0 {
			return ErrInProgress
		}
		return err
	}
	// Any further recipient shows whether each file can take one.
	trial, err := age.GenerateX25519Identity()
	if err != nil {
		return err
	}
	keys := state.keys()
	keys.Recipients = append(keys.Recipients, trial.Recipient().String())
	if _, err := r.prepare(keys); err != nil {
		return err
	}
	if err := r.replace(&state, own[len(own)-1].PublicKey); err != nil {
		return err
	}
	return r.finish(state)
}

func rotating(own []*Entry) bool { return len(own) > 1 && own[len(own)-1].RotatedFrom != "" }

// Complete ends a rotation: files are encrypted for the new key alone.
func (r Rekeyer) Complete() error {
	state, err := r.load()
	if err != nil {
		return err
	}
	own := state.own()
	if !rotating(own) {
		return errors.New("no rotation is in progress")
	}
	for _, old := range own[:len(own)-1] {
		old.Status = Archived
	}
	if _, err := r.prepare(state.keys()); err != nil {
		return err
	}
	// The registry comes last, so that the rotation counts as in progress until every file is done.
	if err := r.finish(state); err != nil {
		return err
	}
	return r.register(state)
}

// Grant lets a person decrypt the cluster's files with a key of their own.
func (r Rekeyer) Grant(user, public string) error {
	if err := sopsfile.CheckRecipient(public); err != nil {
		return err
	}
	state, err := r.load()
	if err != nil {
		return err
	}
	if index := slices.IndexFunc(state.entries, func(e Entry) bool { return e.PublicKey == public }); index < 0 {
		entry := newEntry(Age, public, time.Now())
		entry.User = user
		state.entries = append(state.entries, entry)
	} else if known := state.entries[index]; known.Status != Active || known.User != user {
		return fmt.Errorf("the registry has that key already, as %s; make a new one", strings.TrimSpace(string(known.Status)+" "+known.User))
	}
	if _, err := r.prepare(state.keys()); err != nil {
		return err
	}
	if err := r.register(state); err != nil {
		return err
	}
	return r.reencrypt(state)
}

// Revocation names a user's keys, or one key.
type Revocation struct {
	User, Key, By, Reason string
	// Emergency replaces the cluster's own key too, in one phase.
	Emergency bool
}

// Revoke takes keys off every file, and gives each file a new data key, since the holder may have kept the old one.
func (r Rekeyer) Revoke(revocation Revocation) error {
	state, err := r.load()
	if err != nil {
		return err
	}
	if err := r.enterStranger(&state, revocation.Key); err != nil {
		return err
	}
	own := state.own()
	known, changed := false, false
	for i := range state.entries {
		entry := &state.entries[i]
		if entry.Type != Age || entry.PublicKey != revocation.Key && (entry.User == "" || !strings.EqualFold(entry.User, revocation.User)) {
			continue
		}
		if slices.Contains(own, entry) && !revocation.Emergency {
			return errors.New("that is the cluster's own key; rotate it, or replace it at once with --emergency")
		}
		if known = true; entry.Status != Revoked {
			entry.Status, changed = Revoked, true
			entry.RevokedAt, entry.RevokedBy, entry.RevokedReason = time.Now().UTC().Truncate(time.Second), revocation.By, revocation.Reason
		}
	}
	if !known {
		return fmt.Errorf(`%s has no such key; "windlass secrets keys check" lists them`, r.cluster)
	}
	if !revocation.Emergency {
		if err := r.register(state); err != nil {
			return err
		}
		return r.reencrypt(state)
	}
	if interrupted, err := r.halfReplaced(own); err != nil {
		return err
	} else if changed || !interrupted {
		for _, entry := range own {
			if entry.Status == Active {
				entry.Status = Archived
			}
		}
		if err := r.replace(&state, own[len(own)-1].PublicKey); err != nil {
			return err
		}
	}
	return r.finish(state)
}

// halfReplaced reports whether an interrupted run has replaced the cluster's key, and left files for the old one alone.
func (r Rekeyer) halfReplaced(own []*Entry) (bool, error) {
	files, err := repository.EncryptedFiles(r.cluster.Tree(r.config), r.config)
	return len(own) == 1 && slices.ContainsFunc(files, func(f repository.Encrypted) bool {
		return slices.Contains(f.Recipients(), own[0].RotatedFrom) && !slices.Contains(f.Recipients(), own[0].PublicKey)
	}), err
}

// enterStranger enters a key that files name but the registry does not, such as one that a colleague granted.
func (r Rekeyer) enterStranger(state *state, public string) error {
	if public == "" || slices.ContainsFunc(state.entries, func(e Entry) bool { return e.PublicKey == public }) {
		return nil
	}
	files, err := repository.EncryptedFiles(r.cluster.Tree(r.config), r.config)
	if slices.ContainsFunc(files, func(f repository.Encrypted) bool { return slices.Contains(f.Recipients(), public) }) {
		entry := newEntry(Age, public, time.Now())
		entry.User = "unknown"
		state.entries = append(state.entries, entry)
	}
	return err
}

// prepare finds the files that would stop a change, before anything is changed.
func (r Rekeyer) prepare(keys sopsfile.Keys) (*repository.Rekeying, error) {
	pending, err := repository.Rekey(r.cluster.Tree(r.config), r.config, keys)
	if err == nil && pending.Stuck != nil {
		err = fmt.Errorf("nothing was changed, because these files cannot be encrypted anew:\n%w", pending.Stuck)
	}
	return pending, err
}

func (r Rekeyer) replace(state *state, old string) error {
	entry, err := r.addIdentity(state, old)
	if err != nil {
		return err
	}
	r.Done("made the key " + entry.PublicKey)
	return r.register(*state)
}

func (r Rekeyer) register(state state) error {
	if err := r.saveRegistry(state); err != nil {
		return err
	}
	r.Done("updated the registry")
	return nil
}

func (r Rekeyer) finish(state state) error {
	if err := r.GiveFlux(state.fluxKeys()); err != nil {
		return fmt.Errorf("no file was changed, because Flux could not be given the new key: %w", err)
	}
	return r.reencrypt(state)
}

func (r Rekeyer) reencrypt(state state) error {
	pending, err := repository.Rekey(r.cluster.Tree(r.config), r.config, state.keys())
	if err == nil {
		err = pending.Write(func(path string) { r.Done("wrote " + path) })
	}
	if err == nil && pending.Stuck != nil {
		err = fmt.Errorf("these files still have their old keys; mend them, and run this again:\n%w", pending.Stuck)
	}
	return err
}
