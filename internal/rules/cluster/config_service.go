package cluster

// Service is something that Flux installs. A field with a `for` tag belongs to the services named there.
type Service struct {
	Enabled                 bool                    `yaml:"enabled"`
	Namespace               string                  `yaml:"namespace" is:"label"`
	Image                   Image                   `yaml:"image"`
	Source                  ServiceSource           `yaml:"source"`
	AdoptionMode            string                  `yaml:"adoption_mode" oneof:"managed takeover sync deferred external"`
	SourceName              string                  `yaml:"source_name" is:"name"`
	Edition                 string                  `yaml:"edition" oneof:"community enterprise"`
	BaseOnly                bool                    `yaml:"base_only"`
	SingleStage             bool                    `yaml:"single_stage"`
	KustomizationName       string                  `yaml:"kustomization_name" is:"name"`
	ExtraDependencies       []string                `yaml:"extra_dependencies" is:"name"`
	ConditionalDependencies []ConditionalDependency `yaml:"conditional_dependencies"`
	OverrideDependsOn       []string                `yaml:"override_depends_on" is:"name"`
	HasOverrideValues       bool                    `yaml:"has_override_values"`
	OverrideValues          string                  `yaml:"override_values" is:"yaml"`
	OverrideValuesRenderer  string                  `yaml:"override_values_renderer"`
	CustomResources         []string                `yaml:"custom_resources" is:"relative"`
	KustomizationContent    string                  `yaml:"kustomization_content" is:"yaml"`
	OverlayFilesRenderer    string                  `yaml:"overlay_files_renderer"`
	EnterpriseRegistry      bool                    `yaml:"enterprise_registry"`

	Hostname    string `yaml:"hostname" is:"fqdn" for:"keycloak headlamp kube-prometheus-stack longhorn harbor weave-gitops"`
	Region      string `yaml:"region" for:"cert-manager velero"`
	StorageType string `yaml:"storage_type" for:"loki tempo velero harbor"`
	S3Region    string `yaml:"s3_region" for:"loki tempo harbor etcd-backup"`

	KubeAPIServer       string         `yaml:"kube_api_server" for:"calico"`
	S3Host              string         `yaml:"s3_host" for:"etcd-backup"`
	BackupBucket        string         `yaml:"backup_bucket" for:"velero"`
	OIDCIssuerURL       string         `yaml:"oidc_issuer_url" for:"headlamp"`
	OIDCClientID        string         `yaml:"oidc_client_id" for:"headlamp"`
	StorageClasses      []StorageClass `yaml:"storage_classes" for:"vsphere-csi"`
	IPAddressPools      []AddressPool  `yaml:"ip_address_pools" for:"metallb"`
	AlertManagerBaseURL string         `yaml:"alert_manager_base_url" for:"alert-proxy"`
	HTTPRouteFQDN       string         `yaml:"http_route_fqdn" for:"alert-proxy"`

	CertManagerOptions `yaml:",inline" for:"cert-manager"`
	GatewayOptions     `yaml:",inline" for:"gateway"`
	KeycloakOptions    `yaml:",inline" for:"keycloak"`
	DatabaseOptions    `yaml:",inline" for:"keycloak harbor"`
	PrometheusOptions  `yaml:",inline" for:"kube-prometheus-stack"`
	ObjectStoreOptions `yaml:",inline" for:"loki tempo"`
	LonghornOptions    `yaml:",inline" for:"longhorn"`
	HarborOptions      `yaml:",inline" for:"harbor"`
	CollectorOptions   `yaml:",inline" for:"opentelemetry-kube-stack"`
}

// Image replaces a service's container image.
type Image struct {
	Repository string `yaml:"repository"`
	Tag        string `yaml:"tag"`
}

// ServiceSource replaces the base repository, or its ref, for one service.
type ServiceSource struct {
	Repo    string `yaml:"repo"`
	Branch  string `yaml:"branch"`
	Release string `yaml:"release"`
}

// ConditionalDependency holds while another service is enabled.
type ConditionalDependency struct {
	Name        string `yaml:"name" is:"required name"`
	WhenEnabled string `yaml:"when_enabled" is:"required name"`
}

