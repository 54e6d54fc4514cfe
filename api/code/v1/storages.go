package v1

import (
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/windlass-dev/windlass/api/common"
)

// Storages are the outside services that GitLab needs.
type Storages struct {
	// Postgres is PostgreSQL.
	Postgres PostgresStore `json:"postgres"`
	// Redis is Redis.
	Redis RedisStore `json:"redis"`
	// S3 is the object storage.
	S3 ObjectStore `json:"s3"`
}

// Placement says who runs a store.
type Placement struct {
	// Mode can only be External.
	// +kubebuilder:validation:Enum=External
	// +optional
	Mode string `json:"mode,omitempty"`
	// Internal is refused: Windlass runs no store.
	// +optional
	Internal *Reserved `json:"internal,omitempty"`
}

// Reserved is a block without fields.
type Reserved struct{}

// PostgresStore is the main database and Praefect's.
type PostgresStore struct {
	Placement `json:",inline"`

	// External says how to reach it.
	External Postgres `json:"external"`
}

// Postgres says how to reach PostgreSQL.
type Postgres struct {
	// Host without a dot is a Service in the instance's namespace.
	Host DNSName `json:"host"`
	// Port defaults to 5432.
	// +kubebuilder:default=5432
	// +optional
	Port Port `json:"port,omitempty"`
	// Database is the main one. It must exist.
	Database Word `json:"database"`
	// Username owns it.
	Username Word `json:"username"`
	// Password of that user.
	Password common.SecretValue `json:"password"`
	// PraefectDatabase puts Praefect in front of Gitaly. It cannot be added or removed later.
	// +optional
	PraefectDatabase Word `json:"praefectDatabase,omitempty"`
	// PraefectUsername defaults to Username.
	// +optional
	PraefectUsername Word `json:"praefectUsername,omitempty"`
	// PraefectPassword defaults to Password.
	// +optional
	PraefectPassword common.SecretValue `json:"praefectPassword,omitempty"`
	// SSLMode is as in libpq. verify-ca goes with the three certificates, and verify-full is refused.
	// +kubebuilder:validation:Enum=disable;allow;prefer;require;verify-ca;verify-full
	// +optional
	SSLMode string `json:"sslmode,omitempty"`
	// ServerCA is the server's authority, as PEM.
	// +optional
	ServerCA common.SecretValue `json:"serverCA,omitempty"`
	// ClientCert is GitLab's certificate, as PEM.
	// +optional
	ClientCert common.SecretValue `json:"clientCert,omitempty"`
	// ClientKey is its key, as PEM.
	// +optional
	ClientKey common.SecretValue `json:"clientKey,omitempty"`
}

// RedisStore is the cache and the queue.
type RedisStore struct {
	Placement `json:",inline"`

	// External says how to reach it.
	External Redis `json:"external"`
}

// Redis is either one host, or sentinels and the name of a master.
type Redis struct {
	// Host without a dot is a Service in the instance's namespace.
	// +optional
	Host DNSName `json:"host,omitempty"`
	// Port defaults to 6379.
	// +optional
	Port Port `json:"port,omitempty"`
	// Sentinels must not ask for a password.
	// +kubebuilder:validation:MaxItems=9
	// +optional
	Sentinels []Sentinel `json:"sentinels,omitempty"`
	// MasterName is the master that the sentinels watch.
	// +optional
	MasterName Word `json:"masterName,omitempty"`
	// Auth holds Redis's password.
	// +optional
	Auth RedisAuth `json:"auth,omitzero"`
}

// Sentinel is one Redis Sentinel.
type Sentinel struct {
	// Host of the sentinel.
	Host DNSName `json:"host"`
	// Port defaults to 26379.
	// +kubebuilder:default=26379
	// +optional
	Port Port `json:"port,omitempty"`
}

// RedisAuth holds Redis's password.
type RedisAuth struct {
	// Enabled sends the password.
	// +optional
	Enabled bool `json:"enabled,omitempty"`
	// Password of Redis.
	// +optional
	Password common.SecretValue `json:"password,omitempty"`
}

// ObjectStore is where uploads, artifacts and the like are.
type ObjectStore struct {
	Placement `json:",inline"`

	// External says how to reach it.
	External S3 `json:"external"`
	// BucketNames default to d8-code- and the purpose. The buckets must exist.
	// +optional
	BucketNames BucketNames `json:"bucketNames,omitzero"`
}

