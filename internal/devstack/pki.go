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
	"net"
	"os"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"
)

// identities are the stack's Kubernetes users. Windlass's programs bear their service accounts' names.
var identities = map[string]pkix.Name{
	"admin":    {CommonName: "admin", Organization: []string{"system:masters"}},
	"operator": {CommonName: "system:serviceaccount:windlass-system:windlass-operator"},
	"worker":   {CommonName: "system:serviceaccount:windlass-system:windlass-worker"},
	"server":   {CommonName: "system:serviceaccount:windlass-system:windlass-server"},
}

func (s *Stack) kubeconfig(identity string) string { return s.path("pki", identity+".kubeconfig") }

// credential is a certificate with its key.
type credential struct {
	certificate     *x509.Certificate
	key             *ecdsa.PrivateKey
	certPEM, keyPEM []byte
}

func (s *Stack) hasCertificates() bool {
	for name := range identities {
		if !fileExists(s.kubeconfig(name)) {
			return false
		}
	}
	return fileExists(s.path("pki", "ca.crt"))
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
		Subject: pkix.Name{CommonName: "localhost"}, DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.ParseIP(loopback)},
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, authority)
	if err != nil {
		return err
	}
	for name, subject := range identities {
		if err := s.writeKubeconfig(name, subject, authority); err != nil {
			return err
		}
	}
	if err := errors.Join(os.WriteFile(s.path("pki", "tls.crt"), server.certPEM, 0o600), os.WriteFile(s.path("pki", "tls.key"), server.keyPEM, 0o600)); err != nil {
		return err
	}
	return os.WriteFile(s.path("pki", "ca.crt"), authority.certPEM, 0o600)
}

func (s *Stack) writeKubeconfig(name string, subject pkix.Name, authority *credential) error {
	const context = "windlass-dev"
	user, err := issue(&x509.Certificate{Subject: subject, KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}, authority)
	if err != nil {
		return err
	}
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{context: {Server: s.apiServerURL(), CertificateAuthorityData: authority.certPEM}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {ClientCertificateData: user.certPEM, ClientKeyData: user.keyPEM}},
		Contexts:       map[string]*clientcmdapi.Context{context: {Cluster: context, AuthInfo: name}},
		CurrentContext: context,
	}, s.kubeconfig(name))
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
