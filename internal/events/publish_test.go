package events

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"net/http"
	"strings"
	"testing"
	"time"

	cloudevents "github.com/cloudevents/sdk-go/v2"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/windlass-dev/windlass/internal/eventapi"
	"github.com/windlass-dev/windlass/internal/jet"
	"github.com/windlass-dev/windlass/internal/rules/event/layout"
)

func (r *rig) post(token, contentType, body string, headers ...string) (status int, detail string) {
	status, answer := r.ask(http.MethodPost, layout.PublishPath, token, body, append(headers, "Content-Type", contentType)...)
	return status, gjson.Get(answer, "detail").Str
}

func TestARefusedEventIsToldWhyAndNotStored(t *testing.T) {
	r := newRig(t)
	r.records.publishers.Items[0].Spec.JSONSchema = `{"type": "object", "required": ["total"], "properties": {"total": {"type": "number", "minimum": 0}}}`
	r.apply()
	const one, batch = eventapi.EventType, eventapi.BatchType
	token, good := r.token(provider), order("1", `{"total":1}`)
	with := func(member string) string { return "{" + member + "," + good[1:] }
	binary := []string{"ce-specversion", "1.0", "ce-id", "1", "ce-source", "/s", "ce-type", orderType}
	for _, c := range []struct {
		contentType, body string
		headers           []string
		status            int
		saying            string
	}{
		{one, "", nil, 400, "not JSON"},
		{one, good[:40], nil, 400, "not JSON"},
		{one, order("1", `{"total":1 2}`), nil, 400, "not JSON"},
		{one, order("1", "{\"total\":1,\"a\":\"\xff\"}"), nil, 400, "not in UTF-8"},
		{one, "[" + good + "]", nil, 400, "an event is a JSON object"},
		{one, strings.Repeat("[", 100000), nil, 400, "nested more than 64 deep"},
		{one, `["\"\\",` + strings.Repeat("[", maxDepth), nil, 400, "nested more than 64 deep"},
		{one, strings.Replace(good, `"id":"1",`, "", 1), nil, 400, "id is missing"},
		{one, strings.Replace(good, `"id":"1"`, `"id":1`, 1), nil, 400, "id must be a string"},
		{one, strings.Replace(good, `"1.0"`, `"0.3"`, 1), nil, 400, `specversion must be the string "1.0"`},
		{one, with(`"time":"yesterday"`), nil, 400, "time must be a time"},
		{one, with(`"Region":"eu"`), nil, 400, `"Region" is not the name of a CloudEvents attribute`},
		{one, with(`"region":{}`), nil, 400, "region must be a string, a boolean or a whole number"},
		{one, with(`"subject":"a\nb"`), nil, 400, "no control characters"},
		{one, with(`"d\u0061ta":{"total":-1}`), nil, 400, `"data" is given twice`},
		{one, with(`"data_base64":"e30="`), nil, 400, "not both"},
		{one, with(`"datacontenttype":"text/plain"`), nil, 400, "data must be a string"},
		{one, order("1", `{"total":-1}`), nil, 400, "does not match the schema of shop.order.v1: at '/total': minimum"},
		{one, order("1", `{}`), nil, 400, "missing property 'total'"},
		{one, order("1", `{"total":1e999999}`), nil, 400, "in its exponent"},
		{one, strings.Replace(good, orderType, "shop.order.v2", 1), nil, 404, `no application in prod exposes the event type "shop.order.v2"`},
		{one, order("1", `"`+strings.Repeat("x", eventapi.MaxEventBytes)+`"`), nil, 413, "the event is larger than the limit of 524288 bytes"},
		{one, good, []string{"Content-Encoding", "gzip"}, 415, "uncompressed"},
		{"text/plain", good, nil, 415, "holds no CloudEvent"},
		{"text/plain", "total", binary, 400, "needs data in JSON"},
		{"application/json", `{"total":1},"subject":"x"`, binary, 400, "not JSON"},
		{"application/json", `{"total":1}`, binary[2:], 400, "specversion is missing"},
		{"application/json", `{"total":1}`, append([]string{"ce-id", "2"}, binary...), 400, "given once"},
		{batch, good, nil, 400, "a JSON array"},
		{batch, "[" + good + ",{}]", nil, 400, "event 2 of the batch: the attribute specversion is missing"},
		{batch, "[" + good + "," + order("2", "{}") + "]", nil, 400, "event 2 of the batch: the data does not match"},
		{batch, "[" + strings.Repeat(good+",", eventapi.MaxBatchEvents) + good + "]", nil, 413, "at most 1000 events"},
	} {
		status, detail := r.post(token, c.contentType, c.body, c.headers...)
		assert.Equal(t, c.status, status, c.saying)
		assert.Contains(t, detail, c.saying)
	}
	assert.Zero(t, r.stored())
	status, detail := r.post(token, one, good)
	assert.Equal(t, http.StatusCreated, status, detail)
}

