package cluster

// GitOps is the repository from which Flux installs the services.
type GitOps struct {
	Repository   Repository   `yaml:"repository"`
	BaseRepo     BaseRepo     `yaml:"base_repo"`
	Auth         GitAuth      `yaml:"auth"`
	Flux         Flux         `yaml:"flux"`
	OverlayUnits OverlayUnits `yaml:"overlay_units"`
}

// Repository is the organization's own repository.
type Repository struct {
	URL        string `yaml:"url" is:"required"`
	Branch     string `yaml:"branch"`
	Path       string `yaml:"path" is:"relative"`
	LocalDir   string `yaml:"local_dir" is:"local"`
	SecretName string `yaml:"secret_name" is:"name"`
}

// BaseRepo holds the services' manifests. Release wins over Branch.
type BaseRepo struct {
	URL     string `yaml:"url"`
	Release string `yaml:"release"`
	Branch  string `yaml:"branch"`
}

// GitAuth has one of its two blocks.
type GitAuth struct {
	SSH   *GitSSH   `yaml:"ssh"`
	Token *GitToken `yaml:"token"`
}

// GitSSH has the paths of a key pair.
type GitSSH struct {
	PrivateKey string `yaml:"private_key" is:"local"`
	PublicKey  string `yaml:"public_key" is:"local"`
}

// GitToken is an access token. Loading reads TokenFile into Token, and takes an empty Provider from the host.
type GitToken struct {
	Provider     string `yaml:"provider" oneof:"github gitlab gitea"`
	Token        Secret `yaml:"token"`
	TokenFile    string `yaml:"token_file" is:"local"`
	Owner        string `yaml:"owner"`
	Organization string `yaml:"organization"`
}

// Flux sets how Flux reconciles.
type Flux struct {
	Interval string `yaml:"interval" is:"duration"`
	Prune    bool   `yaml:"prune"`
}

// OverlayUnits are optional parts of the cluster's overlay.
type OverlayUnits struct {
	CustomerManaged CustomerManaged `yaml:"customer_managed"`
	SOPS            OverlaySOPS     `yaml:"sops"`
}

// CustomerManaged is a second repository, which the cluster's users own.
type CustomerManaged struct {
	Enabled        bool                    `yaml:"enabled"`
	RepositoryName string                  `yaml:"repository_name" is:"name"`
	RepositoryURL  string                  `yaml:"repository_url"`
	Branch         string                  `yaml:"branch"`
	Interval       string                  `yaml:"interval" is:"duration"`
	FluxNamePrefix string                  `yaml:"flux_name_prefix" is:"name"`
	SecretName     string                  `yaml:"secret_name" is:"name"`
	EmitSecret     bool                    `yaml:"emit_secret"`
	Kustomizations []CustomerKustomization `yaml:"kustomizations"`
}

// CustomerKustomization is a folder of that repository.
type CustomerKustomization struct {
	Name      string   `yaml:"name" is:"required name"`
	Path      string   `yaml:"path" is:"required"`
	DependsOn []string `yaml:"depends_on"`
}

// OverlaySOPS is the overlay's own .sops.yaml.
type OverlaySOPS struct {
	Enabled bool       `yaml:"enabled"`
	Rules   []SOPSRule `yaml:"rules"`
}

// SOPSRule is a creation rule.
type SOPSRule struct {
	PathRegex      string   `yaml:"path_regex" is:"required regexp"`
	AgeRecipients  []string `yaml:"age_recipients" is:"required"`
	EncryptedRegex string   `yaml:"encrypted_regex" is:"regexp"`
}

// Deployment says how Kubernetes gets onto the machines.
type Deployment struct {
	Method     string    `yaml:"method" is:"required"`
	AutoDeploy bool      `yaml:"auto_deploy"`
	Kubespray  Kubespray `yaml:"kubespray"`
	Kamaji     Opaque    `yaml:"kamaji"`
	ClusterAPI Opaque    `yaml:"cluster_api"`
}

// Kubespray is the installer.
type Kubespray struct {
	Version          string            `yaml:"version" is:"version"`
	Modules          map[string]Module `yaml:"modules"`
	KubesprayCluster Module            `yaml:"kubespray_cluster"`
}

// Module is an OpenTofu module.
type Module struct {
	Source  string `yaml:"source"`
	Enabled bool   `yaml:"enabled"`
	Version string `yaml:"version"`
	Config  Opaque `yaml:"config"`
}

// OpenTofu makes the machines.
type OpenTofu struct {
	Enabled bool    `yaml:"enabled"`
	Path    string  `yaml:"path" is:"local"`
	Backend Backend `yaml:"backend"`
}

// Backend is where OpenTofu keeps its state.
type Backend struct {
	Type   string       `yaml:"type" oneof:"local s3 remote"`
	Local  LocalBackend `yaml:"local"`
	S3     *S3Backend   `yaml:"s3"`
	Config Opaque       `yaml:"config"`
}

// LocalBackend is a state file.
type LocalBackend struct {
	Path string `yaml:"path"`
}

// S3Backend is a state object in a bucket.
type S3Backend struct {
	Bucket string `yaml:"bucket" is:"required"`
	Key    string `yaml:"key" is:"required"`
	Region string `yaml:"region" is:"required"`
}
