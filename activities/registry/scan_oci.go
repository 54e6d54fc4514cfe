package registry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/errcode"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
)

var errTooManyListed = fmt.Errorf("there are more than the limit of %d entries to look at; narrow spec.discovery", discovery.MaxListed)

func answered(err error, statuses ...int) bool {
	refusal, ok := errors.AsType[*errcode.ErrorResponse](err)
	return ok && slices.Contains(statuses, refusal.StatusCode)
}

func (s *scan) listRepositories(ctx context.Context) ([]string, error) {
	if !s.task.Whole {
		return slices.Clone(s.task.Repositories), nil
	}
	if explicit := s.spec.Discovery.Repositories; len(explicit) > 0 {
		return slices.Clone(explicit), nil
	}
	registry, err := remote.NewRegistry(s.spec.Hostname)
	if err != nil {
		return nil, err
	}
	registry.Client, registry.PlainHTTP = s.oci, s.spec.PlainHTTP
	var paths []string
	err = registry.Repositories(ctx, "", func(page []string) error {
		if paths = append(paths, page...); len(paths) > discovery.MaxListed {
			return errTooManyListed
		}
		return nil
	})
	if answered(err, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed) {
		return nil, fmt.Errorf("%w; if it has no catalog call, list spec.discovery.repositories", s.explain(err))
	}
	return paths, s.explain(err)
}

// listTags fails only if no repository answers.
func (s *scan) listTags(ctx context.Context) ([]discovery.Package, error) {
	paths, err := s.listRepositories(ctx)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !s.filter.Repository(path) })
	slices.Sort(paths)
	paths = slices.Compact(paths)
	var total atomic.Int64
	found, failures := make([][]discovery.Package, len(paths)), make([]error, len(paths))
	err = sideBySide(paths, func(i int, path string) error {
		if found[i], failures[i] = s.tagsOf(ctx, path, &total); errors.Is(failures[i], errTooManyListed) {
			return errTooManyListed
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	for i, path := range paths {
		switch {
		case failures[i] == nil:
		case !answered(failures[i], http.StatusNotFound):
			s.unlisted[path] = true
			s.leaveOut(path, "", s.explain(failures[i]))
		case len(s.spec.Discovery.Repositories) > 0:
			s.leaveOut(path, "", errors.New("the repository does not exist"))
		}
	}
	if len(paths) > 0 && len(s.unlisted) == len(paths) {
		return nil, s.explain(failures[0])
	}
	return slices.Concat(found...), nil
}

func (s *scan) tagsOf(ctx context.Context, path string, total *atomic.Int64) (found []discovery.Package, _ error) {
	repository, err := s.repository(path)
	if err != nil {
		return nil, err
	}
	err = repository.Tags(ctx, "", func(page []string) error {
		if total.Add(int64(len(page))) > discovery.MaxListed {
			return errTooManyListed
		}
		for _, tag := range page {
			if p := discovery.Tagged(path, tag); s.filter.Version(p.Version) {
				found = append(found, p)
			}
		}
		return nil
	})
	return found, err
}

func (s *scan) readTag(ctx context.Context, p *discovery.Package) (*discovery.Contents, error) {
	home := discovery.Reference{Host: s.spec.Hostname, Repository: p.Location, Tag: p.Tag, Insecure: s.spec.PlainHTTP}
	from, err := s.shelfOf(home)
	if err != nil {
		return nil, err
	}
	if s.catalog.Has(*p) {
		// Registries that ration downloads do not count this request.
		if p.Stamp, err = from.resolve(ctx, p.Tag); err != nil || s.catalog.Current(*p) {
			return nil, err
		}
	}
	manifest, digest, err := from.manifest(ctx, p.Tag)
	if err != nil {
		return nil, err
	}
	p.Stamp, home.Digest = digest, digest
	if _, isOCM := discovery.OCMName(p.Location); isOCM {
		return s.readComponent(ctx, from, *p, manifest)
	}
	if !manifest.IsChart() {
		return nil, nil
	}
	chart := home.Resource()
	if chart.Helm, err = from.describe(ctx, manifest); err != nil {
		return nil, err
	}
	if !discovery.SameVersion(chart.Helm.Version, p.Version) {
		return nil, s.mistagged(*p, chart.Helm.Version)
	}
	return discovery.OneChart(chart), nil
}

// mistagged explains a tag that holds another version. It is nil for an alias, such as 1.2 beside 1.2.3.
func (s *scan) mistagged(p discovery.Package, actual string) error {
	_, hasOwnTag := slices.BinarySearchFunc(s.listed, discovery.Package{Location: p.Location, Version: actual}, discovery.Compare)
	if hasOwnTag || !s.filter.Version(actual) {
		return nil
	}
	return fmt.Errorf("the tag holds version %s", actual)
}

// describeArtifact returns a chart that clusters can pull where it is.
func (s *scan) describeArtifact(ctx context.Context, reference discovery.Reference) (deliveryv1.Resource, error) {
	chart := reference.Resource()
	from, err := s.shelfOf(reference)
	if err != nil {
		return chart, err
	}
	manifest, _, err := from.manifest(ctx, reference.Version())
	if err == nil {
		chart.Helm, err = from.describe(ctx, manifest)
	}
	return chart, err
}
