// Package cluster reads, checks and edits the file that describes a cluster.
//
// The types mirror the file. Their tags are the first layer of validation and the source of the JSON Schema:
// `is` names checks in fields.go, `oneof` lists the allowed values, and `for` the services that have a field.
package cluster

import "go.yaml.in/yaml/v3"

// Config is a cluster file with its references resolved and its defaults filled in. It holds credentials.
type Config struct {
	SchemaVersion string   `yaml:"schema_version" is:"required" oneof:"2.0"`
	Metadata      Metadata `yaml:"metadata"`
	Spec          `yaml:"opencenter"`
	Deployment    Deployment `yaml:"deployment"`
	OpenTofu      OpenTofu   `yaml:"opentofu"`
	Secrets       Secrets    `yaml:"secrets"`

	// document has the references as they were written, and the lines.
	document *yaml.Node
	// resource is set for the file of a Cluster resource.
	resource bool
}

// Metadata is for the file's readers. It does not affect the cluster.
type Metadata struct {
	CreatedAt   string            `yaml:"created_at"`
	UpdatedAt   string            `yaml:"updated_at"`
	CreatedBy   string            `yaml:"created_by"`
	Version     string            `yaml:"version"`
	Labels      map[string]string `yaml:"labels"`
	Annotations map[string]string `yaml:"annotations"`
}

// Spec is the opencenter block.
type Spec struct {
	Meta            Meta               `yaml:"meta"`
	Cluster         Cluster            `yaml:"cluster"`
	Infrastructure  Infrastructure     `yaml:"infrastructure"`
	GitOps          GitOps             `yaml:"gitops"`
	SecretStore     SecretStore        `yaml:"secrets"`
	Identity        Identity           `yaml:"identity"`
	Services        map[string]Service `yaml:"services"`
	ManagedServices map[string]Service `yaml:"managed_services"`
	ManagedService  map[string]Service `yaml:"managed-service"` // An older spelling.
}

// Meta names the cluster.
type Meta struct {
	Name         string `yaml:"name" is:"required name"`
	Organization string `yaml:"organization" is:"required folder"`
	Env          string `yaml:"env" is:"required" oneof:"dev staging production"`
	Region       string `yaml:"region" is:"required"`
	Locked       bool   `yaml:"locked"`
	LockReason   string `yaml:"lock_reason"`
	Stage        string `yaml:"stage"`
	Status       string `yaml:"status"`
}

// Cluster holds the cluster's domain and its Kubernetes.
type Cluster struct {
	ClusterName string     `yaml:"cluster_name" is:"required name"`
	BaseDomain  string     `yaml:"base_domain" is:"required fqdn"`
	ClusterFQDN string     `yaml:"cluster_fqdn" is:"required fqdn"`
	AdminEmail  string     `yaml:"admin_email" is:"required email"`
	Kubernetes  Kubernetes `yaml:"kubernetes"`
}

// Kubernetes is what gets installed on the machines.
type Kubernetes struct {
	Version                  string             `yaml:"version" is:"required version"`
	APIPort                  int                `yaml:"api_port" is:"required port"`
	SubnetPods               string             `yaml:"subnet_pods" is:"required cidr"`
	SubnetServices           string             `yaml:"subnet_services" is:"required cidr"`
	KubeVIPEnabled           bool               `yaml:"kube_vip_enabled"`
	KubeletRotateServerCerts bool               `yaml:"kubelet_rotate_server_certs"`
	NetworkPlugin            NetworkPlugins     `yaml:"network_plugin"`
	StoragePlugin            StoragePlugins     `yaml:"storage_plugin"`
	Security                 KubernetesSecurity `yaml:"security"`
	OIDC                     KubernetesOIDC     `yaml:"oidc"`
}

// NetworkPlugins has exactly one plugin enabled.
type NetworkPlugins struct {
	Calico  Calico  `yaml:"calico"`
	Cilium  Cilium  `yaml:"cilium"`
	KubeOVN KubeOVN `yaml:"kube-ovn"`
}

// Enabled returns the key and the settings of the plugin in use. The key is empty if there is none.
func (p NetworkPlugins) Enabled() (string, NetworkPlugin) {
	switch {
	case p.Calico.Enabled:
		return "calico", p.Calico.NetworkPlugin
	case p.Cilium.Enabled:
		return "cilium", p.Cilium.NetworkPlugin
	case p.KubeOVN.Enabled:
		return "kube-ovn", p.KubeOVN.NetworkPlugin
	}
	return "", NetworkPlugin{}
}

