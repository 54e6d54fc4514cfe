package api

import (
	"slices"

	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

// NameKeys gives each of a realm's keys its suffix, and drops repeated ones. recorded is nil for a new realm.
//
// Kong holds one public key for each value of the CallerClaim. So that tokens under an old and a new key work
// side by side, each key has a value of its own: the caller's name and that suffix. The first key has none.
func NameKeys(keys []identityv1.SigningKey, recorded *identityv1.Realm) []identityv1.SigningKey {
	known := keys[:1]
	if recorded != nil && len(recorded.Spec.Keys) > 0 {
		known = recorded.Spec.Keys
	}
	var named []identityv1.SigningKey
	for _, key := range keys {
		same := func(other identityv1.SigningKey) bool {
			return other.Algorithm == key.Algorithm && other.PublicKey == key.PublicKey
		}
		key.Suffix = "#" + names.Digest(key.Algorithm, key.PublicKey)[:8]
		if i := slices.IndexFunc(known, same); i >= 0 {
			key.Suffix = known[i].Suffix
		}
		if !slices.ContainsFunc(named, same) {
			named = append(named, key)
		}
	}
	return named
}
