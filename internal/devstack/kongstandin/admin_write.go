package kongstandin

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

func (k *Kong) create(at address, body document) *reply {
	if id := strings.ToLower(text(body, "id")); k.tables.rows[at.kind][id] != nil {
		key := document{"id": id}
		return failure(http.StatusBadRequest, 3, "primary key violation", "primary key violation on key '"+uniqueKey(key, []string{"id"})+"'", key)
	}
	return k.store(at, body, http.StatusCreated)
}

// store checks a whole entity, and writes it.
func (k *Kong) store(at address, body document, status int) *reply {
	kind := at.kind
	if at.underKind != nil {
		body[at.underKind.singular] = document{"id": at.under}
	}
	if body["id"] == nil {
		body["id"] = uuid.NewString()
	}
	if kind.prepare != nil {
		kind.prepare(body)
	}
	var missing []string
	row, violations := kind.fields.fill(body, &missing)
	if kind.refine != nil {
		kind.refine(row, violations, &missing)
	}
	if len(missing) > 0 {
		return unimplemented(missing...)
	}
	if len(violations) > 0 {
		return failure(http.StatusBadRequest, 2, "schema violation", fmt.Sprintf("schema violation (%v)", violations), violations)
	}

	id, now := strings.ToLower(text(row, "id")), float64(time.Now().Unix())
	if row["id"] = id; row["created_at"] == nil {
		row["created_at"] = now
	}
	if _, has := row["updated_at"]; has {
		row["updated_at"] = now
	}
	if row["tags"] != nil {
		row["tags"] = list(distinct(texts(row, "tags"))...)
	}
	if refused := k.link(kind, row); refused != nil {
		return refused
	}
	for _, fields := range kind.constraints(row) {
		if holder, taken := k.tables.ids[kind.name+uniqueKey(row, fields)]; taken && holder != id {
			values := maps.Clone(row)
			maps.DeleteFunc(values, func(name string, _ any) bool { return !slices.Contains(fields, name) })
			return failure(http.StatusConflict, 5, "unique constraint violation", "UNIQUE violation detected on '"+uniqueKey(row, fields)+"'", values)
		}
	}
	k.write(kind, id, row)
	return &reply{status: status, body: row}
}

// link turns row's foreign keys into ids of entities that exist.
func (k *Kong) link(kind *entityKind, row document) *reply {
	for _, p := range kind.parents {
		given := part(row, p.singular)
		if given == nil {
			row[p.singular] = nil
			continue
		}
		if given["id"] == nil {
			if given = k.tables.find(p, document{p.key: given[p.key]}); given == nil {
				complaint := fmt.Sprintf("the foreign key cannot be resolved with '%s' for an existing '%s' entity", uniqueKey(part(row, p.singular), []string{p.key}), p.name)
				return failure(http.StatusBadRequest, 13, "foreign keys unresolved", fmt.Sprintf("foreign key unresolved (%s.%s: %s)", p.singular, p.key, complaint),
					document{p.singular: document{p.key: complaint}})
			}
		}
		key := document{"id": given["id"]}
		if row[p.singular] = key; k.tables.rows[p][text(key, "id")] == nil {
			return failure(http.StatusBadRequest, 4, "foreign key violation",
				fmt.Sprintf("the foreign key '%s' does not reference an existing '%s' entity.", uniqueKey(key, []string{"id"}), p.name), document{p.singular: key})
		}
	}
	return nil
}

// remove deletes an entity with all that hangs on it, except that routes hold their service back.
func (k *Kong) remove(kind *entityKind, row document) *reply {
	id := text(row, "id")
	if row == nil {
		return &reply{status: http.StatusNoContent}
	}
	if kind == serviceKind && len(k.tables.children(routeKind, id)) > 0 {
		return failure(http.StatusBadRequest, 4, "foreign key violation", "an existing 'routes' entity references this 'services' entity", document{"@referenced_by": "routes"})
	}
	for _, childKind := range entityKinds {
		for _, child := range k.tables.children(childKind, id) {
			k.write(childKind, child, nil)
		}
	}
	k.write(kind, id, nil)
	return &reply{status: http.StatusNoContent}
}

// merge lays patch over base: records field by field, all else whole.
func merge(base, patch document) document {
	merged := maps.Clone(base)
	for name, value := range patch {
		if inner, isRecord := value.(document); isRecord && part(base, name) != nil && part(base, name)["id"] == nil {
			value = merge(part(base, name), inner)
		}
		merged[name] = value
	}
	return merged
}

func distinct(values []string) []string {
	var kept []string
	for _, value := range values {
		if !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}
