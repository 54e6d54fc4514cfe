package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/api/common"
	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/rehearsal"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/scheme"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

var planSeeds = flag.String("plan-seeds", "1", "seeds of the random changes whose plans are held against what happens, such as 1,2,3")

// prophet makes random changes, and holds each one's plan against what a witness then sees.
type prophet struct {
	*world
	witness *witness
	random  *rand.Rand
	// providers and consumers are as their teams' files have them.
	providers, consumers []*roverv1.Rover
	// seen is what was there when the last plan had come true. So whatever happens later counts against the next.
	seen  map[string]string
	sorts map[string]bool
}

func plansComeTrue(w *world) {
	p := &prophet{world: w, witness: newWitness(w), sorts: map[string]bool{}}
	w.eventually(func(c *assert.CollectT) { p.seen = p.witness.observe(c) })
	p.comesTrue("apply", "", stack.EventConfig(w.name, w.zone.Name))
	for seed := range strings.SplitSeq(*planSeeds, ",") {
		var key [32]byte
		copy(key[:], seed)
		p.random = rand.New(rand.NewChaCha8(key))
		w.Logf("seed %s", seed)
		p.play()
	}
	assert.Subset(w, slices.Collect(maps.Keys(p.sorts)), []string{
		"add route", "change route", "remove route", "add grant", "remove grant", "add client", "change client", "remove client", "add approval", "remove approval",
		"add eventStream", "remove eventStream", "add eventSubscription", "remove eventSubscription", "remove access",
	})
}

func among[T any](p *prophet, choices ...T) T { return choices[p.random.IntN(len(choices))] }

func pathOf(provider *roverv1.Rover) string { return "/" + provider.Name + "/v1" }

func typeOf(provider *roverv1.Rover) string { return "shop." + provider.Name + ".changed.v1" }

func specificationsOf(provider *roverv1.Rover) []client.Object {
	return []client.Object{fixture.Specification(provider.Namespace, pathOf(provider), "read", "write"), fixture.EventSpecification(provider.Namespace, typeOf(provider), "")}
}

func (p *prophet) play() {
	p.providers = []*roverv1.Rover{fixture.Rover(p.orders, "stock", "main"), fixture.Rover(p.web, "cart", "main")}
	p.consumers = []*roverv1.Rover{fixture.Rover(p.orders, "billing", "main"), fixture.Rover(p.web, "search", "main")}
	var all []client.Object
	for i, provider := range p.providers {
		p.expose(provider, []approvalv1.Strategy{approvalv1.StrategyAuto, approvalv1.StrategySimple}[i], true)
		all = append(append(all, specificationsOf(provider)...), provider)
	}
	for _, consumer := range p.consumers {
		for _, provider := range p.providers {
			consumer.Spec.Subscriptions = append(consumer.Spec.Subscriptions, fixture.Subscription(pathOf(provider), "read"), fixture.EventSubscription(typeOf(provider), ""))
		}
		all = append(all, consumer)
	}
	p.comesTrue("apply", "", all...)

	changes := []func(){p.resubscribe, p.resubscribe, p.reroute, p.reroute, p.decide, p.decide, p.rotate, p.withdraw, p.revoke, p.pauseRover, p.pauseZone}
	p.random.Shuffle(len(changes), func(i, j int) { changes[i], changes[j] = changes[j], changes[i] })
	for _, change := range changes {
		change()
	}
	p.comesTrue("delete", "", all...)
	p.gone(all...)
}

func (p *prophet) expose(provider *roverv1.Rover, strategy approvalv1.Strategy, events bool) {
	provider.Spec.Exposures = []roverv1.Exposure{fixture.Exposure(pathOf(provider), fmt.Sprint(stack.URL("echo"), "/", p.random.Int()), strategy)}
	if events {
		provider.Spec.Exposures = append(provider.Spec.Exposures, fixture.EventExposure(typeOf(provider), strategy))
	}
}

func (p *prophet) byItsTeam(verb string, o client.Object) {
	p.comesTrue(verb, map[string]string{p.orders: ann, p.web: cleo}[o.GetNamespace()], o)
}

