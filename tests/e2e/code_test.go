package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	"github.com/windlass-dev/windlass/api/common"
)

// The steps share one instance, and each builds on those before it.
func TestCodeInstance(t *testing.T) {
	t.Parallel()
	w := newCodeWorld(t)
	w.pushChart("gitlab")
	w.pushChart("opensearch")
	w.create(&storagev1.StorageClass{ObjectMeta: metaAt("", w.name), Provisioner: "example.com/none", AllowVolumeExpansion: new(true)})
	w.instance.Spec.Backup.PersistentVolumeClaim.StorageClass = codev1.DNSName(w.name)
	w.installs()
	w.upgradesOnlyOnChange()
	w.guardsTheBackupVolume()
	w.searchesAndRestores()
	w.keepsSecretsToItself()
	w.keepsDataUnlessAsked()
}

func (w *codeWorld) installs() {
	w.Log("Nothing is installed until the stores answer and the Secret exists")
	postgres := &w.instance.Spec.Storages.Postgres.External
	port := postgres.Port
	postgres.Port = w.instance.Spec.Storages.Redis.External.Port
	hold := &corev1.ConfigMap{ObjectMeta: metaAt(w.name, "hold")}
	w.create(hold, w.instance)
	w.reports(w.instance, common.ReasonError, "does not answer as PostgreSQL")
	w.change(func(spec *codev1.CodeInstanceSpec) { spec.Storages.Postgres.External.Port = port })
	w.reports(w.instance, common.ReasonPreconditionNotMet, "waiting for the key postgres of Secret stores")
	w.gone(&corev1.Secret{ObjectMeta: metaAt(w.name, "sh.helm.release.v1.code.v1")})

	w.Log("A worker that is killed in mid-install leaves a pending release, and the next one finishes it")
	w.create(w.stores)
	w.eventually(func(c *assert.CollectT) {
		assert.NoError(c, kube.Get(w.Context(), client.ObjectKeyFromObject(hold), &batchv1.Job{}), "%v", w.instance.Status)
	})
	require.NoError(w, stack.Stop(w.Context(), "worker-code", true))
	assert.Equal(w, "pending-install", w.secret("sh.helm.release.v1.code.v1").Labels["status"])
	keys := w.secret("code-rails-secret")
	w.remove(hold)
	require.NoError(w, stack.Start(w.Context(), "worker-code"))
	w.reports(w.instance, common.ReasonSubResourceNotReady, "code-webservice (of 1 pods, 0 are current and 0 available)")
	w.settles(common.ReasonProvisioned, "all 4 components are ready")
	assert.Equal(w, []codev1.Release{{Name: "code", Chart: "gitlab-9.9.1", Revision: 2}}, w.instance.Status.Releases)
	assert.Equal(w, "https://code.example.com", w.instance.Status.URL)
	assert.Equal(w, keys.ResourceVersion, w.secret(keys.Name).ResourceVersion)
}

func (w *codeWorld) upgradesOnlyOnChange() {
	w.Log("A pass without a change writes nothing, and neither does one after a finished Job was cleared away")
	versions := func() string {
		return w.succeeds("kubectl", "get", "codeinstances,secrets,deployments,pvc", "-n", w.name, "-o", "jsonpath={.items[*].metadata.resourceVersion}")
	}
	before := versions()
	require.NoError(w, kube.DeleteAllOf(w.Context(), &batchv1.Job{}, client.InNamespace(w.name), client.PropagationPolicy(metav1.DeletePropagationBackground)))
	w.makesAPass("CodeInstance", "code", w.instance)
	assert.Equal(w, before, versions())

	w.Log("A new password restarts the pods, and a deleted workload comes back")
	web := &appsv1.Deployment{ObjectMeta: metaAt(w.name, "code-webservice")}
	w.reload(web)
	labels := fmt.Sprint(web.Spec.Template.Labels)
	w.edit(w.stores, func() { w.stores.Data["postgres"] = []byte("change-me-again\n") })
	w.reports(w.instance, common.ReasonSubResourceNotReady, "code-webservice")
	w.reload(web)
	assert.NotEqual(w, labels, fmt.Sprint(web.Spec.Template.Labels))
	assert.Equal(w, "change-me-again", string(w.secret("code-connections").Data["postgres-password"]))
	w.remove(web)
	w.eventually(func(c *assert.CollectT) {
		assert.NoError(c, kube.Get(w.Context(), client.ObjectKeyFromObject(web), web))
	})

	w.Log("Lost encryption keys are not made anew, even if the connections are lost with them")
	keys := w.secret("code-rails-secret")
	w.remove(keys)
	w.reports(w.instance, common.ReasonPreconditionNotMet, "Secret code-rails-secret is gone")
	w.remove(w.secret("code-connections"))
	w.makesAPass("CodeInstance", "code", w.instance)
	w.gone(&corev1.Secret{ObjectMeta: metaAt(w.name, keys.Name)})
	keys.ResourceVersion = ""
	w.create(keys)
	w.settles(common.ReasonProvisioned, "")
}

