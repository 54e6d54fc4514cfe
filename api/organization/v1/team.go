package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/windlass-dev/windlass/api/common"
)

// Team is a set of people with a namespace of their own, <environment>--<group>--<team>.
// Its name is <group>--<team>. Deleting it deletes that namespace and everything in it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=windlass
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Team Namespace",type=string,JSONPath=`.status.namespace`
// +kubebuilder:printcolumn:name="Email",type=string,JSONPath=`.spec.email`,priority=1
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Team struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec TeamSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status TeamStatus `json:"status,omitzero"`
}

// CommonStatus returns the conditions and the generation they describe.
func (t *Team) CommonStatus() *common.Status { return &t.Status.Status }

// TeamList is a list of Team objects.
//
// +kubebuilder:object:root=true
type TeamList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Team `json:"items"`
}

// TeamSpec says who belongs to a team.
type TeamSpec struct {
	// Name of the team within its group.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]+(-[a-z0-9]+)*$`
	Name string `json:"name"`
	// Group that the team belongs to.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]+(-[a-z0-9]+)*$`
	Group string `json:"group"`
	// Email reaches the whole team.
	// +kubebuilder:validation:MaxLength=64
	Email string `json:"email"`

	// Members may write Rovers, ApiSpecifications and Secrets in the team's namespace.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=50
	Members []Member `json:"members"`

	// OIDCGroups and ServiceAccounts have the same rights as members.
	Principals `json:",inline"`

	// Approvers, if given, are the only ones who may decide on the team's Approvals.
	// Otherwise everyone in the team may.
	// +optional
	Approvers *Approvers `json:"approvers,omitempty"`

	// Category says whether the team builds products or runs infrastructure.
	// +kubebuilder:default=Customer
	// +kubebuilder:validation:Enum=Customer;Infrastructure
	// +optional
	Category string `json:"category,omitempty"`
	// DisplayName is the name shown to people.
	// +kubebuilder:validation:MaxLength=100
	// +optional
	DisplayName string `json:"displayName,omitempty"`
	// Description says what the team does.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Description string `json:"description,omitempty"`

	// Secret is the secret in the team's token, as secret/<name>/<key>. Without it one is generated.
	// The word rotate replaces the secret with a generated one, once.
	// +optional
	Secret common.SecretValue `json:"secret,omitempty"`
	// TokenRevision replaces the team's token once each time it rises. The old token stops at once.
	// +kubebuilder:validation:Minimum=0
	// +optional
	TokenRevision int64 `json:"tokenRevision,omitempty"`
	// TeamToken is refused: Windlass writes the token, into the Secret team-token in the team's namespace.
	// +optional
	TeamToken common.SecretValue `json:"teamToken,omitempty"`
}

// Member is a person.
type Member struct {
	// Name of the person.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=100
	Name string `json:"name"`
	// Email is the person's address and, by default, their Kubernetes user name.
	// +kubebuilder:validation:MaxLength=254
	Email string `json:"email"`
	// UserName is the person's Kubernetes user name, if that is not their address.
	// +kubebuilder:validation:MaxLength=254
	// +optional
	UserName string `json:"userName,omitempty"`
}

// Principals are the holders of a right who are not named one by one.
type Principals struct {
	// OIDCGroups are groups as the Kubernetes API server names them, with any prefix it adds.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MinLength=1
	// +optional
	OIDCGroups []string `json:"oidcGroups,omitempty"`
	// ServiceAccounts are for pipelines and GitOps controllers.
	// +kubebuilder:validation:MaxItems=20
	// +optional
	ServiceAccounts []ServiceAccount `json:"serviceAccounts,omitempty"`
}

// ServiceAccount names a Kubernetes service account.
type ServiceAccount struct {
	// Name of the service account.
	Name string `json:"name"`
	// Namespace of the service account. It defaults to the team's.
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// Approvers are those who may decide for a team.
type Approvers struct {
	// Members are approvers named one by one. They need not belong to the team.
	// +kubebuilder:validation:MaxItems=50
	// +optional
	Members []Member `json:"members,omitempty"`

	Principals `json:",inline"`
}

// TeamStatus says whether a team can start work, and where.
type TeamStatus struct {
	common.Status `json:",inline"`

	// Namespace is where the team applies its Rovers.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// MembersDigest identifies the members that the team was last told of.
	// +optional
	MembersDigest string `json:"membersDigest,omitempty"`
}
