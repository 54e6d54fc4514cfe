package keystore

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/windlass-dev/windlass/internal/atomicfile"
	"github.com/windlass-dev/windlass/internal/cluster/workspace"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// EnsureSSH makes the cluster's SSH key if it has none, and returns the public key. The cluster needs its age key.
func (s Store) EnsureSSH() (public string, created bool, err error) {
	state, err := s.load()
	if err != nil {
		return "", false, err
	}
	path := s.cluster.SSHKey(s.config)
	info, err := os.Stat(path)
	if created = errors.Is(err, fs.ErrNotExist); created {
		if err = s.writeSSHKey(path); err == nil {
			info, err = os.Stat(path)
		}
	}
	if err == nil {
		public, err = readPublicKey(path)
	}
	if err != nil || slices.ContainsFunc(state.entries, func(e Entry) bool { return e.PublicKey == public }) {
		return public, created, err
	}
	entry := newEntry(SSH, public, info.ModTime())
	for i, old := range state.entries {
		if old.Type == SSH && old.Status == Active {
			state.entries[i].Status, entry.RotatedFrom = Archived, old.PublicKey
		}
	}
	state.entries = append(state.entries, entry)
	return public, created, s.saveRegistry(state)
}

// RotateSSH replaces the SSH key, there and in the cluster's file. It returns where the old one is now, which the
// machines accept until they are given the new one.
func (s Store) RotateSSH(ctx context.Context) (archive string, err error) {
	if err := workspace.CheckUnlocked(s.config); err != nil {
		return "", err
	}
	if _, _, err := s.EnsureSSH(); err != nil {
		return "", err
	}
	path := s.cluster.SSHKey(s.config)
	old, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	archive = path + time.Now().UTC().Format(".20060102-150405.000")
	if err := atomicfile.Write(archive, old, 0o600); err != nil {
		return "", err
	}
	if err := s.writeSSHKey(path); err != nil {
		return "", err
	}
	public, _, err := s.EnsureSSH()
	if err != nil {
		return "", err
	}
	return archive, s.Authorize(ctx, public)
}

// Authorize puts the cluster's public key into its file, in place of its earlier ones. It edits single items, so that
// the others keep their references and comments.
func (s Store) Authorize(ctx context.Context, public string) error {
	const list = cluster.PathInfrastructure + "ssh.authorized_keys"
	entries, err := s.Entries()
	if err != nil {
		return err
	}
	return s.cluster.Edit(ctx, func(file *cluster.File) (err error) {
		config, findings := cluster.Load(file.Text, workspace.Options())
		if config == nil {
			return findings.Err()
		}
		authorized := config.Infrastructure.SSH.AuthorizedKeys
		if !slices.ContainsFunc(authorized, func(key string) bool { return strings.HasPrefix(key, public) }) {
			err = file.Set(cluster.Index(list, len(authorized)), public)
		}
		for i, key := range slices.Backward(authorized) {
			if slices.ContainsFunc(entries, func(e Entry) bool { return e.PublicKey != public && strings.HasPrefix(key, e.PublicKey) }) {
				err = errors.Join(err, file.Unset(cluster.Index(list, i)))
			}
		}
		return err
	})
}

func (s Store) writeSSHKey(path string) (err error) {
	var key crypto.Signer
	switch cypher := s.config.Secrets.SSHKey.Cypher; cypher {
	case "", "ed25519":
		_, key, err = ed25519.GenerateKey(rand.Reader)
	case "ecdsa":
		key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	case "rsa":
		key, err = rsa.GenerateKey(rand.Reader, 3072)
	default:
		err = fmt.Errorf("secrets.ssh_key.cypher must be ed25519, ecdsa or rsa, not %q", cypher)
	}
	if err != nil {
		return err
	}
	block, err := ssh.MarshalPrivateKey(key, s.cluster.String())
	if err != nil {
		return err
	}
	if err := atomicfile.Write(path, pem.EncodeToMemory(block), 0o600); err != nil {
		return err
	}
	public, err := readPublicKey(path)
	if err != nil {
		return err
	}
	return atomicfile.Write(path+".pub", []byte(public+"\n"), 0o600)
}

// readPublicKey derives the public key from the private one, which it can do without a passphrase.
func readPublicKey(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	var public ssh.PublicKey
	signer, err := ssh.ParsePrivateKey(data)
	if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok && locked.PublicKey != nil {
		public = locked.PublicKey
	} else if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	} else {
		public = signer.PublicKey()
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public))), nil
}
