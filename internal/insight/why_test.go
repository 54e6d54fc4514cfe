package insight

import (
	"context"
	"errors"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	apiv1 "github.com/windlass-dev/windlass/api/api/v1"
	applicationv1 "github.com/windlass-dev/windlass/api/application/v1"
	"github.com/windlass-dev/windlass/api/common"
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	eventv1 "github.com/windlass-dev/windlass/api/event/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rules/api"
	"github.com/windlass-dev/windlass/internal/rules/attempts"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/revocation"
	"github.com/windlass-dev/windlass/internal/scheme"
)

const web, orders = "dev--shop--web", "dev--shop--orders"

func inspecting(objects ...client.Object) Inspector {
	return Inspector{Kube: fake.NewClientBuilder().WithScheme(scheme.Scheme).WithObjects(objects...).Build()}
}

func at(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, CreationTimestamp: metav1.NewTime(time.Now().Add(-time.Hour))}
}

func saying[P object.Reconciled](o P, verdict object.Verdict) P {
	verdict.Apply(o)
	return o
}

func deleted[P object.Object](o P, finalizer string) P {
	o.SetDeletionTimestamp(new(metav1.Now()))
	o.SetFinalizers([]string{finalizer})
	return o
}

func why(t *testing.T, inspector Inspector, o object.Object) (e *Explanation, way, text string) {
	t.Helper()
	e, err := inspector.Why(t.Context(), refOf(o))
	require.NoError(t, err)
	n := e.Tree
	for way = n.Title; len(n.Causes) > 0; n = n.Causes[0] {
		way += " > " + n.Causes[0].Title
	}
	var written strings.Builder
	require.NoError(t, e.Write(&written))
	return e, way + ": " + string(n.State), written.String()
}

func TestEveryKindIsExplained(t *testing.T) {
	require.Equal(t, Kinds(), slices.Sorted(maps.Keys(kinds)), "a new kind needs an entry in kinds.go")
	owner := saying(&roverv1.Rover{ObjectMeta: at(web, "owner")}, object.Invalid("it is broken"))
	for _, kind := range Kinds() {
		o, err := scheme.New(kind)
		require.NoError(t, err)
		derived := refOf(owner).Derive(web, "subject")
		o.SetNamespace(derived.Namespace)
		o.SetName(derived.Name)
		o.SetAnnotations(derived.Annotations)
		if withConditions, ok := o.(object.Reconciled); ok {
			saying(withConditions, object.Blocked("something is in the way"))
		}
		inspector := inspecting(o, owner)
		e, _, text := why(t, inspector, o)
		if state := e.Tree.State; state != Ready && state != Withdrawn {
			assert.NotEmpty(t, e.Fixes, text)
		}
		_, err = inspector.History(t.Context(), refOf(o))
		assert.NoError(t, err, kind)
	}
}

