package api

import (
	"net"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzAnEndpointThatIsAcceptedMeansOnePlace(f *testing.F) {
	for _, seed := range []string{"https://orders.example.com/api", "http://[::ffff:127.0.0.1]:80/a%20b", "http://0x7f.1/", "HTTP://A.example.:8080", "http://a@b/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		endpoint, err := ParseEndpoint(text)
		if err != nil {
			return
		}
		require.Regexp(t, `^[a-z0-9_.:-]+$`, endpoint.Host)
		require.Regexp(t, `^(/[!-~]*)?$`, endpoint.Path)
		again, err := ParseEndpoint(endpoint.Scheme + "://" + net.JoinHostPort(endpoint.Host, strconv.Itoa(endpoint.Port)) + endpoint.Path)
		require.NoError(t, err)
		require.Equal(t, endpoint, again)
	})
}