// CertManagerOptions are cert-manager's own fields.
type CertManagerOptions struct {
	Email               string   `yaml:"email" is:"email"`
	LetsEncryptServer   string   `yaml:"letsencrypt_server" is:"url"`
	DNSZones            []string `yaml:"dns_zones"`
	CreateClusterIssuer bool     `yaml:"create_cluster_issuer"`
	DNSProvider         string   `yaml:"dns_provider" oneof:"route53 designate cloudflare clouddns azuredns"`
	Issuers             []Issuer `yaml:"issuers"`
}

// Issuer is a further ClusterIssuer.
type Issuer struct {
	Name   string `yaml:"name" is:"required name"`
	Type   string `yaml:"type" is:"required" oneof:"letsencrypt selfsigned ca"`
	Server string `yaml:"server" is:"url"`
}

// GatewayOptions are the gateway's own fields.
type GatewayOptions struct {
	GatewayName      string     `yaml:"gateway_name" is:"name"`
	GatewayNamespace string     `yaml:"gateway_namespace" is:"label"`
	GatewayClass     string     `yaml:"gateway_class"`
	DefaultIssuer    string     `yaml:"default_issuer"`
	Listeners        []Listener `yaml:"listeners"`
}

// Listener is a port of the gateway.
type Listener struct {
	Name          string `yaml:"name" is:"required name"`
	Port          int    `yaml:"port" is:"required port"`
	Protocol      string `yaml:"protocol" is:"required"`
	Hostname      string `yaml:"hostname"`
	TLSSecretName string `yaml:"tls_secret_name"`
}

// KeycloakOptions are Keycloak's own fields.
type KeycloakOptions struct {
	FrontendURL            string   `yaml:"frontend_url" is:"url"`
	Realm                  string   `yaml:"realm"`
	ClientID               string   `yaml:"client_id"`
	Instances              int      `yaml:"instances" is:"count"`
	MinReplicas            int      `yaml:"min_replicas" is:"count"`
	MaxReplicas            int      `yaml:"max_replicas" is:"count"`
	RealmImportEnabled     bool     `yaml:"realm_import_enabled"`
	RealmGroups            []string `yaml:"realm_groups"`
	RealmAdminEmail        string   `yaml:"realm_admin_email" is:"email"`
	DBPoolMinSize          int      `yaml:"db_pool_min_size" is:"count"`
	DBPoolInitialSize      int      `yaml:"db_pool_initial_size" is:"count"`
	DBPoolMaxSize          int      `yaml:"db_pool_max_size" is:"count"`
	ResourceRequestsCPU    string   `yaml:"resource_requests_cpu" is:"quantity"`
	ResourceRequestsMemory string   `yaml:"resource_requests_memory" is:"quantity"`
	ResourceLimitsCPU      string   `yaml:"resource_limits_cpu" is:"quantity"`
	ResourceLimitsMemory   string   `yaml:"resource_limits_memory" is:"quantity"`
	CacheEnabled           bool     `yaml:"cache_enabled"`
	CacheStack             string   `yaml:"cache_stack"`
	SMTPHost               string   `yaml:"smtp_host"`
	SMTPPort               int      `yaml:"smtp_port" is:"port"`
	SMTPFrom               string   `yaml:"smtp_from"`
	SMTPStartTLS           bool     `yaml:"smtp_starttls"`
	TLSEnabled             bool     `yaml:"tls_enabled"`
	TLSSecretName          string   `yaml:"tls_secret_name"`
	BackupEnabled          bool     `yaml:"backup_enabled"`
	BackupSchedule         string   `yaml:"backup_schedule"`
	LogLevel               string   `yaml:"log_level"`
	LogFormat              string   `yaml:"log_format"`
}

// DatabaseOptions point a service at its database.
type DatabaseOptions struct {
	DatabaseHost string `yaml:"database_host"`
	DatabasePort int    `yaml:"database_port" is:"port"`
	DatabaseName string `yaml:"database_name"`
	DatabaseUser string `yaml:"database_user"`
}

