package roverapi

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDeletingADocumentSparesAnotherAPIOfTheSameName(t *testing.T) {
	document := func(basePath string) string {
		return fmt.Sprintf(`{"openapi": "3.0.3", "info": {"title": "a", "version": "1.0.0"}, "servers": [{"url": "https://example.com%s"}], "paths": {}}`, basePath)
	}
	var deleted atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(MarkHeader, "test")
		deleted.Store(r.Method == http.MethodDelete)
		fmt.Fprintf(w, `{"specification": %s}`, document("/a/b-c/v1"))
	}))
	defer server.Close()
	remove := func(basePath string) error {
		o := Named(Specification, "dev--shop--web", "a-b-c-v1")
		o.Object["spec"] = map[string]any{"specification": document(basePath)}
		return Remote{HTTP: server.Client(), ServerURL: server.URL, Namespace: o.GetNamespace()}.Delete(t.Context(), o)
	}
	assert.ErrorContains(t, remove("/a-b/c/v1"), "describes /a/b-c/v1")
	assert.False(t, deleted.Load())
	assert.NoError(t, remove("/a/b-c/v1"))
	assert.True(t, deleted.Load())
}
