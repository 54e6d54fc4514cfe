package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/windlass-dev/windlass/api/common"
	roverv1 "github.com/windlass-dev/windlass/api/rover/v1"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/roverapi"
	"github.com/windlass-dev/windlass/internal/rules/credentials"
	"github.com/windlass-dev/windlass/internal/rules/names"
	"github.com/windlass-dev/windlass/internal/rules/object"
	"github.com/windlass-dev/windlass/internal/rules/revocation"
)

// revoker is one run of revoke.
type revoker struct {
	reason                  string
	lift, keepSecret, force bool
	timeout                 time.Duration
	output                  format

	kube  client.Client
	out   io.Writer
	rover object.Ref
}

func revokeCommand(to *cluster) *cobra.Command {
	var r revoker
	command := &cobra.Command{
		Use: "revoke ROVER", Short: "Block an application in every zone, with the tokens that it holds", Args: cobra.ExactArgs(1),
		ValidArgsFunction: completeNames(to, roverv1.GroupVersion.WithKind(roverapi.Rover)),
		RunE: func(command *cobra.Command, args []string) error {
			if r.keepSecret && !r.lift || r.force && r.lift {
				return cmdline.UsageError("--keep-secret goes only with --lift, and --force only without it")
			}
			kube, namespace, err := to.connect()
			if err != nil {
				return err
			}
			if names.Team(namespace) == "" {
				return fmt.Errorf("%s is not a team's namespace; give --namespace <environment>--<group>--<team>", namespace)
			}
			r.kube, r.out, r.rover = kube, command.OutOrStdout(), object.Ref{Kind: roverapi.Rover, Namespace: namespace, Name: bareName(args[0])}
			return r.run(command.Context())
		},
	}
	flags := command.Flags()
	flags.StringVarP(&r.reason, "reason", "m", "", "why; every team of the environment can read it")
	flags.BoolVar(&r.lift, "lift", false, "give the application a new secret, and end the block")
	flags.BoolVar(&r.keepSecret, "keep-secret", false, "lift without a new secret, as it has not leaked or has been replaced")
	flags.BoolVar(&r.force, "force", false, "revoke although there is no such Rover")
	flags.DurationVar(&r.timeout, "timeout", 30*time.Second, "time to wait for each step")
	r.output.bind(command)
	return command
}

func (r *revoker) run(ctx context.Context) error {
	var all roverv1.RevocationList
	if err := r.kube.List(ctx, &all, client.InNamespace(r.rover.Environment()), client.MatchingLabels{revocation.Label: r.rover.Digest()}); err != nil {
		return err
	}
	var standing revocation.History
	for i := range all.Items {
		if all.Items[i].Spec.Lifted == nil {
			standing = append(standing, &all.Items[i])
		}
	}
	switch {
	case r.lift && len(standing) == 0:
		return fmt.Errorf("%s is not revoked; list what is with: kubectl get revocations -n %s", r.rover.Name, r.rover.Environment())
	case r.lift:
		return r.end(ctx, standing)
	case len(standing) > 0:
		return r.confirm(ctx, standing[0])
	}
	// With a mistyped name every zone would confirm, while the leak went on.
	if _, err := r.load(ctx); apierrors.IsNotFound(err) && !r.force {
		return fmt.Errorf("there is no Rover %s in %s; check the name, or give --force to block one that is gone", r.rover.Name, r.rover.Namespace)
	}
	order := &roverv1.Revocation{
		ObjectMeta: metav1.ObjectMeta{Namespace: r.rover.Environment(), GenerateName: names.ClientID(r.rover.Namespace, r.rover.Name) + "-"},
		Spec:       roverv1.RevocationSpec{Team: names.Team(r.rover.Namespace), Application: r.rover.Name, Order: roverv1.Order{Reason: r.reason}},
	}
	if err := r.kube.Create(ctx, order); apierrors.IsInvalid(err) {
		return explainRefusal(err, order.Namespace)
	} else if err != nil {
		return err
	}
	return r.confirm(ctx, order)
}

func (r *revoker) load(ctx context.Context) (*roverv1.Rover, error) {
	rover := &roverv1.Rover{}
	return rover, r.kube.Get(ctx, client.ObjectKey{Namespace: r.rover.Namespace, Name: r.rover.Name}, rover)
}