func (p *prophet) resubscribe() {
	consumer := among(p, p.consumers...)
	consumer.Spec.Subscriptions = nil
	for _, provider := range p.providers {
		scopes := among(p, nil, []string{"read"}, []string{"read", "write"}, []string{"undeclared"})
		for _, subscription := range []roverv1.Subscription{fixture.Subscription(pathOf(provider), scopes...), fixture.EventSubscription(typeOf(provider), "")} {
			if p.random.IntN(4) > 0 {
				consumer.Spec.Subscriptions = append(consumer.Spec.Subscriptions, subscription)
			}
		}
	}
	p.byItsTeam("apply", consumer)
}

func (p *prophet) reroute() {
	provider := among(p, p.providers...)
	p.expose(provider, among(p, approvalv1.StrategyAuto, approvalv1.StrategySimple), p.random.IntN(3) > 0)
	p.byItsTeam("apply", provider)
}

func (p *prophet) rotate() {
	consumer := among(p, p.consumers...)
	consumer.Spec.SecretRotation = roverv1.SecretRotation{Revision: consumer.Spec.SecretRotation.Revision + 1, Now: true}
	p.byItsTeam("apply", consumer)
}

// withdraw deletes something, and then brings it back.
func (p *prophet) withdraw() {
	provider := among(p, p.providers...)
	o := among(p, append(specificationsOf(provider), provider, among(p, p.consumers...))...)
	p.byItsTeam("delete", o)
	p.gone(o.DeepCopyObject().(client.Object))
	p.byItsTeam("apply", o)
}

func (p *prophet) decide() {
	var approvals approvalv1.ApprovalList
	require.NoError(p, kube.List(p.Context(), &approvals, client.MatchingLabels{common.EnvironmentLabel: p.name}))
	open := slices.DeleteFunc(approvals.Items, func(a approvalv1.Approval) bool { return a.Spec.Withdrawn || len(approval.Possible(&a)) == 0 })
	if len(open) == 0 {
		return
	}
	subject := among(p, open...)
	decision := &approvalv1.Decision{
		ObjectMeta: metav1.ObjectMeta{Namespace: subject.Namespace, Name: fmt.Sprint("d", p.random.Uint32())},
		Spec:       approvalv1.DecisionSpec{Approval: subject.Name, Action: among(p, approval.Possible(&subject)...), Revision: subject.Spec.Requested.Number},
	}
	p.comesTrue("apply", "", decision)
	p.eventually(func(c *assert.CollectT) {
		require.NoError(c, kube.Get(p.Context(), client.ObjectKeyFromObject(&subject), &subject))
		assert.True(c, approval.HasSeen(&subject, decision.Name))
	})
}

func (p *prophet) anyChange() { among(p, p.resubscribe, p.reroute, p.decide)() }

func (p *prophet) revoke() {
	consumer := among(p, p.consumers...)
	order := &roverv1.Revocation{
		ObjectMeta: metav1.ObjectMeta{Namespace: p.name, Name: fmt.Sprint("r", p.random.Uint32())},
		Spec:       roverv1.RevocationSpec{Team: names.Team(consumer.Namespace), Application: consumer.Name},
	}
	p.comesTrue("apply", "", order)
	p.anyChange()
	order.Spec.Lifted = &roverv1.Order{Reason: "mended"}
	p.comesTrue("apply", "", order)
}

func (p *prophet) pauseRover() {
	rover := among(p, slices.Concat(p.providers, p.consumers)...)
	rover.Annotations = map[string]string{common.PausedAnnotation: "true"}
	p.byItsTeam("apply", rover)
	p.anyChange()
	rover.Annotations = nil
	p.byItsTeam("apply", rover)
}

func (p *prophet) pauseZone() {
	zone := p.newZone(p.zone.Name)
	zone.Annotations = map[string]string{common.PausedAnnotation: "true"}
	p.comesTrue("apply", "", zone)
	p.anyChange()

	// The plan cannot know what Kong has missed meanwhile, and says so.
	zone.Annotations = nil
	file := p.asFile(zone)
	assert.Equal(p, []string{"Zone/" + p.name + "/main"}, p.planned(file).Resumed)
	output, code := p.shell(file, "windlass", "apply", "-f", "-")
	require.Zero(p, code, output)
	p.eventually(func(c *assert.CollectT) {
		due, err := p.previewed(func(client.Object) bool { return true })
		require.NoError(c, err)
		require.Empty(c, due)
		p.checkAtRest(c)
		p.seen = p.witness.observe(c)
	})
}

