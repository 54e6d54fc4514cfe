package kube

import (
	"context"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/windlass-dev/windlass/api/common"
	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	"github.com/windlass-dev/windlass/internal/rules/config"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/store"
)

// Config holds the activity of a ConfigBundle's workflow.
type Config struct{ Store *store.Store }

// SettleBundle brings a bundle's ConfigMaps in line and restarts their workloads, or removes the ConfigMaps.
func (c *Config) SettleBundle(ctx context.Context, request object.Request) error {
	ref := request.Ref
	return c.Store.With(ctx, request, func(view *store.View) error {
		// The author's own rights, and not the environment, bound where a copy goes.
		view = view.Everywhere()
		bundle := store.Get[configv1.ConfigBundle](view, ref.Namespace, ref.Name)
		if bundle == nil {
			return nil
		}
		pass := &distribution{view: view, bundle: bundle, name: config.Name(bundle), digest: config.Digest(bundle.Spec)}
		if object.Deleting(bundle) {
			return pass.leave()
		}
		return pass.run()
	})
}

// distribution is one pass over a bundle's namespaces.
type distribution struct {
	view         *store.View
	bundle       *configv1.ConfigBundle
	name, digest string
	tally        config.Tally
}

func (d *distribution) run() error {
	var namespaces []*corev1.Namespace
	if d.bundle.Spec.NamespaceSelector != nil {
		namespaces = store.All[corev1.Namespace](d.view)
	}
	places, err := config.Places(d.bundle, namespaces)
	if err != nil {
		return err
	}
	owned := map[string]*corev1.ConfigMap{}
	var leftOver []object.Object
	for _, configMap := range d.owned() {
		switch {
		case configMap.Name == d.name && slices.Contains(places, configMap.Namespace):
			owned[configMap.Namespace] = configMap
		case d.mayDelete(configMap):
			leftOver = append(leftOver, configMap)
		default:
			d.tally.NotRemoved = append(d.tally.NotRemoved, configMap.Namespace)
		}
	}
	// A namespace that refuses its copy, such as by a quota, does not hold up the others.
	workloads := d.workloads()
	for _, namespace := range places {
		err = errors.Join(err, d.settle(namespace, owned[namespace], workloads[namespace]))
	}
	if err = errors.Join(err, d.view.Delete(leftOver...)); err != nil {
		return err
	}
	named := len(d.tally.Forbidden)+len(d.tally.NotRemoved) > 0 && d.authorMay(authorizationv1.ResourceAttributes{Resource: "namespaces"}, "list")
	return d.view.SetStatus(d.bundle, func() {
		status := &d.bundle.Status
		status.ConfigMapName, status.Digest, status.Copies, status.Refused = d.name, d.digest, d.tally.Copies, d.tally.Refused()
		d.tally.Verdict(d.bundle, named).Apply(d.bundle)
	})
}

// leave deletes the ConfigMaps. One that must stay loses the bundle's marks, so that no later bundle takes it for its own.
func (d *distribution) leave() error {
	var (
		doomed []object.Object
		err    error
	)
	for _, configMap := range d.owned() {
		if !object.Abandoned(d.bundle) && d.mayDelete(configMap) {
			doomed = append(doomed, configMap)
			continue
		}
		err = errors.Join(err, d.view.Patch(configMap, func() {
			delete(configMap.Labels, common.OwnerLabel)
			delete(configMap.Annotations, common.OwnerAnnotation)
		}))
	}
	if err = errors.Join(err, d.view.Delete(doomed...)); err != nil {
		return err
	}
	return d.view.Release(d.bundle)
}

func (d *distribution) owned() []*corev1.ConfigMap {
	ref := object.RefTo(config.Kind, d.bundle)
	return slices.DeleteFunc(store.Owned[corev1.ConfigMap](d.view, ref), func(configMap *corev1.ConfigMap) bool { return !ref.Owns(configMap) })
}

