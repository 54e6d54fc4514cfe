package cluster

import (
	"reflect"
	"regexp"
	"strings"
)

// Secret is the type of every field that holds a credential.
type Secret string

// Placeholder stands for a credential that is still to be filled in.
const Placeholder = "CHANGEME"

// Missing reports whether the credential is empty or the placeholder.
func (s Secret) Missing() bool {
	text := strings.TrimSpace(string(s))
	return text == "" || strings.EqualFold(text, Placeholder)
}

// Credential is a secret and its place in the file.
type Credential struct {
	Path  string
	Value Secret
}

// Credentials returns every credential that is filled in, in a fixed order.
func (c *Config) Credentials() (all []Credential) {
	c.walk(func(path string, _ reflect.StructTag, value reflect.Value) {
		if secret, ok := reflect.TypeAssert[Secret](value); ok && !secret.Missing() {
			all = append(all, Credential{path, secret})
		}
	})
	return all
}

// IsCredential reports whether the field at path holds a credential.
func IsCredential(path string) bool {
	t, err := typeAt(path)
	return err == nil && t == reflect.TypeFor[Secret]()
}

var credentialName = regexp.MustCompile(`(?i)passw(or)?d|secret|token|credential|(access|private|api|customer)[_-]?key`)

// NamesCredential reports whether text has a word that suggests a credential.
func NamesCredential(text string) bool { return credentialName.MatchString(text) }

// SecretStore says where single secrets are kept.
type SecretStore struct {
	Backend  string   `yaml:"backend" oneof:"sops barbican file"`
	Barbican Barbican `yaml:"barbican"`
}

// Barbican is OpenStack's secret store.
type Barbican struct {
	AuthURL           string `yaml:"auth_url"`
	ProjectID         string `yaml:"project_id"`
	Region            string `yaml:"region"`
	UserDomainName    string `yaml:"user_domain_name"`
	ProjectDomainName string `yaml:"project_domain_name"`
	CACert            string `yaml:"ca_cert"`
}

// Secrets holds the paths of the cluster's keys, and the services' credentials.
type Secrets struct {
	SOPSAgeKeyFile string                       `yaml:"sops_age_key_file" is:"local"` // An older spelling of SOPS.AgeKeyFile.
	SSHKey         SSHKey                       `yaml:"ssh_key"`
	SOPS           SOPS                         `yaml:"sops"`
	Global         GlobalSecrets                `yaml:"global"`
	CertManager    CertManagerSecrets           `yaml:"cert_manager"`
	Keycloak       KeycloakSecrets              `yaml:"keycloak"`
	Headlamp       HeadlampSecrets              `yaml:"headlamp"`
	Grafana        GrafanaSecrets               `yaml:"grafana"`
	WeaveGitOps    WeaveGitOpsSecrets           `yaml:"weave_gitops"`
	AlertProxy     AlertProxySecrets            `yaml:"alert_proxy"`
	Loki           LokiSecrets                  `yaml:"loki"`
	Tempo          TempoSecrets                 `yaml:"tempo"`
	VSphereCSI     VSphereSecrets               `yaml:"vsphere_csi"`
	ServiceSecrets map[string]map[string]Secret `yaml:"service_secrets"`
	OverlayUnits   OverlayUnitSecrets           `yaml:"overlay_units"`
}

// SSHKey has the paths of the cluster's key pair.
type SSHKey struct {
	Private string `yaml:"private" is:"local"`
	Public  string `yaml:"public" is:"local"`
	Cypher  string `yaml:"cypher"`
}

// SOPS sets how the tree's secrets are encrypted.
type SOPS struct {
	Enabled        bool   `yaml:"enabled"`
	AgeKeyFile     string `yaml:"age_key_file" is:"local"`
	EncryptedRegex string `yaml:"encrypted_regex" is:"regexp"`
}

// GlobalSecrets serve several services.
type GlobalSecrets struct {
	AWS                AWSSecrets `yaml:"aws"`
	AWSAccessKey       Secret     `yaml:"aws_access_key"`
	AWSSecretKey       Secret     `yaml:"aws_secret_key"`
	OpenStackAuthURL   string     `yaml:"openstack_auth_url"`
	OpenStackUsername  string     `yaml:"openstack_username"`
	OpenStackPassword  Secret     `yaml:"openstack_password"`
	OpenStackProjectID string     `yaml:"openstack_project_id"`
}