// checkAtRest requires that each Rover says what it will say once nothing moves.
func (p *prophet) checkAtRest(c *assert.CollectT) {
	ahead, err := rehearsal.Load(p.Context(), kube, rehearsal.Scope{Environments: []string{p.name}, Secrets: true})
	require.NoError(c, err)
	require.NoError(c, ahead.Settle(p.Context()))
	for _, rover := range rehearsal.All[roverv1.Rover](ahead) {
		require.Equal(c, meta.FindStatusCondition(rover.Status.Conditions, common.Ready).Message, p.checkHandled(c, object.RefTo("Rover", rover)).Message)
	}
}

// foretold returns a plan in the words of differences.
func foretold(plan planv1.Plan) (lines []string) {
	holder := func(rover string) string {
		ref, _ := object.ParseRef(rover)
		return names.ClientID(ref.Namespace, ref.Name)
	}
	for _, effect := range plan.Effects {
		name := effect.Name
		if effect.Type == planv1.Grant || effect.Type == planv1.EventSubscription {
			name += " " + holder(effect.Owner)
		}
		lines = append(lines, string(effect.Action)+" "+string(effect.Type)+" "+name)
	}
	for _, loss := range plan.LosingAccess {
		lines = append(lines, "remove access "+loss.Resource+" "+holder(loss.Subscriber))
	}
	return lines
}

// comesTrue plans a change as a user, or as the administrator, makes it, and waits for just what was planned.
func (p *prophet) comesTrue(verb, user string, objects ...client.Object) {
	file := p.asFile(objects...)
	plan := p.planned(file, "--as="+user, fmt.Sprint("--delete=", verb == "delete"))
	if plan.Hidden > 0 {
		// What a team may not see must come true too.
		plan = p.planned(file, fmt.Sprint("--delete=", verb == "delete"))
	}
	lines := foretold(plan)
	for _, line := range lines {
		p.sorts[strings.Join(strings.Fields(line)[:2], " ")] = true
	}
	p.Logf("%s %s %s %v: %q", verb, scheme.Kind(objects[0]), objects[0].GetName(), objects[0].GetAnnotations(), lines)

	output, code := p.shell(file, "windlass", verb, "-f", "-", "--wait=false", "--as="+user)
	require.Zero(p, code, output)
	var now map[string]string
	p.eventually(func(c *assert.CollectT) {
		for _, o := range objects {
			p.checkHandled(c, object.RefTo(scheme.Kind(o), o))
		}
		for _, verdict := range plan.NotReady {
			ref, _ := object.ParseRef(verdict.Object)
			ready := p.checkHandled(c, ref)
			reported := planv1.Verdict{Object: verdict.Object, Reason: ready.Reason, Message: ready.Message}
			assert.Equal(c, verdict, reported)
		}
		now = p.witness.observe(c)
		// A plan tells of access only where it ends.
		happened := slices.DeleteFunc(differences(p.seen, now), func(line string) bool { return strings.HasPrefix(line, "add access") })
		assert.ElementsMatch(c, lines, happened, file)
	})
	p.seen = now
}

// checkHandled requires that an object is gone, or has been reported on as it now is. It returns its Ready condition.
func (p *prophet) checkHandled(c *assert.CollectT, ref object.Ref) *metav1.Condition {
	o, err := scheme.New(ref.Kind)
	require.NoError(c, err)
	err = kube.Get(p.Context(), client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, o)
	reconciled, hasConditions := o.(object.Reconciled)
	if apierrors.IsNotFound(err) || !hasConditions {
		return &metav1.Condition{}
	}
	require.NoError(c, err)
	ready := cmp.Or(meta.FindStatusCondition(reconciled.CommonStatus().Conditions, common.Ready), &metav1.Condition{})
	require.Equal(c, o.GetGeneration(), ready.ObservedGeneration, "%s: %s", ref, ready.Message)
	return ready
}

func differences(before, after map[string]string) (lines []string) {
	for thing, setUp := range after {
		if earlier, existed := before[thing]; !existed {
			lines = append(lines, "add "+thing)
		} else if earlier != setUp {
			lines = append(lines, "change "+thing)
		}
	}
	for thing := range before {
		if _, exists := after[thing]; !exists {
			lines = append(lines, "remove "+thing)
		}
	}
	return lines
}