func TestStuckStates(t *testing.T) {
	waiting := func(format string) object.Verdict {
		return object.Because(common.ReasonSubResourceNotReady, "%s", format)
	}
	kongDown := attempts.Failure{Doing: "writing to Kong in Zone main", Cause: "no answer", Count: 9}.Verdict()
	rover := func(verdict object.Verdict) *roverv1.Rover {
		return saying(&roverv1.Rover{ObjectMeta: at(web, "shop")}, verdict)
	}
	zone := saying(&adminv1.Zone{ObjectMeta: at("dev", "main")}, object.Provisioned(""))
	application := &applicationv1.Application{ObjectMeta: refOf(rover(kongDown)).Derive(web, "shop")}
	application.Spec.Zones = []applicationv1.Presence{{Name: "main"}}
	paused := &adminv1.Environment{ObjectMeta: at("dev", "dev")}
	paused.Annotations = map[string]string{common.PausedAnnotation: "freeze"}
	pausedFleet := &adminv1.Environment{ObjectMeta: at("fleet", "fleet")}
	pausedFleet.Annotations = paused.Annotations
	unconfirmed := saying(&roverv1.Revocation{ObjectMeta: at("dev", "leak")}, object.Because(common.ReasonError, "Zone main: no answer; retrying"))
	unconfirmed.Status.Zones = []roverv1.ZoneBlock{{Name: "east", Gateway: true, IdentityProvider: true}, {Name: "main", Gateway: true, Message: "no answer"}}
	broker := saying(&eventv1.EventConfig{ObjectMeta: at("dev--main", "dev")}, attempts.Failure{Doing: "checking the broker", Cause: "no answer"}.Verdict())
	failed := saying(&deliveryv1.Target{ObjectMeta: at("fleet", "edge")}, object.Provisioned(""))
	failed.Status.Releases = []deliveryv1.TargetRelease{{UniqueName: "shop", Version: "2.0.0", Health: deliveryv1.Failed}}
	rollout := &deliveryv1.Rollout{ObjectMeta: at("fleet", "shop")}
	rollout.Spec.Progress = deliveryv1.Progress{Phase: deliveryv1.PhaseProgressing, Assigned: []deliveryv1.Assignment{{Target: "fleet/edge"}}}

	for _, test := range []struct {
		objects      []client.Object
		way, command string
	}{
		{
			[]client.Object{application, rover(kongDown), zone},
			"Application shop > Rover shop > writing to Kong in Zone main: Failing", "kubectl edit zone.admin.windlass.dev/main -n dev",
		},
		{
			[]client.Object{
				deleted(saying(&adminv1.Environment{ObjectMeta: at("dev", "dev")}, waiting("waiting for Team shop--web to be deleted")), common.Finalizer),
				deleted(saying(&organizationv1.Team{ObjectMeta: at("dev", "shop--web")}, waiting("waiting for the namespace "+web+" to go away")), common.Finalizer),
				deleted(rover(kongDown), common.Finalizer), zone,
			},
			"Environment dev > Team shop--web > Rover shop > writing to Kong in Zone main: Failing",
			"kubectl annotate rover.rover.windlass.dev/shop -n " + web + " windlass.dev/orphan=true",
		},
		{
			[]client.Object{deleted(saying(zone.DeepCopy(), waiting("waiting for Rover")), common.Finalizer), application, rover(kongDown)},
			"Zone main > Rover shop > writing to Kong in Zone main: Failing", "kubectl edit zone.admin.windlass.dev/main -n dev",
		},
		{
			[]client.Object{deleted(&roverv1.Rover{ObjectMeta: at(web, "shop")}, "example.com/backup")},
			"Rover shop > finalizer example.com/backup: Blocked",
			"kubectl patch rover.rover.windlass.dev/shop -n " + web + ` --type=json -p '[{"op":"test","path":"/metadata/finalizers/0","value":"example.com/backup"},{"op":"remove","path":"/metadata/finalizers/0"}]'`,
		},
		{[]client.Object{&roverv1.Rover{ObjectMeta: at(web, "shop")}}, "Rover shop > Windlass: Failing", "kubectl get pods -A -l app.kubernetes.io/name=windlass"},
		{[]client.Object{&roverv1.Rover{ObjectMeta: at(web, "shop")}, paused}, "Rover shop > Environment dev: Paused", "windlass unpause environment dev -n dev"},
		{
			[]client.Object{&roverv1.Rover{ObjectMeta: at(web, "shop")}, &adminv1.RestoreMode{ObjectMeta: at("", adminv1.RestoreModeName)}},
			"Rover shop > RestoreMode windlass: Paused", "windlass restore diff",
		},
		{[]client.Object{rollout, pausedFleet}, "Rollout shop > Environment fleet: Paused", "windlass unpause environment fleet -n fleet"},
		{[]client.Object{&roverv1.Revocation{ObjectMeta: at("dev", "leak")}, paused}, "Revocation leak > the worker: Failing", "kubectl get pods -A -l app.kubernetes.io/name=windlass"},
		{[]client.Object{unconfirmed, zone}, "Revocation leak > blocking it in Zone main: Failing", "kubectl edit zone.admin.windlass.dev/main -n dev"},
		{
			[]client.Object{rover(attempts.Failure{Doing: "writing to the broker of Zone main", Cause: "no answer"}.Verdict()), broker},
			"Rover shop > writing to the broker of Zone main > EventConfig dev > checking the broker: Failing", "kubectl edit eventconfig.event.windlass.dev/dev -n dev--main",
		},
		{
			[]client.Object{rollout, failed},
			"Rollout shop > Target edge > shop 2.0.0 on its cluster: Failing", "kubectl get helmreleases -A -l delivery.windlass.dev/application=true",
		},
	} {
		t.Run(test.way, func(t *testing.T) {
			e, way, text := why(t, inspecting(test.objects...), test.objects[0])
			assert.Equal(t, test.way, way, text)
			assert.True(t, slices.ContainsFunc(e.Fixes, func(fix Fix) bool { return fix.Command == test.command }), text)
		})
	}
}

func TestARuleOfSomebodyElsesIsTheRootCause(t *testing.T) {
	team := &organizationv1.Team{ObjectMeta: at("dev", "shop--web"), Spec: organizationv1.TeamSpec{Category: "Customer"}}
	category := &apiv1.ApiCategory{ObjectMeta: at("dev", "inner"), Spec: apiv1.ApiCategorySpec{LabelValue: "Inner", Active: true}}
	category.Spec.AllowTeams.Categories = []string{"Infrastructure"}
	mayUse := func(label string) object.Verdict {
		return api.Categories{category}.MayUse(team, &apiv1.Api{Spec: apiv1.ApiSpec{Category: label}})
	}
	denied := func(message string) object.Verdict { return object.Because(common.ReasonAccessDenied, "%s", message) }
	for want, verdict := range map[string]object.Verdict{
		"ApiCategory inner: Denied":                    mayUse("inner"),
		`ApiCategory for "outer": Missing`:             mayUse("outer"),
		"EventConfig dev: Denied":                      denied("the mesh of Zone east, where the type is exposed, leaves out Zone main; ask an administrator to add it in the EventConfig"),
		"exposure of team shop--orders: Denied":        denied("the API's visibility is Zone, which leaves out Zone main; ask team shop--orders to widen it"),
		"RemoteOrganization with the id acme: Missing": object.Blocked("waiting for a RemoteOrganization with the id acme; an administrator creates it in namespace dev"),
	} {
		rover := saying(&roverv1.Rover{ObjectMeta: at(web, "shop")}, object.Because(verdict.Reason, "/a/v1: %s", verdict.Message))
		rover.Status.APISubscriptions = []roverv1.EntryStatus{{BasePath: "/a/v1", Reason: verdict.Reason, Message: verdict.Message}}
		e, way, text := why(t, inspecting(rover, category), rover)
		assert.Equal(t, "Rover shop > subscription to /a/v1 > "+want, way, text)
		assert.NotEmpty(t, e.Fixes, text)
	}
}

