package registry

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/Masterminds/semver/v3"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/windlass-dev/windlass/activities/internal/records"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// maxRemembered bounds a record whose registry never deletes. Older charts than that are left there.
const maxRemembered = 50

// publication is a Target's plan, what it has published so far, and the way to its registry.
type publication struct {
	*Activities
	request object.Request
	world   delivery.TargetWorld
	plan    delivery.TargetPlan
	to      *connection
}

// PublishTarget pushes a Target's bootstrap chart if that is out of date, and deletes the oldest ones. It reports
// whether a deletion has failed that may work later. It does nothing while a release chart is missing: the report
// that follows then asks for another pass.
func (a *Activities) PublishTarget(ctx context.Context, task delivery.TargetTask) (untidy bool, _ error) {
	if err := a.recoverPush(ctx, task); err != nil {
		return false, err
	}
	p, err := store.Compute(ctx, a.Store, task.Request, func(view *store.View) (*publication, error) {
		view = view.Everywhere()
		world := records.TargetWorld(view, task.Request.Ref, task.Obstacles)
		if !object.Present(world.Target) {
			return nil, nil
		}
		plan := delivery.PlanTarget(world)
		if plan.Bootstrap == nil || len(records.Unrendered(view, plan)) > 0 {
			return nil, nil
		}
		to, err := a.Connections.connect(view, world.Registry)
		return &publication{a, task.Request, world, plan, to}, err
	})
	if p == nil || err != nil {
		return false, err
	}
	next, current := &p.plan.Bootstrap.Spec, p.world.Current()
	if current != nil {
		next.Tag, next.Earlier = current.Spec.Tag, current.Spec.Earlier
	}
	if current == nil || current.Spec.Content != next.Content {
		if err := p.push(ctx); err != nil {
			return false, err
		}
	}
	for delivery.KeepsTooMany(*next, p.to.spec) {
		if err := p.to.deleteTag(ctx, next.Repository, next.Earlier[0].Tag); err != nil {
			_, refused := errors.AsType[refusedError](err)
			untidy, next.Uncollected, next.Earlier = !refused, err.Error(), next.Earlier[max(0, len(next.Earlier)-maxRemembered):]
			break
		}
		next.Earlier = next.Earlier[1:]
	}
	return untidy, p.save(ctx, p.plan.Bootstrap)
}

// recoverPush finds out what came of a push that was cut short. If the registry has the chart, the
// cluster follows it, and so it is the published one, whatever the Target asks for by now.
func (a *Activities) recoverPush(ctx context.Context, task delivery.TargetTask) error {
	return a.Store.With(ctx, task.Request, func(view *store.View) error {
		view = view.Everywhere()
		world := records.TargetWorld(view, task.Request.Ref, task.Obstacles)
		if world.Pushing() == nil {
			return nil
		}
		to, err := a.Connections.connect(view, world.Registry)
		if err != nil {
			return err
		}
		switch landed, err := to.hasTag(ctx, world.Record.Spec.Repository, world.Pushing().Tag); {
		case err != nil:
			return err
		case landed:
			return view.Put(world.Landed())
		case delivery.PlanTarget(world).Bootstrap != nil:
			return nil // Publishing writes the record anyway.
		case world.Published == nil:
			return view.Delete(world.Record)
		}
		world.Record.Spec.Pushing = nil
		return view.Put(world.Record)
	})
}

// save replaces the version of the record that was read, and no other.
func (p *publication) save(ctx context.Context, record *deliveryv1.RenderTask) error {
	if stored := p.world.Record; stored != nil {
		if equality.Semantic.DeepEqual(stored.Spec, record.Spec) {
			return nil
		}
		record.ResourceVersion = stored.ResourceVersion
	}
	p.world.Record = record
	return p.put(ctx, p.request, record)
}

// push publishes under a version above every tag in the repository, since the cluster follows the highest.
func (p *publication) push(ctx context.Context) error {
	next := &p.plan.Bootstrap.Spec
	repository, err := p.to.repository(next.Repository)
	if err != nil {
		return err
	}
	highest, err := highestVersion(ctx, repository, next.Tag)
	if err != nil {
		return p.to.explain(err)
	}
	if highest != nil && p.world.Current() == nil && len(p.plan.LeftOut) > 0 {
		return object.Blocked("the repository has charts from before, and a first chart without binding %s, which is missing, broken or waiting for its stage, could uninstall its application; %s",
			p.plan.LeftOut[0], strings.Join(p.plan.Notes, "; ")).Halt()
	}
	next.Earlier = p.world.Superseded()
	tag := "v0.0.0"
	if highest != nil {
		// The registry may have this very chart, from before a restore.
		if highest.Original() != next.Tag && contentOf(ctx, repository, highest.Original()) == next.Content {
			next.Tag = highest.Original()
			return nil
		}
		tag = "v" + highest.IncPatch().String()
	}
	chart, err := packUnits(next.Repository, tag, p.plan.Units)
	if err != nil {
		return err
	}
	if err := p.save(ctx, p.world.Announce(p.plan.Bootstrap, tag)); err != nil {
		return err
	}
	chart.annotations = map[string]string{contentAnnotation: next.Content}
	if err := chart.push(ctx, repository, tag); err != nil {
		return p.to.explain(err)
	}
	next.Tag = tag
	renders.WithLabelValues(string(deliveryv1.RenderBootstrap)).Inc()
	return nil
}

// highestVersion counts the recorded tag too, in case the registry has lost it. It returns nil if there is none.
func highestVersion(ctx context.Context, repository *remote.Repository, recorded string) (*semver.Version, error) {
	var highest *semver.Version
	consider := func(tags []string) error {
		for _, tag := range tags {
			if version, err := semver.NewVersion(tag); err == nil && (highest == nil || version.GreaterThan(highest)) {
				highest = version
			}
		}
		return nil
	}
	err := errors.Join(consider([]string{recorded}), repository.Tags(ctx, "", consider))
	if refusal, ok := errors.AsType[*errcode.ErrorResponse](err); ok && refusal.StatusCode == http.StatusNotFound {
		err = nil
	}
	return highest, err
}

// contentOf returns what a bootstrap chart says it was made of, or nothing.
func contentOf(ctx context.Context, repository *remote.Repository, tag string) string {
	const maxManifest = 1 << 20
	_, body, err := repository.FetchReference(ctx, tag)
	if err != nil {
		return ""
	}
	defer body.Close()
	var manifest ocispec.Manifest
	_ = json.NewDecoder(io.LimitReader(body, maxManifest)).Decode(&manifest) // Then it is not one of Windlass's.
	return manifest.Annotations[contentAnnotation]
}
