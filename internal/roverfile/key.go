package roverfile

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/windlass-dev/windlass/internal/rules/names"
)

// fields is a part of a resource or of a flat body, as JSON would give it.
type fields = map[string]any

// scalar is the type of a value that has no keys of the file in it.
type scalar int

const (
	text scalar = iota
	number
	flag
	// words is a mapping of any names to texts, tree any mapping at all, and document a tree or its text.
	words
	tree
	document
)

// key is one key of the file, and says where its value is in the resource.
type key struct {
	name, doc string
	// to is a dotted path below that of the enclosing key. A scalar that has neither to nor lens is only checked.
	to   string
	lens *lens

	kind    scalar
	choices []choice
	// pattern is what a text must match, as example does.
	pattern, example string
	// keys make the value a mapping. They may also stand one level down, below one of the wrappers.
	keys     []key
	wrappers []string
	// variants make it one of several mappings, chosen by its key "type", or else by having a variant's marker key.
	variants []key
	marker   string
	// list makes it a list of all that. hides picks the items that another key shows.
	list  bool
	hides func(item fields) bool

	// required is waived by the sibling that unless names.
	required bool
	unless   string
	// Without the sibling that needs names, the value goes to otherwise, or has no effect.
	needs, otherwise string
	// With the sibling that yieldsTo names, the value has no effect.
	yieldsTo string
	// idle says why the key has no effect, and refused why it is an error.
	idle, refused string
}

// choice is a word of the file, and the resource's for it. Both are read in any case, with or without - and _.
type choice struct{ file, resource string }

func (k key) choose(word string) (choice, bool) {
	plain := func(word string) string {
		return strings.ToLower(strings.NewReplacer("-", "", "_", "", " ", "").Replace(word))
	}
	word = plain(word)
	i := slices.IndexFunc(k.choices, func(c choice) bool { return word == plain(c.file) || word == plain(c.resource) })
	if i < 0 {
		return choice{}, false
	}
	return k.choices[i], true
}

// usable returns the names of the keys that have an effect.
func usable(keys []key) (found []string) {
	for _, k := range keys {
		if k.idle == "" && k.refused == "" {
			found = append(found, k.name)
		}
	}
	return found
}

func get(from fields, path string) any {
	if path == "" {
		return from
	}
	value, _, _ := unstructured.NestedFieldNoCopy(from, strings.Split(path, ".")...)
	return value
}

func set(into fields, path string, value any) {
	step, rest, deeper := strings.Cut(path, ".")
	if !deeper {
		into[step] = value
		return
	}
	if into[step] == nil {
		into[step] = fields{}
	}
	set(into[step].(fields), rest, value)
}

func join(parent, path string) string { return strings.Trim(parent+"."+path, ".") }

func items(list any) (found []fields) {
	all, _ := list.([]any)
	for _, item := range all {
		if mapping, isMapping := item.(fields); isMapping {
			found = append(found, mapping)
		}
	}
	return found
}

// lens stands in for a path where a key is not one field of the resource. set returns the paths that it wrote.
type lens struct {
	set func(into fields, value any) []string
	get func(from fields) any
}

var soleUpstream = &lens{
	set: func(api fields, url any) []string {
		api["upstreams"] = []any{fields{"url": url}}
		return []string{"upstreams", "upstreams[0].url"}
	},
	get: func(api fields) any {
		if all := items(api["upstreams"]); len(all) == 1 && all[0]["weight"] == nil && get(api, "traffic.loadBalancing") == nil {
			return all[0]["url"]
		}
		return nil
	},
}

var groupAndTeam = &lens{
	set: func(trusted fields, name any) []string {
		trusted["group"], trusted["team"], _ = strings.Cut(fmt.Sprint(name), names.Separator)
		return []string{"group", "team"}
	},
	get: func(trusted fields) any { return fmt.Sprint(trusted["group"], names.Separator, trusted["team"]) },
}

var securityType = &lens{
	get: func(m2m fields) any {
		if m2m["basic"] != nil && m2m["scopes"] == nil {
			return "basicAuth"
		}
		return "oauth2"
	},
}

// everySubscription is never written: each subscription shows its own setting, so that changing one is enough.
var everySubscription = &lens{
	set: func(spec fields, enabled any) (paths []string) {
		const path = "api.traffic.failover.enabled"
		for i, entry := range items(spec["subscriptions"]) {
			if enabled == true && entry["api"] != nil && get(entry, path) == nil {
				set(entry, path, true)
				paths = append(paths, fmt.Sprintf("subscriptions[%d].api.traffic", i))
			}
		}
		return paths
	},
}

func externalID(scheme string) *lens {
	return &lens{
		set: func(spec fields, id any) []string {
			known, _ := spec["externalIds"].([]any)
			spec["externalIds"] = append(known, fields{"scheme": scheme, "id": id})
			return []string{fmt.Sprintf("externalIds[%d]", len(known)), fmt.Sprintf("externalIds[%d].id", len(known))}
		},
		get: func(spec fields) any {
			for _, item := range items(spec["externalIds"]) {
				if item["scheme"] == scheme {
					return item["id"]
				}
			}
			return nil
		},
	}
}

func hasOwnKey(externalID fields) bool {
	return externalID["scheme"] == "icto" || externalID["scheme"] == "psi"
}
