package cluster

// Infrastructure describes the machines and their network.
type Infrastructure struct {
	Provider            string     `yaml:"provider" is:"required"`
	OSVersion           string     `yaml:"os_version" is:"required"`
	K8sAPIIP            string     `yaml:"k8s_api_ip" is:"ip"`
	ServerGroupAffinity []string   `yaml:"server_group_affinity" oneof:"affinity anti-affinity soft-affinity soft-anti-affinity"`
	NodeNaming          NodeNaming `yaml:"node_naming"`
	SSH                 SSH        `yaml:"ssh"`
	Bastion             Bastion    `yaml:"bastion"`
	Networking          Networking `yaml:"networking"`
	Compute             Compute    `yaml:"compute"`
	Storage             Storage    `yaml:"storage"`
	Cloud               Cloud      `yaml:"cloud"`
	Kind                *Kind      `yaml:"kind"`
	Existing            *Existing  `yaml:"existing"`
}

// NodeNaming surrounds the names of machines.
type NodeNaming struct {
	Prefix string `yaml:"prefix"`
	Suffix string `yaml:"suffix"`
}

// SSH is the way into the machines.
type SSH struct {
	AuthorizedKeys []string `yaml:"authorized_keys" is:"required"`
	Username       string   `yaml:"username"`
	User           string   `yaml:"user"` // An older spelling.
	KeyPath        string   `yaml:"key_path" is:"local"`
}

// Bastion is the host through which the others are reached.
type Bastion struct {
	Enabled bool   `yaml:"enabled"`
	Address string `yaml:"address"`
	Flavor  string `yaml:"flavor"`
	Image   string `yaml:"image"`
}

// Networking is the machines' network.
type Networking struct {
	SubnetNodes          string          `yaml:"subnet_nodes" is:"required cidr"`
	AllocationPoolStart  string          `yaml:"allocation_pool_start" is:"required ip"`
	AllocationPoolEnd    string          `yaml:"allocation_pool_end" is:"required ip"`
	Gateway              string          `yaml:"gateway" is:"ip"`
	VRRPEnabled          bool            `yaml:"vrrp_enabled"`
	VRRPIP               string          `yaml:"vrrp_ip" is:"ip"`
	VIPInterface         string          `yaml:"vip_interface"`
	UseOctavia           bool            `yaml:"use_octavia"`
	UseDesignate         bool            `yaml:"use_designate"`
	LoadBalancerProvider string          `yaml:"loadbalancer_provider" is:"required" oneof:"ovn octavia metallb cloud-native"`
	DNSZoneName          string          `yaml:"dns_zone_name" is:"required fqdn"`
	DNSNameservers       []string        `yaml:"dns_nameservers" is:"required ip"`
	NTPServers           []string        `yaml:"ntp_servers" is:"required"`
	Security             NetworkSecurity `yaml:"security"`
	VLAN                 VLAN            `yaml:"vlan"`
}

// NetworkSecurity limits who reaches the machines.
type NetworkSecurity struct {
	AllowedCIDRs []string `yaml:"allowed_cidrs" is:"cidr"`
	DenyAll      bool     `yaml:"deny_all"`
	OSHardening  bool     `yaml:"os_hardening"`
}

// VLAN tags the machines' network.
type VLAN struct {
	Enabled bool `yaml:"enabled"`
	ID      int  `yaml:"id" is:"vlan"`
}

// Compute counts the machines, or lists those that exist.
type Compute struct {
	MasterCount         int    `yaml:"master_count" is:"count"`
	WorkerCount         int    `yaml:"worker_count" is:"count"`
	WorkerCountWindows  int    `yaml:"worker_count_windows" is:"count"`
	FlavorBastion       string `yaml:"flavor_bastion"`
	FlavorMaster        string `yaml:"flavor_master"`
	FlavorWorker        string `yaml:"flavor_worker"`
	FlavorWorkerWindows string `yaml:"flavor_worker_windows"`
	MasterNodes         []Node `yaml:"master_nodes"`
	WorkerNodes         []Node `yaml:"worker_nodes"`
	WindowsNodes        []Node `yaml:"windows_nodes"`
	Pools               []Pool `yaml:"additional_server_pools_worker"`
	WindowsPools        []Pool `yaml:"additional_server_pools_worker_windows"`
}

// Node is a machine that exists already.
type Node struct {
	ID         string `yaml:"id"`
	Name       string `yaml:"name" is:"required"`
	AccessIPv4 string `yaml:"access_ip_v4" is:"required ip"`
}