// NetworkPlugin is what all network plugins share.
type NetworkPlugin struct {
	Enabled       bool              `yaml:"enabled"`
	Version       string            `yaml:"version" is:"version"`
	NetworkPolicy bool              `yaml:"network_policy"`
	InstallMethod string            `yaml:"install_method" oneof:"helm kustomize-helm kubespray"`
	Modules       map[string]Module `yaml:"modules"`
}

// Calico is the default network plugin.
type Calico struct {
	NetworkPlugin             `yaml:",inline"`
	IPIPMode                  string `yaml:"ipip_mode" oneof:"Always CrossSubnet Never"`
	VXLANMode                 string `yaml:"vxlan_mode" oneof:"Always CrossSubnet Never"`
	CNIIface                  string `yaml:"cni_iface"`
	CalicoInterfaceAutodetect string `yaml:"calico_interface_autodetect"`
	AutodetectCIDR            string `yaml:"autodetect_cidr" is:"cidr"`
	EncapsulationType         string `yaml:"encapsulation_type"`
	NATOutgoing               bool   `yaml:"nat_outgoing"`
}

// Cilium is a network plugin.
type Cilium struct {
	NetworkPlugin        `yaml:",inline"`
	TunnelMode           string `yaml:"tunnel_mode" oneof:"vxlan geneve disabled"`
	Hubble               bool   `yaml:"hubble"`
	OperatorEnabled      bool   `yaml:"operator_enabled"`
	KubeProxyReplacement bool   `yaml:"kube_proxy_replacement"`
}

// KubeOVN is a network plugin.
type KubeOVN struct {
	NetworkPlugin     `yaml:",inline"`
	CiliumIntegration bool `yaml:"cilium_integration"`
}

// StoragePlugins are the CSI drivers.
type StoragePlugins struct {
	CinderCSI     StoragePlugin `yaml:"cinder_csi"`
	VSphereCSI    StoragePlugin `yaml:"vsphere_csi"`
	AWSEBSCSI     StoragePlugin `yaml:"aws_ebs_csi"`
	GCPComputeCSI StoragePlugin `yaml:"gcp_compute_csi"`
	AzureDiskCSI  StoragePlugin `yaml:"azure_disk_csi"`
	Ceph          StoragePlugin `yaml:"ceph"`
	Trident       StoragePlugin `yaml:"trident"`
}

// StoragePlugin is one CSI driver.
type StoragePlugin struct {
	Enabled bool   `yaml:"enabled"`
	Version string `yaml:"version"`
}

// KubernetesSecurity hardens the control plane.
type KubernetesSecurity struct {
	PodSecurityStandards  string   `yaml:"pod_security_standards" oneof:"privileged baseline restricted"`
	AuditLogging          bool     `yaml:"audit_logging"`
	EncryptionAtRest      bool     `yaml:"encryption_at_rest"`
	K8sHardening          bool     `yaml:"k8s_hardening"`
	PodSecurityPolicy     bool     `yaml:"pod_security_policy"`
	PodSecurityExemptions []string `yaml:"pod_security_exemptions"`
	AdmissionControllers  []string `yaml:"admission_controllers"`
}

// KubernetesOIDC lets the API server accept an identity provider's tokens.
type KubernetesOIDC struct {
	Enabled                bool   `yaml:"enabled"`
	IssuerURL              string `yaml:"issuer_url" is:"url"`
	ClientID               string `yaml:"client_id"`
	ClientSecret           Secret `yaml:"client_secret"`
	UsernameClaim          string `yaml:"username_claim"`
	GroupsClaim            string `yaml:"groups_claim"`
	KubeOIDCCAFile         string `yaml:"kube_oidc_ca_file"`
	KubeOIDCUsernamePrefix string `yaml:"kube_oidc_username_prefix"`
	KubeOIDCGroupsPrefix   string `yaml:"kube_oidc_groups_prefix"`

	// Older spellings of the fields above.
	KubeOIDCURL           string `yaml:"kube_oidc_url"`
	KubeOIDCClientID      string `yaml:"kube_oidc_client_id"`
	KubeOIDCUsernameClaim string `yaml:"kube_oidc_username_claim"`
	KubeOIDCGroupsClaim   string `yaml:"kube_oidc_groups_claim"`
}

// Identity says who signs people in to the services.
type Identity struct {
	OIDC IdentityOIDC `yaml:"oidc"`
}

// IdentityOIDC is the services' identity provider.
type IdentityOIDC struct {
	Enabled  bool   `yaml:"enabled"`
	Source   string `yaml:"source" oneof:"internal external"`
	Provider string `yaml:"provider" oneof:"keycloak entra generic"`
}

// Internal reports whether the provider is the cluster's own Keycloak.
func (o IdentityOIDC) Internal() bool {
	return o.Enabled && o.Source == "internal" && o.Provider == "keycloak"
}

// Opaque is a block whose keys are not checked.
type Opaque map[string]any
