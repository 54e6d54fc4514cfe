package roverfile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/yamlnode"
	"github.com/windlass-dev/windlass/internal/source"
)

// maxProblems bounds the errors, and the warnings, of one Rover.
const maxProblems = 100

// Reading is what a file says. With errors, Rover holds the part that could be read.
type Reading struct {
	Rover            *unstructured.Unstructured
	Errors, Warnings source.Problems
	// written has, for a path of the resource, the field and line that it came from.
	written map[string]place
}

// place is where a value is: in the file, and in the resource.
type place struct {
	field, path string
	line        int
}

// Read reads a whole file. Its aliases must be known to end.
func Read(root *yaml.Node) *Reading {
	r := &Reading{written: map[string]place{"": {line: root.Line}}}
	r.finish(r.mapping(file, root, r.written[""]))
	return r
}

// ReadSpec reads a REST body, which is a file's spec.
func ReadSpec(body *yaml.Node, name string) *Reading {
	r := &Reading{written: map[string]place{"": {}, "spec": {path: "spec"}, "metadata.name": {field: "id"}}}
	r.finish(fields{"metadata": fields{"name": name}, "spec": r.mapping(spec, body, r.written["spec"])})
	return r
}

func (r *Reading) finish(rover fields) {
	r.Rover = &unstructured.Unstructured{Object: rover}
	r.Rover.SetGroupVersionKind(roverv1.GroupVersion.WithKind("Rover"))
}

// Locate states a problem with a path of the resource in the file's own terms.
func (r *Reading) Locate(path, detail string) source.Problem {
	nearest := path
	for _, known := r.written[nearest]; !known; _, known = r.written[nearest] {
		nearest = nearest[:max(strings.LastIndexAny(nearest, ".["), 0)]
	}
	if nearest != path {
		detail = path[strings.LastIndex(path, ".")+1:] + ": " + detail
	}
	return source.Problem{Field: r.written[nearest].field, Path: path, Line: r.written[nearest].line, Detail: detail}
}

func note(list *source.Problems, at place, format string, args ...any) {
	if len(*list) < maxProblems {
		*list = append(*list, source.Problem{Field: at.field, Path: at.path, Line: at.line, Detail: fmt.Sprintf(format, args...)})
	}
}

// given is a key as the file has it.
type given struct {
	place
	value *yaml.Node
}

// collect returns the keys of a mapping and its wrappers that have a value, and warns about the unknown ones.
func (r *Reading) collect(k key, node *yaml.Node, at place) map[string]given {
	if node.Kind != yaml.MappingNode {
		note(&r.Errors, at, "must be a mapping with keys such as %s; check the indentation", usable(k.keys)[0])
		return nil
	}
	found := map[string]given{}
	for _, entry := range yamlnode.Entries(node) {
		name := entry.Key.Value
		here := place{field: join(at.field, object.Shorten(name, 80)), line: entry.Key.Line}
		more := map[string]given{}
		switch {
		case entry.Value.Tag == "!!null" && slices.Contains(k.wrappers, name):
		case slices.Contains(k.wrappers, name):
			more = r.collect(key{keys: k.keys}, entry.Value, here)
		case slices.ContainsFunc(k.keys, func(known key) bool { return known.name == name }):
			if entry.Value.Tag != "!!null" {
				more[name] = given{here, entry.Value}
			}
		case !parked(entry) && len(r.Warnings) < maxProblems:
			note(&r.Warnings, here, "this key is unknown and has no effect; %s", source.Suggest(name, append(usable(k.keys), k.wrappers...)))
		}
		for _, name := range slices.Sorted(maps.Keys(more)) {
			if first, twice := found[name]; twice {
				note(&r.Errors, more[name].place, "this repeats %s; remove one", first.field)
			}
			found[name] = more[name]
		}
	}
	return found
}

// parked reports whether an unknown key is plainly meant as one: an extension, or a home for anchors.
func parked(entry yamlnode.Entry) bool {
	return strings.HasPrefix(entry.Key.Value, "x-") || strings.HasPrefix(entry.Key.Value, ".") || entry.Key.Value == "$schema" ||
		entry.Value.Anchor != "" || slices.ContainsFunc(entry.Value.Content, func(child *yaml.Node) bool { return child.Anchor != "" })
}

func (r *Reading) mapping(k key, node *yaml.Node, at place) fields {
	into := fields{}
	r.fill(into, k, node, at)
	return into
}

func (r *Reading) fill(into fields, k key, node *yaml.Node, at place) {
	found := r.collect(k, node, at)
	has := func(name string) bool { return found[name].value != nil }
	for _, child := range k.keys {
		if child.needs != "" && !has(child.needs) {
			child.to = child.otherwise
		}
		here := found[child.name]
		if child.to != "" {
			here.path = join(at.path, child.to)
		} else if child.lens == soleUpstream {
			here.path = join(at.path, "upstreams")
		}
		switch {
		case !has(child.name):
			if found != nil && child.required && !has(child.unless) {
				note(&r.Errors, place{join(at.field, child.name), here.path, at.line}, "is missing; add it")
			}
		case child.refused != "":
			if here.value.Kind == yaml.ScalarNode || len(here.value.Content) > 0 {
				note(&r.Errors, here.place, "%s; remove the key", child.refused)
			}
		case child.idle != "":
			note(&r.Warnings, here.place, "has no effect: %s", child.idle)
		case child.needs != "" && child.to == "":
			note(&r.Warnings, here.place, "has no effect without %s", child.needs)
		case has(child.yieldsTo):
			note(&r.Warnings, here.place, "has no effect beside %s; remove one of them", child.yieldsTo)
		case child.keys != nil && child.to == "":
			r.fill(into, child, here.value, place{here.field, at.path, here.line})
		default:
			r.store(into, child, here, at.path)
		}
	}
}

