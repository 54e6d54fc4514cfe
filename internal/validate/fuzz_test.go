package validate

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/windlass-dev/windlass/internal/convert"
)

func FuzzAFileGivesObjectsThatCanBeSentOrSaysWhyNot(f *testing.F) {
	for _, pattern := range []string{"../roverfile/testdata/*.yaml", "../../examples/rover-files/*.yaml", "../../examples/events/*.yaml"} {
		paths, _ := filepath.Glob(pattern)
		require.NotEmpty(f, paths, pattern)
		for _, path := range paths {
			file, err := os.ReadFile(path)
			require.NoError(f, err)
			f.Add(file)
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		variables := func(string) (string, bool) { return "https://example.com", true }
		for _, m := range (convert.Input{Paths: []string{"-"}, Stdin: bytes.NewReader(file), Variables: variables}).Read() {
			require.True(t, m.Object != nil || m.Err != nil || len(m.Notices) > 0, "%s was dropped in silence", m.Place)
			if m.Object == nil || m.Err != nil {
				continue
			}
			if problems, _ := Manifest(m); len(problems) == 0 {
				_, err := m.Object.MarshalJSON()
				require.NoError(t, err)
			}
		}
	})
}
