package v1

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/windlass-dev/windlass/api/common"
)

// EventExposure offers a type of event.
type EventExposure struct {
	// EventType is the type of an EventSpecification of the same team.
	// +kubebuilder:validation:MaxLength=253
	EventType string `json:"eventType"`

	// Visibility says who may subscribe: applications in any zone (World), in zones that are not
	// internet-facing (Enterprise), or in this application's zone (Zone).
	// +kubebuilder:default=Enterprise
	// +optional
	Visibility Visibility `json:"visibility,omitempty"`

	// Approval says who must agree to a subscription.
	// +kubebuilder:default={}
	// +optional
	Approval ApprovalPolicy `json:"approval,omitzero"`

	// Scopes are the views of the events that subscribers can ask for. The one named default is for
	// those who ask for none.
	// +kubebuilder:validation:MaxItems=20
	// +listType=map
	// +listMapKey=name
	// +optional
	Scopes []EventScope `json:"scopes,omitempty"`

	// AdditionalPublisherIDs are the client ids of other applications that may publish the type.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MaxLength=255
	// +optional
	AdditionalPublisherIDs []string `json:"additionalPublisherIds,omitempty"`
}

// EventScope is a provider's view of its events.
type EventScope struct {
	// Name is what subscribers ask for.
	// +kubebuilder:validation:MaxLength=128
	Name string `json:"name"`
	// Trigger says which events the view has, and which of their fields. An empty one has all.
	// +optional
	Trigger EventTrigger `json:"trigger,omitzero"`
}

// EventTrigger picks events, and fields of their data.
type EventTrigger struct {
	// ResponseFilter picks fields.
	// +optional
	ResponseFilter *ResponseFilter `json:"responseFilter,omitempty"`
	// SelectionFilter picks events.
	// +optional
	SelectionFilter *SelectionFilter `json:"selectionFilter,omitempty"`
}

// ResponseFilter picks fields of an event's data.
type ResponseFilter struct {
	// Paths are dotted, such as total.amount.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=256
	// +optional
	Paths []string `json:"paths,omitempty"`
	// Mode says whether those fields are the ones to keep, or to remove.
	// +kubebuilder:default=Include
	// +optional
	Mode ResponseFilterMode `json:"mode,omitempty"`
}

// ResponseFilterMode says what becomes of the fields that a ResponseFilter names.
// +kubebuilder:validation:Enum=Include;Exclude
type ResponseFilterMode string

// The modes.
const (
	FilterInclude ResponseFilterMode = "Include"
	FilterExclude ResponseFilterMode = "Exclude"
)

// SelectionFilter picks events.
type SelectionFilter struct {
	// Attributes must all have these values.
	// +kubebuilder:validation:MaxProperties=50
	// +optional
	Attributes map[string]string `json:"attributes,omitempty"`
	// Expression nests "and" and "or" lists over comparisons such as {gt: {field: $.total, value: 100}}.
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Expression *runtime.RawExtension `json:"expression,omitempty"`
}

// EventSubscription asks for a type of event.
type EventSubscription struct {
	// EventType is the exact type.
	// +kubebuilder:validation:MaxLength=253
	EventType string `json:"eventType"`
	// Delivery says how the events arrive.
	Delivery EventDelivery `json:"delivery"`
	// Trigger narrows what the scopes let through.
	// +optional
	Trigger EventTrigger `json:"trigger,omitzero"`
	// Scopes name views of the exposure. Changing them needs a new approval; until then the old ones stay in force.
	// +kubebuilder:validation:MaxItems=10
	// +optional
	Scopes []string `json:"scopes,omitempty"`
}

// EventDelivery says how events reach a subscriber.
type EventDelivery struct {
	// Type is Callback, for a POST of each event, or ServerSentEvent, for a stream that the subscriber opens.
	// +kubebuilder:default=Callback
	// +optional
	Type DeliveryType `json:"type,omitempty"`
	// Payload is Data for whole events, or DataRef for events with a link to their data.
	// +kubebuilder:default=Data
	// +optional
	Payload PayloadType `json:"payload,omitempty"`
	// Callback is the URL to post to. Only the type Callback has one.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Callback string `json:"callback,omitempty"`
	// EventRetentionTime, such as 12h or 3d, is the age past which an event is no longer delivered.
	// +kubebuilder:validation:MaxLength=20
	// +optional
	EventRetentionTime string `json:"eventRetentionTime,omitempty"`
	// CircuitBreakerOptOut keeps calling a callback that keeps failing.
	// +optional
	CircuitBreakerOptOut bool `json:"circuitBreakerOptOut,omitempty"`
	// RetryableStatusCodes replace the default list of the callback's answers after which to try again.
	// +kubebuilder:validation:MaxItems=30
	// +kubebuilder:validation:items:Minimum=300
	// +kubebuilder:validation:items:Maximum=599
	// +optional
	RetryableStatusCodes []int32 `json:"retryableStatusCodes,omitempty"`
	// RedeliveriesPerSecond limits how fast events are sent again.
	// +kubebuilder:validation:Minimum=0
	// +optional
	RedeliveriesPerSecond int32 `json:"redeliveriesPerSecond,omitempty"`
	// EnforceGetHTTPRequestMethodForHealthCheck probes a failing callback with GET instead of HEAD.
	// +optional
	EnforceGetHTTPRequestMethodForHealthCheck bool `json:"enforceGetHttpRequestMethodForHealthCheck,omitempty"`
}

// DeliveryType says who opens the connection.
// +kubebuilder:validation:Enum=Callback;ServerSentEvent
type DeliveryType string

// The delivery types.
const (
	DeliveryCallback        DeliveryType = "Callback"
	DeliveryServerSentEvent DeliveryType = "ServerSentEvent"
)

// PayloadType says whether an event carries its data.
// +kubebuilder:validation:Enum=Data;DataRef
type PayloadType string

// The payload types.
const (
	PayloadData    PayloadType = "Data"
	PayloadDataRef PayloadType = "DataRef"
)

// EventStatus is the state of one event exposure or subscription.
type EventStatus struct {
	// EventType is the entry's type.
	EventType string `json:"eventType"`
	// Reason is Provisioned, or a reason of a false Ready condition.
	Reason common.Reason `json:"reason"`
	// Message says what is awaited and what to do.
	// +optional
	Message string `json:"message,omitempty"`
	// URL is where to publish, or where to open the stream of server-sent events.
	// +optional
	URL string `json:"url,omitempty"`
	// SubscriptionID names a subscription in the event service's URLs.
	// +optional
	SubscriptionID string `json:"subscriptionId,omitempty"`
	// RedeliveryURL is where a subscription's dead letters are listed and replayed.
	// +optional
	RedeliveryURL string `json:"redeliveryUrl,omitempty"`
	// Approval is the Approval of a subscription.
	// +optional
	Approval *common.ObjectRef `json:"approval,omitempty"`
}
