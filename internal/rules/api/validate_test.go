package api

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

func testZone(environment, name, prefix string) *adminv1.Zone {
	return &adminv1.Zone{
		ObjectMeta: metav1.ObjectMeta{Namespace: environment, Name: name},
		Spec: adminv1.ZoneSpec{
			Visibility: adminv1.ZoneEnterprise,
			IdentityProvider: adminv1.IdentityProvider{
				URL: "https://login.example.com", Admin: adminv1.IdentityProviderAdmin{URL: "http://localhost:8080/admin/realms", Password: "secret/a/b"},
			},
			Gateway: adminv1.Gateway{
				Admin:   adminv1.GatewayAdmin{URL: "http://kong-admin.kong.svc:8001"},
				Presets: []adminv1.GatewayPreset{{Default: true, URLs: []adminv1.GatewayURL{{Hostname: "api.example.com", BasePath: prefix}}}},
			},
		},
	}
}

func TestCheckUpstream(t *testing.T) {
	strict, lenient := testZone("dev", "strict", "/"), testZone("dev", "lenient", "/")
	lenient.Spec.AllowedUpstreams = []string{"127.0.0.0/8", "::1", "*.svc", "*.cluster.local", "Orders"}
	const internal, reserved, unusual = "allowedUpstreams", "platform's own", "usual form"
	for url, want := range map[string][2]string{
		"https://orders.example.com/a%20b":              {"", ""},
		"http://10.1.2.3:8080":                          {internal, internal},
		"http://[fd00::1]":                              {internal, internal},
		"http://100.64.0.1":                             {internal, internal},
		"http://192.0.2.1/a[b]":                         {"escape", "escape"},
		"http://[2001:db8::1]/":                         {"", ""},
		"http://orders":                                 {internal, ""},
		"http://orders.shop.svc.:80":                    {internal, ""},
		"http://127.9.9.9:9000":                         {internal, ""},
		"http://[::ffff:127.0.0.1]:9000":                {internal, ""},
		"http://[::1]:9000":                             {internal, ""},
		"http://LOCALHOST.:9000":                        {internal, internal},
		"http://0.0.0.0":                                {internal, internal},
		"http://169.254.0.1":                            {internal, internal},
		"http://2130706433":                             {unusual, unusual},
		"http://0x7f.1":                                 {unusual, unusual},
		"http://0177.0.0.1":                             {unusual, unusual},
		"http://[fe80::1%25eth0]":                       {unusual, unusual},
		"https://LOGIN.example.com:443/realms":          {reserved, reserved},
		"http://127.0.0.2:8080":                         {reserved, reserved},
		"http://kong-admin.kong.svc.cluster.local:8001": {reserved, reserved},
		"http://kong-admin.kong:8001":                   {reserved, reserved},
		"https://me:hunter2@orders.example.com":         {"user name", "user name"},
		"https://orders.example.com?key=hunter2":        {"query", "query"},
		"https://orders.example.com:99999":              {"port", "port"},
		"orders.example.com":                            {"http or https", "http or https"},
	} {
		for i, zone := range []*adminv1.Zone{strict, lenient} {
			if err := CheckUpstream(url, zone, []*adminv1.Zone{zone}); want[i] == "" {
				assert.NoError(t, err, "%s in %s", url, zone.Name)
			} else if assert.ErrorContains(t, err, want[i], "%s in %s", url, zone.Name) {
				assert.NotContains(t, err.Error(), "hunter2")
			}
		}
	}
}

func TestCheckPath(t *testing.T) {
	assert.NoError(t, CheckPath("/Shop/order_items.x~y-z/v1"))
	for _, path := range []string{"", "/", "a/v1", "/a/v1/", "/a//v1", "/a/../v1", "/a/%2e/v1", "/a b/v1", "/a/{id}", "/ä/v1", "/a\n", "/" + strings.Repeat("a", 200)} {
		assert.Error(t, CheckPath(path), path)
	}
}

func TestZonesOnOneKongNeedTheirOwnHostOrPrefix(t *testing.T) {
	all := []*adminv1.Zone{testZone("dev", "main", "/")}
	assert.Empty(t, ValidateZone(all[0], nil, all).Errors, "a Zone does not compete with itself")
	assert.Empty(t, ValidateZone(testZone("prod", "main", "/prod"), nil, all).Errors)
	assert.ErrorContains(t, ValidateZone(testZone("prod", "main", "/"), nil, all).Errors.ToAggregate(), "Zone dev/main uses the same host")
}