// PrometheusOptions are kube-prometheus-stack's own fields. Sizes are in GiB.
type PrometheusOptions struct {
	WebhookURL               Secret `yaml:"webhook_url"`
	GrafanaVolumeSize        int    `yaml:"grafana_volume_size" is:"count"`
	PrometheusVolumeSize     int    `yaml:"prometheus_volume_size" is:"count"`
	AlertmanagerVolumeSize   int    `yaml:"alertmanager_volume_size" is:"count"`
	GrafanaStorageClass      string `yaml:"grafana_storage_class"`
	PrometheusStorageClass   string `yaml:"prometheus_storage_class"`
	AlertmanagerStorageClass string `yaml:"alertmanager_storage_class"`
}

// ObjectStoreOptions say where Loki or Tempo keeps its data.
type ObjectStoreOptions struct {
	BucketName                   string `yaml:"bucket_name"`
	VolumeSize                   int    `yaml:"volume_size" is:"count"`
	StorageClass                 string `yaml:"storage_class"`
	S3Endpoint                   string `yaml:"s3_endpoint"`
	S3ForcePathStyle             bool   `yaml:"s3_force_path_style"`
	S3Insecure                   bool   `yaml:"s3_insecure"`
	SwiftAuthURL                 string `yaml:"swift_auth_url"`
	SwiftRegion                  string `yaml:"swift_region"`
	SwiftAuthVersion             int    `yaml:"swift_auth_version" is:"count"`
	SwiftApplicationCredentialID string `yaml:"swift_application_credential_id"`
	SwiftContainerName           string `yaml:"swift_container_name"`
	SwiftUserDomainName          string `yaml:"swift_user_domain_name"`
	SwiftDomainName              string `yaml:"swift_domain_name"`
}

// StorageClass is one of vSphere CSI's.
type StorageClass struct {
	Name              string `yaml:"name" is:"required name"`
	DatastoreURL      string `yaml:"datastore_url"`
	ReclaimPolicy     string `yaml:"reclaim_policy" oneof:"Retain Delete"`
	VolumeBindingMode string `yaml:"volume_binding_mode" oneof:"Immediate WaitForFirstConsumer"`
	AllowExpansion    bool   `yaml:"allow_expansion"`
}

// AddressPool is one of MetalLB's.
type AddressPool struct {
	Name       string   `yaml:"name" is:"required name"`
	Addresses  []string `yaml:"addresses" is:"required"`
	AutoAssign bool     `yaml:"auto_assign"`
}

// LonghornOptions are Longhorn's own fields.
type LonghornOptions struct {
	DefaultReplicaCount               int    `yaml:"default_replica_count" is:"positive"`
	DefaultDataPath                   string `yaml:"default_data_path"`
	StorageOverProvisioningPercentage int    `yaml:"storage_over_provisioning_percentage" is:"count"`
	StorageMinimalAvailablePercentage int    `yaml:"storage_minimal_available_percentage" is:"count"`
	BackupTarget                      string `yaml:"backup_target"`
	BackupTargetCredentialSecret      string `yaml:"backup_target_credential_secret"`
}

// HarborOptions are Harbor's own fields.
type HarborOptions struct {
	ExternalURL        string `yaml:"external_url" is:"url"`
	RegistryVolumeSize int    `yaml:"registry_volume_size" is:"count"`
	S3Bucket           string `yaml:"s3_bucket"`
	DatabaseType       string `yaml:"database_type" oneof:"internal external"`
	EmitCertificate    bool   `yaml:"emit_certificate"`
}

// CollectorOptions are the OpenTelemetry collector's own fields.
type CollectorOptions struct {
	CollectorMode     string     `yaml:"collector_mode" oneof:"deployment daemonset statefulset"`
	CollectorReplicas int        `yaml:"collector_replicas" is:"count"`
	Exporters         []Exporter `yaml:"exporters"`
	Processors        []string   `yaml:"processors"`
}

// Exporter is where the collector sends what it gathers.
type Exporter struct {
	Name     string            `yaml:"name" is:"required"`
	Type     string            `yaml:"type" is:"required"`
	Endpoint string            `yaml:"endpoint"`
	Headers  map[string]Secret `yaml:"headers"`
}
