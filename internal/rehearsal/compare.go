package rehearsal

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// compare adds the difference to a plan. It leaves out what the person may not read, or what is outside the namespace, if one is given.
func (v Reviewer) compare(ctx context.Context, before, after picture, namespace string, plan *planv1.Plan) (err error) {
	sees := func(shownBy ...object.Ref) bool {
		allowed, failure := v.sees(ctx, namespace, shownBy...)
		err = cmp.Or(err, failure)
		return allowed
	}
	// Each side is judged alone, as a release can pass from one team's binding to another's.
	visible := func(f fact) fact {
		if sees(f.shownBy...) {
			return f
		}
		return fact{}
	}
	either := maps.Clone(before.facts)
	maps.Copy(either, after.facts)
	for _, key := range slices.Sorted(maps.Keys(either)) {
		if _, changed := change(before.facts[key], after.facts[key]); !changed {
			continue
		}
		from, to := visible(before.facts[key]), visible(after.facts[key])
		if from.Type != before.facts[key].Type || to.Type != after.facts[key].Type {
			plan.Hidden++
		}
		if from.Type != "" || to.Type != "" {
			difference, _ := change(from, to)
			plan.Effects = append(plan.Effects, difference.Effect)
		}
	}
	for loss, shownBy := range before.access {
		if after.access[loss] == nil && sees(shownBy...) {
			plan.LosingAccess = append(plan.LosingAccess, loss)
		}
	}
	for ref, verdict := range after.notReady {
		if verdict != before.notReady[ref] && sees(ref) {
			plan.NotReady = append(plan.NotReady, verdict)
		}
	}
	for zone := range before.paused {
		if !after.paused[zone] && sees(zone) {
			plan.Resumed = append(plan.Resumed, zone.String())
		}
	}
	slices.Sort(plan.Resumed)
	slices.SortFunc(plan.LosingAccess, func(a, b planv1.Loss) int {
		return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Subscriber, b.Subscriber))
	})
	slices.SortFunc(plan.NotReady, func(a, b planv1.Verdict) int { return cmp.Compare(a.Object, b.Object) })
	return err
}

// sees reports whether the person may read any of some objects. If a namespace is given, only those in it count.
func (v Reviewer) sees(ctx context.Context, namespace string, shownBy ...object.Ref) (bool, error) {
	shownBy = slices.DeleteFunc(slices.Clone(shownBy), func(ref object.Ref) bool { return ref.Name == "" || namespace != "" && ref.Namespace != namespace })
	return v.mayAny(ctx, []string{"get"}, shownBy...)
}

// change returns what leads from one fact to another, if anything. Either may be absent.
func change(before, after fact) (_ fact, changed bool) {
	switch {
	case before.Type == "":
		after.Action = planv1.Add
		return after, true
	case after.Type == "":
		before.Action, before.From, before.To, before.Stage = planv1.Remove, before.To, "", ""
		return before, true
	}
	after.Action, after.From = planv1.Change, before.To
	either := slices.Concat(slices.Collect(maps.Keys(before.fields)), slices.Collect(maps.Keys(after.fields)))
	slices.Sort(either)
	after.Fields = slices.DeleteFunc(slices.Compact(either), func(name string) bool {
		from, to := before.fields[name], after.fields[name]
		return bytes.Equal(from, to) || bytes.Equal(from, unknown) && to != nil || bytes.Equal(to, unknown) && from != nil
	})
	return after, len(after.Fields) > 0 || after.From != after.To || before.Strategy != after.Strategy
}
