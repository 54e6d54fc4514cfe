package rest

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/roverapi"
	"github.com/windlass-dev/windlass/internal/roverfile"
)

type jsonObject = map[string]any

// Published has the documents that are served without a token, and kept in docs/schemas, by their file names.
var Published = map[string]func() json.RawMessage{
	"openapi.json":      func() json.RawMessage { return encode(openAPI()) },
	"rover.schema.json": func() json.RawMessage { return encode(roverfile.FileSchema()) },
}

func encode(document any) json.RawMessage {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	utilruntime.Must(encoder.Encode(document))
	return json.RawMessage(text.String())
}

const components = "#/components/schemas/"

func ref(name string) jsonObject { return jsonObject{"$ref": components + name} }

func content(mediaType, schema string) jsonObject {
	return jsonObject{mediaType: jsonObject{"schema": ref(schema)}}
}

func openAPI() jsonObject {
	paths := map[string]jsonObject{}
	for _, r := range routes() {
		if paths[r.path] == nil {
			paths[r.path] = jsonObject{}
		}
		paths[r.path][strings.ToLower(r.method)] = r.operation()
	}
	return jsonObject{
		"openapi":  "3.1.0",
		"info":     jsonObject{"title": "Windlass Rover API", "version": "1.0.0"},
		"servers":  []jsonObject{{"url": roverapi.Root}},
		"security": []jsonObject{{"team": []string{}}, {"kubernetes": []string{}, "environment": []string{}}},
		"paths":    paths,
		"components": jsonObject{"schemas": schemas(), "securitySchemes": jsonObject{
			"team":        jsonObject{"type": "http", "scheme": "bearer", "description": "An access token from the client in a team token."},
			"kubernetes":  jsonObject{"type": "http", "scheme": "bearer", "description": "A token that Kubernetes accepts. RBAC decides."},
			"environment": jsonObject{"type": "apiKey", "in": "header", "name": "X-Environment"},
		}},
	}
}

func (r route) operation() jsonObject {
	parameters := []jsonObject{}
	if strings.Contains(r.path, "{id}") {
		parameters = append(parameters, jsonObject{"name": "id", "in": "path", "required": true, "description": "<group>--<team>--<name>", "schema": isText})
	}
	for _, p := range r.query {
		parameters = append(parameters, jsonObject{"name": p.name, "in": "query", "description": p.doc, "schema": p.schema})
	}
	success := jsonObject{"description": http.StatusText(r.status)}
	if r.answer != "" {
		success["content"] = content("application/json", r.answer)
	}
	operation := jsonObject{"operationId": r.id, "summary": r.summary, "parameters": parameters, "responses": jsonObject{
		strconv.Itoa(r.status): success,
		"default":              jsonObject{"description": "An error", "content": content("application/problem+json", "Error")},
	}}
	if r.body != "" {
		operation["requestBody"] = jsonObject{"required": true, "content": content("application/json", r.body)}
	}
	return operation
}

func schemas() jsonObject {
	page := func(item string) jsonObject {
		return jsonObject{"type": "object", "required": []string{"items", "_links"}, "properties": jsonObject{
			"items": jsonObject{"type": "array", "items": ref(item)}, "_links": ref("Links"),
		}}
	}
	all := jsonObject{
		"ReferencePage":             page("Reference"),
		roverapi.Rover:              roverfile.SpecSchema(),
		roverapi.EventSpecification: roverfile.EventSpecSchema(),
		roverapi.Specification: jsonObject{"type": "object", "required": []string{"specification"}, "properties": jsonObject{
			"specification": jsonObject{"type": []string{"object", "string"}, "description": "The OpenAPI or Swagger document, or its YAML or JSON text."},
			"overrides":     jsonObject{"type": "object", "description": "Other fields of the ApiSpecification's spec, such as category and scopes."},
			"category":      jsonObject{"type": "string", "readOnly": true},
			"vendorApi":     jsonObject{"type": "boolean", "readOnly": true},
		}},
	}
	for _, kind := range roverapi.Kinds {
		all[kind+"Response"] = jsonObject{"allOf": []jsonObject{ref("Head"), ref(kind)}}
		all[kind+"Page"] = page(kind + "Response")
	}
	// The other bodies are Go types.
	reflector := jsonschema.Reflector{AllowAdditionalProperties: true}
	for _, body := range []any{roverapi.Head{}, roverapi.Links{}, roverapi.Info{}, roverapi.SecretStatus{}, roverapi.Rotation{}, roverapi.Error{}, roverapi.PlanRequest{}, planv1.Plan{}} {
		for name, schema := range reflector.Reflect(body).Definitions {
			all[name] = json.RawMessage(strings.ReplaceAll(string(encode(schema)), "#/$defs/", components))
		}
	}
	return all
}
