package events

import (
	"io"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGatheredWritesKeepTheirOrderAndAFailureShows(t *testing.T) {
	near, far := net.Pipe()
	connection := &gathering{Conn: near}
	parts := append(append(numbered(1000), strings.Repeat("x", maxGathered)), "last")
	go func() {
		for _, part := range parts {
			_, err := io.WriteString(connection, part)
			assert.NoError(t, err)
		}
	}()
	sent := strings.Join(parts, "")
	arrived := make([]byte, len(sent))
	_, err := io.ReadFull(far, arrived)
	require.NoError(t, err)
	assert.Equal(t, sent, string(arrived))

	require.NoError(t, far.Close())
	require.Eventually(t, func() bool {
		_, err := io.WriteString(connection, "lost")
		return err != nil
	}, patience, tick)
}