func describe(namespace, text string) (*apiv1.Api, error) {
	claim, findings := Describe(&roverv1.ApiSpecification{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "spec"}, Spec: roverv1.ApiSpecificationSpec{Specification: text},
	})
	if len(findings.Errors) > 0 {
		return nil, findings.Errors.ToAggregate()
	}
	return claim, nil
}

func TestDocumentsAsPeopleSaveThem(t *testing.T) {
	const yamlText = "openapi: 3.1.0\ninfo:\n  version: 1.10\nservers:\n- url: https://example.com/a/v1/\ncomponents:\n  securitySchemes:\n    o:\n      flows:\n" +
		"        implicit: {scopes: {human: x}}\n        clientCredentials: {scopes: {write: x, read: }}\n"
	for name, text := range map[string]string{
		"YAML":                 yamlText,
		"Windows":              "\ufeff" + strings.ReplaceAll(yamlText, "\n", "\r\n"),
		"document markers":     "# A comment.\n---\n" + yamlText + "...\n",
		"server variables":     strings.Replace(yamlText, "https://example.com/a/v1/", "'https://{host}/a/{v}'\n  variables: {host: {default: example.com}, v: {default: v1}}", 1),
		"a relative server":    strings.Replace(yamlText, "https://example.com", "", 1),
		"JSON, tabs and emoji": "{\n\t" + `"openapi":"3.0.0","info":{"title":"\ud83d\ude00","version":1.10},"servers":[{"url":"\/a\/v1"}],"components":{"securitySchemes":{"o":{"flows":{"clientCredentials":{"scopes":{"read":"","write":""}}}}}}}`,
		"Swagger 2":            "swagger: 2.0\ninfo: {version: '1.10'}\nbasePath: /a/v1\nsecurityDefinitions: {o: {flow: application, scopes: {read: x, write: x}}, p: {flow: implicit, scopes: {human: x}}}",
	} {
		claim, err := describe("dev--shop--orders", text)
		if assert.NoError(t, err, name) {
			assert.Equal(t, []string{"/a/v1", "1.10", "read", "write"}, append([]string{claim.Spec.BasePath, claim.Spec.Version}, claim.Spec.OAuth2Scopes...), name)
		}
	}
	for text, complaint := range map[string]string{
		"": "needs the field", "openapi.yaml": "paste the whole document", "[]": "cannot be a JSON array", "a: [": "line 1",
		strings.Repeat("a:\n", 20000): "needs the field", strings.Repeat("info:\n", 20000): `line 2: the key "info" is there twice`,
		"info: &a {x: *a}": "more than 5000 entries",
		"openapi: 3.0.0":   "has no servers", "openapi: 3.0.0\nservers: [{url: /a/v1}]": "info.version must start with a digit",
		"openapi: 3.0.0\nservers: [{url: 'https://example.com'}]": "servers[0].url", `{"openapi":"3.0.0","servers":{}}`: "servers cannot be a JSON object",
	} {
		_, err := describe("dev--shop--orders", text)
		assert.ErrorContains(t, err, complaint, text)
	}
}

func TestNullInJSONIsNoText(t *testing.T) {
	claim, err := describe("dev--shop--orders", `{"openapi":null,"swagger":"2.0","info":{"version":"1.0","x-api-category":null},"basePath":"/a/v1"}`)
	require.NoError(t, err)
	assert.Equal(t, "other", claim.Spec.Category)
}

func TestRivals(t *testing.T) {
	claim := func(team, path string, active bool) *apiv1.Api {
		described, err := describe("dev--shop--"+team, "openapi: 3.0.0\ninfo: {version: '1'}\nservers: [{url: "+path+"}]")
		require.NoError(t, err)
		described.Spec.Active = active
		return described
	}
	outer, inner := claim("orders", "/a/v1", false), claim("web", "/A/v1/b/v1", false)
	assert.Nil(t, Rival(outer, []*apiv1.Api{outer, claim("web", "/a/v10/v1", true), claim("orders", "/a/v1/own/v1", true)}))
	assert.Same(t, inner, Rival(outer, []*apiv1.Api{inner}))
	assert.NotEqual(t, YieldsTo(outer, inner), YieldsTo(inner, outer), "of two racers exactly one gives way")
	assert.True(t, YieldsTo(outer, claim("web", "/a/v1/b/v1", true)), "an active claim never does")
}
