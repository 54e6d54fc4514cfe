package roverfile

import (
	"slices"

	"go.yaml.in/yaml/v3"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/yamlnode"
)

var eventExposure = []key{
	{name: "eventType", to: "eventType", required: true, doc: "The type of one of the team's EventSpecifications."},
	visibility,
	strategy,
	trustedTeams,
	{name: "scopes", to: "scopes", list: true, doc: "Views of the events. The one named default is for subscribers that ask for none.", keys: []key{
		{name: "name", to: "name", required: true},
		trigger,
	}},
	{name: "additionalPublisherIds", to: "additionalPublisherIds", list: true, doc: "Other applications that may publish, as <group>--<team>--<application>."},
	{name: "eventCategory", idle: "the EventSpecification has the category"},
}

var eventSubscription = []key{
	{name: "eventType", to: "eventType", required: true, doc: "The exact type."},
	{name: "deliveryType", to: "delivery.type", required: true, unless: "callback", doc: "A POST of each event, or a stream that the application opens.", choices: []choice{
		{"callback", string(roverv1.DeliveryCallback)},
		{"call_back", string(roverv1.DeliveryCallback)},
		{"server_sent_event", string(roverv1.DeliveryServerSentEvent)},
		{"sse", string(roverv1.DeliveryServerSentEvent)},
	}},
	{name: "payloadType", to: "delivery.payload", doc: "Whole events (the default), or events with a link to their data.", choices: []choice{
		{"data", string(roverv1.PayloadData)}, {"data_ref", string(roverv1.PayloadDataRef)},
	}},
	{name: "callback", to: "delivery.callback", doc: "The URL to post events to."},
	{name: "eventRetentionTime", to: "delivery.eventRetentionTime", doc: "The age past which an event is no longer delivered, such as 12h or 3d."},
	{name: "circuitBreakerOptOut", to: "delivery.circuitBreakerOptOut", kind: flag, doc: "Keeps calling a callback that keeps failing."},
	{name: "retryableStatusCodes", to: "delivery.retryableStatusCodes", kind: number, list: true, doc: "The callback's answers after which to try again."},
	{name: "redeliveriesPerSecond", to: "delivery.redeliveriesPerSecond", kind: number},
	{name: "enforceGetHttpRequestMethodForHealthCheck", to: "delivery.enforceGetHttpRequestMethodForHealthCheck", kind: flag, doc: "Probes a failing callback with GET, not HEAD."},
	{name: "scopes", to: "scopes", list: true, doc: "Scopes of the exposure."},
	trigger,
}

var trigger = key{name: "trigger", to: "trigger", doc: "Which events, and which of their fields.", keys: []key{
	{name: "responseFilter", to: "responseFilter.paths", list: true, doc: "Fields of the data, such as total.amount."},
	{name: "responseFilterMode", to: "responseFilter.mode", needs: "responseFilter", doc: "Whether those are kept (the default) or removed.", choices: []choice{
		{"include", string(roverv1.FilterInclude)}, {"exclude", string(roverv1.FilterExclude)},
	}},
	{name: "selectionFilter", to: "selectionFilter.attributes", kind: words, doc: "Attributes that must all have these values."},
	{name: "advancedSelectionFilter", to: "selectionFilter.expression", kind: tree, doc: "Lists of and and or, over comparisons such as {gt: {field: $.total, value: 100}}."},
}}

var eventSpec = key{name: "spec", to: "spec", required: true, keys: []key{
	{name: "type", to: "type", required: true, doc: "Lower-case words with dots between them, ending in v<major version>."},
	{name: "version", to: "version", required: true},
	{name: "description", to: "description"},
	{name: "category", to: "category"},
	{name: "specification", to: "specification", kind: document, doc: "The JSON Schema of the events' data, or its text."},
}}

// ReadEventSpecification reads a whole file of that kind. Its schema may still be a mapping.
func ReadEventSpecification(root *yaml.Node) *Reading {
	keys := slices.Clone(file.keys)
	keys[1].choices, keys[len(keys)-1] = nil, eventSpec
	r := &Reading{written: map[string]place{"": {line: root.Line}}}
	return r.asEventSpecification(r.mapping(key{keys: keys}, root, r.written[""]))
}

// ReadEventSpec reads a REST body, which is the spec of such a file.
func ReadEventSpec(body *yaml.Node, name string) *Reading {
	r := &Reading{written: map[string]place{"": {}, "spec": {path: "spec"}, "metadata.name": {field: "id"}}}
	return r.asEventSpecification(fields{"metadata": fields{"name": name}, "spec": r.mapping(eventSpec, body, r.written["spec"])})
}

// EventSpecSchema describes that body.
func EventSpecSchema() *Schema { return eventSpec.schema(false) }

func (r *Reading) asEventSpecification(content fields) *Reading {
	r.finish(content)
	r.Rover.SetKind("EventSpecification")
	return r
}

// free reads a mapping whose keys are the user's own.
func (r *Reading) free(k key, here given) any {
	if here.value.Kind != yaml.MappingNode {
		note(&r.Errors, here.place, "must be a mapping; check the indentation")
		return nil
	}
	if k.kind != words {
		return yamlnode.Value(here.value)
	}
	texts := fields{}
	for _, entry := range yamlnode.Entries(here.value) {
		if texts[entry.Key.Value] = entry.Value.Value; entry.Value.Kind != yaml.ScalarNode || entry.Value.Tag == "!!null" {
			note(&r.Errors, place{join(here.field, object.Shorten(entry.Key.Value, 80)), here.path, entry.Key.Line}, "must be one value")
		}
	}
	return texts
}
