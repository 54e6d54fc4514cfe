package chaos

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	clusterv1 "github.com/windlass-dev/windlass/api/cluster/v1"
	codev1 "github.com/windlass-dev/windlass/api/code/v1"
	configv1 "github.com/windlass-dev/windlass/api/config/v1"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	pubsubv1 "github.com/windlass-dev/windlass/api/pubsub/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// These tests show that each check can fail. Plant shows the same on a stack.

var paper = &side{name: "xside", upstream: "http://upstream.example.com"}

func settled(w wish, generation int64) *roverv1.Rover {
	rover := w.build(paper).(*roverv1.Rover)
	rover.Generation = generation
	object.Provisioned("").Apply(rover)
	return rover
}

func approvalAfter(p pair, state approvalv1.State, actions ...approvalv1.Action) approval.Case {
	subject := &approvalv1.Approval{ObjectMeta: metav1.ObjectMeta{Name: p.approval()}, Spec: approvalv1.ApprovalSpec{State: state}}
	for place, action := range actions {
		subject.Spec.Decisions = append(subject.Spec.Decisions, approvalv1.AcceptedDecision{Name: decisionName(p, place), Action: action})
	}
	return approval.Case{subject}
}

func checksOf(found []Finding) (checks []Check) {
	for _, f := range found {
		checks = append(checks, f.Check)
	}
	return checks
}

func TestACallNeedsASubscriptionAndAnApproval(t *testing.T) {
	l, p := newLedger(), pair{storefront, cart}
	offends := func(before gate) bool {
		r := &run{ledger: l, journal: journal{out: io.Discard}}
		r.judgeCall(p, homeZone, http.StatusOK, before)
		return len(r.soFar().Findings) > 0
	}
	now := func() gate { return l.account(p).gate }
	asking, leaving := settled(storefront.asking(homeZone, nil, cart), 1), settled(storefront.asking(homeZone, nil), 2)

	l.asking(asking)
	l.stored(asking)
	assert.True(t, offends(now()), "nobody has allowed it")
	l.deciding(p, approvalv1.ActionAllow)
	assert.False(t, offends(now()))

	l.deciding(p, approvalv1.ActionSuspend)
	l.reported(asking, approvalAfter(p, approvalv1.StateGranted, approvalv1.ActionAllow))
	assert.False(t, offends(now()), "the suspension is still on its way")
	inFlight := now()
	l.reported(asking, approvalAfter(p, approvalv1.StateSuspended, approvalv1.ActionAllow, approvalv1.ActionSuspend))
	assert.False(t, offends(inFlight), "the call began before the report")
	assert.True(t, offends(now()))

	l.deciding(p, approvalv1.ActionResume)
	l.asking(leaving)
	l.reported(leaving, nil)
	assert.False(t, offends(now()), "a later edit may be stored")
	l.stored(leaving)
	l.reported(leaving, nil)
	assert.True(t, offends(now()))

	l.asking(asking)
	assert.False(t, offends(now()))
	l.gone(storefront)
	assert.True(t, offends(now()))
}

func TestARoversReadyIsHeldAgainstKongKeycloakAndTheBroker(t *testing.T) {
	const name = "windlass.default.xside.main.shop--orders--stock-v1"
	route, service, grant := kongEntity{Kind: "routes", Name: name}, kongEntity{Kind: "services", Name: name, Path: "/red"}, kongEntity{Kind: "acls", Group: name}
	provider, subscriber := settled(providing("warehouse", "/red", false, false, stock, shipped), 1), settled(storefront.asking(homeZone, nil, stock, shipped), 1)
	idle := settled(storefront.asking(homeZone, nil), 1)

	assert.Empty(t, gatewayLies(provider, []kongEntity{route, service}))
	assert.Len(t, gatewayLies(provider, []kongEntity{service}), 1)
	assert.Len(t, gatewayLies(settled(providing("warehouse", "/blue", false, false, stock), 1), []kongEntity{route, service}), 1)
	assert.Len(t, gatewayLies(settled(providing("warehouse", "/red", false, false), 1), []kongEntity{route}), 1)
	assert.Empty(t, gatewayLies(subscriber, []kongEntity{grant}))
	assert.Len(t, gatewayLies(subscriber, nil), 1)
	assert.Len(t, gatewayLies(settled(storefront.asking(otherZone, nil, stock), 1), []kongEntity{grant}), 1)
	assert.Len(t, gatewayLies(idle, []kongEntity{grant}), 1)

	clients := []keycloakClient{{Enabled: true, Secret: "new"}}
	assert.Empty(t, clientLies(subscriber, clients, "new"))
	assert.Len(t, clientLies(subscriber, clients, "newer"), 1)
	assert.Len(t, clientLies(subscriber, nil, "new"), 1)
	assert.Len(t, clientLies(idle, clients, "new"), 1)

	var unread stream
	unread.Metadata = map[string]string{"windlass.dev/event-type": shipped.resource}
	read := unread
	read.consumers = []string{paper.subscriptionID(pair{storefront, shipped})}
	assert.Empty(t, append(brokerLies(provider, []stream{read}), brokerLies(subscriber, []stream{read})...))
	assert.Len(t, brokerLies(provider, nil), 1)
	assert.Len(t, brokerLies(subscriber, []stream{unread}), 1)
	assert.Len(t, brokerLies(idle, []stream{read}), 1)
}

