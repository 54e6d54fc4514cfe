package v1

import "github.com/windlass-dev/windlass/api/common"

// Features are the optional components.
type Features struct {
	// GlobalSearch installs OpenSearch. GitLab uses it only under a licence that has advanced search.
	// +optional
	GlobalSearch Switch `json:"globalSearch,omitzero"`
	// Mail sends and receives e-mail.
	// +optional
	Mail Mail `json:"mail,omitzero"`
	// Pages serves static sites.
	// +optional
	Pages Pages `json:"pages,omitzero"`
	// Registry serves container images.
	// +optional
	Registry Registry `json:"registry,omitzero"`
	// RunnerController is refused: install GitLab's runner chart.
	// +optional
	RunnerController Switch `json:"runnerController,omitzero"`
}

// Switch is a feature without settings.
type Switch struct {
	// Enabled turns it on.
	// +optional
	Enabled bool `json:"enabled,omitempty"`
}

// Mail sends and receives e-mail.
type Mail struct {
	// OutgoingEmail sends notifications.
	// +optional
	OutgoingEmail OutgoingEmail `json:"outgoingEmail,omitzero"`
	// IncomingEmail takes replies.
	// +optional
	IncomingEmail Mailbox `json:"incomingEmail,omitzero"`
	// ServiceDeskEmail takes tickets. It needs IncomingEmail.
	// +optional
	ServiceDeskEmail Mailbox `json:"serviceDeskEmail,omitzero"`
}

// OutgoingEmail says how GitLab signs its mail, and sends it.
type OutgoingEmail struct {
	// +optional
	DisplayName Text `json:"displayName,omitempty"`
	// +optional
	From Word `json:"from,omitempty"`
	// +optional
	ReplyTo Word `json:"replyTo,omitempty"`
	// +optional
	SubjectSuffix Text `json:"subjectSuffix,omitempty"`
	// +optional
	SMTP SMTP `json:"smtp,omitzero"`
}

// SMTP is a mail server.
type SMTP struct {
	Switch `json:",inline"`

	// Address is its host.
	// +optional
	Address DNSName `json:"address,omitempty"`
	// Port defaults to 465 with TLS, and else to 587.
	// +optional
	Port Port `json:"port,omitempty"`
	// Authentication defaults to plain if there is a user, and else to none.
	// +kubebuilder:validation:Enum=none;plain;login;cram_md5;None;Plain;Login
	// +optional
	Authentication string `json:"authentication,omitempty"`
	// +optional
	Username Word `json:"username,omitempty"`
	// +optional
	Password common.SecretValue `json:"password,omitempty"`
	// Domain is the name that GitLab greets with.
	// +optional
	Domain DNSName `json:"domain,omitempty"`
	// TLS encrypts from the start.
	// +optional
	TLS bool `json:"tls,omitempty"`
	// StartTLSAuto encrypts if the server offers it. It is the default without TLS.
	// +optional
	StartTLSAuto *bool `json:"starttlsAuto,omitempty"`
	// OpenSSLVerifyMode defaults to peer.
	// +kubebuilder:validation:Enum=none;peer;None;Peer
	// +optional
	OpenSSLVerifyMode string `json:"opensslVerifyMode,omitempty"`
}

// Mailbox is an IMAP account.
type Mailbox struct {
	Switch `json:",inline"`

	// Address is the account's, with %{key} where GitLab puts its own part.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_][A-Za-z0-9_.+-]*(%\{key\})?@[A-Za-z0-9.-]+$`
	// +optional
	Address string `json:"address,omitempty"`
	// +optional
	Host DNSName `json:"host,omitempty"`
	// Port defaults to 993 with SSL, and else to 143.
	// +optional
	Port Port `json:"port,omitempty"`
	// SSL encrypts from the start. It is the default without StartTLS.
	// +optional
	SSL *bool `json:"ssl,omitempty"`
	// +optional
	StartTLS bool `json:"startTls,omitempty"`
	// +optional
	User Word `json:"user,omitempty"`
	// +optional
	Password common.SecretValue `json:"password,omitempty"`
}

// Pages serves static sites.
type Pages struct {
	Switch `json:",inline"`

	// S3 holds the sites.
	// +optional
	S3 PagesStore `json:"s3,omitzero"`
	// Ingress needs a wildcard name and certificate.
	// +optional
	Ingress Ingress `json:"ingress,omitzero"`
}

// PagesStore is on the same service as spec.storages.s3, whose key writes the sites.
type PagesStore struct {
	OwnAccess `json:",inline"`

	// BucketPrefix defaults to d8. The bucket is <prefix>-code-pages.
	// +kubebuilder:validation:Pattern=`^[a-z0-9][a-z0-9.-]{0,51}$`
	// +optional
	BucketPrefix string `json:"bucketPrefix,omitempty"`
}

// Registry serves container images.
type Registry struct {
	Switch `json:",inline"`

	// S3 holds the images.
	// +optional
	S3 RegistryStore `json:"s3,omitzero"`
	// +optional
	Ingress Ingress `json:"ingress,omitzero"`
	// +optional
	Maintenance Maintenance `json:"maintenance,omitzero"`
}

// RegistryStore holds the images.
type RegistryStore struct {
	OwnAccess `json:",inline"`

	// BucketName defaults to d8-code-registry.
	// +optional
	BucketName Bucket `json:"bucketName,omitempty"`
}

// Maintenance is the registry's upkeep.
type Maintenance struct {
	// ReadOnly refuses pushes, and stops the purging.
	// +optional
	ReadOnly bool `json:"readOnly,omitempty"`
	// +optional
	UploadPurging UploadPurging `json:"uploadPurging,omitzero"`
}

// UploadPurging removes uploads that were never finished.
type UploadPurging struct {
	// Enabled defaults to true.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`
	// Age defaults to 168h.
	// +optional
	Age Duration `json:"age,omitempty"`
	// Interval defaults to 24h.
	// +optional
	Interval Duration `json:"interval,omitempty"`
	// +optional
	DryRun bool `json:"dryrun,omitempty"`
}
