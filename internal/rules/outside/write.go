// Package outside describes writes to Kong, Keycloak and registries before they are made.
package outside

import (
	"cmp"
	"slices"
	"strings"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Action is what a Write does.
type Action string

// The actions.
const (
	Create Action = "create"
	Change Action = "change"
	Delete Action = "delete"
)

// Write is one object that would be created, changed or deleted. It names no value, and so no secret.
type Write struct {
	Action Action `json:"action"`
	// System is Kong, Keycloak or registry, or Kubernetes for a client's Secret.
	System string `json:"system"`
	// Place is the Zone or Registry, as <namespace>/<name>, or a Secret's namespace.
	Place string `json:"place"`
	// Kind is the system's own word, such as route or client.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Owner is the resource that the object is made for. An object that somebody added by hand has the Zone.
	Owner object.Ref `json:"owner"`
}

func (w Write) String() string {
	return string(w.Action) + " " + w.Kind + " " + w.Name + " in " + w.System + " of " + w.Place + ", for " + w.Owner.String()
}

// Sorted puts writes into an order that depends on nothing else, without repeats.
func Sorted(writes []Write) []Write {
	slices.SortFunc(writes, func(a, b Write) int {
		return cmp.Or(strings.Compare(a.Place, b.Place), strings.Compare(a.Owner.String(), b.Owner.String()), strings.Compare(a.String(), b.String()))
	})
	return slices.Compact(writes)
}