func TestOnlyATypesPublishersMayPublishIt(t *testing.T) {
	r := newRig(t)
	r.records.publishers.Items[0].Spec.AdditionalPublisherIDs = []string{web + "helper"}
	staging := *r.records.stores.Items[0].DeepCopy()
	staging.Namespace, staging.Spec.Environment, staging.Spec.IssuerURL = "staging--main", "staging", "https://login.example.com/realms/staging"
	r.records.stores.Items = append(r.records.stores.Items, staging)
	r.apply()
	said := jwt.MapClaims{"iss": issuer, "windlass_consumer": "prod:main:" + provider, "exp": time.Now().Add(time.Hour).Unix()}
	signed := func(method jwt.SigningMethod, key any) string {
		token, err := jwt.NewWithClaims(method, said).SignedString(key)
		require.NoError(t, err)
		return token
	}
	otherKey, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	good := r.token(provider)
	for name, c := range map[string]struct {
		token  string
		status int
	}{
		"the owner":                       {good, 201},
		"under a rotated key's suffix":    {r.token(provider + "#0a1b2c3d"), 201},
		"an additional publisher":         {r.token(web + "helper"), 201},
		"another application":             {r.token(web + "other"), 403},
		"its namesake in staging":         {r.token("", jwt.MapClaims{"iss": staging.Spec.IssuerURL, "windlass_consumer": "staging:main:" + provider}), 404},
		"no token":                        {"", 401},
		"another issuer":                  {r.token(provider, jwt.MapClaims{"iss": staging.Spec.IssuerURL}), 401},
		"a token without the claim":       {r.token(provider, jwt.MapClaims{"windlass_consumer": nil}), 401},
		"a token that has expired":        {r.token(provider, jwt.MapClaims{"exp": time.Now().Unix() - 1}), 401},
		"a token that never expires":      {r.token(provider, jwt.MapClaims{"exp": nil}), 401},
		"another key":                     {signed(jwt.SigningMethodRS256, otherKey), 401},
		"no signature":                    {signed(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType), 401},
		"the public key used for an HMAC": {signed(jwt.SigningMethodHS256, []byte(staging.Spec.Keys[0].PublicKey)), 401},
	} {
		status, detail := r.post(c.token, eventapi.EventType, order(name, "{}"), "X-Consumer-Username", "prod:main:"+provider)
		assert.Equal(t, c.status, status, "%s: %s", name, detail)
	}
	assert.EqualValues(t, 3, r.stored())

	r.records.stores.Items[0].Spec.Keys = nil
	r.apply()
	status, _ := r.post(good, eventapi.EventType, order("late", "{}"))
	assert.Equal(t, http.StatusUnauthorized, status, "a token that was remembered outlived its key")
}

