package v1

import "github.com/windlass-dev/windlass/api/common"

// AppConfig holds settings of the application. What is not set has GitLab's default.
type AppConfig struct {
	// SigninEnabled false is refused: GitLab takes that setting only in its Admin area.
	// +optional
	SigninEnabled *bool `json:"signinEnabled,omitempty"`
	// SignupEnabled counts at the first start. After that, GitLab's Admin area holds the setting.
	// +optional
	SignupEnabled *bool `json:"signupEnabled,omitempty"`
	// +optional
	UsernameChangeEnabled *bool `json:"usernameChangeEnabled,omitempty"`
	// DefaultColorMode is 1 for light, 2 for dark and 3 for the system's.
	// +kubebuilder:validation:Enum=1;2;3
	// +optional
	DefaultColorMode int32 `json:"defaultColorMode,omitempty"`
	// +optional
	RackAttack RackAttack `json:"rackAttack,omitzero"`
	// +optional
	OmniAuth OmniAuth `json:"omniauth,omitzero"`
}

// RackAttack bans addresses.
type RackAttack struct {
	// GitLabBasicAuth, once set, bans those that fail to sign in to Git too often.
	// +optional
	GitLabBasicAuth *BasicAuthBan `json:"gitlabBasicAuth,omitempty"`
}

// BasicAuthBan bans an address for Bantime seconds after Maxretry failures within Findtime seconds.
type BasicAuthBan struct {
	// IPWhitelist holds addresses and CIDR ranges that are never banned.
	// +kubebuilder:validation:MaxItems=256
	// +optional
	IPWhitelist []string `json:"ipWhitelist,omitempty"`
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=999999
	// +optional
	Maxretry int32 `json:"maxretry,omitempty"`
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=999999
	// +optional
	Findtime int32 `json:"findtime,omitempty"`
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=999999
	// +optional
	Bantime int32 `json:"bantime,omitempty"`
}

// OmniAuth signs people in through other services. The fields are GitLab's own.
type OmniAuth struct {
	Switch `json:",inline"`

	// Providers each stand for one provider's YAML, which holds a secret.
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Providers []common.SecretValue `json:"providers,omitempty"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	AllowBypassTwoFactor *Choice `json:"allowBypassTwoFactor,omitempty"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	AllowSingleSignOn *Choice `json:"allowSingleSignOn,omitempty"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	AutoLinkUser *Choice `json:"autoLinkUser,omitempty"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	SyncProfileAttributes *Choice `json:"syncProfileAttributes,omitempty"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	SyncProfileFromProvider *Choice `json:"syncProfileFromProvider,omitempty"`
	// +optional
	AutoLinkLDAPUser bool `json:"autoLinkLdapUser,omitempty"`
	// +optional
	AutoLinkSAMLUser bool `json:"autoLinkSamlUser,omitempty"`
	// +optional
	AutoSignInWithProvider Word `json:"autoSignInWithProvider,omitempty"`
	// +optional
	BlockAutoCreatedUsers *bool `json:"blockAutoCreatedUsers,omitempty"`
	// +kubebuilder:validation:MaxItems=16
	// +optional
	ExternalProviders []Word `json:"externalProviders,omitempty"`
}
