package chaos

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/process"
	"github.com/windlass-dev/windlass/internal/scheme"
)

const (
	// lookInterval leaves the cores to what is awaited.
	lookInterval = 1500 * time.Millisecond
	lookTimeout  = 30 * time.Second
)

// conclude gives the twin the final resources and Decisions, and waits until nothing is wrong.
func (r *run) conclude(ctx context.Context) error {
	began := time.Now()
	defer r.count(func(t *Tally) { t.Recovery = time.Since(began) })
	if err := r.twin.found(ctx); err != nil {
		return err
	}
	if err := r.twin.createAll(ctx, r.script.objects(r.twin)); err != nil {
		return err
	}
	var last findings
	twinDeadline := time.Now().Add(insistence)
	deadline, twinRested := twinDeadline, false
	// Two sides can be alike for a moment while both are on their way.
	for alike := 0; alike < 2 && ctx.Err() == nil && time.Now().Before(deadline); {
		process.Sleep(ctx, lookInterval)
		found, twinRests, err := r.look(ctx)
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			found.add(Harness, "looking at the outcome: %v", err)
		}
		switch {
		case !twinRests:
			deadline, twinRested = twinDeadline, false
		case !twinRested:
			deadline, twinRested = time.Now().Add(r.options.Patience), true
			r.note("the twin is at rest")
		}
		if last, alike = found, alike+1; len(found) > 0 {
			alike = 0
			r.trace("waiting for %d things, such as %s", len(found), found[0])
		}
	}
	r.findAll(last)
	if done := r.tally(); done.Passed == 0 || sum(done.Verdicts) == 0 {
		return errors.New("no call has passed, or no Ready was checked")
	}
	return ctx.Err()
}

// look returns all that is wrong now, and whether the twin is as it will stay.
func (r *run) look(ctx context.Context) (found findings, twinRests bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	if err := r.catchUp(ctx); err != nil {
		return nil, false, err
	}
	inventory, err := r.inventory(ctx)
	if err != nil {
		return nil, false, err
	}
	subject, twin := r.subject.inKubernetes(inventory), r.twin.inKubernetes(inventory)
	r.keyring.addGenerated(subject.secrets)
	if err := r.replayDecisions(ctx, twin); err != nil {
		return nil, false, err
	}
	behind := r.ledger.lostDecisions(twin.approvals, twin.decisions, false)
	if twin.busy || len(behind) > 0 {
		return slices.Concat(twin.found, behind, subject.found), false, nil
	}
	if err := errors.Join(subject.addOutside(ctx), twin.addOutside(ctx)); err != nil {
		return nil, false, err
	}
	r.count(func(t *Tally) { t.Compared = len(twin.things) })
	found = slices.Concat(subject.found, twin.found, differences(subject.things, twin.things), r.ledger.lostDecisions(subject.approvals, subject.decisions, true))
	for _, p := range subject.passed {
		if wished, present := r.script.wishes["Rover "+p.consumer.name]; !present || !p.offer.askedBy(wished.build(r.subject).(*roverv1.Rover)) ||
			r.ledger.account(p).state != approvalv1.StateGranted {
			found.add(Grant, "%s, in the end", p)
		}
	}
	for _, o := range subject.reconciled {
		lies, err := r.subject.lies(ctx, o)
		if err != nil && !errors.Is(err, errNoClaim) {
			return nil, true, err
		}
		for _, lie := range lies {
			found.add(Ready, "%s %s, in the end: %s", scheme.Kind(o), o.GetName(), lie)
		}
	}
	return found, true, nil
}

// replayDecisions makes, on each Approval that the twin has, the Decisions that it lacks.
func (r *run) replayDecisions(ctx context.Context, twin *snapshot) error {
	for _, p := range pairs() {
		if twin.approvals.Find(p.approval()) == nil {
			continue
		}
		for place, action := range r.ledger.account(p).actions {
			if slices.ContainsFunc(twin.decisions, func(made *approvalv1.Decision) bool { return made.Name == decisionName(p, place) }) {
				continue
			}
			if err := r.twin.decide(ctx, p, place, action); err != nil {
				return err
			}
		}
	}
	return nil
}

// tearDown deletes both sides at once, and waits until nothing is left of them.
func (r *run) tearDown(ctx context.Context) {
	r.note("deleting everything")
	sides := []*side{r.subject, r.twin}
	for _, s := range sides {
		_, _, environment := s.stack.Environment(s.name)
		fleet := slices.DeleteFunc(r.script.objects(s), func(o client.Object) bool { return o.GetNamespace() != s.fleet() })
		if err := s.delete(ctx, slices.Concat([]client.Object{environment}, fleet, s.catalog())...); err != nil {
			r.find(Harness, "deleting: %v", err)
		}
	}
	var left findings
	for deadline := time.Now().Add(max(r.options.Patience, time.Minute)); time.Now().Before(deadline); {
		process.Sleep(ctx, lookInterval)
		found, err := r.leftovers(ctx, sides)
		if ctx.Err() != nil {
			left.add(Harness, "deleting: %v", ctx.Err())
			break
		}
		if err != nil {
			found.add(Harness, "looking for leftovers: %v", err)
		}
		if left = found; len(left) == 0 {
			break
		}
		r.trace("waiting for %d things, such as %s", len(left), left[0])
	}
	r.findAll(left)
	for _, s := range sides {
		for _, name := range []string{s.name, s.fleet(), s.copies()} {
			_ = s.delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}) // Only later runs are slower for it.
		}
	}
	r.note("done")
}

// leftovers passes over the release charts and their Registry, which take two more sweeps to go.
func (r *run) leftovers(ctx context.Context, sides []*side) (found findings, _ error) {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	inventory, err := r.inventory(ctx)
	if err != nil {
		return nil, err
	}
	inventory = slices.DeleteFunc(inventory, func(o client.Object) bool { return scheme.Kind(o) == "Registry" })
	for _, s := range sides {
		shot := s.inKubernetes(inventory)
		if !shot.busy {
			if err := shot.addOutside(ctx); err != nil {
				return nil, err
			}
			for _, name := range slices.Sorted(maps.Keys(shot.things)) {
				shot.found.add(Orphan, "%s of %s", name, s.name)
			}
		}
		for _, f := range shot.found {
			if !strings.HasPrefix(f.Text, unnamedChart) {
				found = append(found, Finding{f.Check, fmt.Sprint("after deleting everything, ", f.Text)})
			}
		}
	}
	return found, nil
}