func TestWhatTheSDKSendsInEitherModeItReadsBackTheSame(t *testing.T) {
	r := newRig(t)
	receiver := r.newReceiver(always(http.StatusNoContent))
	r.subscribe("app", receiver.url)
	client, err := cloudevents.NewClientHTTP(cloudevents.WithTarget(r.url+layout.PublishAlias), cloudevents.WithHeader("Authorization", "Bearer "+r.token(provider)))
	require.NoError(t, err)
	sent := map[string]cloudevents.Event{}
	for name, payload := range map[string]struct {
		contentType string
		data        any
	}{
		"json":       {"application/json", map[string]string{"note": "größer\n"}},
		"json bytes": {"application/json", []byte(`{"total":1}`)},
		"text":       {"text/plain", "two\nlines"},
		"bytes":      {"application/octet-stream", []byte{0, 255, '\n'}},
	} {
		for mode, in := range map[string]func(context.Context) context.Context{"binary": cloudevents.WithEncodingBinary, "structured": cloudevents.WithEncodingStructured} {
			e := cloudevents.NewEvent()
			e.SetID(name + ", " + mode)
			e.SetSource("/checkout")
			e.SetType(orderType)
			e.SetSubject("100% sure")
			e.SetTime(time.Date(2026, 1, 31, 12, 0, 0, 0, time.UTC))
			e.SetExtension("region", "eu")
			require.NoError(t, e.SetData(payload.contentType, payload.data))
			result := client.Send(in(t.Context()), e)
			require.True(t, cloudevents.IsACK(result), "%s: %v", e.ID(), result)
			sent[e.ID()] = e
		}
	}
	r.settled("app")
	require.Len(t, receiver.took(), len(sent))
	for _, got := range receiver.got(http.MethodPost) {
		var e cloudevents.Event
		require.NoError(t, e.UnmarshalJSON([]byte(got.body)))
		assert.Equal(t, sent[got.id].Data(), e.Data(), got.body)
		assert.Equal(t, sent[got.id].Context, e.Context, got.body)
		assert.Equal(t, strings.HasPrefix(got.id, "json"), gjson.Get(got.body, "data").IsObject(), got.body)
	}
}

func TestAnEventIsAcknowledgedOnlyOnceStoredAndStoredOnce(t *testing.T) {
	r := newRig(t)
	token := r.token(provider)
	r.publish("1", "2")
	r.publish("2", "3")
	assert.EqualValues(t, 3, r.stored())

	start := r.stopBroker()
	status, detail := r.post(token, eventapi.EventType, order("4", "{}"))
	assert.Equal(t, http.StatusServiceUnavailable, status)
	assert.Contains(t, detail, "the broker is not available")
	start()
	r.eventually(func(c *assert.CollectT) {
		status, detail := r.post(token, eventapi.EventType, order("4", "{}"))
		assert.Equal(c, http.StatusCreated, status, detail)
		assert.True(c, r.js.Conn().IsConnected())
	})
	assert.EqualValues(t, 4, r.stored())

	full := jet.Stream(orderStream)
	full.MaxBytes = 1200
	_, err := r.js.UpdateStream(t.Context(), full)
	require.NoError(t, err)
	status, detail = r.post(token, eventapi.EventType, order("5", `"`+strings.Repeat("x", 600)+`"`))
	assert.Equal(t, http.StatusInsufficientStorage, status, detail)
}

func FuzzWhatIsAcceptedIsACloudEventOnOneLine(f *testing.F) {
	f.Add(order("1", "{\n\"a\": [1, 2]}"))
	f.Add(`{"specversion":"1.0","id":"1","source":"urn:a","type":"a.v1","time":"2026-01-31T12:00:00Z","n":5,"data_base64":"e30="}`)
	f.Add(`{"specversion":"1.0","id":"1","source":"/","type":"a.v1","datacontenttype":"text/plain","data":"a\nb"}`)
	f.Fuzz(func(t *testing.T, body string) {
		events, err := readEvents(http.Header{"Content-Type": {eventapi.EventType}}, []byte(body))
		if err != nil {
			return
		}
		var e cloudevents.Event
		require.NoError(t, e.UnmarshalJSON([]byte(events[0].text)), events[0].text)
		assert.NoError(t, e.Validate())
		assert.NotRegexp(t, `[\r\n]`, events[0].text)
	})
}
