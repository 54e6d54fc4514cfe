package rest

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/windlass-dev/windlass/internal/roverapi"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/source"
)

// request is one from a known caller.
type request struct {
	*http.Request
	guard *guard
	query url.Values
	kind  string
	// namespace and name come from the id. Without one, namespace is that of the query's team, or the caller's.
	namespace, name string
}

// admit reads the id and the query, and refuses a team that the token does not cover.
func (q *request) admit(r route) (err error) {
	if q.query, err = url.ParseQuery(q.URL.RawQuery); err != nil {
		return refusal(http.StatusBadRequest, "the query cannot be read: %v", err)
	}
	if err := checkQuery(q.query, r.query); err != nil {
		return err
	}
	group, team := q.query.Get("group"), q.query.Get("team")
	if id := q.PathValue("id"); id != "" {
		var rest string
		group, rest, _ = strings.Cut(id, names.Separator)
		team, q.name, _ = strings.Cut(rest, names.Separator)
		if !isName(q.name) {
			return invalid("id", "must be <group>--<team>--<name>, in lower case")
		}
	} else if group == "" && team == "" {
		q.namespace = q.guard.home
		return nil
	}
	if q.namespace = names.Join(q.guard.environment, group, team); !names.IsSlug(group) || !names.IsSlug(team) || len(q.namespace) > validation.DNS1123LabelMaxLength {
		return invalid("team", "a group and a team are both needed, in lower-case letters, digits and single dashes")
	}
	return q.guard.checkScope(q.namespace, r.method != http.MethodGet)
}

func isName(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }

func checkQuery(query url.Values, known []parameter) error {
	var usable []string
	for _, p := range known {
		usable = append(usable, p.name)
		if _, err := strconv.ParseBool(query.Get(p.name)); err != nil && query.Has(p.name) && p.schema["type"] == "boolean" {
			return invalid(p.name, "must be true or false")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if len(usable) == 0 {
			return invalid(object.Shorten(name, 80), "this route takes no parameters")
		} else if !slices.Contains(usable, name) {
			return invalid(object.Shorten(name, 80), "there is no such parameter; %s", source.Suggest(name, usable))
		}
	}
	return nil
}

func (q *request) flag(name string) bool {
	value, _ := strconv.ParseBool(q.query.Get(name))
	return value
}

func (q *request) in(namespace string) roverapi.Direct {
	return roverapi.Direct{Kube: q.guard, Namespace: namespace, Masked: !q.guard.rightsIn(namespace).seesSecrets}
}

func (q *request) team() roverapi.Direct { return q.in(q.namespace) }

func (q *request) object() *unstructured.Unstructured {
	return roverapi.Named(q.kind, q.namespace, q.name)
}

// cut returns the page that the query asks for. A cursor is the key of the last item before it,
// so items that come and go between two requests make none of the others appear twice or be missed.
func cut(q *request, all []roverapi.Reference) ([]roverapi.Reference, roverapi.Links, error) {
	links := roverapi.Links{Self: q.URL.RequestURI()}
	limit, err := strconv.Atoi(cmp.Or(q.query.Get("limit"), strconv.Itoa(maxPage)))
	if err != nil || limit < 1 || limit > maxPage {
		return nil, links, invalid("limit", "must be a number from 1 to %d", maxPage)
	}
	if order := q.query.Get("sort"); order != "" && order != "name" {
		return nil, links, invalid("sort", "must be name")
	}
	key := func(r roverapi.Reference) string { return r.Kind + "." + roverapi.ID(r.Namespace, r.Name) }
	cursor := q.query.Get("cursor")
	if kind, _, _ := strings.Cut(cursor, "."); cursor != "" && !slices.Contains(roverapi.Kinds, kind) {
		return nil, links, invalid("cursor", "must be the one from _links.next")
	}
	all = slices.DeleteFunc(all, func(r roverapi.Reference) bool { return key(r) <= cursor })
	slices.SortFunc(all, func(a, b roverapi.Reference) int { return strings.Compare(key(a), key(b)) })
	if len(all) > limit {
		all = all[:limit]
		next := maps.Clone(q.query)
		next.Set("cursor", key(all[limit-1]))
		links.Next = q.URL.Path + "?" + next.Encode()
	}
	return all, links, nil
}
