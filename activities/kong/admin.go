package kong

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gokong "github.com/kong/go-kong/kong"

	"github.com/windlass-dev/windlass/internal/rules/object"
)

const schemaViolation = "schema violation"

var errNoAnswer = errors.New("no answer from Kong's Admin API")

// admin is one Kong's Admin API.
type admin struct {
	client *gokong.Client
	http   *http.Client
}

func dial(address string, httpClient *http.Client) (admin, error) {
	client, err := gokong.NewClient(new(strings.TrimRight(address, "/")), httpClient)
	return admin{client, httpClient}, err
}

// list returns the entities of the given kinds that carry all the tags. Pools come with all their
// targets, which Kong lists only pool by pool.
func (a admin) list(ctx context.Context, tags []string, kinds ...kind) ([]entity, error) {
	var all []entity
	for _, k := range kinds {
		found, err := a.pages(ctx, k, "/"+string(k), tags)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
		for _, pool := range ofKinds(found, pools) {
			members, err := a.pages(ctx, targets, targetsOf(pool.ID), nil)
			if err != nil && !gokong.IsNotFoundErr(err) {
				return nil, err
			}
			all = append(all, members...)
		}
	}
	return all, nil
}

func (a admin) pages(ctx context.Context, k kind, path string, tags []string) ([]entity, error) {
	query := struct {
		Size   int    `url:"size"`
		Tags   string `url:"tags,omitempty"`
		Offset string `url:"offset,omitempty"`
	}{Size: 1000, Tags: strings.Join(tags, ",")}
	var all []entity
	for {
		var page struct {
			Data   []entity `json:"data"`
			Offset string   `json:"offset"`
		}
		request, err := a.client.NewRequest(http.MethodGet, path, &query, nil)
		if err == nil {
			_, err = a.client.Do(ctx, request, &page)
		}
		if err != nil {
			return nil, explain("list its "+string(k), err)
		}
		for _, e := range page.Data {
			e.kind = k
			all = append(all, e)
		}
		if query.Offset = page.Offset; query.Offset == "" {
			return all, nil
		}
	}
}

// put creates or replaces an entity by its id, which never takes over a name that another one holds.
func (a admin) put(ctx context.Context, e entity, exists bool) (entity, error) {
	stored, method, path := entity{kind: e.kind}, http.MethodPut, e.path()
	if e.kind == targets && !exists {
		method, path = http.MethodPost, targetsOf(e.Pool.id()) // A PUT never creates a target.
	}
	request, err := a.client.NewRequest(method, path, nil, &e)
	if err == nil {
		_, err = a.client.Do(ctx, request, &stored)
	}
	if refusal, refused := errors.AsType[*gokong.APIError](err); refused && e.confidential {
		cause := "Kong's answer is withheld, as it may repeat a secret"
		if strings.Contains(refusal.Error(), schemaViolation) {
			cause = schemaViolation + "; " + cause
		}
		err = gokong.NewAPIError(refusal.Code(), e.Name+": "+cause)
	}
	return stored, explain("write one of its "+string(e.kind), err)
}

func (a admin) delete(ctx context.Context, e entity) error {
	request, err := a.client.NewRequest(http.MethodDelete, e.path(), nil, nil)
	if err == nil {
		_, err = a.client.Do(ctx, request, nil)
	}
	if gokong.IsNotFoundErr(err) {
		return nil
	}
	return explain("delete one of its "+string(e.kind), err)
}

// explain says what went wrong in Kong's terms, and halts where retrying cannot help.
func explain(action string, err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("%w: %w", errNoAnswer, failure.Err)
	}
	if refusal, ok := errors.AsType[*gokong.APIError](err); ok {
		switch {
		case refusal.Code() == http.StatusUnauthorized || refusal.Code() == http.StatusForbidden:
			return fmt.Errorf("%w: it does not let Windlass in (status %d); check spec.gateway.admin of the Zone", errNoAnswer, refusal.Code())
		case refusal.Code() == http.StatusConflict:
			return object.Blocked("Kong holds an object in the way that this Windlass did not make; an administrator must remove it: %v", refusal).Halt()
		case refusal.Code() == http.StatusBadRequest && strings.Contains(refusal.Error(), schemaViolation):
			return object.Invalid("Kong refuses the settings: %v", refusal).Halt()
		}
	}
	return fmt.Errorf("asking Kong to %s: %w", action, err)
}
