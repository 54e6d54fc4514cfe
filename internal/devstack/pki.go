package devstack

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"

	"github.com/windlass-dev/windlass/internal/chart"
)

type user struct{ name, group string }

// identities are the stack's Kubernetes users. Windlass's programs bear their service accounts' names.
func identities() map[string]user {
	all := map[string]user{"admin": {"admin", "system:masters"}}
	for _, name := range slices.AppendSeq([]string{"operator", "server", "events", isolatedAccount}, maps.Keys(chart.Workers())) {
		all[name] = user{"system:serviceaccount:" + chart.Namespace + ":windlass-" + name, "system:serviceaccounts"}
	}
	return all
}

func (s *Stack) kubeconfig(identity string) string { return s.path("pki", identity+".kubeconfig") }

func (s *Stack) tokenFile() string { return s.path("pki", "tokens.csv") }

// credential is a certificate with its key.
type credential struct {
	certificate     *x509.Certificate
	key             *ecdsa.PrivateKey
	certPEM, keyPEM []byte
}

func (c *credential) write(stem string) error {
	return errors.Join(os.WriteFile(stem+".crt", c.certPEM, 0o600), os.WriteFile(stem+".key", c.keyPEM, 0o600))
}

func (s *Stack) hasCertificates() bool {
	for name := range identities() {
		if !fileExists(s.kubeconfig(name)) {
			return false
		}
	}
	return fileExists(s.tokenFile()) && fileExists(s.path("pki", "ca.crt"))
}

// issueCertificates makes an authority, a certificate for the API server and the webhooks, and a
// kubeconfig for each identity. The authority's key is not kept, so if one is missing all are
// made anew, and the parts that hold the old ones are stopped.
func (s *Stack) issueCertificates(ctx context.Context) error {
	if s.hasCertificates() {
		return nil
	}
	// The authority's certificate is written last, so an interrupted attempt is made again.
	if err := errors.Join(s.Down(ctx, false), os.RemoveAll(s.path("pki"))); err != nil {
		return err
	}
	authority, err := issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: "windlass-dev"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	if err != nil {
		return err
	}
	server, err := issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: "localhost"}, DNSNames: []string{"localhost", isolatedHost}, IPAddresses: []net.IP{net.ParseIP(loopback)},
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, authority)
	if err != nil {
		return err
	}
	if err := s.issueTokens(authority); err != nil {
		return err
	}
	proxy, err := issueClient(pkix.Name{CommonName: frontProxy}, authority)
	if err != nil {
		return err
	}
	// This one is for tools that must meet a certificate, as installers leave one.
	admin, err := issueClient(pkix.Name{CommonName: "admin", Organization: []string{"system:masters"}}, authority)
	if err != nil {
		return err
	}
	if err := errors.Join(server.write(s.path("pki", "tls")), proxy.write(s.path("pki", frontProxy)), admin.write(s.path("pki", "admin"))); err != nil {
		return err
	}
	return os.WriteFile(s.path("pki", "ca.crt"), authority.certPEM, 0o600)
}

// issueTokens lets each identity in by a token, as a pod is. The API server would verify a certificate anew at every request.
func (s *Stack) issueTokens(authority *credential) error {
	const context = "windlass-dev"
	var table strings.Builder
	for name, user := range identities() {
		token := rand.Text()
		fmt.Fprintf(&table, "%s,%s,%s,%s\n", token, user.name, name, user.group)
		if err := clientcmd.WriteToFile(clientcmdapi.Config{
			Clusters:       map[string]*clientcmdapi.Cluster{context: {Server: s.apiServerURL(), CertificateAuthorityData: authority.certPEM}},
			AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: token}},
			Contexts:       map[string]*clientcmdapi.Context{context: {Cluster: context, AuthInfo: name}},
			CurrentContext: context,
		}, s.kubeconfig(name)); err != nil {
			return err
		}
	}
	return os.WriteFile(s.tokenFile(), []byte(table.String()), 0o600)
}

func issueClient(subject pkix.Name, authority *credential) (*credential, error) {
	return issue(&x509.Certificate{Subject: subject, KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}, authority)
}

// issue signs template with signer, or with its own key if signer is nil.
func issue(template *x509.Certificate, signer *credential) (*credential, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(10, 0, 0)
	if signer == nil {
		signer = &credential{certificate: template, key: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, signer.certificate, &key.PublicKey, signer.key)
	if err != nil {
		return nil, err
	}
	issued := &credential{key: key, certPEM: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})}
	if issued.certificate, err = x509.ParseCertificate(der); err != nil {
		return nil, err
	}
	issued.keyPEM, err = keyutil.MarshalPrivateKeyToPEM(key)
	return issued, err
}
