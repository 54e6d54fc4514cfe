package convert

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/roverfile"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/yamlnode"
	"github.com/windlass-dev/windlass/internal/source"
	"github.com/windlass-dev/windlass/internal/textfile"
)

const specificationPath = "spec.specification"

// readBare reads the two forms that are no Kubernetes manifests: a Rover file, and an OpenAPI document.
// It reports false for anything else. text is the document as written, if it stands alone.
func (in Input) readBare(m *Manifest, text []byte) bool {
	group, _, _ := strings.Cut(roverfile.APIVersion, "/")
	kind, apiVersion := source.Text(m.node, "kind"), strings.ToLower(source.Text(m.node, "apiVersion"))
	isDocument := source.Text(m.node, "openapi") != "" || source.Text(m.node, "swagger") != ""
	if !isDocument && apiVersion == "" && describesAgent(m.node) {
		m.Err = errors.New("this describes an MCP server or an agent, and " + noSuchFeature)
		return true
	}
	if !isDocument && apiVersion == "" && kind == "" && isJSONSchema(m.node) {
		m.omit("it is a JSON Schema; an EventSpecification refers to one with specification: {$ref: file://<path>}")
		return true
	}
	if !isDocument && (!strings.HasPrefix(apiVersion, group+"/") || strings.HasSuffix(kind, "List")) {
		return false
	}
	m.Origin = controlPlaneName
	switch expanded, unset := in.expand(m.node); {
	case len(unset) > 0:
		m.Err = unset
	case isDocument && (expanded || text == nil):
		if text, m.Err = yaml.Marshal(m.node); m.Err == nil {
			m.readDocument(unmask(string(text)))
		}
	case isDocument:
		m.readDocument(strings.Trim(string(text), "\n") + "\n")
	case kind == "" || strings.EqualFold(kind, "Rover"):
		m.take(roverfile.Read(m.node))
	case strings.EqualFold(kind, eventSpecificationKind):
		m.takeEventSpecification(roverfile.ReadEventSpecification(m.node))
	default:
		m.Err = source.Problems{m.Locate("kind", otherKind(kind))}
	}
	return true
}

func isJSONSchema(node *yaml.Node) bool {
	return strings.Contains(source.Text(node, "$schema"), "json-schema.org") || slices.Contains([]string{"object", "array"}, source.Text(node, "type"))
}

func describesAgent(node *yaml.Node) bool {
	return source.Text(node, "basePath") != "" && slices.ContainsFunc(yamlnode.Entries(node), func(entry yamlnode.Entry) bool {
		return slices.Contains([]string{"tools", "prompts", "resources", "skills", "capabilities"}, entry.Key.Value)
	})
}

func otherKind(kind string) string {
	switch strings.ToLower(kind) {
	case "apispecification":
		return "give the OpenAPI document by itself, without apiVersion and kind"
	case "mcpspecification", "agentspecification", "roadmap", "apiroadmap", "apichangelog":
		return noSuchFeature
	}
	return fmt.Sprintf("%.80q is unknown; %s", kind, source.Suggest(kind, []string{"Rover", eventSpecificationKind}))
}

func (m *Manifest) take(reading *roverfile.Reading) {
	m.Object, m.Warnings, m.locate = reading.Rover, reading.Warnings, reading.Locate
	m.label(m.Object.GetKind(), m.Object.GetName())
	if len(reading.Errors) > 0 {
		m.Err = reading.Errors
	}
}

// Rules speak of a document's fields in their messages.
var documentField = regexp.MustCompile(`servers\[0\]\.url|info\.[a-z-]+|\bbasePath\b`)

func (m *Manifest) readDocument(text string) {
	node := m.node
	m.locate = func(path, detail string) source.Problem {
		_, line := source.Find(node, documentField.FindString(detail))
		return source.Problem{Path: path, Line: line, Detail: detail}
	}
	basePath, err := api.BasePathOf(text)
	if err != nil {
		m.Err = source.Problems{m.Locate(specificationPath, err.Error())}
		return
	}
	m.Object = specification(names.Specification(basePath), map[string]any{"specification": text})
	m.label("ApiSpecification", m.Object.GetName())
}

func specification(name string, spec map[string]any) *unstructured.Unstructured {
	o := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	o.SetGroupVersionKind(roverv1.GroupVersion.WithKind("ApiSpecification"))
	o.SetName(name)
	return o
}

// ReadBody reads the JSON body of a REST request for a Rover or a specification. It replaces no variable.
// The keys in ignored are those that only a response has.
func ReadBody(kind, name string, body []byte, ignored ...string) (m Manifest) {
	body, err := textfile.Plain(body)
	if err == nil {
		err = json.Unmarshal(body, new(json.RawMessage))
	}
	if broken, located := errors.AsType[*json.SyntaxError](err); located {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(body[:max(broken.Offset-1, 0)], []byte("\n")), err)
	}
	if err != nil {
		return Manifest{Err: fmt.Errorf("the body is not JSON: %w", err)}
	}
	documents, isJSON := parseJSON(body)
	if !isJSON || len(documents) != 1 || documents[0].err == nil && documents[0].node.Kind != yaml.MappingNode {
		return Manifest{Err: errors.New("the body must be one JSON object")}
	}
	if m.node, m.Err = documents[0].node, documents[0].err; m.Err != nil {
		return m
	}
	kept := &yaml.Node{Kind: yaml.MappingNode}
	for _, entry := range yamlnode.Entries(m.node) {
		if !slices.Contains(ignored, entry.Key.Value) {
			kept.Content = append(kept.Content, entry.Key, entry.Value)
		}
	}
	switch kind {
	case "ApiSpecification":
		m.readSpecificationBody(name, body, kept)
	case eventSpecificationKind:
		m.takeEventSpecification(roverfile.ReadEventSpec(kept, name))
	default:
		m.take(roverfile.ReadSpec(kept, name))
	}
	return m
}
