// Package gitlabkeys generates the Secrets that GitLab's chart expects, under the names that its manual uses.
// The chart could do so itself, but only in a Job that may write every Secret of the namespace.
package gitlabkeys

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"time"

	"golang.org/x/crypto/ssh"
	"sigs.k8s.io/yaml"

	"github.com/windlass-dev/windlass/internal/rules/code"
)

// Secret is one Secret, named <release>-<Suffix>.
type Secret struct {
	Suffix   string
	Generate func() (map[string][]byte, error)
	// Irreplaceable is true if data is lost with it.
	Irreplaceable bool
}

// Secrets covers every feature, so that turning one on needs no new step.
var Secrets = []Secret{
	{Suffix: code.RailsSecretSuffix, Generate: rails, Irreplaceable: true},
	{Suffix: "gitlab-shell-host-keys", Generate: hostKeys},
	{Suffix: "registry-secret", Generate: registryCertificate},
	{Suffix: "gitlab-initial-root-password", Generate: token("password", hex.EncodeToString)},
	{Suffix: "gitlab-shell-secret", Generate: token("secret", hex.EncodeToString)},
	{Suffix: "gitaly-secret", Generate: token("token", hex.EncodeToString)},
	{Suffix: "praefect-secret", Generate: token("token", hex.EncodeToString)},
	{Suffix: "registry-httpsecret", Generate: token("secret", hex.EncodeToString)},
	{Suffix: "gitlab-runner-secret", Generate: token("runner-registration-token", hex.EncodeToString)},
	{Suffix: "registry-notification", Generate: token("secret", func(secret []byte) string { return fmt.Sprintf(`["%x"]`, secret) })},
	// GitLab decodes these, and insists on 32 bytes.
	{Suffix: "gitlab-workhorse-secret", Generate: token("shared_secret", base64.StdEncoding.EncodeToString)},
	{Suffix: "gitlab-pages-secret", Generate: token("shared_secret", base64.StdEncoding.EncodeToString)},
	{Suffix: "incoming-email-auth-token", Generate: token("authToken", base64.StdEncoding.EncodeToString)},
	{Suffix: "service-desk-email-auth-token", Generate: token("authToken", base64.StdEncoding.EncodeToString)},
}

func random(length int) []byte {
	bytes := make([]byte, length)
	_, _ = rand.Read(bytes) // It never fails.
	return bytes
}

func token(key string, encode func([]byte) string) func() (map[string][]byte, error) {
	return func() (map[string][]byte, error) { return map[string][]byte{key: []byte(encode(random(32)))}, nil }
}

func encodeRSA(key *rsa.PrivateKey) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
}

func rails() (map[string][]byte, error) {
	signingKey, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	base := func() string { return hex.EncodeToString(random(64)) }
	short := func() string { return (rand.Text() + rand.Text())[:32] }
	file, err := yaml.Marshal(map[string]map[string]any{"production": {
		"secret_key_base": base(), "otp_key_base": base(), "db_key_base": base(), "encrypted_settings_key_base": base(),
		"openid_connect_signing_key":                   string(encodeRSA(signingKey)),
		"active_record_encryption_primary_key":         []string{short()},
		"active_record_encryption_deterministic_key":   []string{short()},
		"active_record_encryption_key_derivation_salt": short(),
	}})
	return map[string][]byte{"secrets.yml": file}, err
}

func hostKeys() (map[string][]byte, error) {
	rsaKey, rsaErr := rsa.GenerateKey(rand.Reader, 3072)
	ecdsaKey, ecdsaErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err := errors.Join(rsaErr, ecdsaErr); err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for algorithm, key := range map[string]crypto.Signer{"rsa": rsaKey, "ecdsa": ecdsaKey, "ed25519": ed25519.NewKeyFromSeed(random(ed25519.SeedSize))} {
		private, privateErr := ssh.MarshalPrivateKey(key, "")
		public, publicErr := ssh.NewPublicKey(key.Public())
		if err := errors.Join(privateErr, publicErr); err != nil {
			return nil, err
		}
		name := "ssh_host_" + algorithm + "_key"
		files[name], files[name+".pub"] = pem.EncodeToMemory(private), ssh.MarshalAuthorizedKey(public)
	}
	return files, nil
}

// registryCertificate is what Rails signs the registry's tokens with. The chart mounts it even without a registry.
func registryCertificate() (map[string][]byte, error) {
	key, err := rsa.GenerateKey(rand.Reader, 3072)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "gitlab-issuer"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(10, 0, 0),
		IsCA: true, BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return map[string][]byte{
		"registry-auth.key": encodeRSA(key), "registry-auth.crt": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
	}, err
}
