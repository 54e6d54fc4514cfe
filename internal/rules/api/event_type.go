package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windlass-dev/windlass/api/common"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/event/schema"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/yamlnode"
)

// MaxEventSchemaBytes bounds an EventSpecification's schema, which every replica of the event service holds.
const MaxEventSchemaBytes = 256 << 10

var eventTypeForm = regexp.MustCompile(`^([a-z0-9]+\.)+v[0-9]+$`)

func checkEventType(eventType string) error {
	if !eventTypeForm.MatchString(eventType) {
		return fmt.Errorf("%q must be lower-case words of letters and digits with dots between them, ending in the major version, such as shop.order.placed.v1",
			object.Shorten(eventType, 80))
	}
	return nil
}

// DescribeEvent returns the claim that an EventSpecification stands for, or nil and what is wrong with it.
func DescribeEvent(specification *roverv1.EventSpecification) (*eventv1.EventType, object.Findings) {
	var f object.Findings
	spec := specification.Spec
	f.Check(specPath.Child("type"), checkEventType(spec.Type))
	switch major := majorVersion.FindString(spec.Version); {
	case major == "":
		f.Refuse(specPath.Child("version"), "must start with a digit, such as 1.0.0")
	case len(f.Errors) == 0 && !strings.HasSuffix(spec.Type, ".v"+major):
		f.Refuse(specPath.Child("type"), "the version is %s, so the type must end in .v%s", spec.Version, major)
	}
	document, err := readEventSchema(spec.Specification)
	if f.Check(specPath.Child("specification"), err); len(f.Errors) > 0 {
		return nil, f
	}
	owner := object.RefTo("EventSpecification", specification)
	return &eventv1.EventType{
		ObjectMeta: owner.Derive(owner.Environment(), names.Event(spec.Type)),
		Spec: eventv1.EventTypeSpec{
			Type: spec.Type, Version: spec.Version, Description: spec.Description, Category: cmp.Or(spec.Category, "other"), JSONSchema: document,
			Team: names.Team(owner.Namespace), Specification: common.ObjectRef{Namespace: owner.Namespace, Name: owner.Name},
		},
	}, f
}

// readEventSchema returns a schema as JSON, once it is known to compile.
func readEventSchema(text string) (string, error) {
	document := []byte(strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")))
	if len(document) == 0 {
		return "", nil
	}
	if len(document) <= MaxEventSchemaBytes && !json.Valid(document) {
		var err error
		if document, err = yamlToJSON(document); err != nil {
			return "", fmt.Errorf("the schema is neither JSON nor YAML: %w", err)
		}
	}
	switch {
	case len(document) > MaxEventSchemaBytes:
		return "", fmt.Errorf("the schema has %d bytes; the limit is %d KiB", len(document), MaxEventSchemaBytes>>10)
	case document[0] != '{':
		return "", errors.New("must be the JSON Schema itself, such as {type: object}, and not the name or id of a file")
	}
	_, err := schema.Compile(string(document))
	return string(document), err
}

func yamlToJSON(text []byte) ([]byte, error) {
	var file yaml.Node
	if err := yaml.Unmarshal(text, &file); err != nil || len(file.Content) == 0 {
		return text, err
	}
	if _, err := yamlnode.Measure(&file, yamlnode.MaxBytes); err != nil {
		return nil, err
	}
	return json.Marshal(yamlnode.Value(file.Content[0]))
}

// EventTypeTaken is the verdict on an EventSpecification whose type another holds.
func EventTypeTaken(held *eventv1.EventType) object.Verdict {
	return object.Blocked("%s belongs to EventSpecification %s of team %s; choose another type, or wait until that one is deleted",
		held.Spec.Type, held.Spec.Specification.Name, held.Spec.Team)
}