// S3 says how to reach a service with S3's API.
type S3 struct {
	// Provider Generic needs an endpoint, and AWS a region. AzureRM is refused.
	// +kubebuilder:validation:Enum=Generic;AWS;YCloud;AzureRM
	Provider string `json:"provider"`
	// Region defaults to ru-central1 for YCloud, and to us-east-1 for Generic.
	// +optional
	Region DNSName `json:"region,omitempty"`
	// Endpoint is [http[s]://]host[:port].
	// +kubebuilder:validation:MaxLength=270
	// +kubebuilder:validation:Pattern=`^(https?://)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:[0-9]{1,5})?/?$`
	// +optional
	Endpoint string `json:"endpoint,omitempty"`
	// AccessKey is the key's id.
	// +optional
	AccessKey common.SecretValue `json:"accessKey,omitempty"`
	// SecretKey is the key.
	// +optional
	SecretKey common.SecretValue `json:"secretKey,omitempty"`
	// StorageOptions turn server-side encryption on.
	// +optional
	StorageOptions StorageOptions `json:"storageOptions,omitzero"`
	// AzureAccountName is refused, as AzureRM is.
	// +optional
	AzureAccountName Word `json:"azureAccountName,omitempty"`
	// AzureAccessKey is refused, as AzureRM is.
	// +optional
	AzureAccessKey common.SecretValue `json:"azureAccessKey,omitempty"`
}

// StorageOptions turn server-side encryption on.
type StorageOptions struct {
	// ServerSideEncryption is the method.
	// +kubebuilder:validation:Enum=AES256;"aws:kms"
	// +optional
	ServerSideEncryption string `json:"serverSideEncryption,omitempty"`
	// ServerSideEncryptionKmsKeyID is for aws:kms only.
	// +optional
	ServerSideEncryptionKmsKeyID Word `json:"serverSideEncryptionKmsKeyId,omitempty"`
}

// BucketNames holds a bucket for each sort of object.
type BucketNames struct {
	// +optional
	Artifacts Bucket `json:"artifacts,omitempty"`
	// +optional
	CISecureFiles Bucket `json:"ciSecureFiles,omitempty"`
	// +optional
	DependencyProxy Bucket `json:"dependencyProxy,omitempty"`
	// +optional
	ExternalDiffs Bucket `json:"externalDiffs,omitempty"`
	// +optional
	LFS Bucket `json:"lfs,omitempty"`
	// +optional
	Packages Bucket `json:"packages,omitempty"`
	// +optional
	TerraformState Bucket `json:"terraformState,omitempty"`
	// +optional
	Uploads Bucket `json:"uploads,omitempty"`
}

// OwnAccess lets a feature reach its bucket with other settings than spec.storages.s3.
type OwnAccess struct {
	Placement `json:",inline"`

	// External defaults to spec.storages.s3.external.
	// +optional
	External *S3 `json:"external,omitempty"`
}

// Backup schedules backups, and restores one.
type Backup struct {
	// Enabled makes a backup at each CronSchedule.
	// +optional
	Enabled bool `json:"enabled,omitempty"`
	// CronSchedule has five fields, as a CronJob's.
	// +kubebuilder:validation:MaxLength=100
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9*?/, @-]*$`
	// +optional
	CronSchedule string `json:"cronSchedule,omitempty"`
	// RestoreFromBackupMode removes the components that use the data, so that a backup can be restored.
	// +optional
	RestoreFromBackupMode bool `json:"restoreFromBackupMode,omitempty"`
	// BackupStorageGb is the expected size of an archive, in GiB. A backup needs twice that as scratch space.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	BackupStorageGb int32 `json:"backupStorageGb,omitempty"`
	// S3 is where archives go.
	// +optional
	S3 BackupStore `json:"s3,omitzero"`
	// PersistentVolumeClaim is the scratch space. Without it, that is the node's disk.
	// +optional
	PersistentVolumeClaim BackupVolume `json:"persistentVolumeClaim,omitzero"`
}

// BackupStore is where archives go. It is on the same service as spec.storages.s3.
type BackupStore struct {
	OwnAccess `json:",inline"`

	// BucketName defaults to d8-code-backups.
	// +optional
	BucketName Bucket `json:"bucketName,omitempty"`
	// TmpBucketName takes what a restore replaces, and defaults to d8-code-tmp.
	// +optional
	TmpBucketName Bucket `json:"tmpBucketName,omitempty"`
}

// BackupVolume is the scratch space of backups. Whatever would delete an existing claim needs an Approval.
type BackupVolume struct {
	// Enabled makes the claim.
	// +optional
	Enabled bool `json:"enabled,omitempty"`
	// StorageClass defaults to the cluster's.
	// +optional
	StorageClass DNSName `json:"storageClass,omitempty"`
	// Size defaults to twice BackupStorageGb, or else to 10Gi.
	// +optional
	Size *resource.Quantity `json:"size,omitempty"`
}