// AWSSecrets has a key for OpenTofu's state and one for the services.
type AWSSecrets struct {
	Infrastructure AWSKey `yaml:"infrastructure"`
	Application    AWSKey `yaml:"application"`
}

// AWSKey is an access key.
type AWSKey struct {
	AccessKey       Secret `yaml:"access_key"`
	SecretAccessKey Secret `yaml:"secret_access_key"`
	Region          string `yaml:"region"`
}

// CertManagerSecrets let cert-manager answer DNS challenges.
type CertManagerSecrets struct {
	AWS                map[string]Route53Account    `yaml:"aws"`
	Cloudflare         map[string]CloudflareAccount `yaml:"cloudflare"`
	AWSAccessKey       Secret                       `yaml:"aws_access_key"`
	AWSSecretAccessKey Secret                       `yaml:"aws_secret_access_key"`
	CloudflareAPIToken Secret                       `yaml:"cloudflare_api_token"`
}

// Route53Account holds some DNS zones.
type Route53Account struct {
	Enabled            bool     `yaml:"enabled"`
	AWSAccessKey       Secret   `yaml:"aws_access_key"`
	AWSSecretAccessKey Secret   `yaml:"aws_secret_access_key"`
	Region             string   `yaml:"region"`
	DNSZones           []string `yaml:"dns_zones"`
}

// CloudflareAccount holds some DNS zones.
type CloudflareAccount struct {
	Enabled  bool     `yaml:"enabled"`
	APIToken Secret   `yaml:"api_token"`
	DNSZones []string `yaml:"dns_zones"`
}

// KeycloakSecrets belong to the keycloak service.
type KeycloakSecrets struct {
	ClientSecret  Secret `yaml:"client_secret"`
	AdminPassword Secret `yaml:"admin_password"`
}

// HeadlampSecrets belong to the headlamp service.
type HeadlampSecrets struct {
	OIDCClientSecret Secret `yaml:"oidc_client_secret"`
}

// GrafanaSecrets belong to the kube-prometheus-stack service.
type GrafanaSecrets struct {
	AdminUser     string `yaml:"admin_user"`
	AdminPassword Secret `yaml:"admin_password"`
}

// WeaveGitOpsSecrets belong to the weave-gitops service.
type WeaveGitOpsSecrets struct {
	Password     Secret `yaml:"password"`
	PasswordHash Secret `yaml:"password_hash"`
}

// AlertProxySecrets belong to the alert-proxy service.
type AlertProxySecrets struct {
	CoreDeviceID        Secret `yaml:"core_device_id"`
	AccountServiceToken Secret `yaml:"account_service_token"`
	CoreAccountNumber   Secret `yaml:"core_account_number"`
}

// LokiSecrets open Loki's object store.
type LokiSecrets struct {
	SwiftPassword                    Secret `yaml:"swift_password"`
	SwiftApplicationCredentialSecret Secret `yaml:"swift_application_credential_secret"`
	S3AccessKeyID                    Secret `yaml:"s3_access_key_id"`
	S3SecretAccessKey                Secret `yaml:"s3_secret_access_key"`
}

// TempoSecrets open Tempo's object store.
type TempoSecrets struct {
	AccessKey                        Secret `yaml:"access_key"`
	SecretKey                        Secret `yaml:"secret_key"`
	SwiftApplicationCredentialSecret Secret `yaml:"swift_application_credential_secret"`
}

// VSphereSecrets open vCenter.
type VSphereSecrets struct {
	VCenterHost  string `yaml:"vcenter_host"`
	Username     string `yaml:"username"`
	Password     Secret `yaml:"password"`
	Datacenters  string `yaml:"datacenters"`
	InsecureFlag string `yaml:"insecure_flag"`
	Port         string `yaml:"port"`
	DatastoreURL string `yaml:"datastoreurl"`
}

// OverlayUnitSecrets belong to the overlay's optional parts.
type OverlayUnitSecrets struct {
	CustomerManaged GitIdentity `yaml:"customer_managed"`
}

// GitIdentity is an SSH key for a repository.
type GitIdentity struct {
	Identity    Secret `yaml:"identity"`
	IdentityPub string `yaml:"identity_pub"`
	KnownHosts  string `yaml:"known_hosts"`
}
