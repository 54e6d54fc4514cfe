package repository

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
	"github.com/windlass-dev/windlass/internal/textfile"
)

// Encrypted is a SOPS file in a cluster's folders.
type Encrypted struct {
	Path string
	*sopsfile.File
}

// EncryptedFiles returns a cluster's SOPS files, generated or not, without decrypting them.
func EncryptedFiles(dir string, cfg *cluster.Config) (found []Encrypted, err error) {
	names, err := Files(checkout(dir), tree.Dirs(cfg)...)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.Size() > maxFileSize {
			continue
		}
		data, err := checkout(dir).read(name)
		if err != nil {
			return nil, err
		}
		if !ciphertext.Match(data) {
			continue
		}
		if file, err := sopsfile.Parse(name, data); err == nil {
			found = append(found, Encrypted{name, file})
		}
	}
	return found, nil
}

// Rekeying is a cluster's files, encrypted anew but not written.
type Rekeying struct {
	// Stuck names the files that need other keys but cannot be encrypted anew.
	Stuck error

	checkout checkout
	cfg      *cluster.Config
	keys     sopsfile.Keys
	changes  []Change
}

// Rekey prepares to give a new data key to each of a cluster's files that lacks a recipient or has a retired one.
// A file that is for other people alone is left as it is.
func Rekey(dir string, cfg *cluster.Config, keys sopsfile.Keys) (*Rekeying, error) {
	files, err := EncryptedFiles(dir, cfg)
	if err != nil {
		return nil, err
	}
	r := &Rekeying{checkout: checkout(dir), cfg: cfg, keys: keys}
	for _, file := range files {
		has := file.Recipients()
		wanted := keys.Beside(has)
		if slices.Equal(has, wanted) {
			continue
		}
		change := Change{Path: file.Path, Action: Update, Encrypted: true}
		err := file.Decrypt(keys)
		if err == nil {
			change.data, err = file.Encrypt(wanted)
		}
		if err == nil {
			r.changes = append(r.changes, change)
		} else if !errors.Is(err, sopsfile.ErrNoKey) || slices.ContainsFunc(has, func(key string) bool { return slices.Contains(keys.Retired, key) }) {
			r.Stuck = errors.Join(r.Stuck, fmt.Errorf("%s: %w", file.Path, err))
		}
	}
	return r, nil
}

// Files counts the files to be written.
func (r *Rekeying) Files() int { return len(r.changes) }

// Write replaces the files one by one, and then .sops.yaml. It reports each when it is on disk.
func (r *Rekeying) Write(written func(path string)) error {
	unlock, err := r.checkout.lock()
	if err != nil {
		return err
	}
	defer unlock()
	rules, err := r.checkout.sopsConfig(r.cfg, r.keys)
	if err != nil {
		return err
	}
	changes := slices.Clone(r.changes)
	if rules.change != nil {
		changes = append(changes, *rules.change)
	}
	for _, change := range changes {
		if err := r.checkout.make(change); err != nil {
			return err
		}
		written(change.Path)
	}
	return nil
}

// ReadFile reads a file to encrypt or decrypt. One whose format is text may be saved as any editor saves it.
func ReadFile(name string) ([]byte, error) {
	data, err := readStart(os.DirFS(filepath.Dir(name)), filepath.Base(name))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxFileSize:
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileSize>>20)
	case sopsfile.IsBinary(name):
		return data, nil
	}
	return textfile.Plain(data)
}

// Encrypt encrypts a file that was added by hand as .sops.yaml says: of a Kubernetes object the data, otherwise all.
func Encrypt(dir string, cfg *cluster.Config, keys sopsfile.Keys, name string, data []byte) ([]byte, error) {
	rules, err := checkout(dir).sopsConfig(cfg, keys)
	if err != nil {
		return nil, err
	}
	fields := ""
	documents, _ := parseDocuments(name, data)
	if slices.ContainsFunc(documents, isObject) && !strings.Contains(filepath.ToSlash(name), "helm-values/") {
		if fields = sopsfile.SecretFields; cfg.Secrets.SOPS.EncryptedRegex != "" {
			fields += "|" + cfg.Secrets.SOPS.EncryptedRegex
		}
	}
	file, err := sopsfile.Plain(name, data, fields)
	if err != nil {
		return nil, err
	}
	encrypted, err := file.Encrypt(rules.recipients)
	// Each document has one ciphertext that is only its MAC.
	if err == nil && fields != "" && len(ciphertext.FindAll(encrypted, -1)) <= bytes.Count(encrypted, []byte("lastmodified")) {
		return nil, errors.New("nothing would be hidden: of a Kubernetes object only data and stringData are encrypted; " +
			"move the credential into a Secret, or name its field in secrets.sops.encrypted_regex")
	}
	return encrypted, err
}

// isObject is false for what has a kind but is not for Kustomize to read, such as a kubeconfig or Helm values.
func isObject(document *yaml.Node) bool {
	return field(document, "apiVersion") != nil && field(document, "kind") != nil && (field(document, "metadata") != nil || field(document, "items") != nil)
}
