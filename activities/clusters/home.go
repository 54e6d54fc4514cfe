// Package clusters is the home of Cluster resources. It keeps all that a step needs in Kubernetes, so that any worker can run the next.
package clusters

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/windlass-dev/windlass/activities/internal/records"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/cluster/sopsfile"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
	"github.com/windlass-dev/windlass/internal/rules/cluster/tree"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/site"
	"github.com/windlass-dev/windlass/internal/store"
)

// Settings are an administrator's.
type Settings struct {
	// Namespace holds ledgers and OpenTofu's states. No tenant may write there: a state names programs to run.
	Namespace string
	// SourcesFile is read for each step. Without it, the defaults apply.
	SourcesFile string
	// WorkDir holds the folders of running steps.
	WorkDir string
}

// Home holds the activity that finds a Cluster's next step.
type Home struct {
	Settings
	Store *store.Store
	// Management is the worker's own way to Kubernetes, which OpenTofu takes to its state.
	Management *rest.Config
	// Tenants makes the connections to addresses that a Cluster names.
	Tenants *http.Transport
}

// with runs work on a Cluster, which is nil if it is gone. It reads live, as a stale Record would repeat a step.
func (h *Home) with(ctx context.Context, ref object.Ref, work func(*store.View, *clusterv1.Cluster) error) error {
	return h.Store.With(ctx, object.Request{Ref: ref}, func(view *store.View) error {
		view = view.Everywhere()
		return work(view, store.Get[clusterv1.Cluster](view, ref.Namespace, ref.Name))
	})
}

// draft is a Blueprint and the secrets that it was made from, by reference.
type draft struct {
	deploy.Blueprint
	credentials map[common.SecretValue]string
}

func (h *Home) draft(view *store.View, subject *clusterv1.Cluster) (*draft, error) {
	if err := deploy.Validate(subject, nil).Errors.ToAggregate(); err != nil {
		return nil, object.Invalid("%v", err).Halt()
	}
	sources, err := h.sources()
	if err != nil {
		return nil, err
	}
	kept, err := h.readLedger(view, object.RefTo(deploy.Kind, subject))
	if err != nil {
		return nil, err
	}
	var (
		record, earlier = kept.record, kept.credentials
		revealed        = map[common.SecretValue]string{}
		missing         error
	)
	reveal := func(reference common.SecretValue) string {
		value, err := view.Reveal(subject.Namespace, reference)
		// The Secrets may be deleted before the Cluster, and the machines must still go.
		if value == "" && object.Deleting(subject) && earlier[reference] != "" {
			value, err = earlier[reference], nil
		}
		if revealed[reference] = value; missing == nil {
			missing = err
		}
		return value
	}
	config, findings := deploy.LoadResource(subject, func(name, key string) (string, error) {
		return reveal(common.SecretValue("secret/" + name + "/" + key)), nil
	})
	ageKeys, sshKey := reveal(subject.Spec.Keys.Age), reveal(subject.Spec.Keys.SSH)
	if missing != nil {
		return nil, missing
	}
	if err := findings.Err(); err != nil {
		return nil, object.Blocked("spec.config, with its Secrets: %v", err).Halt()
	}
	// This is no halt, as nothing would wake the Cluster when the file changes.
	if err := sources.CheckCloud(config); err != nil {
		return nil, err
	}
	keys, err := sopsfile.NewKeys(ageKeys)
	if err != nil {
		return nil, object.Blocked("%s: %v", subject.Spec.Keys.Age, err).Halt()
	}
	rendered, err := tree.Render(config, sources.Tree())
	if err != nil {
		return nil, object.Invalid("%v", err).Halt()
	}
	d := &draft{deploy.NewBlueprint(config, sources, rendered), revealed}
	d.AgeKeys, d.SSHKey, d.Git.CABundle, d.Record, d.Kubeconfig = keys.Text(), sshKey, subject.Spec.RepositoryCABundle, record, kept.kubeconfig
	d.Recipients, d.Record.Provider = keys.Recipients, cmp.Or(record.Provider, config.Infrastructure.Provider)
	d.Retired = slices.DeleteFunc(slices.Clone(record.Recipients), func(old string) bool { return slices.Contains(keys.Recipients, old) })
	if existing := config.Infrastructure.Existing; config.Infrastructure.Provider == cluster.ProviderExisting {
		if d.Kubeconfig, err = site.WithContext([]byte(existing.KubeconfigData), existing.Context); err != nil {
			return nil, object.Blocked("%v", err).Halt()
		}
	}
	if object.Deleting(subject) {
		d.Steps = []deploy.Step{deploy.Destroy}
	} else if subject.Spec.Target != nil {
		err = d.follow(view, subject)
	}
	return d, errors.Join(err, d.Obstacle())
}

