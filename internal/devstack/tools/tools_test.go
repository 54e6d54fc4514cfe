package tools

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFindTriesPathThenTheMakersAndNamesTheRest(t *testing.T) {
	const content = "#!/bin/sh\n"
	makers := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/sums":
			fmt.Fprintf(w, "%x  program\n", sha256.Sum256([]byte(content)))
		case "/good":
			fmt.Fprint(w, content)
		default:
			fmt.Fprint(w, "damaged")
		}
	}))
	defer makers.Close()
	program := func(name string) Program {
		return Program{Name: name, condaPackage: name + "=1", download: download{url: makers.URL + "/" + name, checksums: makers.URL + "/sums"}}
	}
	path, cache := t.TempDir(), Cache{t.TempDir(), io.Discard}
	t.Setenv("PATH", path)
	require.NoError(t, os.WriteFile(filepath.Join(path, "present"), nil, 0o700))

	_, err := cache.Find(t.Context(), []Program{program("present"), program("good"), program("bad"), Java}, true)
	for _, named := range []string{"bad (conda-forge's bad=1)", "does not match its published checksum", "java (", "neither micromamba nor conda", "kc.sh ("} {
		assert.ErrorContains(t, err, named)
	}
	assert.NotContains(t, err.Error(), "good")

	makers.Close()
	found, err := cache.Find(t.Context(), []Program{program("present"), program("good")}, false)
	require.NoError(t, err, "what was downloaded once is in the cache")
	assert.Equal(t, filepath.Join(path, "present"), found["present"])
	downloaded, err := os.ReadFile(found["good"])
	require.NoError(t, err)
	assert.Equal(t, content, string(downloaded))
}
