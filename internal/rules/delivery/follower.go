package delivery

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
)

// FollowerName is the usual name of a Follower's objects.
const FollowerName = "solar-bootstrap"

// Follower says how to write the Flux objects with which a cluster follows its Target.
type Follower struct {
	Name, Namespace, ServerURL string
}

type fields = map[string]any

// Objects returns what to apply on the cluster, and notices on what else it needs.
func (f Follower) Objects(target *deliveryv1.Target, registry *deliveryv1.Registry) (objects []unstructured.Unstructured, notices []string) {
	add := func(apiVersion, kind string, spec fields) {
		o := unstructured.Unstructured{Object: fields{"apiVersion": apiVersion, "kind": kind, "spec": spec}}
		o.SetName(f.Name)
		o.SetNamespace(f.Namespace)
		objects = append(objects, o)
	}
	source := fields{
		"interval": "5m", "ref": fields{"semver": ">=0.0.0"},
		"url":           "oci://" + registry.Spec.Hostname + "/" + BootstrapRepository(target.Namespace, target.Name),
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
		"interval": "10m", "chartRef": fields{"kind": "OCIRepository", "name": f.Name}, "install": retries, "upgrade": retries,
		"test": fields{"enable": true}, "driftDetection": fields{"mode": "enabled"},
	})

	switch notified := target.Spec.Feedback != nil && target.Spec.Feedback.NotificationSecretRef != nil; {
	case notified && f.ServerURL != "":
		const notification = "notification.toolkit.fluxcd.io/v1beta3"
		secret := target.Spec.Feedback.NotificationSecretRef.Name
		add(notification, "Provider", fields{
			"type": "generic-hmac", "secretRef": fields{"name": secret},
			"address": strings.TrimRight(f.ServerURL, "/") + "/flux/" + target.Namespace + "/" + target.Name,
		})
		add(notification, "Alert", fields{"providerRef": fields{"name": f.Name}, "eventSeverity": "info", "eventSources": []fields{
			{"kind": "HelmRelease", "name": "*", "matchLabels": fields{ApplicationLabel: "true"}},
			{"kind": "OCIRepository", "name": "*", "matchLabels": fields{ApplicationLabel: "true"}},
		}})
		notices = append(notices, "the cluster needs a copy of the Secret "+secret+", with its key token, beside these objects")
	case notified:
		notices = append(notices, "this Target waits for Flux's notifications; add --server-url for the objects that send them")
	case f.ServerURL != "":
		notices = append(notices, "--server-url has no effect, as this Target has no spec.feedback.notificationSecretRef")
	}
	return objects, notices
}
