package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	adminv1 "github.com/windlass-dev/windlass/api/admin/v1"
	approvalv1 "github.com/windlass-dev/windlass/api/approval/v1"
	organizationv1 "github.com/windlass-dev/windlass/api/organization/v1"
	"github.com/windlass-dev/windlass/internal/importer"
	"github.com/windlass-dev/windlass/internal/rules/approval"
	"github.com/windlass-dev/windlass/internal/rules/organization"
)

func approvalsCommand(to *cluster) *cobra.Command {
	var (
		all    bool
		output format
	)
	command := &cobra.Command{
		Use: "approvals", Short: "List the Approvals that wait for you", Args: cobra.NoArgs,
		Long: "List the Approvals that wait for you, in every namespace where you may decide, or in the one given with -n.",
		RunE: func(command *cobra.Command, _ []string) error {
			kube, _, err := to.connect()
			if err != nil {
				return err
			}
			mine, err := decidable(command.Context(), kube, to.overrides.Context.Namespace)
			if err == nil && !all {
				mine, err = waitingForMe(command.Context(), kube, mine)
			}
			switch {
			case err != nil:
				return err
			case output != "":
				return output.write(command.OutOrStdout(), &approvalv1.ApprovalList{Items: mine})
			case len(mine) == 0 && all:
				command.PrintErrln("There is no Approval that you may decide on.")
			case len(mine) == 0:
				command.PrintErrln("Nothing waits for you.")
			default:
				return printApprovals(command.OutOrStdout(), mine)
			}
			return nil
		},
	}
	command.Flags().BoolVar(&all, "all", false, "list those that wait for nobody too")
	output.bind(command)
	return command
}

// decidable returns the Approvals on which the user may create Decisions.
func decidable(ctx context.Context, kube client.Client, only string) ([]approvalv1.Approval, error) {
	namespaces := []string{only}
	if only == "" {
		var err error
		if namespaces, err = decidingNamespaces(ctx, kube); err != nil {
			return nil, err
		}
	}
	mine := []approvalv1.Approval{}
	for _, namespace := range namespaces {
		allowed, err := mayDecide(ctx, kube, namespace)
		var found approvalv1.ApprovalList
		if allowed {
			err = kube.List(ctx, &found, client.InNamespace(namespace))
		}
		if err != nil {
			return nil, err
		}
		mine = append(mine, found.Items...)
	}
	return mine, nil
}

// decidingNamespaces returns where Approvals can be, as far as the user can see. The empty name stands for all.
func decidingNamespaces(ctx context.Context, kube client.Client) ([]string, error) {
	if everywhere, err := mayDecide(ctx, kube, ""); everywhere || err != nil {
		return []string{""}, err
	}
	var environments adminv1.EnvironmentList
	if err := kube.List(ctx, &environments); err != nil {
		return nil, err
	}
	var namespaces []string
	for _, environment := range environments.Items {
		var teams organizationv1.TeamList
		if err := kube.List(ctx, &teams, client.InNamespace(environment.Namespace)); err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		namespaces = append(namespaces, environment.Namespace)
		for _, team := range teams.Items {
			namespaces = append(namespaces, organization.Namespace(&team))
		}
	}
	return namespaces, nil
}

func mayDecide(ctx context.Context, kube client.Client, namespace string) (bool, error) {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: namespace, Verb: "create", Group: approvalv1.GroupVersion.Group, Resource: "decisions"},
	}}
	err := kube.Create(ctx, review)
	return review.Status.Allowed, err
}

// waitingForMe leaves out what is settled, and what waits for a second person after the user.
func waitingForMe(ctx context.Context, kube client.Client, approvals []approvalv1.Approval) ([]approvalv1.Approval, error) {
	me := &authenticationv1.SelfSubjectReview{}
	err := kube.Create(ctx, me)
	return slices.DeleteFunc(approvals, func(a approvalv1.Approval) bool {
		allow := approvalv1.DecisionSpec{Action: approvalv1.ActionAllow, Revision: a.Spec.Requested.Number, By: me.Status.UserInfo.Username}
		return !approval.Waiting(&a) || approval.Decide(a.DeepCopy(), &approvalv1.Decision{Spec: allow}) != nil
	}), err
}

func printApprovals(to io.Writer, approvals []approvalv1.Approval) error {
	table := tabwriter.NewWriter(to, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "NAMESPACE\tNAME\tSTATE\tSTRATEGY\tREVISION\tASKS FOR")
	for _, a := range approvals {
		state := approval.Summarize(&a).State
		if a.Annotations[adminv1.CarriedOverAnnotation] == importer.Origin {
			state += " (imported)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%s\n", a.Namespace, a.Name, state, a.Spec.Strategy,
			a.Spec.Requested.Number, approval.DescribeTerms(a.Spec.Requested.Terms))
	}
	return table.Flush()
}
