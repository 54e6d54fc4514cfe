package tree

// registration says where a service is in the base repository and what it waits for. Its Helm values and its own
// objects are in templates/<name>.yaml, if it has any. A service that is not listed gets the defaults.
type registration struct {
	// base is the folder under applications/base/services, by default the service's name.
	base string
	// noBase marks a service that is its overlay alone, and noOverlay one that has neither.
	noBase, noOverlay bool
	// stem starts the names of its Kustomizations, and values that of its values Secret. Both default to its name.
	stem, values string
	noChart      bool
	// namespace is the one that the base repository has written into the service.
	namespace string
	// needs are Kustomizations that it waits for, where the cluster has them.
	needs []string
	// valuesFirst applies the overlay before the base, whose chart would never become ready without the values.
	valuesFirst bool
	// before and after are further folders of the base repository.
	before, after []baseStage
	// image is the key of the chart's image, by default "image".
	image string
	// privileged services run pods that the baseline Pod Security Standard forbids.
	privileged bool
	// unguarded services ask nobody to sign in, so the gateway does not lead to them.
	unguarded bool
	// secrets is its block under the file's secrets, and secretName replaces opencenter-<name>-secret.
	secrets, secretName string
	// sinceCommit marks a service that is newer than the base repository's release 2026.01.
	sinceCommit bool
}

type baseStage struct {
	name, base string
	// requires is a service without which the stage is left out.
	requires string
}

const noImage = "-"

var (
	observability = []baseStage{{name: "observability-namespace", base: "observability/namespace"}}
	grafanaCharts = []baseStage{observability[0], {name: "observability-sources", base: "observability/sources"}}
	storage       = []string{"openstack-csi-base", "vsphere-csi-base", "longhorn-base"}
)

var catalog = map[string]registration{
	// Flux itself and the network plugin must run before anything is read from Git, so deploying installs them.
	"fluxcd":  {noBase: true, noOverlay: true},
	"sources": {noBase: true, noOverlay: true},
	"calico":  {noBase: true, noOverlay: true},

	"cert-manager":         {namespace: "cert-manager", needs: []string{"envoy-gateway-api-base"}, secrets: "cert_manager"},
	"gateway-api":          {namespace: "envoy-gateway-system", stem: "envoy-gateway-api", values: "envoy-gateway-api", image: "deployment.envoyGateway.image"},
	"gateway":              {noBase: true, noChart: true, image: noImage, needs: []string{"envoy-gateway-api-base"}},
	"headlamp":             {namespace: "headlamp", secrets: "headlamp"},
	"olm":                  {namespace: "olm", noChart: true, image: noImage},
	"postgres-operator":    {namespace: "postgres-operator"},
	"rbac-manager":         {namespace: "rbac-system", needs: []string{"kube-prometheus-stack-base"}},
	"sealed-secrets":       {namespace: "sealed-secrets"},
	"metallb":              {namespace: "metallb-system", image: noImage, privileged: true},
	"longhorn":             {namespace: "longhorn-system", image: noImage, privileged: true, unguarded: true},
	"external-snapshotter": {namespace: "external-snapshotter", noChart: true, image: noImage},
	"etcd-backup":          {noBase: true, noChart: true, privileged: true},
	"openstack-ccm":        {namespace: "openstack-ccm", valuesFirst: true, privileged: true},
	"openstack-csi":        {namespace: "openstack-csi", valuesFirst: true, privileged: true, image: "csi.plugin.image"},
	"vsphere-csi":          {namespace: "vmware-system-csi", valuesFirst: true, privileged: true, image: noImage, secrets: "vsphere_csi"},
	"velero":               {namespace: "velero", valuesFirst: true, privileged: true},
	"harbor":               {namespace: "harbor", valuesFirst: true, image: noImage, needs: storage},
	"weave-gitops":         {noBase: true, secrets: "weave_gitops"},
	"kafka-cluster":        {base: "strimzi-kafka-operator", stem: "strimzi-kafka-operator", values: "kafka-api", namespace: "kafka-system", image: noImage},
	"alert-proxy":          {base: "../managed-services/alert-proxy", namespace: "rackspace", valuesFirst: true, secrets: "alert_proxy", sinceCommit: true},
	"kyverno": {
		base: "kyverno/policy-engine", namespace: "kyverno", image: noImage,
		after: []baseStage{{name: "kyverno-default-ruleset", base: "kyverno/default-ruleset"}},
	},
	"keycloak": {
		base: "keycloak/10-operator", namespace: "keycloak", noChart: true, secrets: "keycloak", needs: []string{"olm-base", "postgres-operator-base"},
		before: []baseStage{{name: "keycloak-postgres", base: "keycloak/00-postgres"}},
		after:  []baseStage{{name: "oidc-rbac", base: "keycloak/30-oidc-rbac", requires: "rbac-manager"}},
	},
	"kube-prometheus-stack": {
		base: "observability/kube-prometheus-stack", namespace: "observability", before: observability, valuesFirst: true, privileged: true,
		image: "prometheus.prometheusSpec.image", secrets: "grafana", secretName: "grafana-admin-password",
	},
	"loki":  {base: "observability/loki", namespace: "observability", before: grafanaCharts, valuesFirst: true, image: "loki.image", secrets: "loki"},
	"tempo": {base: "observability/tempo", namespace: "observability", before: grafanaCharts, valuesFirst: true, image: "tempo.image", secrets: "tempo"},
	"mimir": {base: "observability/mimir", namespace: "observability", before: grafanaCharts, valuesFirst: true},
	"opentelemetry-kube-stack": {
		base: "observability/opentelemetry-kube-stack", namespace: "observability", before: observability, valuesFirst: true, privileged: true,
		image: "defaultCRConfig.image", needs: []string{"cert-manager-base"},
	},
}
