package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// The parts share a world, as each realm is slow to make, and run in turn, as each looks at all of it.
func TestPlansAndPreviews(t *testing.T) {
	provideWorkerProgram(t)
	t.Parallel()
	shared := newWorld(t, func(w *world) {
		w.environment.Spec.TeamTokens = &adminv1.TeamTokens{Zone: "main", ServerURL: stack.URL("server")}
	})
	for _, part := range []struct {
		name string
		test func(*world)
	}{
		{"a team sees its subscribers, and no more", aTeamPlansItsOwn},
		{"a whole new environment", aNewEnvironmentIsPlanned},
		{"the preview of outside writes", outsideWritesArePreviewed},
		{"a protected change is planned to its end", aProtectedChangeIsPlanned},
		{"upgrade check passes", theUpgradeCheckPasses},
		{"for random changes, the plan is what then happens", plansComeTrue},
	} {
		t.Run(part.name, func(t *testing.T) {
			w := *shared
			w.T = t
			part.test(&w)
		})
	}
}

// asFile returns objects as a file's text.
func (w *world) asFile(objects ...client.Object) string {
	var documents []string
	for _, o := range objects {
		o = o.DeepCopyObject().(client.Object)
		o.GetObjectKind().SetGroupVersionKind(scheme.GroupVersionKind(o))
		data, err := json.Marshal(o)
		require.NoError(w, err)
		documents = append(documents, string(data))
	}
	return strings.Join(documents, "\n---\n")
}

// planned runs windlass plan on a file's text. An argument that starts with ROVER_ is a variable.
func (w *world) planned(file string, args ...string) (plan planv1.Plan) {
	w.Helper()
	command := stack.Command(w.Context(), "windlass", "plan", "-f", "-", "-o", "json")
	for _, arg := range args {
		if strings.HasPrefix(arg, "ROVER_") {
			command.Env = append(command.Env, arg)
		} else {
			command.Args = append(command.Args, arg)
		}
	}
	var messages bytes.Buffer
	command.Stdin, command.Stderr = strings.NewReader(file), &messages
	output, err := command.Output()
	require.NoError(w, err, messages.String())
	require.NoError(w, json.Unmarshal(output, &plan), string(output))
	return plan
}

func toldBy(plan planv1.Plan) (lines []string) {
	for _, e := range plan.Effects {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(e.Action, e.Type, e.Name, filepath.Base(e.Owner), e.From, e.Stage)), " "))
	}
	return lines
}

// ordersToken returns the variable with which the orders team works through REST.
func (w *world) ordersToken() string {
	token := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.orders, Name: credentials.TeamSecret}}
	w.reload(token)
	return "ROVER_TOKEN=" + string(token.Data[credentials.TokenKey])
}

