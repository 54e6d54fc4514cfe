package cli

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	planv1 "github.com/windlass-dev/windlass/api/plan/v1"
	"github.com/windlass-dev/windlass/internal/apply"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/insight"
	"github.com/windlass-dev/windlass/internal/plan"
	"github.com/windlass-dev/windlass/internal/roverapi"
	"github.com/windlass-dev/windlass/internal/source"
	"github.com/windlass-dev/windlass/internal/validate"
)

// planner is one run of plan.
type planner struct {
	batch
	deleting, detailed bool
	// draft gathers the change with a kubeconfig, and sent with a team token.
	draft plan.Draft
	sent  []*unstructured.Unstructured
	// manifests holds each object's, by <kind>/<namespace>/<name>.
	manifests map[string]convert.Manifest
	answer    planned
}

// planned is what plan prints.
type planned struct {
	// Changes is true if anything at all would change.
	Changes bool            `json:"changes"`
	Objects []plannedObject `json:"objects"`
	planv1.Plan
}

type plannedObject struct {
	result
	// Unplanned is true if what follows from this change is not in the plan.
	Unplanned bool `json:"unplanned,omitempty"`
}

func planCommand(to *cluster) *cobra.Command {
	p := planner{batch: batch{files: newFiles(to)}, manifests: map[string]convert.Manifest{}, answer: planned{Objects: []plannedObject{}}}
	command := p.onFiles("plan", "Show what applying or deleting files would do, and change nothing", p.run)
	command.Flags().BoolVar(&p.deleting, "delete", false, "plan windlass delete instead of windlass apply")
	command.Flags().BoolVar(&p.detailed, cmdline.DetailedFlag, false, "exit with 0 for no changes, 1 for any error, and 2 for changes")
	return command
}

func (p *planner) run(ctx context.Context) error {
	manifests, err := p.begin(ctx)
	if err != nil {
		return err
	}
	if p.draft.Kube = p.kube; p.deleting {
		slices.Reverse(manifests)
	}
	for _, m := range manifests {
		if p.stopped() {
			break
		}
		if refusal := p.add(ctx, m); refusal != nil {
			if err := p.report(m, "", refusal); err != nil {
				return err
			}
		}
	}
	// A plan for some of the files could be taken for that of all.
	if err := p.outcome("planned"); err != nil {
		return err
	}
	if remote, withToken := p.plane.(roverapi.Remote); withToken {
		p.answer.Plan, err = remote.Plan(ctx, p.sent, p.deleting)
	} else {
		p.answer.Plan, err = p.draft.Review(ctx, p.kube)
	}
	for _, refusal := range p.answer.Refused {
		p.failed++
		p.say(slog.LevelError, p.manifests[refusal.Object].Place, insight.Printable(refusal.Message))
	}
	if err != nil {
		return err
	}
	if err := p.outcome("planned"); err != nil {
		return err
	}
	if p.formatGiven() {
		err = p.show(p.answer)
	} else {
		err = p.answer.print(p.command.OutOrStdout())
	}
	if err == nil && p.detailed && p.answer.Changes {
		return cmdline.ErrChanges
	}
	return err
}

func (p *planner) add(ctx context.Context, m convert.Manifest) error {
	o := m.Object
	if err := p.locate(o); err != nil {
		return err
	}
	id := o.GetKind() + "/" + o.GetNamespace() + "/" + o.GetName()
	if first, twice := p.manifests[id]; twice && isAwaited(o) && !p.deleting {
		return fmt.Errorf("%s has the same name; remove or rename one", first.Place)
	}
	p.manifests[id] = m
	change, err := p.rehearse(ctx, m)
	if err != nil {
		return err
	}
	changes := change != string(apply.Unchanged) && change != absent
	if changes {
		p.answer.Changes, p.sent = true, append(p.sent, o)
	}
	p.answer.Objects = append(p.answer.Objects, plannedObject{
		result{o.GetKind(), o.GetNamespace(), o.GetName(), change}, changes && validate.Known(o) && !foreseeable(o),
	})
	return nil
}

// absent is the result for an object to delete that does not exist.
const absent = "absent"

// foreseeable is false where another system decides what follows.
func foreseeable(o *unstructured.Unstructured) bool {
	subscriptions, _, _ := unstructured.NestedSlice(o.Object, "spec", "subscriptions")
	remote := slices.ContainsFunc(subscriptions, func(entry any) bool {
		fields, _ := entry.(map[string]any)
		organization, _, _ := unstructured.NestedString(fields, "api", "organization")
		return organization != ""
	})
	return planv1.Rehearsed(o.GroupVersionKind().GroupKind()) && !remote && o.GetKind() != "RemoteOrganization"
}

// rehearse makes an object's dry run, and says what would become of it.
func (p *planner) rehearse(ctx context.Context, m convert.Manifest) (_ string, err error) {
	o, outcome := m.Object, apply.Outcome{Change: "deleted"}
	switch {
	case p.deleting && p.kube == nil:
		_, err = p.plane.Status(ctx, o)
	case p.deleting:
		err = p.draft.Delete(ctx, o)
	case p.kube == nil:
		if outcome, err = p.plane.Put(ctx, o, true); plan.Protected(err) {
			outcome, err = apply.Outcome{Change: apply.Configured}, nil
		}
	default:
		if p.draft.Imagines(o) {
			problems, warnings := validate.Manifest(m)
			if p.list(slog.LevelWarn, m, warnings); len(problems) > 0 {
				return "", problems
			}
		}
		outcome, err = p.draft.Apply(ctx, o)
	}
	if p.deleting && apierrors.IsNotFound(err) {
		return absent, nil
	}
	var warnings source.Problems
	for _, warning := range outcome.Warnings {
		warnings = append(warnings, m.LocateWarning(warning))
	}
	p.list(slog.LevelWarn, m, warnings)
	return string(outcome.Change), err
}
