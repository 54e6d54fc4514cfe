package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/windlass-dev/windlass/internal/apply"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/convert"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/source"
)

// applier is one run of apply.
type applier struct {
	batch
	dryRun bool
	// incomplete is true once something is missing that a Target may be meant to run.
	incomplete bool
	// imagined holds the namespaces that only this dry run has created.
	imagined map[string]bool
	// places says where each object came from, so that a second one of that name does not replace it unnoticed.
	places  map[string]string
	awaited []*awaited
}

func applyCommand(to *cluster) *cobra.Command {
	a := applier{batch: batch{files: newFiles(to)}, imagined: map[string]bool{}, places: map[string]string{}}
	var dryRun string
	command := a.onFiles("apply", "Create or update objects from Rover files, OpenAPI documents and manifests", func(ctx context.Context) error {
		if a.dryRun = dryRun == "server"; !a.dryRun && dryRun != "none" {
			return cmdline.UsageError("--dry-run must be server or none; without a cluster, use windlass validate")
		}
		return a.run(ctx)
	})
	a.bindWaiting(command, "Rovers, ApiSpecifications, Teams and Zones are ready, or wait for somebody")
	command.Flags().StringVar(&dryRun, "dry-run", "none", "with server, the API server checks each object and stores none")
	command.Flags().Lookup("dry-run").NoOptDefVal = "server"
	return command
}

func (a *applier) run(ctx context.Context) error {
	manifests, err := a.begin(ctx)
	if err != nil {
		return err
	}
	a.incomplete = a.failed > 0
	for i, m := range manifests {
		if i > 0 && a.stage(m) != a.stage(manifests[i-1]) {
			err = a.settle(ctx, 0)
		}
		if err != nil || a.stopped() {
			break
		}
		result, refusal := a.apply(ctx, m)
		if a.dryRun {
			result += " (server dry run)"
		}
		a.incomplete = a.incomplete || refusal != nil && isDelivery(m.Object) && !isTarget(m.Object)
		err = a.report(m, result, refusal)
	}
	if err != nil {
		return err
	}
	unready, err := a.conclude(ctx)
	return cmp.Or(err, a.outcome("applied"), unready)
}

func (a *applier) apply(ctx context.Context, m convert.Manifest) (string, error) {
	o := m.Object
	if err := a.locate(o); err != nil {
		return "", err
	}
	id := o.GetNamespace() + "/" + fullName(o)
	if first, twice := a.places[id]; twice && isAwaited(o) {
		return "", fmt.Errorf("%s has the same name; remove or rename one", first)
	}
	a.places[id] = m.Place
	if a.imagined[o.GetNamespace()] || a.imagined[names.Environment(o.GetNamespace())] {
		return "not checked, as its namespace is new", nil
	}
	if a.incomplete && m.Origin != "" && isTarget(o) && !a.dryRun {
		if _, err := a.plane.Status(ctx, o); apierrors.IsNotFound(err) {
			return "", errors.New("held back until the errors above are mended: its cluster would uninstall whatever is missing")
		} else if err != nil {
			return "", err
		}
	}
	if a.kube == nil && len(o.GetLabels())+len(o.GetAnnotations()) > 0 {
		a.say(slog.LevelWarn, m.Place, "labels and annotations are not sent with a team token")
	}
	outcome, err := a.plane.Put(ctx, o, a.dryRun)
	if err != nil {
		return "", err
	}
	var warnings source.Problems
	for _, warning := range outcome.Warnings {
		warnings = append(warnings, m.LocateWarning(warning))
	}
	a.list(slog.LevelWarn, m, warnings)
	switch imagined := a.dryRun && outcome.Change == apply.Created; {
	case imagined && isNamespace(o):
		a.imagined[o.GetName()] = true
	case imagined && isAwaited(o) && (o.GetKind() == "Team" || o.GetKind() == "Zone"):
		a.imagined[names.Join(o.GetNamespace(), o.GetName())] = true
	case a.wait && !a.dryRun && isAwaited(o):
		a.awaited = append(a.awaited, &awaited{Manifest: m})
	}
	return string(outcome.Change), nil
}
