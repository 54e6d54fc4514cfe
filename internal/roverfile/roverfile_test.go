package roverfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime"
	jsonyaml "sigs.k8s.io/yaml"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/source"
)

func testdata(t *testing.T, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return string(data)
}

func parse(t *testing.T, text string) *yaml.Node {
	var root yaml.Node
	require.NoError(t, yaml.Unmarshal([]byte(text), &root))
	return root.Content[0]
}

func asYAML(t *testing.T, value any) string {
	data, err := jsonyaml.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

func TestAFileMeansItsResourceAndBack(t *testing.T) {
	reading := Read(parse(t, testdata(t, "flat.yaml")))
	assert.Empty(t, slices.Concat(reading.Errors, reading.Warnings))
	assert.YAMLEq(t, testdata(t, "resource.yaml"), asYAML(t, reading.Rover.Object))
	assert.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(reading.Rover.Object, &roverv1.Rover{}, true))

	body := asYAML(t, WriteSpec(reading.Rover))
	again := ReadSpec(parse(t, body), "shop")
	assert.Empty(t, slices.Concat(again.Errors, again.Warnings))
	assert.Equal(t, reading.Rover.Object["spec"], again.Rover.Object["spec"])
	assert.NoError(t, fits(t, SpecSchema(), body))
}

func TestWhatTheFlatFormWouldDropIsNamed(t *testing.T) {
	rover := Read(parse(t, testdata(t, "flat.yaml"))).Rover
	spec := rover.Object["spec"].(fields)
	spec["secretRotation"], spec["exposures"] = fields{"revision": 1}, append(spec["exposures"].([]any), fields{"agentic": fields{"basePath": "/a/v1"}})
	unsaid, err := Unsaid(rover)
	require.NoError(t, err)
	assert.Equal(t, []string{"spec.exposures[3].agentic.basePath", "spec.secretRotation.revision"}, unsaid)
}

// A field that the flat form lacked would be lost between a GET and a PUT.
func TestTheFileCanSayEveryField(t *testing.T) {
	unsaid := []string{
		"secretRotation", "permissions", "exposures.agentic", "exposures.api.security.m2m.claims",
		"subscriptions.agentic",
	}
	var check func(goType reflect.Type, values []any, path string)
	check = func(goType reflect.Type, values []any, path string) {
		if slices.Contains(unsaid, path) || !assert.NotEmpty(t, values, "give %s a key in keys.go, and add it to testdata", path) {
			return
		}
		for goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice {
			goType = goType.Elem()
		}
		for i := 0; goType.Kind() == reflect.Struct && goType != reflect.TypeFor[runtime.RawExtension]() && i < goType.NumField(); i++ {
			name, _, _ := strings.Cut(goType.Field(i).Tag.Get("json"), ",")
			var inner []any
			for _, mapping := range items(values) {
				if list, isList := mapping[name].([]any); isList {
					inner = append(inner, list...)
				} else if mapping[name] != nil {
					inner = append(inner, mapping[name])
				}
			}
			check(goType.Field(i).Type, inner, join(path, name))
		}
	}
	check(reflect.TypeFor[roverv1.RoverSpec](), []any{Read(parse(t, testdata(t, "flat.yaml"))).Rover.Object["spec"]}, "")
}

const head = "apiVersion: tcp.ei.telekom.de/v1\nkind: Rover\nmetadata: {name: shop}\nspec:\n  zone: main\n"

func listed(problems source.Problems) (lines []string) {
	for _, problem := range problems.With(nil) {
		lines = append(lines, fmt.Sprint(problem.Line, " ", problem))
	}
	return lines
}