func TestATargetsReadyIsHeldAgainstTheRegistry(t *testing.T) {
	target := fixture.PullTarget("fleet", "north")
	target.Spec.Userdata, target.Status.BootstrapTag = raw(`{"region":"eu"}`), "v0.0.4"
	target.Status.Releases = []deliveryv1.TargetRelease{{UniqueName: "web", Revision: "a"}}
	installing := func(region string, revisions ...string) []installation {
		entry := installation{Unit: delivery.Unit{Suffix: "web", Values: raw(`{"userdata":{"region":%q}}`, region).Raw}}
		for _, revision := range revisions {
			entry.release = append(entry.release, delivery.Unit{Annotations: map[string]string{delivery.EventAnnotationPrefix + delivery.RevisionKey: revision}})
		}
		return []installation{entry}
	}
	assert.Empty(t, targetLies(target, "v0.0.4", installing("eu", "a")))
	assert.Len(t, targetLies(target, "v0.0.5", installing("eu", "a")), 1)
	assert.Len(t, targetLies(target, "v0.0.4", installing("us", "a")), 1)
	assert.Len(t, targetLies(target, "v0.0.4", installing("eu", "b")), 1)
	assert.Len(t, targetLies(target, "v0.0.4", installing("eu")), 1)
}

func TestTheOtherKindsReadyIsHeldAgainstWhatTheyWrite(t *testing.T) {
	bundle := &configv1.ConfigBundle{Spec: configv1.ConfigBundleSpec{ConfigMapName: "settings", Data: map[string]string{"level": "info"}}}
	configMap := corev1.ConfigMap{ObjectMeta: paper.inFleet("settings"), Data: bundle.Spec.Data}
	assert.Empty(t, bundleLies(bundle, []corev1.ConfigMap{configMap}))
	assert.Len(t, bundleLies(bundle, []corev1.ConfigMap{configMap, configMap}), 1)
	assert.Len(t, bundleLies(bundle, []corev1.ConfigMap{{ObjectMeta: configMap.ObjectMeta}}), 1)

	assert.Empty(t, instanceLies(&codev1.CodeInstance{}, nil))
	assert.Len(t, instanceLies(&codev1.CodeInstance{}, []batchv1.CronJob{{Spec: batchv1.CronJobSpec{Schedule: "0 2 * * *"}}}), 1)

	cluster := &clusterv1.Cluster{Spec: clusterv1.ClusterSpec{Config: *raw(`{"enabled":true}`)}}
	files, applied := map[string]string{"a/services/" + clusterService + "/b": ""}, map[string]string{"/secrets/sops-age": "", "/gitrepositories/a": ""}
	assert.Empty(t, clusterLies(cluster, files, applied))
	assert.Len(t, clusterLies(cluster, map[string]string{"README.md": ""}, applied), 1)
	assert.Len(t, clusterLies(cluster, files, nil), 1)
}

func TestOnlyNamesAndDigestsMayDifferFromTheTwin(t *testing.T) {
	of := func(name string, grants ...string) things {
		shot := &snapshot{side: &side{name: name}, things: things{}}
		for _, grant := range grants {
			shot.add("grant in "+name, "%s for %s", grant, name)
		}
		return shot.things
	}
	twin := of("xtwin", "read 0123abcd")
	assert.Empty(t, differences(of("xside", "read 9876fedc"), twin))
	assert.Equal(t, []Check{Twin}, checksOf(differences(of("xside", "write 0123abcd"), twin)))
	assert.Equal(t, []Check{Twin}, checksOf(differences(of("xside"), twin)))
	assert.Equal(t, []Check{Orphan}, checksOf(differences(of("xside", "read 0123abcd", "read 9876fedc"), twin)))
}

