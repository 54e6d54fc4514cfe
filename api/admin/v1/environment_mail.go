package v1

import "github.com/windlass-dev/windlass/api/common"

// NotificationSettings holds what an environment's notifications need.
type NotificationSettings struct {
	// SMTP is the server for all mail. With it, each Team gets a mail channel.
	// +optional
	SMTP *SMTP `json:"smtp,omitempty"`
}

// SMTP is a mail server.
// +kubebuilder:validation:XValidation:rule="has(self.username) == has(self.password)",message="give username and password together"
type SMTP struct {
	// Host is the server's name or address.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Host string `json:"host"`
	// Port defaults to 587, or to 465 with security TLS.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +optional
	Port int `json:"port,omitempty"`
	// Security is StartTLS, TLS or None. StartTLS does not fall back to plain text.
	// +kubebuilder:default=StartTLS
	// +optional
	Security MailSecurity `json:"security,omitempty"`
	// CA holds, as PEM, the certificates to trust instead of the system's.
	// +kubebuilder:validation:MaxLength=65536
	// +optional
	CA string `json:"ca,omitempty"`
	// From is the sender's address.
	// +kubebuilder:validation:MaxLength=254
	From string `json:"from"`
	// Username logs in to the server.
	// +optional
	Username string `json:"username,omitempty"`
	// Password belongs to Username.
	// +optional
	Password common.SecretValue `json:"password,omitempty"`
}

// MailSecurity says how the connection to a mail server is encrypted.
// +kubebuilder:validation:Enum=StartTLS;TLS;None
type MailSecurity string

// The ways to encrypt.
const (
	MailStartTLS MailSecurity = "StartTLS"
	MailTLS      MailSecurity = "TLS"
	MailPlain    MailSecurity = "None"
)