// confirm waits for every zone, and shows how far each has come.
func (r *revoker) confirm(ctx context.Context, order *roverv1.Revocation) error {
	failure := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, r.timeout, true, func(context.Context) (bool, error) {
		latest := &roverv1.Revocation{}
		if err := r.kube.Get(ctx, client.ObjectKeyFromObject(order), latest); err != nil {
			return false, err
		}
		if order = latest; order.Spec.Lifted != nil {
			return false, fmt.Errorf("%s has lifted the Revocation meanwhile", order.Spec.Lifted.By)
		}
		return meta.IsStatusConditionTrue(order.Status.Conditions, common.Ready), nil
	})
	if wait.Interrupted(failure) {
		failure = fmt.Errorf("the Revocation %s is stored, but not confirmed everywhere; a running worker keeps trying", order.Name)
	}
	if r.output != "" {
		return errors.Join(r.output.write(r.out, order), failure)
	}
	word := func(confirmed bool, as string) string {
		if confirmed {
			return as
		}
		return "NOT CONFIRMED"
	}
	table := tabwriter.NewWriter(r.out, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "%s is revoked by %s\nZONE\tISSUED TOKENS\tNEW TOKENS\t\n", r.rover.Name, order.Spec.By)
	for _, zone := range order.Status.Zones {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", zone.Name, word(zone.Gateway, "refused"), word(zone.IdentityProvider, "stopped"), zone.Message)
	}
	return errors.Join(table.Flush(), failure)
}

// end replaces the secret before it lifts, so that the leaked one never works again.
func (r *revoker) end(ctx context.Context, standing revocation.History) error {
	lift := func(options ...client.PatchOption) error {
		for _, order := range standing {
			lifted := order.DeepCopy()
			lifted.Spec.Lifted = &roverv1.Order{Reason: r.reason}
			if err := r.kube.Patch(ctx, lifted, client.MergeFrom(order), options...); apierrors.IsForbidden(err) {
				return fmt.Errorf("only an administrator may lift a Revocation: %w", err)
			} else if err != nil {
				return err
			}
		}
		return nil
	}
	if err := lift(client.DryRunAll); err != nil {
		return err
	}
	secret, err := r.replaceSecret(ctx)
	if err != nil {
		return fmt.Errorf("%s stays revoked: %w", r.rover.Name, err)
	}
	if err := lift(); err != nil {
		return err
	}
	if err := r.await(ctx, func(rover *roverv1.Rover) bool {
		ready := meta.FindStatusCondition(rover.Status.Conditions, common.Ready)
		return ready != nil && object.Settled(rover) && ready.Reason != string(common.ReasonPaused) && !revocation.Shows(ready.Message)
	}); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("the lift is stored, but has not taken effect: %w", err)
	}
	if r.output != "" {
		return errors.Join(r.kube.Get(ctx, client.ObjectKeyFromObject(standing[0]), standing[0]), r.output.write(r.out, standing[0]))
	}
	_, err = fmt.Fprintf(r.out, "%s is no longer revoked; its old tokens stay void, and %s\n", r.rover.Name, secret)
	return err
}

// replaceSecret returns what has become of the secret.
func (r *revoker) replaceSecret(ctx context.Context) (string, error) {
	rover, err := r.load(ctx)
	switch {
	case r.keepSecret:
		return "its secret is unchanged", nil
	case apierrors.IsNotFound(err):
		return "", errors.New("the Rover is gone, and might come back with the leaked secret; if it will not, give --keep-secret")
	case err != nil:
		return "", err
	case credentials.SourceOf(rover.Spec.ClientSecret) == credentials.Supplied:
		return "", fmt.Errorf("spec.clientSecret supplies its secret; change it there, %s, and then lift with --keep-secret", credentials.HowToSkipGrace(credentials.Supplied))
	case rover.Status.Credentials == "":
		return "", errors.New("it shows no secret that could be replaced; if it has none, give --keep-secret")
	}
	err = roverapi.Direct{Kube: r.kube, Namespace: rover.Namespace}.Rotate(ctx, rover.Name, true)
	if err == nil {
		err = r.await(ctx, func(rover *roverv1.Rover) bool {
			return rover.Status.Secret.Revision >= rover.Spec.SecretRotation.Revision
		})
	}
	return "its new secret is in the Secret " + names.Credentials(rover.Name), err
}

// await waits for the Rover's workflow, and otherwise says what that is waiting for.
func (r *revoker) await(ctx context.Context, done func(*roverv1.Rover) bool) error {
	cause := "it needs Temporal and a worker"
	err := wait.PollUntilContextTimeout(ctx, pollInterval, r.timeout, true, func(context.Context) (bool, error) {
		rover, err := r.load(ctx)
		if ready := meta.FindStatusCondition(rover.Status.Conditions, common.Ready); ready != nil && !revocation.Shows(ready.Message) {
			cause = ready.Message
		}
		return err == nil && done(rover), err
	})
	if wait.Interrupted(err) {
		return fmt.Errorf("the Rover has not followed after %s: %s", r.timeout, cause)
	}
	return err
}
