package e2e

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/deploy"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

const clusterWorker = "worker-cluster"

// TestCluster kills only the worker of its own domain. Its parts share one API server, and so take turns.
func TestCluster(t *testing.T) {
	t.Parallel()
	remote := startFluxCluster(t)
	w, l := fleetWorld(t), newLab(t, remote)
	subject := l.example
	subject.Namespace = w.name
	l.writeSources(stack.ClusterSourcesFile())
	t.Cleanup(func() {
		if log := readText(t, stack.LogFile(clusterWorker)); t.Failed() {
			t.Logf("%s\n%+v", log[max(0, len(log)-4000):], subject.Status)
		}
	})

	unsafe := subject.DeepCopy()
	unsafe.Spec.Config.Raw = bytes.Replace(unsafe.Spec.Config.Raw, []byte("secret/edge-1/git-token"), []byte("${env:HOME}"), 1)
	assert.ErrorContains(t, kube.Create(t.Context(), unsafe), "${env:} is not available")

	l.write("hold", "")
	w.create(subject)
	w.reports(subject, common.ReasonPreconditionNotMet, "of Secret edge-1")
	credentials := &corev1.Secret{ObjectMeta: w.fleetMeta("edge-1"), StringData: l.secrets}
	w.create(credentials)
	l.awaitJournal("made made started")
	w.reports(subject, common.ReasonProvisioning, "running the step kubernetes")

	require.NoError(t, stack.Stop(t.Context(), clusterWorker, true))
	l.awaitInstallersEnd()
	require.NoError(t, stack.Start(t.Context(), clusterWorker))

	// This fills the time that Temporal takes to miss the heartbeats.
	t.Run("command line", func(t *testing.T) { deployFromTheCommandLine(newLab(t, remote)) })

	l.awaitJournal("made made started started")
	require.NoError(t, os.Remove(l.path("hold")))
	l.startFluxController()
	w.ready(subject)
	assert.Equal(t, "made made started started installed", l.journal())
	l.checkDeployed()

	target := aClusterReceivesARelease(fluxPlayer{w, remote}, subject)
	replacingAndDeletingWaitForAnApproval(w, l, credentials)
	w.gone(target, &corev1.Secret{ObjectMeta: w.fleetMeta("edge-1-kubeconfig")})
	assert.NotContains(t, w.succeeds("kubectl", "get", "secrets,leases", "-n", "windlass-system"), object.RefTo(deploy.Kind, subject).Digest())

	t.Run("existing", func(t *testing.T) { anExistingClusterRotatesItsKeyAndIsTakenOver(fleetWorld(t), newLab(t, remote)) })

	log := readText(t, stack.LogFile(clusterWorker))
	assert.Contains(t, log, "signing in with [redacted]")
	l.checkNoSecretIn("the worker's log", log)
	runs, err := histories(t.Context(), `WorkflowId STARTS_WITH "cluster/`+w.name+`"`)
	require.NoError(t, err)
	require.NotEmpty(t, runs)
	for _, run := range runs {
		encoded, err := proto.Marshal(run)
		require.NoError(t, err)
		l.checkNoSecretIn("a history", string(encoded))
	}
}

func aClusterReceivesARelease(f fluxPlayer, subject *clusterv1.Cluster) *deliveryv1.Target {
	f.pushShopChart()
	release, profile := f.fleetRelease("shop")
	profile.Spec.TargetSelector.MatchLabels = map[string]string{"ring": "canary"}
	f.create(release, profile)
	target := &deliveryv1.Target{ObjectMeta: f.fleetMeta(subject.Name)}
	f.eventually(func(c *assert.CollectT) {
		require.NoError(c, kube.Get(f.Context(), client.ObjectKeyFromObject(target), target))
		assert.Len(c, target.Status.Releases, 1)
	})

	// The deploy has left the objects that make Flux follow the Target.
	follower := fluxPair(deploy.FluxNamespace, delivery.FollowerName)
	for _, o := range follower {
		require.NoError(f, f.cluster.Get(f.Context(), client.ObjectKeyFromObject(o), o))
	}
	require.NoError(f, unstructured.SetNestedStringMap(follower[0].Object, map[string]string{"tag": target.Status.BootstrapTag}, "spec", "ref"))
	f.install(follower[0], follower[1])
	f.showsDeployed(target, 1, "True Healthy")
	return target
}

func replacingAndDeletingWaitForAnApproval(w *world, l *lab, credentials *corev1.Secret) {
	subject, request := l.example, &approvalv1.Approval{ObjectMeta: w.fleetMeta("cluster--edge-1")}
	setFlavor := func(from, to string) {
		w.edit(subject, func() { subject.Spec.Config.Raw = bytes.Replace(subject.Spec.Config.Raw, []byte(from), []byte(to), 1) })
	}
	require.NoError(w, os.Remove(l.path("journal")))
	setFlavor("gp.5.4.16", "gp.5.8.32")
	w.reports(subject, common.ReasonApprovalPending, "destroys or replaces 2 resources: waiting for somebody to run: windlass approve cluster--edge-1")
	w.eventually(func(c *assert.CollectT) {
		waiting, err := histories(w.Context(), `WorkflowType="Cluster" AND WindlassState="ApprovalPending" AND WindlassEnvironment="`+w.name+`"`)
		require.NoError(c, err)
		assert.Len(c, waiting, 1)
	})
	w.reload(request)
	require.Len(w, request.Spec.Requested.Terms.Scopes, 2)
	assert.True(w, strings.HasPrefix(request.Spec.Requested.Terms.Scopes[0], "module.openstack-nova.terraform_data.worker[0] ("))
	assert.Empty(w, l.journal())

	l.write("fail", "")
	w.succeeds("windlass", "approve", request.Name, "-n", w.name)
	w.reports(subject, common.ReasonError, "step kubernetes failed")
	l.checkNoSecretIn("the status", w.succeeds("kubectl", "get", "clusters.cluster.windlass.dev,approvals", "-n", w.name, "-o", "yaml"))
	assert.Regexp(w, "^destroyed destroyed made made( started)+$", l.journal())

	// The answer to that plan does not cover this one, and the Secret may go first.
	w.remove(subject, credentials)
	w.reports(subject, common.ReasonApprovalPending, "deleting destroys 2 resources")
	require.NoError(w, os.Remove(l.path("journal")))
	w.succeeds("windlass", "approve", request.Name, "-n", w.name, "--revision", "2")
	w.gone(subject)
	assert.Equal(w, "destroyed destroyed", l.journal())
}
