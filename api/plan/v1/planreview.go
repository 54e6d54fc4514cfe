// Package v1 holds the PlanReview, with which anybody can ask what a change would do.
//
// +groupName=plan.windlass.dev
package v1

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the apiVersion of this package's kind.
var GroupVersion = schema.GroupVersion{Group: "plan.windlass.dev", Version: "v1"}

// PlanningAnnotation lets an edit's dry run past deletion protection, so that a plan can go on to say what the edit
// would cost. It does nothing outside a dry run.
const PlanningAnnotation = "windlass.dev/planning"

// Rehearsed reports whether a PlanReview takes objects of a kind.
func Rehearsed(kind schema.GroupKind) bool {
	if domain, ours := strings.CutSuffix(kind.Group, ".windlass.dev"); ours {
		return !slices.Contains([]string{"cluster", "code", "config", "notification", "plan"}, domain)
	}
	return kind.Group == "" && (kind.Kind == "Namespace" || kind.Kind == "Secret")
}

// PlanReview asks what applying or deleting some objects would do. Like a SelfSubjectAccessReview it is
// never stored: create it in a server-side dry run, and the answer comes back as its status.
//
// +kubebuilder:object:root=true
// +kubebuilder:object:generate=false
// +kubebuilder:resource:scope=Cluster
type PlanReview struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	Spec PlanReviewSpec `json:"spec,omitzero"`
	// +optional
	Status *Plan `json:"status,omitempty"`
}

// PlanReviewSpec is the change. The asker needs the right to make it.
type PlanReviewSpec struct {
	// Objects are applied in this order. Each is whole, with its defaults. A Secret's values are made up.
	// +kubebuilder:validation:items:XPreserveUnknownFields
	// +optional
	Objects []runtime.RawExtension `json:"objects,omitempty"`
	// Delete deletes the objects instead.
	// +optional
	Delete bool `json:"delete,omitempty"`
	// Secrets says which keys some Secrets have now. Any other that a spec refers to is taken to exist.
	// +optional
	Secrets []SecretKeys `json:"secrets,omitempty"`
	// Namespace limits the answer to what the asker may read in that one.
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// SecretKeys is a Secret without its values.
type SecretKeys struct {
	// Namespace of the Secret.
	Namespace string `json:"namespace"`
	// Name of the Secret.
	Name string `json:"name"`
	// Keys that have a value. A Secret that does not exist has none.
	// +optional
	Keys []string `json:"keys,omitempty"`
}

// StandIn is the value that a plan gives a key of a Secret. Any other value in spec.objects counts as a change.
func StandIn(secret, key string) string {
	return "stand-in/" + secret[:min(len(secret), 100)] + "/" + key[:min(len(key), 100)]
}

// Plan is what a change would do.
type Plan struct {
	// Effects are those that the asker may see.
	// +optional
	Effects []Effect `json:"effects,omitempty"`
	// Hidden counts the others.
	// +optional
	Hidden int `json:"hidden,omitempty"`
	// LosingAccess lists who can call or receive something now, and could not afterwards.
	// +optional
	LosingAccess []Loss `json:"losingAccess,omitempty"`
	// NotReady lists the objects that the change would leave waiting or blocked.
	// +optional
	NotReady []Verdict `json:"notReady,omitempty"`
	// Refused lists the objects that admission would refuse. The rest is planned without them.
	// +optional
	Refused []Verdict `json:"refused,omitempty"`
	// Protected lists the objects whose change would be refused until somebody confirms or approves the loss.
	// The rest is planned as if they had.
	// +optional
	Protected []Verdict `json:"protected,omitempty"`
	// Resumed lists the Zones whose pause would end. The writes that it has held would be made, and are not among the effects.
	// +optional
	Resumed []string `json:"resumed,omitempty"`
}

// Action is what would happen to something: add, change or remove.
type Action string

// The actions.
const (
	Add    Action = "add"
	Change Action = "change"
	Remove Action = "remove"
)

// EffectType is the sort of thing that an Effect is about.
type EffectType string

// The types. Later versions may add some.
const (
	Route             EffectType = "route"
	Grant             EffectType = "grant"
	Client            EffectType = "client"
	EventStream       EffectType = "eventStream"
	EventSubscription EffectType = "eventSubscription"
	// Approval is a request that waits for a person. It is removed when it is answered or withdrawn.
	Approval EffectType = "approval"
	// Release is one that is published for a Target.
	Release EffectType = "release"
)

// Effect is one thing that would be added, changed or removed.
type Effect struct {
	// Action is add, change or remove.
	Action Action `json:"action"`
	// Type is route, grant, client, eventStream, eventSubscription, approval or release.
	Type EffectType `json:"type"`
	// Name is a base path, a client id, an event type, an Approval's namespace and name, or a Release's unique name.
	Name string `json:"name"`
	// Owner is the object that it is made for, as <kind>/<namespace>/<name>.
	Owner string `json:"owner"`
	// Zone is where.
	// +optional
	Zone string `json:"zone,omitempty"`
	// Fields name what a change is in.
	// +optional
	Fields []string `json:"fields,omitempty"`
	// From is a release's version, a grant's scopes or an approval's terms before the change.
	// +optional
	From string `json:"from,omitempty"`
	// To is the same afterwards.
	// +optional
	To string `json:"to,omitempty"`
	// Strategy is an approval's: Simple or FourEyes.
	// +optional
	Strategy string `json:"strategy,omitempty"`
	// Stage is that of a rollout, if this waits for one.
	// +optional
	Stage string `json:"stage,omitempty"`
}

// Loss is access that would end.
type Loss struct {
	// Subscriber is a Rover, as <kind>/<namespace>/<name>.
	Subscriber string `json:"subscriber"`
	// Resource is a base path or an event type.
	Resource string `json:"resource"`
}

// Verdict says how an object would stand.
type Verdict struct {
	// Object is <kind>/<namespace>/<name>.
	Object string `json:"object"`
	// Reason is that of its Ready condition, or of the refusal.
	Reason string `json:"reason"`
	// Message says why.
	Message string `json:"message"`
}
