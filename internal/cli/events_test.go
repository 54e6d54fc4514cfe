package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEventsAreReadHoweverTheyWereSaved(t *testing.T) {
	read := func(text string) ([]string, error) {
		values, err := publication{file: "-"}.read(strings.NewReader(text))
		var events []string
		for _, event := range flatten(values) {
			events = append(events, string(event))
		}
		return events, err
	}
	for _, text := range []string{"{}\n{}", "\ufeff{}\r\n\r\n{}\r\n", "[{}, {}]", "\xff\xfe{\x00}\x00\r\x00\n\x00{\x00}\x00"} {
		events, err := read(text)
		require.NoError(t, err)
		assert.Equal(t, []string{"{}", "{}"}, events, "%q", text)
	}
	for text, saying := range map[string]string{" \n": "holds no JSON", "{}\n\n{\"a\":\n": "from line 3 on is not JSON", "{}\n{a: 1}": "from line 2 on"} {
		_, err := read(text)
		assert.ErrorContains(t, err, saying)
	}
}

func TestAnEventCannotSteerTheTerminal(t *testing.T) {
	assert.Equal(t, `"\u009b2J \u001b größer"`+"\n", escapeControls("\"\u009b2J \x1b größer\"\n"))
}