func TestAllProblemsAreNamedAtOnce(t *testing.T) {
	reading := Read(parse(t, head+`  icto: "12"
  subscription: []
  x-notes: fine
  limits: &limits {second: ten, hideClientHeaders: true}
  exposures:
    - basePath: /a/v1
      upstraem: https://a.example.com
      visibility: ENTREPRIS
      trustedTeams: [{team: web}]
      rateLimit: {consumerDefault: *limits}
      security: {clientId: a, oauth2: {clientId: b, password: [hunter2]}}
    - {eventType: a.b.v1, scopes: [{name: a, trigger: {selectionFilter: [b]}}]}
    - {type: ai, basePath: /a/v2}
    - {type: apo}
    - {basePath: /a/v3, upstream: "https://a.example.com", loadBalancing: {}, circuitBreaker: true}
  subscriptions:
    basePath: /a/v1
`))
	assert.Equal(t, []string{
		`6 spec.icto: "12" must have the form of icto-123`,
		`9 spec.exposures[0].rateLimit.consumerDefault.second: must be a whole number in plain digits, such as 1000`,
		`11 spec.exposures[0].upstream: is missing; add it`,
		`13 spec.exposures[0].visibility: "ENTREPRIS" is unknown; did you mean ENTERPRISE?`,
		`14 spec.exposures[0].trustedTeams[0].team: "web" must have the form of shop--web`,
		`16 spec.exposures[0].security.oauth2.clientId: this repeats spec.exposures[0].security.clientId; remove one`,
		`16 spec.exposures[0].security.oauth2.password: must be one value, not a list or mapping; put text that has ": " in quotes`,
		`17 spec.exposures[1].scopes[0].trigger.selectionFilter: must be a mapping; check the indentation`,
		`18 spec.exposures[2]: MCP servers and agents need an AI gateway, which Windlass does not manage; remove the entry`,
		`19 spec.exposures[3].type: "apo" is unknown; did you mean api?`,
		`20 spec.exposures[4].circuitBreaker: must be a mapping with keys such as enabled; check the indentation`,
		`21 spec.subscriptions: must be a list; start each item with "- "`,
	}, listed(reading.Errors))
	assert.Equal(t, []string{
		`7 spec.subscription: this key is unknown and has no effect; did you mean subscriptions?`,
		`9 spec.exposures[0].rateLimit.consumerDefault.hideClientHeaders: has no effect: only the provider's limit has this option`,
		`12 spec.exposures[0].upstraem: this key is unknown and has no effect; did you mean upstream?`,
		`16 spec.exposures[0].security.oauth2.clientId: has no effect without tokenEndpoint`,
		`20 spec.exposures[4].loadBalancing: has no effect beside upstream; remove one of them`,
	}, listed(reading.Warnings))
}

func TestAPathOfTheResourceLeadsBackToTheFile(t *testing.T) {
	reading := Read(parse(t, testdata(t, "flat.yaml")))
	for path, want := range map[string]string{
		"metadata.name":                                       "4 metadata.name: bad",
		"spec.externalIds[1].id":                              "9 spec.icto: bad",
		"spec.exposures[0].api.upstreams[0].url":              "17 spec.exposures[0].upstream: bad",
		"spec.exposures[0].api.approval.trustedTeams[0].team": "20 spec.exposures[0].trustedTeams[0].team: bad",
		"spec.exposures[0].api.security.m2m.basic.password":   "22 spec.exposures[0].security.basicAuth.password: bad",
		"spec.exposures[1].api.upstreams[1].weight":           "37 spec.exposures[1].loadBalancing.servers[1].weight: bad",
		"spec.exposures[1].api.security.m2m.externalIDP":      "38 spec.exposures[1].security: externalIDP: bad",
		"spec.subscriptions[0].api.traffic":                   "11 spec.failoverEnabled: bad",
	} {
		assert.Equal(t, []string{want}, listed(source.Problems{reading.Locate(path, "bad")}), path)
	}
}

func fits(t *testing.T, schema *Schema, text string) error {
	published, err := json.Marshal(schema)
	require.NoError(t, err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(published))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("schema.json", document))
	var value any
	require.NoError(t, jsonyaml.Unmarshal([]byte(text), &value))
	return compiler.MustCompile("schema.json").Validate(value)
}

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	assert.NoError(t, fits(t, FileSchema(), testdata(t, "flat.yaml")))
	const exposure = "  exposures: [{basePath: /a/v1, upstream: u, %s}]"
	for text, clean := range map[string]bool{
		"  exposures:\n  x-notes: [a]":                            true,
		fmt.Sprintf(exposure, "approval: fourEyes"):               true,
		fmt.Sprintf(exposure, "security: {grantTyp: a}"):          false,
		fmt.Sprintf(exposure, "approval: two"):                    false,
		fmt.Sprintf(exposure, "rateLimit: {provider: {hour: x}}"): false,
		"  exposures: [{basePath: /a/v1}]":                        false,
		"  subscriptions: [{eventType: a.v1}]":                    false,
		"  psiid: PSI-1":                                          false,
	} {
		reading := Read(parse(t, head+text))
		assert.Equal(t, clean, len(reading.Errors)+len(reading.Warnings) == 0, text)
		assert.Equal(t, clean, fits(t, FileSchema(), head+text) == nil, text)
	}
}
