package gitlabkeys

import (
	"crypto/tls"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
)

func TestKeysMatchTheirPublicHalves(t *testing.T) {
	registry, err := registryCertificate()
	require.NoError(t, err)
	_, err = tls.X509KeyPair(registry["registry-auth.crt"], registry["registry-auth.key"])
	assert.NoError(t, err)

	hosts, err := hostKeys()
	require.NoError(t, err)
	for _, name := range []string{"ssh_host_rsa_key", "ssh_host_ecdsa_key", "ssh_host_ed25519_key"} {
		key, err := ssh.ParsePrivateKey(hosts[name])
		require.NoError(t, err)
		assert.Equal(t, hosts[name+".pub"], ssh.MarshalAuthorizedKey(key.PublicKey()))
	}
}
