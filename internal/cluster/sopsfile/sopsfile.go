// Package sopsfile encrypts and decrypts SOPS files with age. It uses only the keys that it is given: unlike the sops
// program it looks in no variable or home folder, runs no plugin, and calls no key service that a file names.
package sopsfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"time"

	"github.com/getsops/sops/v3"
	"github.com/getsops/sops/v3/aes"
	sopsage "github.com/getsops/sops/v3/age"
	"github.com/getsops/sops/v3/config"
	"github.com/getsops/sops/v3/stores/dotenv"
	"github.com/getsops/sops/v3/stores/ini"
	"github.com/getsops/sops/v3/stores/json"
	"github.com/getsops/sops/v3/stores/yaml"
)

// SecretFields matches the fields that are encrypted in a Kubernetes object. The rest must stay readable for Kustomize.
const SecretFields = "^(data|stringData)$" //nolint:gosec // It is a pattern.

const sopsVersion = "3.13.3"

var lineNumber = regexp.MustCompile(`line \d+: `)

// The reasons why a file cannot be decrypted.
var (
	ErrNotEncrypted = errors.New("the file is not encrypted")
	ErrNoKey        = errors.New("none of its keys is at hand")
	ErrChanged      = errors.New("the file was changed after it was encrypted")
)

// File is a SOPS file. Its format follows from its name, as with the sops program.
type File struct {
	store sops.Store
	tree  sops.Tree
}

func storeFor(name string) sops.Store {
	switch path.Ext(name) {
	case ".yaml", ".yml":
		return yaml.NewStore(&config.YAMLStoreConfig{Indent: 2})
	case ".json":
		return json.NewStore(&config.JSONStoreConfig{Indent: 2})
	case ".env":
		return dotenv.NewStore(&config.DotenvStoreConfig{})
	case ".ini":
		return ini.NewStore(&config.INIStoreConfig{})
	}
	return json.NewBinaryStore(&config.JSONBinaryStoreConfig{Indent: 2})
}

// IsBinary reports whether a file of this name is encrypted as a whole, rather than value by value.
func IsBinary(name string) bool {
	_, binary := storeFor(name).(*json.BinaryStore)
	return binary
}

// Plain reads a file that is in clear. Encrypt will hide the fields that match a pattern, or all if that is empty.
func Plain(name string, data []byte, fields string) (*File, error) {
	f := &File{store: storeFor(name), tree: sops.Tree{Metadata: sops.Metadata{EncryptedRegex: fields, Version: sopsVersion}}}
	if fields == "" {
		// Without a pattern, SOPS would leave the fields whose names end in _unencrypted.
		f.tree.Metadata.EncryptedRegex = ".*"
	}
	var err error
	if f.tree.Branches, err = f.store.LoadPlainFile(data); err != nil {
		// The library's error may quote a line.
		return nil, fmt.Errorf("%sit is not a valid %s file of keys and values", lineNumber.FindString(err.Error()), path.Ext(name))
	}
	if len(f.tree.Branches) == 0 {
		return nil, errors.New("the file is empty")
	}
	for _, branch := range f.tree.Branches {
		if slices.ContainsFunc(branch, func(item sops.TreeItem) bool { return item.Key == "sops" }) {
			return nil, errors.New(`the file is encrypted already, or has a top-level field "sops", which SOPS reserves`)
		}
	}
	return f, nil
}

// Parse reads an encrypted file without decrypting it.
func Parse(name string, data []byte) (*File, error) {
	f := &File{store: storeFor(name)}
	var err error
	if f.tree, err = f.store.LoadEncryptedFile(data); err != nil || f.tree.Metadata.MessageAuthenticationCode == "" {
		return nil, ErrNotEncrypted
	}
	return f, nil
}

// Open reads and decrypts a file.
func Open(name string, data []byte, keys Keys) (*File, error) {
	f, err := Parse(name, data)
	if err != nil {
		return nil, err
	}
	return f, f.Decrypt(keys)
}

// Recipients returns the age public keys that a file was encrypted for.
func (f *File) Recipients() (recipients []string) {
	for _, key := range f.ageKeys() {
		recipients = append(recipients, key.Recipient)
	}
	return distinct(recipients)
}

func (f *File) ageKeys() (found []*sopsage.MasterKey) {
	for _, key := range slices.Concat(f.tree.Metadata.KeyGroups...) {
		if key, ok := key.(*sopsage.MasterKey); ok {
			found = append(found, key)
		}
	}
	return found
}

// Decrypt decrypts a parsed file, and checks that nothing in it was changed.
func (f *File) Decrypt(keys Keys) error {
	dataKey, err := f.dataKey(keys)
	if err != nil {
		return err
	}
	cipher, metadata := aes.NewCipher(), f.tree.Metadata
	computed, err := f.tree.Decrypt(dataKey, cipher)
	if err == nil {
		if stored, _ := cipher.Decrypt(metadata.MessageAuthenticationCode, dataKey, metadata.LastModified.Format(time.RFC3339)); stored == computed {
			return nil
		}
	}
	// The library's error may quote a value.
	return ErrChanged
}

func (f *File) dataKey(keys Keys) ([]byte, error) {
	// Given no identities, the library would search for its own.
	if identities := keys.parsed(); len(identities) > 0 {
		for _, key := range f.ageKeys() {
			identities.ApplyToMasterKey(key)
			if dataKey, err := key.Decrypt(); err == nil {
				return dataKey, nil
			}
		}
	}
	return nil, fmt.Errorf("the file is encrypted for %v, and %w", f.Recipients(), ErrNoKey)
}

// Text returns a plain or decrypted file in a standard layout, so that equal content gives equal bytes.
func (f *File) Text() ([]byte, error) { return f.store.EmitPlainFile(f.tree.Branches) }

// Encrypt encrypts a plain or decrypted file under a new data key. The File is used up.
func (f *File) Encrypt(recipients []string) ([]byte, error) {
	metadata := &f.tree.Metadata
	if len(metadata.KeyGroups) > 1 || metadata.MasterKeyCount() > len(f.ageKeys()) {
		return nil, errors.New(`the file has key groups or keys other than age's; change its keys with "sops rotate"`)
	}
	if len(recipients) == 0 {
		return nil, errors.New("nobody could decrypt the file")
	}
	dataKey := make([]byte, 32)
	_, _ = rand.Read(dataKey)
	var group sops.KeyGroup
	for _, recipient := range distinct(recipients) {
		// The library would run the plugin that any other kind of recipient names.
		if err := CheckRecipient(recipient); err != nil {
			return nil, err
		}
		key := &sopsage.MasterKey{Recipient: recipient}
		if err := key.Encrypt(dataKey); err != nil {
			return nil, err
		}
		group = append(group, key)
	}
	cipher := aes.NewCipher()
	mac, err := f.tree.Encrypt(dataKey, cipher)
	if err != nil {
		return nil, err
	}
	metadata.KeyGroups, metadata.LastModified = []sops.KeyGroup{group}, time.Now().UTC()
	if metadata.MessageAuthenticationCode, err = cipher.Encrypt(mac, dataKey, metadata.LastModified.Format(time.RFC3339)); err != nil {
		return nil, err
	}
	return f.store.EmitEncryptedFile(f.tree)
}
