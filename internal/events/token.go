package events

import (
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"

	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	"github.com/windlass-dev/windlass/internal/rules/names"
)

const (
	maxTokenBytes = 16 << 10
	// maxRemembered bounds the verified tokens that are kept.
	maxRemembered = 16384
)

// caller is what a verified token says.
type caller struct {
	application
	issued, expires time.Time
}

type claims struct {
	jwt.RegisteredClaims
	// Consumer is <environment>:<zone>:<client id>, and then suffixes for Kong that begin with #.
	Consumer string `json:"windlass_consumer"`
}

// authenticate trusts nothing but the token, so that it makes no difference whether a call came through Kong.
func (now *state) authenticate(authorization string) (caller, error) {
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") || len(token) > maxTokenBytes {
		return caller{}, refuse(http.StatusUnauthorized, "send the application's access token as: Authorization: Bearer <token>")
	}
	from, err := now.verify(token)
	switch {
	case err != nil:
		return caller{}, refuse(http.StatusUnauthorized, "the token is not accepted: %v", err)
	case !time.Now().Before(from.expires):
		return caller{}, refuse(http.StatusUnauthorized, "the token has expired; get a new one")
	case now.revocations[from.application].Voids(from.issued):
		return caller{}, refuse(http.StatusUnauthorized, "the tokens of %s have been revoked", from.clientID)
	}
	return from, nil
}

// verified remembers tokens, since checking a signature costs more than all the rest of a request.
type verified struct {
	sync.RWMutex
	callers map[string]caller
}

func (now *state) verify(token string) (caller, error) {
	now.tokens.RLock()
	from, known := now.tokens.callers[token]
	now.tokens.RUnlock()
	if known {
		return from, nil
	}
	var said claims
	_, err := jwt.ParseWithClaims(token, &said, func(parsed *jwt.Token) (any, error) {
		name, _, _ := strings.Cut(said.Consumer, "#")
		environment, rest, _ := strings.Cut(name, ":")
		zoneName, clientID, _ := strings.Cut(rest, ":")
		z := now.zones[names.Join(environment, zoneName)]
		if z == nil || clientID == "" || said.Issuer != z.spec.IssuerURL {
			return nil, errors.New("it is not that of an application in a zone with events")
		}
		from.application = application{z.spec.Environment, clientID}
		return z.keys[parsed.Method.Alg()], nil
	}, jwt.WithExpirationRequired(), jwt.WithLeeway(time.Minute))
	if err != nil {
		return caller{}, err
	}
	if from.expires = said.ExpiresAt.Time; said.IssuedAt != nil {
		from.issued = said.IssuedAt.Time
	}
	now.tokens.Lock()
	defer now.tokens.Unlock()
	if len(now.tokens.callers) >= maxRemembered {
		clear(now.tokens.callers)
	}
	now.tokens.callers[token] = from
	return from, nil
}

// keysOf returns a zone's public keys by their algorithm.
func keysOf(store pubsubv1.EventStoreSpec) map[string]jwt.VerificationKeySet {
	sets := map[string]jwt.VerificationKeySet{}
	for _, key := range store.Keys {
		if public, err := jwt.ParseRSAPublicKeyFromPEM([]byte(key.PublicKey)); err == nil {
			sets[key.Algorithm] = jwt.VerificationKeySet{Keys: append(sets[key.Algorithm].Keys, public)}
		}
	}
	return sets
}
