package e2e

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/api/common"
	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/wake"
)

// bareWorld is a namespace that belongs to no Environment.
func bareWorld(t *testing.T) *world {
	w := &world{T: t, name: "b" + strings.ToLower(rand.Text()[:8])}
	w.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.name}})
	return w
}

func metaAt(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

// holds waits until a ConfigMap has exactly one entry.
func (w *world) holds(configMap *corev1.ConfigMap, level string) {
	w.Helper()
	w.eventually(func(c *assert.CollectT) {
		require.NoError(c, kube.Get(w.Context(), client.ObjectKeyFromObject(configMap), configMap))
		assert.Equal(c, map[string]string{"level": level}, configMap.Data)
	})
}

// makesAPass has o's workflow run on live reads, and waits for its end.
func (w *world) makesAPass(kind, queue string, o client.Object) {
	w.Helper()
	ref := object.RefTo(kind, o)
	run, err := wake.Signal(w.Context(), temporal, wake.TaskQueue(queue), ref, object.Change{})
	require.NoError(w, err)
	require.NoError(w, run.Get(w.Context(), nil))
}

func TestConfigBundleKeepsItsConfigMap(t *testing.T) {
	t.Parallel()
	w := bareWorld(t)
	bundle := &configv1.ConfigBundle{ObjectMeta: metaAt(w.name, "app"), Spec: configv1.ConfigBundleSpec{
		Data: map[string]string{"level": "info"}, BinaryData: map[string][]byte{"logo": {0, 0xff}},
	}}
	configMap := &corev1.ConfigMap{ObjectMeta: metaAt(w.name, "app"), Data: map[string]string{"level": "theirs"}}

	t.Log("Somebody else's ConfigMap is left alone until they delete it")
	w.create(configMap, bundle)
	w.reports(bundle, common.ReasonPreconditionNotMet, "does not belong to this bundle")
	w.holds(configMap, "theirs")
	w.remove(configMap)
	w.ready(bundle)
	w.holds(configMap, "info")
	assert.Equal(t, bundle.Spec.BinaryData, configMap.BinaryData)

	t.Log("An edit and a deletion are repaired, and other people's labels stay")
	w.edit(configMap, func() { configMap.Data["extra"], configMap.Labels["mine"] = "x", "yes" })
	w.holds(configMap, "info")
	assert.Equal(t, "yes", configMap.Labels["mine"])
	w.remove(configMap)
	w.holds(configMap, "info")

	t.Log("Nothing is written when nothing differs")
	w.ready(bundle)
	versions := []string{bundle.ResourceVersion, configMap.ResourceVersion}
	w.makesAPass("ConfigBundle", "config", bundle)
	w.reload(bundle)
	w.reload(configMap)
	after := []string{bundle.ResourceVersion, configMap.ResourceVersion}
	assert.Equal(t, versions, after)

	t.Log("An immutable ConfigMap is replaced")
	w.edit(bundle, func() { bundle.Spec.Immutable = true })
	w.ready(bundle)
	first := configMap.UID
	w.edit(bundle, func() { bundle.Spec.Data["level"] = "debug" })
	w.holds(configMap, "debug")
	assert.NotEqual(t, first, configMap.UID)
	assert.True(t, *configMap.Immutable)

	t.Log("A new name, and then a deletion, leave nothing behind")
	renamed := &corev1.ConfigMap{ObjectMeta: metaAt(w.name, "other")}
	w.edit(bundle, func() { bundle.Spec.ConfigMapName = renamed.Name })
	w.holds(renamed, "debug")
	w.gone(configMap)
	w.remove(bundle)
	w.gone(bundle, renamed)

	t.Log("The example works, and its ConfigMap can be left behind")
	w.succeeds("windlass", "apply", "-n", w.name, "-f", "../../examples/config/bundle.yaml")
	example := &configv1.ConfigBundle{ObjectMeta: metaAt(w.name, "settings")}
	w.ready(example)
	w.edit(example, func() { metav1.SetMetaDataAnnotation(&example.ObjectMeta, common.OrphanAnnotation, "true") })
	w.remove(example)
	w.gone(example)
	w.makesAPass("ConfigBundle", "config", example)
	w.reload(&corev1.ConfigMap{ObjectMeta: metaAt(w.name, "settings")})

	broken := &configv1.ConfigBundle{ObjectMeta: metaAt(w.name, "broken"), Spec: configv1.ConfigBundleSpec{Data: map[string]string{"a/b": ""}}}
	assert.ErrorContains(t, kube.Create(t.Context(), broken), "spec.data[a/b]")
}

func consumerOf(namespace, name, configMap string, labels map[string]string) *appsv1.Deployment {
	pods := map[string]string{"app": name}
	source := corev1.EnvFromSource{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: configMap}}}
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels}, Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: pods},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: pods}, Spec: corev1.PodSpec{
			Containers: []corev1.Container{{Name: "app", Image: "app", EnvFrom: []corev1.EnvFromSource{source}}},
		}},
	}}
}

// letEditors gives the group editors every right on one resource of a namespace.
func (w *world) letEditors(namespace, apiGroup, resource string) {
	w.create(
		&rbacv1.Role{ObjectMeta: metaAt(namespace, resource), Rules: []rbacv1.PolicyRule{{APIGroups: []string{apiGroup}, Resources: []string{resource}, Verbs: []string{"*"}}}},
		&rbacv1.RoleBinding{ObjectMeta: metaAt(namespace, resource), RoleRef: rbacv1.RoleRef{Kind: "Role", Name: resource}, Subjects: []rbacv1.Subject{{Kind: rbacv1.GroupKind, Name: "editors"}}},
	)
}

