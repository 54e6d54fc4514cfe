package keystore

import (
	"fmt"

	"github.com/zalando/go-keyring"
)

// InKeyring reports whether the keyring holds identities of the cluster's, even if a file has taken their place.
func (s Store) InKeyring() bool {
	if !s.mayUseKeyring() {
		return false
	}
	_, err := keyring.Get(keyringService, s.account())
	return err == nil
}

// Forget removes the cluster's identities from the keyring, where a new cluster of its name would find them.
func (s Store) Forget() error {
	if err := keyring.Delete(keyringService, s.account()); err != nil {
		return fmt.Errorf("removing the account %s of the service %s from the keyring: %w", s.account(), keyringService, err)
	}
	return nil
}
