package rest

import (
	"context"
	"net/http"
	"slices"

	"github.com/windlass-dev/windlass/internal/roverapi"
)

// route is one operation. Both the handler and the OpenAPI document are made of these.
type route struct {
	method, path, kind string
	id, summary        string
	query              []parameter
	// body and answer name schemas of the OpenAPI document.
	body, answer string
	status       int
	handle       func(context.Context, *request) (any, error)
}

// parameter is one of the query. Any other is refused, so that a mistyped dryRun stores nothing.
type parameter struct {
	name, doc string
	schema    jsonObject
}

const maxPage = 20

var (
	isText, isFlag = jsonObject{"type": "string"}, jsonObject{"type": "boolean", "default": false}

	paging = []parameter{
		{"cursor", "Where the page starts, from _links.next.", isText},
		{"limit", "The most items on the page.", jsonObject{"type": "integer", "minimum": 1, "maximum": maxPage, "default": maxPage}},
		{"sort", "Items are always in the order of their ids.", jsonObject{"enum": []string{"name"}}},
	}
	ofTeam  = []parameter{{"group", "With team, another team than the token's own.", isText}, {"team", "See group.", isText}}
	prefix  = parameter{"prefix", "Only what is in <env>--<group>-- or <env>--<group>--<team>--.", isText}
	shallow = parameter{"shallowInfo", "Leaves the exposures and subscriptions out.", isFlag}
)

func routes() []route {
	all := []route{
		{
			method: http.MethodGet, path: "/rovers/info", id: "listInfo", summary: "Credentials, addresses and status of a team's applications",
			query:  append([]parameter{{"names", "Only these applications.", jsonObject{"type": "array", "items": isText}}, shallow}, ofTeam...),
			answer: "Info", status: http.StatusOK, handle: listInfo,
		},
		{
			method: http.MethodGet, path: "/rovers/{id}/info", id: "getInfo", summary: "Credentials, addresses and status of one application",
			query: []parameter{shallow}, answer: "Info", status: http.StatusOK, handle: getInfo,
		},
		{
			method: http.MethodPatch, path: "/rovers/{id}/secret", id: "rotateSecret", summary: "Ask for a new secret; 409 during a rotation",
			query: []parameter{{"now", "Ends the old secret without a grace period.", isFlag}}, answer: "Rotation", status: http.StatusAccepted, handle: rotate,
		},
		{
			method: http.MethodGet, path: "/rovers/{id}/secret/status", id: "getSecret", summary: "The secrets, once no rotation is under way",
			answer: "SecretStatus", status: http.StatusOK, handle: getSecret,
		},
		{
			method: http.MethodGet, path: "/resources", id: "listResources", summary: "References to all that a team owns",
			query: slices.Concat(paging, ofTeam), answer: "ReferencePage", status: http.StatusOK, handle: listReferences,
		},
		{
			method: http.MethodPost, path: "/plan", id: "plan", summary: "What applying or deleting some of a team's objects would do",
			query: ofTeam, body: "PlanRequest", answer: "Plan", status: http.StatusOK, handle: reviewPlan,
		},
	}
	for _, kind := range roverapi.Kinds {
		many, one := roverapi.Collection(kind), roverapi.Collection(kind)+"/{id}"
		all = append(all, []route{
			{
				method: http.MethodGet, path: many, kind: kind, id: "list" + kind + "s", summary: "A page of those that the token covers",
				query: append([]parameter{prefix}, paging...), answer: kind + "Page", status: http.StatusOK, handle: list,
			},
			{method: http.MethodGet, path: one, kind: kind, id: "get" + kind, summary: "Read one", answer: kind + "Response", status: http.StatusOK, handle: get},
			{
				method: http.MethodPut, path: one, kind: kind, id: "put" + kind, summary: "Create or replace one",
				query: []parameter{{"dryRun", "Checks everything and stores nothing.", isFlag}}, body: kind, answer: kind + "Response", status: http.StatusAccepted, handle: put,
			},
			{method: http.MethodDelete, path: one, kind: kind, id: "delete" + kind, summary: "Delete one", status: http.StatusNoContent, handle: remove},
			{
				method: http.MethodGet, path: one + "/status", kind: kind, id: "get" + kind + "Status", summary: "How far it has come",
				answer: "Status", status: http.StatusOK, handle: getStatus,
			},
		}...)
	}
	return all
}