func TestARevocationHoldsUpTheApplicationButNotWhatItExposes(t *testing.T) {
	order := &roverv1.Revocation{ObjectMeta: at("dev", "leak"), Spec: roverv1.RevocationSpec{Team: "shop--web", Application: "shop"}}
	order.Labels = map[string]string{revocation.Label: revocation.Subject(order).Digest()}
	// The first is a Rover's word while Temporal is down.
	for _, verdict := range []object.Verdict{object.Provisioned(""), revocation.Verdict(order)} {
		rover := saying(&roverv1.Rover{ObjectMeta: at(web, "shop")}, verdict)
		rover.Status.APIExposures = []roverv1.EntryStatus{{BasePath: "/a/v1", Reason: common.ReasonProvisioned}}
		exposure := &apiv1.ApiExposure{ObjectMeta: refOf(rover).Derive(web, "a-v1"), Spec: apiv1.ApiExposureSpec{APIBasePath: "/a/v1"}}
		inspector := inspecting(order, rover, exposure)
		_, way, text := why(t, inspector, rover)
		assert.Equal(t, "Rover shop > Revocation leak: Denied", way, text)
		_, way, text = why(t, inspector, exposure)
		assert.Equal(t, "ApiExposure a-v1 > Rover shop: Ready", way, text)
	}
}

type unreachable struct{ Temporal }

func (unreachable) DescribeWorkflowExecution(context.Context, string, string) (*description, error) {
	return nil, errors.New("connection refused")
}

func TestWithoutTemporalTheObjectIsTheRecord(t *testing.T) {
	rover := saying(&roverv1.Rover{ObjectMeta: at(web, "shop")}, attempts.Failure{Doing: "planning", Cause: "\x1b[2Jno\ranswer", Count: 9}.Verdict())
	inspector := inspecting(rover, &adminv1.Environment{ObjectMeta: at("dev", "dev"), Spec: adminv1.EnvironmentSpec{TemporalUI: "https://temporal.example.com/"}})
	inspector.Temporal = unreachable{}
	_, _, text := why(t, inspector, rover)
	assert.Regexp(t, `^Rover shop in dev--shop--web: Failing for \ds
└─ planning: Failing
      \\x1b\[2Jno\\ranswer
      At least 9 attempts have failed; the next comes within 10s\.

What to do
  Windlass keeps trying.*:
    kubectl edit rover.rover.windlass.dev/shop -n dev--shop--web

Note: Temporal does not answer, so this is what Kubernetes has on record: connection refused
Temporal: https://temporal.example.com/namespaces/default/workflows/rover%2Fdev--shop--web%2Fshop
$`, text)
}

func TestAnotherInstallationCannotSuggestACommand(t *testing.T) {
	for reason, said := range map[common.Reason]string{
		common.ReasonApprovalPending:    "waiting for team x to run: windlass approve mine -n " + web,
		common.ReasonPaused:             "Zone main is paused; go on with: windlass unpause zone main -n dev",
		common.ReasonPreconditionNotMet: "waiting for Zone east; an administrator creates it in namespace dev",
		common.ReasonError:              "waiting for the key password of Secret theirs in namespace dev; create it",
	} {
		answer := "at organization acme: " + said
		rover := saying(&roverv1.Rover{ObjectMeta: at(web, "shop")}, object.Because(reason, "/a/v1: %s", answer))
		rover.Status.APISubscriptions = []roverv1.EntryStatus{{BasePath: "/a/v1", Reason: reason, Message: answer}}
		e, way, text := why(t, inspecting(rover), rover)
		assert.Equal(t, "Rover shop > subscription to /a/v1: "+string(StateOf(reason)), way)
		assert.Contains(t, text, answer)
		for _, fix := range e.Fixes {
			assert.Equal(t, edit(refOf(rover)), fix.Command, said)
		}
	}
}

func TestAShellGetsEachWordAsItIs(t *testing.T) {
	words := []string{"plain", "", "two words", `it's "$HOME" $(echo x) \`, "a;b|c*", "=x", "~", "#"}
	output, err := exec.CommandContext(t.Context(), "sh", "-c", shell(append([]string{"printf", `%s\n`}, words...)...)).Output()
	require.NoError(t, err)
	assert.Equal(t, strings.Join(words, "\n")+"\n", string(output))
}
