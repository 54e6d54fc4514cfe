package devstack

import (
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEchoLogsEventsAndNoOtherCall(t *testing.T) {
	for contentType, want := range map[string]string{
		"application/cloudevents+json":                "POST /orders {\"id\":\"A-1\"}\n",
		"application/cloudevents+json; charset=utf-8": "POST /orders {\"id\":\"A-1\"}\n",
		"application/json":                            "",
	} {
		var logged strings.Builder
		request, answer := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/orders?key=hush", strings.NewReader(`{"id":"A-1"}`)), httptest.NewRecorder()
		request.Header.Set("Content-Type", contentType)

		echo(log.New(&logged, "", 0))(answer, request)

		assert.Equal(t, want, logged.String(), contentType)
		assert.JSONEq(t, `{"method": "POST", "path": "/orders?key=hush", "headers": {"content-type": "`+contentType+`"}}`, answer.Body.String())
	}
}