func (d *distribution) mayDelete(configMap *corev1.ConfigMap) bool {
	return configMap.Namespace == d.bundle.Namespace ||
		d.authorMay(authorizationv1.ResourceAttributes{Namespace: configMap.Namespace, Resource: "configmaps", Name: configMap.Name}, "delete")
}

// settle brings one namespace in line. Whoever may write a bundle may write its ConfigMap beside it.
func (d *distribution) settle(namespace string, current *corev1.ConfigMap, workloads []config.Workload) error {
	if current == nil {
		current = store.Get[corev1.ConfigMap](d.view, namespace, d.name)
	}
	isCopy, write := namespace != d.bundle.Namespace, config.Compare(d.bundle, d.digest, namespace, current)
	if isCopy && !d.authorMay(authorizationv1.ResourceAttributes{Namespace: namespace, Resource: "configmaps", Name: d.name}, write.Verbs...) {
		d.tally.Forbidden = append(d.tally.Forbidden, namespace)
		return nil
	}
	if current != nil && !object.RefTo(config.Kind, d.bundle).Owns(current) {
		d.tally.Taken = append(d.tally.Taken, namespace)
		return nil
	}
	outdated, err := d.outdated(workloads, current)
	if err == nil && slices.Contains(write.Verbs, "delete") {
		err = d.view.Delete(current)
	}
	if err == nil && len(write.Verbs) > 0 {
		err = d.view.Put(write.ConfigMap)
	}
	if apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return nil
	} else if err != nil {
		return err
	}
	if isCopy {
		d.tally.Copies++
	}
	for _, w := range outdated {
		err = errors.Join(err, d.view.Patch(w.Object, func() { w.Restart(d.name, d.digest) }))
	}
	return err
}

// outdated returns the workloads to restart once current is in line, and makes sure that each has a note of that.
func (d *distribution) outdated(workloads []config.Workload, current *corev1.ConfigMap) (due []config.Workload, err error) {
	for _, w := range workloads {
		noted := w.RunsWith(d.name)
		runsWith := noted
		if noted == "" && current != nil {
			runsWith = current.Annotations[config.DigestAnnotation]
		}
		if runsWith == "" || runsWith == d.digest {
			continue
		}
		target := authorizationv1.ResourceAttributes{Namespace: w.Object.GetNamespace(), Group: appsv1.GroupName, Resource: w.Resource, Name: w.Object.GetName()}
		if d.authorMay(target, "patch") {
			due = append(due, w)
		} else {
			d.tally.NotRestarted = append(d.tally.NotRestarted, w.Resource+"/"+target.Name+" in "+target.Namespace)
		}
		if noted == "" {
			err = errors.Join(err, d.view.Patch(w.Object, func() { w.Note(d.name, runsWith) }))
		}
	}
	return due, err
}

func (d *distribution) authorMay(request authorizationv1.ResourceAttributes, verbs ...string) bool {
	for _, request.Verb = range verbs {
		if !d.view.Allows(config.May(d.bundle.Spec.Author, request)) {
			return false
		}
	}
	return true
}

// workloads returns, by namespace, those that opted in and use the ConfigMap.
func (d *distribution) workloads() map[string][]config.Workload {
	found, scope := map[string][]config.Workload{}, d.bundle.Namespace
	if d.bundle.Spec.NamespaceSelector != nil {
		scope = ""
	}
	add := func(o object.Object, resource string, template *corev1.PodTemplateSpec) {
		if w := (config.Workload{Object: o, Resource: resource, Template: template}); w.Uses(d.name) {
			found[o.GetNamespace()] = append(found[o.GetNamespace()], w)
		}
	}
	for _, o := range store.List[appsv1.Deployment](d.view, scope, configv1.RestartLabel, "true") {
		add(o, "deployments", &o.Spec.Template)
	}
	for _, o := range store.List[appsv1.StatefulSet](d.view, scope, configv1.RestartLabel, "true") {
		add(o, "statefulsets", &o.Spec.Template)
	}
	for _, o := range store.List[appsv1.DaemonSet](d.view, scope, configv1.RestartLabel, "true") {
		add(o, "daemonsets", &o.Spec.Template)
	}
	return found
}
