package process

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func file(t *testing.T, content string) string {
	name := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(name, []byte(content), 0o600))
	return name
}

func parsed(t *testing.T, args ...string) *Settings {
	s := NewSettings("test")
	require.NoError(t, s.Flags.Parse(args))
	return s
}

func TestUnusableCredentialsStopAProgramAtItsStart(t *testing.T) {
	text := file(t, "two words")
	for args, saying := range map[string]string{
		"--temporal-tls-cert=" + text:                                 "go together",
		"--temporal-tls-key=" + text:                                  "go together",
		"--temporal-tls-cert=" + text + " --temporal-tls-key=" + text: "failed to find any PEM data",
		"--temporal-tls-ca=" + text:                                   "--temporal-tls-ca: ",
		"--temporal-api-key-file=" + text:                             "must hold the key alone",
		"--temporal-api-key-file=" + file(t, "\n"):                    "must hold the key alone",
		"--temporal-api-key-file=" + text + ".absent":                 "no such file",
	} {
		_, err := parsed(t, strings.Fields(args)...).Temporal()
		assert.ErrorContains(t, err, saying, args)
	}
	_, err := parsed(t, "--metrics-cert-dir="+t.TempDir()).metrics()
	assert.ErrorContains(t, err, "--metrics-cert-dir: ")
}

func TestAnAPIKeyIsReadAsEditorsSaveItAndNeverSentInTheClear(t *testing.T) {
	for _, content := range []string{"key.1", "key.1\n", "\uFEFFkey.1\r\n"} {
		s := parsed(t, "--temporal-api-key-file="+file(t, content))
		key, err := s.temporal.apiKey(t.Context())
		require.NoError(t, err)
		assert.Equal(t, "key.1", key)
		options, err := s.temporal.options()
		require.NoError(t, err)
		assert.NotNil(t, options.ConnectionOptions.TLS)
	}
}

func TestDomainsAreChosenByName(t *testing.T) {
	all := map[string]int{"api": 1, "delivery": 2}
	chosen, err := choose([]string{"api"}, all)
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"api": 1}, chosen)
	_, err = choose([]string{"apis"}, all)
	assert.EqualError(t, err, `--domains: there is no domain "apis"; there are api, delivery`)
	_, err = choose(nil, all)
	assert.EqualError(t, err, "--domains names no domain")
}
