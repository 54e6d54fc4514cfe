package chaos

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/tests/internal/fixture"
)

// script holds the resources as their owners want them now. Only one goroutine at a time uses it.
type script struct {
	random *rand.Rand
	// deck holds each resource as often as its weight says.
	deck   []resource
	wishes map[string]wish
	// deleted resources come back soon.
	deleted []resource
	// overdue names the wishes that wait for a deletion to finish.
	overdue   map[string]bool
	rotations int64
}

func newScript(seed uint64) *script {
	s := &script{random: rand.New(rand.NewPCG(seed, moveStream)), wishes: map[string]wish{}, overdue: map[string]bool{}}
	for _, res := range resources() {
		s.deck, s.wishes[res.name] = append(s.deck, slices.Repeat([]resource{res}, res.weight)...), res.draw(s.random)
	}
	return s
}

// objects returns all that is wished for, as a side has it.
func (s *script) objects(on *side) (all []client.Object) {
	for _, name := range slices.Sorted(maps.Keys(s.wishes)) {
		all = append(all, s.wishes[name].build(on))
	}
	return all
}

// move makes the seed's next move. What it draws does not depend on what Windlass has done.
func (r *run) move(ctx context.Context) error {
	s := r.script
	if err := r.catchUp(ctx); err != nil {
		return err
	}
	roll := s.random.IntN(100)
	switch {
	case len(s.deleted) > 0 && s.random.IntN(3) == 0:
		return r.wish(ctx, s.deleted[0].name, s.deleted[0].draw(s.random))
	case roll < 25:
		p, pick := among(s.random, pairs()...), s.random.IntN(4)
		choices := p.choices(r.ledger.account(p).state)
		return r.decide(ctx, p, choices[pick%len(choices)])
	case roll < 32:
		return r.rotate(ctx, among(s.random, consumers...))
	}
	res := among(s.random, s.deck...)
	if _, present := s.wishes[res.name]; present && s.random.IntN(100) < res.deletePercent {
		return r.withdraw(ctx, res)
	}
	return r.wish(ctx, res.name, res.draw(s.random))
}

func (r *run) wish(ctx context.Context, name string, w wish) error {
	r.note("apply %s %s", name, w.says)
	r.count(func(t *Tally) { t.Edits++ })
	r.script.wishes[name] = w
	r.script.deleted = slices.DeleteFunc(r.script.deleted, func(res resource) bool { return res.name == name })
	return r.write(ctx, name)
}

func (r *run) write(ctx context.Context, name string) error {
	o := r.script.wishes[name].build(r.subject)
	rover, isRover := o.(*roverv1.Rover)
	err := r.subject.apply(ctx, o, func() {
		if isRover {
			r.ledger.asking(rover)
		}
	})
	delete(r.script.overdue, name)
	switch {
	case errors.Is(err, errLeaving):
		r.script.overdue[name] = true
	case err != nil:
		return fmt.Errorf("applying %s: %w", name, err)
	case isRover:
		r.ledger.stored(rover)
	}
	return nil
}

func (r *run) withdraw(ctx context.Context, res resource) error {
	r.note("delete %s", res.name)
	r.count(func(t *Tally) { t.Deletes++ })
	o := r.script.wishes[res.name].build(r.subject)
	delete(r.script.wishes, res.name)
	delete(r.script.overdue, res.name)
	r.script.deleted = append(r.script.deleted, res)
	return r.subject.delete(ctx, o)
}

// rotate has a consumer's secret replaced at once. The twin need not follow, as secrets differ anyway.
func (r *run) rotate(ctx context.Context, c consumer) error {
	name := "Rover " + c.name
	current, present := r.script.wishes[name]
	if !present {
		return nil
	}
	r.script.rotations++
	rotation := roverv1.SecretRotation{Revision: r.script.rotations, Now: true}
	err := r.wish(ctx, name, wish{"with a new secret", func(s *side) client.Object {
		rover := current.build(s).(*roverv1.Rover)
		rover.Spec.SecretRotation = rotation
		return rover
	}})
	r.script.wishes[name] = current
	return err
}

// catchUp goes on with what had to wait for a deletion.
func (r *run) catchUp(ctx context.Context) error {
	for _, c := range consumers {
		name, rover := "Rover "+c.name, fixture.Rover(r.subject.team(c.team), c.name, "")
		if _, present := r.script.wishes[name]; (!present || r.script.overdue[name]) && apierrors.IsNotFound(r.kube.Get(ctx, client.ObjectKeyFromObject(rover), rover)) {
			r.ledger.gone(c)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.script.overdue)) {
		if err := r.write(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// decideFirst waits for a request, and decides on it. A short run might else be over before there is a Decision to lose.
func (r *run) decideFirst(ctx context.Context) error {
	err := wait.PollUntilContextTimeout(ctx, tick, r.options.Patience, true, func(ctx context.Context) (bool, error) {
		for _, p := range pairs() {
			if err := r.decide(ctx, p, p.choices(r.ledger.account(p).state)[0]); err != nil || r.tally().Decisions > 0 {
				return true, err
			}
		}
		return false, nil
	})
	if err != nil {
		return fmt.Errorf("making the first Decision: %w", err)
	}
	return nil
}

// decide makes a Decision, unless nobody has asked yet.
func (r *run) decide(ctx context.Context, p pair, action approvalv1.Action) error {
	key := client.ObjectKey{Namespace: r.subject.team(providerTeam), Name: p.approval()}
	var subject approvalv1.Approval
	if err := insist(ctx, func() error { return client.IgnoreNotFound(r.kube.Get(ctx, key, &subject)) }); err != nil || subject.Name == "" {
		return err
	}
	r.note("%s %s", action, p)
	r.count(func(t *Tally) { t.Decisions++ })
	return r.subject.decide(ctx, p, r.ledger.deciding(p, action), action)
}

// decide stores a Decision. The deciders take turns, which satisfies FourEyes.
func (s *side) decide(ctx context.Context, p pair, place int, action approvalv1.Action) error {
	decision := &approvalv1.Decision{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.team(providerTeam), Name: decisionName(p, place)},
		Spec:       approvalv1.DecisionSpec{Approval: p.approval(), Action: action},
	}
	err := insist(ctx, func() error {
		err := s.kubeAs[deciders[place%len(deciders)]].Create(ctx, decision.DeepCopy())
		if !apierrors.IsInvalid(err) {
			return client.IgnoreAlreadyExists(err)
		}
		// Admission refuses the repetition of one whose answer was lost.
		if stored := s.kube.Get(ctx, client.ObjectKeyFromObject(decision), decision.DeepCopy()); !apierrors.IsNotFound(stored) {
			return stored
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("deciding %s: %w", decision.Name, err)
	}
	return nil
}
