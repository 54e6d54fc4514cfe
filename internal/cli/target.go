package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
)

// maxReleaseName is Helm's limit.
const maxReleaseName = 53

func targetCommand(to *cluster) *cobra.Command {
	var (
		b      delivery.Follower
		output = format("yaml")
	)
	command := &cobra.Command{
		Use: "bootstrap TARGET", Short: "Print the Flux objects that make a cluster follow a Target", Args: cobra.ExactArgs(1),
		Example:           "  windlass target bootstrap edge-1 -n fleet | kubectl --context edge-1 apply -n flux-system -f -",
		ValidArgsFunction: completeNames(to, deliveryv1.GroupVersion.WithKind("Target")),
		RunE: func(command *cobra.Command, args []string) error {
			if err := checkFollower(b); err != nil {
				return err
			}
			kube, namespace, err := to.connect()
			if err != nil {
				return err
			}
			target, registry, err := readTarget(command.Context(), kube, client.ObjectKey{Namespace: namespace, Name: bareName(args[0])})
			if err != nil {
				return err
			}
			objects, notices := b.Objects(target, registry)
			for _, notice := range notices {
				command.PrintErrln("notice:", notice)
			}
			return output.writeAll(command.OutOrStdout(), objects)
		},
	}
	command.Flags().StringVar(&b.Name, "name", delivery.FollowerName, "name of the objects; changing it on a running cluster reinstalls every application")
	command.Flags().StringVar(&b.Namespace, "flux-namespace", "", "namespace of the objects on the cluster (default: none is written)")
	command.Flags().StringVar(&b.ServerURL, "server-url", "", "where the cluster reaches windlass-server, for Flux's notifications")
	output.bind(command)
	return cmdline.Group("target", "Work with Targets", command)
}

func checkFollower(b delivery.Follower) error {
	if len(validation.IsDNS1123Label(b.Name)) > 0 || len(b.Name) > maxReleaseName {
		return cmdline.UsageError(fmt.Sprintf("--name must be at most %d lower-case letters, digits and hyphens", maxReleaseName))
	}
	if b.Namespace != "" && len(validation.IsDNS1123Label(b.Namespace)) > 0 {
		return cmdline.UsageError("--flux-namespace must be the name of a namespace")
	}
	address, err := url.Parse(b.ServerURL)
	if b.ServerURL != "" && (err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" || strings.ContainsAny(b.ServerURL, "@?#")) {
		return cmdline.UsageError("--server-url must be http(s)://host[:port][/path]")
	}
	return nil
}

func readTarget(ctx context.Context, kube client.Client, key client.ObjectKey) (*deliveryv1.Target, *deliveryv1.Registry, error) {
	target, registry := &deliveryv1.Target{}, &deliveryv1.Registry{}
	if err := kube.Get(ctx, key, target); err != nil {
		return nil, nil, fmt.Errorf("in namespace %s: %w", key.Namespace, err)
	}
	ref := target.Spec.RenderRegistryRef
	if err := kube.Get(ctx, client.ObjectKey{Namespace: cmp.Or(ref.Namespace, key.Namespace), Name: ref.Name}, registry); err != nil {
		return nil, nil, fmt.Errorf("reading the Target's render Registry: %w", err)
	}
	return target, registry, nil
}
