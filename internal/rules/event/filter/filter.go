// Package filter decides which events a subscriber gets, and which of their fields.
// An event is a well-formed CloudEvent in JSON, and is read in place, never decoded.
package filter

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
)

// CheckAttribute says why no event could have an attribute of this name.
func CheckAttribute(name string) error {
	if name == "" || name == "data" || strings.ContainsFunc(name, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
		return fmt.Errorf("%.64q is not the name of a CloudEvents attribute, such as source or subject; those have only a-z and 0-9", name)
	}
	return nil
}

// Filter is what one subscription sees of a type's events.
type Filter struct{ scopes, own view }

// New compiles a provider's scopes, and the subscriber's own trigger.
func New(scopes []roverv1.EventScope, own roverv1.EventTrigger) (*Filter, error) {
	var f Filter
	for _, scope := range scopes {
		if err := f.scopes.add(scope.Trigger); err != nil {
			return nil, fmt.Errorf("scope %s: %w", scope.Name, err)
		}
	}
	return &f, f.own.add(own)
}

// Apply returns an event as the subscriber may have it, if at all. The subscriber's trigger runs on what
// the scopes leave, or it could test a hidden field's value.
func (f *Filter) Apply(event string) (_ string, selected bool) {
	if event, selected = f.scopes.apply(event); !selected {
		return "", false
	}
	return f.own.apply(event)
}

// view is any number of triggers, merged.
type view struct {
	// selections holds one test of an event for each trigger. One must pass.
	selections       []test
	include, exclude fields
}

func (v *view) add(trigger roverv1.EventTrigger) error {
	selection, err := parseSelection(trigger.SelectionFilter)
	if err != nil {
		return err
	}
	v.selections = append(v.selections, selection)
	response := trigger.ResponseFilter
	if response == nil {
		return nil
	}
	// The modes are kept apart. Under one mode, what a scope hides would become what another shows.
	paths := &v.include
	if response.Mode == roverv1.FilterExclude {
		paths = &v.exclude
	}
	if *paths == nil {
		*paths = fields{}
	}
	for _, path := range response.Paths {
		if err := CheckPath(path); err != nil {
			return err
		}
		paths.add(path)
	}
	return nil
}

func parseSelection(selection *roverv1.SelectionFilter) (_ test, err error) {
	if selection == nil {
		return func(gjson.Result) bool { return true }, nil
	}
	var expression test
	if selection.Expression != nil {
		if expression, err = parseExpression(selection.Expression.Raw); err != nil {
			return nil, err
		}
	}
	return func(event gjson.Result) bool {
		for name, wanted := range selection.Attributes {
			if value := member(event, name); value.Type == gjson.Null || value.String() != wanted {
				return false
			}
		}
		return expression == nil || expression(member(event, "data"))
	}, nil
}

func member(object gjson.Result, name string) gjson.Result { return step{name, byName}.from(object) }

// payload is every way in which an event can carry its data, or lead to it.
var payload = fields{"data": nil, "data_base64": nil, "dataref": nil}

func (v *view) apply(event string) (string, bool) {
	parsed := gjson.Parse(event)
	if len(v.selections) > 0 && !slices.ContainsFunc(v.selections, func(selects test) bool { return selects(parsed) }) {
		return "", false
	}
	if v.include == nil && v.exclude == nil {
		return event, true
	}
	out, data := payload.cut(make([]byte, 0, len(event)), parsed, false), member(parsed, "data")
	if data.Type != gjson.JSON {
		// Text and bytes may hold anything, and no path can take it out of them.
		return string(out), true
	}
	if v.include != nil {
		data = gjson.ParseBytes(v.include.cut(nil, data, true))
	}
	out = v.exclude.cut(append(out[:len(out)-1], `,"data":`...), data, false)
	return string(append(out, '}')), true
}

// Refer returns an event with a link in place of its data. One without data stays as it is.
func Refer(event, link string) string {
	parsed := gjson.Parse(event)
	if !member(parsed, "data").Exists() && !member(parsed, "data_base64").Exists() {
		return event
	}
	out := payload.cut(nil, parsed, false)
	quoted, _ := json.Marshal(link) // A string always encodes.
	return string(out[:len(out)-1]) + `,"dataref":` + string(quoted) + "}"
}

// WithData returns an event with JSON in place of its data_base64.
func WithData(event, data string) string {
	out := fields{"data_base64": nil}.cut(nil, gjson.Parse(event), false)
	return string(out[:len(out)-1]) + `,"data":` + data + "}"
}
