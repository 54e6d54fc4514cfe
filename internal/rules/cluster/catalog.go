package cluster

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// CatalogEntry is a service that Windlass knows by name.
type CatalogEntry struct {
	Namespace string
	// Managed services go under managed_services.
	Managed bool
	// On says where init enables the service: "all", one provider, or nowhere.
	On string
	// Needs lists the services without which it cannot run.
	Needs []string

	defaults defaults
	// check runs while the service is enabled.
	check func(*Config, *Report)
}

const (
	everywhere    = "all"
	observability = "opencenter-observability"
)

var catalog = map[string]CatalogEntry{
	"alert-proxy": {Managed: true, check: checkAlertProxy, defaults: defaults{"http_route_fqdn": "alerts." + clusterFQDN}},
	"calico":      {Namespace: "calico-system", On: everywhere},
	"cert-manager": {Namespace: "cert-manager", On: everywhere, check: checkCertManager, defaults: defaults{
		"create_cluster_issuer": true, "email": "${ref:opencenter.cluster.admin_email}",
	}},
	"etcd-backup":          {Namespace: "kube-system", On: everywhere},
	"external-snapshotter": {Namespace: "external-snapshotter", On: everywhere, defaults: defaults{"base_only": true}},
	"fluxcd":               {Namespace: "flux-system", On: everywhere},
	"gateway": {Namespace: "gateway", On: everywhere, Needs: []string{"gateway-api"}, defaults: defaults{
		"single_stage": true, "has_override_values": false,
		"gateway_name": "rmpk-gateway", "gateway_namespace": "rackspace-system", "gateway_class": "eg",
	}},
	"gateway-api": {Namespace: "envoy-gateway-system", On: everywhere, defaults: defaults{"kustomization_name": "envoy-gateway-api"}},
	"harbor": {Namespace: "harbor", check: storageTypes("harbor", "filesystem", "s3", "swift"), defaults: defaults{
		"hostname": "harbor." + clusterFQDN, "registry_volume_size": 100,
	}},
	"headlamp":      {Namespace: "headlamp", On: everywhere, Needs: []string{"keycloak"}, check: checkHeadlamp, defaults: defaults{"hostname": "dashboard." + clusterFQDN}},
	"kafka-cluster": {Namespace: "strimzi"},
	"keycloak": {Namespace: "keycloak", On: everywhere, Needs: []string{"olm", "postgres-operator"}, check: checkKeycloak, defaults: defaults{
		"hostname": "auth." + clusterFQDN, "client_id": "opencenter", "instances": 3, "min_replicas": 3, "max_replicas": 10,
	}},
	"kube-prometheus-stack": {Namespace: "observability", On: everywhere, check: checkGrafana, defaults: defaults{"source_name": observability}},
	"kyverno":               {Namespace: "kyverno", On: everywhere, defaults: defaults{"has_override_values": false}},
	"loki":                  {Namespace: "observability", On: everywhere, check: checkLoki, defaults: defaults{"source_name": observability}},
	"longhorn": {Namespace: "longhorn-system", defaults: defaults{
		"hostname": "longhorn." + clusterFQDN, "default_replica_count": 3,
		"storage_over_provisioning_percentage": 200, "storage_minimal_available_percentage": 25,
	}},
	"metallb":                  {Namespace: "metallb-system", check: checkMetalLB, defaults: defaults{"ip_address_pools.*.auto_assign": true}},
	"mimir":                    {Namespace: "observability", defaults: defaults{"source_name": observability}},
	"olm":                      {Namespace: "olm", On: everywhere, defaults: defaults{"has_override_values": false}},
	"openstack-ccm":            {Namespace: "openstack-ccm", On: ProviderOpenStack, check: onOpenStack("openstack-ccm")},
	"openstack-csi":            {Namespace: "openstack-csi", On: ProviderOpenStack, check: onOpenStack("openstack-csi")},
	"opentelemetry-kube-stack": {Namespace: "observability", defaults: defaults{"source_name": observability}},
	"postgres-operator":        {Namespace: "postgres-operator", On: everywhere},
	"rbac-manager":             {Namespace: "rbac-system", On: everywhere, defaults: defaults{"base_only": true}},
	"sealed-secrets":           {Namespace: "sealed-secrets"},
	"sources":                  {Namespace: "flux-system", On: everywhere},
	"tempo":                    {Namespace: "observability", On: everywhere, check: checkTempo, defaults: defaults{"source_name": observability}},
	"velero":                   {Namespace: "velero", On: ProviderOpenStack, check: storageTypes("velero", "s3", "swift", "gcs", "azure")},
	"vsphere-csi": {Namespace: "vmware-system-csi", On: ProviderVMware, defaults: defaults{
		"storage_classes.*.reclaim_policy": "Retain", "storage_classes.*.volume_binding_mode": "Immediate", "storage_classes.*.allow_expansion": true,
	}},
	"weave-gitops": {Namespace: "flux-system", Needs: []string{"fluxcd"}, check: checkWeave},
}

// CatalogNames returns the names of the known services, sorted.
func CatalogNames() []string { return slices.Sorted(maps.Keys(catalog)) }

// Catalog returns what is known of a service. Any other name is a service too, with only the common fields.
func Catalog(name string) (CatalogEntry, bool) {
	entry, known := catalog[name]
	return entry, known
}

// Service returns a service of either block, and its path. One that the file lacks is not enabled.
func (c *Config) Service(name string) (Service, string) {
	_, plain := c.Services[name]
	if managed, found := c.ManagedServices[name]; found && (!plain || managed.Enabled && !c.Services[name].Enabled) {
		return managed, ServicePath(name, true)
	}
	return c.Services[name], ServicePath(name, false)
}

// ServicePath returns the path of a service's block.
func ServicePath(name string, managed bool) string {
	if managed {
		return Join(strings.TrimSuffix(PathManagedServices, "."), name)
	}
	return Join(strings.TrimSuffix(PathServices, "."), name)
}

// SecretsPath returns the path of the block that holds a service's credentials.
func SecretsPath(name string) string {
	if name == "kube-prometheus-stack" {
		return "secrets.grafana"
	}
	_, known := catalog[name]
	if own := "secrets." + strings.ReplaceAll(name, "-", "_"); known && parses(typeAt(own)) {
		return own
	}
	return Join("secrets.service_secrets", name)
}

// fillServices gives each service in the file the catalog's defaults. A namespace is otherwise named after its service.
func fillServices(document *yaml.Node) {
	for _, path := range slices.Concat(expandPattern(document, "", steps(PathServices+"*")), expandPattern(document, "", steps(PathManagedServices+"*"))) {
		parts := steps(path)
		name := parts[len(parts)-1]
		own := defaults{"namespace": name}
		if entry := catalog[name]; entry.Namespace != "" {
			own["namespace"] = entry.Namespace
		}
		maps.Copy(own, catalog[name].defaults)
		own.apply(document, path+".", "the service's")
	}
}
