package chaos

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/devstack"
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

const (
	copiesLabel   = "example.com/copies"
	keepRevisions = 3
	// insistence is how long the run tries one write of its own, or waits for one object.
	insistence = 3 * time.Minute
	tick       = 300 * time.Millisecond
)

// side is an Environment, with two namespaces beside it for the domains that need none. One side of a
// run suffers the faults, and its twin only gets the outcome.
type side struct {
	*Rig
	name, upstream string
	remote         *remoteCluster
}

func (r *Rig) newSide() *side {
	s := &side{Rig: r, name: "x" + strings.ToLower(rand.Text()[:8]), upstream: r.stack.URL("echo"), remote: startRemoteCluster()}
	r.onClose(s.remote.Close)
	return s
}

func (s *side) team(name string) string { return names.Join(s.name, fixture.GroupName, name) }
func (s *side) fleet() string           { return s.name + "-fleet" }
func (s *side) copies() string          { return s.name + "-copies" }
func (s *side) repository() string      { return filepath.Join(s.scratch, s.name+".git") }
func (s *side) holds(name string) bool  { return strings.Contains(name, s.name) }

func (s *side) inFleet(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.fleet(), Name: name}
}

// catalog is the part of the fleet that no move touches.
func (s *side) catalog() []client.Object {
	render := fixture.RenderRegistry(s.fleet(), s.proxies[registry].Listener.Addr().String())
	render.Spec.KeepRevisions = keepRevisions
	return []client.Object{render, fixture.ChartVersion(s.fleet(), releases[0]), fixture.ChartVersion(s.fleet(), releases[1])}
}

// found creates all that no move touches, and waits for the namespaces that Windlass makes.
func (s *side) found(ctx context.Context) error {
	if output, err := s.stack.Command(ctx, "git", "init", "--bare", "--initial-branch=main", s.repository()).CombinedOutput(); err != nil {
		return fmt.Errorf("making a repository: %w: %s", err, output)
	}
	namespace, password, environment := s.stack.Environment(s.name)
	given := maps.Clone(s.secrets)
	given["kubeconfig"] = s.remote.kubeconfig(s.secrets["cluster-token"])
	first := []client.Object{
		namespace, password, environment, fixture.Group(s.name), fixture.Team(s.name, providerTeam, deciders...),
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.fleet()}},
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.copies(), Labels: map[string]string{copiesLabel: s.name}}},
		&corev1.Secret{ObjectMeta: s.inFleet("given"), StringData: given},
	}
	for _, c := range consumers {
		first = append(first, fixture.Team(s.name, c.team, c.team+"@example.com"))
	}
	for _, name := range []string{homeZone, otherZone} {
		zone, err := s.zone(name)
		if err != nil {
			return err
		}
		first = append(first, zone)
	}
	if err := s.createAll(ctx, first); err != nil {
		return err
	}
	for _, o := range first {
		if reported, hasConditions := o.(object.Reconciled); hasConditions {
			if err := insist(ctx, func() error { return devstack.CheckReady(ctx, s.kube, reported) }); err != nil {
				return err
			}
		}
	}
	return s.createAll(ctx, append(s.catalog(), s.stack.EventConfig(s.name, homeZone), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.team(providerTeam), Name: "given"}, StringData: map[string]string{"upstream": s.secrets["upstream"]},
	}))
}

func (s *side) zone(name string) (*adminv1.Zone, error) {
	zone, err := s.stack.Zone(s.name, name)
	if err != nil {
		return nil, err
	}
	zone.Spec.Gateway.Presets[0].URLs[0].BasePath = "/" + s.name + "-" + name
	zone.Spec.Gateway.Admin.URL, zone.Spec.IdentityProvider.Admin.URL = s.proxies[kong].URL, s.proxies[keycloak].URL
	return zone, nil
}

func (s *side) createAll(ctx context.Context, objects []client.Object) error {
	for _, o := range objects {
		if err := insist(ctx, func() error { return client.IgnoreAlreadyExists(s.kube.Create(ctx, o)) }); err != nil {
			return fmt.Errorf("creating %s %s: %w", scheme.Kind(o), o.GetName(), err)
		}
	}
	return nil
}

var errLeaving = errors.New("its predecessor is still being deleted")

// apply creates or replaces an object, as a user would who tries until the API server says yes. It calls
// announce before each attempt.
func (s *side) apply(ctx context.Context, o client.Object, announce func()) error {
	return insist(ctx, func() error {
		current := o.DeepCopyObject().(client.Object)
		err := s.kube.Get(ctx, client.ObjectKeyFromObject(o), current)
		switch {
		case apierrors.IsNotFound(err):
			announce()
			return s.kube.Create(ctx, o)
		case err != nil:
			return err
		case object.Deleting(current):
			return errLeaving
		}
		if rover, isRover := o.(*roverv1.Rover); isRover && rover.Spec.SecretRotation.Revision == 0 {
			rover.Spec.SecretRotation = current.(*roverv1.Rover).Spec.SecretRotation
		}
		o.SetResourceVersion(current.GetResourceVersion())
		o.SetFinalizers(current.GetFinalizers())
		announce()
		return s.kube.Update(ctx, o)
	})
}

func (s *side) delete(ctx context.Context, objects ...client.Object) (err error) {
	for _, o := range objects {
		err = errors.Join(err, insist(ctx, func() error { return client.IgnoreNotFound(s.kube.Delete(ctx, o)) }))
	}
	return err
}

// insist makes attempts until one succeeds or is refused for good, and returns the last one's error.
func insist(ctx context.Context, attempt func() error) error {
	for deadline := time.Now().Add(insistence); ; process.Sleep(ctx, tick) {
		err := attempt()
		if err == nil || apierrors.IsInvalid(err) || errors.Is(err, errLeaving) || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
	}
}
