package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	"github.com/windlass-dev/windlass/internal/rules/approval"
)

func decisionCommands(to *cluster) []*cobra.Command {
	return []*cobra.Command{
		decisionCommand(to, approvalv1.ActionAllow, "Allow what an Approval asks for"),
		decisionCommand(to, approvalv1.ActionDeny, "Refuse a request, or end a grant"),
		decisionCommand(to, approvalv1.ActionSuspend, "Stop the requesting team's access until it is resumed"),
		decisionCommand(to, approvalv1.ActionResume, "Lift a suspension"),
	}
}

func decisionCommand(to *cluster, action approvalv1.Action, short string) *cobra.Command {
	var (
		spec    = approvalv1.DecisionSpec{Action: action}
		timeout time.Duration
		output  format
	)
	command := &cobra.Command{
		Use: approval.Verbs[action] + " APPROVAL", Short: short, Args: cobra.ExactArgs(1),
		ValidArgsFunction: completeNames(to, approvalv1.GroupVersion.WithKind("Approval")),
		RunE: func(command *cobra.Command, args []string) error {
			kube, namespace, err := to.connect()
			if err != nil {
				return err
			}
			spec.Approval = bareName(args[0])
			decision := &approvalv1.Decision{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: strings.ToLower(string(action)) + "-"}, Spec: spec}
			if err := kube.Create(command.Context(), decision); err != nil {
				return explainRefusal(err, namespace)
			}
			decided, err := awaitEffect(command.Context(), kube, decision, timeout)
			switch {
			case err != nil:
				return err
			case output != "":
				return output.write(command.OutOrStdout(), decided)
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "approval %s is %s\n", decided.Name, describeState(decided))
			return err
		},
	}
	command.Flags().StringVarP(&spec.Comment, "comment", "m", "", "why")
	// A suspension covers every revision.
	if action == approvalv1.ActionAllow || action == approvalv1.ActionDeny {
		command.Flags().Int64Var(&spec.Revision, "revision", 0, "revision of the terms that you are deciding on")
	}
	command.Flags().DurationVar(&timeout, "timeout", 30*time.Second, "time to wait for the Decision to take effect")
	output.bind(command)
	return command
}

func describeState(a *approvalv1.Approval) string {
	if request := a.Spec.Requested; a.Spec.InForce != nil && a.Spec.InForce.Number != request.Number {
		return fmt.Sprintf("%s at revision %d; revision %d is %s", a.Spec.State, a.Spec.InForce.Number, request.Number, request.State)
	}
	return string(a.Spec.State)
}

// explainRefusal leaves out the name of a Decision that was never stored, and the webhook's.
func explainRefusal(err error, namespace string) error {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	switch {
	case ok && apierrors.IsInvalid(err) && refusal.ErrStatus.Details != nil && len(refusal.ErrStatus.Details.Causes) > 0:
		cause := refusal.ErrStatus.Details.Causes[0]
		return fmt.Errorf("%s: %s", cause.Field, strings.TrimPrefix(cause.Message, "Invalid value: "))
	case apierrors.IsForbidden(err):
		return fmt.Errorf("only the approvers of the team in namespace %s may decide there: %w", namespace, err)
	}
	return err
}

// awaitEffect returns the Approval once it has accepted the Decision.
func awaitEffect(ctx context.Context, kube client.Client, decision *approvalv1.Decision, timeout time.Duration) (*approvalv1.Approval, error) {
	subject := &approvalv1.Approval{}
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, timeout, true, func(ctx context.Context) (bool, error) {
		err := kube.Get(ctx, client.ObjectKey{Namespace: decision.Namespace, Name: decision.Spec.Approval}, subject)
		return approval.HasSeen(subject, decision.Name), err
	})
	if wait.Interrupted(err) {
		return nil, fmt.Errorf("the Decision %s is stored, but has not taken effect after %s; it will once Temporal and a worker are running", decision.Name, timeout)
	}
	for _, refused := range subject.Spec.Refused {
		if refused.Name == decision.Name {
			return nil, fmt.Errorf("another change came first: %s", refused.Reason)
		}
	}
	return subject, err
}
