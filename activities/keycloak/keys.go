package keycloak

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"net/http"
	"slices"

	identityv1 "github.com/windlass-dev/windlass/api/identity/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
)

// algorithmAttribute picks the algorithm of a client's access tokens, and with that the realm's key.
const algorithmAttribute = "access.token.signed.response.alg"

// algorithms are the RSA signatures that both Keycloak and Kong know.
var algorithms = []string{"RS256", "RS384", "RS512"}

type realmKey struct {
	Kid, Algorithm, Status, PublicKey string
	ProviderPriority                  int64
}

// signingKeys returns the keys whose signatures count, and first the one to sign with: the active key of the highest priority.
func signingKeys(ctx context.Context, s session, r *realm) ([]identityv1.SigningKey, error) {
	var held struct {
		// Active names the key that Keycloak signs with, for each algorithm.
		Active map[string]string
		Keys   []realmKey
	}
	if err := s.call(ctx, http.MethodGet, r.admin.url+"/admin/realms/"+r.name+"/keys", nil, &held); err != nil {
		return nil, err
	}
	usable := slices.DeleteFunc(held.Keys, func(key realmKey) bool {
		return key.Status == "DISABLED" || !slices.Contains(algorithms, key.Algorithm)
	})
	slices.SortFunc(usable, func(a, b realmKey) int {
		return cmp.Or(cmp.Compare(b.ProviderPriority, a.ProviderPriority), cmp.Compare(a.Algorithm, b.Algorithm), cmp.Compare(a.Kid, b.Kid))
	})
	signing := slices.IndexFunc(usable, func(key realmKey) bool { return held.Active[key.Algorithm] == key.Kid })
	if signing < 0 {
		return nil, errors.New("the realm in Keycloak has no active RS256, RS384 or RS512 key; add one")
	}
	var keys []identityv1.SigningKey
	for _, key := range slices.Concat(usable[signing:signing+1], usable[:signing], usable[signing+1:]) {
		der, err := base64.StdEncoding.DecodeString(key.PublicKey)
		if err != nil {
			return nil, err
		}
		keys = append(keys, identityv1.SigningKey{Algorithm: key.Algorithm, PublicKey: string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))})
	}
	return api.NameKeys(keys, r.site.Realm), nil
}
