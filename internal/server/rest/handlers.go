package rest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/roverapi"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/internal/source"
	"github.com/windlass-dev/windlass/internal/validate"
)

var errNoTeam = invalid("team", "a Kubernetes token belongs to no team; give the parameters group and team")

func get(ctx context.Context, q *request) (any, error) { return q.team().Get(ctx, q.kind, q.name) }

func remove(ctx context.Context, q *request) (any, error) {
	return nil, q.team().Delete(ctx, q.object())
}

func getStatus(ctx context.Context, q *request) (any, error) { return q.team().Status(ctx, q.object()) }

func getSecret(ctx context.Context, q *request) (any, error) { return q.team().Secret(ctx, q.name) }

func getInfo(ctx context.Context, q *request) (any, error) {
	return q.team().Info(ctx, []string{q.name}, q.flag(shallow.name))
}

func listInfo(ctx context.Context, q *request) (any, error) {
	wanted := strings.FieldsFunc(strings.Join(q.query["names"], ","), func(r rune) bool { return r == ',' })
	if q.namespace == "" {
		return nil, errNoTeam
	}
	if slices.ContainsFunc(wanted, func(name string) bool { return !isName(name) }) {
		return nil, invalid("names", "must be names of applications, in lower case")
	}
	return q.team().Info(ctx, wanted, q.flag(shallow.name))
}

func rotate(ctx context.Context, q *request) (any, error) {
	answer := roverapi.Rotation{ClientID: names.ClientID(q.namespace, q.name), Message: "the secret is being rotated"}
	answer.Links.Status = q.URL.Path + "/status"
	return answer, q.team().Rotate(ctx, q.name, q.flag("now"))
}

func put(ctx context.Context, q *request) (any, error) {
	body, err := io.ReadAll(q.Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, refusal(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %d MiB", maxBodyBytes>>20)
	} else if err != nil {
		return nil, refusal(http.StatusBadRequest, "the body cannot be read: %v", err)
	}
	m := convert.ReadBody(q.kind, q.name, body, roverapi.HeadKeys...)
	if m.Object == nil {
		return nil, refusal(http.StatusBadRequest, "%v", m.Err)
	}
	m.Object.SetNamespace(q.namespace)
	if err := cmp.Or(m.Err, refuseMasks(m)); err != nil {
		return nil, validate.Explain(m, err)
	}
	outcome, err := q.team().Put(ctx, m.Object, q.flag("dryRun"))
	if problems := validate.Explain(m, err); len(problems) > 0 {
		return nil, problems
	} else if err != nil {
		return nil, err
	}
	for _, warning := range outcome.Warnings {
		m.Warnings = append(m.Warnings, m.LocateWarning(warning))
	}
	return q.team().Show(outcome.Stored, roverapi.Head{Change: outcome.Change, Warnings: m.Warnings}), nil
}

// refuseMasks keeps what was read with an obfuscated token from replacing the real secrets.
func refuseMasks(m convert.Manifest) error {
	for _, field := range scheme.SecretFields(m.Object) {
		if field.Value == roverapi.Mask {
			return source.Problems{m.Locate(field.Path.String(), "this is the mask of a secret; give the secret itself")}
		}
	}
	return nil
}

func (q *request) references(ctx context.Context, reach string, kinds ...string) ([]roverapi.Reference, roverapi.Links, error) {
	all := []roverapi.Reference{}
	for _, kind := range kinds {
		found, err := q.guard.index(ctx, kind, reach)
		if err != nil {
			return nil, roverapi.Links{}, err
		}
		for _, o := range found {
			all = append(all, roverapi.Reference{
				APIVersion: roverv1.GroupVersion.String(), Kind: kind, Namespace: o.Namespace, Name: o.Name,
				Path: roverapi.Collection(kind) + "/" + roverapi.ID(o.Namespace, o.Name),
			})
		}
	}
	return cut(q, all)
}

func listReferences(ctx context.Context, q *request) (any, error) {
	if q.namespace == "" {
		return nil, errNoTeam
	}
	items, links, err := q.references(ctx, q.namespace, roverapi.Kinds...)
	return roverapi.Page[roverapi.Reference]{Items: items, Links: links}, err
}

func list(ctx context.Context, q *request) (any, error) {
	reach := cmp.Or(strings.TrimSuffix(q.query.Get(prefix.name), names.Separator), q.guard.widestReach())
	if parts := strings.Split(reach, names.Separator); len(parts) > 3 || slices.ContainsFunc(parts, func(part string) bool { return !names.IsSlug(part) }) {
		return nil, invalid(prefix.name, "must be <env>--, <env>--<group>-- or <env>--<group>--<team>--")
	}
	found, links, err := q.references(ctx, reach, q.kind)
	if err != nil {
		return nil, err
	}
	page := roverapi.Page[roverapi.Resource]{Items: []roverapi.Resource{}, Links: links}
	for _, o := range found {
		switch resource, err := q.in(o.Namespace).Get(ctx, q.kind, o.Name); {
		case err == nil:
			page.Items = append(page.Items, resource)
		case !apierrors.IsNotFound(err):
			return nil, err
		}
	}
	return page, nil
}
