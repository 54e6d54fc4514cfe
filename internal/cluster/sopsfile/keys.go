package sopsfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"filippo.io/age"
	sopsage "github.com/getsops/sops/v3/age"
)

// Keys are what files are decrypted with, and for whom they are encrypted.
type Keys struct {
	Identities []*age.X25519Identity
	// Recipients are the public keys that must be able to decrypt, and Retired those that must no longer.
	Recipients, Retired []string
}

// NewKeys reads the text of an age key file. Files are encrypted for each key in it, and for the readers.
func NewKeys(identities string, readers ...string) (Keys, error) {
	var keys Keys
	for index, line := range strings.Split(identities, "\n") {
		if line = strings.Trim(line, " \t\r\ufeff"); line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		identity, err := age.ParseX25519Identity(line)
		if err != nil {
			// The library's error may quote the key.
			return Keys{}, fmt.Errorf("line %d is not an age key (AGE-SECRET-KEY-1...)", index+1)
		}
		keys.Identities = append(keys.Identities, identity)
		keys.Recipients = append(keys.Recipients, identity.Recipient().String())
	}
	if len(keys.Identities) == 0 {
		return Keys{}, errors.New("there is no age key (AGE-SECRET-KEY-1...)")
	}
	for _, reader := range readers {
		if err := CheckRecipient(reader); err != nil {
			return Keys{}, err
		}
	}
	keys.Recipients = append(keys.Recipients, readers...)
	return keys, nil
}

// CheckRecipient refuses what is not an age public key, without repeating it: it may be the private one.
func CheckRecipient(recipient string) error {
	if _, err := age.ParseX25519Recipient(recipient); err != nil {
		return errors.New("that is not an age public key (age1...)")
	}
	return nil
}

// Text returns the identities as an age key file, which is also what Flux reads.
func (k Keys) Text() string {
	var text strings.Builder
	for _, identity := range k.Identities {
		fmt.Fprintf(&text, "# public key: %s\n%s\n", identity.Recipient(), identity)
	}
	return text.String()
}

func (k Keys) parsed() (identities sopsage.ParsedIdentities) {
	for _, identity := range k.Identities {
		identities = append(identities, identity)
	}
	return identities
}

// Beside returns the recipients of something that was encrypted for others so far. Only the retired are dropped.
func (k Keys) Beside(others []string) []string {
	return slices.DeleteFunc(distinct(slices.Concat(others, k.Recipients)), func(key string) bool { return slices.Contains(k.Retired, key) })
}

func distinct(recipients []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(recipients)))
}