func aTeamPlansItsOwn(w *world) {
	provider, consumer := w.pair(approvalv1.StrategyAuto)
	_, unchanged := w.provider(approvalv1.StrategyAuto)
	withdrawal := w.asFile(fixture.Rover(w.orders, provider.Name, w.zone.Name))

	w.refuses("forbidden", "kubectl", "get", "rover", consumer.Name, "-n", w.web, "--as", ann)
	plan := w.planned(withdrawal, "--as", ann)
	assert.Equal(w, []planv1.Loss{{Subscriber: "Rover/" + w.web + "/storefront", Resource: ordersPath}}, plan.LosingAccess)
	assert.Equal(w, []string{"remove grant " + ordersPath + " storefront", "remove route " + ordersPath + " orders"}, toldBy(plan))
	assert.Empty(w, plan.NotReady, "how the subscriber's Rover stands is its own team's to see")
	assert.Len(w, w.planned(withdrawal).NotReady, 1)
	assert.Equal(w, plan, w.planned(withdrawal, "--as", ann, "--delete"))

	withToken := w.ordersToken()
	assert.Equal(w, plan, w.planned(withdrawal, withToken))
	assert.Equal(w, plan, w.planned(withdrawal, withToken, "--delete"))

	book := w.runbook("plan.md")
	require.NoError(w, os.Mkdir(filepath.Join(book.dir, "api"), 0o700))
	require.NoError(w, os.WriteFile(filepath.Join(book.dir, "api", "orders.json"), []byte(withdrawal), 0o600))
	text := book.run("Plans")
	w.Log(text)
	assert.Regexp(w, `Would lose access:\n  ! /shop/orders/v1  Rover `+w.web+`/storefront\n`, text)
	assert.Contains(w, book.run("In a pull request"), "changes to review")
	for file, code := range map[string]int{w.asFile(unchanged): 0, withdrawal: 2, w.asFile(consumer): 1, "kind: [": 1} {
		output, got := w.shell(file, "windlass", "plan", "-f", "-", "--detailed-exitcode", "--as", ann)
		assert.Equal(w, code, got, output)
	}

	// A literal secret is planned as a change, and goes nowhere.
	const literal = "a-literal-that-must-not-show"
	rekeyed := w.consumer(consumer.Name)
	rekeyed.Spec.ClientSecret = literal
	output, code := w.shell(w.asFile(rekeyed), "windlass", "plan", "-f", "-", "--as", cleo, "--debug")
	assert.Zero(w, code, output)
	assert.Regexp(w, `~ shop--web--storefront .* changes secret`, output)
	assert.NotContains(w, output, literal)
	stash := client.ObjectKey{Namespace: w.web, Name: "storefront-rover-secrets"}
	assert.True(w, apierrors.IsNotFound(kube.Get(w.Context(), stash, &corev1.Secret{})))

	// A Secret that is missing takes the client away, unless the same files bring it.
	rekeyed.Spec.ClientSecret = "secret/own/key"
	assert.Equal(w, []string{"remove client shop--web--storefront storefront"}, toldBy(w.planned(w.asFile(rekeyed), "--as", cleo)))
	own := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.web, Name: "own"}, StringData: map[string]string{"key": literal}}
	assert.Equal(w, []string{"change client shop--web--storefront storefront"}, toldBy(w.planned(w.asFile(rekeyed, own), "--as", cleo)))

	review := `{"apiVersion": "plan.windlass.dev/v1", "kind": "PlanReview", "metadata": {"name": "mine"}, "spec": {"objects": [` + withdrawal + `]}}`
	output, _ = w.shell(review, "kubectl", "create", "-f", "-", "--as", cleo, "--dry-run=server")
	assert.Contains(w, output, "you may not patch Rover/"+w.orders+"/orders")
	output, _ = w.shell(review, "kubectl", "create", "-f", "-")
	assert.Contains(w, output, "never stored")

	w.reload(provider)
	assert.EqualValues(w, 1, provider.Generation, "no plan has changed it")
}

func aProtectedChangeIsPlanned(w *world) {
	protect := func(how adminv1.DeletionProtection) {
		w.edit(w.environment, func() { w.environment.Spec.DeletionProtection = how })
	}
	withdrawn := fixture.Rover(w.orders, "orders", w.zone.Name)
	withdrawal := w.asFile(withdrawn)
	unprotected := w.planned(withdrawal, "--as", ann)
	require.NotEmpty(w, unprotected.LosingAccess)
	protect(adminv1.ProtectionRefuse)
	defer protect(adminv1.ProtectionNone)

	for verb, deleting := range map[string]string{"apply": "--delete=false", "delete": "--delete"} {
		refusal, code := w.shell(withdrawal, "windlass", verb, "-f", "-", "--as", ann)
		require.Equal(w, 1, code, refusal)
		for _, asker := range []string{"--as=" + ann, w.ordersToken()} {
			plan := w.planned(withdrawal, asker, deleting)
			require.Len(w, plan.Protected, 1, verb)
			assert.Contains(w, refusal, plan.Protected[0].Message, "the plan has the command that confirms the loss")
			plan.Protected = nil
			assert.Equal(w, unprotected, plan, verb)
		}
	}

	// What lets a plan's dry run pass does nothing for a real edit.
	w.reload(withdrawn)
	withdrawn.Annotations, withdrawn.Spec.Exposures = map[string]string{planv1.PlanningAnnotation: "true"}, nil
	assert.ErrorContains(w, kube.Update(w.Context(), withdrawn), "would lose access")
}

