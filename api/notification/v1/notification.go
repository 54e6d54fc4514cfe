package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/windlass-dev/windlass/api/common"
)

// SentAnnotation lists, with commas between, the channels that have taken a Notification, as
// <namespace>/<name>. Unlike the status it survives a backup, so a restore sends nothing again.
const SentAnnotation = "notification.windlass.dev/sent"

// Notification is one message, sent once through each of its channels.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Purpose",type=string,JSONPath=`.spec.purpose`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Notification struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec NotificationSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status NotificationStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (n *Notification) CommonStatus() *common.Status { return &n.Status.Status }

// NotificationList is a list of Notification objects.
//
// +kubebuilder:object:root=true
type NotificationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Notification `json:"items"`
}

// NotificationSpec says what to tell whom.
type NotificationSpec struct {
	// Purpose picks the template.
	Purpose Purpose `json:"purpose"`
	// Sender is who the message is from.
	Sender Sender `json:"sender"`
	// Channels to send through. None means all in the Notification's namespace. Only a Notification
	// in the environment's own namespace may name channels in the environment's other namespaces.
	// +kubebuilder:validation:MaxItems=50
	// +optional
	Channels []common.ObjectRef `json:"channels,omitempty"`
	// Properties are what the template can use, at most 32 KiB.
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Properties *runtime.RawExtension `json:"properties,omitempty"`
}

// Purpose names a kind of message.
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[A-Za-z0-9]([-A-Za-z0-9.]*[A-Za-z0-9])?$`
type Purpose string

// Sender is who a message is from.
type Sender struct {
	// Type is User or System.
	// +kubebuilder:validation:Enum=User;System
	Type string `json:"type"`
	// Name is shown as the sender of a mail, and is in the built-in webhook body.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=100
	Name string `json:"name"`
}

// NotificationStatus says which channels have taken the message.
type NotificationStatus struct {
	common.Status `json:",inline"`

	// States holds each channel's outcome under <namespace>/<name>.
	// +optional
	States map[string]SendState `json:"states,omitempty"`
}

// SendState is how sending through one channel stands.
type SendState struct {
	// Sent is true once the channel has taken the message.
	Sent bool `json:"sent"`
	// Timestamp is when this state was reached.
	Timestamp metav1.Time `json:"timestamp"`
	// ErrorMessage says why the last attempt failed or, once the message is sent, whom it did not reach.
	// +optional
	ErrorMessage string `json:"errorMessage,omitempty"`
}
