package roverapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/apply"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/roverfile"
	"github.com/windlass-dev/windlass/internal/source"
)

// Remote asks a server what Direct would ask Kubernetes, and returns the same errors.
type Remote struct {
	// HTTP adds the bearer token.
	HTTP *http.Client
	// ServerURL may or may not end in Root.
	ServerURL string
	Namespace string
}

var errNotServed = errors.New("a team token covers only Rovers, ApiSpecifications and EventSpecifications; for this, unset ROVER_TOKEN or give --kubeconfig")

func (r Remote) path(kind, name string) string {
	return Collection(kind) + "/" + url.PathEscape(ID(r.Namespace, name))
}

// Serves refuses an object that the API has no route for.
func (Remote) Serves(o *unstructured.Unstructured) error {
	if o.GroupVersionKind().GroupVersion() != roverv1.GroupVersion || !slices.Contains(Kinds, o.GetKind()) {
		return errNotServed
	}
	return nil
}

// Put applies a Rover or a specification. The outcome has no stored object.
func (r Remote) Put(ctx context.Context, o *unstructured.Unstructured, dryRun bool) (apply.Outcome, error) {
	body := convert.WriteSpecification(o)
	if o.GetKind() == EventSpecification {
		body = specOf(o)
	}
	if o.GetKind() == Rover {
		unsaid, err := roverfile.Unsaid(o)
		if err != nil {
			return apply.Outcome{}, err
		}
		refusal := Error{Status: http.StatusBadRequest, Detail: "some fields cannot be sent with a team token"}
		for _, path := range unsaid {
			refusal.Fields = append(refusal.Fields, source.Problem{Path: path, Detail: "this cannot be sent with a team token; mend or remove it, or use a kubeconfig"})
		}
		if len(unsaid) > 0 {
			return apply.Outcome{}, refusal.asStatus()
		}
		body = roverfile.WriteSpec(o)
	}
	head, err := call[Head](ctx, r, http.MethodPut, r.path(o.GetKind(), o.GetName())+"?dryRun="+strconv.FormatBool(dryRun), body)
	outcome := apply.Outcome{Change: head.Change}
	for _, warning := range head.Warnings {
		outcome.Warnings = append(outcome.Warnings, strings.TrimPrefix(warning.Path+": "+warning.Detail, ": "))
	}
	return outcome, err
}

// Delete deletes one.
func (r Remote) Delete(ctx context.Context, o *unstructured.Unstructured) error {
	if o.GetKind() == Specification {
		if err := r.checkSameAPI(ctx, o); err != nil {
			return err
		}
	}
	_, err := call[struct{}](ctx, r, http.MethodDelete, r.path(o.GetKind(), o.GetName()), nil)
	return err
}

// checkSameAPI is up to the client, as the server is told only the name of what to delete.
func (r Remote) checkSameAPI(ctx context.Context, o *unstructured.Unstructured) error {
	body, err := call[json.RawMessage](ctx, r, http.MethodGet, r.path(Specification, o.GetName()), nil)
	if err != nil {
		return err
	}
	if stored := convert.ReadBody(Specification, o.GetName(), body).Object; stored != nil {
		return apply.CheckSameAPI(stored, o)
	}
	return nil
}

// Status returns the status of one.
func (r Remote) Status(ctx context.Context, o *unstructured.Unstructured) (Status, error) {
	return call[Status](ctx, r, http.MethodGet, r.path(o.GetKind(), o.GetName())+"/status", nil)
}

// Get returns one.
func (r Remote) Get(ctx context.Context, kind, name string) (Resource, error) {
	return call[Resource](ctx, r, http.MethodGet, r.path(kind, name), nil)
}

// List returns all of a kind, from all pages.
func (r Remote) List(ctx context.Context, kind string) ([]Resource, error) {
	resources := []Resource{}
	for query, more := "prefix="+url.QueryEscape(r.Namespace), true; more; {
		page, err := call[Page[Resource]](ctx, r, http.MethodGet, Collection(kind)+"?"+query, nil)
		if err != nil {
			return nil, err
		}
		resources = append(resources, page.Items...)
		_, query, more = strings.Cut(page.Links.Next, "?")
	}
	return resources, nil
}

// Info is as Direct.Info.
func (r Remote) Info(ctx context.Context, applications []string, shallow bool) (Info, error) {
	query := url.Values{"names": applications, "shallowInfo": {strconv.FormatBool(shallow)}}
	return call[Info](ctx, r, http.MethodGet, "/rovers/info?"+query.Encode(), nil)
}

// Rotate is as Direct.Rotate.
func (r Remote) Rotate(ctx context.Context, name string, now bool) error {
	_, err := call[Rotation](ctx, r, http.MethodPatch, r.path(Rover, name)+"/secret?now="+strconv.FormatBool(now), nil)
	return err
}

// Secret is as Direct.Secret.
func (r Remote) Secret(ctx context.Context, name string) (SecretStatus, error) {
	return call[SecretStatus](ctx, r, http.MethodGet, r.path(Rover, name)+"/secret/status", nil)
}

func call[Answer any](ctx context.Context, r Remote, method, path string, body map[string]any) (answer Answer, _ error) {
	var sent []byte
	if body != nil {
		var err error
		if sent, err = json.Marshal(body); err != nil {
			return answer, err
		}
	}
	status, received, err := r.send(ctx, method, path, sent)
	for tries := 1; status == http.StatusTooManyRequests && tries < 10 && ctx.Err() == nil; tries++ {
		time.Sleep(time.Second)
		status, received, err = r.send(ctx, method, path, sent)
	}
	var problem Error
	switch {
	case err != nil || status == http.StatusNoContent:
		return answer, err
	case status < http.StatusMultipleChoices && json.Unmarshal(received, &answer) == nil:
		return answer, nil
	case json.Unmarshal(received, &problem) == nil && problem.Title != "":
		return answer, problem.asStatus()
	}
	return answer, fmt.Errorf("the server's answer, with status %d, cannot be read", status)
}

func (r Remote) send(ctx context.Context, method, path string, body []byte) (status int, received []byte, _ error) {
	const maxAnswer = 128 << 20
	root := strings.TrimSuffix(strings.TrimRight(r.ServerURL, "/"), Root) + Root
	request, err := http.NewRequestWithContext(ctx, method, root+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := r.HTTP.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	if response.Header.Get(MarkHeader) == "" && response.StatusCode != http.StatusTooManyRequests {
		return 0, nil, &url.Error{Op: method, URL: root, Err: fmt.Errorf("the answer, %s, is not from windlass-server; check the address, and any proxy before it", response.Status)}
	}
	received, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	return response.StatusCode, received, err
}

func (p Error) asStatus() error {
	status := metav1.Status{Code: int32(p.Status), Message: p.Detail, Details: &metav1.StatusDetails{}} //nolint:gosec // An HTTP status fits.
	for _, field := range p.Fields {
		status.Details.Causes = append(status.Details.Causes, metav1.StatusCause{Field: field.Path, Message: field.Detail})
	}
	return &apierrors.StatusError{ErrStatus: status}
}