func aNewEnvironmentIsPlanned(w *world) {
	fresh := &world{T: w.T, name: w.name + "x"}
	namespace, password, environment := stack.Environment(fresh.name)
	fresh.orders, fresh.web, fresh.zone = fresh.namespace("orders"), fresh.namespace("web"), fresh.newZone("main")
	specification, provider := fresh.provider(approvalv1.StrategySimple)
	all := []client.Object{
		fresh.consumer("storefront"), provider, specification, namespace, password, environment, fresh.zone,
		fixture.Group(fresh.name), fixture.Team(fresh.name, "orders", ann), fixture.Team(fresh.name, "web", cleo),
	}
	assert.Equal(w, []string{
		"add approval " + fresh.orders + "/shop--web--storefront--shop-orders-v1 storefront", "add client shop--web--storefront storefront", "add route " + ordersPath + " orders",
	}, toldBy(w.planned(w.asFile(all...))))
	assert.True(w, apierrors.IsNotFound(kube.Get(w.Context(), client.ObjectKeyFromObject(namespace), namespace)))

	// Only admission knows what the Zone allows, and neither exists yet.
	fresh.zone.Spec.AllowedUpstreams = nil
	output, code := w.shell(w.asFile(all...), "windlass", "plan", "-f", "-")
	assert.Equal(w, 1, code, output)
	assert.Contains(w, output, "allowedUpstreams")
}

func TestAPlanSaysWhichTargetsGetWhichVersion(t *testing.T) {
	t.Parallel()
	w := fleetWorld(t)
	release, profile := w.fleetRelease("shop")
	profile.Spec.Rollout = &deliveryv1.RolloutPolicy{Stages: []deliveryv1.Stage{
		{Name: "canary", Selector: metav1.LabelSelector{MatchLabels: map[string]string{"ring": "canary"}}}, {Name: "rest", Approval: approvalv1.StrategySimple},
	}}
	objects := []client.Object{release, profile}
	for _, name := range []string{"canary", "edge"} {
		target := w.fleetTarget(name, deliveryv1.Feedback{})
		target.Labels, target.Spec.Feedback = map[string]string{"ring": name}, nil
		objects = append(objects, target)
	}
	comesTrue := func(file string, told ...string) {
		plan := w.planned(file)
		require.Equal(w, told, toldBy(plan))
		output, code := w.shell(file, "windlass", "apply", "-f", "-")
		require.Zero(w, code, output)
		gate := &approvalv1.Approval{ObjectMeta: w.fleetMeta("rollout--shop--rest")}
		w.eventually(func(c *assert.CollectT) {
			require.NoError(c, kube.Get(w.Context(), client.ObjectKeyFromObject(gate), gate))
			assert.Equal(c, approvalv1.StatePending, gate.Spec.Requested.State)
		})
		w.succeeds("windlass", "approve", gate.Name, "-n", w.name, "--revision", fmt.Sprint(gate.Spec.Requested.Number))
		for _, effect := range plan.Effects[1:] {
			target := &deliveryv1.Target{ObjectMeta: w.fleetMeta(filepath.Base(effect.Owner))}
			w.eventually(func(c *assert.CollectT) {
				require.NoError(c, kube.Get(w.Context(), client.ObjectKeyFromObject(target), target))
				require.Len(c, target.Status.Releases, 1)
				assert.Equal(c, effect.To, target.Status.Releases[0].Version)
			})
			w.reports(target, common.ReasonProvisioned, "")
		}
	}
	gate := "add approval " + w.name + "/rollout--shop--rest shop rest"
	comesTrue(w.asFile(objects...), gate, "add release shop canary canary", "add release shop edge rest")
	release.Spec.ComponentVersionRef = w.fleetVersion("shop", "2.0.0")
	comesTrue(w.asFile(release), gate, "change release shop canary 1.0.0 canary", "change release shop edge 1.0.0 rest")
}
