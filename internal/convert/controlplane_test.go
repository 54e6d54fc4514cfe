package convert

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const (
	roverHead = "apiVersion: tcp.ei.telekom.de/v1\nkind: Rover\nmetadata:\n  name: shop\n"
	roverFile = roverHead + `spec:
  zone: main
  exposures:
    - basePath: /shop/cart/v1
      upstream: https://cart.example.com
      visibility: WORLD
      approval: FOUREYES
      rateLimit: {provider: {second: 5}}
      security: {basicAuth: {username: grüß, password: 0123}}
`
	roverResource = `{apiVersion: rover.windlass.dev/v1, kind: Rover, metadata: {name: shop}, spec: {zone: main, exposures: [{api: {
		basePath: /shop/cart/v1, upstreams: [{url: "https://cart.example.com"}], visibility: World, approval: {strategy: FourEyes},
		traffic: {rateLimit: {provider: {limits: {second: 5}}}}, security: {m2m: {basic: {username: grüß, password: "0123"}}}}}]}}`
	roverJSON = `{"apiVersion": "tcp.ei.telekom.de\/v1", "kind": "Rover", "metadata": {"name": "shop"}, "spec": {"zone": "main", "subscriptions": null,
	"exposures": [{"type": "api", "basePath": "/shop/cart/v1", "upstream": "https://cart.example.com", "visibility": "WORLD", "approval": "FOUREYES",
	"rateLimit": {"provider": {"second": 5}}, "security": {"type": "basicAuth", "username": "gr\u00fc\u00df", "password": "0123"}}]}}`
)

func readWith(variables map[string]string, text string) []Manifest {
	return Input{Paths: []string{"-"}, Stdin: strings.NewReader(text), Variables: func(name string) (string, bool) {
		value, isSet := variables[name]
		return value, isSet
	}}.Read()
}

func TestRoverFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(roverFile, "\n", "\r\n"))
	require.NoError(t, err)
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(roverFile) }
	for name, text := range map[string]string{
		"clean":           roverFile,
		"CRLF":            edit("\n", "\r\n"),
		"BOM":             "\ufeff" + roverFile,
		"UTF-16":          utf16,
		"any case":        edit("WORLD", "world", "FOUREYES", "four-Eyes", "kind: Rover", "kind: rover", "tcp.ei", "TCP.ei"),
		"empty documents": "---\n# nothing\n---\n" + roverFile + "---\n\n---",
		"quoted number":   edit("5", `"5"`),
		"empty lists":     roverFile + "  subscriptions:\n  authorization: []\n",
		"JSON":            roverJSON,
		"a JSON array":    "[" + roverJSON + "]",
		"anchors": edit("  exposures:", "  defaults: &defaults {visibility: WORLD, approval: AUTO}\n  exposures:",
			"visibility: WORLD", "<<: *defaults"),
		"variables": edit("5", "${LIMIT}", "0123", "${PASSWORD}", "//cart", "//${HOST}", "main", "main # not ${UNSET}"),
	} {
		t.Run(name, func(t *testing.T) {
			manifests := readWith(map[string]string{"LIMIT": "5", "PASSWORD": "0123", "HOST": "cart"}, text)
			require.Len(t, manifests, 1)
			assertObject(t, roverResource, manifests[0])
			assert.Empty(t, manifests[0].Warnings)
		})
	}
}

func TestVariables(t *testing.T) {
	const awkward = "a: b # c\n${D}"
	m := readWith(map[string]string{"S": awkward}, roverHead+"spec: {zone: main, clientSecret: ${S}}")[0]
	assert.Equal(t, awkward, child(m.Object.Object, "spec")["clientSecret"])

	m = readWith(map[string]string{"S": ""}, roverHead+"spec: {zone: main, clientSecret: ${S}, ipRestrictions: {allow: [${S}]}}")[0]
	assert.ErrorContains(t, m.Warnings, "spec.clientSecret: is empty")
	assert.ErrorContains(t, m.Err, "spec.ipRestrictions.allow[0]: is empty")

	m = readWith(nil, roverHead+"spec:\n  zone: ${A}\n  clientSecret: ${A}${B}")[0]
	assert.EqualError(t, m.Err, "the variable A is not set; export it; the variable B is not set; export it")

	m = readWith(map[string]string{"PATH": "a/v1"}, "openapi: 3.0.0 # ${X}\nservers: [{url: /${PATH}}]")[0]
	assert.Equal(t, "openapi: 3.0.0 # ${X}\nservers: [{url: /a/v1}]\n", child(m.Object.Object, "spec")["specification"])

	t.Setenv("S", "the server's own")
	m = ReadBody("Rover", "shop", []byte(`{"zone": "main", "clientSecret": "${S}"}`))
	assert.Equal(t, "${S}", child(m.Object.Object, "spec")["clientSecret"])

	const manifest = `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: "${S}"}}`
	assertObject(t, manifest, readWith(map[string]string{"S": "b"}, manifest)[0])
}

func TestADocumentIsKeptAsWritten(t *testing.T) {
	for text, name := range map[string]string{
		"# Ours.\nopenapi: 3.0.0\ninfo: {version: 1.10}\nservers: [{url: \"https://example.com/Shop/gift_cards/v1\"}]\n": "shop-gift-cards-v1",
		`{"swagger": "2.0", "basePath": "/shop/e-mail/v2"}` + "\n":                                                       "shop-e-mail-v2",
	} {
		assertObject(t, fmt.Sprintf("{apiVersion: rover.windlass.dev/v1, kind: ApiSpecification, metadata: {name: %s}, spec: {specification: %q}}", name, text), read(text)[0])
	}
}

