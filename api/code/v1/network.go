package v1

// Network says how people reach GitLab, and whom it trusts.
type Network struct {
	// IngressClass defaults to the cluster's.
	// +optional
	IngressClass DNSName `json:"ingressClass,omitempty"`
	// UseOwnLoadBalancer is refused: set gitSsh.service.type to LoadBalancer.
	// +optional
	UseOwnLoadBalancer bool `json:"useOwnLoadBalancer,omitempty"`
	// Certificates adds authorities to those that GitLab trusts.
	// +optional
	Certificates Certificates `json:"certificates,omitzero"`
	// Web is the UI, the API and Git over HTTPS.
	// +optional
	Web Ingress `json:"web,omitzero"`
	// GitSSH is Git over SSH.
	// +optional
	GitSSH GitSSH `json:"gitSsh,omitzero"`
}

// Certificates adds authorities.
type Certificates struct {
	// CustomCAs are in the instance's namespace.
	// +kubebuilder:validation:MaxItems=32
	// +optional
	CustomCAs []CustomCA `json:"customCAs,omitempty"`
}

// CustomCA is a Secret or a ConfigMap with certificates.
type CustomCA struct {
	// Secret is its name.
	// +optional
	Secret DNSName `json:"secret,omitempty"`
	// ConfigMap is its name.
	// +optional
	ConfigMap DNSName `json:"configMap,omitempty"`
	// Keys default to all.
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Keys []Word `json:"keys,omitempty"`
}

// Ingress is one host name.
type Ingress struct {
	// Hostname of the web defaults to <name>.<namespace>.<the worker's --code-domain>. The others derive from it.
	// +optional
	Hostname DNSName `json:"hostname,omitempty"`
	// Annotations go on the Ingress.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
	// HTTPS says where the certificate comes from. For Pages and the registry it defaults to the web's.
	// +optional
	HTTPS HTTPS `json:"https,omitzero"`
}

// HTTPS says where a certificate comes from.
type HTTPS struct {
	// Mode defaults to that of the block that is set. Global is the ingress controller's default certificate.
	// +kubebuilder:validation:Enum=Global;CertManager;CustomCertificate
	// +optional
	Mode string `json:"mode,omitempty"`
	// CustomCertificate is a certificate of your own.
	// +optional
	CustomCertificate CustomCertificate `json:"customCertificate,omitzero"`
	// CertManager has cert-manager issue one.
	// +optional
	CertManager CertManager `json:"certManager,omitzero"`
}

// CustomCertificate is a certificate of your own.
type CustomCertificate struct {
	// SecretName is a TLS Secret in the instance's namespace.
	SecretName DNSName `json:"secretName"`
}

// CertManager has cert-manager issue a certificate.
type CertManager struct {
	// ClusterIssuerName is the ClusterIssuer.
	ClusterIssuerName DNSName `json:"clusterIssuerName"`
}

// GitSSH is Git over SSH.
type GitSSH struct {
	// Hostname is the one in clone URLs, and defaults to the web's.
	// +optional
	Hostname DNSName `json:"hostname,omitempty"`
	// Service publishes the port.
	// +optional
	Service SSHService `json:"service,omitzero"`
}

// SSHService publishes the SSH port.
type SSHService struct {
	// Type defaults to ClusterIP, which only the cluster reaches.
	// +kubebuilder:validation:Enum=ClusterIP;NodePort;LoadBalancer
	// +optional
	Type string `json:"type,omitempty"`
	// NodePort is for that type only, and is then the port in clone URLs.
	// +optional
	NodePort Port `json:"nodePort,omitempty"`
	// Annotations go on the Service.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}
