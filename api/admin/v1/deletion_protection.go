package v1

// DeletionProtection says what becomes of a request to delete a Team, a Zone in use or an exposure with subscribers.
// +kubebuilder:validation:Enum=Refuse;Approval;None
type DeletionProtection string

// The kinds of protection.
const (
	// ProtectionRefuse refuses it until somebody has confirmed that very loss in an annotation.
	ProtectionRefuse DeletionProtection = "Refuse"
	// ProtectionApproval refuses it until an Approval in the environment's namespace is granted.
	ProtectionApproval DeletionProtection = "Approval"
	// ProtectionNone lets it pass.
	ProtectionNone DeletionProtection = "None"
)