// Pool is a further group of workers.
type Pool struct {
	Name                string            `yaml:"name" is:"required name"`
	Flavor              string            `yaml:"flavor" is:"required"`
	Count               int               `yaml:"count" is:"count"`
	Image               string            `yaml:"image"`
	BootVolume          *Volume           `yaml:"boot_volume"`
	AdditionalVolumes   []Volume          `yaml:"additional_volumes"`
	Labels              map[string]string `yaml:"labels"`
	Taints              []Taint           `yaml:"taints"`
	ServerGroupAffinity string            `yaml:"server_group_affinity" oneof:"affinity anti-affinity soft-affinity soft-anti-affinity"`
}

// Taint keeps pods off a pool.
type Taint struct {
	Key    string `yaml:"key" is:"required"`
	Value  string `yaml:"value,omitempty"`
	Effect string `yaml:"effect" is:"required" oneof:"NoSchedule PreferNoSchedule NoExecute"`
}

// Volume is a machine's disk. Sizes are in GB.
type Volume struct {
	Size                int    `yaml:"size" is:"required positive"`
	Type                string `yaml:"type"`
	DestinationType     string `yaml:"destination_type" oneof:"volume local"`
	SourceType          string `yaml:"source_type" oneof:"image volume snapshot"`
	DeleteOnTermination bool   `yaml:"delete_on_termination"`
}

// Storage holds the default storage class and the machines' disks.
type Storage struct {
	DefaultStorageClass             string        `yaml:"default_storage_class" is:"required"`
	WorkerVolumeSize                int           `yaml:"worker_volume_size" is:"required positive"`
	WorkerVolumeDestinationType     string        `yaml:"worker_volume_destination_type" is:"required" oneof:"volume local"`
	WorkerVolumeSourceType          string        `yaml:"worker_volume_source_type" is:"required" oneof:"image volume snapshot"`
	WorkerVolumeType                string        `yaml:"worker_volume_type" is:"required"`
	WorkerVolumeDeleteOnTermination bool          `yaml:"worker_volume_delete_on_termination"`
	MasterVolumeSize                int           `yaml:"master_volume_size" is:"count"`
	MasterVolumeDestinationType     string        `yaml:"master_volume_destination_type" oneof:"volume local"`
	MasterVolumeSourceType          string        `yaml:"master_volume_source_type" oneof:"image volume snapshot"`
	MasterVolumeType                string        `yaml:"master_volume_type"`
	MasterVolumeDeleteOnTermination bool          `yaml:"master_volume_delete_on_termination"`
	AdditionalBlockDevices          []BlockDevice `yaml:"additional_block_devices"`
}

// BlockDevice is a further disk of each worker.
type BlockDevice struct {
	Name                string `yaml:"name" is:"required"`
	Size                int    `yaml:"size" is:"required positive"`
	Type                string `yaml:"type"`
	MountPath           string `yaml:"mount_path"`
	DeleteOnTermination bool   `yaml:"delete_on_termination"`
}

// Cloud has the block of the provider in use.
type Cloud struct {
	OpenStack *OpenStack `yaml:"openstack"`
	VMware    *VMware    `yaml:"vmware"`
	AWS       Opaque     `yaml:"aws"`
	GCP       Opaque     `yaml:"gcp"`
	Azure     Opaque     `yaml:"azure"`
}

// OpenStack is the project in which machines are made.
type OpenStack struct {
	AuthURL                     string              `yaml:"auth_url" is:"required url"`
	Region                      string              `yaml:"region" is:"required"`
	ProjectID                   string              `yaml:"project_id" is:"required"`
	ProjectName                 string              `yaml:"project_name"`
	TenantName                  string              `yaml:"tenant_name"`
	ApplicationCredentialID     Secret              `yaml:"application_credential_id"`
	ApplicationCredentialSecret Secret              `yaml:"application_credential_secret"`
	Domain                      string              `yaml:"domain"`
	DomainName                  string              `yaml:"domain_name"`
	UserDomainName              string              `yaml:"user_domain_name"`
	ProjectDomainName           string              `yaml:"project_domain_name"`
	Insecure                    bool                `yaml:"insecure"`
	CA                          string              `yaml:"ca"`
	ImageID                     string              `yaml:"image_id" is:"required"`
	ImageName                   string              `yaml:"image_name"`
	ImageIDWindows              string              `yaml:"image_id_windows"`
	AvailabilityZone            string              `yaml:"availability_zone"`
	AvailabilityZones           []string            `yaml:"availability_zones"`
	NetworkID                   string              `yaml:"network_id"`
	NetworkName                 string              `yaml:"network_name"`
	SubnetID                    string              `yaml:"subnet_id"`
	FloatingIPPool              string              `yaml:"floating_ip_pool"`
	FloatingNetworkID           string              `yaml:"floating_network_id"`
	ExternalNetworkName         string              `yaml:"external_network_name"`
	RouterExternalNetworkID     string              `yaml:"router_external_network_id"`
	DNSZoneName                 string              `yaml:"dns_zone_name"`
	UseOctavia                  bool                `yaml:"use_octavia"`
	UseDesignate                bool                `yaml:"use_designate"`
	Networking                  OpenStackNetworking `yaml:"networking"`
	Modules                     map[string]Module   `yaml:"modules"`
}

