package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/delivery"
)

// maxReleaseName is Helm's limit.
const maxReleaseName = 53

// bootstrap says how to write the Flux objects with which a cluster follows its Target.
type bootstrap struct {
	name, namespace, serverURL string
}

type fields = map[string]any

func targetCommand(to *cluster) *cobra.Command {
	var (
		b      bootstrap
		output = format("yaml")
	)
	command := &cobra.Command{
		Use: "bootstrap TARGET", Short: "Print the Flux objects that make a cluster follow a Target", Args: cobra.ExactArgs(1),
		Example:           "  windlass target bootstrap edge-1 -n fleet | kubectl --context edge-1 apply -n flux-system -f -",
		ValidArgsFunction: completeNames(to, deliveryv1.GroupVersion.WithKind("Target")),
		RunE: func(command *cobra.Command, args []string) error {
			if err := b.check(); err != nil {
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
			objects, notices := b.objects(target, registry)
			for _, notice := range notices {
				command.PrintErrln("notice:", notice)
			}
			return output.writeAll(command.OutOrStdout(), objects)
		},
	}
	command.Flags().StringVar(&b.name, "name", "solar-bootstrap", "name of the objects; changing it on a running cluster reinstalls every application")
	command.Flags().StringVar(&b.namespace, "flux-namespace", "", "namespace of the objects on the cluster (default: none is written)")
	command.Flags().StringVar(&b.serverURL, "server-url", "", "where the cluster reaches windlass-server, for Flux's notifications")
	output.bind(command)
	return group("target", "Work with Targets", command)
}

func (b bootstrap) check() error {
	if len(validation.IsDNS1123Label(b.name)) > 0 || len(b.name) > maxReleaseName {
		return UsageError(fmt.Sprintf("--name must be at most %d lower-case letters, digits and hyphens", maxReleaseName))
	}
	if b.namespace != "" && len(validation.IsDNS1123Label(b.namespace)) > 0 {
		return UsageError("--flux-namespace must be the name of a namespace")
	}
	address, err := url.Parse(b.serverURL)
	if b.serverURL != "" && (err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" || strings.ContainsAny(b.serverURL, "@?#")) {
		return UsageError("--server-url must be http(s)://host[:port][/path]")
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

// objects returns what to apply on the cluster, and notices on what else it needs.
func (b bootstrap) objects(target *deliveryv1.Target, registry *deliveryv1.Registry) (objects []unstructured.Unstructured, notices []string) {
	add := func(apiVersion, kind string, spec fields) {
		o := unstructured.Unstructured{Object: fields{"apiVersion": apiVersion, "kind": kind, "spec": spec}}
		o.SetName(b.name)
		o.SetNamespace(b.namespace)
		objects = append(objects, o)
	}
	source := fields{
		"interval": "5m", "ref": fields{"semver": ">=0.0.0"},
		"url":           "oci://" + registry.Spec.Hostname + "/" + delivery.BootstrapRepository(target.Namespace, target.Name),
		"layerSelector": fields{"mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip", "operation": "copy"},
	}
	if registry.Spec.PlainHTTP {
		source["insecure"] = true
	}
	if secret := registry.Spec.TargetPullSecretName; secret != "" {
		source["secretRef"] = fields{"name": secret}
		notices = append(notices, "the cluster needs the pull Secret "+secret+" beside these objects")
	}
	if registry.Spec.CABundle != "" {
		notices = append(notices, "Flux's source-controller must trust the authority in the Registry's caBundle")
	}
	add("source.toolkit.fluxcd.io/v1", "OCIRepository", source)
	retries := fields{"remediation": fields{"retries": int64(3)}}
	add("helm.toolkit.fluxcd.io/v2", "HelmRelease", fields{
		"interval": "10m", "chartRef": fields{"kind": "OCIRepository", "name": b.name}, "install": retries, "upgrade": retries,
		"test": fields{"enable": true}, "driftDetection": fields{"mode": "enabled"},
	})

	switch notified := target.Spec.Feedback != nil && target.Spec.Feedback.NotificationSecretRef != nil; {
	case notified && b.serverURL != "":
		const notification = "notification.toolkit.fluxcd.io/v1beta3"
		secret := target.Spec.Feedback.NotificationSecretRef.Name
		add(notification, "Provider", fields{
			"type": "generic-hmac", "secretRef": fields{"name": secret},
			"address": strings.TrimRight(b.serverURL, "/") + "/flux/" + target.Namespace + "/" + target.Name,
		})
		add(notification, "Alert", fields{"providerRef": fields{"name": b.name}, "eventSeverity": "info", "eventSources": []fields{
			{"kind": "HelmRelease", "name": "*", "matchLabels": fields{delivery.ApplicationLabel: "true"}},
			{"kind": "OCIRepository", "name": "*", "matchLabels": fields{delivery.ApplicationLabel: "true"}},
		}})
		notices = append(notices, "the cluster needs a copy of the Secret "+secret+", with its key token, beside these objects")
	case notified:
		notices = append(notices, "this Target waits for Flux's notifications; add --server-url for the objects that send them")
	case b.serverURL != "":
		notices = append(notices, "--server-url has no effect, as this Target has no spec.feedback.notificationSecretRef")
	}
	return objects, notices
}
