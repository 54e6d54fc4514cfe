package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/convert"
)

const fieldOwner = "windlass-cli"

// batch takes manifests to the API server one by one.
type batch struct {
	files
	to        *cluster
	kube      client.Client
	namespace string
}

func isNamespace(o *unstructured.Unstructured) bool {
	return o.GetKind() == "Namespace" && o.GetAPIVersion() == "v1"
}

func isDelivery(o *unstructured.Unstructured) bool {
	return o.GroupVersionKind().Group == deliveryv1.GroupVersion.Group
}

func isTarget(o *unstructured.Unstructured) bool { return isDelivery(o) && o.GetKind() == "Target" }

// rank puts Namespaces first, and Targets last: a Target publishes at once whatever is bound to it.
func rank(m convert.Manifest) int {
	switch {
	case isNamespace(m.Object):
		return -1
	case isTarget(m.Object):
		return 1
	}
	return 0
}

// open connects, and returns the manifests in the order of applying.
func (b *batch) open() ([]convert.Manifest, error) {
	manifests, err := b.read()
	if err == nil && len(manifests) > 0 {
		b.kube, b.namespace, err = b.to.connect()
	}
	slices.SortStableFunc(manifests, func(x, y convert.Manifest) int { return rank(x) - rank(y) })
	return manifests, err
}

// locate settles an object's namespace.
func (b *batch) locate(o *unstructured.Unstructured) error {
	switch namespaced, err := b.kube.IsObjectNamespaced(o); {
	case meta.IsNoMatchError(err):
		return fmt.Errorf("this API server has no kind %s in %s", o.GetKind(), o.GetAPIVersion())
	case err != nil:
		return err
	case !namespaced:
		o.SetNamespace("")
		return nil
	}
	return putIn(o, cmp.Or(b.to.overrides.Context.Namespace, o.GetNamespace(), b.namespace))
}

// report prints what became of a manifest. It returns the error only if all others would meet it too.
func (b *batch) report(m convert.Manifest, result string, err error) error {
	if _, unreachable := errors.AsType[*url.Error](err); unreachable || apierrors.IsUnauthorized(err) || errors.Is(err, context.Canceled) {
		return fmt.Errorf("stopped at %s: %w", m.Place, err)
	}
	if err != nil {
		b.fail(m, err)
		return nil
	}
	_, err = fmt.Fprintf(b.command.OutOrStdout(), "%s/%s %s\n", strings.ToLower(m.Object.GroupVersionKind().GroupKind().String()), m.Object.GetName(), result)
	return err
}

// applier is one run of apply.
type applier struct {
	batch
	dryRun bool
	// incomplete is true once something is missing that a Target may be meant to run.
	incomplete bool
	// imagined holds the namespaces that only this dry run has created.
	imagined map[string]bool
}

func applyCommand(to *cluster) *cobra.Command {
	a := applier{batch: batch{to: to}, imagined: map[string]bool{}}
	var dryRun string
	command := &cobra.Command{
		Use: "apply -f FILE", Short: "Create or update objects from Windlass's or SolAr's manifests", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if a.dryRun = dryRun == "server"; !a.dryRun && dryRun != "none" {
				return UsageError("--dry-run must be server or none; without a cluster, use windlass convert")
			}
			return a.run(command.Context())
		},
	}
	a.bind(command)
	command.Flags().StringVar(&dryRun, "dry-run", "none", "with server, the API server checks each object and stores none")
	command.Flags().Lookup("dry-run").NoOptDefVal = "server"
	return command
}

func (a *applier) run(ctx context.Context) error {
	manifests, err := a.open()
	if err != nil {
		return err
	}
	a.incomplete = a.failed > 0
	for _, m := range manifests {
		result, err := a.apply(ctx, m)
		if a.dryRun {
			result += " (server dry run)"
		}
		a.incomplete = a.incomplete || err != nil && isDelivery(m.Object) && !isTarget(m.Object)
		if err := a.report(m, result, err); err != nil {
			return err
		}
	}
	return a.outcome("applied")
}

