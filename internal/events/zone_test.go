package events

import (
	"crypto/tls"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
)

func TestABrokerIsReachedOverTLSOnlyIfItIsTrusted(t *testing.T) {
	r := newRig(t)
	receiver := r.newReceiver(always(http.StatusOK))
	r.subscribe("app", receiver.url)
	site := httptest.NewTLSServer(nil) // It has a certificate for loopback.
	site.Close()
	r.tls = &tls.Config{Certificates: site.TLS.Certificates}
	r.stopBroker()()
	r.records.stores.Items[0].Spec.Broker.URL = "tls://" + r.broker.Addr().String()
	r.apply()

	// An event of this size takes many TLS records, and more than one gathered write.
	publish := func(id string) int {
		status, _ := r.post(r.token(provider), eventapi.EventType, order(id, `"`+strings.Repeat("x", 3*maxGathered)+`"`))
		return status
	}
	assert.Equal(t, http.StatusServiceUnavailable, publish("untrusted"))
	r.eventually(func(c *assert.CollectT) { assert.Contains(c, logged.String(), "x509: ") })

	delivers := func(id string) {
		r.eventually(func(c *assert.CollectT) { assert.Equal(c, http.StatusCreated, publish(id)) })
		r.eventually(func(c *assert.CollectT) { assert.Contains(c, receiver.took(), id) })
	}
	r.records.secrets.Items[0].Data[layout.AuthorityKey] = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw})
	r.apply()
	delivers("trusted")
	r.stopBroker()()
	delivers("after a restart")
}