func TestObjectsMustComeToRestAndLeaveNothing(t *testing.T) {
	rover := settled(storefront.asking(homeZone, nil), 1)
	secret := &corev1.Secret{ObjectMeta: object.RefTo("Rover", rover).Derive(rover.Namespace, "storefront-credentials")}
	found := func(objects ...client.Object) []Check { return checksOf(paper.inKubernetes(objects).found) }
	assert.Empty(t, found(rover, secret))
	assert.Equal(t, []Check{Orphan}, found(secret))
	rover.Generation++
	assert.Equal(t, []Check{Twin}, found(rover))
	rover.DeletionTimestamp = new(metav1.Now())
	assert.Contains(t, found(rover), Finalizer)
}

func TestAClosedStreamMayStayOnlyWhileItsRoverNamesIt(t *testing.T) {
	exposing, idle := settled(providing("warehouse", "/red", false, false, shipped), 1), settled(providing("warehouse", "/red", false, false), 1)
	closed := &pubsubv1.Publisher{ObjectMeta: object.RefTo("Rover", exposing).Derive(exposing.Namespace, "shipped")}
	closed.Spec.Stream.EventType = shipped.resource
	twin := paper.inKubernetes([]client.Object{exposing}).things
	assert.Empty(t, differences(paper.inKubernetes([]client.Object{exposing, closed}).things, twin))
	assert.Equal(t, []Check{Orphan}, checksOf(differences(paper.inKubernetes([]client.Object{idle, closed}).things, twin)))
}

func TestEveryDecisionMustHaveTakenEffectInOrder(t *testing.T) {
	l, p, allow, deny := newLedger(), pair{storefront, cart}, approvalv1.ActionAllow, approvalv1.ActionDeny
	l.deciding(p, allow)
	l.deciding(p, deny)
	whole := approvalAfter(p, approvalv1.StateRejected, allow, deny)
	assert.Empty(t, l.lostDecisions(whole, nil, true))
	for _, wrong := range []approval.Case{nil, approvalAfter(p, approvalv1.StateRejected, deny), approvalAfter(p, approvalv1.StateGranted, allow, deny)} {
		assert.Equal(t, []Check{Decision}, checksOf(l.lostDecisions(wrong, nil, true)))
	}
	unseen := &approvalv1.Decision{ObjectMeta: paper.inFleet("unseen"), Spec: approvalv1.DecisionSpec{Approval: p.approval()}}
	assert.Len(t, l.lostDecisions(whole, []*approvalv1.Decision{unseen}, true), 1)
}

func TestASecretIsFoundInAnySpelling(t *testing.T) {
	const secret = "MZXW6YTBOJRGC6TRNB2XQ4LVPA"
	var keys keyring
	keys.addClient([]byte(`{"clientId":"storefront","secret":"` + secret + `"}`))
	search := func(content string) []Check {
		folder := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(folder, "temporal.db"), []byte(content), 0o600))
		return checksOf(keys.search("xside", folder))
	}
	assert.Empty(t, search("xside"))
	assert.Equal(t, []Check{Harness}, search("compressed"))
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for _, leak := range []string{secret, encode(secret), encode(":" + secret), encode("a:" + secret), encode(`{"alg":"RS256"}`)} {
		assert.Equal(t, []Check{Secret}, search("xside "+leak), leak)
	}
}

func TestAPanicIsFoundInALog(t *testing.T) {
	assert.Empty(t, crashes(worker, []byte(`{"level":"WARN","msg":"fast attempt failed"}`)))
	assert.Len(t, crashes(worker, []byte("{}\npanic: runtime error\n")), 1)
	assert.Len(t, crashes(worker, []byte(`{"level":"ERROR","msg":"Workflow panic"}`)), 1)
	assert.Len(t, crashes(worker, []byte(`{"level":"INFO","msg":"http: panic serving 127.0.0.1:40000: runtime error"}`)), 1)
}

func TestAReadyThatCannotBeCheckedIsCounted(t *testing.T) {
	away := interceptor.Funcs{List: func(context.Context, client.WithWatch, client.ObjectList, ...client.ListOption) error { return io.EOF }}
	rig := &Rig{kube: fake.NewClientBuilder().WithInterceptorFuncs(away).Build()}
	r := &run{Rig: rig, subject: &side{Rig: rig, name: paper.name}, journal: journal{out: io.Discard}}
	bundle := &configv1.ConfigBundle{TypeMeta: metav1.TypeMeta{Kind: "ConfigBundle"}, ObjectMeta: paper.inFleet("settings")}
	object.Provisioned("").Apply(bundle)
	stored, err := json.Marshal(bundle)
	require.NoError(t, err)
	r.statusWritten(t.Context(), stored)
	assert.Contains(t, r.soFar().String(), "0 checked (), 1 could not be")
}