func TestTheControlPlanesResources(t *testing.T) {
	expand := strings.NewReplacer("OLD", "cp.ei.telekom.de", "NEW", "windlass.dev", "NAME", "metadata: {name: a}").Replace
	for from, to := range map[string]string{
		`{apiVersion: admin.OLD/v1, kind: Environment, metadata: {name: a, labels: {OLD/environment: a, OLD/team: b}, finalizers: [OLD/finalizer]}, spec: null}`: `
			{apiVersion: admin.NEW/v1, kind: Environment, metadata: {name: a, labels: {NEW/environment: a, OLD/team: b}}, spec: {}}`,
		`{apiVersion: rover.OLD/v1, kind: Rover, NAME, spec: {exposures: [{api: {upstream: u, approval: Auto}}], subscriptions: [{api: {oauth2Scopes: [read]}}]}}`: `
			{apiVersion: rover.NEW/v1, kind: Rover, NAME, spec: {exposures: [{api: {upstreams: [{url: u}], approval: {strategy: Auto}}}], subscriptions: [{api: {security: {m2m: {scopes: [read]}}}}]}}`,
		`{apiVersion: rover.OLD/v1, kind: Rover, NAME, spec: {exposures: [{api: {security: {m2m: {externalIDP: {grantType: PASSWORD, tokenRequest: BODY}}}}}]}}`: `
			{apiVersion: rover.NEW/v1, kind: Rover, NAME, spec: {exposures: [{api: {security: {m2m: {externalIDP: {grantType: password, tokenRequest: client_secret_post}}}}}]}}`,
		`{apiVersion: admin.OLD/v1, kind: Zone, NAME, spec: {gateway: {url: "https://example.com:8443", circuitBreaker: true}, teamApis: {apis: [{name: b}]}}}`: `
			{apiVersion: admin.NEW/v1, kind: Zone, NAME, spec: {managedRoutes: {routes: [{name: b, type: TeamAPI}]},
			gateway: {presets: [{name: default, default: true, urls: [{scheme: https, hostname: example.com, port: 8443, basePath: /}]}]}}}`,
		`{apiVersion: event.OLD/v1, kind: EventConfig, NAME, spec: {admin: {url: "nats://n"}, publishEventUrl: u}}`: `
			{apiVersion: event.NEW/v1, kind: EventConfig, NAME, spec: {local: {admin: {url: "nats://n"}, publishEventUrl: u}}}`,
		`{apiVersion: rover.OLD/v1, kind: ApiSpecification, NAME, spec: {specification: "openapi: 3", hash: h}}`: `
			{apiVersion: rover.NEW/v1, kind: ApiSpecification, NAME, spec: {specification: "openapi: 3"}}`,
	} {
		assertObject(t, expand(strings.TrimSpace(to)), read(expand(from))[0])
	}
	for from, saying := range map[string]string{
		`{apiVersion: rover.OLD/v1, kind: Rover, NAME, spec: {clientSecret: "$<a:b:c:clientSecret:1>"}}`: "spec.clientSecret: this refers to the Secret Manager",
		`{apiVersion: rover.OLD/v1, kind: ApiSpecification, NAME, spec: {specification: a--b--c}}`:       "File Manager",
		`{apiVersion: tcp.ei.telekom.de/v1, kind: EventSpecification, NAME, spec: {type: a.v1}}`:         "spec.version: is missing",
		`{apiVersion: tcp.ei.telekom.de/v1, kind: Rovr, NAME}`:                                           "did you mean Rover?",
		`{basePath: /a/v1, tools: []}`: "MCP server",
		`{openapi: 3.0.0}`:             "has no servers",
	} {
		assert.ErrorContains(t, read(expand(from))[0].Err, saying)
	}
	assert.Contains(t, read(expand(`{apiVersion: approval.OLD/v1, kind: Approval, NAME}`))[0].Notices[0], "decides again")
}

// Written out, this is more than any machine could hold.
func TestAnAliasBombIsRefused(t *testing.T) {
	bomb := "a0: &a0 {x: y}\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d {<<: [%s]}\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for _, head := range []string{roverFile, "openapi: 3.0.0\n"} {
		assert.ErrorContains(t, read(head + bomb)[0].Err, "with its aliases written out")
	}
	assert.Equal(t, bomb, DocumentValue(bomb))
}

func TestADocumentAsAValueKeepsItsWords(t *testing.T) {
	assert.Equal(t, map[string]any{"y": []any{"NO", "on", "${A}", true}, "200": int64(1)}, DocumentValue("y: [NO, on, '${A}', true]\n200: 1"))
}

func TestABodyIsReadOrToldWhy(t *testing.T) {
	m := ReadBody("Rover", "shop", []byte("\ufeff{\"zone\": \"main\"}\r\n"))
	require.NoError(t, m.Err)
	assert.Equal(t, "main", child(m.Object.Object, "spec")["zone"])
	for body, saying := range map[string]string{
		"{\n\"zone\": \"main\",\n}":          "line 3: invalid character '}'",
		"{\"clientSecret\": \"gr\xfc\xdf\"}": "line 1 is not UTF-8",
		"":                                   "unexpected end",
		"[]":                                 "one JSON object",
	} {
		assert.ErrorContains(t, ReadBody("Rover", "shop", []byte(body)).Err, saying)
	}
	m = ReadBody("ApiSpecification", "a-v1", []byte(`{"id": "a", "category": "b", "specification": {}, "overides": {}}`), "id")
	assert.EqualError(t, m.Warnings, "overides: this key is unknown and has no effect; did you mean overrides?")
}
