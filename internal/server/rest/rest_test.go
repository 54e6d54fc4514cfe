package rest

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite docs/schemas")

func TestPublishedDocumentsAreCurrent(t *testing.T) {
	for name, document := range Published {
		path := filepath.Join("..", "..", "..", "docs", "schemas", name)
		if *update {
			require.NoError(t, os.WriteFile(path, document(), 0o644))
		}
		published, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.JSONEq(t, string(document()), string(published), "run make generate")
	}
}
