package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// NotificationChannel is a way to reach the people behind a namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Recipients",type=string,JSONPath=`.spec.email.recipients`
// +kubebuilder:printcolumn:name="Ignores",type=string,JSONPath=`.spec.ignore`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type NotificationChannel struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec NotificationChannelSpec `json:"spec"`
}

// NotificationChannelList is a list of NotificationChannel objects.
//
// +kubebuilder:object:root=true
type NotificationChannelList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NotificationChannel `json:"items"`
}

// NotificationChannelSpec says where messages go.
// +kubebuilder:validation:ExactlyOneOf=email;msTeams;webhook
type NotificationChannelSpec struct {
	// Email sends through the Environment's mail server.
	// +optional
	Email *Email `json:"email,omitempty"`
	// MSTeams posts a card to Microsoft Teams.
	// +optional
	MSTeams *MSTeams `json:"msTeams,omitempty"`
	// Webhook sends JSON to a URL.
	// +optional
	Webhook *Webhook `json:"webhook,omitempty"`
	// Ignore lists the purposes that this channel does not carry.
	// +kubebuilder:validation:MaxItems=100
	// +optional
	Ignore []Purpose `json:"ignore,omitempty"`
}

// Email is a list of mailboxes.
type Email struct {
	// Recipients are addresses such as ann@example.com.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=101
	// +kubebuilder:validation:items:MaxLength=254
	Recipients []string `json:"recipients"`
	// From replaces the Environment's sender address. A team's channel may not set it.
	// +kubebuilder:validation:MaxLength=254
	// +optional
	From string `json:"from,omitempty"`
	// Authentication may only be none: the Environment holds the mail server's login.
	// +optional
	Authentication *Authentication `json:"authentication,omitempty"`
}

// MSTeams is a Teams workflow that takes Adaptive Cards.
type MSTeams struct {
	// WebhookURL lets anyone post, so give it as secret/<name>/<key>.
	WebhookURL common.SecretValue `json:"webhookUrl"`
	// Authentication is for a workflow that asks for a token.
	// +optional
	Authentication *Authentication `json:"authentication,omitempty"`
}

// Webhook is an HTTP endpoint.
type Webhook struct {
	// URL is an http or https URL, or secret/<name>/<key>.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	URL string `json:"url"`
	// Method is POST, PUT or PATCH.
	// +kubebuilder:validation:Enum=POST;PUT;PATCH
	// +kubebuilder:default=POST
	// +optional
	Method string `json:"method,omitempty"`
	// Headers are added to each request. A value may be secret/<name>/<key>.
	// +kubebuilder:validation:MaxProperties=20
	// +optional
	Headers map[string]string `json:"headers,omitempty"`
	// SigningSecret signs each request as Standard Webhooks describes.
	// +optional
	SigningSecret common.SecretValue `json:"signingSecret,omitempty"`
	// Authentication is for an endpoint that asks for a token.
	// +optional
	Authentication *Authentication `json:"authentication,omitempty"`
}

// Authentication says how Windlass proves itself to a channel.
// +kubebuilder:validation:AtMostOneOf=none;oauth2
type Authentication struct {
	// None sends no token, as leaving the field out does.
	// +optional
	None *NoAuthentication `json:"none,omitempty"`
	// OAuth2 sends a token from the client credentials grant.
	// +optional
	OAuth2 *OAuth2 `json:"oauth2,omitempty"`
}

// NoAuthentication has no settings.
type NoAuthentication struct{}

// OAuth2 is a client of an authorization server.
type OAuth2 struct {
	// TokenURL is the server's token endpoint.
	// +kubebuilder:validation:MaxLength=2048
	TokenURL string `json:"tokenUrl"`
	// ClientID names the client.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	ClientID string `json:"clientId"`
	// ClientSecret is the client's secret.
	ClientSecret common.SecretValue `json:"clientSecret"`
	// Scopes to ask for.
	// +kubebuilder:validation:MaxItems=20
	// +optional
	Scopes []string `json:"scopes,omitempty"`
}