func (a *applier) apply(ctx context.Context, m convert.Manifest) (string, error) {
	if err := a.locate(m.Object); err != nil {
		return "", err
	}
	if a.imagined[m.Object.GetNamespace()] {
		return "not checked, as its namespace is new", nil
	}
	before, after := m.Object.DeepCopy(), m.Object.DeepCopy()
	err := a.kube.Get(ctx, client.ObjectKeyFromObject(before), before)
	isNew := apierrors.IsNotFound(err)
	if err != nil && !isNew {
		return "", err
	}
	if isNew && a.incomplete && m.Origin != "" && isTarget(m.Object) && !a.dryRun {
		return "", errors.New("held back until the errors above are mended: its cluster would uninstall whatever is missing")
	}
	options := []client.ApplyOption{client.FieldOwner(fieldOwner), client.ForceOwnership}
	if a.dryRun {
		options = append(options, client.DryRunAll)
	}
	switch err := a.kube.Apply(ctx, client.ApplyConfigurationFromUnstructured(after), options...); {
	case err != nil:
		return "", err
	case isNew:
		if a.dryRun && isNamespace(after) {
			a.imagined[after.GetName()] = true
		}
		return "created", nil
	case reflect.DeepEqual(authored(before), authored(after)):
		return "unchanged", nil
	}
	return "configured", nil
}

// authored strips an object of what changes without anybody's edit.
func authored(o *unstructured.Unstructured) *unstructured.Unstructured {
	o.SetManagedFields(nil)
	o.SetResourceVersion("")
	o.SetFinalizers(nil)
	delete(o.Object, "status")
	return o
}

// deleter is one run of delete.
type deleter struct {
	batch
	ignoreNotFound, wait bool
	timeout              time.Duration
}

func deleteCommand(to *cluster) *cobra.Command {
	d := deleter{batch: batch{to: to}}
	command := &cobra.Command{
		Use: "delete -f FILE", Short: "Delete the objects that Windlass's or SolAr's manifests name", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return d.run(command.Context()) },
	}
	d.bind(command)
	command.Flags().BoolVar(&d.ignoreNotFound, "ignore-not-found", false, "an object that does not exist is no error")
	command.Flags().BoolVar(&d.wait, "wait", true, "wait until the objects are gone")
	command.Flags().DurationVar(&d.timeout, "timeout", time.Minute, "time to wait for that")
	return command
}

func (d *deleter) run(ctx context.Context) error {
	manifests, err := d.open()
	if err != nil {
		return err
	}
	// All are deleted before any is awaited, since one can hold another.
	var going []convert.Manifest
	for _, m := range slices.Backward(manifests) {
		err := d.locate(m.Object)
		if err == nil {
			err = d.kube.Delete(ctx, m.Object.DeepCopy(), client.PropagationPolicy("Background"))
		}
		if apierrors.IsNotFound(err) && d.ignoreNotFound {
			continue
		}
		if err == nil && d.wait {
			going = append(going, m)
		}
		if err := d.report(m, "deleted", err); err != nil {
			return err
		}
	}
	deadline := time.Now().Add(d.timeout)
	for _, m := range going {
		if err := d.awaitGone(ctx, m.Object, deadline); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			d.fail(m, err)
		}
	}
	return d.outcome("deleted")
}

func (d *deleter) awaitGone(ctx context.Context, o *unstructured.Unstructured, deadline time.Time) error {
	return wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (bool, error) {
		err := d.kube.Get(ctx, client.ObjectKeyFromObject(o), o)
		// One without a deletion time has been made anew.
		if err != nil || o.GetDeletionTimestamp() == nil {
			return true, client.IgnoreNotFound(err)
		}
		if time.Now().After(deadline) {
			return false, fmt.Errorf("still there after %s; it goes once nothing uses it and its cleanup is done", d.timeout)
		}
		return false, nil
	})
}
