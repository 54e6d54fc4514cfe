package kongstandin

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	maxPageSize   = 1000
	maxFilterTags = 5
)

func (k *Kong) list(at address, location *url.URL) *reply {
	query := location.Query()
	size, err := strconv.Atoi(cmp.Or(query.Get("size"), "100"))
	if err != nil {
		return failure(http.StatusBadRequest, 9, "invalid size", "size must be a number", nil)
	}
	if size < 1 || size > maxPageSize {
		return failure(http.StatusBadRequest, 9, "invalid size", "size must be an integer between 1 and 1000", nil)
	}
	after := []string{""}
	if offset := query.Get("offset"); offset != "" {
		if data, _ := base64.RawStdEncoding.DecodeString(offset); json.Unmarshal(data, &after) != nil || len(after) != 1 {
			return failure(http.StatusBadRequest, 7, "invalid offset", "'"+offset+"' is not a valid offset: bad json encoding", nil)
		}
	}
	ids, refused := k.choose(at, query)
	if refused != nil {
		return refused
	}

	ids = slices.DeleteFunc(ids, func(id string) bool { return id <= after[0] })
	slices.Sort(ids)
	rows := []document{}
	for _, id := range ids[:min(size, len(ids))] {
		rows = append(rows, k.tables.rows[at.kind][id])
	}
	page := document{"data": rows, "next": nil}
	if len(ids) > size {
		offset := base64.RawStdEncoding.EncodeToString([]byte(`["` + ids[size-1] + `"]`))
		query.Set("offset", offset)
		page["offset"], page["next"] = offset, location.Path+"?"+query.Encode()
	}
	return &reply{status: http.StatusOK, body: page}
}

// choose returns the ids that a list call asks for. As in Kong, a nested list ignores tags.
func (k *Kong) choose(at address, query url.Values) ([]string, *reply) {
	filter := query.Get("tags")
	tags := strings.FieldsFunc(filter, func(r rune) bool { return r == ',' || r == '/' })
	badFilter := func(complaint string) ([]string, *reply) {
		refused := failure(http.StatusBadRequest, 11, "invalid options", "invalid option (tags: "+complaint+")", nil)
		refused.body["options"] = document{"tags": complaint}
		return nil, refused
	}
	switch {
	case at.underKind != nil:
		return k.tables.children(at.kind, at.under), nil
	case at.kind == consumerKind && query.Has("custom_id"):
		if row := k.tables.find(at.kind, document{"custom_id": query.Get("custom_id")}); row != nil {
			return []string{text(row, "id")}, nil
		}
		return nil, nil
	case !query.Has("tags"):
		return slices.Collect(maps.Keys(k.tables.rows[at.kind])), nil
	case len(tags) == 0:
		return badFilter("cannot be null")
	case strings.Contains(filter, ",") && strings.Contains(filter, "/"):
		return badFilter("invalid filter syntax")
	case len(tags) > maxFilterTags:
		return badFilter("cannot query more than 5 tags")
	}
	return k.tables.tagged(at.kind, tags, !strings.Contains(filter, "/")), nil
}
