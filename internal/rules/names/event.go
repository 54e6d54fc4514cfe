package names

import (
	"strings"
)

// Event returns the name of the objects that stand for a type of event. Its last part starts with v,
// so it is never that of an API.
func Event(eventType string) string {
	const maxReadable = 80
	if len(eventType) <= maxReadable {
		return eventType
	}
	return strings.TrimRight(eventType[:maxReadable], ".") + "." + Digest(eventType)[:12] + ".v"
}

// EventSpecification returns the name that a flat file gives the EventSpecification of a type.
func EventSpecification(eventType string) string { return strings.ReplaceAll(eventType, ".", "-") }
