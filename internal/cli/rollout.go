package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/cmdline"
)

func rolloutCommand(to *cluster) *cobra.Command {
	var reason, revision string
	explained := func(command *cobra.Command) *cobra.Command {
		command.Flags().StringVarP(&reason, "comment", "m", "", "why")
		return command
	}
	again := editCommand(to, "retry", "Roll a rejected revision out again", func(spec *deliveryv1.RolloutSpec) (string, error) { return forgive(spec, revision) })
	again.Flags().StringVar(&revision, "revision", "", "revision to allow again (default: the one rejected last)")
	return cmdline.Group("rollout", "Follow and steer a Profile's rollout",
		statusCommand(to), historyCommand(to), again,
		editCommand(to, "pause", "Give the new revision to no further Target", func(spec *deliveryv1.RolloutSpec) (string, error) {
			spec.Paused = true
			return "paused", nil
		}),
		editCommand(to, "resume", "Go on after a pause", func(spec *deliveryv1.RolloutSpec) (string, error) {
			spec.Paused = false
			return "resumed", nil
		}),
		explained(editCommand(to, "abort", "Take the revision that is being rolled out off every Target", func(spec *deliveryv1.RolloutSpec) (string, error) {
			return abort(spec, reason)
		})),
		explained(editCommand(to, "undo", "Go back from the stable revision to the one before", func(spec *deliveryv1.RolloutSpec) (string, error) {
			return undo(spec, reason)
		})),
	)
}

// rolloutAction is the body of a command that names a Rollout.
type rolloutAction func(command *cobra.Command, kube client.Client, key client.ObjectKey) error

func namedRollout(to *cluster, verb, short string, run rolloutAction) *cobra.Command {
	return &cobra.Command{
		Use: verb + " PROFILE", Short: short, Args: cobra.ExactArgs(1), ValidArgsFunction: completeNames(to, deliveryv1.GroupVersion.WithKind("Rollout")),
		RunE: func(command *cobra.Command, args []string) error {
			kube, namespace, err := to.connect()
			if err != nil {
				return err
			}
			return run(command, kube, client.ObjectKey{Namespace: namespace, Name: bareName(args[0])})
		},
	}
}

func readRollout(ctx context.Context, kube client.Client, key client.ObjectKey) (*deliveryv1.Rollout, error) {
	rollout := &deliveryv1.Rollout{}
	err := kube.Get(ctx, key, rollout)
	if apierrors.IsNotFound(err) {
		err = fmt.Errorf("%w in namespace %s; only a Profile with spec.rollout has one", err, key.Namespace)
	}
	return rollout, err
}

// editCommand applies edit, which says what it did, to the Rollout as it is at the moment of writing.
func editCommand(to *cluster, verb, short string, edit func(*deliveryv1.RolloutSpec) (string, error)) *cobra.Command {
	return namedRollout(to, verb, short, func(command *cobra.Command, kube client.Client, key client.ObjectKey) error {
		var done string
		// A busy rollout writes its progress often.
		patient := retry.DefaultRetry
		patient.Steps = 30
		if err := retry.RetryOnConflict(patient, func() error {
			rollout, err := readRollout(command.Context(), kube, key)
			if err != nil {
				return err
			}
			patch := client.MergeFromWithOptions(rollout.DeepCopy(), client.MergeFromWithOptimisticLock{})
			if done, err = edit(&rollout.Spec); err != nil {
				return err
			}
			return kube.Patch(command.Context(), rollout, patch)
		}); err != nil {
			return err
		}
		_, err := fmt.Fprintf(command.OutOrStdout(), "rollout %s %s\n", key.Name, done)
		return err
	})
}

// rejection returns where a revision is in spec.rejected, or -1.
func rejection(spec *deliveryv1.RolloutSpec, revision string) int {
	return slices.IndexFunc(spec.Rejected, func(r deliveryv1.Rejection) bool { return r.Revision == revision })
}

// proven returns the revisions that are complete and not rejected, newest first. The first is the stable one.
func proven(spec *deliveryv1.RolloutSpec) []deliveryv1.Revision {
	var found []deliveryv1.Revision
	for _, r := range slices.Backward(spec.Progress.Revisions) {
		if r.Complete && rejection(spec, r.ID) < 0 {
			found = append(found, r.Revision)
		}
	}
	return found
}

func underWay(spec *deliveryv1.RolloutSpec) bool {
	return spec.Progress.Candidate != "" && rejection(spec, spec.Progress.Candidate) < 0
}

func reject(spec *deliveryv1.RolloutSpec, revision, how, why string) {
	if why != "" {
		how += ": " + why
	}
	spec.Rejected = append(spec.Rejected, deliveryv1.Rejection{Revision: revision, Reason: how})
}

func abort(spec *deliveryv1.RolloutSpec, why string) (string, error) {
	if !underWay(spec) {
		return "", errors.New("no revision is being rolled out; to go back from a complete one, use windlass rollout undo")
	}
	reject(spec, spec.Progress.Candidate, "aborted", why)
	if stable := proven(spec); len(stable) > 0 {
		return "aborted: Targets go back to " + describeRevision(stable[0]), nil
	}
	return "aborted: there is no earlier revision to go back to", nil
}

func undo(spec *deliveryv1.RolloutSpec, why string) (string, error) {
	if underWay(spec) {
		return "", fmt.Errorf("revision %s is being rolled out; to take it back, use windlass rollout abort", spec.Progress.Candidate)
	}
	revisions := proven(spec)
	if len(revisions) < 2 {
		return "", errors.New("there is no earlier complete revision to go back to; see windlass rollout history")
	}
	reject(spec, revisions[0].ID, "undone", why)
	return "undone: Targets go back to " + describeRevision(revisions[1]), nil
}

func forgive(spec *deliveryv1.RolloutSpec, revision string) (string, error) {
	i := len(spec.Rejected) - 1
	if revision != "" {
		if i = rejection(spec, revision); i < 0 {
			return "", fmt.Errorf("revision %s is not rejected; see windlass rollout history", revision)
		}
	}
	if i < 0 {
		return "", errors.New("no revision is rejected")
	}
	revision = spec.Rejected[i].Revision
	spec.Rejected = slices.Delete(spec.Rejected, i, i+1)
	return "no longer rejects revision " + revision, nil
}

func describeRevision(r deliveryv1.Revision) string {
	return fmt.Sprintf("revision %s (%s %s)", r.ID, r.Component, r.Version)
}