// follow adds the step that makes Flux follow the Cluster's Target.
func (d *draft) follow(view *store.View, subject *clusterv1.Cluster) error {
	ref := delivery.Absolute(subject.Spec.Target.RenderRegistryRef, subject.Namespace)
	if !records.Grants(view).Allow("Target", subject.Namespace, "Registry", ref.Namespace) {
		return object.Blocked("waiting for a ReferenceGrant in namespace %s that lets Targets of %s use its Registries", ref.Namespace, subject.Namespace).Halt()
	}
	registry := store.Get[deliveryv1.Registry](view, ref.Namespace, ref.Name)
	if registry == nil {
		return object.Blocked("waiting for Registry %s in namespace %s", ref.Name, ref.Namespace).Halt()
	}
	d.Follower, _ = delivery.Follower{Name: delivery.FollowerName, Namespace: deploy.FluxNamespace}.Objects(deploy.TargetOf(subject, nil), registry)
	d.Steps = append(d.Steps, deploy.Delivery)
	return nil
}

func (h *Home) sources() (deploy.Sources, error) {
	if h.SourcesFile == "" {
		return deploy.Sources{}.Pinned(), nil
	}
	data, err := os.ReadFile(h.SourcesFile)
	sources, invalid := deploy.ParseSources(data)
	if err := errors.Join(err, invalid); err != nil {
		return sources, fmt.Errorf("the worker's --cluster-sources: %w", err)
	}
	return sources.Pinned(), nil
}

// keeper keeps what one step does to a Cluster, as the Cluster was when the step started.
type keeper struct {
	*Home
	subject     *clusterv1.Cluster
	credentials map[common.SecretValue]string
}

func (k keeper) Save(ctx context.Context, s *site.Site) error {
	return k.with(ctx, s.Ref, func(view *store.View, current *clusterv1.Cluster) error {
		if current == nil {
			return errGone
		}
		if err := k.writeLedger(view, current, ledger{s.Record, s.Kubeconfig, k.credentials}); err != nil {
			return err
		}
		return view.SetStatus(current, func() {
			showSteps(current, &s.Blueprint)
			if step := s.Due(); s.Record.Steps[step].State == clusterv1.StepStarted {
				object.Because(common.ReasonProvisioning, "running the step %s", step).Apply(current)
			}
		})
	})
}

var errGone = object.Blocked("the Cluster is gone").Halt()

func showSteps(subject *clusterv1.Cluster, b *deploy.Blueprint) {
	subject.Status.Step, subject.Status.Steps = string(b.Due()), b.Status()
}

// Permit asks for an Approval. It does so on every attempt, so that a withdrawn one stops the next.
func (k keeper) Permit(ctx context.Context, s *site.Site, losses []string) error {
	return k.with(ctx, s.Ref, func(view *store.View, current *clusterv1.Cluster) error {
		if current == nil || current.Generation != k.subject.Generation {
			return object.Because(common.ReasonProvisioning, "the Cluster has changed since it was planned").Halt()
		}
		existing := store.Owned[approvalv1.Approval](view, s.Ref)
		asked, answer := deploy.AskForLosses(current, records.Grants(view).EnvironmentOf(current.Namespace), &s.Blueprint, losses, existing)
		switch err := view.Sync(s.Ref, []object.Object{asked}); {
		case apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
			return object.Blocked("nobody can approve this while the namespace %s is being deleted; the annotation %s=true lets the Cluster go, "+
				"and keeps its machines and state for a new one of this name", asked.Namespace, common.OrphanAnnotation).Halt()
		case err != nil || answer.OK():
			return err
		}
		return answer.Halt()
	})
}
