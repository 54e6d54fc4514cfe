package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

func statusCommand(to *cluster) *cobra.Command {
	var (
		watch   bool
		timeout time.Duration
		output  format
	)
	command := namedRollout(to, "status", "Show where a rollout stands", func(command *cobra.Command, kube client.Client, key client.ObjectKey) error {
		if watch {
			return watchRollout(command.Context(), kube, key, timeout, command.OutOrStdout())
		}
		rollout, err := readRollout(command.Context(), kube, key)
		switch {
		case err != nil:
			return err
		case output != "":
			return output.write(command.OutOrStdout(), rollout)
		}
		_, err = fmt.Fprintln(command.OutOrStdout(), describeProgress(rollout.Spec.Progress))
		return err
	})
	command.Flags().BoolVarP(&watch, "watch", "w", false, "follow it; exit with 0 once it is complete, and with 1 once it is rolled back")
	command.Flags().DurationVar(&timeout, "timeout", 0, "time to follow it (default: no limit)")
	output.bind(command)
	command.MarkFlagsMutuallyExclusive("watch", "output")
	return command
}

func describeProgress(p deliveryv1.Progress) string {
	text := cmp.Or(string(p.Phase), "Starting")
	if p.Stage != "" {
		text += " at stage " + p.Stage
	}
	if p.Message != "" {
		text += ": " + p.Message
	}
	return text
}

func watchRollout(ctx context.Context, kube client.Client, key client.ObjectKey, timeout time.Duration, out io.Writer) error {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	var shown string
	err := wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (bool, error) {
		line, ended, err := lookAt(ctx, kube, key)
		if err == nil && line != shown {
			shown = line
			_, err = fmt.Fprintln(out, line)
		}
		if err == nil && ended == deliveryv1.PhaseRolledBack {
			err = errors.New("the rollout was rolled back")
		}
		return ended != "", err
	})
	switch {
	case err == nil || ctx.Err() == nil:
		return err
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("the rollout has not ended after %s; it goes on", timeout)
	}
	return errors.New("interrupted; the rollout goes on")
}

// lookAt describes a rollout, and gives its phase if it has ended. Just after an edit the Rollout still
// shows how the last one ended, so an end counts only for the revision that the Release has now.
func lookAt(ctx context.Context, kube client.Client, key client.ObjectKey) (line string, ended deliveryv1.Phase, err error) {
	const behind = "Waiting for the rollout to begin"
	rollout, err := readRollout(ctx, kube, key)
	phase, profile, release := rollout.Spec.Progress.Phase, &deliveryv1.Profile{}, &deliveryv1.Release{}
	if apierrors.IsNotFound(err) && kube.Get(ctx, key, profile) == nil && profile.Spec.Rollout != nil {
		return behind, "", nil
	}
	line = describeProgress(rollout.Spec.Progress)
	if err != nil || phase != deliveryv1.PhaseComplete && phase != deliveryv1.PhaseRolledBack {
		return line, "", err
	}
	if err = kube.Get(ctx, key, profile); err == nil {
		err = kube.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: profile.Spec.ReleaseRef.Name}, release)
	}
	switch {
	case apierrors.IsForbidden(err):
		return line, phase, nil
	case err != nil:
		return "", "", err
	case release.Status.ObservedGeneration != release.Generation || outcomeOf(&rollout.Spec, release.Status.Revision) != phase:
		return behind, "", nil
	}
	return line, phase, nil
}

// outcomeOf returns how the rollout of a revision has ended, if it has.
func outcomeOf(spec *deliveryv1.RolloutSpec, revision string) deliveryv1.Phase {
	if rejection(spec, revision) >= 0 {
		return deliveryv1.PhaseRolledBack
	}
	if stable := proven(spec); len(stable) > 0 && stable[0].ID == revision {
		return deliveryv1.PhaseComplete
	}
	return ""
}

func historyCommand(to *cluster) *cobra.Command {
	var output format
	command := namedRollout(to, "history", "List the latest revisions, and what became of them", func(command *cobra.Command, kube client.Client, key client.ObjectKey) error {
		rollout, err := readRollout(command.Context(), kube, key)
		switch {
		case err != nil:
			return err
		case output != "":
			return output.write(command.OutOrStdout(), rollout)
		}
		return printHistory(command.OutOrStdout(), &rollout.Spec)
	})
	output.bind(command)
	return command
}

func printHistory(to io.Writer, spec *deliveryv1.RolloutSpec) error {
	table := tabwriter.NewWriter(to, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "REVISION\tRELEASE\tVERSION\tSTARTED\tSTATE")
	for _, r := range spec.Progress.Revisions {
		state := "Superseded"
		switch i := rejection(spec, r.ID); {
		case i >= 0:
			state = strings.TrimSuffix("Rejected: "+strings.Join(strings.Fields(spec.Rejected[i].Reason), " "), ": ")
		case r.ID == spec.Progress.Candidate:
			state = "Candidate"
		case outcomeOf(spec, r.ID) == deliveryv1.PhaseComplete:
			state = "Stable"
		case r.Complete:
			state = "Complete"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", r.ID, r.Release.Name, r.Version, r.StartedAt.UTC().Format(time.RFC3339), state)
	}
	return table.Flush()
}