func (w *codeWorld) guardsTheBackupVolume() {
	resize := func(size string) {
		w.change(func(spec *codev1.CodeInstanceSpec) {
			spec.Backup.PersistentVolumeClaim.Size = new(resource.MustParse(size))
		})
	}
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: metaAt(w.name, "code-toolbox-tmp")}
	has := func(size string) {
		w.Helper()
		w.reload(claim)
		assert.Equal(w, size, claim.Spec.Resources.Requests.Storage().String())
		assert.Nil(w, claim.DeletionTimestamp)
	}
	w.Log("The backup claim grows in place")
	has("20Gi")
	first := claim.UID
	claim.Status.Phase = corev1.ClaimBound
	require.NoError(w, kube.Status().Update(w.Context(), claim))
	resize("30Gi")
	w.settles(common.ReasonProvisioned, "")
	has("30Gi")

	w.Log("A shrink waits for an Approval, while the rest of the spec is applied")
	resize("5Gi")
	w.change(func(spec *codev1.CodeInstanceSpec) { spec.Backup.CronSchedule = "0 4 * * *" })
	w.settles(common.ReasonApprovalPending, "a claim cannot shrink")
	backups := &batchv1.CronJob{ObjectMeta: metaAt(w.name, "code-toolbox-backup")}
	w.reload(backups)
	assert.Equal(w, "0 4 * * *", backups.Spec.Schedule)
	var approvals approvalv1.ApprovalList
	require.NoError(w, kube.List(w.Context(), &approvals, client.InNamespace(w.name)))
	require.Len(w, approvals.Items, 1)
	w.succeeds("windlass", "deny", approvals.Items[0].Name, "-n", w.name)
	w.settles(common.ReasonAccessDenied, "stays at 30Gi")
	has("30Gi")
	assert.Equal(w, first, claim.UID)

	w.succeeds("windlass", "approve", approvals.Items[0].Name, "-n", w.name)
	w.reports(w.instance, common.ReasonSubResourceNotReady, "waiting for the old backup claim")
	w.letGo(claim)
	w.settles(common.ReasonProvisioned, "")
	has("5Gi")
	assert.NotEqual(w, first, claim.UID)

	w.Log("Helm deletes no claim, not even one that has lost its label and so needs no Approval")
	w.edit(claim, func() { delete(claim.Labels, common.OwnerLabel) })
	for _, enabled := range []bool{false, true} {
		w.change(func(spec *codev1.CodeInstanceSpec) { spec.Backup.PersistentVolumeClaim.Enabled = enabled })
		w.settles(common.ReasonProvisioned, "")
		has("5Gi")
	}
}

func (w *codeWorld) searchesAndRestores() {
	w.Log("Search is a release of its own, and restore mode removes what uses the data")
	search, web := &appsv1.StatefulSet{ObjectMeta: metaAt(w.name, "code-search")}, &appsv1.Deployment{ObjectMeta: metaAt(w.name, "code-webservice")}
	set := func(on bool) {
		w.change(func(spec *codev1.CodeInstanceSpec) {
			spec.Features.GlobalSearch.Enabled, spec.Backup.RestoreFromBackupMode = on, on
		})
	}
	set(true)
	w.settles(common.ReasonPreconditionNotMet, "backup-utility --restore")
	assert.Equal(w, "ee", w.instance.Spec.Edition)
	assert.Equal(w, "http://code-search."+w.name+".svc:9200", w.instance.Status.SearchURL)
	w.reload(search)
	w.gone(web, &batchv1.CronJob{ObjectMeta: metaAt(w.name, "code-toolbox-backup")})
	set(false)
	w.settles(common.ReasonProvisioned, "")
	w.reload(web)
	w.gone(search)
}

