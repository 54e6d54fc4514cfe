package kongstandin

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const maxBodyBytes = 1 << 20

var notFound = refusal(http.StatusNotFound, "Not found")

func unimplemented(what ...string) *reply {
	return refusal(http.StatusNotImplemented, "the Kong stand-in does not implement "+strings.Join(what, ", "))
}

// failure is an error of Kong's database layer.
func failure(status, code int, name, message string, fields document) *reply {
	r := refusal(status, message)
	r.body["code"], r.body["name"] = code, name
	if fields != nil {
		r.body["fields"] = fields
	}
	return r
}

// address is what a path of the Admin API points at.
type address struct {
	kind *entityKind
	// name is an id or a key, or empty for the whole collection.
	name string
	// under is the parent in a nested path.
	underKind *entityKind
	under     string
}

// ServeAdmin serves the Admin API.
func (k *Kong) ServeAdmin(w http.ResponseWriter, r *http.Request) {
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err != nil {
		refusal(http.StatusRequestEntityTooLarge, "Payload too large").send(w)
		return
	}
	k.answer(r, data).send(w)
}

func (k *Kong) answer(r *http.Request, data []byte) *reply {
	k.mu.Lock()
	defer k.mu.Unlock()
	switch {
	case r.URL.Path == CallsPath:
		return &reply{status: http.StatusOK, body: document{"reads": k.calls.Reads, "writes": k.calls.Writes}}
	case r.URL.Path == DelaysPath && r.Method == http.MethodPut:
		var delays Delays
		if err := json.Unmarshal(data, &delays); err != nil {
			return refusal(http.StatusBadRequest, `send {"routesMs": 0, "pluginsMs": 0}`)
		}
		k.delays = delays
		return &reply{status: http.StatusNoContent}
	case r.Method == http.MethodGet:
		k.calls.Reads++
	default:
		k.calls.Writes++
	}

	body := document{}
	if len(data) > 0 && !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		return unimplemented("bodies other than application/json")
	}
	if len(data) > 0 && (json.Unmarshal(data, &body) != nil || body == nil) {
		return refusal(http.StatusBadRequest, "Cannot parse JSON body")
	}
	at, refused := k.locate(r.URL.EscapedPath())
	switch {
	case refused != nil:
		return refused
	case at.name == "" && r.Method == http.MethodGet:
		return k.list(at, r.URL)
	case at.name == "" && r.Method == http.MethodPost:
		return k.create(at, body)
	case at.name == "":
		return refusal(http.StatusMethodNotAllowed, "Method not allowed")
	}
	return k.answerForEntity(r.Method, at, body)
}

func (k *Kong) locate(path string) (address, *reply) {
	segments := strings.Split(strings.Trim(path, "/"), "/")
	for i, segment := range segments {
		segments[i], _ = url.PathUnescape(segment)
	}
	at := address{kind: kindNamed(segments[0])}
	if at.kind != nil && len(segments) > 2 {
		above := at
		i := slices.IndexFunc(entityKinds, func(kind *entityKind) bool {
			return kind.nestedName == segments[2] && slices.Contains(kind.parents, above.kind)
		})
		above.name = segments[1]
		row := k.lookUp(above)
		if row == nil {
			return at, notFound
		}
		if i < 0 || len(segments) > 4 {
			return at, unimplemented("the path " + path)
		}
		at, segments = address{kind: entityKinds[i], underKind: above.kind, under: text(row, "id")}, segments[2:]
	}
	if at.kind == targetKind && at.underKind == nil {
		return at, notFound
	}
	if at.kind == nil || strings.HasSuffix(path, "/targets/all") || path == "/plugins/enabled" {
		return at, unimplemented("the path " + path)
	}
	if len(segments) == 2 {
		at.name = segments[1]
	}
	return at, nil
}

// lookUp returns the entity at an address, whichever parent it has, or nil.
func (k *Kong) lookUp(at address) document {
	switch {
	case uuidForm.MatchString(at.name):
		return k.tables.rows[at.kind][strings.ToLower(at.name)]
	case at.kind == aclKind || at.kind == targetKind:
		return k.tables.find(at.kind, document{at.kind.parents[0].singular: document{"id": at.under}, at.kind.key: at.name})
	default:
		return k.tables.find(at.kind, document{at.kind.key: at.name})
	}
}

func (k *Kong) answerForEntity(method string, at address, body document) *reply {
	keyField := "id"
	if !uuidForm.MatchString(at.name) {
		keyField = at.kind.key
		if violation, invalid := at.kind.fields[keyField].check(at.name).(string); invalid {
			return failure(http.StatusBadRequest, 10, "invalid unique "+keyField, violation, nil)
		}
	}
	row := k.lookUp(at)
	if method == http.MethodPut && at.kind == targetKind {
		method = http.MethodPatch
	}
	if method == http.MethodPut {
		// The path beats the body, and a PUT takes over an entity of another parent.
		if body[keyField] = at.name; row != nil && (body["id"] == nil || uuidForm.MatchString(text(body, "id"))) {
			body["id"] = row["id"]
		}
		return k.store(at, body, http.StatusOK)
	}
	if at.underKind != nil && parent(row, at.underKind.singular) != at.under {
		return notFound
	}
	switch {
	case method == http.MethodDelete:
		return k.remove(at.kind, row)
	case method == http.MethodPatch && row == nil && at.kind == pluginKind:
		return notFound
	case method == http.MethodPatch && row == nil:
		key := document{keyField: at.name}
		return failure(http.StatusNotFound, 6, "not found", "could not find the entity with '"+uniqueKey(key, []string{keyField})+"'", key)
	case method == http.MethodPatch:
		patched := merge(row, body)
		patched["id"] = row["id"]
		return k.store(at, patched, http.StatusOK)
	case method != http.MethodGet:
		return refusal(http.StatusMethodNotAllowed, "Method not allowed")
	case row == nil:
		return notFound
	}
	return &reply{status: http.StatusOK, body: row}
}