func TestConfigBundleActsWithItsAuthorsRights(t *testing.T) {
	t.Parallel()
	w := bareWorld(t)
	selected, optIn := map[string]string{"bundle": w.name}, map[string]string{configv1.RestartLabel: "true"}
	open, closed := &corev1.Namespace{ObjectMeta: metaAt("", w.name+"-open")}, &corev1.Namespace{ObjectMeta: metaAt("", w.name+"-closed")}
	open.Labels, closed.Labels = selected, selected
	restarted, unasked, forbidden := consumerOf(open.Name, "a", "shared", optIn), consumerOf(open.Name, "b", "shared", nil), consumerOf(w.name, "c", "shared", optIn)
	w.create(open, closed, restarted, unasked, forbidden)
	w.letEditors(w.name, configv1.GroupVersion.Group, "configbundles")
	w.letEditors(open.Name, "", "configmaps")
	w.letEditors(open.Name, "apps", "deployments")
	config, err := stack.Config()
	require.NoError(t, err)
	config.Impersonate.UserName, config.Impersonate.Groups = ann, []string{"editors"}
	asAnn, err := client.New(config, client.Options{Scheme: kube.Scheme()})
	require.NoError(t, err)
	annEdits := func(bundle *configv1.ConfigBundle, patch string) {
		require.NoError(t, asAnn.Patch(t.Context(), bundle, client.RawPatch(client.Merge.Type(), []byte(patch))))
	}

	t.Log("The author is who sent the bundle, whatever it says")
	bundle := &configv1.ConfigBundle{ObjectMeta: metaAt(w.name, "shared"), Spec: configv1.ConfigBundleSpec{
		Data: map[string]string{"level": "info"}, NamespaceSelector: &metav1.LabelSelector{MatchLabels: selected},
		Author: configv1.Author{Username: "admin", Groups: []string{"system:masters"}},
	}}
	w.eventually(func(c *assert.CollectT) { assert.NoError(c, asAnn.Create(t.Context(), bundle.DeepCopy())) })
	unstamped := client.RawPatch(client.Merge.Type(), []byte(`{"spec": {"author": {"username": "admin"}}, "status": {"copies": "many"}}`))
	assert.ErrorContains(t, asAnn.Patch(t.Context(), bundle, unstamped), "the status cannot be read")
	annEdits(bundle, `{"spec": {"author": {"groups": ["system:masters"]}}}`)
	assert.Equal(t, configv1.Author{Username: ann, Groups: []string{"editors", "system:authenticated"}}, bundle.Spec.Author)
	w.edit(bundle, func() { bundle.Labels["seen"] = "yes" })
	assert.Equal(t, ann, bundle.Spec.Author.Username, "an administrator's label lends the bundle no rights")

	t.Log("Copies go only where she may write, and opting in restarts nothing")
	w.reports(bundle, common.ReasonPreconditionNotMet, "may not write the ConfigMap in 1 of the selected namespaces")
	granted, refused := &corev1.ConfigMap{ObjectMeta: metaAt(open.Name, "shared")}, &corev1.ConfigMap{ObjectMeta: metaAt(closed.Name, "shared")}
	w.holds(granted, "info")
	assert.Empty(t, granted.OwnerReferences)
	w.gone(refused)
	assert.EqualValues(t, 1, bundle.Status.Copies)
	w.reload(restarted)
	assert.EqualValues(t, 1, restarted.Generation)

	t.Log("A change restarts only what opted in, and what she may patch")
	annEdits(bundle, `{"spec": {"data": {"level": "debug"}}}`)
	w.reports(bundle, common.ReasonPreconditionNotMet, "may not restart deployments/c in "+w.name)
	for deployment, stamps := range map[*appsv1.Deployment]int{restarted: 1, unasked: 0, forbidden: 0} {
		w.reload(deployment)
		assert.Len(t, deployment.Spec.Template.Annotations, stamps, deployment.Name)
	}

	t.Log("What was refused happens once she has the right")
	w.letEditors(closed.Name, "", "configmaps")
	w.letEditors(w.name, "apps", "deployments")
	w.eventually(func(c *assert.CollectT) {
		w.makesAPass("ConfigBundle", "config", bundle)
		w.reload(bundle)
		assert.Zero(c, bundle.Status.Refused)
	})
	w.holds(refused, "debug")
	generation := restarted.Generation
	w.reload(restarted)
	w.reload(forbidden)
	assert.Equal(t, generation, restarted.Generation)
	assert.Len(t, forbidden.Spec.Template.Annotations, 1)

	t.Log("A copy goes when its namespace is no longer selected")
	w.edit(closed, func() { closed.Labels = nil })
	w.gone(refused)

	t.Log("Taking over an administrator's bundle gives her no right to delete its copies, and neither does deleting it")
	w.remove(&rbacv1.RoleBinding{ObjectMeta: metaAt(closed.Name, "configmaps")})
	w.edit(bundle, func() { bundle.Spec.Data["level"] = "warn" })
	w.edit(closed, func() { closed.Labels = selected })
	w.holds(refused, "warn")
	annEdits(bundle, `{"spec": {"configMapName": "renamed"}}`)
	w.reports(bundle, common.ReasonPreconditionNotMet, "may not delete the old copy in 1 of the other namespaces")
	w.gone(granted)
	granted = &corev1.ConfigMap{ObjectMeta: metaAt(open.Name, "renamed")}
	w.holds(granted, "warn")
	w.remove(bundle)
	w.gone(bundle, granted)
	left := &corev1.ConfigMap{ObjectMeta: metaAt(closed.Name, "shared")}
	w.holds(left, "warn")
	assert.NotContains(t, left.Annotations, common.OwnerAnnotation)
}