func (w *codeWorld) keepsSecretsToItself() {
	w.Log("No secret is in a release, a status, a history or a log")
	log, err := os.ReadFile(stack.LogFile("worker-code"))
	require.NoError(w, err)
	recorded, err := histories(w.Context(), `WorkflowId = "codeinstance/`+w.name+`/code"`)
	require.NoError(w, err)
	places := map[string]string{
		"code-connections":   w.succeeds("helm", "get", "all", "code", "-n", w.name),
		"code-gitaly":        w.succeeds("kubectl", "get", "codeinstances,approvals", "-n", w.name, "-o", "yaml"),
		"KeepInstanceSecret": fmt.Sprint(recorded),
		"windlass-code":      string(log),
	}
	for expected, text := range places {
		assert.Contains(w, text, expected)
		for _, secret := range []string{"change-me", string(w.secret("code-gitlab-initial-root-password").Data["password"])} {
			assert.NotContains(w, text, secret, expected)
			assert.NotContains(w, text, base64.StdEncoding.EncodeToString([]byte(secret[:9])), expected)
		}
	}
}

func (w *codeWorld) keepsDataUnlessAsked() {
	w.Log("Deleting keeps the claim and the keys, and a new instance takes them up")
	claim, keys := &corev1.PersistentVolumeClaim{ObjectMeta: metaAt(w.name, "code-toolbox-tmp")}, w.secret("code-rails-secret")
	w.remove(w.instance)
	w.gone(w.instance, &appsv1.StatefulSet{ObjectMeta: metaAt(w.name, "code-gitaly")}, &corev1.Secret{ObjectMeta: metaAt(w.name, "code-connections")})
	w.reload(claim)
	assert.Nil(w, claim.DeletionTimestamp)
	w.instance = &codev1.CodeInstance{ObjectMeta: metaAt(w.name, "code"), Spec: w.instance.Spec}
	w.instance.Spec.DeletionPolicy = codev1.DeleteData
	w.create(w.instance)
	w.settles(common.ReasonProvisioned, "")
	assert.Equal(w, keys.UID, w.secret(keys.Name).UID)

	w.Log("With deletionPolicy Delete they go, and other Secrets stay")
	w.remove(w.instance)
	w.gone(w.instance, keys)
	w.letGo(claim)
	assert.Equal(w, "secret/stores\n", w.succeeds("kubectl", "get", "secrets", "-n", w.name, "-o", "name"))
}

// Only a dry run, as the samples name real services.
func TestCodeInstanceAdmission(t *testing.T) {
	t.Parallel()
	w := newCodeWorld(t)
	sample := func(name string) string {
		text, err := os.ReadFile("../../../shared/samples/instances/" + name)
		if os.IsNotExist(err) && os.Getenv("CI") != "true" {
			t.Skip("the samples are not beside the project")
		}
		require.NoError(t, err)
		return string(text)
	}
	rehearse := func(manifest string) (string, int) {
		return w.shell(manifest, "windlass", "apply", "--dry-run=server", "-n", w.name, "-f", "-")
	}
	module := sample("code-moduleconfig.yaml")
	output, code := rehearse(module)
	assert.Equal(t, 1, code)
	assert.Contains(t, output, "spec.storages.postgres.external.host")

	fragments := sample("code-fragment-backup.yaml") + sample("code-fragment-pages.yaml")
	complete := strings.ReplaceAll(module+"      "+strings.ReplaceAll(fragments, "\n", "\n      "), "<REPLACE_ME>", "acme")
	output, code = rehearse(complete)
	assert.Zero(t, code, output)
	assert.Contains(t, output, "codeinstance.code.windlass.dev/code created")

	for saying, spoil := range map[string]func(*codev1.CodeInstanceSpec){
		"spec.network.useOwnLoadBalancer":              func(s *codev1.CodeInstanceSpec) { s.Network.UseOwnLoadBalancer = true },
		"spec.storages.postgres.external.username":     func(s *codev1.CodeInstanceSpec) { s.Storages.Postgres.External.Username = "a\nb: c" },
		"spec.features.mail.outgoingEmail.displayName": func(s *codev1.CodeInstanceSpec) { s.Features.Mail.OutgoingEmail.DisplayName = "<%= 1 %>" },
	} {
		spoiled := w.instance.DeepCopy()
		spoil(&spoiled.Spec)
		assert.ErrorContains(t, kube.Create(t.Context(), spoiled, client.DryRunAll), saying)
	}
}
