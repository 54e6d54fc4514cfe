package kongstandin

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// tables is the stand-in's database.
type tables struct {
	rows map[*entityKind]map[string]document
	// ids finds a row by the values of a unique set of fields.
	ids map[string]string
	// sets finds rows by a tag or by a parent's id.
	sets map[setKey]map[string]bool
}

type setKey struct {
	kind *entityKind
	// by is a parent's id, or "tag:" and a tag.
	by string
}

func newTables() *tables {
	t := &tables{rows: map[*entityKind]map[string]document{}, ids: map[string]string{}, sets: map[setKey]map[string]bool{}}
	for _, kind := range entityKinds {
		t.rows[kind] = map[string]document{}
	}
	return t
}

// uniqueKey renders the values of fields as Kong's messages do.
func uniqueKey(row document, fields []string) string {
	pairs := make([]string, len(fields))
	for i, name := range fields {
		switch value := row[name].(type) {
		case document:
			pairs[i] = name + "=" + uniqueKey(value, []string{"id"})
		case string:
			pairs[i] = fmt.Sprintf("%s=%q", name, value)
		default:
			pairs[i] = name + "=null"
		}
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

// constraints returns the unique sets that bind a row. A single field binds only if it has a value.
func (k *entityKind) constraints(row document) [][]string {
	return slices.DeleteFunc(slices.Clone(k.unique), func(fields []string) bool { return len(fields) == 1 && row[fields[0]] == nil })
}

func (k *entityKind) setsOf(row document) []setKey {
	var keys []setKey
	for _, tag := range texts(row, "tags") {
		keys = append(keys, setKey{k, "tag:" + tag})
	}
	for _, p := range k.parents {
		keys = append(keys, setKey{k, parent(row, p.singular)})
	}
	return keys
}

// set stores a row, or removes it if row is nil.
func (t *tables) set(kind *entityKind, id string, row document) {
	if old := t.rows[kind][id]; old != nil {
		for _, fields := range kind.constraints(old) {
			delete(t.ids, kind.name+uniqueKey(old, fields))
		}
		for _, key := range kind.setsOf(old) {
			if delete(t.sets[key], id); len(t.sets[key]) == 0 {
				delete(t.sets, key)
			}
		}
		delete(t.rows[kind], id)
	}
	if row == nil {
		return
	}
	t.rows[kind][id] = row
	for _, fields := range kind.constraints(row) {
		t.ids[kind.name+uniqueKey(row, fields)] = id
	}
	for _, key := range kind.setsOf(row) {
		if t.sets[key] == nil {
			t.sets[key] = map[string]bool{}
		}
		t.sets[key][id] = true
	}
}

// find returns the row with these values of a unique set of fields, or nil.
func (t *tables) find(kind *entityKind, values document) document {
	return t.rows[kind][t.ids[kind.name+uniqueKey(values, slices.Sorted(maps.Keys(values)))]]
}

// children returns the ids of a parent's rows of one kind, in order.
func (t *tables) children(kind *entityKind, parentID string) []string {
	return slices.Sorted(maps.Keys(t.sets[setKey{kind, parentID}]))
}

// tagged returns the ids of the rows with all of the tags, or with any.
func (t *tables) tagged(kind *entityKind, tags []string, all bool) []string {
	sets := make([]map[string]bool, len(tags))
	for i, tag := range tags {
		sets[i] = t.sets[setKey{kind, "tag:" + tag}]
	}
	found := map[string]bool{}
	if !all {
		for _, set := range sets {
			maps.Copy(found, set)
		}
		return slices.Collect(maps.Keys(found))
	}
	smallest := slices.MinFunc(sets, func(a, b map[string]bool) int { return len(a) - len(b) })
	return slices.DeleteFunc(slices.Collect(maps.Keys(smallest)), func(id string) bool {
		return slices.ContainsFunc(sets, func(set map[string]bool) bool { return !set[id] })
	})
}

func (t *tables) groupsOf(consumer string) []string {
	var groups []string
	for _, id := range t.children(aclKind, consumer) {
		groups = append(groups, text(t.rows[aclKind][id], "group"))
	}
	return groups
}