// OpenStackNetworking repeats some fields of its parent. Loading makes the two agree.
type OpenStackNetworking struct {
	FloatingIPPool          string        `yaml:"floating_ip_pool"`
	FloatingNetworkID       string        `yaml:"floating_network_id"`
	NetworkID               string        `yaml:"network_id"`
	RouterExternalNetworkID string        `yaml:"router_external_network_id"`
	SubnetID                string        `yaml:"subnet_id"`
	K8sAPIPortACL           []string      `yaml:"k8s_api_port_acl" is:"cidr"`
	Designate               Designate     `yaml:"designate"`
	VLAN                    OpenStackVLAN `yaml:"vlan"`
}

// Designate is OpenStack's DNS.
type Designate struct {
	DNSZoneName string `yaml:"dns_zone_name"`
}

// OpenStackVLAN is a provider network.
type OpenStackVLAN struct {
	ID       string `yaml:"id"`
	MTU      int    `yaml:"mtu" is:"count"`
	Provider string `yaml:"provider"`
}

// VMware is the vCenter that holds the machines. Its credentials are in Secrets.VSphereCSI.
type VMware struct {
	VCenterServer string `yaml:"vcenter_server" is:"required"`
	Datacenter    string `yaml:"datacenter" is:"required"`
	Datastore     string `yaml:"datastore" is:"required"`
	Network       string `yaml:"network" is:"required"`
	Template      string `yaml:"template" is:"required"`
	Cluster       string `yaml:"cluster"`
	Folder        string `yaml:"folder"`
}

// Kind is a cluster in containers on this machine.
type Kind struct {
	ClusterName          string        `yaml:"cluster_name" is:"name"`
	KubernetesVersion    string        `yaml:"kubernetes_version" is:"version"`
	NodeImage            string        `yaml:"node_image"`
	ControlPlaneCount    int           `yaml:"control_plane_count" is:"positive"`
	WorkerCount          int           `yaml:"worker_count" is:"count"`
	APIServerAddress     string        `yaml:"api_server_address" is:"ip"`
	APIServerPort        int           `yaml:"api_server_port" is:"port"`
	PodSubnet            string        `yaml:"pod_subnet" is:"cidr"`
	ServiceSubnet        string        `yaml:"service_subnet" is:"cidr"`
	DisableDefaultCNI    bool          `yaml:"disable_default_cni"`
	IngressEnabled       bool          `yaml:"ingress_enabled"`
	Runtime              string        `yaml:"runtime" oneof:"docker podman"`
	KubeconfigPathPolicy string        `yaml:"kubeconfig_path_policy"`
	Registry             KindRegistry  `yaml:"registry"`
	ExtraPortMappings    []PortMapping `yaml:"extra_port_mappings"`
	ExtraMounts          []Mount       `yaml:"extra_mounts"`
}

// KindRegistry is an image registry beside a Kind cluster.
type KindRegistry struct {
	Enabled bool   `yaml:"enabled"`
	Name    string `yaml:"name"`
	Port    int    `yaml:"port" is:"port"`
}

// PortMapping publishes a port of Kind's control plane.
type PortMapping struct {
	ContainerPort int    `yaml:"container_port" is:"required port"`
	HostPort      int    `yaml:"host_port" is:"port"`
	ListenAddress string `yaml:"listen_address"`
	Protocol      string `yaml:"protocol"`
}

// Mount is a folder of this machine inside Kind's nodes.
type Mount struct {
	HostPath      string `yaml:"host_path" is:"required local"`
	ContainerPath string `yaml:"container_path" is:"required"`
	ReadOnly      bool   `yaml:"read_only"`
}

// Existing is a cluster that someone else built. It has a kubeconfig's path or its content.
type Existing struct {
	Kubeconfig     string `yaml:"kubeconfig" is:"local"`
	KubeconfigData Secret `yaml:"kubeconfig_data"`
	Context        string `yaml:"context"`
}