func (r *Reading) store(into fields, k key, here given, parent string) {
	var value any
	if k.list {
		value = r.list(k, here)
	} else {
		value = r.item(k, here)
	}
	switch mapping, isMapping := value.(fields); {
	case value == nil || isMapping && len(mapping) == 0 && !k.required:
	case k.to != "":
		set(into, k.to, value)
	case k.lens != nil && k.lens.set != nil:
		for _, path := range k.lens.set(into, value) {
			r.written[join(parent, path)] = here.place
		}
	}
}

func (r *Reading) list(k key, here given) any {
	r.written[here.path] = here.place
	nodes := here.value.Content
	if here.value.Kind == yaml.ScalarNode && k.keys == nil && k.variants == nil {
		nodes = []*yaml.Node{here.value}
	} else if here.value.Kind != yaml.SequenceNode {
		note(&r.Errors, here.place, `must be a list; start each item with "- "`)
		return nil
	}
	var values []any
	for i, node := range nodes {
		at := place{fmt.Sprintf("%s[%d]", here.field, i), fmt.Sprintf("%s[%d]", here.path, len(values)), node.Line}
		if node = yamlnode.Resolve(node); node.Tag == "!!null" {
			note(&r.Warnings, at, "this item is empty and has no effect")
		} else if value := r.item(k, given{at, node}); value != nil {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return nil
	}
	return values
}

func (r *Reading) item(k key, here given) any {
	if here.path != "" {
		r.written[here.path] = here.place
	}
	switch {
	case k.variants != nil:
		return r.variant(k, here)
	case k.keys != nil:
		return r.mapping(k, here.value, here.place)
	case k.kind == words, k.kind == tree, k.kind == document && here.value.Kind != yaml.ScalarNode:
		return r.free(k, here)
	case here.value.Kind != yaml.ScalarNode:
		note(&r.Errors, here.place, `must be one value, not a list or mapping; put text that has ": " in quotes`)
		return nil
	}
	return r.scalar(k, here.value.Value, here.place)
}

func (r *Reading) variant(k key, here given) fields {
	name := source.Text(here.value, "type")
	i := slices.IndexFunc(k.variants, func(v key) bool {
		return strings.EqualFold(v.name, name) || name == "" && v.marker != "" && source.Text(here.value, v.marker) != ""
	})
	if i < 0 && name != "" {
		_, line := source.Find(here.value, "type")
		note(&r.Errors, place{here.field + ".type", here.path, line}, "%q is unknown; %s", object.Shorten(name, 80), source.Suggest(name, usable(k.variants)))
		return fields{}
	}
	chosen := k.variants[max(i, 0)]
	if chosen.refused != "" {
		note(&r.Errors, here.place, "%s; remove the entry", chosen.refused)
		return fields{}
	}
	here.path = join(here.path, chosen.to)
	return fields{chosen.to: r.item(chosen.typed(), here)}
}

// typed returns a variant with the key that names it.
func (k key) typed() key {
	name := key{name: "type", choices: []choice{{k.name, k.name}}, lens: &lens{get: func(fields) any { return k.name }}}
	k.keys = append([]key{name}, k.keys...)
	return k
}

// scalar goes by the text as it was written, so that the password 0123 is not the number 83. Only choices and
// patterns repeat the text in an error, as any other may be a secret.
func (r *Reading) scalar(k key, written string, at place) any {
	word := strings.TrimSpace(written)
	switch {
	case k.kind == number:
		if value, err := strconv.ParseInt(strings.TrimSuffix(word, ".0"), 10, 32); err == nil {
			return value
		}
		note(&r.Errors, at, "must be a whole number in plain digits, such as 1000")
	case k.kind == flag:
		if value, known := map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}[strings.ToLower(word)]; known {
			return value
		}
		note(&r.Errors, at, "must be true or false")
	case written == "" && (k.required || k.list):
		note(&r.Errors, at, "is empty; give it a value")
	case written == "":
		note(&r.Warnings, at, "is empty and has no effect; if a variable fills it, check that")
	case k.choices != nil:
		return r.chosen(k, word, at)
	case k.pattern != "" && !regexp.MustCompile(k.pattern).MatchString(written):
		note(&r.Errors, at, "%q must have the form of %s", object.Shorten(written, 80), k.example)
	default:
		return written
	}
	return nil
}

func (r *Reading) chosen(k key, word string, at place) any {
	switch chosen, known := k.choose(word); {
	case !known:
		var words []string
		for _, c := range k.choices {
			words = append(words, c.file)
		}
		note(&r.Errors, at, "%q is unknown; %s", object.Shorten(word, 80), source.Suggest(word, words))
	case chosen.resource == "":
		note(&r.Warnings, at, "%s has no effect", chosen.file)
	default:
		return chosen.resource
	}
	return nil
}
