package portal

import (
	"bytes"
	"compress/flate"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"time"
)

// maxCookieBytes is what every browser keeps, less room for the name.
const maxCookieBytes = 4000

var errCookieTooLarge = errors.New("the cookie would be too large")

// jar keeps values in the browser, where they can be neither read nor changed. Replicas with one key share them.
type jar struct {
	seal   cipher.AEAD
	secure bool
	now    func() time.Time
}

// newJar ties the key to a purpose, so that a cookie means nothing to a portal with other settings.
func newJar(secret, purpose string, secure bool) (jar, error) {
	key, err := hkdf.Key(sha256.New, []byte(secret), nil, purpose, 32)
	if err != nil {
		return jar{}, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return jar{}, err
	}
	seal, err := cipher.NewGCMWithRandomNonce(block)
	return jar{seal: seal, secure: secure, now: time.Now}, err
}

type sealed[T any] struct {
	Value   T
	Expires time.Time
}

func (j jar) cookie(name, value string, maxAge int) *http.Cookie {
	name = "windlass-" + name
	if j.secure {
		// Browsers let no neighbouring host set a cookie of such a name.
		name = "__Host-" + name
	}
	//nolint:gosec // It is Secure wherever the portal is served over TLS.
	return &http.Cookie{Name: name, Value: value, Path: "/", MaxAge: maxAge, HttpOnly: true, Secure: j.secure, SameSite: http.SameSiteLaxMode}
}

func (j jar) drop(w http.ResponseWriter, name string) { http.SetCookie(w, j.cookie(name, "", -1)) }

func keep[T any](j jar, w http.ResponseWriter, name string, value T, lifetime time.Duration) error {
	var packed bytes.Buffer
	packer, _ := flate.NewWriter(&packed, flate.BestCompression) // Only a wrong level is an error.
	if err := errors.Join(json.NewEncoder(packer).Encode(sealed[T]{value, j.now().Add(lifetime)}), packer.Close()); err != nil {
		return err
	}
	text := base64.RawURLEncoding.EncodeToString(j.seal.Seal(nil, nil, packed.Bytes(), []byte(name)))
	if len(text) > maxCookieBytes {
		return errCookieTooLarge
	}
	http.SetCookie(w, j.cookie(name, text, int(lifetime.Seconds())))
	return nil
}

// recall returns what was kept under a name, unless it has expired or been changed.
func recall[T any](j jar, r *http.Request, name string) (value T, found bool) {
	cookie, err := r.Cookie(j.cookie(name, "", 0).Name)
	if err != nil {
		return value, false
	}
	data, err := base64.RawURLEncoding.DecodeString(cookie.Value)
	if err == nil {
		data, err = j.seal.Open(nil, nil, data, []byte(name))
	}
	var kept sealed[T]
	if err != nil || json.NewDecoder(flate.NewReader(bytes.NewReader(data))).Decode(&kept) != nil || !j.now().Before(kept.Expires) {
		return value, false
	}
	return kept.Value, true
}
