package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// NotificationTemplate words one purpose for one type of channel, in place of the built-in wording.
// It lives in the environment's namespace, and is named <purpose>--mail, --chat or --callback.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:printcolumn:name="Purpose",type=string,JSONPath=`.spec.purpose`
// +kubebuilder:printcolumn:name="Channel Type",type=string,JSONPath=`.spec.channelType`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type NotificationTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec NotificationTemplateSpec `json:"spec"`
}

// NotificationTemplateList is a list of NotificationTemplate objects.
//
// +kubebuilder:object:root=true
type NotificationTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NotificationTemplate `json:"items"`
}

// NotificationTemplateSpec holds Go templates over a Notification's properties.
type NotificationTemplateSpec struct {
	// Purpose that the template is for.
	Purpose Purpose `json:"purpose"`
	// ChannelType that the template is for.
	ChannelType ChannelType `json:"channelType"`
	// Template gives the body: JSON for MsTeams and Webhook; for Email, HTML if it holds a tag, and else plain text.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=65536
	Template string `json:"template"`
	// SubjectTemplate gives a mail's subject.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	SubjectTemplate string `json:"subjectTemplate,omitempty"`
	// Schema is a JSON Schema that the properties must meet.
	// +kubebuilder:validation:MaxLength=65536
	// +optional
	Schema string `json:"schema,omitempty"`
	// Attachments go with a mail.
	// +kubebuilder:validation:MaxItems=5
	// +optional
	Attachments []Attachment `json:"attachments,omitempty"`
}

// ChannelType is the sort of a channel.
// +kubebuilder:validation:Enum=Email;MsTeams;Webhook
type ChannelType string

// The channel types.
const (
	ChannelEmail   ChannelType = "Email"
	ChannelMSTeams ChannelType = "MsTeams"
	ChannelWebhook ChannelType = "Webhook"
)

// Attachment is a file made from a template.
type Attachment struct {
	// Filename is the name that the recipient sees.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Filename string `json:"filename"`
	// ContentType, such as text/calendar, also says how properties are escaped.
	// +kubebuilder:validation:MaxLength=255
	ContentType string `json:"contentType"`
	// Template gives the content.
	// +kubebuilder:validation:MaxLength=65536
	Template string `json:"template"`
}
